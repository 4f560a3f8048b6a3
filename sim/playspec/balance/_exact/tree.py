"""Every way that one step can go.

The step is run again for each leaf of its tree of draws. At a meeting point (see `meetings`),
runs that have come to the same situation by different draws go on as one. If that was in a
`while`, they skip the passes that led there.
"""

from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from math import lcm, prod
from random import Random
from sys import maxsize
from typing import Any, NamedTuple, TypeVar

from playspec.balance._exact.limits import Budget
from playspec.balance._exact.odds import Ratio, add_to, reduced

Outcome = TypeVar("Outcome", bound=Hashable)

_LEAVES_BETWEEN_LOOKS = 250
_LEAVES_BEFORE_SAMPLING = 1000
_FEW_SAMPLES, _MANY_SAMPLES = 10, 400
_HOPELESS_LEAVES_A_STATE = 1000
_DRAWS_A_RUN_COSTS = 4
_SKIPPED_DRAWS_THAT_COST_ONE = 32
NEGLIGIBLE_ODDS = 10**24
"""A run rarer than one in this many may be left out, where that is asked for."""


class TooLong(Exception):
    """Listing the outcomes took more draws than were allowed."""


class _Met(Exception):
    """The run has reached a meeting point. The arguments are the situation, and any bookmark."""


class _Bookmark(NamedTuple):
    """A place in a loop, and the `values` of all that the loop changes."""

    ordinal: int
    passes: int
    depth: int
    meetings: int
    values: Sequence[Any]


class _Trail(NamedTuple):
    """The draws that lead to a meeting, and the latest bookmark in each loop on the way."""

    picks: list[int]
    bookmarks: dict[int, _Bookmark]

    def extended(self, picks: list[int], mark: _Bookmark | None) -> "_Trail":
        if mark is None:
            return _Trail(picks.copy(), self.bookmarks)
        earlier = {key: it for key, it in self.bookmarks.items() if key < mark.ordinal}
        kept = mark._replace(values=list(map(_copied, mark.values)))
        return _Trail(picks.copy(), earlier | {mark.ordinal: kept})


def _copied(value: Any) -> Any:
    return value if type(value) is int else deepcopy(value)


class _Stretch:
    """One execution of a block, a loop or a comprehension. It began after `depth` draws, as the
    run's meeting point number `ordinal`.

    All that is outside it, in its callers too, is settled by the draws made before it began.
    """

    __slots__ = ("depth", "items", "ordinal", "passes")

    def __init__(self, depth: int, ordinal: int) -> None:
        self.depth = depth
        self.ordinal = ordinal
        self.passes = 0
        self.items: list[int] = []


