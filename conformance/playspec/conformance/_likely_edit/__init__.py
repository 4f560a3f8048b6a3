"""Names a port's mistake as the one edit of the spec that plays as the port does."""

from playspec.conformance._likely_edit.search import EditSearch

__all__ = ["EditSearch"]
