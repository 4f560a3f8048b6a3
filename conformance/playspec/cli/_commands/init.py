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
    example: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Copy this example in place of the starter."),
    ] = None,
    as_json: JsonOption = False,
) -> int:
    """Write a starter spec, with its schema, its lock and a CI workflow, or copy an example."""
    from playspec.cli._output import print_json, say, warn
    from playspec.conformance._shared import copy_example, write_starter

    if example is None:
        files, warnings = write_starter(folder, source)
    elif source is None:
        files, warnings = copy_example(example, folder), []
    else:
        raise typer.BadParameter("--from is for the starter's workflow, and an example has none")
    for warning in warnings:
        warn(f"warning: {warning}")
    if as_json:
        print_json({"files": [file.as_posix() for file in files], "warnings": warnings})
    else:
        for file in files:
            say(f"wrote {file.as_posix()}")
    return 0
