"""What the runs never reached: agreement on code that never ran proves nothing."""

import re
from collections.abc import Iterable, Set

from playspec.conformance._edges import EdgeRun
from playspec.conformance._explain.places import place_of
from playspec.conformance._findings import Coverage, Unreached
from playspec.sim._shared import Action, Json, Observer, reachable_lines
from playspec.spec._shared import CheckedSpec, RowType

# What hosts are compared on; metrics, feedback and the view are read only on request.
_PLAYED_SECTIONS = {
    "setup",
    "verbs",
    "questions",
    "rules",
    "goals",
    "functions",
    "tables",
    "derived",
    "policies",
}


class Reach(Observer):
    """Gathers the pointers of lines, and `kind name` of everything else."""

    def __init__(self, spec: CheckedSpec) -> None:
        self._spec = spec
        self.reached: set[str] = set()

    def step(self, number: int, action: Action | None) -> None:
        if action:
            self.reached.add(f"verbs {action[0]}")

    def line(self, at: str) -> None:
        self.reached.add(at)

    def rule(self, name: str, fired: bool) -> None:
        if fired:
            self.reached.add(f"rules {name}")

    def goal(self, name: str, reached: bool) -> None:
        if reached:
            self.reached.add(f"goals {name}")

    def event(self, at: str, event: list[Json]) -> None:
        for argument, value in zip(self._spec.feedback[event[0]].args, event[1:], strict=True):
            if isinstance(argument.type, RowType):
                self.row(argument.type.table, value)

    def row(self, table: str, name: str) -> None:
        self.reached.add(f"rows {table}.{name}")


def coverage_of(
    spec: CheckedSpec, reached: Set[str], edge_runs: Iterable[EdgeRun]
) -> dict[str, Coverage]:
    """For each of verbs, rules, goals, rows, lines and edges."""
    from playspec.conformance._edges.search import survey

    def count(kind: str, things: Iterable[tuple[str, str]]) -> Coverage:
        every = list(things)
        prefix = "" if kind == "lines" else f"{kind} "
        missed = [(name, at) for name, at in every if prefix + name not in reached]
        return Coverage(len(every), [Unreached(n, at, place_of(spec, at)) for n, at in missed])

    lines = [at for at in reachable_lines(spec) if at.split("/")[1] in _PLAYED_SECTIONS]
    # A goal stands for its own `won`.
    lines = [at for at in lines if not re.fullmatch(r"/goals/\d+/won", at)]
    lines.sort(key=lambda at: (spec.locate(at).file, spec.locate(at).line, spec.locate(at).column))
    things = {
        # A question without arguments is never an action, so only its lines count.
        "verbs": [(it.name, it.at) for it in spec.verbs.values() if it.args or not it.question],
        "rules": [(rule.id, rule.at) for rule in spec.rules],
        "goals": [(goal.id, goal.at) for goal in spec.goals],
        "rows": [
            (f"{table.name}.{row}", f"{table.at}/rows/{index}")
            for table in spec.tables.values()
            for index, row in enumerate(table.rows)
        ],
        "lines": [(at, at) for at in lines],
    }
    edges = survey(spec, edge_runs)
    missed = [Unreached(f"{it.at}: {it.text}", it.at, place_of(spec, it.at)) for it in edges.missed]
    counted = {kind: count(kind, each) for kind, each in things.items()}
    return counted | {"edges": Coverage(edges.total, missed)}
