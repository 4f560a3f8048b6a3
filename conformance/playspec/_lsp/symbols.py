"""What a spec declares, each as a line in the `.play` style with its `doc`."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from playspec.spec._shared import BUILTINS, DRAWS, FORMS, LIST_METHODS, CheckedSpec, Form, pointer


class Symbol(NamedTuple):
    name: str
    keyword: str
    heading: str
    doc: str = ""
    at: str | None = None
    owner: str = ""
    """The table or record of a row, column or field."""


def symbols_of(spec: CheckedSpec) -> list[Symbol]:
    """The spec may have errors, so nothing is assumed of the shapes in its JSON."""
    found = []
    for keyword, form in FORMS.items():
        if form.outline is None or form.outline.identity:
            continue
        for name, item in _object(spec.flattened.get(form.section)).items():
            heading = f"{keyword} {name}{_signature(spec, keyword, name, item)}"
            found.append(
                Symbol(name, keyword, heading, _doc(item), pointer("", form.section, name))
            )
    for name in spec.tables:
        found += _table_members(spec, name)
    for record in spec.records.values():
        for name, field in record.fields.items():
            heading = f"field {record.name}.{name}: {field.type}"
            found.append(Symbol(name, "field", heading, "", field.default.at, record.name))
    return found + [Symbol(name, "stream", f"stream {name}") for name in spec.streams]


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _doc(item: Any) -> str:
    return str(_object(item).get("doc") or "")


def _signature(spec: CheckedSpec, keyword: str, name: str, item: Any) -> str:
    if keyword in ("state", "resource") and name in spec.variables:
        variable = spec.variables[name]
        return f": {variable.type}" + (", own" if variable.own else ", hidden" * variable.hidden)
    if keyword == "param" and name in spec.params:
        param = spec.params[name]
        bounds = (f", {key} {it}" for key, it in _object(item).items() if key in ("min", "max"))
        return f": {param.type} = {json.dumps(param.value)}{''.join(bounds)}"
    if keyword == "derived" and name in spec.derived:
        value = spec.derived[name].value
        return f": {value.expr.type} = {value.text}"
    if keyword == "table" and name in spec.tables:
        return _listed([f"{key}: {it.type}" for key, it in spec.tables[name].columns.items()])
    if keyword == "record":
        return _listed(item)
    return _call(item) if FORMS[keyword].listed == "args" else ""


def _listed(items: Any) -> str:
    return f"({', '.join(map(str, items)) if isinstance(items, list) else ''})"


def _call(item: Any) -> str:
    keys = _object(item)
    returns = f" -> {keys['returns']}" if "returns" in keys else ""
    given = f", with {_listed(keys['with'])}" if "with" in keys else ""
    return _listed(keys.get("args")) + returns + given


def _table_members(spec: CheckedSpec, name: str) -> Iterator[Symbol]:
    table, given = spec.tables[name], spec.flattened["tables"][name]
    is_long = isinstance(given, dict)
    rows = given.get("rows") if is_long else given
    for index, row in enumerate(rows if isinstance(rows, list) else ()):
        cells = row if isinstance(row, dict) else {"id": row}
        shown = (
            f", {key} {json.dumps(cell, ensure_ascii=False)}"
            for key, cell in cells.items()
            if key in table.columns
        )
        heading = f"row {name}.{cells.get('id')}{''.join(shown)}"
        at = f"{table.at}{'/rows' * is_long}/{index}"
        yield Symbol(str(cells.get("id")), "row", heading, _doc(row), at, name)
    for key, column in _object(_object(given).get("columns")).items():
        rest = f": {table.columns[key].type}" if key in table.columns else _call(column)
        at = pointer(table.at, "columns", key)
        yield Symbol(key, "column", f"column {name}.{key}{rest}", _doc(column), at, name)


def _built_in(name: str, forms: list[Form], owner: str = "") -> Symbol:
    lines = (
        name
        + _listed([f"{arg}: {kind}" for arg, kind in zip(form.names, form.types, strict=True)])
        + f" -> {form.returns}" * bool(form.returns)
        for form in forms
    )
    return Symbol(name, "function", "\n".join(lines), owner=owner)


BUILT_INS = [
    *(_built_in(name, it.forms or it.real_forms) for name, it in BUILTINS.items()),
    *(_built_in(name, forms, ".") for name, forms in (DRAWS | LIST_METHODS).items()),
]
