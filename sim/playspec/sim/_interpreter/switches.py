"""Switches quirks on, everywhere or by line, and watches where others would make a difference."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from playspec.sim._interpreter.machine import Interpreter
from playspec.sim._interpreter.primitives import Primitives, Value
from playspec.sim._interpreter.quirks import Form
from playspec.spec._shared import CheckedSpec

# These change a generator or a list, so they cannot be tried twice to compare their results.
_ACTING = frozenset({"roll", "shuffler", "shuffle"})
_COPYING = frozenset({"assigned", "passed", "stored", "initial", "to_shuffle"})


@dataclass(frozen=True)
class Switch:
    """A form of a quirk, on the line that `at` points to, or else everywhere."""

    form: Form
    at: str | None = None


class QuirkyInterpreter(Interpreter):
    """A lenient interpreter with some quirks on.

    `chances` collects, for each form in `watched`, the lines where it might have changed the run.
    A form that is not there would have changed nothing.
    """

    def __init__(
        self,
        spec: CheckedSpec,
        params: Mapping[str, int | bool],
        switches: Iterable[Switch] = (),
        watched: Iterable[Form] = (),
    ) -> None:
        self.chances: dict[Form, dict[str, None]] = {}
        self._rivals: dict[str, list[Form]] = {}
        for form in watched:
            for name in form.changes:
                self._rivals.setdefault(name, []).append(form)
        changes: dict[str | None, dict[str, Any]] = {None: {}}
        for switch in switches:
            changes.setdefault(switch.at, {}).update(switch.form.changes)
        usual = changes.pop(None)
        by_line = {at: self._watching(usual | own) for at, own in changes.items() if at}
        super().__init__(spec, params, self._watching(usual), by_line, lenient=True)

    def _watching(self, changes: dict[str, Any]) -> Primitives:
        primitives = Primitives(**changes)
        watchers: dict[str, Any] = {
            name: self._watcher(name, getattr(primitives, name)) for name in self._rivals
        }
        return replace(primitives, **watchers)

    def _watcher(self, name: str, primitive: Callable[..., Value]) -> Callable[..., Value]:
        rivals = self._rivals[name]

        def watched(*args: Value) -> Value:
            result = primitive(*args)
            if name in _COPYING and not isinstance(result, list | dict):
                return result
            self.run.work += len(rivals) // 2
            for form in rivals:
                if (
                    name in _ACTING
                    or name in _COPYING
                    or _differ(form.changes[name](*args), result)
                ):
                    self.chances.setdefault(form, {})[self.run.at] = None
            return result

        return watched


def _differ(one: Value, other: Value) -> bool:
    return bool(type(one) is not type(other) or one != other)
