"""What a port may have that its spec does not: a condition, a term, a bound or a stray line."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeGuard

from .._analysis import Analysis, Owner, Site
from .._model import code as c
from .._model.types import BOOL, INT, ListType, RecordType
from .._spelling import lines_of, spell
from .blocks import Blocks, place_in_block, returned_type
from .names import PARTS, VALUES, Names
from .nodes import constant, is_written
from .operators import chain_of, is_condition
from .slips import bounded, result_of

_READS = (*VALUES, *PARTS)
_FORMS = (c.Literal, c.RowLiteral, c.Comparison, c.Logic, c.Not, c.Negate, c.Arithmetic)
_PLAIN = (*_READS, *_FORMS, c.BuiltinCall, c.Assign, c.Perform, c.ListMethod)
_LONGEST = 12


class Addition(NamedTuple):
    """`new` takes a node's place. A statement's is spelled in `text`, and said in `words`."""

    new: Any
    text: str | None = None
    words: str | None = None


class Additions:
    """All are made of what the spec already says, those nearest to the line first."""

    def __init__(self, analysis: Analysis, names: Names, blocks: Blocks) -> None:
        self._analysis, self._names, self._blocks = analysis, names, blocks

    def at(self, owner: Owner, root: Any, site: Site) -> Iterator[Addition]:
        node = site.node
        if isinstance(node, c.Statement):
            yield from self._around_line(owner, root, site, node)
        elif isinstance(node, c.Expr) and is_condition(site):
            for test in self._tests(owner, root, site):
                yield from (Addition(c.Logic(BOOL, it, (node, test))) for it in ("and", "or"))
        elif isinstance(node, c.Expr) and _is_whole_int(site):
            for term in self._ints(owner, root, site):
                yield from (Addition(chain_of(node, ((it, term),))) for it in "+-*")
                yield from (Addition(bounded(it, node, term)) for it in ("min", "max"))
            yield from map(Addition, self._other_amounts(owner, root, site))

    def _around_line(
        self, owner: Owner, root: Any, site: Site, node: c.Statement
    ) -> Iterator[Addition]:
        line = _text(node)
        whole = "the whole of " * isinstance(node, c.If | c.For | c.While)
        for held in bounds_on(self._analysis, node):
            yield from map(Addition, map(held, self._ints(owner, root, site)))
        block, index = place_in_block(root, site)
        tests = list(self._tests(owner, root, site))
        for test in tests if not isinstance(node, c.Let | c.Return) else ():
            words = f"{whole}`{line}` ran only when `{spell(test)}`"
            yield Addition(_when(test, node), f"if {spell(test)}: {line}", words)
        is_looped = any(isinstance(it, c.For | c.While) for it in site.ancestors())
        if block[index + 1 :] and (is_looped or not returned_type(self._analysis.spec, owner)):
            leave = c.Continue(node.at) if is_looped else c.Return(node.at, None)
            for test in tests:
                text = f"if {spell(test)}: {_text(leave)}"
                words = f"`{text}` came before `{line}`"
                yield Addition((_when(test, leave), node), f"{text}; {line}", words)
        if owner.role != "step" and not self._analysis.effects(owner).changes:
            return
        known = self._known(owner, root, site)
        strays = (*self._strays, *self._field_resets(node))
        for stray in (it.replace(at=node.at) for it in strays if _can_stand(it, known)):
            text = _text(stray)
            if self._blocks.matters(stray, node):
                yield Addition((stray, node), f"{text}; {line}", f"`{text}` came before `{line}`")
            if not block[index + 1 :] and not isinstance(node, c.Return | c.Break | c.Continue):
                yield Addition(
                    (node, stray), f"{line}; {text}", f"`{text}` came after {whole}`{line}`"
                )

    def _field_resets(self, line: c.Statement) -> Iterator[c.Statement]:
        """Beside a line that sets one field of a record: another field set to its default."""
        match line:
            case c.Assign(target=c.FieldOf(record=c.Expr(type=RecordType(name)) as record)):
                for it in self._analysis.spec.records[name].fields.values():
                    if _is_short(record) and _is_short(it.default.expr):
                        field = c.FieldOf(it.type, record, it.name)
                        yield c.Assign("", field, "=", it.default.expr)

    def _known(self, owner: Owner, root: Any, site: Site) -> dict[c.Expr, None]:
        """The names that may be read here."""
        own = (it for it in c.walk(root) if isinstance(it, VALUES))
        named = (it for it in own if not isinstance(it, c.LocalRef))
        return dict.fromkeys((*named, *self._names.values(owner, root, site)))

    def _at_hand(self, owner: Owner, root: Any, site: Site) -> list[c.Expr]:
        """What the line's own code reads or works out, and then every other name."""
        known = self._known(owner, root, site)
        near = [it for it in _formulas_in([site.node, root]) if _can_stand(it, known)]
        return list(dict.fromkeys((*near, *known)))

    def _ints(self, owner: Owner, root: Any, site: Site) -> Iterator[c.Expr]:
        return (it for it in self._at_hand(owner, root, site) if it.type == INT)

    def _other_amounts(self, owner: Owner, root: Any, site: Site) -> Iterator[c.Expr]:
        """What the spec works out anywhere, and the length or the sum of a list."""
        known = self._known(owner, root, site)
        for it in self._formulas:
            if it.type == INT and not isinstance(it, VALUES) and _can_stand(it, known):
                yield it
        for it in known:
            if isinstance(it.type, ListType):
                names = ("len", "sum")[: 1 + (it.type.item == INT)]
                yield from (c.BuiltinCall(INT, name, (it,)) for name in names)

    def _tests(self, owner: Owner, root: Any, site: Site) -> Iterable[c.Expr]:
        known = self._known(owner, root, site)
        far = (
            it for it in self._formulas if isinstance(it, c.Comparison) and _can_stand(it, known)
        )
        goals = tuple(it.when.expr for it in self._analysis.spec.goals)
        ends = [c.Logic(BOOL, "or", goals)] if goals[1:] and _can_stand(goals, known) else []
        values = (*self._at_hand(owner, root, site), *far, *ends)
        return dict.fromkeys(test for it in values for test in _tests_of(it))

    @cached_property
    def _play(self) -> list[Any]:
        roles = ("step", "guard", "routine")
        code = self._analysis.code.items()
        return [roots for it, roots in code if it.role in roles and it.section != "invariants"]

    @cached_property
    def _formulas(self) -> list[c.Expr]:
        return _formulas_in(self._play)

    @cached_property
    def _strays(self) -> list[c.Statement]:
        """The spec's own short changes of state, and a reset of each field."""
        lines: list[c.Statement] = []
        for variable in self._analysis.spec.variables.values():
            place = c.StateRef(variable.type, variable.name)
            if _is_short(start := variable.start.expr) and not isinstance(start, c.Literal):
                lines.append(c.Assign("", place, "=", start))
            if place.type == BOOL:
                lines += (c.Assign("", place, "=", constant(it)) for it in (False, True))
            elif place.type == INT:
                lines.append(c.Assign("", place, "=", constant(0)))
            elif isinstance(place.type, ListType):
                lines.append(c.Perform("", c.ListMethod(INT, place, "clear", ())))
        written = (it for it in c.walk(tuple(self._play)) if isinstance(it, c.Assign | c.Perform))
        lines += [it for it in written if _is_short(it) and self._analysis.facts(it).writes]
        return list({_text(it): it for it in lines}.values())


