import contextlib
from decimal import Decimal, InvalidOperation
from typing import Annotated

import typer

from playspec.cli import _options as shared
from playspec.cli._scale_options import JobsOption, open_jobs


def command(
    spec: shared.SpecArgument,
    sample: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Try only this many edits, at random.")
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=2**53 - 1, help="Chooses the sample.")
    ] = 1,
    update: Annotated[
        bool, typer.Option("--update", help="Add the runs that catch survivors to the lock.")
    ] = False,
    least: Annotated[
        str | None,
        typer.Option("--min", metavar="PERCENT", help="Fail if a smaller share is caught."),
    ] = None,
    jobs: JobsOption = None,
    as_json: shared.JsonOption = False,
) -> int:
    """Make each small edit of a spec, and list those that its scenarios and lock miss."""
    from playspec.cli._output import print_json, progress, say, warn
    from playspec.conformance._shared import (
        hold_witnesses,
        load_checked,
        lock_path,
        mutate,
        mutation_json,
        mutation_text,
        score,
    )
    from playspec.spec._shared import plural

    wanted = _percent("0" if least is None else least)
    game = load_checked(spec)
    with progress() as show, open_jobs(jobs, None) as processes:
        found = mutate(game, processes, sample, seed, show)
        added = hold_witnesses(game, found, show) if update else 0
    for warning in found.warnings:
        warn(f"warning: {warning}")
    if as_json:
        print_json(mutation_json(game, found) | {"added": added})
    else:
        say(mutation_text(game, found))
        if update:
            say(f"{lock_path(game).as_posix()}: {plural(added, 'run')} added")
        elif any(each.witness for each in found.survived):
            say("--update adds runs to the lock that catch those")
    if 100 * found.caught < wanted * found.mutants:
        warn(f"{score(found)} of the edits are caught, and --min asks for {wanted}%")
        return 1
    return 0


def _percent(text: str) -> Decimal:
    with contextlib.suppress(InvalidOperation):
        if 0 <= (value := Decimal(text.removesuffix("%"))) <= 100:
            return value
    raise typer.BadParameter(f"{text!r} is not a percentage from 0 to 100", param_hint="--min")
