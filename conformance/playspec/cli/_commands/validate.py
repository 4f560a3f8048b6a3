from typing import Annotated

import typer

from playspec.cli._options import JsonOption


def command(
    specs: Annotated[list[str], typer.Argument(metavar="SPEC...", help="Files or folders.")],
    skip_unused: Annotated[
        bool, typer.Option("--skip-unused", help="Pass over a sheet or .play file of no spec.")
    ] = False,
    as_json: JsonOption = False,
) -> int:
    """List every error in each spec, with its place and a hint."""
    from playspec.cli._validation import validate

    return validate(specs, as_json=as_json, skip_unused=skip_unused)
