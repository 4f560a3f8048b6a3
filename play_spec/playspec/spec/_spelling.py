"""Checked code as a spec would spell it. What is printed parses back to the same tree."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, assert_never

from ._limits import deep_recursion
from ._model import code as c, types as t

_CONDITIONAL, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _NEGATION, _POSTFIX = range(9)
_ESCAPES = str.maketrans({"'": "\\'", "\\": "\\\\", "\n": "\\n"})


class Line(NamedTuple):
    """`node` is the statement or branch that the line begins; an `else` has none."""

    depth: int
    text: str
    node: c.Statement | c.Branch | None


def spell(code: c.Expr | c.Statement | c.Block) -> str:
    """Raises ValueError for a map or an intrinsic, which the language has no words for."""
    if isinstance(code, c.Expr):
        with deep_recursion():
            return _within(code, _CONDITIONAL)
    lines = lines_of(code if isinstance(code, tuple) else (code,))
    return "\n".join("  " * line.depth + line.text for line in lines)


def lines_of(block: c.Block) -> list[Line]:
    with deep_recursion():
        return list(_lines(block, 0))


def spell_call(name: str, args: Iterable[c.Expr]) -> str:
    return f"{name}({_listed(args)})"


def spell_template(template: c.Template) -> str:
    return "".join(
        part.replace("{", "{{").replace("}", "}}")
        if isinstance(part, str)
        else f"{{{spell(part)}}}"
        for part in template.parts
    )


def _lines(block: c.Block, depth: int) -> Iterator[Line]:
    for statement in block:
        yield Line(depth, _head(statement), statement)
        if isinstance(statement, c.For | c.While):
            yield from _lines(statement.body, depth + 1)
        elif isinstance(statement, c.If):
            for number, branch in enumerate(statement.branches):
                if number:
                    yield Line(depth, f"elif {spell(branch.condition)}:", branch)
                yield from _lines(branch.body, depth + 1)
            if statement.otherwise:
                yield Line(depth, "else:", None)
                yield from _lines(statement.otherwise, depth + 1)


def _head(statement: c.Statement) -> str:
    match node := c.known(statement):
        case c.Let():
            # Only the annotation may tell what an empty list holds.
            annotation = f": {node.type}" if isinstance(node.type, t.ListType) else ""
            return f"let {node.name}{annotation} = {spell(node.value)}"
        case c.Assign():
            return f"{spell(node.target)} {node.operator} {spell(node.value)}"
        case c.Perform():
            return spell(node.call)
        case c.If():
            return f"if {spell(node.branches[0].condition)}:"
        case c.For():
            return f"for {_variables(node)} in {spell(node.source)}:"
        case c.While():
            return f"while {spell(node.condition)} limit {spell(node.limit)}:"
        case c.Break():
            return "break"
        case c.Continue():
            return "continue"
        case c.Return():
            return f"return {spell(node.value)}" if node.value else "return"
        case c.Emit():
            return f"emit {spell_call(node.event, node.args)}"
        case c.Ask():
            seat = f" of {spell(node.seat)}" if node.seat else ""
            return f"ask {spell_call(node.question, node.args)}{seat}"
        case c.Choose():
            return f"choose {spell_call(node.verb, node.args)}"
        case c.HandOver():
            return f"choose {node.policy}"
        case _:
            assert_never(node)


def _variables(loop: c.For | c.ForClause) -> str:
    return f"{loop.index}, {loop.name}" if loop.index else loop.name


def _listed(exprs: Iterable[c.Expr]) -> str:
    return ", ".join([_within(expr, _CONDITIONAL) for expr in exprs])


def _within(expr: c.Expr, least: int) -> str:
    text = _text(expr)
    return text if _binding(expr) >= least else f"({text})"


def _binding(expr: c.Expr) -> int:
    """How tightly the expression's outermost operator binds."""
    match expr:
        case c.Conditional():
            return _CONDITIONAL
        case c.Logic():
            return _OR if expr.operator == "or" else _AND
        case c.Not():
            return _NOT
        case c.Comparison():
            return _COMPARISON
        case c.Arithmetic():
            return _SUM if expr.rest[0][0] in "+-" else _PRODUCT
        case c.Concat():
            return _SUM
        case c.Negate():
            return _NEGATION
        case c.Literal(value=int(value) | float(value)) if value < 0:
            return _NEGATION
        case c.Widen():
            return _binding(expr.operand)
    return _POSTFIX


