"""What the comparison asks of a host, be it Node, the browser or a stranger's port."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from playspec.conformance._findings import Case, Difference, Replay
from playspec.sim._shared import Run
from playspec.spec._shared import CheckedSpec


@dataclass(frozen=True)
class Verdict:
    """How one run went on one host."""

    seed: int
    agrees: bool
    gave_up_at: str | None = None
    """Where the host gave up on a run that the reference finished."""


class Host(Protocol):
    """Any method may raise HostError; the next call then starts the host and loads it again."""

    name: str

    @property
    def log(self) -> str:
        """The last of what it has printed besides its replies."""

    def load(self, spec: CheckedSpec) -> str | None:
        """Makes `spec` the one that is played. Gives the reason if the host skips it."""

    def screen(self, case: Case, runs: Sequence[Run]) -> Iterator[Verdict]:
        """Plays the seeds of the reference's `runs`, in order, and says which agree."""

    def locate(self, case: Case, seed: int) -> tuple[Replay, Difference] | None:
        """Plays again a seed that did not agree, and finds where. None if it agrees this time."""

    def compare(self, replay: Replay) -> Difference | None:
        """Where these actions first part from the reference, if they do."""

    def notes(self) -> list[str]:
        """What went untested on this host, for the report."""

    def close(self) -> None: ...
