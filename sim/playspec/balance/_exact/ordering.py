"""Lists whose order need not tell states apart.

A pile is a list whose order nothing reads, so it is kept sorted. A deck is a shuffled list that
is read a place at a time, so each place gets its item only when it is read. A hand is a slice of
a fresh shuffle whose order nothing reads, so it is dealt as a multiset.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from playspec.balance._exact.cards import holds_cards
from playspec.balance._exact.uses import Uses
from playspec.spec._shared import (
    Owner,
    Site,
    Verb,
    children,
    code as c,
    routine_called,
    types as t,
    walk,
)

Deck: TypeAlias = tuple[Owner | None, str]
"""A local of that owner, or state."""

IGNORE_ORDER = ("len", "sum", "min", "max", "any", "all", "sorted", "count")
PEEKS = ("first", "last", "slice")
_DEEPEST_CALL = 8


class Ordering:
    """With `player_sees`, a list that is not hidden is in plain view, so it cannot be a deck.

    With `every_action`, only the set of a state's actions matters, so a verb that takes any item
    of a list does not read its order.

    A loop that adds up a list gives the same in any order, unless two items fault in different
    ways. `faults_in_order` has the pointers where that could happen, and `loops_read_order`
    takes no such risk.
    """

    def __init__(
        self,
        uses: Uses,
        player_sees: bool,
        every_action: bool = False,
        loops_read_order: bool = False,
    ) -> None:
        self._uses = uses
        self._loops_read_order = loops_read_order
        self._loops: list[Site] = []
        verbs = uses.spec.verbs.values() if every_action else ()
        self._choices = {id(it.parent) for verb in verbs for it in _free_choices(uses, verb)}
        state = uses.spec.state
        self.piles = {name for name, it in state.items() if isinstance(it.type, t.ListType)}
        shuffled = {deck for site in uses.shuffles if (deck := _shuffled_into(uses, site))}
        self.piles -= {name for owner, name in shuffled if owner is None}
        while ordered := {
            it for it in self.piles if not all(map(self._suits_pile, uses.state[it]))
        }:
            self.piles -= ordered
        self.faults_in_order: set[str] = set()
        for name in self.piles:
            self._accepts(self._suits_pile, uses.state[name])
        self.decks: set[Deck] = set()
        for owner, name in shuffled:
            sites = uses.locals[owner, name] if owner else uses.state[name]
            in_view = owner is None and player_sees and (state[name].own or not state[name].hidden)
            if not in_view and self._accepts(self._suits_deck, sites):
                self.decks.add((owner, name))
        slices = [site.parent for site in uses.shuffles if site.parent and _is_sliced(site)]
        self._hands = {id(it.node) for it in slices if self._accepts(self._ignores_order, [it])}

    def _accepts(self, suits: Callable[[Site], bool], sites: list[Site]) -> bool:
        """Whether all the sites suit. If so, notes where the loops that they lead to may fault."""
        self._loops.clear()
        if not all(map(suits, sites)):
            return False
        analysis = self._uses.analysis
        for loop in self._loops:
            line = next(it for it in (loop.node, *loop.ancestors()) if hasattr(it, "at"))
            called = [analysis.code[it] for it in analysis.reached(analysis.used_in(loop.node))]
            nodes = (line, *walk((loop.node, *called)))
            self.faults_in_order.update(it.at for it in nodes if hasattr(it, "at"))
        return True

    def is_hand(self, call: c.BuiltinCall) -> bool:
        """By identity, as an equal slice elsewhere may be read in order."""
        return id(call) in self._hands

    def _suits_pile(self, site: Site) -> bool:
        if id(site.parent) in self._choices:
            return True
        match site.outer:
            case c.ListMethod(target=target, method=method) if target is site.node:
                return method not in ("pop", "take")
            case c.Assign(target=target) if target is site.node:
                return True
        return self._ignores_order(site)

    def _suits_deck(self, site: Site) -> bool:
        node = site.node
        if not isinstance(node, c.Expr) or not holds_cards(self._uses.spec, node.type):
            return False
        uses = self._uses
        in_step = isinstance(node, c.LocalRef) or uses.owner(site) not in uses.between_steps
        match site.outer:
            case c.ListMethod(target=target, method=method) if target is node:
                return method != "remove"
            case c.Assign(target=target) | c.Draw(method="bag", args=[target, _]) if target is node:
                return True
            case c.ItemOf():
                return in_step and not _is_assigned_into(site)
            case c.BuiltinCall(name=name) if name in PEEKS:
                return in_step
        return self._ignores_order(site)

    def _ignores_order(self, site: Site, depth: int = _DEEPEST_CALL) -> bool:
        """Whether the list at this site would do the same in any order."""
        node, parent = site.node, site.parent
        if parent is None or depth == 0:
            return False
        match parent.node:
            case c.Concat() | c.BuiltinCall(name="unique" | "reversed"):
                return self._ignores_order(parent, depth)
            case c.BuiltinCall(name=name, args=args):
                return name in IGNORE_ORDER and args[0] is node
            case c.Draw(method=method):
                return method in ("shuffle", "pick")
            case c.Comparison(rest=[("in" | "not in", items)]):
                return items is node
            case c.Comparison(first=left, rest=[(_, right)]):
                return any(isinstance(it, c.ListLiteral) and not it.items for it in (left, right))
            case c.ForClause(index=None) if parent.parent and not self._loops_read_order:
                self._loops.append(parent.parent)
                return self._ignores_order(parent.parent, depth)
            case c.For(index=None, body=body) if not self._loops_read_order:
                self._loops.append(parent)
                return self._commutes(body)
            case c.Assign(target=c.StateRef(name=name)):
                return name in self.piles
            case c.ListMethod(target=c.StateRef(name=name), method="extend"):
                return name in self.piles
            case c.Let(name=name):
                sites = self._uses.locals[self._uses.owner(site), name]
                return all(self._ignores_order(it, depth - 1) for it in sites)
            case c.FunctionCall(name=name, args=args):
                taken = zip(self._uses.spec.functions[name].args, args, strict=True)
                names = [argument.name for argument, given in taken if given is node]
                function = Owner("functions", name)
                sites = [it for local in names for it in self._uses.locals[function, local]]
                return all(self._ignores_order(it, depth - 1) for it in sites)
        if (readers := self._uses.readers(site)) is not None:
            return all(self._ignores_order(it, depth - 1) for it in readers)
        return self._uses.only_shown(site)

    def _commutes(self, body: c.Block) -> bool:
        """Whether a loop's passes only add to locals, or raise flags, that they do not read."""
        nodes = list(walk(body))
        writes = [node for node in nodes if isinstance(node, c.Assign)]
        for node in nodes:
            if isinstance(node, c.Statement) and not isinstance(node, c.Assign | c.If | c.Let):
                return False
            if isinstance(node, c.ListMethod | c.Draw) or not self._is_pure(node):
                return False
        for write in writes:
            adds = write.operator in ("+=", "-=") and write.target.type == t.INT
            flags = write.operator == "=" and write.value == c.Literal(t.BOOL, True)
            written = sum(it.target == write.target for it in writes)
            unread = nodes.count(write.target) == written
            if not (isinstance(write.target, c.LocalRef) and (adds or flags) and unread):
                return False
        return True

    def _is_pure(self, node: object) -> bool:
        routine = routine_called(node)
        return routine is None or self._uses.analysis.effects(routine).pure


