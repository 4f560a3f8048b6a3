"""Edge runs as plain data."""

import json
from dataclasses import dataclass, field, replace

from playspec.conformance._findings import Action, Params, Replay


@dataclass(frozen=True)
class EdgeRun:
    seed: int
    overrides: Params
    """The params that differ from the spec's own."""
    actions: list[Action]
    asks: list[tuple[int, Action]] = field(default_factory=list)
    """Actions at a guard's edge, legal or only just not, each with the step that it follows."""
    added: bool = False
    """Whether it came from elsewhere than the search, which would not find it again."""

    @property
    def label(self) -> str:
        params = ", ".join(f"{name}={json.dumps(it)}" for name, it in self.overrides.items())
        return f"seed {self.seed}" + (f" with {params}" if params else "")

    def cut(self, steps: int) -> "EdgeRun":
        asks = [ask for ask in self.asks if ask[0] < steps]
        return replace(self, actions=self.actions[:steps], asks=asks)

    def replays(self, params: Params) -> list[Replay]:
        """The run itself, and then the run up to each of `asks`."""
        asked = ([*self.actions[:step], action] for step, action in self.asks)
        return [Replay(self.seed, params, actions) for actions in (self.actions, *asked)]


@dataclass(frozen=True)
class Missed:
    """An edge that no run reaches."""

    at: str
    text: str


@dataclass(frozen=True)
class Edges:
    """`total` and `missed` count branches, comparisons and guards' clauses."""

    runs: list[EdgeRun]
    total: int
    missed: list[Missed]
