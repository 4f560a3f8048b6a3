from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import JsonOption, SpecArgument
from playspec.cli._output import print_json, say


def command(
    spec: SpecArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.html", help="Default: the spec's id."),
    ] = None,
    as_json: JsonOption = False,
) -> int:
    """Write the game as one HTML file that plays anywhere, offline."""
    from playspec.spec._files import unlinked
    from playspec.spec._load import load_file
    from playspec.web._page import write_page

    game = load_file(spec)
    file = output or unlinked(Path(f"{game.id}.html"))
    size = write_page(game, file)
    if as_json:
        print_json({"file": str(file), "bytes": size})
    else:
        say(f"wrote {file} ({size / 1000:.0f} KB)")
    return 0