def _text(expr: c.Expr) -> str:
    inner = _binding(expr) + 1
    match node := c.known(expr):
        case c.Literal(value=value):
            if isinstance(value, str):
                return f"'{value.translate(_ESCAPES)}'"
            return str(value).lower()
        case c.RowLiteral():
            return f"{node.table}.{node.id}"
        case c.AllRows():
            return node.table
        case c.LocalRef() | c.ParamRef() | c.StateRef() | c.DerivedRef():
            return node.name
        case c.PerceivedRef() | c.RunRef():
            return node.name
        case c.ListLiteral():
            return f"[{_listed(node.items)}]"
        case c.RecordLiteral():
            fields = [f"{name}={_within(value, _CONDITIONAL)}" for name, value in node.fields]
            return f"{node.record}({', '.join(fields)})"
        case c.Comprehension():
            return f"[{' '.join([_listed([node.item]), *map(_clause, node.clauses)])}]"
        case c.FieldOf():
            return f"{_within(node.record, _POSTFIX)}.{node.name}"
        case c.CellOf():
            return f"{_within(node.row, _POSTFIX)}.{node.column}"
        case c.IdOf():
            return f"{_within(node.row, _POSTFIX)}.id"
        case c.ItemOf(_, owner, key) | c.EntryOf(_, owner, key):
            return f"{_within(owner, _POSTFIX)}[{_listed([key])}]"
        case c.Negate():
            return f"-{_within(node.operand, _NEGATION)}"
        case c.Not():
            return f"not {_within(node.operand, _NOT)}"
        case c.Widen():
            return _text(node.operand)
        case c.Arithmetic() | c.Comparison():
            rest = [f" {operator} {_within(operand, inner)}" for operator, operand in node.rest]
            return _within(node.first, inner) + "".join(rest)
        case c.Concat():
            return " + ".join([_within(part, inner) for part in node.parts])
        case c.Logic():
            return f" {node.operator} ".join([_within(it, inner) for it in node.operands])
        case c.Conditional():
            ways = [
                f"{_within(it, _OR)} if {_within(test, _OR)} else " for test, it in node.branches
            ]
            return "".join(ways) + _within(node.otherwise, _OR)
        case c.BuiltinCall() | c.FunctionCall():
            return spell_call(node.name, node.args)
        case c.ColumnCall(_, owner, _, name, args) | c.ListMethod(_, owner, name, args):
            return f"{_within(owner, _POSTFIX)}.{spell_call(name, args)}"
        case c.Draw():
            return f"{node.stream}.{spell_call(node.method, node.args)}"
        case c.Legal():
            return f"legal({spell_call(node.verb, node.args)})"
        case c.Asking():
            return f"asking({node.question or ''})"
        case c.AskedValue():
            return f"{node.question}.{node.name}"
        case c.MapLiteral():
            # As a cell has it. No formula can.
            return "{" + ", ".join(f"{row}: {spell(it)}" for row, it in node.entries) + "}"
        case c.Intrinsic():
            raise ValueError(f"the language cannot spell a {type(node).__name__}")
        case _:
            assert_never(node)


def _clause(clause: c.ForClause | c.IfClause) -> str:
    if isinstance(clause, c.IfClause):
        return f"if {_within(clause.condition, _OR)}"
    return f"for {_variables(clause)} in {_within(clause.source, _OR)}"
