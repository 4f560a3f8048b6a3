"""One small change that could be made to a spec."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from .._analysis import Owner, Site
from .._model.code import Expr, Statement
from .._model.spec import CheckedSpec

Kind: TypeAlias = Literal[
    "cell", "param", "constant", "comparison", "operator", "rounding", "negation", "clause",
    "statement", "order", "name", "slip", "mix-up",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)[:-2]
"""Simplest first. `clause` and `statement` drop one, and `order` swaps two neighbours.

A `slip`, and a `mix-up` of one value for another nearby, are tried only to explain a port.
"""


class Edit(NamedTuple):
    """`at` is the pointer of the line, formula or cell. `after` is empty for what is dropped.

    An int has its `value`, and `with_value` gives the edit that makes it any other.
    """

    kind: Kind
    owner: Owner | None
    at: str
    before: str
    after: str
    apply: Callable[[], CheckedSpec]
    subject: str | None = None
    """The name of a cell (`Card.bash.damage`) or of a param."""
    offset: int | None = None
    """Where `before` begins in the string at `at`, which tells like edits of one line apart."""
    value: int | None = None
    with_value: "Callable[[int], Edit] | None" = None
    holding: Callable[[Expr], Expr] | None = None
    """With `with_value`: what `new` is, given the code for the value."""
    site: Site | None = None
    new: Any = None
    """What takes the place of the site's node, or of the subject's value."""
    others: tuple[tuple[Statement, Any], ...] = ()
    """Further statements that it changes, each with what takes its place."""
    words: str | None = None
    """What a port that plays so does, where code would not say it plainly."""

    def to_json(self) -> dict[str, str]:
        return {"at": self.at, "from": self.before, "to": self.after}
