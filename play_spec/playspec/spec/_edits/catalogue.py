"""Every edit of a spec."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from .._analysis import Analysis, Owner, Site, owner_used, owners_in, rewrite, sites
from .._limits import MAX_INT
from .._model import code as c, types as t
from .._model.frozen import Frozen
from .._model.spec import CheckedSpec
from .._spans import span_of
from .._spelling import lines_of, spell
from . import operators, slips
from .blocks import Blocks, Move, place_in_block
from .data import cell_at, with_cells, with_param, with_stop, with_swapped
from .draft import Draft
from .edit import KINDS, Edit, Kind
from .names import Names
from .nesting import nestings
from .nodes import constant, value_of

_EDITABLE = ("constant", "routine", "step", "guard", "player")
_LONE = "when its range holds one value"


def rules_of_play(analysis: Analysis) -> set[Owner]:
    """The code that decides how a run goes and what its digest says. Invariants only watch it."""
    roots = owners_in(analysis.code, "step", "guard")
    roots += [it for it in analysis.code if it.section in ("starts", "current", "digest")]
    return analysis.reached(it for it in roots if it.section != "invariants")


def edits_of(
    spec: CheckedSpec, owners: Collection[Owner] | None = None, kinds: Collection[Kind] = KINDS
) -> Iterator[Edit]:
    """The edits of these owners' own code (else of `rules_of_play`), and of the params it reads.

    They come simplest first, always in the same order, and each gives a valid spec. Its params may
    still fail to bind, as when a divisor in a cell becomes 0.
    """
    catalogue = Catalogue(spec, owners)
    for kind in KINDS:
        if kind in kinds:
            yield from catalogue.edits(kind)


class Catalogue:
    def __init__(self, spec: CheckedSpec, owners: Collection[Owner] | None = None) -> None:
        self._spec = spec
        self.analysis = analysis = Analysis(spec)
        chosen = rules_of_play(analysis) if owners is None else owners
        has_digest = "digest" in spec.flattened
        self._code = {
            owner: roots
            for owner, roots in analysis.code.items()
            if owner in chosen
            and (owner.role in _EDITABLE or (owner.section == "digest" and has_digest))
        }
        self._sites = [
            (owner, root, site)
            for owner, roots in self._code.items()
            for root in roots
            for site in sites(root)
            if not _is_left_alone(owner, site) and not _keeps_a_secret(analysis, owner, site)
        ]
        self.lines: dict[str, list[tuple[Owner, Any, Site]]] = {}
        """The sites, by their pointers."""
        for each in self._sites:
            self.lines.setdefault(each[2].at, []).append(each)
        self._names = Names(analysis)
        self._blocks = Blocks(analysis)

    @cached_property
    def readers(self) -> defaultdict[str, set[str]]:
        """The lines that use each name. A column is `Card.cost`, and a record's field `.hp`."""
        readers = defaultdict[str, set[str]](set)
        for _, _, site in self._sites:
            if isinstance(site.node, c.ParamRef | c.StateRef):
                readers[site.node.name].add(site.at)
            elif isinstance(site.node, c.FieldOf):
                readers[f".{site.node.name}"].add(site.at)
            elif used := owner_used(site.node):
                readers[used.name].add(site.at)
        return readers

    def edits(self, kind: Kind) -> Iterator[Edit]:
        for line in self._sites:
            yield from self._edits_at(kind, *line)
        yield from self.beyond_lines(kind)

    def in_line(self, kind: Kind, at: str) -> Iterator[Edit]:
        for line in self.lines.get(at, ()):
            yield from self._edits_at(kind, *line)

    def beyond_lines(self, kind: Kind) -> Iterator[Edit]:
        """The edits that belong to no one line of code."""
        if kind == "cell":
            yield from self._cells()
        elif kind == "param":
            yield from self._params()
        elif kind == "order":
            yield from self._swapped_items()
        elif kind == "slip":
            yield from self._all_lone_draws()
            yield from self._stops()

    def _edits_at(self, kind: Kind, owner: Owner, root: Any, site: Site) -> Iterator[Edit]:
        node, edit = site.node, partial(self._edit, kind, owner, site)
        if kind == "constant" and (value := value_of(node)) is not None:
            yield from _near(value, lambda it: edit(constant(it)))
        elif kind == "name":
            yield from map(edit, self._names.others(owner, root, site))
        elif kind == "mix-up":
            yield from map(edit, self._names.borrowed(owner, root, site))
        elif kind == "statement" and isinstance(node, c.Statement):
            if (left := self._blocks.left_by_dropping(owner, root, site)) is not None:
                yield edit(left)._replace(after="")
        elif kind == "order" and isinstance(node, c.Statement):
            yield from (self._move(kind, owner, site, it) for it in self._blocks.swaps(root, site))
        elif kind == "slip" and isinstance(node, c.Statement):
            moves = self._blocks.far_moves(root, site)
            yield from (self._move(kind, owner, site, it) for it in moves)
            yield from self._nestings(owner, root, site, node)
            yield from map(edit, slips.floored(node))
        elif kind == "slip":
            yield from self._slips(site, edit)
            if owner.section == "goals":
                yield from self._in_one_copy(owner, root, site)
        else:
            yield from map(edit, operators.variants(kind, self._spec, site))

    def _move(self, kind: Kind, owner: Owner, site: Site, move: Move) -> Edit:
        before, after = ("; ".join(map(self._text, it)) for it in (move.lines, move.moved))
        (_, new), other = move.changes()
        edit = self._edit(kind, owner, site, new, other)
        return _reordering(edit._replace(before=before, after=after, offset=None))

    def _nestings(self, owner: Owner, root: Any, site: Site, node: c.Statement) -> Iterator[Edit]:
        block, index = place_in_block(root, site)
        after = next(iter(block[index + 1 :]), None)
        for it in nestings(node, after):
            others = [(after, ())] if after and it.takes_next else []
            line = it.line
            text = (
                f"elif {spell(line.condition)}" if isinstance(line, c.Branch) else self._text(line)
            )
            yield self._edit("slip", owner, site, it.new, *others)._replace(
                at=line.at,
                before=text,
                after=f"as if it {it.words}",
                offset=None,
                words=f"plays as if `{text}` {it.words}",
            )

    def _in_one_copy(self, owner: Owner, root: Any, site: Site) -> Iterator[Edit]:
        """Many ports try the goals after setup in other code, or not at all."""
        if not isinstance(old := site.node, c.Expr):
            return
        kinds: tuple[Kind, ...] = ("constant", "comparison", "negation", "clause", "operator")
        news = [it.new for kind in kinds for it in self._edits_at(kind, owner, root, site)]
        for new in news + [constant(False)] * operators.is_condition(site):
            for sides, when in (((old, new), "once setup is over"), ((new, old), "in setup only")):
                edit = self._edit("slip", owner, site, slips.after_setup(*sides))
                change = f"`{edit.before}` were `{spell(new)}`"
                yield edit._replace(words=f"plays as if {change}, {when}")

    def _slips(self, site: Site, edit: Callable[[c.Expr], Edit]) -> Iterator[Edit]:
        yield from map(edit, slips.slips(site))
        node = site.node
        if skipping := self._skipping(node):
            yield edit(skipping)._replace(words=f"skips the draw `{self._text(node)}` {_LONE}")
        if isinstance(node, c.Expr) and slips.can_be_off(site):
            off = partial(slips.off_by, node)
            yield from _near(0, lambda it: edit(off(constant(it))), holding=off)
            if not isinstance(node, c.Arithmetic | c.ListMethod):
                usual = self._spec.params[node.name].value if isinstance(node, c.ParamRef) else 0
                yield from _near(usual, lambda it: edit(constant(it)))

    def _skipping(self, node: Frozen) -> c.Expr | None:
        """The test reads the draw's arguments again, so they must not draw."""
        is_plain = isinstance(node, c.Draw) and not self.analysis.facts(node.args).streams
        return slips.without_lone_draw(node) if is_plain else None

    def _all_lone_draws(self) -> Iterator[Edit]:
        draws = [(owner, site) for owner, _, site in self._sites if self._skipping(site.node)]

        def apply() -> CheckedSpec:
            draft = Draft(self._spec)
            draft.change_code(
                lambda owner, root: rewrite(root, self._skipping) if owner in self._code else root
            )
            return draft.done()

        for owner, site in draws[:1] if draws[1:] else ():
            edit = self._edit("slip", owner, site, self._skipping(site.node))
            yield edit._replace(apply=apply, site=None, words=f"skips every draw {_LONE}")

    def _stops(self) -> Iterator[Edit]:
        for index, rule in enumerate(self._spec.rules):
            if (owner := Owner("rules", rule.id)) in self._code:
                before, after = (
                    f"stop: {spell(constant(it))}" for it in (rule.stop, not rule.stop)
                )
                apply = partial(with_stop, self._spec, index, stop=not rule.stop)
                yield Edit("slip", owner, rule.at, before, after, apply)

    def _edit(
        self, kind: Kind, owner: Owner, site: Site, new: Any, *others: tuple[c.Statement, Any]
    ) -> Edit:
        node = site.node
        span = None if self._spec.edited else span_of(self._spec, node)
        at = site.at
        offset = span.start.offset if span and span.start.at == at else None
        changes = {id(old): it for old, it in ((node, new), *others)}
        apply = partial(_replaced, self._spec, owner, changes)
        after = "" if isinstance(new, tuple) else _spelled(new)
        edit = Edit(kind, owner, at, self._text(node), after, apply, None, offset)
        return edit._replace(site=site, new=new, others=others)

    def _text(self, node: Frozen) -> str:
        span = None if self._spec.edited else span_of(self._spec, node)
        return span.text if span and "\n" not in span.text else _spelled(node)

    def _cells(self) -> Iterator[Edit]:
        spec = self._spec
        for owner in self._code:
            if owner.section != "cells":
                continue
            table, _, column = owner.name.partition(".")
            for index, cell in enumerate(spec.tables[table].columns[column].cells):
                if (value := value_of(cell.expr)) is not None:
                    name = f"{table}.{spec.tables[table].rows[index]}.{column}"
                    at = cell_at(spec, table, index, column)
                    yield from _near(value, partial(self._setting, owner, at, name, value))

    def _params(self) -> Iterator[Edit]:
        read = {node.name for node in c.walk(self._code) if isinstance(node, c.ParamRef)}
        for name, param in self._spec.params.items():
            least = -MAX_INT if param.min is None else param.min
            most = MAX_INT if param.max is None else param.max
            if name in read:
                edit = partial(self._setting, None, param.at, name, param.value)
                yield from _near(param.value, edit, least, most)

    def _setting(self, column: Owner | None, at: str, name: str, old: int, new: int) -> Edit:
        """Of a cell or, without a column, of a param."""

        def apply() -> CheckedSpec:
            spec = self._spec
            return with_cells(spec, {name: new}) if column else with_param(spec, name, new)

        before, after = spell(constant(old)), spell(constant(new))
        kind: Kind = "cell" if column else "param"
        return Edit(kind, column, at, before, after, apply, name, new=constant(new))

    def _swapped_items(self) -> Iterator[Edit]:
        for section in ("rules", "goals"):
            for index, pair in enumerate(pairwise(getattr(self._spec, section))):
                ids = [item.id for item in pair]
                if owner := next(
                    (o for it in ids if (o := Owner(section, it)) in self._code), None
                ):
                    apply = partial(with_swapped, self._spec, section, index)
                    before, after = ", ".join(ids), ", ".join(ids[::-1])
                    yield _reordering(Edit("order", owner, pair[0].at, before, after, apply))