def bounds_on(analysis: Analysis, node: object) -> Iterator[Callable[[c.Expr], c.Statement]]:
    """For a line that assigns an int: the same line with a given cap, and with a given floor."""

    def held(line: c.Assign, result: c.Expr, name: str, bound: c.Expr) -> c.Statement:
        return line.replace(operator="=", value=bounded(name, result, bound))

    if isinstance(node, c.Assign) and (result := result_of(analysis, node)):
        yield from (partial(held, node, result, name) for name in ("min", "max"))


def _formulas_in(code: Iterable[Any]) -> list[c.Expr]:
    found = dict.fromkeys(it for it in c.walk(tuple(code)) if _is_formula(it))
    return [it for it in found if any(isinstance(part, VALUES) for part in c.walk(it))]


def _is_formula(node: object) -> TypeGuard[c.Expr]:
    is_short = isinstance(node, c.Expr) and _is_short(node)
    return is_short and not any(isinstance(it, c.ListMethod) for it in c.walk(node))


def _is_short(node: object) -> bool:
    """Whether it is also free of calls and draws."""
    return all(n < _LONGEST and isinstance(it, _PLAIN) for n, it in enumerate(c.walk(node)))


def _can_stand(node: object, known: dict[c.Expr, None]) -> bool:
    return all(it in known for it in c.walk(node) if isinstance(it, VALUES))


def _tests_of(value: c.Expr) -> Iterator[c.Expr]:
    def compared(left: c.Expr, right: c.Expr, *operators: str) -> Iterator[c.Expr]:
        return (c.Comparison(BOOL, left, ((it, right),)) for it in operators)

    match value:
        case c.Comparison(first=left, rest=[(operator, right)]) if right.type == INT:
            yield from compared(left, right, operator, "<", "<=", ">", ">=", "==", "!=")
        case c.Not(operand=operand):
            yield from (value, operand)
        case _ if value.type == BOOL:
            yield from (value, c.Not(BOOL, value))
        case c.ParamRef():
            pass
        case _ if value.type == INT:
            yield from compared(value, constant(0), ">", "<=", "!=", "==")
        case _ if isinstance(value.type, ListType):
            yield from compared(c.BuiltinCall(INT, "len", (value,)), constant(0), ">", "==")


def _is_whole_int(site: Site) -> bool:
    """An amount that is assigned, passed on or compared, and no index or part of a sum."""
    node, outer = site.node, site.outer
    holders = (c.Assign, c.Let, c.Return, c.Emit, c.FunctionCall, c.Comparison, c.Formula)
    is_int = isinstance(node, c.Expr) and node.type == INT
    return is_int and isinstance(outer, holders) and _is_formula(node) and not is_written(site)


def _when(test: c.Expr, line: c.Statement) -> c.Statement:
    return c.If(line.at, (c.Branch(line.at, test, (line,)),), ())


def _text(line: c.Statement) -> str:
    return lines_of((line,))[0].text.rstrip(":")
