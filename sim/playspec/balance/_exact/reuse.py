"""States that differ only in what an action overwrites unread share that action's move.

Some of that is known from the code. For a list that the verb may overwrite, the step is tried with
a tripwire in the list's place: if no run touches it, the move holds for any value of the list.
"""

from collections.abc import Callable, Collection, Hashable, Mapping
from functools import partial
from typing import Generic, NoReturn, TypeVar

from playspec.balance._exact.stepper import State, Stepper
from playspec.balance._exact.uses import Uses
from playspec.sim._runtime.canonical import Action
from playspec.spec._model import code as c
from playspec.spec._model import types as t

_Move = TypeVar("_Move")


class _Touched(Exception):
    """The list of this name was used."""


class _Tripwire:
    def __init__(self, name: str) -> None:
        self._name = name

    def _trip(self, *_: object) -> NoReturn:
        raise _Touched(self._name)

    __getattr__ = __getitem__ = __setitem__ = __iter__ = __len__ = __contains__ = _trip
    __eq__ = __ne__ = __add__ = __radd__ = __iadd__ = __repr__ = _trip


def _redrawn_lists(uses: Uses, verb: str) -> list[str]:
    """The lists that the verb may assign, if it draws. Other verbs are not worth remembering."""
    nodes = [it for owner in uses.reached([("/verbs", verb)]) for it in c.walk(uses.code[owner])]
    if not any(isinstance(it, c.Draw) for it in nodes):
        return []
    targets = [it.target for it in nodes if isinstance(it, c.Assign) and it.operator == "="]
    lists = [it for it in targets if isinstance(it, c.StateRef) and isinstance(it.type, t.ListType)]
    return sorted({it.name for it in lists})


class Reuse(Generic[_Move]):
    """`pack` makes a move of a step's outcomes."""

    def __init__(
        self,
        stepper: Stepper,
        uses: Uses,
        overwritten: Mapping[str, Collection[str]],
        pack: Callable[[dict[State, int], int], _Move],
    ) -> None:
        self._stepper = stepper
        self._overwritten = overwritten
        self._pack = pack
        self._lists = {verb: _redrawn_lists(uses, verb) for verb in overwritten}
        self._untouched: dict[Action, list[str]] = {}
        self.known: dict[Hashable, _Move] = {}

    def move(self, state: State, action: Action) -> _Move:
        stepper, overwritten = self._stepper, self._overwritten[action[0]]
        lists = self._untouched.get(action, self._lists[action[0]])
        while lists or overwritten:
            values = list(state)
            for name in (*lists, *overwritten):
                values[stepper.slots[name]] = None
            key = tuple(values), action
            if key in self.known:
                return self.known[key]
            wires = {name: _Tripwire(name) for name in lists if name not in overwritten}
            run = partial(stepper.attempt, stepper.step, state, action, wires)
            try:
                return self.known.setdefault(key, self._pack(*stepper.tree.outcomes(run)))
            except _Touched as touched:
                lists = self._untouched[action] = [it for it in lists if it != touched.args[0]]
        return self._pack(*stepper.outcomes(state, action))
