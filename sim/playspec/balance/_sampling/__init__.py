"""Plays many runs on the fastest host, and folds them into exact tallies."""
