"""A scenario's forced draws."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from playspec.sim._chance import Item, Source
from playspec.sim._runtime.canonical import canonical
from playspec.sim._runtime.streams import Stream
from playspec.spec._shared import CheckedSpec


class ScenarioFailed(Exception):
    """A scenario cannot go on."""

    def __init__(self, at: str, message: str) -> None:
        super().__init__(at, message)
        self.at = at
        self.message = message


class ForcedDraws(Source):
    """Gives each stream's scripted results, without advancing it, and then draws as usual."""

    def __init__(self, spec: CheckedSpec) -> None:
        self._tables = [table.rows for table in spec.tables.values()]
        self._left: dict[str, deque[tuple[str, int | str]]] = {}

    def force(self, draws: Mapping[str, Sequence[int | str]], at: str) -> None:
        self._left = {
            name: deque((f"{at}/{name}/{i}", result) for i, result in enumerate(results))
            for name, results in draws.items()
        }

    def unused(self) -> list[str]:
        """The pointer of each stream's first result that was never drawn."""
        return [left[0][0] for left in self._left.values() if left]

    def _next(
        self, stream: Stream, draw: str, results: Callable[[int | str], int | None]
    ) -> int | None:
        """The next forced result, if there is one, as `results` reads it."""
        left = self._left.get(stream.name)
        if not left:
            return None
        at, forced = left.popleft()
        result = results(forced)
        if result is None:
            raise ScenarioFailed(at, f"{stream.name}.{draw} cannot give {canonical(forced)}")
        return result

    def roll(self, stream: Stream, low: int, high: int) -> int:
        forced = self._next(stream, f"roll({low}, {high})", partial(_among, range(low, high + 1)))
        return stream.roll(low, high) if forced is None else forced

    def pick(self, stream: Stream, items: Sequence[Item], ids: Sequence[str]) -> int:
        def position(forced: int | str) -> int | None:
            if not isinstance(forced, str):
                return _among(range(len(items)), forced)
            row = ids.index(forced) if forced in ids else None
            return items.index(row) if row in items else None

        forced = self._next(stream, f"pick of {len(items)} items", position)
        return super().pick(stream, items, ids) if forced is None else forced

    def chance(self, stream: Stream, numerator: int, denominator: int) -> bool:
        possible = range(0 if numerator < denominator else 1, 2 if numerator > 0 else 1)
        draw = f"chance({numerator}, {denominator})"
        forced = self._next(
            stream, draw, lambda it: _among(possible, it + 0 if isinstance(it, bool) else it)
        )
        return stream.chance(numerator, denominator) if forced is None else forced == 1

    def weighted(self, stream: Stream, weights: Sequence[int], ids: Sequence[str] | None) -> int:
        def position(forced: int | str) -> int | None:
            if isinstance(forced, str):
                tables = [it for it in (self._tables if ids is None else [ids]) if forced in it]
                tables.sort(key=lambda rows: len(rows) != len(weights))
                forced = tables[0].index(forced) if tables else -1
            return _among([i for i, weight in enumerate(weights) if weight], forced)

        forced = self._next(stream, f"weighted of {len(weights)} weights", position)
        return stream.weighted(weights) if forced is None else forced


def _among(possible: Sequence[int], forced: int | str) -> int | None:
    return forced if type(forced) is int and forced in possible else None
