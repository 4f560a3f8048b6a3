"""An edit that fits the port so far, and which of several to give first."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest

from playspec.conformance._likely_edit.suspects import Suspect
from playspec.conformance._likely_edit.trial import Player
from playspec.spec._shared import KINDS, Edit, code as c


@dataclass(eq=False)
class Candidate:
    suspect: Suspect
    value: int | None
    player: Player
    held: int = 0
    """To how many of the facts it has been held."""
    explained: int = 0
    lost: int = 0

    @property
    def edit(self) -> Edit:
        edit = self.suspect.edit(self.value)
        # A param that the port has fixed at the spec's own value.
        return edit._replace(before=edit.subject or "") if edit.before == edit.after else edit

    @property
    def is_addition(self) -> bool:
        return self.suspect.lead.edit.kind == "addition"

    @property
    def distance(self) -> int:
        return 0 if self.value is None else abs(self.value - (self.suspect.lead.edit.value or 0))

    @property
    def is_fitted(self) -> bool:
        """A number in the code that was chosen to fit may stand for a term that varies little."""
        return self.distance > 1 and not self.suspect.lead.edit.subject

    @property
    def rank(self) -> tuple[float, ...]:
        """Simplest first. Nothing changes play less than `>` for `>=`."""
        lead = self.suspect.lead
        edit, distance = lead.edit, self.distance
        order: float
        if self.is_addition:
            order = len(KINDS) + 2
        elif edit.kind == "slip" and distance <= 1 and len(self.edit.after) < len(edit.before):
            # A name that plays as no term does is only a long way to say so.
            order = KINDS.index("name") - 0.5
        elif edit.kind not in KINDS:
            order = len(KINDS) + (distance > 1 or bool(edit.parts))
        elif _adds_nothing(self.edit):
            order = len(KINDS)
        elif distance > 1:
            order = KINDS.index("order")
        else:
            order = -1 if _moves_an_edge(edit) else KINDS.index(edit.kind)
        if self.is_addition:
            return self.lost, order, -lead.suspicion, len(edit.after) - len(edit.before), distance
        return self.lost, order, edit.site is None and not edit.subject, -lead.suspicion, distance


def _moves_an_edge(edit: Edit) -> bool:
    """Whether it changes only where equal sides go, or where a division rounds."""
    around = list(edit.site.ancestors())[:2] if edit.site else []
    match edit.site and edit.site.node, edit.new, around:
        case c.Comparison(rest=old), c.Comparison(rest=new), _ if edit.kind == "comparison":
            return all(a[0][0] == b[0][0] for a, b in zip(old, new, strict=True))
        case c.Literal(), _, [c.Arithmetic() as total, c.Arithmetic(rest=[("//", _), *_]) as share]:
            return total.rest[0][0] in "+-" and share.first is total
    return False


def _adds_nothing(edit: Edit) -> bool:
    """`x += 0`, which plays as the line left out."""
    match edit.new, edit.site and edit.site.outer:
        case c.Assign(operator="+=" | "-=", value=c.Literal(value=0)), _:
            return True
        case c.Literal(value=0), c.Assign(operator="+=" | "-=") as line:
            return bool(edit.site and edit.site.node is line.value)
    return False


def distinct(edits: Iterable[Edit]) -> list[Edit]:
    """Further edits of one spot go last, since another spot tells a reader more."""
    spots: dict[object, dict[str, Edit]] = {}
    for edit in edits:
        spots.setdefault((edit.at, edit.offset, edit.before), {}).setdefault(edit.after, edit)
    turns = zip_longest(*(spot.values() for spot in spots.values()))
    return [edit for turn in turns for edit in turn if edit]
