from pathlib import Path
from typing import Annotated

import typer

from playspec.cli._options import JsonOption, PageSeatsOption, PresetOption, SpecArgument
from playspec.cli._output import print_json, say


def command(
    spec: SpecArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.html", help="Default: the spec's id."),
    ] = None,
    seats: PageSeatsOption = None,
    preset: PresetOption = None,
    as_json: JsonOption = False,
) -> int:
    """Write the game as one HTML file that plays anywhere, offline."""
    from playspec.cli._seats import page_seats
    from playspec.spec._shared import load_file, unlinked
    from playspec.web._shared import Start, write_page

    game = load_file(spec)
    file = output or unlinked(Path(f"{game.id}.html"))
    first_preset = preset or game.flattened.get("view", {}).get("preset")
    bots = page_seats(game, seats, first_preset, {})
    # The seats were counted under this preset, so it must hold for a seed in the address too.
    size = write_page(game, file, Start(first_preset if bots else preset, bots))
    if as_json:
        print_json({"file": str(file), "bytes": size})
    else:
        say(f"wrote {file} ({size / 1000:.0f} KB)")
    return 0
