"""Streams that branch instead of drawing."""

from collections.abc import Sequence
from math import comb
from typing import Any, TypeVar

from playspec.balance._exact.tree import Tree
from playspec.sim._shared import MODULUS, Stream, Trap, total_weight

_Item = TypeVar("_Item")


def alike(items: Sequence[Any]) -> list[list[int]]:
    """The positions of each distinct item."""
    groups: dict[Any, list[int]] = {}
    plain = not items or items[0].__hash__ is not None
    for position, item in enumerate(items):
        groups.setdefault(item if plain else repr(item), []).append(position)
    return list(groups.values())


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

    __slots__ = ("_tree", "script")

    def __init__(self, name: str, tree: Tree) -> None:
        super().__init__(name)
        self._tree = tree
        self.script: list[int | None] | None = None

    def note_shuffle(self) -> None:
        if self.script is not None:
            self.script.append(None)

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
        return items[self._gives(self._tree.one_of(alike(items))[0])]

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
        groups = alike(items)
        if len(groups) < 2:
            return list(items)
        self._tree.admit(_arrangements(groups, self._tree.widest))
        self.note_shuffle()
        order = []
        while groups:
            group = self._tree.one_of(groups)
            order.append(items[group.pop()])
            if not group:
                groups.remove(group)
        return order

    def bag(self, items: Sequence[_Item], store: list[_Item]) -> _Item:
        if not store and not items:
            raise Trap("index")
        return super().bag(items, store)
