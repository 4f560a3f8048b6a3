"""Strongly connected components, by Tarjan's algorithm without recursion."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

_DONE = 2**62
Node = TypeVar("Node", bound=Hashable)


def components(
    roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]
) -> Iterator[list[Node]]:
    """Those that the roots reach, each after all that it leads to."""
    lowest: dict[Node, int] = {}
    open_nodes: list[Node] = []
    for root in roots:
        if root in lowest:
            continue
        lowest[root] = 0
        open_nodes.append(root)
        path = [(root, 0, iter(successors(root)))]
        while path:
            node, height, onward = path[-1]
            for target in onward:
                if target not in lowest:
                    lowest[target] = len(open_nodes)
                    path.append((target, len(open_nodes), iter(successors(target))))
                    open_nodes.append(target)
                    break
                if lowest[target] < lowest[node]:
                    lowest[node] = lowest[target]
            else:
                path.pop()
                if lowest[node] == height:
                    members = open_nodes[height:]
                    del open_nodes[height:]
                    for member in members:
                        lowest[member] = _DONE
                    yield members
                elif lowest[node] < lowest[path[-1][0]]:
                    lowest[path[-1][0]] = lowest[node]
