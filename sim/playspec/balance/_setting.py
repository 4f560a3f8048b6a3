"""One way to play a spec, which many seeds share."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from playspec.balance._knobs import Knob, cells_of, split
from playspec.sim._chance import Source
from playspec.sim._observer import Observer
from playspec.sim._program import CompiledMachine, bind, settings_checked
from playspec.sim._runtime.machine import MAX_STEPS
from playspec.sim._scenarios import machine_after
from playspec.spec import Problem, SpecError
from playspec.spec._edits import with_cells
from playspec.spec._hints import did_you_mean, listed
from playspec.spec._model.sections import Target
from playspec.spec._model.spec import CheckedSpec
from playspec.spec._model.types import BOOL

Params = Mapping[str, int | bool]


@dataclass(frozen=True)
class Setting:
    """`params` go over the preset's. With `part`, runs keep to that target's `from` and `until`.

    `cells` only says which cells were set: `spec` already holds their values.
    """

    spec: CheckedSpec
    policy: str = "default"
    preset: str | None = None
    params: Params = field(default_factory=dict)
    max_steps: int = MAX_STEPS
    part: Target | None = None
    cells: Params = field(default_factory=dict)

    def with_params(self, values: Params) -> "Setting":
        """Sets params and cells. Raises SpecError for a bad cell."""
        params, cells = split(values)
        fresh = {name: value for name, value in cells.items() if self.cells.get(name) != value}
        return replace(
            self,
            spec=with_cells(self.spec, fresh),
            params={**self.params, **params},
            cells={**self.cells, **cells},
        )

    def knobs(self, names: Iterable[str]) -> dict[str, Knob]:
        """These params and cells, with the values that they have in this setting."""
        cells, params = cells_of(self.spec), self.machine().params
        wanted = [*names]
        read = {name: cells[name] for name in wanted if name in cells}
        values: dict[str, Any] = dict(params)
        if read:
            # A cell may be a formula of params, so the reference works it out.
            probe = self.spec.replace(metrics=read)
            for name, value in bind(probe, params).metrics().items():
                values[name] = bool(value) if read[name].value.expr.type == BOOL else value
        return {
            name: Knob(values[name], it.min, it.max)
            if (it := self.spec.params.get(name))
            else Knob(values[name])
            for name in wanted
        }

    def machine(
        self, observer: Observer | None = None, source: Source | None = None
    ) -> CompiledMachine:
        """Stands where `from` ends, or is yet to start. Raises SpecError for a bad setting."""
        if self.part and self.part.from_scenario:
            machine = machine_after(
                self.spec, self.part.from_scenario, self.params, self.preset, source, observer
            )
        else:
            probed = self.part is not None
            machine = bind(
                self.spec, self.params, self.preset, source=source, observer=observer, probed=probed
            )
        with settings_checked(self.spec):
            machine.policy(self.policy)
        return machine

    def binds(self) -> bool:
        try:
            self.machine()
        except SpecError:
            return False
        return True

    @property
    def overrides(self) -> dict[str, int | bool]:
        """Every param that the preset or `params` set."""
        return {**(self.spec.presets[self.preset] if self.preset else {}), **self.params}

    @property
    def policy_name(self) -> str:
        is_built_in = self.policy == "default" and "default" not in self.spec.policies
        return "random" if is_built_in else self.policy

    @property
    def key(self) -> Hashable:
        """Equal for settings of one spec that play alike."""
        part = self.part and (self.part.from_scenario, self.part.until and self.part.until.text)
        return self.policy_name, tuple(sorted(self.overrides.items())), self.max_steps, part

    def to_json(self) -> dict[str, Any]:
        params = {**self.params, **self.cells}
        return {"policy": self.policy_name, "preset": self.preset, "params": params}


def bad_input(spec: CheckedSpec, message: str, hint: str | None = None) -> SpecError:
    return SpecError([Problem(message, file=spec.path, hint=hint)])


def unknown_name(spec: CheckedSpec, kind: str, name: str, known: list[str]) -> SpecError:
    hint = did_you_mean(name, known) or f"it has {listed(known) or 'none'}"
    return bad_input(spec, f"there is no {kind} {name!r}", hint)
