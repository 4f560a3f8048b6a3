"""What a spec's params decide besides its rules: how many seats it has, and which metrics."""

from collections.abc import Iterator, Mapping
from typing import Any

from playspec.sim._interpreter.machine import Interpreter
from playspec.sim._runtime.errors import SettingError
from playspec.spec._shared import MAX_METRIC_RANGE, CheckedSpec, code as c, sections as s

_MAX_WORK = 20_000_000


def bounded_interpreter(spec: CheckedSpec, params: Mapping[str, int]) -> Interpreter:
    """For code that runs when params are bound, and must not hang."""
    interpreter = Interpreter(spec, params)
    interpreter.run.max_work = _MAX_WORK
    return interpreter


class Sizes:
    """`params` has every param. Raises Fault or GaveUp for a constant, else SettingError."""

    def __init__(self, spec: CheckedSpec, params: Mapping[str, int]) -> None:
        self._spec = spec
        self._params = params

    def constant(self, formula: c.Formula) -> Any:
        return bounded_interpreter(self._spec, self._params).read(formula)

    @property
    def seats(self) -> int:
        return int(self.constant(self._spec.players.count)) if self._spec.players else 1

    def metrics(self) -> Iterator[tuple[str, s.Metric]]:
        seats = self.seats
        for metric in self._spec.metrics.values():
            names = [metric.name]
            if metric.loop:
                names = [f"{metric.name}.{it}" for it in self._range(metric.loop.source)]
            if metric.per_seat:
                names = [f"{name}.{seat}" for name in names for seat in range(seats)]
            yield from ((name, metric) for name in names)

    def _range(self, source: c.Formula) -> list[int]:
        values: list[int] = self.constant(source)
        if len(values) > MAX_METRIC_RANGE:
            message = f"this makes {len(values):,} metrics, and the limit is {MAX_METRIC_RANGE:,}"
            raise SettingError(message, source.at)
        return values

    def check(self) -> None:
        search = self._spec.search
        if search and search.depth and (depth := self.constant(search.depth)) < 1:
            raise SettingError(f"'depth' must be at least 1, not {depth}", search.depth.at)
        for metric in self._spec.metrics.values():
            if metric.loop:
                self._range(metric.loop.source)
