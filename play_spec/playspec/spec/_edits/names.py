"""Other names that could stand in a name's place, and leave the spec valid."""

import operator
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from .._analysis import Analysis, Owner, Site, owners_in
from .._check.world import RUN_VALUES
from .._model import code as c, sections as s, types as t
from .._model.frozen import Frozen
from .blocks import acts, place_in_block, signature_of
from .nodes import is_written, row_literal

VALUES = (c.LocalRef, c.ParamRef, c.StateRef, c.DerivedRef, c.RunRef)
PARTS = (c.CellOf, c.FieldOf, c.ItemOf, c.EntryOf)


def _within(effects: s.Effects, allowed: s.Effects) -> bool:
    return all(map(bool.__le__, effects.field_values(), allowed.field_values()))


def _types(args: Sequence[s.Argument]) -> list[t.Type]:
    return [arg.type for arg in args]


class Names:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._spec = analysis.spec
        self._reached: dict[Owner, set[Owner]] = {}

    @cached_property
    def _at_binding(self) -> set[Owner]:
        """Code that constants run. A new use there could upset their order."""
        fixed = [Owner("derived", it.name) for it in self._spec.constants if it.kind == "derived"]
        return self._analysis.reached([*owners_in(self._analysis.code, "constant"), *fixed])

    @cached_property
    def _redealt(self) -> frozenset[str]:
        """`redeal` may change only what is hidden, through any function."""
        return self._analysis.facts(Owner("search", "")).writes

    def others(self, owner: Owner, root: Any, site: Site) -> Iterator[Frozen]:
        if isinstance(node := site.node, VALUES):
            values = (
                self._places(root, site) if is_written(site) else self.values(owner, root, site)
            )
            return (it for it in values if it.type == node.type and it != node)
        return (it for it in self._members(owner, site) if it != node)

    def borrowed(self, owner: Owner, root: Any, site: Site) -> Iterator[c.Expr]:
        """For a number, name, field or cell: what its block reads elsewhere, of another form."""
        node = site.node
        if not isinstance(node, (c.Literal, *VALUES, *PARTS)) or is_written(site):
            return
        known = {it for it in self.values(owner, root, site) if isinstance(it, c.LocalRef)}
        seen = {node, *self.others(owner, root, site)}
        for it in c.walk(root):
            if isinstance(it, (*VALUES, *PARTS)) and it.type == node.type and it not in seen:
                seen.add(it)
                parts = list(c.walk(it))
                is_plain = all(
                    isinstance(p, (c.Literal, c.RowLiteral, *VALUES, *PARTS)) for p in parts
                )
                if is_plain and known.issuperset(p for p in parts if isinstance(p, c.LocalRef)):
                    yield it

    def of_the_same_thing(self, owner: Owner, site: Site) -> Iterator[c.Expr]:
        """A base value and a present one: `unit.kind.health` and `unit.hp`, or `cost(item)`."""
        spec = self._spec
        if is_written(site) or owner in self._at_binding:
            return
        match node := site.node:
            case c.FieldOf(record=thing):
                parts = self._parts(thing, node.type)
                yield from (it for it in parts if isinstance(it, c.CellOf))
            case c.FunctionCall(args=args) if not acts(self._analysis, node):
                yield from (it for arg in args for it in self._parts(arg, node.type))
            case c.CellOf(row=c.FieldOf(record=c.Expr(type=t.RecordType(record)) as thing)):
                fields = spec.records[record].fields.values()
                yield from (
                    c.FieldOf(it.type, thing, it.name) for it in fields if it.type == node.type
                )

    def _parts(self, thing: c.Expr, wanted: t.Type) -> Iterator[c.Expr]:
        """Those of this type among the thing itself, its cells, its fields, and their cells."""
        if thing.type == wanted:
            yield thing
        elif isinstance(thing.type, t.RowType):
            for column in self._spec.tables[thing.type.table].columns.values():
                if column.type == wanted:
                    yield c.CellOf(wanted, thing, thing.type.table, column.name)
        elif isinstance(thing.type, t.RecordType):
            for field in self._spec.records[thing.type.record].fields.values():
                if not isinstance(field.type, t.RecordType):
                    yield from self._parts(c.FieldOf(field.type, thing, field.name), wanted)

    def _members(self, owner: Owner, site: Site) -> Iterator[Frozen]:
        spec, may_use = self._spec, owner not in self._at_binding
        match node := site.node:
            case c.RowLiteral(table=table) if may_use or not isinstance(site.outer, c.CellOf):
                rows = spec.tables[table].rows
                yield from (row_literal(table, rows, index) for index in range(len(rows)))
            case c.CellOf() if may_use:
                columns = spec.tables[node.table].columns.values()
                yield from (node.replace(column=it.name) for it in columns if it.type == node.type)
            case c.FieldOf(record=c.Expr(type=t.RecordType(record))):
                fields = spec.records[record].fields.values()
                yield from (node.replace(name=it.name) for it in fields if it.type == node.type)
            case c.Draw() if node.stream != "policy":
                yield from (node.replace(stream=stream) for stream in spec.streams)
            case c.Emit():
                wanted = _types(spec.feedback[node.event].args)
                events = (it for it in spec.feedback.values() if _types(it.args) == wanted)
                yield from (node.replace(event=it.name) for it in events)
            case c.FunctionCall() if may_use:
                old = spec.functions[node.name]
                for name, new in spec.functions.items():
                    fits = (_types(new.args), new.returns) == (_types(old.args), old.returns)
                    if fits and self._can_use(owner, Owner("functions", name), old.effects):
                        yield node.replace(name=name)

    def _can_use(self, owner: Owner, routine: Owner, allowed: s.Effects) -> bool:
        effects = self._analysis.effects(routine)
        if not _within(effects, allowed) or (
            effects.draws and effects.draws_policy < allowed.draws_policy
        ):
            return False
        # `current` may not read `mover`, and only the checker knows who else runs under it.
        if "mover" in self._analysis.facts(routine).run and owner.role == "routine":
            return False
        if routine not in self._reached:
            self._reached[routine] = self._analysis.reached([routine])
        return owner not in self._reached[routine]

    def _places(self, root: Any, site: Site) -> Iterator[c.Expr]:
        node = site.node
        if isinstance(node, c.StateRef):
            variables = self._spec.variables
            secret = variables[node.name].hidden
            fits = operator.eq if node.name in self._redealt else operator.le
            yield from (
                c.StateRef(it.type, it.name) for it in variables.values() if fits(it.hidden, secret)
            )
        else:
            yield from (c.LocalRef(it.type, it.name) for it in _lets(root, site))

    def values(self, owner: Owner, root: Any, site: Site) -> Iterator[c.Expr]:
        spec = self._spec
        named = [*self._arguments(owner, site), *_loop_variables(site), *_lets(root, site)]
        yield from (c.LocalRef(it.type, it.name) for it in named)
        yield from (c.ParamRef(it.type, it.name) for it in spec.params.values())
        if owner in self._at_binding:
            return
        allowed = self._may_read(owner)
        if allowed.reads_state:
            for it in spec.variables.values():
                if it.hidden <= allowed.reads_hidden:
                    yield c.StateRef(it.type, it.name)
            yield from (c.RunRef(type_, name) for name, type_ in RUN_VALUES.items())
        for name, derived in spec.derived.items():
            if self._can_use(owner, Owner("derived", name), allowed):
                yield c.DerivedRef(derived.value.expr.type, name)

    def _may_read(self, owner: Owner) -> s.Effects:
        """A routine gets no new effect, since some caller might not be allowed it."""
        if owner.role == "routine":
            return self._analysis.effects(owner)
        seatless = owner.section in ("goals", "bounds", "invariants", "digest")
        return s.Effects(
            reads_state=True,
            reads_hidden=owner.role not in ("guard", "player"),
            reads_own=not seatless,
            reads_me=not seatless,
        )

    def _arguments(self, owner: Owner, site: Site) -> Iterator[s.Argument | s.VerbArgument]:
        spec = self._spec
        if signature := signature_of(spec, owner):
            yield from signature.args
        if owner.section in ("verbs", "guards", "otherwise"):
            question = spec.verbs[owner.name].question
            yield from question.given if question else ()
        if owner.section == "columns":
            yield s.Argument("self", t.RowType(owner.name.partition(".")[0]))
        elif owner.section in ("verbs", "guards"):
            around = [it.name for it in site.ancestors() if isinstance(it, s.VerbArgument)]
            for arg in spec.verbs[owner.name].args:
                if arg.name in around:
                    break
                yield arg
        for rule in site.ancestors():
            if isinstance(rule, s.Rule) and rule.on:
                yield from spec.feedback[rule.on].args


def _upwards(site: Site | None) -> Iterator[Site]:
    while site:
        yield site
        site = site.parent


def _lets(root: Any, site: Site) -> Iterator[c.Let]:
    for here in _upwards(site):
        if isinstance(here.node, c.Statement):
            block, index = place_in_block(root, here)
            yield from (it for it in block[:index] if isinstance(it, c.Let))


def _loop_variables(site: Site) -> Iterator[s.Argument]:
    loops: list[c.For | c.ForClause] = []
    for here in _upwards(site):
        if isinstance(here.outer, c.For) and isinstance(here.node, c.Statement):
            loops.append(here.outer)
        elif isinstance(here.outer, c.Comprehension):
            for clause in here.outer.clauses:
                if clause is here.node:
                    break
                if isinstance(clause, c.ForClause):
                    loops.append(clause)
    for loop in loops:
        if loop.index:
            yield s.Argument(loop.index, t.INT)
        if isinstance(loop.source.type, t.ListType):
            yield s.Argument(loop.name, loop.source.type.item)
