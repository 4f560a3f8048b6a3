"""The limits that `solve` and `explore` share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from playspec.balance._shared import Limits

MaxStatesOption = Annotated[
    int | None,
    typer.Option("--max-states", metavar="N", min=1, help="Stop at this many states (300000)."),
]
MaxSecondsOption = Annotated[
    int | None,
    typer.Option(
        "--max-seconds", metavar="N", min=1, max=10**9, help="Stop after this much work (60)."
    ),
]


def limits_of(states: int | None, seconds: int | None) -> "Limits":
    from playspec.balance._shared import DEFAULT, Limits

    return Limits(states or DEFAULT.states, seconds or DEFAULT.seconds)
