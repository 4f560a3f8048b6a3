"""The reference simulator: plays a checked spec."""

from playspec.sim._game import Game
from playspec.sim._runtime.errors import Fault, GaveUp, IllegalAction, SaveError
from playspec.sim._runtime.showing import Event, Question

__all__ = ["Event", "Fault", "Game", "GaveUp", "IllegalAction", "Question", "SaveError"]
