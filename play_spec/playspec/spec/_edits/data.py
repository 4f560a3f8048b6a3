"""Edits of cells, params, and the lists of rules and goals."""

from collections.abc import Iterable, Mapping

from .._analysis import rewrite_code
from .._analysis.sections import with_constants
from .._errors import SpecError
from .._hints import did_you_mean
from .._limits import MAX_INT
from .._model import code as c, types as t
from .._model.sections import Metric, Param
from .._model.spec import CheckedSpec
from .._sources import pointer
from .._spelling import spell
from .draft import Draft, cell_json, repointed
from .nodes import constant, unused_name, value_of


def cell_at(spec: CheckedSpec, table: str, row: int, column: str) -> str:
    """Where a cell is written, or would be if the row did not leave it to the default."""
    return pointer(spec.tables[table].at, "rows", row, column)


def with_cells(spec: CheckedSpec, values: Mapping[str, int | bool]) -> CheckedSpec:
    """Sets int and bool cells, named as `Card.bash.damage`. Raises SpecError for any other."""
    if not values:
        return spec
    draft = Draft(spec)
    for name, value in values.items():
        _require_cell(spec, name, value)
        _put_cell(draft, name, constant(value))
    return with_constants(draft.done())


def with_cell_params(
    spec: CheckedSpec, cells: Mapping[str, c.Formula]
) -> tuple[CheckedSpec, dict[str, str]]:
    """Each of these cells that is a plain value reads a new param, whose name is given.

    A cell that is worked out stays as it is, so that it still follows what it reads.
    """
    draft, params, prefix = Draft(spec), dict(spec.params), unused_name(spec, "cell")
    names: dict[str, str] = {}
    for cell, formula in cells.items():
        if (value := value_of(formula.expr)) is not None:
            name = names[cell] = f"{prefix}{len(names)}"
            draft.put(at := pointer("/params", name), value)
            params[name] = Param(name, at, formula.expr.type, value, None, None)
            _put_cell(draft, cell, c.ParamRef(formula.expr.type, name))
    draft.update(params=dict(sorted(params.items())))
    return with_constants(draft.done()) if names else spec, names


def _put_cell(draft: Draft, name: str, expr: c.Expr) -> None:
    table_name, row, column_name = name.split(".")
    table = draft.spec.tables[table_name]
    column, index = table.columns[column_name], table.rows.index(row)
    at = cell_at(draft.spec, table_name, index, column_name)
    row_at = at.rpartition("/")[0]
    if isinstance(draft.json(row_at).value, str):
        draft.put(row_at, {"id": row})
    draft.put(at, cell_json(expr))
    cell = c.Formula(expr, at, spell(expr))
    column = column.replace(cells=(*column.cells[:index], cell, *column.cells[index + 1 :]))
    table = table.replace(columns={**table.columns, column_name: column})
    draft.update(tables={**draft.spec.tables, table_name: table})


def _require_cell(spec: CheckedSpec, name: str, value: int | bool) -> None:
    table_name, _, rest = name.partition(".")
    row, _, column_name = rest.partition(".")
    table = spec.tables.get(table_name)
    if not table or row not in table.rows or column_name not in table.columns:
        cells = (
            f"{it.name}.{row}.{column}"
            for it in spec.tables.values()
            for row in it.rows
            for column in it.columns
        )
        at = table.at if table else "/tables"
        raise SpecError([spec.problem(at, f"there is no cell '{name}'", did_you_mean(name, cells))])
    column = table.columns[column_name]
    if column.type != (t.BOOL if isinstance(value, bool) else t.INT) or abs(value) > MAX_INT:
        message = f"the cell '{name}' holds {column.type}, and cannot be {spell(constant(value))}"
        raise SpecError([spec.problem(column.at, message)])


def with_param(spec: CheckedSpec, name: str, value: int | bool) -> CheckedSpec:
    """Changes a param's own value, which the caller keeps within its bounds."""
    draft, param = Draft(spec), spec.params[name]
    draft.put(
        f"{param.at}/value" if isinstance(draft.json(param.at).value, dict) else param.at, value
    )
    draft.update(params={**spec.params, name: param.replace(value=value)})
    return draft.done()


def with_run_metrics(spec: CheckedSpec, names: Iterable[str]) -> CheckedSpec:
    """Adds `won` or `steps` to a spec that lists its metrics and leaves them out."""
    draft, metrics = Draft(spec), dict(spec.metrics)
    for name in names:
        draft.put(at := pointer("/metrics", name), name)
        value = c.RunRef(t.BOOL if name == "won" else t.INT, name)
        metrics[name] = Metric(name, c.Formula(value, at, name), None)
    draft.update(metrics=dict(sorted(metrics.items(), key=lambda it: it[0].partition(".")[0])))
    return draft.done()


def without_rule(spec: CheckedSpec, rule_id: str) -> CheckedSpec:
    """The rule stays in its place, and never fires."""
    draft = Draft(spec)
    at = next(f"{rule.at}/when" for rule in spec.rules if rule.id == rule_id)
    never = c.Formula(constant(False), at, "false")
    draft.put(at, False)
    draft.spec = rewrite_code(
        spec, lambda owner, it: it.replace(when=never) if owner.name == rule_id else it, ["rules"]
    )
    return draft.done()


def with_stop(spec: CheckedSpec, index: int, *, stop: bool) -> CheckedSpec:
    draft, rules = Draft(spec), list(spec.rules)
    draft.put(f"{rules[index].at}/stop", stop)
    rules[index] = rules[index].replace(stop=stop)
    draft.update(rules=tuple(rules))
    return draft.done()


def with_swapped(spec: CheckedSpec, section: str, index: int) -> CheckedSpec:
    """A rule or a goal changes places with the next."""
    draft, items = Draft(spec), getattr(spec, section)
    first, second = items[index : index + 2]
    draft.put(first.at, spec.sources.node_at(second.at))
    draft.put(second.at, spec.sources.node_at(first.at))
    pair = repointed((second, first), {first.at: second.at, second.at: first.at})
    draft.update(**{section: (*items[:index], *pair, *items[index + 2 :])})
    return draft.done()
