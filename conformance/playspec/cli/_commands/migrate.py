from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import JsonOption, SpecArgument
from playspec.cli._output import print_json


def command(
    spec: SpecArgument,
    save: Annotated[Path, typer.Argument(metavar="SAVE", help="A save file of any version.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it here, not to stdout."),
    ] = None,
    as_json: JsonOption = False,
) -> int:
    """Lift an old save to the spec's version."""
    import json

    from playspec.sim._shared import read_save_file
    from playspec.spec._shared import load_file, spare_spec, write_atomic

    game = load_file(spec)
    lifted = read_save_file(save, game).save()
    if output is not None:
        spare_spec(output, game.paths)
        write_atomic(output, lifted + "\n")
    if as_json:
        print_json({"save": json.loads(lifted)})
    elif output is None:
        print(lifted)
    return 0
