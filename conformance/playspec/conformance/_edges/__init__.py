"""Edge runs: a few runs that together reach the places where mistakes live."""

from playspec.conformance._edges.runs import EdgeRun, Edges, Missed

__all__ = ["EdgeRun", "Edges", "Missed"]
