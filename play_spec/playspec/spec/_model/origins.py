"""What the checker notes on a node about where it is written. `_spans.py` makes spans of it."""

from typing import NamedTuple, TypeVar

from .._syntax.tree import Snippet
from .frozen import Frozen

Node = TypeVar("Node", bound=Frozen)


class Origin(NamedTuple):
    """Offsets of a node's first token, own name or operator, and last token.

    `declared` leads from a local's name to its declaration.
    """

    snippet: Snippet
    first: int
    own: int
    last: int
    declared: "Origin | None" = None

    @staticmethod
    def of_word(snippet: Snippet, offset: int) -> "Origin":
        return Origin(snippet, offset, offset, offset)


def placed(node: Node, origin: Origin | None) -> Node:
    """Gives a new node its origin. The first one given stays."""
    node.__dict__.setdefault("_origin", origin)
    return node


def origin_of(node: Frozen) -> Origin | None:
    return node.__dict__.get("_origin")
