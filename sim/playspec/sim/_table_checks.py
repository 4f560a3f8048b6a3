"""Runs a spec's `checks` on its tables and params."""

from collections.abc import Iterator, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from playspec.sim._interpreter.code import read
from playspec.sim._interpreter.run import Run
from playspec.sim._runtime.canonical import canonical
from playspec.sim._runtime.errors import Fault, GaveUp
from playspec.sim._sizes import bounded_interpreter
from playspec.spec import Problem, SpecError
from playspec.spec._shared import (
    Analysis,
    CheckedSpec,
    RowType,
    code as c,
    deep_recursion,
    sections as s,
)

# The params that a spec's checks read, and the values of those with which they have passed.
_passed: WeakKeyDictionary[CheckedSpec, tuple[list[str], set[tuple[int, ...]]]] = (
    WeakKeyDictionary()
)


class ChecksFailed(SpecError):
    """The spec itself refuses these tables or params."""


def failed_checks(spec: CheckedSpec, params: Mapping[str, int], under: str) -> list[Problem]:
    """Each stands at its row, if it has one. `under` names the settings, for the message."""
    if spec not in _passed:
        _passed[spec] = sorted(Analysis(spec).facts(tuple(spec.checks.values())).params), set()
    names, passed = _passed[spec]
    if (values := tuple(params[name] for name in names)) in passed:
        return []
    run = bounded_interpreter(spec, params).run
    problems: list[Problem] = []
    with deep_recursion():
        for check in spec.checks.values():
            try:
                problems += _failures(spec, check, run, under)
            except (Fault, GaveUp) as error:
                message = f"the check '{check.name}' cannot be run{under}: {_cause(error)}"
                problems.append(spec.problem(check.at, message))
    if not problems:
        passed.add(values)
    return problems


def _failures(spec: CheckedSpec, check: s.Check, run: Run, under: str) -> Iterator[Problem]:
    for names, subject, at in _subjects(spec, check, run):
        try:
            if read(check.that, run, names):
                continue
            parts = check.otherwise.parts if check.otherwise else (f"not true: {check.that.text}",)
            reason = "".join(
                it if isinstance(it, str) else _shown(_value(it, check, run, names)) for it in parts
            )
        except Fault as error:
            reason = _cause(error)
        yield spec.problem(at, f"the check '{check.name}' fails{subject}{under}: {reason}")


def _subjects(
    spec: CheckedSpec, check: s.Check, run: Run
) -> Iterator[tuple[dict[str, Any], str, str]]:
    """The check's variables, words for them, and their place."""
    loop = check.loop
    if loop is None:
        yield {}, "", check.at
        return
    kind = getattr(loop.source.type, "item", None)
    for index, item in enumerate(_value(loop.source, check, run, {})):
        names = {loop.name: item} | ({loop.index: index} if loop.index else {})
        if isinstance(kind, RowType):
            row = spec.tables[kind.table].rows.index(item)
            yield names, f" for {kind.table}.{item}", _row_pointer(spec, kind.table, row)
        else:
            yield names, f" for {loop.name} = {_shown(item)}", check.at


def _row_pointer(spec: CheckedSpec, table: str, row: int) -> str:
    is_long = isinstance(spec.flattened["tables"][table], dict)
    return f"/tables/{table}{'/rows' * is_long}/{row}"


def _value(expr: c.Expr, check: s.Check, run: Run, names: dict[str, Any]) -> Any:
    return read(c.Formula(expr, check.at, ""), run, names)


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return value if isinstance(value, str) else canonical(value)


def _cause(error: Fault | GaveUp) -> str:
    return f"the fault {error.code} at {error.at}" if isinstance(error, Fault) else error.reason
