from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import SpecArgument
from playspec.cli._output import warn


class Language(StrEnum):
    PYTHON = "python"
    TYPESCRIPT = "typescript"


def command(
    spec: SpecArgument,
    to: Annotated[Language, typer.Option("--to", help="The module's language.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ],
) -> int:
    """Write the game as one typed module with no dependencies."""
    from playspec.cli._export import export

    export(spec, to.value, output)
    warn(f"wrote {output}")
    return 0
