"""The reference simulator: plays a checked spec."""

from playspec.sim._game import Game
from playspec.sim._runtime.errors import Fault, GaveUp, IllegalAction, SaveError
from playspec.sim._runtime.game import Event

__all__ = ["Event", "Fault", "Game", "GaveUp", "IllegalAction", "SaveError"]
