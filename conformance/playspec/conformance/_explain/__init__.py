"""From a run that differs to the shortest replay and the line of the spec behind it."""
