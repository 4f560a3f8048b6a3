"""Every edit of a spec."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Set
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from .._analysis import Analysis, Owner, Site, owner_used, owners_in, rewrite, sites
from .._model import code as c, types as t
from .._model.frozen import Frozen
from .._model.spec import CheckedSpec
from .._spans import span_of
from .._spelling import lines_of, spell
from . import operators, settings, slips
from .additions import Additions, bounds_on
from .alike import Alike, Spot
from .blocks import Blocks, Move, acts, place_in_block
from .data import with_stop, with_swapped
from .draft import Draft
from .edit import KINDS, Edit, Kind, near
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
        self.lines: dict[str, list[Spot]] = {}
        """The sites, by their pointers."""
        for each in self._sites:
            self.lines.setdefault(each[2].at, []).append(each)
        self._names = Names(analysis)
        self._blocks = Blocks(analysis)
        self._additions = Additions(analysis, self._names, self._blocks)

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
            yield from settings.cells(self._spec, self._code)
        elif kind == "param":
            yield from settings.params(self._spec, self._code)
        elif kind == "order":
            yield from self._swapped_items()
        elif kind == "slip":
            yield from self._all_lone_draws()
            yield from self._stops()
        elif kind == "mix-up":
            yield from settings.swapped_cells(self._spec, self._code)
            yield from settings.swapped_columns(self._spec, self._code)

    def _edits_at(self, kind: Kind, owner: Owner, root: Any, site: Site) -> Iterator[Edit]:
        node, edit = site.node, partial(self._edit, kind, owner, site)
        if kind == "constant" and (value := value_of(node)) is not None:
            yield from near(value, lambda it: edit(constant(it)))
        elif kind == "name":
            yield from map(edit, self._names.others(owner, root, site))
        elif kind == "mix-up":
            yield from map(edit, self._names.borrowed(owner, root, site))
            yield from map(edit, self._names.of_the_same_thing(owner, site))
            for new, words in slips.swapped_items(self._spec, site):
                yield edit(new)._replace(words=f"plays as if `{self._text(node)}` {words}")
        elif kind == "shared":
            yield from map(self._shared, self._alike.edits((owner, root, site)))
        elif kind == "addition":
            yield from self._added(owner, root, site, edit)
        elif kind == "statement" and isinstance(node, c.Statement):
            if (left := self._blocks.left_by_dropping(owner, root, site)) is not None:
                yield edit(left)._replace(after="")
        elif kind == "order" and isinstance(node, c.Statement):
            yield from (self._move(kind, owner, site, it) for it in self._blocks.swaps(root, site))
        elif kind == "slip" and isinstance(node, c.Statement):
            moves = self._blocks.far_moves(root, site)
            yield from (self._move(kind, owner, site, it) for it in moves)
            yield from self._nestings(owner, root, site, node)
            yield from map(edit, slips.other_sums(self.analysis, node))
            for line in slips.removing_all(self._spec, node):
                yield edit(line)._replace(
                    words=f"plays as if `{self._text(node)}` took every match"
                )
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

    @cached_property
    def _alike(self) -> Alike:
        return Alike(self._sites, self._edits_at)

    def _shared(self, parts: tuple[Edit, ...]) -> Edit:
        changes = {id(it.site.node): it.new for it in parts if it.site}
        apply = partial(_replaced, self._spec, {it.owner for it in parts if it.owner}, changes)
        first = parts[0]._replace(value=None, with_value=None, holding=None)
        return first._replace(kind="shared", apply=apply, parts=parts)

    def _added(
        self, owner: Owner, root: Any, site: Site, edit: Callable[[Any], Edit]
    ) -> Iterator[Edit]:
        for held in bounds_on(self.analysis, site.node):
            yield from near(0, partial(_holding, edit, held), holding=held)
        for new, text, words in self._additions.at(owner, root, site):
            made = edit(new)
            yield made._replace(after=text, words=f"plays as if {words}") if text else made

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
        for even in slips.halves_to_even(node):
            words = f"rounds `{self._text(node)}` to the nearest int, and halves to the even one"
            yield edit(even)._replace(words=words)
        for last in slips.last_match(node):
            yield edit(last)._replace(words=f"plays as if `{self._text(node)}` gave the last match")
        if isinstance(node, c.ParamRef):
            usual = self._spec.params[node.name].value
            yield from map(edit, map(constant, (usual, not usual)[: 1 + (node.type == t.BOOL)]))
        if isinstance(node, c.Expr) and slips.can_be_off(site) and not acts(self.analysis, node):
            off = partial(slips.off_by, node)
            yield from near(0, partial(_holding, edit, off), holding=off)
            if not isinstance(node, c.Arithmetic | c.ListMethod):
                usual = self._spec.params[node.name].value if isinstance(node, c.ParamRef) else 0
                yield from near(usual, lambda it: edit(constant(it)))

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
        apply = partial(_replaced, self._spec, {owner}, changes)
        after = "" if isinstance(new, tuple) else _spelled(new)
        edit = Edit(kind, owner, at, self._text(node), after, apply, None, offset)
        return edit._replace(site=site, new=new, others=others)

    def _text(self, node: Frozen) -> str:
        span = None if self._spec.edited else span_of(self._spec, node)
        return span.text if span and "\n" not in span.text else _spelled(node)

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


def _holding(edit: Callable[[Any], Edit], held: Callable[[c.Expr], Any], value: int) -> Edit:
    return edit(held(constant(value)))


def _reordering(edit: Edit) -> Edit:
    return edit._replace(words=f"plays as if the order of `{edit.before}` were `{edit.after}`")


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


def _replaced(spec: CheckedSpec, owners: Set[Owner], replacements: dict[int, Any]) -> CheckedSpec:
    """Nodes are told by identity, as equal ones may stand in many places."""

    def change(visited: Owner, root: Any) -> Any:
        return rewrite(root, lambda it: replacements.get(id(it))) if visited in owners else root

    draft = Draft(spec)
    draft.change_code(change, {it.section for it in owners})
    return draft.done()
