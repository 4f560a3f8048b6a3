"""Finds the places where the order of evaluation shows, because two operands both draw."""

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from playspec.spec._shared import CheckedSpec, Frozen, children, code as c

_contested: WeakKeyDictionary[CheckedSpec, frozenset[int]] = WeakKeyDictionary()


def rules_of(spec: CheckedSpec) -> Iterator[Frozen]:
    """Every node of the code that a port has to write: no policy, metric, scenario or view."""
    sections = (spec.tables, spec.records, spec.variables, spec.derived, spec.functions)
    stages = (spec.setup, spec.verbs, spec.rules, spec.goals, spec.invariants, spec.digest)
    turns = (spec.players.count, spec.players.current) if spec.players else ()
    return c.walk((*sections, *stages, *turns))


def operands(node: Frozen) -> Sequence[c.Expr]:
    """What a node evaluates, left to right, before it does its own work."""
    match node:
        case c.Arithmetic() | c.Comparison():
            return (node.first, *(operand for _, operand in node.rest))
        case c.Concat():
            return node.parts
        case c.ItemOf():
            return (node.items, node.index)
        case c.ListLiteral():
            return node.items
        case c.RecordLiteral():
            return [value for _, value in node.fields]
        case c.ColumnCall():
            return (node.row, *node.args)
        case c.BuiltinCall() | c.FunctionCall() | c.Draw() | c.ListMethod() | c.Emit() | c.Ask():
            return node.args
    return ()


def contested(spec: CheckedSpec) -> frozenset[int]:
    """The `id` of each node with more than one operand that draws."""
    if spec not in _contested:
        drawing: set[int] = set()
        found = set()
        for node in reversed(list(rules_of(spec))):
            if _draws(node, spec) or any(id(child) in drawing for child in children(node)):
                drawing.add(id(node))
                if sum(id(operand) in drawing for operand in operands(node)) > 1:
                    found.add(id(node))
        _contested[spec] = frozenset(found)
    return _contested[spec]


def _draws(node: Frozen, spec: CheckedSpec) -> bool:
    if isinstance(node, c.FunctionCall):
        return spec.functions[node.name].effects.draws
    if isinstance(node, c.ColumnCall):
        return spec.tables[node.table].functions[node.column].effects.draws
    return isinstance(node, c.Draw)
