"""Takes a row out of its table, and out of all code that mentions it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .._analysis import SECTIONS, Analysis, Owner, rewrite, rewrite_code, rewrite_parts
from .._check.values import default_digest
from .._limits import deep_recursion
from .._model import code as c, sections as s
from .._model.frozen import Frozen
from .._model.spec import CheckedSpec
from .._sources import pointer
from .absence import Absence, RowNeeded
from .blocks import returned_type
from .draft import Draft, repointed
from .nodes import row_literal, unused_name

__all__ = ["RowNeeded", "only_play", "without_row"]

_SCENARIO_PLAY = ("id", "seed", "preset", "params", "given", "draws", "play")
_START_VALUES = ("cells", "defaults", "starts")


def only_play(spec: CheckedSpec, target: s.Target | None = None) -> CheckedSpec:
    """Without the sections that describe the whole game, and decide nothing in a run.

    A target stays, as the only one, with what it needs to start and end its runs.
    """
    draft = Draft(spec)
    for name in ("digest", "invariants", "migrations", "perceived", "scenarios", "targets", "view"):
        draft.put(f"/{name}", None)
    draft.put("/checks", None)
    digest = default_digest(
        {name: it.type for name, it in spec.variables.items()}, has_players=bool(spec.players)
    )
    draft.update(
        digest=digest,
        checks={},
        invariants={},
        migrations=(),
        perceived={},
        scenarios=(),
        targets=(),
        view=None,
    )
    if target is None:
        return draft.done()

    def keep(section: str, item: Any, keys: tuple[str, ...]) -> None:
        written = spec.sources.node_at(item.at)
        kept = {key: value for key, value in written.value.items() if key in keys}
        draft.put(f"/{section}", [written.holding(kept)])
        draft.update(**{section: (repointed(item, {item.at: f"/{section}/0"}),)})

    # Its own metric may go with a row.
    keep("targets", target.replace(metric="won", per=None, maximize=None), ("id", "from", "until"))
    draft.put("/targets/0/metric", "won")
    for scenario in spec.scenarios:
        if scenario.id == target.from_scenario:
            unchecked = scenario.replace(
                expect=(), events=(), no_events=(), refused=(), digest=None, fault=None
            )
            keep("scenarios", unchecked, _SCENARIO_PLAY)
    return draft.done()


def without_row(
    spec: CheckedSpec, table: str, row: str, note: Callable[[str, str], None] = lambda *_: None
) -> CheckedSpec:
    """Takes a spec that `only_play` gave. Metrics that need the row go with it.

    `note` is told each pointer at which another row takes this one's place, and that row's id.
    Raises RowNeeded. The pointers are into `spec`.
    """
    rows = spec.tables[table].rows
    if len(rows) == 1:
        raise RowNeeded("has no other row", spec.tables[table].at)
    with deep_recursion():
        return _Removal(spec, row_literal(table, rows, rows.index(row)), note).result()


class _Removal:
    def __init__(
        self, spec: CheckedSpec, row: c.RowLiteral, note: Callable[[str, str], None]
    ) -> None:
        self._note = note
        self._row = row
        self._analysis = Analysis(spec)
        self._draft = Draft(spec)
        self._copies: dict[tuple[str, tuple[int, ...]], s.Function] = {}

    def result(self) -> CheckedSpec:
        draft = self._draft
        draft.spec = rewrite_code(draft.spec, self._with_new_defaults, _START_VALUES)
        self._leave_table()
        self._drop_metrics()
        draft.change_code(self._absent, SECTIONS)
        functions = {**draft.spec.functions, **{it.name: it for it in self._copies.values()}}
        draft.update(functions=dict(sorted(functions.items())))
        self._close_the_gap()
        return draft.done()

    def _absence(self, owner: Owner, aliases: tuple[str, ...] = ()) -> Absence:
        returns = returned_type(self._analysis.spec, owner)
        stand_in = partial(self._stand_in, owner)
        return Absence(self._analysis, self._row, self._specialised, stand_in, returns, aliases)

    def _stand_in(self, owner: Owner, at: str) -> c.RowLiteral:
        """What leaving the value out gives: a column's default, else the first row that is left."""
        row, tables = self._row, self._analysis.spec.tables
        other = row_literal(row.table, tables[row.table].rows, int(row.index == 0))
        if owner.section == "cells":
            table, _, name = owner.name.partition(".")
            column = tables[table].columns[name]
            usual = next((it.expr for it in column.cells if it.at == column.at), row)
            if isinstance(usual, c.RowLiteral) and usual != row:
                other = usual
        self._note(at, other.id)
        return other

    def _absent(self, owner: Owner, root: Any) -> Any:
        if owner.section in _START_VALUES:
            value = self._absence(owner).started(root.expr, root.at)
            root = root if value is root.expr else root.replace(expr=value)
        if owner.section not in ("feedback", "refusals"):
            return self._absence(owner).code(root)

        def shown(node: Frozen) -> Any:
            """Words decide nothing, so a hole that needs the row is left empty."""
            if not isinstance(node, c.Template):
                return None
            parts = tuple(self._if_possible(owner, part) or "" for part in node.parts)
            return node if parts == node.parts else node.replace(parts=parts)

        return self._absence(owner).code(rewrite(root, shown))

    def _if_possible(self, owner: Owner, code: Any) -> Any:
        try:
            return self._absence(owner).code(code)
        except RowNeeded:
            return None

    def _specialised(self, name: str, given: tuple[int, ...]) -> s.Function:
        if (name, given) not in self._copies:
            draft, owner = self._draft, Owner("functions", name)
            spec = self._analysis.spec
            old = spec.functions[name]
            body = self._absence(owner, tuple(old.args[i].name for i in given)).code(old.body)
            new_name = unused_name(spec, "_".join([name, self._row.id, *map(str, given)]))
            at = pointer("/functions", new_name)
            draft.put(at, spec.sources.node_at(old.at))
            for index in reversed(given):
                draft.put(f"{at}/args/{index}", None)
            args = tuple(arg for index, arg in enumerate(old.args) if index not in given)
            body = draft.printed(owner, *repointed((old.body, body), {old.at: at}))
            self._copies[name, given] = old.replace(name=new_name, at=at, args=args, body=body)
        return self._copies[name, given]

    def _with_new_defaults(self, owner: Owner, formula: c.Formula) -> c.Formula:
        """Where no value is written, a row's default is the first that is left."""
        rows = self._analysis.spec.tables[self._row.table].rows

        def first_left(node: Frozen) -> c.Expr | None:
            return row_literal(self._row.table, rows, 1) if node == self._row else None

        def in_fills(node: Frozen) -> c.Expr | None:
            if not isinstance(node, c.MapLiteral):
                return None
            return rewrite_parts(node, in_fills).replace(fill=rewrite(node.fill, first_left))

        if self._row.index:
            return formula
        return rewrite(
            formula, in_fills if formula.text or owner.section == "cells" else first_left
        )

    def _leave_table(self) -> None:
        """The later rows keep their pointers and positions until all code is rewritten."""
        draft, index = self._draft, self._row.index
        table = draft.spec.tables[self._row.table]

        def less(items: tuple[Any, ...]) -> tuple[Any, ...]:
            return (*items[:index], *items[index + 1 :])

        columns = {name: it.replace(cells=less(it.cells)) for name, it in table.columns.items()}
        functions = {
            name: it.replace(bodies=less(it.bodies)) for name, it in table.functions.items()
        }
        table = table.replace(rows=less(table.rows), columns=columns, functions=functions)
        constants = [
            it.replace(row=it.row - (it.row > index)) if it.row and it.owner == table.name else it
            for it in draft.spec.constants
            if (it.owner, it.row) != (table.name, index)
        ]
        draft.update(tables={**draft.spec.tables, table.name: table}, constants=tuple(constants))
        # A default that no row takes is not in the tree, but might name the row.
        for column in (it for each in draft.spec.tables.values() for it in each.columns.values()):
            if all(cell.at != column.at for cell in column.cells):
                draft.put(column.at, str(column.type))

    def _drop_metrics(self) -> None:
        draft, row = self._draft, self._row
        metrics = dict(draft.spec.metrics)
        for name, written in (draft.spec.flattened.get("metrics") or {}).items():
            loop = written.get("for", "") if isinstance(written, dict) else ""
            if loop.replace("(", " ").replace(")", " ").split()[2:3] == [row.table]:
                del metrics[f"{name}.{row.id}"]
            group = [key for key in metrics if key == name or (loop and key.startswith(f"{name}."))]
            if not all(self._if_possible(Owner("metrics", key), metrics[key]) for key in group):
                draft.put(pointer("/metrics", name), None)
                metrics = {key: it for key, it in metrics.items() if key not in group}
        draft.update(metrics=metrics)

    def _close_the_gap(self) -> None:
        draft, row = self._draft, self._row
        table = draft.spec.tables[row.table]
        rows_at = table.at if isinstance(draft.json(table.at).value, list) else f"{table.at}/rows"
        draft.put(f"{rows_at}/{row.index}", None)
        moves = {f"{rows_at}/{i + 1}": f"{rows_at}/{i}" for i in range(row.index, len(table.rows))}

        def moved_up(node: Frozen) -> c.Expr | None:
            if (
                isinstance(node, c.RowLiteral)
                and node.table == row.table
                and node.index > row.index
            ):
                return node.replace(index=node.index - 1)
            if isinstance(node, c.MapLiteral) and node.table == row.table:
                is_full = len(node.entries) == len(table.rows)
                return rewrite_parts(node.replace(fill=None) if is_full else node, moved_up)
            return None

        draft.spec = rewrite_code(draft.spec, lambda _, it: rewrite(repointed(it, moves), moved_up))
