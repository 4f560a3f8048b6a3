"""What a playthrough is asked to do, and what it finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

VIEWPORTS = {"phone": (390, 844), "laptop": (1280, 800), "wide": (1920, 1080)}
DEFAULT_MAX_STEPS = 200

Kind = Literal[
    "soft-lock",
    "illegal",
    "state",
    "shown",
    "leak",
    "overflow",
    "reload",
    "double-click",
    "console",
    "network",
]
End = Literal["over", "unfinished", "fault", "gave_up", "problem"]


@dataclass(frozen=True)
class Plan:
    """One run at one viewport."""

    seed: int
    viewport: str = "phone"
    policy: str = "default"
    params: Mapping[str, int | bool] = field(default_factory=dict)
    preset: str | None = None
    max_steps: int = DEFAULT_MAX_STEPS
    bots: Sequence[str | None] | None = None
    """The page's own bot for each seat, or None for a person, who clicks what `policy` chooses."""


@dataclass(frozen=True)
class Problem:
    """A way in which the page let a player down."""

    kind: Kind
    message: str
    seed: int
    step: int
    viewport: str
    actions: Sequence[Sequence[Any]]
    files: Sequence[str] = ()


@dataclass
class Outcome:
    seed: int
    viewport: str
    end: End = "unfinished"
    steps: int = 0
    clicks: int = 0
    double_clicks: int = 0
    reloads: int = 0
    fault: str | None = None
    """Why the game itself broke off, where it did. That is not the page's doing."""
    gave_up_at: str | None = None
    problem: Problem | None = None

    @property
    def ok(self) -> bool:
        return self.end in ("over", "unfinished")


class Flaw(Exception):
    """Ends a run at its first problem."""

    def __init__(self, kind: Kind, message: str) -> None:
        super().__init__(message)
        self.kind: Kind = kind
