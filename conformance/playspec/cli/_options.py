"""The arguments that several commands share, and the reading of their values."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from playspec.cli._output import warn
from playspec.conformance._shared import MAX_SEED, Seeds

if TYPE_CHECKING:
    from playspec.spec._shared import CheckedSpec

SpecArgument = Annotated[
    Path,
    typer.Argument(metavar="SPEC", help="A spec's file, or a folder that holds play_spec.json."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
CsvOption = Annotated[bool, typer.Option("--csv", help="Print the result as CSV.")]
ExcelOption = Annotated[
    bool, typer.Option("--excel", help="Print the result as CSV, in the form that Excel needs.")
]
PolicyOption = Annotated[
    str | None, typer.Option("--policy", metavar="NAME", help="The policy that plays, or search:N.")
]
SeatsOption = Annotated[
    str | None, typer.Option("--seats", metavar="A,B", help="A policy for each seat.")
]
PageSeatsOption = Annotated[
    str | None,
    typer.Option("--seats", metavar="A,B", help="For each seat: person, a policy or search:N."),
]
PresetOption = Annotated[
    str | None, typer.Option("--preset", metavar="NAME", help="Start from this preset's params.")
]
PoliciesOption = Annotated[
    list[str] | None,
    typer.Option("--policy", metavar="NAME", help="Play only this policy. May be repeated."),
]
PresetsOption = Annotated[
    list[str] | None,
    typer.Option("--preset", metavar="NAME", help="Play only this preset. May be repeated."),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="NAME=VALUE", help="Set a param or a table's cell. May be repeated."
    ),
]
MaxStepsOption = Annotated[
    int | None,
    typer.Option(
        "--max-steps",
        metavar="N",
        min=0,
        max=MAX_SEED,
        help="Stop a run unfinished after this many actions.",
    ),
]
SeedOption = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", min=0, max=MAX_SEED, help="The seed, if not the spec's."),
]
SeedsOption = Annotated[
    str | None,
    typer.Option("--seeds", metavar="A..B", help="Seeds, both ends included: 1..200 or 3,7..9."),
]


def parse_seeds(text: str) -> Seeds:
    try:
        return Seeds.parse(text)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--seeds") from None


def parse_settings(settings: Sequence[str] | None) -> dict[str, int | bool]:
    """The params and cells of `--set`. Whether the spec has them is checked when they are bound."""
    params: dict[str, int | bool] = {}
    for setting in settings or ():
        name, _, value = (part.strip() for part in setting.partition("="))
        if name in params:
            warn(f"warning: --set gives {name} more than once, and only the last counts")
        if name and value.lower() in ("true", "false"):
            params[name] = value.lower() == "true"
        elif name and re.fullmatch(r"[-+]?\d{1,30}(_\d{1,30}){0,9}", value, re.ASCII):
            params[name] = int(value)
        else:
            message = f"{setting!r} is not NAME=VALUE, with a whole number, true or false"
            raise typer.BadParameter(message, param_hint="--set")
    return params


def parse_params(settings: Sequence[str] | None) -> dict[str, int | bool]:
    """For a command that judges the spec as it is written."""
    params = parse_settings(settings)
    if cell := next((name for name in params if "." in name), None):
        message = f"this command sets params only; try the cell {cell} in simulate, sweep or run"
        raise typer.BadParameter(message, param_hint="--set")
    return params


def with_settings(
    spec: "CheckedSpec", settings: Sequence[str] | None
) -> tuple["CheckedSpec", dict[str, int | bool]]:
    """The spec with the cells of `--set` changed, and its params."""
    from playspec.balance._shared import split

    params, cells = split(parse_settings(settings))
    if not cells:
        return spec, params
    from playspec.spec._shared import with_cells

    return with_cells(spec, cells), params


def who_plays(policy: str | None, seats: str | None) -> str | None:
    at_most_one(policy=policy, seats=seats)
    if seats is not None and "," not in seats:
        message = "name a policy for each seat, as in greedy,random; for all seats, use --policy"
        raise typer.BadParameter(message, param_hint="--seats")
    return policy if seats is None else seats


def all_who_play(policies: list[str] | None, seats: str | None) -> list[str] | None:
    chosen = who_plays(None, seats)
    return [*(policies or ()), chosen] if chosen else policies


def at_most_one(**options: object) -> None:
    """Refuses flags that exclude each other: `at_most_one(json=as_json, csv=as_csv)`."""
    given = [name for name, value in options.items() if value is not None and value is not False]
    if len(given) > 1:
        flags = " and ".join("--" + name.replace("_", "-") for name in given)
        raise typer.TyperException(f"{flags} cannot be used together")
