"""`compare`: two ports of a game that has no spec yet."""
