"""Slips in the code around a game's rules, which a port has to write and a spec has no line for."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from playspec.sim._shared import (
    Action,
    Blueprint,
    CompiledMachine,
    Item,
    Source,
    SourcedStream,
    Stream,
)
from playspec.spec._shared import CheckedSpec, Edit, code as c, code_of, sites

# With whether the runs that each speaks of have a winner.
_ENDINGS = {
    "once the run is over": (True, False),
    "after a win": (True,),
    "once the run has ended with no win": (False,),
}


class Habit(NamedTuple):
    """The edit leaves the spec as it is. The slip is in the `machine` that plays it."""

    edit: Edit
    machine: Callable[..., CompiledMachine]


def habits(spec: CheckedSpec) -> Iterator[Habit]:
    def habit(at: str, before: str, after: str, machine: Callable[..., CompiledMachine]) -> Habit:
        words = f"plays as if {before} {after}"
        edit = Edit("slip", None, at, before, f"as if they {after}", lambda: spec, words=words)
        return Habit(edit, machine)

    if spec.feedback:
        yield habit("/feedback", "the events", "were not cleared between steps", _KeepingEvents)
    played = [roots for it, roots in code_of(spec).items() if it.role in ("step", "routine")]
    draws = {it.node.method: it.at for it in sites(tuple(played)) if isinstance(it.node, c.Draw)}
    if at := draws.get("shuffle", draws.get("bag")):
        drawing = partial(_drawing_from, _LongShuffles())
        yield habit(at, "the shuffles", "drew for position 0 too", drawing)
    if at := draws.get("weighted"):
        drawing = partial(_drawing_from, _EagerWeights())
        yield habit(at, "the weighted draws", "compared with `<=` for `<`", drawing)
    if at := draws.get("bag"):
        yield habit(at, "the bags", "were drawn from the front", partial(_drawing_from, _Queues()))
    if at := draws.get("chance"):
        drawing = partial(_drawing_from, _HighChances())
        yield habit(at, "the chances", "came true on the highest draws, not the lowest", drawing)
    if not spec.goals:
        return
    at = "/goals" if spec.goals[1:] else spec.goals[0].at
    yield habit(at, "the goals", "did not end the run", partial(_Unending, wins_only=False))
    yield habit(
        at, "the goals", "did not end a run that is won", partial(_Unending, wins_only=True)
    )
    if spec.players:
        yield habit(at, "the goals", "let only the first of several seats win", _OneWinner)
    for ending, after in _ENDINGS.items():
        playing = partial(_PlayingOn, verbs=spec.verbs, after=after)
        yield habit(at, "the verbs", f"were still legal {ending}", playing)
    for name, verb in spec.verbs.items():
        for ending, after in _ENDINGS.items() if len(spec.verbs) > 1 else ():
            playing = partial(_PlayingOn, verbs=[name], after=after)
            yield habit(verb.at, f"`{name}`'s actions", f"were still legal {ending}", playing)
        skipping = partial(_SkippingGoals, verb=name)
        yield habit(verb.at, "the goals", f"were not tried after `{name}`", skipping)


class _KeepingEvents(CompiledMachine):
    def start(self, seed: int, positions: Mapping[str, int] | None = None) -> None:
        self._earlier: list[list[Any]] = []
        super().start(seed, positions)

    def act(self, action: Action) -> None:
        self._earlier = self.events()
        super().act(action)

    def events(self) -> list[list[Any]]:
        return self._earlier + super().events()


class _Unending(CompiledMachine):
    """It notes who has won, and plays on."""

    def __init__(self, *args: Any, wins_only: bool) -> None:
        super().__init__(*args)
        self._wins_only = wins_only

    def act(self, action: Action) -> None:
        super().act(action)
        if self.over and (self.winners or not self._wins_only):
            _play_on(self, won=self.won)


class _LongShuffles(Source):
    """The loop runs down to position 0, which swaps nothing and uses up a draw."""

    def shuffle(self, stream: Stream, items: Sequence[Item]) -> list[Item]:
        order = stream.shuffle(items)
        if order:
            stream.roll(0, 0)
        return order


class _EagerWeights(Source):
    def weighted(self, stream: Stream, weights: Sequence[int], ids: Sequence[str] | None) -> int:
        totals = list(accumulate(weights))
        return bisect_left(totals, stream.roll(0, totals[-1] - 1))


class _Queues(Source):
    def bag(self, stream: Stream, items: Sequence[Item], store: list[Item]) -> Item:
        if not store:
            store += stream.shuffle(items)
        return store.pop(0)


class _HighChances(Source):
    def chance(self, stream: Stream, numerator: int, denominator: int) -> bool:
        return not stream.chance(denominator - numerator, denominator)


def _drawing_from(
    source: Source,
    blueprint: Blueprint,
    params: Mapping[str, int],
    wrap: Callable[[Stream], Stream],
    observer: object,
) -> CompiledMachine:
    def sourced(stream: Stream) -> Stream:
        if stream.name == "policy":
            return wrap(stream)
        # The wrapper takes from a bag by itself, and asks only for its shuffles.
        if isinstance(source, _Queues):
            return SourcedStream(wrap(stream), source)
        return wrap(SourcedStream(stream, source))

    return CompiledMachine(blueprint, params, sourced, observer)


class _PlayingOn(CompiledMachine):
    """Some verbs do not ask whether the run is over."""

    def __init__(self, *args: Any, verbs: Collection[str], after: Collection[bool]) -> None:
        super().__init__(*args)
        self._verbs, self._after = verbs, after

    def legal(self) -> list[Action]:
        with self._reopened() as was_over:
            return [it for it in super().legal() if not was_over or it[0] in self._verbs]

    def allows(self, action: Action) -> bool:
        with self._reopened() as was_over:
            return super().allows(action) and (not was_over or action[0] in self._verbs)

    def act(self, action: Action) -> None:
        with self._reopened():
            super().act(action)

    @contextmanager
    def _reopened(self) -> Iterator[bool]:
        if not self.over or bool(self.winners) not in self._after:
            yield False
            return
        rules, won, winners = self.rules, self.won, self.rules.winners[:]
        rules.winners.clear()
        _play_on(self, won=False)
        try:
            yield True
        finally:
            if not self.over:
                rules.write(rules.read() | {"over": True, "won": won})
                rules.winners[:] = winners


class _OneWinner(CompiledMachine):
    def act(self, action: Action) -> None:
        super().act(action)
        del self.rules.winners[1:]


class _SkippingGoals(CompiledMachine):
    def __init__(self, *args: Any, verb: str) -> None:
        super().__init__(*args)
        self._verb = verb

    def act(self, action: Action) -> None:
        super().act(action)
        if self.over and action[0] == self._verb:
            self.rules.winners.clear()
            _play_on(self, won=False)


def _play_on(machine: CompiledMachine, *, won: bool) -> None:
    machine.rules.write(machine.rules.read() | {"over": False, "won": won})
    machine.call(machine.rules.check_seats)
