"""What every way of running a spec in Python can do."""

from collections.abc import Hashable
from typing import Protocol

from playspec.sim._runtime.canonical import Action, Json
from playspec.sim._runtime.machine import Players


class Machine(Protocol):
    """A spec with its params bound, holding one run at a time.

    Whatever runs the spec's code may raise Fault or GaveUp. A machine does not remember a fault:
    its state stays as the fault left it, until `start` or `restore`.
    """

    @property
    def steps(self) -> int: ...

    @property
    def over(self) -> bool: ...

    @property
    def won(self) -> bool: ...

    @property
    def mover(self) -> int:
        """The seat to move, or 0 once the run is over."""

    def start(self, seed: int) -> None:
        """Begins a new run, and takes setup as step 0."""

    def legal(self) -> list[Action]:
        """The legal actions in order; none once the run is over."""

    def allows(self, action: Action) -> bool:
        """Tests one action. An unknown verb or an argument of the wrong type is illegal."""

    def act(self, action: Action) -> None:
        """Takes one step with an action that is known to be legal."""

    def choose(self, policy: Players) -> Action:
        """The policy's choice, which is legal: otherwise a `policy` or `deadlock` fault."""

    def events(self) -> list[list[Json]]:
        """The last step's events, each `[name, argument, ...]`."""

    def digest(self) -> str:
        """The digest of the state as it is now."""

    def metrics(self) -> dict[str, int | bool | None]:
        """Each metric, or None where its `when` fails."""

    def full_state(self) -> dict[str, Json]:
        """`{"over", "state", "steps", "streams", "won"}`, and any `winners` and `questions`."""

    def snapshot(self) -> Hashable:
        """State, resources, the result, questions and noted values; neither streams nor `steps`."""

    def restore(self, snapshot: Hashable, steps: int) -> None:
        """Goes back to a snapshot. The streams stay where they are."""