def _reordering(edit: Edit) -> Edit:
    return edit._replace(words=f"plays as if the order of `{edit.before}` were `{edit.after}`")


def _near(
    value: int,
    edit: Callable[[int], Edit],
    least: int = -MAX_INT,
    most: int = MAX_INT,
    holding: Callable[[c.Expr], c.Expr] = lambda it: it,
) -> Iterator[Edit]:
    """A bool's opposite, or an int's two neighbours."""

    def with_value(new: int) -> Edit:
        if not least <= new <= most:
            raise ValueError(f"{new} is outside {least} to {most}")
        return edit(new)._replace(value=value, with_value=with_value, holding=holding)

    if isinstance(value, bool):
        yield edit(not value)
    else:
        yield from (with_value(new) for new in (value + 1, value - 1) if least <= new <= most)


def _is_left_alone(owner: Owner, site: Site) -> bool:
    node, outer = site.node, site.outer
    if isinstance(outer, c.Negate):
        return value_of(outer) is not None
    if isinstance(outer, c.While):
        # A limit is only a safeguard, and `while true` may be what makes a function return.
        return isinstance(node, c.Literal)
    if isinstance(outer, c.Formula) and owner.section == "cells":
        return value_of(node) is not None
    # A map's entries that are not written take the type's default, which no spec can change.
    inner = node
    for holder in site.ancestors():
        if isinstance(holder, c.MapLiteral) and inner is holder.fill:
            return True
        inner = holder
    return isinstance(node, c.Expr) and node.type == t.REAL


def _keeps_a_secret(analysis: Analysis, owner: Owner, site: Site) -> bool:
    """The `me` of `hands[me]`, in code that may not read another seat's item."""
    match site.outer:
        case c.ItemOf(items=c.StateRef(name=name), index=c.RunRef(name="me") as index):
            if site.node is index and analysis.spec.variables[name].own:
                if owner.role == "routine":
                    return not analysis.effects(owner).reads_hidden
                return owner.role in ("guard", "player")
    return False


def _spelled(node: Frozen) -> str:
    if isinstance(node, c.Statement):
        return lines_of((node,))[0].text
    assert isinstance(node, c.Expr)
    return spell(node)


def _replaced(spec: CheckedSpec, owner: Owner, replacements: dict[int, Any]) -> CheckedSpec:
    """Nodes are told by identity, as equal ones may stand in many places."""

    def change(visited: Owner, root: Any) -> Any:
        return rewrite(root, lambda it: replacements.get(id(it))) if visited == owner else root

    draft = Draft(spec)
    draft.change_code(change, [owner.section])
    return draft.done()
