"""Lists a step's outcomes: run by run while that is quick, and else with its dice pending.

Both ways give the same odds. Only when a throw or a pool is too long to work out in full are its
rarest runs left out, and they then end in `LEFT_OUT`.
"""

import contextlib
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

from playspec.balance._exact.limits import TooWide
from playspec.balance._exact.merging import Merging
from playspec.balance._exact.pending import NotIndependent, Pending, Table, TooCostly
from playspec.balance._exact.pools import Die
from playspec.balance._exact.stepper import (
    OVER,
    Failure,
    Outcomes,
    State,
    Stepper,
    Tamper,
    with_shortcuts,
)
from playspec.balance._exact.throws import Throws
from playspec.balance._exact.tree import TooLong, Tree
from playspec.sim._shared import MODULUS, Action, Trap
from playspec.spec._shared import SETUP, Owner

LEFT_OUT = Failure("left_out", "/verbs")

_DRAWS_OF_EACH_TRY = ((20_000, 100_000), (500_000, 300_000), (3_000_000, 3_000_000))
_DRAWS_OF_A_THROW = 600_000


class Dice:
    """`runs` is how many the last step took."""

    def __init__(self, merging: Merging) -> None:
        self._merging = merging
        self._pending_works: dict[Hashable, bool] = {}
        self.runs = 0

    @cached_property
    def _pending(self) -> "_PendingSteps":
        return _PendingSteps(self._merging)

    def outcomes(self, state: State | None, action: Action, tamper: Tamper = None) -> Outcomes:
        stepper, verb = self._merging.stepper, action[:1]
        run = stepper.runner(state, action, tamper)
        works = self._pending_works.get(verb)
        # Either way may be the quick one, so each gets a short try before a long one.
        for run_by_run, while_pending in _DRAWS_OF_EACH_TRY if works is not False else ():
            if not works:
                with contextlib.suppress(TooLong, TooWide):
                    return self._counted(stepper.tree.outcomes(run, run_by_run), stepper.tree)
            if not self._pending.rolls_dice(action):
                break
            try:
                found = self._pending.outcomes(state, action, tamper, while_pending)
            except TooLong:
                continue
            except (NotIndependent, TooWide):
                break
            self._pending_works[verb] = True
            return self._counted(found, self._pending.tree)
        self._pending_works[verb] = False
        return self._counted(stepper.tree.outcomes(run), stepper.tree)

    def _counted(self, found: Outcomes, tree: Tree) -> Outcomes:
        self.runs = tree.leaves
        return found


class _PendingSteps:
    def __init__(self, merging: Merging) -> None:
        plain, throws = merging.stepper, Throws(merging.spec)
        self.tree = Tree(plain.tree.budget, plain.tree.widest)
        self._unread = set(merging.unread)
        self._unread_at_end = set(merging.unread_at_end)
        self._rolling = throws.rolling
        self._table = Table(self.tree)
        self._thrower = _Thrower(throws, plain)
        rolls = _Rolls(self._table, self._thrower, self.tree)
        self._stepper = Stepper(throws.pending, plain.machine.params, self.tree, helpers=[rolls])

    def rolls_dice(self, action: Action) -> bool:
        own = Owner("verbs", action[0]) if action else SETUP
        return any(it == own or it.section not in ("verbs", "setup") for it in self._rolling)

    def outcomes(
        self, state: State | None, action: Action, tamper: Tamper, most_draws: int
    ) -> Outcomes:
        """Raises NotIndependent, TooLong or TooWide if the step does not suit pending dice."""
        step = self._stepper.runner(state, action, tamper)

        def run() -> State:
            self._table.clear()
            outcome = step()
            if isinstance(outcome, Failure):
                if outcome.code == "overflow":
                    # Where a total first overflows depends on the order of its additions.
                    raise NotIndependent
                return outcome
            unread = self._unread_at_end if outcome[OVER] else self._unread
            return tuple(_settled(it, slot in unread) for slot, it in enumerate(outcome))

        self._stepper.forget_memory()
        try:
            return self.tree.outcomes(run, most_draws)
        except TooCostly:
            self._table.may_refuse = False
            self._thrower.leave_out_rare_runs()
            return self.tree.outcomes(run, most_draws)


