"""`check --fuzz`: a search over seeds, params, actions and save points."""

from playspec.conformance._fuzz.search import fuzz

__all__ = ["fuzz"]
