"""What a name means, alone or after a dot."""

from itertools import chain

from .._model import code as c
from .._model.types import TEXT, ListType, MapType, RecordType, RowType
from .._syntax.tree import Syntax
from .effects import READS_HIDDEN, READS_ME, READS_MOVER, READS_OWN, READS_STATE, Key
from .inference import BROKEN, BROKEN_EXPR, UNDECIDED, spelled
from .scope import Scope
from .signatures import COMMON_BUILTINS, FOREIGN_METHODS, LIST_METHODS
from .world import SEAT_VALUES

_FOREIGN_NAMES = {
    **dict.fromkeys(("True", "TRUE"), "write true"),
    **dict.fromkeys(("False", "FALSE"), "write false"),
    **dict.fromkeys(
        ("None", "null", "nil", "undefined"),
        "the language has no null: use -1, [], a bool beside the value, or a row such as Card.none",
    ),
    "this": "in a function column, the row is 'self'",
    "random": "draw from a stream, as in main.roll(1, 6)",
    **dict.fromkeys(("math", "Math"), "built-ins stand alone, as in max(a, b)"),
}
_NOT_VALUES = {
    "record": "build one with {}(field=value)",
    "function": "call it: {}(...)",
    "stream": "draw from it, as in {}.roll(1, 6)",
}
_SECTION_NAMES = ("params", "state", "resources", "derived", "tables")


def read_name(scope: Scope, node: Syntax) -> c.Expr:
    name, world = node.text, scope.world
    if local := scope.locals.get(name):
        return scope.read(local, node)
    if name in world.clashes:
        return BROKEN_EXPR
    if name in world.variables or name in world.run_values:
        return _read_state(scope, node)
    if param := world.params.get(name):
        return c.ParamRef(param.type, name)
    if name in world.tables:
        return c.AllRows(ListType(RowType(name)), name)
    kind = world.kinds.get(name)
    if kind == "derived value":
        scope.use(Key("derived", name), node)
        return c.DerivedRef(world.derived.get(name, BROKEN), name)
    if name == "self":
        return scope.error(node.offset, "'self' exists only in a function column's blocks")
    if kind:
        message = f"'{name}' is a {kind}, not a value"
        return scope.error(node.offset, message, _NOT_VALUES[kind].format(name))
    if name in world.perceived:
        return _read_perceived(scope, node)
    return unknown_name(scope, node)


def _read_state(scope: Scope, node: Syntax) -> c.Expr:
    name = node.text
    scope.effect(READS_STATE, f"reads '{name}'", node)
    if name in scope.world.run_values:
        if name in ("me", "mover"):
            scope.effect(READS_ME if name == "me" else READS_MOVER, f"reads '{name}'", node)
        return c.RunRef(scope.world.run_values[name], name)
    if name in scope.world.hidden:
        scope.effect(READS_HIDDEN, f"reads '{name}'", node)
    return c.StateRef(scope.world.variables[name].type, name)


def read_own(scope: Scope, node: Syntax) -> c.Expr | None:
    """The field of `field[me]`, if it is an own field. A seat may know that item of it."""
    (field, index), world = node.parts, scope.world
    if not (field.kind == index.kind == "name" and index.text == "me" and field.text in world.own):
        return None
    if field.text in scope.locals or field.text in world.clashes:
        return None
    scope.effect(READS_OWN, f"reads '{field.text}[me]'", field)
    return scope.placed(c.StateRef(world.variables[field.text].type, field.text), field)


def _read_perceived(scope: Scope, node: Syntax) -> c.Expr:
    if not scope.reals:
        hint = "only other perceived formulas can read it, and the view as a whole value or hole"
        return scope.error(
            node.offset, f"'{node.text}' is perceived, and cannot be read here", hint
        )
    scope.use(Key("perceived", node.text), node)
    return c.PerceivedRef(scope.world.perceived[node.text], node.text)


def unknown_name(scope: Scope, node: Syntax, otherwise: str | None = None) -> c.Expr:
    name, world = node.text, scope.world
    if not (world.whole and scope.whole):
        return BROKEN_EXPR
    table = world.tables_by_row.get(name)
    nearest = scope.nearest(name, chain(scope.locals, world.kinds))
    hint = (
        _FOREIGN_NAMES.get(name)
        or ('it exists once there is a "players" section' if name in SEAT_VALUES else None)
        or (_question_hint(name) if name in world.questions else None)
        or (table and f"did you mean '{table}.{name}'?")
        or ("write the name alone, without its section" if name in _SECTION_NAMES else None)
        or (f"{nearest} Or, {otherwise}" if nearest and otherwise else nearest)
        or (f"call it: {name}(...)" if name in COMMON_BUILTINS and not otherwise else otherwise)
        or "declare it in state or params, or with 'let' earlier in this block"
    )
    return scope.error(node.offset, f"unknown name '{name}'", hint)


def _question_hint(name: str) -> str:
    return f"it is a question: write 'ask {name}(...)' or asking({name}); its values are read-only"


def read_member(scope: Scope, owner: c.Expr, node: Syntax) -> c.Expr:
    """`owner.name`: a table's row, a record's field, or a row's cell or id."""
    name, found = node.text, owner.type
    if found is BROKEN:
        return BROKEN_EXPR
    if isinstance(owner, c.AllRows):
        return _read_row(scope, owner.table, node)
    if isinstance(found, RowType):
        return _read_cell(scope, owner, found.table, node)
    if isinstance(found, RecordType):
        record = scope.world.records[found.record]
        if name in record.values:
            return c.FieldOf(record.values[name].type, owner, name)
        message = f"record {found} has no field '{name}'"
        return scope.unknown(node, message, record.values) if record.whole else BROKEN_EXPR
    hint = None
    if isinstance(found, MapType):
        hint = f"read an entry as m[{found.table}.{name}]"
    elif isinstance(found, ListType):
        hint = f"call it: {name}(...)" if name in LIST_METHODS else FOREIGN_METHODS.get(name)
        hint = hint or f"take one item first, as in xs[0].{name}"
    kind = "an item of []" if found is UNDECIDED else spelled(found)
    return scope.error(node.offset, f"{kind} has no field '{name}'", hint)


def _read_row(scope: Scope, table: str, node: Syntax) -> c.Expr:
    shape, name = scope.world.tables[table], node.text
    if name in shape.rows:
        return c.RowLiteral(RowType(table), table, name, shape.rows[name])
    if not shape.whole:
        return BROKEN_EXPR
    retired = f"{table}.{name}" in (scope.world.data.get("retired") or ())
    message = f"table {table} has no row '{name}'" + (": it is retired" if retired else "")
    return scope.unknown(node, message, shape.rows)


def _read_cell(scope: Scope, row: c.Expr, table: str, node: Syntax) -> c.Expr:
    shape, name = scope.world.tables[table], node.text
    if name == "id":
        return c.IdOf(TEXT, row, table)
    if name in shape.values:
        scope.use(cell_key(table, name, row.id if isinstance(row, c.RowLiteral) else None), node)
        return c.CellOf(shape.values[name].type, row, table, name)
    if name in shape.functions:
        return scope.error(node.offset, f"'{name}' is a function column", f"call it: {name}(...)")
    message = f"table {table} has no column '{name}'"
    return scope.unknown(node, message, ["id", *shape.values]) if shape.whole else BROKEN_EXPR


def cell_key(table: str, column: str, row: str | None) -> Key:
    """One cell or, where the row is not known before a run, all of a column's."""
    if row is None:
        return Key("cells", f"every {table}'s {column}")
    return Key("cell", f"{table}.{row}.{column}")
