"""Streams that branch instead of drawing, with the extra methods that a rewritten spec calls."""

from collections import Counter
from collections.abc import Sequence
from math import comb
from typing import Any, TypeVar

from playspec.balance._exact.cards import face_down, face_up, is_face_down
from playspec.balance._exact.hands import hands_of
from playspec.balance._exact.tree import Tree
from playspec.sim._runtime.canonical import MAX_INT
from playspec.sim._runtime.errors import Trap
from playspec.sim._runtime.streams import MODULUS, Stream, total_weight

_Item = TypeVar("_Item")
_MAX_REMEMBERED_CHARS = 20_000_000
_CHARS_AN_ENTRY = 150
# Counting the hands takes about as many additions as the hand's size times the deck's.
_DEAREST_DEAL = 1_000_000


class CounterFell(Exception):
    """A counter that was taken never to fall did. The argument is its name."""


def _alike(items: Sequence[Any]) -> list[list[int]]:
    """The positions of each distinct item."""
    groups: dict[Any, list[int]] = {}
    plain = not items or items[0].__hash__ is not None
    for position, item in enumerate(items):
        groups.setdefault(item if plain else repr(item), []).append(position)
    return list(groups.values())


def _places(items: Sequence[Any], start: int, stop: int) -> range:
    return range(max(start, 0), min(stop, len(items)))


def _arrangements(groups: list[list[int]], enough: int) -> int:
    """How many distinct orders there are, or any number above `enough`."""
    count, placed = 1, 0
    for group in groups:
        placed += len(group)
        count *= comb(placed, len(group))
        if count > enough:
            break
    return count


class BranchingStream(Stream):
    """`script` collects, when it is a list, each result as a scenario's `draws` would force it.

    A shuffle, which cannot be forced, is None there.
    """

    __slots__ = ("_asked", "_memory", "_room", "_tree", "fired", "script")

    def __init__(self, name: str, tree: Tree) -> None:
        super().__init__(name)
        self._tree = tree
        self.script: list[int | None] | None = None
        self.fired: set[str] = set()
        self._asked: dict[int, str] = {}
        self._memory: dict[str, Any] = {}
        self._room = _MAX_REMEMBERED_CHARS

    def _gives(self, result: int) -> int:
        if self.script is not None:
            self.script.append(result)
        return result

    def roll(self, low: int, high: int) -> int:
        if not 0 < high - low + 1 < MODULUS:
            raise Trap("domain")
        return self._gives(low + self._tree.branch(high - low + 1))

    def pick(self, items: Sequence[_Item], ids: Sequence[str] = ()) -> _Item:
        if not items:
            raise Trap("index")
        return items[self._gives(self._one_of(_alike(items))[0])]

    def _one_of(self, groups: list[list[int]]) -> list[int]:
        return groups[self._tree.branch(len(groups), list(map(len, groups)))]

    def chance(self, numerator: int, denominator: int) -> bool:
        if not 0 < denominator < MODULUS:
            raise Trap("domain")
        if not 0 < numerator < denominator:
            return self._gives(int(numerator > 0)) == 1
        return self._gives(self._tree.branch(2, (denominator - numerator, numerator))) == 1

    def weighted(self, weights: Sequence[int], ids: Sequence[str] | None = None) -> int:
        total_weight(weights)
        possible = [position for position, weight in enumerate(weights) if weight]
        chosen = self._tree.branch(len(possible), [weights[it] for it in possible])
        return self._gives(possible[chosen])

    def shuffle(self, items: Sequence[_Item]) -> list[_Item]:
        """Branches on the distinct arrangements."""
        groups = _alike(items)
        if len(groups) < 2:
            return list(items)
        self._tree.admit(_arrangements(groups, self._tree.widest))
        if self.script is not None:
            self.script.append(None)
        order = []
        while groups:
            group = self._one_of(groups)
            order.append(items[group.pop()])
            if not group:
                groups.remove(group)
        return order

    def bag(self, items: Sequence[_Item], store: list[_Item]) -> _Item:
        if not store and not items:
            raise Trap("index")
        return super().bag(items, store)

    # Lazy decks: a shuffle decides nothing, and a place gets its item when it is first read.

    def lazy_shuffle(self, items: Sequence[Any]) -> list[Any]:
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
            deck[place] = face_up(pool.pop(self._one_of(_alike(pool))[0]))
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
        groups, size = _alike(deck), len(_places(deck, start, stop))
        if size * len(deck) > _DEAREST_DEAL:
            return self.lazy_slice(deck, start, stop)
        hands = hands_of(tuple(map(len, groups)), size)
        held = hands.held(self._tree.branch_weighing(hands.count, hands.ways, hands.deals))
        return [face_up(deck[at]) for it, n in zip(groups, held, strict=True) for at in it[:n]]

    def in_any_order(self, deck: list[Any]) -> list[Any]:
        return list(map(face_up, deck))

    # Meeting points.

    def begin(self, site: int) -> None:
        self._tree.stretches.pop(site, None)

    def meet(self, site: int, *held: object) -> None:
        if self._tree.arrive(site):
            self._tree.meet(site, repr(held))

    def begin_items(self, site: int, source: _Item) -> _Item:
        self.begin(site)
        self._tree.arrive(site)
        return source

    def meet_item(self, site: int, summed: bool, item: int) -> int:
        """The next item of a list whose order will not matter, or of which only the sum will."""
        items = self._tree.stretches[site].items
        items.append(item)
        if self._tree.arrive(site):
            if not summed:
                self._tree.meet(site, tuple(sorted(items)))
            self._tree.meet(site, sum(items) if sum(map(abs, items)) <= MAX_INT else tuple(items))
        return item

    # Recall.

    def knows(self, site: int, *inputs: object) -> bool:
        key = self._asked[site] = f"{site}{inputs}"
        return key in self._memory

    def recall(self, site: int) -> Any:
        value = self._memory[self._asked[site]]
        return list(value) if type(value) is tuple else value

    def remember(self, site: int, value: _Item) -> _Item:
        key = self._asked[site]
        kept = tuple(value) if isinstance(value, list) else value
        self._room -= _CHARS_AN_ENTRY + len(key) + len(repr(kept))
        if self._room < 0:
            self._memory.clear()
            self._room = _MAX_REMEMBERED_CHARS
        self._memory[key] = kept
        return value

    # Reports.

    def rising(self, counter: str, amount: int) -> int:
        if amount < 0:
            raise CounterFell(counter)
        return amount

    def fire(self, at: str, result: bool) -> bool:
        self.fired.add(at)
        return result
