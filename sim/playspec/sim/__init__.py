"""The reference simulator: plays a checked spec."""

from playspec.sim._runtime.errors import Fault, GaveUp, IllegalAction, SaveError

__all__ = ["Fault", "GaveUp", "IllegalAction", "SaveError"]
