"""The public Game."""

from collections.abc import Mapping
from typing import Any, Self

from playspec.sim._program import bind, blueprint_of, settings_checked
from playspec.sim._runtime.game import BaseGame
from playspec.sim._runtime.machine import CompiledMachine
from playspec.sim._runtime.saves import read_save
from playspec.spec import Spec


class Game(BaseGame):
    """One run of a spec, just after its setup.

    Raises SpecError for a bad seed, param or preset, and Fault if setup faults.
    """

    def __init__(
        self,
        spec: Spec,
        seed: int | None = None,
        params: Mapping[str, int | bool] | None = None,
        preset: str | None = None,
    ) -> None:
        with settings_checked(spec):
            self._start(bind(spec, params, preset), seed)

    @classmethod
    def restore(cls, spec: Spec, save: str | bytes | Mapping[str, Any]) -> Self:
        """Goes on from a save, lifted to the spec's version. Raises SaveError."""
        blueprint = blueprint_of(spec)
        return cls._resume(read_save(blueprint, save, lambda it: CompiledMachine(blueprint, it)))
