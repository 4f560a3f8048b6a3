"""Lazy decks: a shuffle decides nothing, and a place gets its item when it is first read."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from playspec.balance._exact.cards import face_down, face_up, holds_cards, is_face_down
from playspec.balance._exact.hands import hands_of
from playspec.balance._exact.intrinsics import intrinsic, rewrite_owners
from playspec.balance._exact.ordering import PEEKS, Ordering
from playspec.balance._exact.streams import BranchingStream, alike
from playspec.balance._exact.tree import Tree
from playspec.balance._exact.uses import Uses
from playspec.sim._shared import Trap
from playspec.spec._shared import CheckedSpec, Owner, code as c, rewrite, types as t

# Counting the hands takes about as many additions as the hand's size times the deck's.
_DEAREST_DEAL = 1_000_000


def with_lazy_decks(uses: Uses, ordering: Ordering) -> CheckedSpec:
    def change(owner: Owner, code: Any) -> Any:
        return rewrite(code, _Rewriter(uses.spec, owner, ordering).change)

    return rewrite_owners(uses.spec, uses.running, change) if uses.shuffles else uses.spec


class _Rewriter:
    def __init__(self, spec: CheckedSpec, owner: Owner, ordering: Ordering) -> None:
        self._spec = spec
        self._owner = owner
        self._ordering = ordering

    def _is_deck(self, node: object) -> bool:
        if isinstance(node, c.LocalRef):
            return (self._owner, node.name) in self._ordering.decks
        return isinstance(node, c.StateRef) and (None, node.name) in self._ordering.decks

    def _changed(self, nodes: Sequence[c.Expr]) -> tuple[c.Expr, ...]:
        return rewrite(tuple(nodes), self.change)

    def _lazy(self, node: c.Expr) -> c.Expr | None:
        """A deck itself, or a shuffle that can stay undecided."""
        match node:
            case c.Draw(type_, _, "shuffle", args) if holds_cards(self._spec, type_):
                return intrinsic(type_, "lazy_shuffle", *self._changed(args))
        return node if self._is_deck(node) else None

    def _stored(self, value: c.Expr) -> c.Expr:
        return (isinstance(value, c.Draw) and self._lazy(value)) or rewrite(value, self.change)

    def _reading(self, type_: t.Type, name: str, deck: c.Expr, *args: c.Expr) -> c.Intrinsic:
        """Reading a place settles it, which changes the deck."""
        call = intrinsic(type_, name, deck, *self._changed(args))
        return call.replace(changes=(0,)) if self._is_deck(deck) else call

    def change(self, node: Any) -> Any:
        match node:
            case c.Let(name=name, value=value) if (self._owner, name) in self._ordering.decks:
                return node.replace(value=self._stored(value))
            case c.Assign(_, target, "=", c.BuiltinCall(type_, "slice", [cut, *ends])) if (
                self._is_deck(target) and cut == target
            ):
                kept = self._reading(type_, "lazy_cut", cut, *ends)
                return node.replace(value=kept.replace(shares=(0,)))
            case c.Assign(_, target, "=", value) if self._is_deck(target):
                return node.replace(value=self._stored(value))
            case c.Assign(_, target, _, value) if self._is_deck(target):
                return node.replace(value=rewrite(value, self.change))
            case c.ListMethod(_, target, method, args) if self._is_deck(target):
                if method not in ("pop", "take"):
                    return node.replace(args=self._changed(args))
                place = self._reading(t.INT, "reveal" if args else "reveal_last", target, *args)
                return node.replace(method="take", args=(place,))
            case c.Draw(type_, _, "bag", [store, items]) if self._is_deck(store):
                call = intrinsic(type_, "lazy_bag", rewrite(items, self.change), store)
                return call.replace(changes=(1,))
            case c.BuiltinCall(_, "len", [items]) if self._is_deck(items):
                return node
            case c.ItemOf(type_, items, index) if deck := self._lazy(items):
                return self._reading(type_, "lazy_item", deck, index)
            case c.BuiltinCall(type_, name, args) if name in PEEKS:
                if deck := self._lazy(args[0]):
                    method = "lazy_hand" if self._ordering.is_hand(node) else f"lazy_{name}"
                    return self._reading(type_, method, deck, *args[1:])
            case c.Expr() if self._is_deck(node):
                return intrinsic(node.type, "in_any_order", node)
        return None


def _places(items: Sequence[Any], start: int, stop: int) -> range:
    return range(max(start, 0), min(stop, len(items)))


class LazyDecks:
    """What the rewritten code calls. Each result is a copy, but for that of `lazy_cut`."""

    def __init__(self, tree: Tree, stream: BranchingStream) -> None:
        self._tree = tree
        self._stream = stream

    def lazy_shuffle(self, items: Sequence[Any]) -> list[Any]:
        self._stream.note_shuffle()
        return [face_down(item) for item in sorted(items, key=repr)]

    def lazy_bag(self, items: Sequence[Any], store: list[Any]) -> Any:
        if not store:
            store += self.lazy_shuffle(items)
        if not store:
            raise Trap("index")
        return store.pop(self.reveal_last(store))

    def reveal(self, deck: list[Any], place: int) -> int:
        if not 0 <= place < len(deck):
            raise Trap("index")
        if type(deck[place]) is tuple and self._reveal_in_fresh_deck(deck, place):
            return place
        if is_face_down(deck[place]):
            places = [at for at, item in enumerate(deck) if is_face_down(item)]
            pool = [deck[at] for at in places]
            deck[place] = face_up(pool.pop(self._tree.one_of(alike(pool))[0]))
            places.remove(place)
            for at, item in zip(places, pool, strict=True):
                deck[at] = item
        return place

    def _reveal_in_fresh_deck(self, deck: list[Any], place: int) -> bool:
        """The quick way, for scalars that are all face down. A shoe has hundreds of them."""
        counts = Counter(deck)
        if not all(type(it) is tuple for it in counts):
            return False
        card = list(counts)[self._tree.branch(len(counts), list(counts.values()))]
        deck.remove(card)
        deck.insert(place, face_up(card))
        return True

    def reveal_last(self, deck: list[Any]) -> int:
        return self.reveal(deck, len(deck) - 1)

    def lazy_item(self, deck: list[Any], place: int) -> Any:
        return face_up(deck[self.reveal(deck, place)])

    def lazy_first(self, deck: list[Any]) -> Any:
        return self.lazy_item(deck, 0)

    def lazy_last(self, deck: list[Any]) -> Any:
        return self.lazy_item(deck, len(deck) - 1)

    def lazy_slice(self, deck: list[Any], start: int, stop: int) -> list[Any]:
        return [self.lazy_item(deck, at) for at in _places(deck, start, stop)]

    def lazy_cut(self, deck: list[Any], start: int, stop: int) -> list[Any]:
        """A slice that replaces the deck. To settle one part is to settle what the other holds."""
        kept = _places(deck, start, stop)
        dropped = [at for at in range(len(deck)) if at not in kept]
        for at in kept if len(kept) <= len(dropped) else dropped:
            self.reveal(deck, at)
        return [deck[at] for at in kept]

    def lazy_hand(self, deck: list[Any], start: int, stop: int) -> list[Any]:
        """Branches on how many of each kind are dealt. Nothing reads the deck afterwards."""
        groups, size = alike(deck), len(_places(deck, start, stop))
        if size * len(deck) > _DEAREST_DEAL:
            return self.lazy_slice(deck, start, stop)
        hands = hands_of(tuple(map(len, groups)), size)
        held = hands.held(self._tree.branch_weighing(hands.count, hands.ways, hands.deals))
        return [face_up(deck[at]) for it, n in zip(groups, held, strict=True) for at in it[:n]]

    def in_any_order(self, deck: list[Any]) -> list[Any]:
        return list(map(face_up, deck))
