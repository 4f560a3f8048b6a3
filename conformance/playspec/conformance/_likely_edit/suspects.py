"""Puts the edits in the order in which they are worth trying, and makes them playable."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

from playspec.conformance._likely_edit.habits import Habit, habits
from playspec.conformance._likely_edit.suspicion import Suspicion
from playspec.conformance._likely_edit.trial import Fact, Player
from playspec.sim._shared import blueprint_of
from playspec.spec._shared import KINDS, Catalogue, CheckedSpec, Edit, Kind, Switched

_BATCH = 400
_SOLVING_COST = 8
# What a line gains in suspicion if an edit of it gets every first wrong step right.
_WARMEST = 6
_UNREACHED = 0.2


class _Tier(NamedTuple):
    """`weight` is how readily its edits are tried: the common and the cheap go first."""

    kinds: tuple[Kind, ...]
    weight: float
    solves: bool = False


_TIERS = (
    # To drop a line is a cheap way to learn whether it bears on the difference.
    _Tier(("statement",), 1.5),
    _Tier(tuple(kind for kind in KINDS if kind not in ("name", "statement")), 1),
    _Tier(("cell", "param", "constant"), 0.6, solves=True),
    _Tier(("slip",), 0.55),
    _Tier(("name",), 0.5),
    _Tier(("mix-up",), 0.3),
    _Tier(("shared",), 0.25),
    _Tier(("slip",), 0.2, solves=True),
    _Tier(("addition",), 0.12),
    _Tier(("addition",), 0.1, solves=True),
)


class Lead(NamedTuple):
    """One that `solves` stands for every value of its int, and any other for the two nearest."""

    edit: Edit
    suspicion: float
    solves: bool
    place: str = ""
    """Its line, cell or param, if it has just one."""


class News(NamedTuple):
    """What the search has learnt so far, which bears on what to try next."""

    warmth: Mapping[str, float]
    has_plain_fit: Callable[[], bool]


@dataclass(frozen=True, eq=False)
class Suspect:
    lead: Lead
    player: Callable[[int | None], Player]
    """Given a value, if the edit takes one."""

    @property
    def line(self) -> str:
        """The first line that it changes, which runs before any other that it changes."""
        site = self.lead.edit.site
        return site.at if site and self.lead.place else ""

    def edit(self, value: int | None) -> Edit:
        """Raises ValueError for a value out of bounds."""
        return _valued(self.lead.edit, value)


def _valued(edit: Edit, value: int | None) -> Edit:
    return edit.with_value(value) if edit.with_value and value is not None else edit


def suspects(
    catalogue: Catalogue, facts: Sequence[Fact], fed: Set[str], news: News
) -> Iterator[Suspect | None]:
    """Leaves out the lines that some diverging run did not come to. Fills in the facts' starts.

    Gives None when it has none for now.
    """
    spec = catalogue.analysis.spec
    batches = _batches(_leads(catalogue, Suspicion(catalogue, facts, fed), news))
    yield from _playable(catalogue, next(batches))
    yield from (_with_habit(spec, it) for it in habits(spec))
    for batch in batches:
        yield from _playable(catalogue, batch) if batch else [None]


def _batches(leads: Iterable[Lead | None]) -> Iterator[list[Lead]]:
    batch: list[Lead] = []
    cost = 0
    for lead in leads:
        if lead:
            batch.append(lead)
            cost += _SOLVING_COST if lead.solves else 1
        if cost >= _BATCH or not lead:
            yield batch
            batch, cost = [], 0


def _playable(catalogue: Catalogue, leads: Sequence[Lead]) -> Iterator[Suspect]:
    switched = Switched(catalogue.analysis, [lead.edit for lead in leads])

    def player(number: int, value: int | None) -> Player:
        if number in switched.left_out:
            return Player(blueprint_of(_valued(leads[number].edit, value).apply()), {})
        return Player(blueprint_of(switched.spec), switched.params(number, value))

    return (Suspect(lead, partial(player, number)) for number, lead in enumerate(leads))


def _with_habit(spec: CheckedSpec, habit: Habit) -> Suspect:
    player = Player(blueprint_of(spec), {}, build=habit.machine)
    return Suspect(Lead(habit.edit, 0, solves=False), lambda _: player)


def _leads(catalogue: Catalogue, suspicion: Suspicion, news: News) -> Iterator[Lead | None]:
    lines = {at: suspicion.of_line(at) for at in ("", *catalogue.lines)}
    # A swap of two rules or goals is as suspect as the lines of the first.
    swaps = {edit.at: edit for edit in catalogue.beyond_lines("order")}
    for at in swaps:
        lines[at] = max((lines[it] for it in catalogue.lines if it.startswith(f"{at}/")), default=0)
    settings: dict[tuple[Kind, str], list[Edit]] = {}
    for edit in chain.from_iterable(map(catalogue.beyond_lines, ("cell", "param", "mix-up"))):
        settings.setdefault((edit.kind, edit.subject or ""), []).append(edit)
    lines |= {name: suspicion.of_setting(name) for name in dict.fromkeys(it for _, it in settings)}
    # A run can diverge without coming to some of the lines that share an edit.
    turns = [(it, at) for it in _TIERS for at in lines if lines[at] or "shared" in it.kinds]
    shared: set[object] = set()

    def edits(kind: Kind, at: str) -> Iterable[Edit]:
        if kind == "order" and at in swaps:
            return [swaps[at], *catalogue.in_line(kind, at)]
        if (kind, at) in settings:
            return settings[kind, at]
        if kind == "shared":
            found = {_places(it): it for it in catalogue.in_line(kind, at)}
            fresh = [it for key, it in found.items() if key not in shared]
            shared.update(found)
            return fresh
        if at:
            return catalogue.in_line(kind, at)
        return catalogue.beyond_lines(kind) if kind == "slip" else ()

    def urgency(turn: tuple[_Tier, str]) -> float:
        tier, at = turn
        return tier.weight * ((lines[at] or _UNREACHED) + _WARMEST * news.warmth.get(at, 0) ** 2)

    sorted_by = None
    while True:
        if sorted_by != news.warmth:
            sorted_by = dict(news.warmth)
            turns.sort(key=urgency, reverse=True)
        due: Iterator[tuple[_Tier, str]] = iter(turns)
        if news.has_plain_fit():
            # Additions are many. Now they serve only to show that the fit is no accident.
            plain = (it for it in turns if "addition" not in it[0].kinds)
            due = chain(plain, (it for it in turns if news.warmth.get(it[1]) == 1))
        if (turn := next(due, None)) is None:
            yield None
            continue
        turns.remove(turn)
        tier, at = turn
        ints: set[object] = set()
        for kind in tier.kinds:
            for edit in edits(kind, at):
                if edit.with_value not in ints and (edit.with_value or not tier.solves):
                    ints.update(filter(None, [edit.with_value]))
                    is_spread = edit.parts or (edit.subject and edit.others)
                    yield Lead(edit, lines[at], tier.solves, "" if is_spread else at)


def _places(edit: Edit) -> frozenset[object]:
    return frozenset((it.at, it.offset, it.before, it.after) for it in edit.parts)
