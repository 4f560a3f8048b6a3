"""`check`: its plan, its stages, and the units in which its seeds are played."""
