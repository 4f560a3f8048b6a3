"""One file for each command, named for it, with a function `command` that gives the status."""