class Tree:
    """`widest` is the most outcomes that one draw may have. Unless `may_skip`, every run makes all
    its draws."""

    def __init__(self, budget: Budget, widest: int) -> None:
        self.budget = budget
        self.widest = widest
        self.situation: Callable[[], Hashable] = tuple
        self.stretches: dict[int, _Stretch] = {}
        self._picks: list[int] = []
        self._widths: list[int] = []
        self._fixed = self._depth = self._meetings = 0
        self.leaves = self._sampled_leaves = 0
        self._top = self._bottom = 1
        self._sampler: Random | None = None
        self._draws_left = self._skipped = 0
        self._bookmarks: dict[int, _Bookmark] = {}
        self._resumed: Sequence[Any] = ()
        self.may_skip = True

    def branch(self, width: int, weights: Sequence[int] | None = None) -> int:
        """Which of `width` outcomes this run takes. They are equally likely but for `weights`."""
        if width == 1:
            return 0
        depth = self._depth
        self._depth = depth + 1
        if depth < self._fixed:
            return self._picks[depth]
        if depth == len(self._picks):
            self.admit(width)
            self._picks.append(self._sampler.randrange(width) if self._sampler else 0)
            self._widths.append(width)
        pick = self._picks[depth]
        if weights is None:
            self._bottom *= width
        else:
            self._top *= weights[pick]
            self._bottom *= sum(weights)
        return pick

    def one_of(self, groups: list[list[int]]) -> list[int]:
        """One of the groups, each as likely as it is large."""
        return groups[self.branch(len(groups), list(map(len, groups)))]

    def branch_weighing(self, width: int, weight_of: Callable[[int], int], total: int) -> int:
        """The same, for weights that are too many to list."""
        counts = width > 1 and self._depth >= self._fixed
        pick = self.branch(width)
        if counts:
            self._top *= weight_of(pick) * width
            self._bottom *= total
        return pick

    def admit(self, outcomes: int) -> None:
        if outcomes > self.widest and not self._sampler:
            raise self.budget.too_wide()

    def arrive(self, site: int) -> bool:
        """Passes a meeting point. True if other runs may be here too, so that `meet` is due."""
        self._meetings += 1
        stretch = self.stretches.get(site)
        if stretch is None:
            self.stretches[site] = _Stretch(self._depth, self._meetings)
            return False
        stretch.passes += 1
        return self._depth > self._fixed and self._depth > stretch.depth and not self._sampler

    def meet(self, site: int, held: Hashable, values: Sequence[Any] | None = None) -> None:
        """Ends this run for now. `held` is what the stretch may have changed, besides the state.

        With the `values` of all that it changes, it can be resumed here.
        """
        stretch = self.stretches[site]
        before = tuple(self._picks[: stretch.depth])
        place = stretch.ordinal, stretch.passes
        mark = None if values is None else _Bookmark(*place, self._depth, self._meetings, values)
        raise _Met((before, place, held, self.situation()), mark)

    def resume(self, site: int) -> int:
        """Begins a loop at its bookmark, if it has one. Gives the number of passes skipped."""
        mark = self._bookmarks.get(self._meetings + 1)
        if mark is None or self._sampler or not self.may_skip:
            self.stretches.pop(site, None)
            return 0
        stretch = self.stretches[site] = _Stretch(self._depth, mark.ordinal)
        stretch.passes = mark.passes - 1
        self._skipped += mark.depth - self._depth
        self._depth, self._meetings, self._resumed = mark.depth, mark.meetings - 1, mark.values
        return mark.passes

    def resumed(self, position: int) -> Any:
        return _copied(self._resumed[position])

    def outcomes(
        self, run: Callable[[], Outcome], most_draws: int = maxsize, left_out: Outcome | None = None
    ) -> tuple[dict[Outcome, int], int]:
        """The weight of each distinct result of `run`, and the total weight.

        With `left_out`, a run that comes to a meeting point at negligible odds has that result.
        """
        self._draws_left = most_draws
        found: dict[Outcome, Ratio] = {}
        waiting: dict[int, dict[Hashable, Ratio]] = {}
        trails: dict[tuple[int, Hashable], _Trail] = {}
        self.leaves = 0
        self._follow(run, _Trail([], {}), (1, 1), found, waiting, trails)
        while waiting:
            level = min(waiting)
            for key, odds in waiting.pop(level).items():
                trail = trails.pop((level, key))
                if left_out is not None and odds[0] * NEGLIGIBLE_ODDS < odds[1]:
                    add_to(found, left_out, *odds)
                else:
                    self._follow(run, trail, reduced(*odds), found, waiting, trails)
        if len(found) == 1:
            return dict.fromkeys(found, 1), 1
        whole = lcm(*{bottom for _, bottom in found.values()})
        return {key: top * (whole // bottom) for key, (top, bottom) in found.items()}, whole

    def sample(self, run: Callable[[], Outcome], count: int, seed: int = 0) -> list[Outcome]:
        """A few of the results of a tree that is too wide: the same ones for the same seed."""
        found, trail = [], (self._picks, self._widths, self._fixed)
        self._sampler = Random(seed)
        try:
            for _ in range(count):
                self.budget.spend()
                self._picks, self._widths = [], []
                self._fixed = self._depth = 0
                self._top = self._bottom = 1
                found.append(run())
            self._sampled_leaves = prod(self._widths)
        finally:
            self._sampler = None
            self._picks, self._widths, self._fixed = trail
        return found

    def _follow(
        self,
        run: Callable[[], Outcome],
        trail: _Trail,
        odds: Ratio,
        found: dict[Outcome, Ratio],
        waiting: dict[int, dict[Hashable, Ratio]],
        trails: dict[tuple[int, Hashable], _Trail],
    ) -> None:
        """Makes every run that begins with this trail, to its end or its next meeting."""
        picks, self._bookmarks = trail
        self._picks = picks
        fixed = self._fixed = len(picks)
        widths = self._widths = [1] * fixed
        while True:
            self.budget.spend()
            self._depth = self._meetings = self._skipped = 0
            self._top, self._bottom = odds
            try:
                add_to(found, run(), self._top, self._bottom)
            except _Met as met:
                (key, mark), level = met.args, self._meetings
                add_to(waiting.setdefault(level, {}), key, self._top, self._bottom)
                if (level, key) not in trails:
                    trails[level, key] = trail.extended(picks, mark)
            self.leaves += 1
            # Skipped draws still make the fractions longer.
            self._draws_left -= _DRAWS_A_RUN_COSTS + self._depth - self._skipped
            self._draws_left -= self._skipped // _SKIPPED_DRAWS_THAT_COST_ONE
            if self._draws_left < 0:
                raise TooLong
            if self.leaves % _LEAVES_BETWEEN_LOOKS == 0:
                self._judge(run, len(found) + len(trails))
            while len(picks) > fixed and picks[-1] + 1 == widths[-1]:
                picks.pop()
                widths.pop()
            if len(picks) == fixed:
                return
            picks[-1] += 1

    def _judge(self, run: Callable[[], Outcome], distinct: int) -> None:
        """Gives up early on a tree that is plainly too big.

        One with a vast number of leaves is, if they never meet, or if no two samples end alike.
        """
        vast = self.widest * _HOPELESS_LEAVES_A_STATE
        untried = (max(1, width - it) for width, it in zip(self._widths, self._picks, strict=True))
        if distinct > self.widest or prod(untried) > vast:
            raise self.budget.too_wide()
        if self.leaves == _LEAVES_BEFORE_SAMPLING and all(
            len(set(self.sample(run, count))) == count and self._sampled_leaves > vast
            for count in (_FEW_SAMPLES, _MANY_SAMPLES)
        ):
            raise self.budget.too_wide()
