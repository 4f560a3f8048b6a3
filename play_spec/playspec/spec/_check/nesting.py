"""Gives a change that is an argument, as in `hand.push(deck.pop())`, a `let` of its own.

All that reads the model can then rely on a change being a whole statement or right side.
"""

import re
from collections.abc import Iterable
from itertools import count
from typing import Any

from .._analysis import rewrite, rewrite_code
from .._model import code as c
from .._model.spec import CheckedSpec

_CALLS = (c.FunctionCall, c.ColumnCall, c.ListMethod, c.Emit, c.Ask)


def with_changes_apart(spec: CheckedSpec, argument_calls: Iterable[c.Expr]) -> CheckedSpec:
    if not any(_changes(spec, call) for call in argument_calls):
        return spec
    splitter = _Splitter(spec)
    return rewrite_code(spec, lambda _, root: rewrite(root, splitter.statement))


def _operands(call: Any) -> tuple[c.Expr, ...]:
    if isinstance(call, c.ColumnCall):
        return (call.row, *call.args)
    return call.args if isinstance(call, _CALLS) else ()


def _changes(spec: CheckedSpec, expr: c.Expr) -> bool:
    """Whether it had to stand alone."""
    match expr:
        case c.ListMethod() | c.Draw(method="bag"):
            return True
        case c.FunctionCall():
            effects = spec.functions[expr.name].effects
        case c.ColumnCall():
            effects = spec.tables[expr.table].functions[expr.column].effects
        case _:
            return False
    return effects.changes or effects.emits or any(_changes(spec, arg) for arg in expr.args)


class _Splitter:
    def __init__(self, spec: CheckedSpec) -> None:
        self._spec = spec
        taken = set(re.findall(r"arg[0-9]+", repr(spec.flattened)))
        self._names = (name for number in count(1) if (name := f"arg{number}") not in taken)

    def statement(self, node: Any) -> Any:
        lets: list[c.Let] = []
        match node:
            case c.Expr():
                return node
            case c.Emit() | c.Ask():
                last = self._call(node, node.at, lets)
            case c.Perform():
                last = node.replace(call=self._call(node.call, node.at, lets))
            case c.Let() | c.Assign() | c.Return():
                last = node.replace(value=self._call(node.value, node.at, lets))
            case _:
                return None
        return (*lets, last) if lets else node

    def _call(self, call: Any, at: str, lets: list[c.Let]) -> Any:
        operands = list(_operands(call))
        changing = [index for index, it in enumerate(operands) if _changes(self._spec, it)]
        if not changing:
            return call
        for index, operand in enumerate(operands[: changing[-1] + 1]):
            if not isinstance(operand, c.Literal | c.RowLiteral):
                value = self._call(operand, at, lets)
                lets.append(c.Let(at, next(self._names), operand.type, value))
                operands[index] = c.LocalRef(operand.type, lets[-1].name)
        if isinstance(call, c.ColumnCall):
            return call.replace(row=operands[0], args=tuple(operands[1:]))
        return call.replace(args=tuple(operands))
