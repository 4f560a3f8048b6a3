"""Strongly connected components, by Tarjan's algorithm without recursion."""

from collections.abc import Callable, Iterable, Iterator

_DONE = 2**62


def components(
    roots: Iterable[int], successors: Callable[[int], Iterable[int]]
) -> Iterator[list[int]]:
    """Those that the roots reach, each after all that it leads to."""
    lowest: dict[int, int] = {}
    open_nodes: list[int] = []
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
