"""Experimental measures of what a game is like to play, for comparing its versions."""
