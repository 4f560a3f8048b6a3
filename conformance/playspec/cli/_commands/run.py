import contextlib
from pathlib import Path
from typing import Annotated, Literal

import typer

from playspec.cli import _options as shared


def command(
    spec: shared.SpecArgument,
    seed: shared.SeedOption = None,
    seeds: shared.SeedsOption = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Play the actions of a replay.")
    ] = None,
    then: Annotated[
        str | None,
        typer.Option(metavar="POLICY", help="After the replay, let this policy play on."),
    ] = None,
    host: Annotated[Literal["py", "ts", "web"], typer.Option(help="Who plays.")] = "py",
    trace: Annotated[
        bool, typer.Option("--trace", help="Show each step's action, events, rules and changes.")
    ] = False,
    policy: shared.PolicyOption = None,
    seats: shared.SeatsOption = None,
    preset: shared.PresetOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    as_csv: shared.CsvOption = False,
    excel: shared.ExcelOption = False,
    as_json: shared.JsonOption = False,
) -> int:
    """Play seeds or a replay on one host, and print each run's digest."""
    from playspec.cli._run_output import RunPrinter
    from playspec.conformance._shared import Seeds, make_case, open_builtin, running
    from playspec.spec._shared import load_file

    as_csv = as_csv or excel
    shared.at_most_one(seed=seed, seeds=seeds, replay=replay)
    shared.at_most_one(replay=replay, policy=policy, seats=seats)
    if then and not replay:
        raise typer.TyperException("--then goes with --replay; without one, use --policy")
    shared.at_most_one(csv=as_csv, json=as_json)
    game, overrides = shared.with_settings(load_file(spec), settings)
    with contextlib.closing(open_builtin(host)) as player:
        if replay:
            played = running.adjusted_replay(replay, game, preset, overrides, max_steps)
            player.load(game)
            params = played.params
            later = make_case(game, then, None, params, max_steps) if then else None
            runs = running.run_replay(player, played, replay, later, traced=trace)
        else:
            case = make_case(game, shared.who_plays(policy, seats), preset, overrides, max_steps)
            one = Seeds.of([game.seed if seed is None else seed])
            chosen = one if seeds is None else shared.parse_seeds(seeds)
            player.load(game)
            params, runs = case.params, running.run_seeds(player, case, chosen, traced=trace)
        printer = RunPrinter(game, params, runs, traced=trace)
        if as_csv:
            printer.print_csv(excel)
        else:
            (printer.print_json if as_json else printer.print_lines)()
    return printer.status
