"""One way to play a spec, which many seeds share."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from playspec.balance._knobs import Knob, cells_of, split
from playspec.sim._shared import (
    MAX_STEPS,
    CompiledMachine,
    Observer,
    Sizes,
    Source,
    bind,
    machine_after,
    metrics_of,
    names_in,
    playouts_of,
    require_count,
    seats_of,
    settings_checked,
)
from playspec.spec import Problem, SpecError
from playspec.spec._shared import (
    CheckedSpec,
    Formula,
    Metric,
    Target,
    did_you_mean,
    listed,
    with_cell_params,
    with_cells,
)

Params = Mapping[str, int | bool]


@dataclass(frozen=True)
class Setting:
    """`params` go over the preset's. With `part`, runs keep to that target's `from` and `until`.

    `policy` may be `search:N`, or name a policy for each seat, as in `greedy,random`.
    `cells` says which cells were set. `spec` already holds their values, but for a cell in
    `dials`, which names the param that it reads.
    """

    spec: CheckedSpec
    policy: str = "default"
    preset: str | None = None
    params: Params = field(default_factory=dict)
    max_steps: int = MAX_STEPS
    part: Target | None = None
    cells: Params = field(default_factory=dict)
    dials: Mapping[str, str] = field(default_factory=dict)

    def with_dials(self, names: Iterable[str]) -> "Setting":
        """Plays alike, and can set the cells among these names with no new spec to compile."""
        cells = cells_of(self.spec)
        spec, dials = with_cell_params(self.spec, {it: cells[it] for it in names if it in cells})
        return replace(self, spec=spec, dials={**self.dials, **dials})

    def with_params(self, values: Params) -> "Setting":
        """Sets params and cells. Raises SpecError for a bad cell."""
        params, cells = split(values)
        fresh = {
            name: value
            for name, value in cells.items()
            if name not in self.dials and self.cells.get(name) != value
        }
        return replace(
            self,
            spec=with_cells(self.spec, fresh),
            params={**self.params, **params},
            cells={**self.cells, **cells},
        )

    def knobs(self, names: Iterable[str]) -> dict[str, Knob]:
        """These params and cells, with the values that they have in this setting."""
        cells, params, declared = cells_of(self.spec), self.machine().params, self.spec.params
        read = Sizes(self.spec, params).constant
        return {
            name: Knob(params[name], declared[name].min, declared[name].max)
            if name in declared
            else Knob(read(cells[name]))
            for name in names
        }

    def constant(self, formula: Formula) -> int:
        """What an int or bool constant comes to with these params."""
        value: int = Sizes(self.spec, bind(self.spec, self.overrides).params).constant(formula)
        return value

    def machine(
        self, observer: Observer | None = None, source: Source | None = None
    ) -> CompiledMachine:
        """Stands where `from` ends, or is yet to start. Raises SpecError for a bad setting."""
        params = self._bound
        if self.part and self.part.from_scenario:
            machine = machine_after(
                self.spec, self.part.from_scenario, params, self.preset, source, observer
            )
        else:
            probed = self.part is not None
            machine = bind(
                self.spec, params, self.preset, source=source, observer=observer, probed=probed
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
    def _bound(self) -> Params:
        dialled = {self.dials[it]: value for it, value in self.cells.items() if it in self.dials}
        return {**self.params, **dialled}

    @property
    def overrides(self) -> dict[str, int | bool]:
        """Every param that the preset, `params` or a dial sets."""
        return {**(self.spec.presets[self.preset] if self.preset else {}), **self._bound}

    @property
    def seats(self) -> int:
        return seats_of(self.spec, self.overrides)

    @cached_property
    def metrics(self) -> Mapping[str, Metric]:
        """By the names that they have with these params, such as `wins.2`."""
        return metrics_of(self.spec, self.overrides)

    def require(self, metric: str) -> None:
        if metric not in self.metrics:
            raise unknown_name(self.spec, "metric in this setting named", metric, [*self.metrics])

    @property
    def policy_name(self) -> str:
        default = "default" if "default" in self.spec.policies else "random"
        return ",".join(default if name == "default" else name for name in names_in(self.policy))

    def without_search(self) -> "Setting":
        """With the playouts' policy in the place of each search, for a quick look at the game."""
        rollout = (self.spec.search and self.spec.search.rollout) or "default"
        names = (rollout if playouts_of(name) else name for name in names_in(self.policy))
        return replace(self, policy=",".join(names))

    def against_random(self, policy: str) -> "Setting":
        """The policy has the first seat, and any others play at random."""
        return replace(self, policy=",".join([policy, *["random"] * (self.seats - 1)]))

    @property
    def key(self) -> Hashable:
        """Equal for settings of one spec that play alike."""
        part = self.part and (self.part.from_scenario, self.part.until and self.part.until.text)
        return self.policy_name, tuple(sorted(self.overrides.items())), self.max_steps, part

    def to_json(self) -> dict[str, Any]:
        params = {**self.params, **self.cells}
        seats = {"seats": names_in(self.policy_name)} if "," in self.policy else {}
        return {"policy": self.policy_name, **seats, "preset": self.preset, "params": params}


def seats_policy(spec: CheckedSpec, names: Sequence[str], params: Params) -> str:
    """One name alone would be taken for a policy of all seats. Raises SpecError."""
    with settings_checked(spec):
        if len(names) < 2:
            require_count(seats_of(spec, params), len(names))
    return ",".join(names)


def bad_input(spec: CheckedSpec, message: str, hint: str | None = None) -> SpecError:
    return SpecError([Problem(message, file=spec.path, hint=hint)])


def unknown_name(spec: CheckedSpec, kind: str, name: str, known: list[str]) -> SpecError:
    hint = did_you_mean(name, known) or f"it has {listed(known) or 'none'}"
    return bad_input(spec, f"there is no {kind} {name!r}", hint)
