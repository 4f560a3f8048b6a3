"""Orders things by what they use, without recursion: chains may be thousands long."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


def components(edges: Mapping[Key, Sequence[Key]]) -> Iterator[list[Key]]:
    """Strongly connected components, each after all that it uses (Tarjan's algorithm)."""
    order: dict[Key, int] = {}
    low: dict[Key, int] = {}
    waiting: list[Key] = []
    walk: list[tuple[Key, Iterator[Key], int]] = []

    def enter(node: Key) -> None:
        order[node] = low[node] = len(order)
        walk.append((node, iter(edges[node]), len(waiting)))
        waiting.append(node)

    for root in edges:
        if root not in order:
            enter(root)
        while walk:
            node, successors, position = walk[-1]
            for successor in successors:
                if successor in low:
                    low[node] = min(low[node], order[successor])
                elif successor in edges and successor not in order:
                    enter(successor)
                    break
            else:
                walk.pop()
                if low[node] == order[node]:
                    component = waiting[position:]
                    del waiting[position:]
                    for member in component:
                        del low[member]
                    yield component
                else:
                    parent = walk[-1][0]
                    low[parent] = min(low[parent], low[node])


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
