from pathlib import Path
from typing import Annotated

import typer

from playspec.cli import _options as shared


def command(
    spec: shared.SpecArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The JSON Lines file to write.")
    ],
    seeds: shared.SeedsOption = None,
    can: Annotated[
        str | None, typer.Option(metavar="A,B", help="Use only these abilities. Default: all.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and fail if the file is stale.")
    ] = False,
    policies: shared.PoliciesOption = None,
    presets: shared.PresetsOption = None,
    max_steps: shared.MaxStepsOption = None,
    as_json: shared.JsonOption = False,
) -> int:
    """Write test cases for a port, which an engine's own test runner can play."""
    from playspec.cli._output import print_json, say, warn
    from playspec.conformance._shared import (
        RECORDED_SEEDS,
        Options,
        load_checked,
        make_plan,
        record,
    )
    from playspec.spec._shared import listed, plural, spare_spec, write_atomic

    abilities = _parse_abilities(can)
    game = load_checked(spec)
    spare_spec(output, game.paths)
    chosen = RECORDED_SEEDS if seeds is None else shared.parse_seeds(seeds)
    options = Options(seeds=chosen, policies=policies, presets=presets, max_steps=max_steps)
    recording = record(make_plan(game, options), abilities)
    for reason, count in recording.left_out.items():
        warn(f"warning: left out {plural(count, 'case')}, {reason}")
    if recording.failing:
        warn(f"error: left out scenarios that the spec fails: {listed(recording.failing)}")
    lines = [line.encode() for line in recording.lines]
    # Git may have changed the line ends.
    stale = not output.is_file() or output.read_bytes().splitlines() != lines
    if stale and not check:
        write_atomic(output, b"".join(line + b"\n" for line in lines))
    done = "written" if stale else "unchanged"
    ok = not (recording.failing or (stale and check))
    if as_json:
        counts = {"cases": len(lines), "left_out": recording.left_out.total()}
        print_json({"ok": ok, "file": output.as_posix(), "changed": stale, **counts})
    elif stale and check:
        state = "stale" if output.exists() else "missing"
        say(f"FAIL {output.as_posix()} is {state}: run this command without --check")
    else:
        say(f"{output.as_posix()}: {plural(len(lines), 'case')}, {done}")
    return 0 if ok else 1


def _parse_abilities(text: str | None) -> list[str]:
    from playspec.sim._shared import ABILITIES
    from playspec.spec._shared import did_you_mean

    names = list(ABILITIES if text is None else filter(None, map(str.strip, text.split(","))))
    for name in names:
        if name not in (*ABILITIES, "trace"):
            hint = did_you_mean(name, ABILITIES) or f"they are {', '.join(ABILITIES)}"
            raise typer.BadParameter(f"there is no ability {name!r}; {hint}", param_hint="--can")
    return names
