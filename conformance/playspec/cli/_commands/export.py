from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import JsonOption, SpecArgument
from playspec.cli._output import print_json, warn


class Language(StrEnum):
    PYTHON = "python"
    TYPESCRIPT = "typescript"
    CSHARP = "csharp"
    LUA = "lua"
    JSON = "json"


def command(
    spec: SpecArgument,
    to: Annotated[Language, typer.Option("--to", help="The module's language.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ],
    namespace: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For C#. The default is the spec's id, as in MyGame."),
    ] = None,
    as_json: JsonOption = False,
) -> int:
    """Write the game as one module with no dependencies."""
    from playspec.conformance._exports import Export
    from playspec.conformance._project.paths import load_checked

    if namespace is not None and to is not Language.CSHARP:
        raise typer.BadParameter("only --to csharp has a namespace", param_hint="--namespace")
    options = {} if namespace is None else {"namespace": namespace}
    Export(to.value, output, options).write(load_checked(spec))
    if as_json:
        print_json({"file": str(output), "bytes": output.stat().st_size})
    else:
        warn(f"wrote {output}")
    return 0