def _settled(value: Any, is_unread: bool = False) -> Any:
    """The value with numbers for its pending dice. If nothing will read it, any numbers do."""
    if isinstance(value, tuple | list):
        return type(value)([_settled(it, is_unread) for it in value])
    if isinstance(value, Pending):
        return value.low if is_unread else int(value)
    return value


class _Thrower:
    """Works out the odds of each throw, once for each set of inputs."""

    def __init__(self, throws: Throws, plain: Stepper) -> None:
        self._tree = Tree(plain.tree.budget, plain.tree.widest)
        spec, params = with_shortcuts(throws.alone), plain.machine.params
        self._stepper = Stepper(spec, params, self._tree, helpers=[_Values(self)])
        self._start = self._stepper.step(None, ())
        self._known: dict[Hashable, tuple[dict[Failure, int], Die]] = {}
        self._left_out: Failure | None = None
        self.inputs: Sequence[Any] = ()
        self.result = 0

    def leave_out_rare_runs(self) -> None:
        if self._left_out is None:
            self._left_out = LEFT_OUT
            self._known.clear()

    def odds(self, verb: str, inputs: Sequence[Any]) -> tuple[dict[Failure, int], Die]:
        """The weights of its faults, and of its results."""
        key = verb, tuple(tuple(it) if isinstance(it, list) else it for it in inputs)
        if key not in self._known:
            self.inputs = inputs
            found = self._outcomes(verb).items()
            self._known[key] = (
                {it: weight for it, weight in found if isinstance(it, Failure)},
                Die({it: weight for it, weight in found if not isinstance(it, Failure)}),
            )
        return self._known[key]

    def _outcomes(self, verb: str) -> dict[int | Failure, int]:
        step = self._stepper.runner(self._start, (verb,))

        def run() -> int | Failure:
            outcome = step()
            return outcome if isinstance(outcome, Failure) else self.result

        self._stepper.forget_memory()
        left_out: int | Failure | None = self._left_out
        try:
            return self._tree.outcomes(run, _DRAWS_OF_A_THROW, left_out)[0]
        except TooLong:
            raise (TooLong if self._left_out else TooCostly) from None


class _Values:
    """The intrinsics by which a throw gets its inputs and gives its result."""

    def __init__(self, thrower: _Thrower) -> None:
        self._thrower = thrower

    def given(self, position: int) -> Any:
        value = self._thrower.inputs[position]
        return list(value) if isinstance(value, list) else value

    def give(self, result: int) -> None:
        self._thrower.result = result


def _even_die(*faces: int) -> Die:
    return Die(Counter(faces))


def _numbered_die(low: int, high: int) -> Die:
    return _even_die(*range(low, high + 1))


class _Rolls:
    """The intrinsics of a step that leaves its dice pending."""

    def __init__(self, table: Table, thrower: _Thrower, tree: Tree) -> None:
        self._table = table
        self._thrower = thrower
        self._tree = tree

    def pending_roll(self, low: int, high: int) -> Pending | int:
        low, high = int(low), int(high)
        if not 0 < high - low + 1 < MODULUS:
            raise Trap("domain")
        self._tree.admit(high - low + 1)
        return self._table.roll(self._table.made(_numbered_die, low, high))

    def pending_pick(self, faces: list[int]) -> Pending | int:
        if not faces:
            raise Trap("index")
        return self._table.roll(self._table.made(_even_die, *map(int, faces)))

    def throw(self, verb: str, *inputs: Any) -> Pending | int:
        """A fault happens here and now. Only the number stays pending."""
        faults, die = self._thrower.odds(verb, _settled(inputs))
        weights = [*faults.values(), die.total] if die.total else [*faults.values()]
        chosen = self._tree.branch(len(weights), weights)
        if chosen < len(faults):
            raise Trap(*list(faults)[chosen])
        return self._table.roll(die)

    def in_order(self, values: list[int]) -> list[int]:
        return self._table.in_order(values)

    def settled(self, value: Any) -> Any:
        return _settled(value)
