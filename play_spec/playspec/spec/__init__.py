"""Reads, flattens and checks a play spec."""

from ._errors import Problem, SpecError
from ._load import load
from ._model.spec import Spec

__all__ = ["Problem", "Spec", "SpecError", "load"]
