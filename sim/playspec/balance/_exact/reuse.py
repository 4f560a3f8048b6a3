"""States that differ only in what an action overwrites unread share that action's move.

Some of that is known from the code. The rest, such as the dice that a reroll throws away, is found
by trying the step with tripwires in place of a list, or of its items. If no run touches a tripwire,
the move holds whatever stands there.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

from playspec.balance._exact.cards import is_flat
from playspec.balance._exact.dice import Dice
from playspec.balance._exact.merging import Merging
from playspec.balance._exact.stepper import State
from playspec.balance._exact.uses import Uses
from playspec.sim._shared import Action
from playspec.spec._shared import Owner, code as c, place_root, types as t, walk

_Move = TypeVar("_Move")
_MAX_ITEMS = 12
_RUNS_A_TRY = 4
_MOST_RUNS_WASTED = 20_000


class _Place(NamedTuple):
    name: str
    item: int | None = None


class _Touched(Exception):
    """The argument is the place that was used."""


class _Tripwire:
    """Stands in for a value, and stops the step as soon as anything uses it."""

    def __init__(self, place: _Place) -> None:
        self._place = place

    def __repr__(self) -> str:
        """Only meeting points ask, and to them it is one more value."""
        return repr(self._place)

    def _trip(self, *_: object) -> NoReturn:
        raise _Touched(self._place)

    __getattr__ = __getitem__ = __setitem__ = __iter__ = __len__ = __contains__ = _trip
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = _trip
    __bool__ = __index__ = __str__ = __neg__ = __abs__ = __pow__ = __rpow__ = _trip
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _trip
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _trip


def _redrawn_lists(uses: Uses, verb: str) -> list[_Place]:
    """The lists that the verb may assign to, if it draws. Other verbs are cheap to run again."""
    owners = uses.analysis.reached([Owner("verbs", verb)])
    nodes = [it for owner in owners for it in walk(uses.analysis.code[owner])]
    if not any(isinstance(it, c.Draw) for it in nodes):
        return []
    roots = [place_root(it.target) for it in nodes if isinstance(it, c.Assign)]
    lists = [it for it in roots if isinstance(it, c.StateRef) and isinstance(it.type, t.ListType)]
    return sorted({_Place(it.name) for it in lists})


class Reuse(Generic[_Move]):
    """`pack` makes a move of a step's outcomes, and `join` readies one for sharing.

    Tripwires are no longer tried for a verb once they have cost much more than they saved.
    """

    def __init__(
        self,
        merging: Merging,
        dice: Dice,
        pack: Callable[[dict[State, int], int], _Move],
        join: Callable[[_Move], _Move],
    ) -> None:
        uses, overwritten, decks = merging.uses, merging.overwritten, merging.decks
        self._stepper = merging.stepper
        self._dice = dice
        self._overwritten = overwritten
        self._pack = pack
        self._join = join
        self._lists = {
            verb: [it for it in _redrawn_lists(uses, verb) if it.name not in {*names, *decks}]
            for verb, names in overwritten.items()
        }
        state = uses.spec.state.items()
        self._flat = {k for k, it in state if is_flat(it.type) and it.type != t.ListType(t.TEXT)}
        self._runs_saved: Counter[str] = Counter()
        self.known: dict[Hashable, _Place | tuple[_Move, int]] = {}
        """For a state with blanks and an action: the move and its cost, or a blank that matters."""

    def move(self, state: State, action: Action) -> _Move:
        verb = action[0]
        blanks = self._lists[verb] if self._runs_saved[verb] > -_MOST_RUNS_WASTED else []
        while blanks or self._overwritten[verb]:
            key = self._blanked(state, verb, blanks), action
            found = self.known.get(key)
            if found is None:
                found = self.known[key] = self._tried(state, action, blanks)
                self._runs_saved[verb] -= _RUNS_A_TRY
            elif not isinstance(found, _Place):
                self._runs_saved[verb] += found[1]
                return self._join(found[0])
            if not isinstance(found, _Place):
                return found[0]
            blanks = [it for it in blanks if it != found] + self._items(state, found)
        return self._pack(*self._dice.outcomes(state, action))

    def _items(self, state: State, place: _Place) -> list[_Place]:
        length = len(state[self._stepper.slots[place.name]])
        splits = place.item is None and place.name in self._flat and length <= _MAX_ITEMS
        return [_Place(place.name, item) for item in range(length)] if splits else []

    def _blanked(self, state: State, verb: str, blanks: list[_Place]) -> State:
        values, slots = list(state), self._stepper.slots
        for name in self._overwritten[verb]:
            values[slots[name]] = None
        for name, item in blanks:
            held = values[slots[name]]
            values[slots[name]] = None if item is None else (*held[:item], None, *held[item + 1 :])
        return tuple(values)

    def _tried(
        self, state: State, action: Action, blanks: list[_Place]
    ) -> _Place | tuple[_Move, int]:
        stepper, wires = self._stepper, {place: _Tripwire(place) for place in blanks}

        def lay(values: dict[str, Any]) -> None:
            for (name, item), wire in wires.items():
                if item is None:
                    values[name] = wire
                else:
                    values[name][item] = wire

        try:
            if wires:
                # Most touches show in any one run. Hashing finds a wire that is still in place.
                hash(*stepper.tree.sample(stepper.runner(state, action, lay), 1))
            outcomes = self._dice.outcomes(state, action, lay if wires else None)
            return self._pack(*outcomes), self._dice.runs
        except _Touched as touched:
            place: _Place = touched.args[0]
            return place
