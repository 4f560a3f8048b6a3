"""`.play` files: a spec's sections as text, with code that needs no quotes or commas."""

from .additions import add_to
from .reader import Part, parse_play

__all__ = ["Part", "add_to", "parse_play"]
