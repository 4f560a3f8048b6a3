from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import JsonOption, SpecArgument
from playspec.cli._output import print_json, warn


class Language(StrEnum):
    PYTHON = "python"
    TYPESCRIPT = "typescript"
    LUA = "lua"
    JSON = "json"


def command(
    spec: SpecArgument,
    to: Annotated[Language, typer.Option("--to", help="The module's language.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ],
    as_json: JsonOption = False,
) -> int:
    """Write the game as one module with no dependencies."""
    from playspec.conformance._exports import Export
    from playspec.conformance._project.paths import load_checked

    Export(to.value, output).write(load_checked(spec))
    if as_json:
        print_json({"file": str(output), "bytes": output.stat().st_size})
    else:
        warn(f"wrote {output}")
    return 0
