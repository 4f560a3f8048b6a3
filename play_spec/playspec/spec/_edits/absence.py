"""What code says once a row is gone: nothing equals it, holds it or is given it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from .._analysis import Analysis, places_written, rewrite, rewrite_parts
from .._check.statements import always_returns
from .._model import code as c, sections as s, types as t
from .._model.frozen import Frozen
from .nodes import constant, nothing, row_literal, unused_name

Specialise: TypeAlias = Callable[[str, tuple[int, ...]], s.Function]
"""Gives a copy of a function in which the arguments at these positions are the row."""

_LEAVING = (c.Return, c.Break, c.Continue)
# The next row moves up into the place of the one that is gone, and still comes after it.
_AGAINST_THE_GAP = {">": ">=", "<=": "<"}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


class RowNeeded(Exception):
    """The code at a pointer cannot do without the row. `why` follows that place in a sentence."""

    def __init__(self, why: str, at: str = "") -> None:
        super().__init__(why, at)
        self.why = why
        self.at = at


def _truth(expr: c.Expr) -> bool | None:
    return expr.value if isinstance(expr, c.Literal) and isinstance(expr.value, bool) else None


class Absence:
    """Rewrites one owner's code. `aliases` are its locals that stand for the row.

    `stand_in` gives the row to start with, at a pointer, in the place of this one.
    """

    def __init__(
        self,
        analysis: Analysis,
        row: c.RowLiteral,
        specialise: Specialise,
        stand_in: Callable[[str], c.RowLiteral],
        returns: t.Type | None = None,
        aliases: Sequence[str] = (),
    ) -> None:
        self._analysis = analysis
        self._spec = analysis.spec
        self._row = row
        self._specialise = specialise
        self._stand_in = stand_in
        self._returns = returns
        self._has_other_answer = False
        self._aliases = set(aliases)
        self._in_json = False

    def code(self, root: Any) -> Any:
        """Raises RowNeeded."""
        if not any(map(self._is_row, c.walk(root))) and not self._has_entry(root):
            return root
        if isinstance(root, tuple) and isinstance(root[0], c.Statement):
            last = root[-1].value if isinstance(root[-1], c.Return) else None
            self._has_other_answer = isinstance(last, c.RowLiteral) and not self._is_row(last)
            return self._block(root)
        return rewrite(root, self._change)

    def started(self, value: c.Expr, at: str) -> c.Expr:
        """A start value cannot be left out, so another row takes this one's place in it."""
        if self._is_row(value):
            return self._stand_in(at)
        if not isinstance(value, c.RecordLiteral | c.MapLiteral):
            return value
        is_record = isinstance(value, c.RecordLiteral)
        parts = value.fields if isinstance(value, c.RecordLiteral) else value.entries
        started = tuple((name, self.started(part, at)) for name, part in parts)
        if started == parts:
            return value
        return value.replace(**{"fields" if is_record else "entries": started})

    def _is_row(self, node: object) -> bool:
        if isinstance(node, c.LocalRef):
            return node.name in self._aliases
        return isinstance(node, c.RowLiteral) and node == self._row

    def _has_entry(self, root: Any) -> bool:
        maps = (it for it in c.walk(root) if isinstance(it, c.MapLiteral))
        return any(it.table == self._row.table and self._row.id in dict(it.entries) for it in maps)

    def _holds_row(self, expr: c.Expr) -> bool:
        """The row itself, or a record that is built around it."""
        if isinstance(expr, c.RecordLiteral):
            return any(self._holds_row(value) for _, value in expr.fields)
        return self._is_row(expr)

    def _is_position(self, node: object) -> bool:
        return isinstance(node, c.BuiltinCall) and node.name == "int" and self._is_row(node.args[0])

    def _draws(self, *exprs: c.Expr) -> bool:
        return bool(self._analysis.facts(exprs).streams)

    def _change(self, node: Frozen) -> Any:
        try:
            if isinstance(node, c.Expr):
                return self._expr(node)
            if isinstance(node, c.Formula):
                self._in_json = node.at.split("/")[3:4] == ["rows"] and not node.text
            if isinstance(node, s.Rule):
                when = rewrite(node.when, self._change)
                is_dead = when is not None and _truth(when.expr) is False
                return node.replace(when=when, body=self._body(node.body, is_dead))
            if isinstance(node, s.Scenario) and node.given:
                return self._change(node.replace(given=None)).replace(given=self._block(node.given))
            return rewrite_parts(node, self._change)
        except RowNeeded as need:
            raise RowNeeded(need.why, need.at or getattr(node, "at", "")) from None

    def _expr(self, node: c.Expr) -> c.Expr:
        if self._is_row(node):
            raise RowNeeded("needs it as a value, and nothing says what would take its place")
        match node:
            case c.IdOf(row=row) | c.BuiltinCall(name="text", args=[row]) if self._is_row(row):
                return c.Literal(t.TEXT, self._row.id)
            case c.BuiltinCall() if self._is_position(node):
                return constant(self._row.index)
            case c.ItemOf() if any(map(self._is_position, c.walk(node.index))):
                raise RowNeeded("finds an item by its position, which would be another row's")
            case c.Comparison() if any(map(self._is_position, _operands(node))):
                return self._positions_compared(node)
            case c.Comparison() if any(map(self._holds_row, _operands(node))):
                return self._comparison(node)
            case c.Logic():
                return self._logic(node)
            case c.Not():
                truth = _truth(operand := self._expr(node.operand))
                return node.replace(operand=operand) if truth is None else constant(not truth)
            case c.Conditional():
                return self._conditional(node)
            case c.ListLiteral(items=items) if any(map(self._holds_row, items)):
                left = tuple(self._expr(it) for it in items if not self._holds_row(it))
                return node.replace(items=left) if left else self._emptied(node.type)
            case c.MapLiteral() if node.table == self._row.table:
                entries = tuple(it for it in node.entries if it[0] != self._row.id)
                return rewrite_parts(node.replace(entries=entries), self._change)
            case c.BuiltinCall(name="repeat", args=[item, _]) if self._holds_row(item):
                return self._emptied(node.type)
            case c.Comprehension() if self._holds_row(node.item) and not self._draws(node):
                return self._emptied(node.type)
            case c.BuiltinCall(name="count" | "index", args=[items, item]):
                if self._holds_row(item) and not self._draws(items):
                    return constant(0 if node.name == "count" else -1)
            case c.EntryOf() if self._is_row(node.row) and node.type in (t.INT, t.BOOL):
                return self._default(node.type)
            case c.CellOf() if self._is_row(node.row):
                return self._cell(node)
            case c.Legal() if any(map(self._is_row, node.args)):
                return constant(False)
            case c.FunctionCall() if any(map(self._is_row, node.args)):
                return self._call(node)
        return rewrite_parts(node, self._change)

    def _call(self, call: c.FunctionCall) -> c.Expr:
        given = tuple(index for index, arg in enumerate(call.args) if self._is_row(arg))
        args = tuple(self._expr(arg) for arg in call.args if not self._is_row(arg))
        copy = self._specialise(call.name, given)
        match copy.body[0]:
            case c.Return(value=c.Literal() as answer) if not self._draws(*args):
                return answer
        return call.replace(name=copy.name, args=args)

    def _emptied(self, type_: t.Type) -> c.Expr:
        """Outside a cell's JSON, a bare `[]` might not tell what it holds."""
        if self._in_json or not isinstance(type_, t.ListType):
            return c.ListLiteral(type_, ())
        rows = c.AllRows(t.ListType(self._row.type), self._row.table)
        clauses = (
            c.ForClause(None, unused_name(self._spec, "none"), rows),
            c.IfClause(constant(False)),
        )
        return c.Comprehension(type_, self._default(type_.item), clauses)

    def _comparison(self, node: c.Comparison) -> c.Expr:
        operands = _operands(node)
        if self._draws(*operands):
            if node.rest[1:] or node.rest[0][0] not in ("==", "!="):
                raise RowNeeded("compares it in a chain that also draws")
            # The draw must still be made.
            other = self._expr(next(it for it in operands if not self._holds_row(it)))
            none = c.ListLiteral(t.ListType(other.type), ())
            return c.Comparison(
                t.BOOL, other, (("in" if node.rest[0][0] == "==" else "not in", none),)
            )
        links: list[c.Expr] = []
        for left, (operator, right) in zip(operands, node.rest, strict=False):
            if self._holds_row(left) or self._holds_row(right):
                is_same = self._is_row(left) and self._is_row(right)
                links.append(constant(is_same == (operator in ("==", "in"))))
            else:
                links.append(c.Comparison(t.BOOL, left, ((operator, right),)))
        return self._logic(c.Logic(t.BOOL, "and", tuple(links)))

    def _positions_compared(self, node: c.Comparison) -> c.Expr:
        """Beside another row's position, the row's own lies between its two neighbours."""
        operands = _operands(node)
        if self._draws(*operands[1:-1]):
            raise RowNeeded("compares it in a chain that also draws")
        links: list[c.Expr] = []
        for left, (written, right) in zip(operands, node.rest, strict=False):
            other, operator, own = left, written, right
            if self._is_position(left) and written not in ("in", "not in"):
                other, operator, own = right, _MIRRORED.get(written, written), left
            if (
                self._is_position(own)
                and not self._is_position(other)
                and isinstance(other, c.BuiltinCall)
                and (other.name, other.args[0].type) == ("int", self._row.type)
            ):
                own = constant(-1) if operator in ("==", "!=") else own
                operator = _AGAINST_THE_GAP.get(operator, operator)
            links.append(c.Comparison(t.BOOL, self._expr(other), ((operator, self._expr(own)),)))
        return c.Logic(t.BOOL, "and", tuple(links)) if links[1:] else links[0]

    def _logic(self, node: c.Logic) -> c.Expr:
        """What follows a deciding operand never runs, so it may name the row in any way."""
        deciding = node.operator == "or"
        left: list[c.Expr] = []
        for operand in map(self._expr, node.operands):
            if _truth(operand) is deciding:
                left = [*left, operand] if self._draws(*left) else [operand]
                break
            if _truth(operand) is None:
                left.append(operand)
        return (
            node.replace(operands=tuple(left))
            if left[1:]
            else (left or [constant(not deciding)])[0]
        )

    def _conditional(self, node: c.Conditional) -> c.Expr:
        branches = []
        otherwise = node.otherwise
        for condition, value in node.branches:
            truth = _truth(condition := self._expr(condition))
            if truth:
                otherwise = value
                break
            if truth is None:
                branches.append((condition, value))
        # A choice of the row falls to the last other one. Its condition stays, as it may draw.
        values = [*(value for _, value in branches), otherwise]
        spare = next((it for it in reversed(values) if not self._holds_row(it)), otherwise)
        *chosen, otherwise = (self._expr(spare if self._holds_row(it) else it) for it in values)
        branches = [(it[0], value) for it, value in zip(branches, chosen, strict=True)]
        return (
            node.replace(branches=tuple(branches), otherwise=otherwise) if branches else otherwise
        )

    def _cell(self, node: c.CellOf) -> c.Expr:
        cell = self._spec.tables[node.table].columns[node.column].cells[self._row.index].expr
        # Its loop variables might shadow the locals here, and a map cannot be spelled.
        if any(isinstance(it, c.ForClause | c.MapLiteral) for it in c.walk(cell)):
            raise RowNeeded("reads a cell of it that holds a map or a loop")
        return self._expr(cell)

    def _default(self, type_: t.Type) -> c.Expr:
        match type_:
            case t.RowType(table):
                rows = self._spec.tables[table].rows
                return row_literal(table, rows, int(row_literal(table, rows, 0) == self._row))
            case t.RecordType(record):
                return c.RecordLiteral(type_, record, ())
            case t.ListType():
                return c.ListLiteral(type_, ())
            case t.MapType():
                raise RowNeeded("would be left with no map to give")
        return c.Literal(type_, "" if type_ == t.TEXT else False if type_ == t.BOOL else 0)

    def _body(self, block: c.Block, is_dead: bool) -> c.Block:
        if not block:
            return block
        if not is_dead:
            return self._block(block)
        if self._returns and always_returns(block):
            return (c.Return(block[0].at, self._default(self._returns)),)
        return (nothing(self._spec, block[0].at),)

    def _block(self, block: c.Block) -> c.Block:
        outer = set(self._aliases)
        left: list[c.Statement] = []
        for index, statement in enumerate(block):
            rest = block[index + 1 :]
            try:
                if self._is_alias(statement, rest) or self._gives_row(statement):
                    continue
                changed = self._statement(statement)
            except RowNeeded as need:
                raise RowNeeded(need.why, need.at or statement.at) from None
            left += filter(None, [changed])
            if rest and _surely_leaves(changed):
                left += self._body(rest, is_dead=True)
                break
        self._aliases = outer
        return tuple(left) or self._body(block, is_dead=True)

    def _is_alias(self, statement: c.Statement, rest: c.Block) -> bool:
        if not (isinstance(statement, c.Let) and self._is_row(statement.value)):
            return False
        if statement.name in self._analysis.changed_by(rest):
            return False
        self._aliases.add(statement.name)
        return True

    def _gives_row(self, statement: c.Statement) -> bool:
        """Whether all that the line does is to store the row, pass it on, or change its entry."""
        node = statement.call if isinstance(statement, c.Perform) else statement
        entries = (it for it in c.walk(places_written(node)) if isinstance(it, c.EntryOf))
        if any(self._is_row(it.row) for it in entries):
            # A right side that draws or changes something must still run.
            facts = self._analysis.facts(node.value if isinstance(node, c.Assign) else ())
            if facts.streams or facts.writes or facts.events:
                raise RowNeeded("changes its entry of a map by code that has effects of its own")
            return True
        if isinstance(node, c.Return):
            return self._has_other_answer and self._is_row(node.value)
        if isinstance(node, c.Assign):
            return self._holds_row(node.value) and not self._draws(node.value)
        if isinstance(node, c.ListMethod | c.Emit | c.Ask | c.Choose):
            return any(map(self._holds_row, node.args))
        return isinstance(node, c.ColumnCall) and self._is_row(node.row)

    def _statement(self, statement: c.Statement) -> c.Statement | None:
        match statement:
            case c.If():
                branches, is_decided = [], False
                for branch in statement.branches:
                    condition = (
                        constant(False)
                        if is_decided
                        else self._change(branch.replace(body=())).condition
                    )
                    body = self._body(branch.body, _truth(condition) is False)
                    branches.append(branch.replace(condition=condition, body=body))
                    is_decided = is_decided or _truth(condition) is True
                otherwise = self._body(statement.otherwise, is_decided)
                return statement.replace(branches=tuple(branches), otherwise=otherwise)
            case c.For() | c.While():
                head = rewrite_parts(statement.replace(body=()), self._change)
                is_dead = isinstance(head, c.While) and _truth(head.condition) is False
                return head.replace(body=self._body(statement.body, is_dead))
            case c.Let():
                value = self.started(statement.value, statement.at)
                return statement.replace(value=self._expr(value))
            case c.Perform():
                call = self._expr(statement.call)
                is_idle = isinstance(call, c.Literal)
                return None if is_idle else statement.replace(call=call)
        return rewrite_parts(statement, self._change)


def _operands(node: c.Comparison) -> list[c.Expr]:
    return [node.first, *(operand for _, operand in node.rest)]


def _surely_leaves(statement: c.Statement | None) -> bool:
    """An `if` that is now always taken, and ends in a jump."""
    if not isinstance(statement, c.If):
        return False
    live = next((it for it in statement.branches if _truth(it.condition) is not False), None)
    if live and not _truth(live.condition):
        return False
    body = live.body if live else statement.otherwise
    return bool(body) and isinstance(body[-1], _LEAVING)
