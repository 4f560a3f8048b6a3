"""One small change that could be made to a spec."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from .._analysis import Owner, Site
from .._limits import MAX_INT
from .._model.code import Expr
from .._model.spec import CheckedSpec

Kind: TypeAlias = Literal[
    "cell", "param", "constant", "comparison", "operator", "rounding", "negation", "clause",
    "statement", "order", "name", "slip", "mix-up", "shared", "addition",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)[:-4]
"""Simplest first. `clause` and `statement` drop one, and `order` swaps two neighbours.

The other kinds are tried only to explain a port: a `slip`, a `mix-up` of one value for another
nearby, one edit `shared` by places that are alike, and an `addition` to what the spec says.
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
    holding: Callable[[Expr], Any] | None = None
    """With `with_value`: what `new` is, given the code for the value."""
    site: Site | None = None
    new: Any = None
    """What takes the place of the site's node, or of the subject's value."""
    others: tuple[tuple[Any, Any], ...] = ()
    """Further statements or cells that it changes, each with what takes its place."""
    parts: "tuple[Edit, ...]" = ()
    """Of a `shared` edit: what it does in each place."""
    words: str | None = None
    """What a port that plays so does, where code would not say it plainly."""

    def to_json(self) -> dict[str, str]:
        return {"at": self.at, "from": self.before, "to": self.after}


def near(
    value: int,
    edit: Callable[[int], Edit],
    least: int = -MAX_INT,
    most: int = MAX_INT,
    holding: Callable[[Expr], Any] = lambda it: it,
) -> Iterator[Edit]:
    """A bool's opposite, or an int's two neighbours."""

    def with_value(new: int) -> Edit:
        if not least <= new <= most:
            raise ValueError(f"{new} is outside {least} to {most}")
        return edit(new)._replace(value=value, with_value=with_value, holding=holding)

    if isinstance(value, bool):
        yield edit(not value)
    else:
        yield from (with_value(new) for new in (value + 1, value - 1) if least <= new <= most)
