from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import JsonOption
from playspec.cli._output import print_json, warn


class Language(StrEnum):
    PYTHON = "python"
    TYPESCRIPT = "typescript"
    CSHARP = "csharp"
    LUA = "lua"
    JSON = "json"


def command(
    spec: Annotated[
        Path | None,
        typer.Argument(metavar="[SPEC]", help="Default: each spec that has a listed export."),
    ] = None,
    to: Annotated[Language | None, typer.Option("--to", help="The module's language.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ] = None,
    namespace: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For C#. The default is the spec's id, as in MyGame."),
    ] = None,
    as_json: JsonOption = False,
) -> int:
    """Write the game as one module with no dependencies, or all that playspec.toml lists."""
    from playspec.conformance._shared import Export, load_checked

    if namespace is not None and to is not Language.CSHARP:
        raise typer.BadParameter("only --to csharp has a namespace", param_hint="--namespace")
    options = {} if namespace is None else {"namespace": namespace}
    given = {"SPEC": spec, "--to": to, "-o": output}
    if not (to or output):
        _write_listed(spec, as_json=as_json)
    elif spec and to and output:
        Export(to.value, output, options).write(load_checked(spec))
        if as_json:
            print_json(_described(output))
        else:
            warn(f"wrote {output}")
    else:
        missing = " and ".join(name for name, value in given.items() if value is None)
        raise typer.TyperException(f"give {missing} too, or no flags for the listed exports")
    return 0


def _described(output: Path) -> dict[str, object]:
    return {"file": str(output), "bytes": output.stat().st_size}


def _write_listed(spec: Path | None, *, as_json: bool) -> None:
    from playspec.conformance._shared import exports_around, load_checked, shortest
    from playspec.spec._shared import spare_spec

    listed = exports_around(Path(load_checked(spec).path) if spec else None)
    # Nothing is written until every spec has loaded.
    games = {file: load_checked(shortest(file)) for file in dict.fromkeys(it.spec for it in listed)}
    for _, export in listed:
        spare_spec(export.output, [path for game in games.values() for path in game.paths])
    files = []
    for file, export in listed:
        changed = export.write(games[file])
        files.append(_described(export.output) | {"to": export.to, "changed": changed})
        if not as_json:
            warn(f"wrote {export.output}" if changed else f"{export.output} is up to date")
    if as_json:
        print_json({"files": files})
