"""What a change to a spec does to play."""
