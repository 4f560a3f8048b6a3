"""The public Game."""

import json
from collections.abc import Mapping
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

from playspec.sim._program import bind, blueprint_of, spec_error
from playspec.sim._runtime.canonical import Json
from playspec.sim._runtime.errors import SettingError
from playspec.sim._runtime.game import BaseGame
from playspec.sim._runtime.machine import CompiledMachine
from playspec.sim._runtime.saves import read_save
from playspec.sim._runtime.settings import all_params
from playspec.sim._runtime.showing import visible_values
from playspec.spec._shared import CheckedSpec, Spec


class Game(BaseGame):
    """One run of a spec, just after its setup.

    Raises SpecError for a bad seed, param or preset, and Fault if setup faults.
    """

    # Binding takes longer than a short run, so the next game takes over a dropped one's machine.
    _idle: ClassVar[WeakKeyDictionary[CheckedSpec, CompiledMachine]] = WeakKeyDictionary()
    _probed: CompiledMachine | None = None

    def __init__(
        self,
        spec: Spec,
        seed: int | None = None,
        params: Mapping[str, int | bool] | None = None,
        preset: str | None = None,
    ) -> None:
        self._spec = spec = _checked(spec)
        try:
            machine = self._idle.pop(spec, None)
            if machine is None or machine.params != all_params(machine.blueprint, params, preset):
                machine = bind(spec, params, preset, bots=False)
            self._start(machine, seed)
        except SettingError as error:
            raise spec_error(spec, error) from None

    def _release(self) -> None:
        if self._idle.setdefault(self._spec, self._machine) is not self._machine:
            super()._release()

    @classmethod
    def restore(cls, spec: Spec, save: str | bytes | Mapping[str, Any]) -> Self:
        """Goes on from a save, lifted to the spec's version. Raises SaveError."""
        spec = _checked(spec)
        blueprint = blueprint_of(spec)
        game = cls._resume(read_save(blueprint, save, lambda it: CompiledMachine(blueprint, it)))
        game._spec = spec
        return game

    def _view(self, seat: int | None = None) -> Json:
        """The view as a seat sees it, by default the mover. None if the spec has none."""
        mirror = self._showing()
        view = mirror.rules.view
        return json.loads(mirror.as_seat(self._seat(seat), mirror.call, view)) if view else None

    def _derived(self, seat: int | None = None) -> dict[str, Json]:
        """The derived values that a seat may see; None where one faults."""
        mirror = self._showing()
        return mirror.as_seat(self._seat(seat), visible_values, mirror)

    def _showing(self) -> CompiledMachine:
        """A copy of this run in a build with code that most games never need."""
        if self._probed is None:
            self._probed = bind(self._spec, self._machine.params, probed=True)
        self._probed.go_to(self._machine.moment())
        return self._probed


def _checked(spec: Spec) -> CheckedSpec:
    if not isinstance(spec, CheckedSpec):
        raise TypeError(f"a Game takes what playspec.spec.load gives, not a {type(spec).__name__}")
    return spec
