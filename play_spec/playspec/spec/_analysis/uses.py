"""What code calls, reads and writes, itself and through everything that it uses."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from .._components import components
from .._model import code as c, sections as s, types as t
from .._model.spec import CheckedSpec
from .sections import CURRENT, Owner, code_of, owners_in
from .tree import children

_NONE: frozenset[str] = frozenset()
_VARYING = (
    c.StateRef,
    c.RunRef,
    c.Draw,
    c.Legal,
    c.PerceivedRef,
    c.Intrinsic,
    c.Asking,
    c.AskedValue,
)


def routine_called(node: object) -> Owner | None:
    """The function, function column or derived value that a node runs. `mover` runs `current`."""
    if isinstance(node, c.FunctionCall):
        return Owner("functions", node.name)
    if isinstance(node, c.DerivedRef):
        return Owner("derived", node.name)
    if isinstance(node, c.ColumnCall):
        return Owner("columns", f"{node.table}.{node.column}")
    return CURRENT if isinstance(node, c.RunRef) and node.name == "mover" else None


def owner_used(node: object) -> Owner | None:
    """As `routine_called`, but also the column, guard, policy or perceived value that it names."""
    match node:
        case c.CellOf():
            return Owner("cells", f"{node.table}.{node.column}")
        case c.Legal():
            return Owner("guards", node.verb)
        case c.HandOver():
            return Owner("policies", node.policy)
        case c.PerceivedRef():
            return Owner("perceived", node.name)
    return routine_called(node)


def places_written(node: object) -> tuple[c.Expr, ...]:
    """The places that the node itself changes."""
    if isinstance(node, c.Assign | c.ListMethod):
        return (node.target,)
    if isinstance(node, c.Draw) and node.method == "bag":
        return node.args[:1]
    if isinstance(node, c.Intrinsic):
        return tuple(node.args[position] for position in node.changes)
    return ()


def root_name(place: c.Expr) -> str:
    root = c.place_root(place)
    assert isinstance(root, c.LocalRef | c.StateRef)
    return root.name


class Facts(NamedTuple):
    """What some code may touch."""

    state: frozenset[str] = _NONE
    """State and resources that it names, whether to read or to write."""
    reads: frozenset[str] = _NONE
    """Those of `state` whose old value may matter: all but the targets of a plain `name = ...`."""
    writes: frozenset[str] = _NONE
    run: frozenset[str] = _NONE
    """Which of `over`, `won`, `steps`, `me`, `mover`, `winners` and the `questions` it reads."""
    params: frozenset[str] = _NONE
    cells: frozenset[str] = _NONE
    """Columns, as `Card.cost`."""
    streams: frozenset[str] = _NONE
    events: frozenset[str] = _NONE
    """Those that it emits. The rules that hear them are not followed."""
    asks: frozenset[str] = _NONE
    """The questions that it asks. Their code is not followed."""


def _union(all_facts: Iterable[Facts]) -> Facts:
    return Facts(*(_NONE.union(*names) for names in zip(*all_facts, strict=True)))


class Analysis:
    """Answers are computed when first asked for. `code` is any node, tuple or dict of the spec."""

    def __init__(self, spec: CheckedSpec) -> None:
        self.spec = spec
        self.code = code_of(spec)
        self._used: dict[Owner, list[Owner]] = {}
        self._facts: dict[Owner, Facts] = {}
        self._changed: dict[int, tuple[c.Statement, frozenset[str]]] = {}

    def used_in(self, code: object) -> list[Owner]:
        """The owners that code uses directly. A record literal uses the defaults that it leaves."""
        found: set[Owner | None] = set()
        for node in c.walk(code):
            found.add(owner_used(node))
            if isinstance(node, c.RecordLiteral):
                left = self.spec.records[node.record].fields.keys() - dict(node.fields)
                found.update(Owner("defaults", f"{node.record}.{name}") for name in left)
        return sorted(owner for owner in found if owner is not None and owner in self.code)

    def uses(self, owner: Owner) -> list[Owner]:
        if owner not in self._used:
            self._used[owner] = self.used_in(self.code.get(owner))
        return self._used[owner]

    def reached(self, owners: Iterable[Owner]) -> set[Owner]:
        """These owners, and all that they use, however deeply."""
        found = set(owners)
        pending = list(found)
        while pending:
            fresh = set(self.uses(pending.pop())) - found
            found |= fresh
            pending += fresh
        return found

    @cached_property
    def routines(self) -> list[Owner]:
        """Every function, function column and derived value, after those that it calls."""

        def called(owner: Owner) -> Iterator[Owner]:
            return iter(owners_in(self.uses(owner), "routine"))

        return [it for group in components(owners_in(self.code, "routine"), called) for it in group]

    def effects(self, routine: Owner) -> s.Effects:
        """As the checker found them."""
        if routine == CURRENT:
            return s.Effects(reads_state=True)
        if routine.section == "columns":
            table, _, column = routine.name.partition(".")
            return self.spec.tables[table].functions[column].effects
        if routine.section == "derived":
            return self.spec.derived[routine.name].effects
        return self.spec.functions[routine.name].effects

    def facts(self, code: object) -> Facts:
        """Of code or of an owner, with all that it uses."""
        if isinstance(code, Owner):
            return self._facts_of(code)
        return _union([_own_facts(code), *map(self._facts_of, self.used_in(code))])

    def _facts_of(self, owner: Owner) -> Facts:
        def unknown(user: Owner) -> Iterator[Owner]:
            return (it for it in self.uses(user) if it not in self._facts)

        if owner not in self._facts:
            # A cell may read another of its column, so owners can use each other.
            for group in components([owner], unknown):
                used = {it for user in group for it in self.uses(user)}.difference(group)
                own = [_own_facts(self.code.get(user)) for user in group]
                facts = _union([*own, *(self._facts[it] for it in used)])
                self._facts.update(dict.fromkeys(group, facts))
        return self._facts[owner]

    def changed_by(self, code: object) -> frozenset[str]:
        """Its own locals and the state that code may change. Statements' answers are kept."""
        if isinstance(code, c.Statement) and id(code) in self._changed:
            return self._changed[id(code)][1]
        names: set[str] = set()
        pending: list[Any] = [code]
        while pending:
            node = pending.pop()
            if isinstance(node, c.Statement) and node is not code:
                names |= self.changed_by(node)
                continue
            roots = map(c.place_root, places_written(node))
            names.update(it.name for it in roots if isinstance(it, c.LocalRef | c.StateRef))
            if routine := routine_called(node):
                names |= self._facts_of(routine).writes
            pending += children(node)
        if isinstance(code, c.Statement):
            self._changed[id(code)] = code, frozenset(names)
        return frozenset(names)

    def is_constant(self, expr: c.Expr) -> bool:
        """Whether an expression has the same value wherever and whenever it runs."""
        bound: set[str | None] = set()
        read: set[str] = set()
        for node in c.walk(expr):
            if isinstance(node, _VARYING):
                return False
            if isinstance(node, c.ForClause):
                bound |= {node.name, node.index}
            elif isinstance(node, c.LocalRef):
                read.add(node.name)
            elif (routine := routine_called(node)) and not self.effects(routine).constant:
                return False
        return read <= bound

    def types_in(self, type_: t.Type) -> set[t.Type]:
        """The type, and every type inside it."""
        found: set[t.Type] = set()
        pending = [type_]
        while pending:
            type_ = pending.pop()
            if type_ not in found:
                found.add(type_)
                match type_:
                    case t.ListType(inner) | t.MapType(_, inner):
                        pending.append(inner)
                    case t.RecordType(name):
                        pending += [field.type for field in self.spec.records[name].fields.values()]
        return found


def _own_facts(code: object) -> Facts:
    found: dict[str, set[str]] = {name: set() for name in Facts._fields}
    overwritten = None
    for node in c.walk(code):
        match node:
            case c.StateRef():
                found["state"].add(node.name)
                if node is not overwritten:
                    found["reads"].add(node.name)
            case c.RunRef():
                found["run"].update(
                    (node.name, "questions") if node.name == "mover" else [node.name]
                )
            case c.ParamRef():
                found["params"].add(node.name)
            case c.CellOf():
                found["cells"].add(f"{node.table}.{node.column}")
            case c.Draw(stream=stream) | c.Intrinsic(stream=str(stream)):
                found["streams"].add(stream)
            case c.Emit():
                found["events"].add(node.event)
            case c.Ask():
                found["asks"].add(node.question)
            case c.Asking() | c.AskedValue():
                found["run"].add("questions")
        # The walk gives an assignment's target straight after the assignment.
        overwritten = node.target if isinstance(node, c.Assign) and node.operator == "=" else None
        for root in map(c.place_root, places_written(node)):
            if isinstance(root, c.StateRef):
                found["writes"].add(root.name)
    return Facts(*map(frozenset, found.values()))
