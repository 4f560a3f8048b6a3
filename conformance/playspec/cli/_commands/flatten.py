from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import JsonOption, SpecArgument
from playspec.cli._output import print_json, warn


def command(
    spec: SpecArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The JSON file to write.")
    ],
    as_json: JsonOption = False,
) -> int:
    """Write the whole spec as one JSON file, for the kernel and for ports."""
    from playspec.cli._errors import show_problems
    from playspec.conformance._shared import Export, load_checked

    game = load_checked(spec)
    show_problems(game.warnings, "warning")
    Export("json", output).write(game)
    if as_json:
        print_json({"file": str(output), "bytes": output.stat().st_size})
    else:
        warn(f"wrote {output}")
    return 0