def _free_choices(uses: Uses, verb: Verb) -> Iterator[Site]:
    """The uses of each argument that ranges over a list's places, and only fetches that item."""
    for argument in verb.args:
        match argument.source.expr:
            case c.BuiltinCall(_, "range", [c.BuiltinCall(_, "len", [c.StateRef() as items])]):
                owners = Owner("guards", verb.name), Owner("verbs", verb.name)
                sites = [it for owner in owners for it in uses.locals[owner, argument.name]]
                place = c.LocalRef(t.INT, argument.name)
                fetches = (
                    c.ItemOf(_item_type(items), items, place),
                    c.ListMethod(_item_type(items), items, "take", (place,)),
                )
                if all(it.outer in fetches for it in sites) and _fetches_first(
                    uses, verb.body, items.name, place, fetches[1]
                ):
                    yield from sites


def _item_type(items: c.Expr) -> t.Type:
    assert isinstance(items.type, t.ListType)
    return items.type.item


def _fetches_first(uses: Uses, body: c.Block, items: str, place: c.Expr, take: c.Expr) -> bool:
    """Whether the place is not used once the list has changed."""
    for position, statement in enumerate(body):
        if items in uses.analysis.changed_by(statement):
            only_takes = isinstance(statement, c.Let | c.Perform) and take in children(statement)
            return place not in walk(body[position + only_takes :])
    return True


def _is_sliced(site: Site) -> bool:
    is_shuffle = isinstance(site.node, c.Draw) and site.node.method == "shuffle"
    return is_shuffle and isinstance(site.outer, c.BuiltinCall) and site.outer.name == "slice"


def _is_assigned_into(site: Site) -> bool:
    while site.parent and isinstance(site.outer, c.ItemOf | c.FieldOf):
        site = site.parent
    return isinstance(site.outer, c.Assign) and site.outer.target is site.node


def _shuffled_into(uses: Uses, site: Site) -> Deck | None:
    draw = site.node
    assert isinstance(draw, c.Draw)
    if draw.method == "bag":
        return (None, draw.args[0].name) if isinstance(draw.args[0], c.StateRef) else None
    if not holds_cards(uses.spec, draw.type):
        return None
    match site.outer:
        case c.Assign(target=c.StateRef(name=name), operator="="):
            return None, name
        case c.Let(name=name) | c.Assign(target=c.LocalRef(name=name), operator="="):
            return uses.owner(site), name
    return None
