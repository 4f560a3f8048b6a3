"""Orders things by what they use, without recursion: chains may be thousands long."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from .._components import components

Key = TypeVar("Key", bound=Hashable)


def use_order(edges: Mapping[Key, Sequence[Key]]) -> Iterator[list[Key]]:
    """Groups that use each other, each after all that it uses."""
    return components(edges, lambda key: (used for used in edges[key] if used in edges))


def cycle_through(
    start: Key, within: Iterable[Key], edges: Mapping[Key, Sequence[Key]]
) -> list[Key]:
    """A shortest way from `start` back to it, both ends included; empty if there is none."""
    members = set(within)
    came_from: dict[Key, Key] = {}
    queue = deque([start])
    while queue and start not in came_from:
        node = queue.popleft()
        for successor in edges[node]:
            if successor in members and successor not in came_from:
                came_from[successor] = node
                queue.append(successor)
    if start not in came_from:
        return []
    path = [start, came_from[start]]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]
