"""Lists whose order need not tell states apart.

A pile is a list whose order nothing reads, so it is kept sorted. A deck is a shuffled list that
is read a place at a time, so each place gets its item only when it is read. A hand is a slice of
a fresh shuffle whose order nothing reads, so it is dealt as a multiset.
"""

from typing import TypeAlias

from playspec.balance._exact.cards import holds_cards
from playspec.balance._exact.uses import Owner, Site, Uses
from playspec.sim._compiler.analysis import routine_called
from playspec.spec._model import code as c
from playspec.spec._model import types as t
from playspec.spec._model.spec import CheckedSpec

Deck: TypeAlias = tuple[Owner | None, str]
"""A local of that owner, or state."""

IGNORE_ORDER = ("len", "sum", "min", "max", "any", "all", "sorted", "count")
PEEKS = ("first", "last", "slice")
_DEEPEST_CALL = 8


class Ordering:
    """With `player_sees`, a list that is not hidden is in plain view, so it cannot be a deck."""

    def __init__(self, uses: Uses, player_sees: bool) -> None:
        self._uses = uses
        state = uses.spec.state
        self.piles = {name for name, it in state.items() if isinstance(it.type, t.ListType)}
        shuffled = {deck for site in uses.shuffles if (deck := _shuffled_into(uses.spec, site))}
        self.piles -= {name for owner, name in shuffled if owner is None}
        while ordered := {
            it for it in self.piles if not all(map(self._suits_pile, uses.state[it]))
        }:
            self.piles -= ordered
        self.decks: set[Deck] = set()
        for owner, name in shuffled:
            sites = uses.locals[owner, name] if owner else uses.state[name]
            in_view = owner is None and player_sees and not state[name].hidden
            if not in_view and all(map(self._suits_deck, sites)):
                self.decks.add((owner, name))
        slices = [site.parent for site in uses.shuffles if site.parent and _is_sliced(site)]
        self._hands = {id(it.node) for it in slices if self._ignores_order(it, _DEEPEST_CALL)}

    def is_hand(self, call: c.BuiltinCall) -> bool:
        """By identity, as an equal slice elsewhere may be read in order."""
        return id(call) in self._hands

    def _suits_pile(self, site: Site) -> bool:
        match site.outer:
            case c.ListMethod(target=target, method=method) if target is site.node:
                return method not in ("pop", "take")
            case c.Assign(target=target) if target is site.node:
                return True
        return self._ignores_order(site, _DEEPEST_CALL)

    def _suits_deck(self, site: Site) -> bool:
        node = site.node
        if not isinstance(node, c.Expr) or not holds_cards(self._uses.spec, node.type):
            return False
        in_step = isinstance(node, c.LocalRef) or site.owner not in self._uses.between_steps
        match site.outer:
            case c.ListMethod(target=target, method=method) if target is node:
                return method != "remove"
            case c.Assign(target=target) | c.Draw(method="bag", args=[target, _]) if target is node:
                return True
            case c.ItemOf():
                return in_step and not _is_assigned_into(site)
            case c.BuiltinCall(name=name) if name in PEEKS:
                return in_step
        return self._ignores_order(site, _DEEPEST_CALL)

    def _ignores_order(self, site: Site, depth: int) -> bool:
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
            case c.ForClause(index=None) if parent.parent:
                return self._ignores_order(parent.parent, depth)
            case c.For(index=None, body=body):
                return self._commutes(body)
            case c.Assign(target=c.StateRef(name=name)):
                return name in self.piles
            case c.ListMethod(target=c.StateRef(name=name), method="extend"):
                return name in self.piles
            case c.Let(name=name):
                sites = self._uses.locals[site.owner, name]
                return all(self._ignores_order(it, depth - 1) for it in sites)
            case c.FunctionCall(name=name, args=args):
                taken = zip(self._uses.spec.functions[name].args, args, strict=True)
                names = [argument.name for argument, given in taken if given is node]
                sites = [it for local in names for it in self._uses.locals[("", name), local]]
                return all(self._ignores_order(it, depth - 1) for it in sites)
        if (readers := self._uses.readers(site)) is not None:
            return all(self._ignores_order(it, depth - 1) for it in readers)
        return self._uses.only_shown(site)

    def _commutes(self, body: c.Block) -> bool:
        """Whether a loop's passes only add to locals, or raise flags, that they do not read."""
        nodes = list(c.walk(body))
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
        spec, routine = self._uses.spec, routine_called(node)
        if routine is None or isinstance(node, c.DerivedRef):
            return True
        table, name = routine
        return (spec.tables[table].functions if table else spec.functions)[name].effects.pure


def _is_sliced(site: Site) -> bool:
    is_shuffle = isinstance(site.node, c.Draw) and site.node.method == "shuffle"
    return is_shuffle and isinstance(site.outer, c.BuiltinCall) and site.outer.name == "slice"


def _is_assigned_into(site: Site) -> bool:
    while site.parent and isinstance(site.outer, c.ItemOf | c.FieldOf):
        site = site.parent
    return isinstance(site.outer, c.Assign) and site.outer.target is site.node


def _shuffled_into(spec: CheckedSpec, site: Site) -> Deck | None:
    draw = site.node
    assert isinstance(draw, c.Draw)
    if draw.method == "bag":
        return (None, draw.args[0].name) if isinstance(draw.args[0], c.StateRef) else None
    if not holds_cards(spec, draw.type):
        return None
    match site.outer:
        case c.Assign(target=c.StateRef(name=name), operator="="):
            return None, name
        case c.Let(name=name) | c.Assign(target=c.LocalRef(name=name), operator="="):
            return site.owner, name
    return None
