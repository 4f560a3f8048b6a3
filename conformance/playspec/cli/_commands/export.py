from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import JsonOption, SpecArgument
from playspec.cli._output import print_json, warn


class Language(StrEnum):
    PYTHON = "python"
    TYPESCRIPT = "typescript"


def command(
    spec: SpecArgument,
    to: Annotated[Language, typer.Option("--to", help="The module's language.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ],
    as_json: JsonOption = False,
) -> int:
    """Write the game as one typed module with no dependencies."""
    from playspec.cli._export import export

    export(spec, to.value, output)
    if as_json:
        print_json({"file": str(output), "bytes": output.stat().st_size})
    else:
        warn(f"wrote {output}")
    return 0
