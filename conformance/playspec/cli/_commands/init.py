from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import JsonOption


def command(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", file_okay=False)] = Path(),
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="URL", help="The git URL from which CI installs playspec."),
    ] = None,
    as_json: JsonOption = False,
) -> int:
    """Write a starter spec, with its schema, its lock and a CI workflow."""
    from playspec.cli._output import print_json, say, warn
    from playspec.conformance._starter import write_starter

    files, warnings = write_starter(folder, source)
    for warning in warnings:
        warn(f"warning: {warning}")
    if as_json:
        print_json({"files": [file.as_posix() for file in files], "warnings": warnings})
    else:
        for file in files:
            say(f"wrote {file.as_posix()}")
    return 0
