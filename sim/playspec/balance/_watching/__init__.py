"""Analyses that look at every step of many runs, which the reference plays."""
