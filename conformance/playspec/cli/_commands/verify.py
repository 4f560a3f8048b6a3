from pathlib import Path
from typing import Annotated

import typer

from playspec.cli import _options as shared


def command(
    spec: shared.SpecArgument,
    logs: Annotated[
        list[Path], typer.Argument(metavar="LOG...", help="Logs or replays, or folders of them.")
    ],
    as_json: shared.JsonOption = False,
) -> int:
    """Check logs of real play against the rules."""
    from playspec.cli._errors import show_problems
    from playspec.cli._output import print_json, say, warn
    from playspec.conformance._shared import (
        load_checked,
        verification_json,
        verification_lines,
        verify,
    )

    found = verify(load_checked(spec), logs)
    for warning in found.warnings:
        warn(f"warning: {warning}")
    if as_json:
        print_json(verification_json(found))
    else:
        for line in verification_lines(found):
            say(line)
        show_problems(found.errors)
    return found.status
