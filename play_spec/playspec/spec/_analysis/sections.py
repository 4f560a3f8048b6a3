"""Where a checked spec keeps its code. A new section needs one line in `SECTIONS`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from operator import is_
from typing import Any, Literal, NamedTuple, TypeAlias

from .._model import sections as s
from .._model.code import Formula
from .._model.spec import CheckedSpec

Role: TypeAlias = Literal["constant", "routine", "step", "guard", "player", "report", "trial"]
"""When code runs.

| constant | once, as params are bound |
| routine | when other code calls it |
| step | in setup or in a step |
| guard | as actions are listed or checked |
| player | as a policy chooses |
| report | on demand, to measure, show or lift a run; it cannot change play |
| trial | in a scenario, a target or a search |
"""


class Owner(NamedTuple):
    """One piece of code: a key of `SECTIONS`, and a name or id (`Card.cost` for a column)."""

    section: str
    name: str

    @property
    def role(self) -> Role:
        return SECTIONS[self.section].role


class Section(NamedTuple):
    """Each path leads from the spec to code: `*` is every named item, and `+` every other item."""

    role: Role
    paths: tuple[str, ...]


def _section(role: Role, *paths: str) -> Section:
    return Section(role, paths)


SECTIONS: Mapping[str, Section] = {
    "cells": _section("constant", "tables.*.columns.*.cells.+"),
    "defaults": _section("constant", "records.*.fields.*.default"),
    "starts": _section("constant", "state.*.start", "resources.*.start"),
    "seats": _section("constant", "players.count"),
    "current": _section("routine", "players.current"),
    "derived": _section("routine", "derived.*.value"),
    "functions": _section("routine", "functions.*.body"),
    "columns": _section("routine", "tables.*.functions.*.bodies.+", "tables.*.functions.*.default"),
    "setup": _section("step", "setup"),
    "guards": _section("guard", "verbs.*.args", "verbs.*.when", "verbs.*.requires.+.that"),
    "verbs": _section("step", "verbs.*.body"),
    "otherwise": _section("step", "verbs.*.question.otherwise"),
    "rules": _section("step", "rules.*"),
    "bounds": _section("step", "resources.*.min", "resources.*.max"),
    "goals": _section("step", "goals.*"),
    "invariants": _section("step", "invariants.*"),
    "policies": _section("player", "policies.*.body"),
    "search": _section("trial", "search.redeal", "search.value", "search.depth"),
    "score": _section("report", "players.score"),
    "prompts": _section("report", "verbs.*.question.text"),
    "digest": _section("report", "digest.*"),
    "metrics": _section("report", "metrics.*"),
    "perceived": _section("report", "perceived.*.value"),
    "refusals": _section("report", "verbs.*.requires.+.otherwise"),
    "feedback": _section("report", "feedback.*"),
    "view": _section("report", "view"),
    "migrations": _section("report", "migrations.*"),
    "checks": _section("trial", "checks.*"),
    "scenarios": _section("trial", "scenarios.*"),
    "targets": _section("trial", "targets.*.until"),
}

SETUP = Owner("setup", "")
CURRENT = Owner("current", "")


def owners_in(owners: Collection[Owner], *roles: Role) -> list[Owner]:
    return [owner for owner in owners if owner.role in roles]


def code_of(
    spec: CheckedSpec, sections: Collection[str] = SECTIONS
) -> dict[Owner, tuple[Any, ...]]:
    """Each owner's roots: blocks, formulas, or whole items such as a Rule.

    A root that rows share is given once. An owner with no code, such as the guard of a verb that
    has none, may be missing.
    """
    found: dict[Owner, list[Any]] = {}

    def note(owner: Owner, root: Any) -> Any:
        found.setdefault(owner, []).append(root)
        return root

    rewrite_code(spec, note, sections)
    return {owner: tuple(roots) for owner, roots in found.items()}


def rewrite_code(
    spec: CheckedSpec, change: Callable[[Owner, Any], Any], sections: Collection[str] = SECTIONS
) -> CheckedSpec:
    """The spec with each root that `code_of` gives replaced by `change(owner, root)`.

    `flattened`, `effects` and the order of `constants` stay as they were.
    """
    result = spec
    for section in sections:
        visit = _Visit(section, change)
        for path in SECTIONS[section].paths:
            result = visit.follow(result, path.split("."), "")
    return spec if result is spec else with_constants(result)


class _Visit:
    def __init__(self, section: str, change: Callable[[Owner, Any], Any]) -> None:
        self._section = section
        self._change = change
        self._done: dict[tuple[str, int], Any] = {}

    def follow(self, item: Any, path: Sequence[str], name: str) -> Any:
        if item is None:
            return None
        if not path:
            key = name, id(item)
            if key not in self._done:
                self._done[key] = self._change(Owner(self._section, name), item)
            return self._done[key]
        step, rest = path[0], path[1:]
        if step not in ("*", "+"):
            old = getattr(item, step)
            new = self.follow(old, rest, name)
            return item if new is old else item.replace(**{step: new})
        olds = item if isinstance(item, tuple) else item.values()
        if step == "+":
            news = [self.follow(old, rest, name) for old in olds]
        else:
            keys = map(_name_of, item) if isinstance(item, tuple) else item
            news = [
                self.follow(old, rest, f"{name}.{key}" if name else key)
                for key, old in zip(keys, olds, strict=True)
            ]
        if all(map(is_, news, olds)):
            return item
        return tuple(news) if isinstance(item, tuple) else dict(zip(item, news, strict=True))


def _name_of(item: Any) -> str:
    return str(item.to if isinstance(item, s.Migration) else item.id)


def with_constants(spec: CheckedSpec) -> CheckedSpec:
    """`constants` lists formulas that stand in other sections too."""
    variables = spec.variables

    def current(constant: s.Constant) -> Formula:
        if constant.row is not None:
            return spec.tables[constant.owner].columns[constant.name].cells[constant.row]
        if constant.kind == "default":
            return spec.records[constant.owner].fields[constant.name].default
        if constant.kind == "start":
            return variables[constant.name].start
        return spec.derived[constant.name].value

    constants = (
        it if (now := current(it)) is it.value else it.replace(value=now) for it in spec.constants
    )
    return spec.replace(constants=tuple(constants))
