import os
import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from playspec.cli import _balancing as balancing, _options as shared, _scale_options as scale

_GOAL = re.compile(r"\s*([^=\s]+)\s*=\s*([-+]?(?:\d{1,30}\.?\d*|\.\d+))\s*(%?)\s*", re.ASCII)


def command(
    spec: shared.SpecArgument,
    knobs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TABLE]...",
            help="After --sensitivity: the tables, rows, columns, cells or params to rank.",
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=A..B[:STEP]",
            help="A param, a cell, `policy` or `preset`, and its values. May be repeated.",
        ),
    ] = None,
    sensitivity: Annotated[
        bool, typer.Option("--sensitivity", help="Rank all params, or a TABLE's cells.")
    ] = False,
    nudge: Annotated[
        int, typer.Option(metavar="PERCENT", min=1, help="How far --sensitivity moves a param.")
    ] = 10,
    without: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Take out a rule, a row, or in turn each of a table or `rules`. May be repeated.",
        ),
    ] = None,
    goal: Annotated[
        str | None,
        typer.Option(metavar="METRIC=MEAN", help="Find the value of --vary that gives this."),
    ] = None,
    metric: balancing.MetricOption = None,
    runs: balancing.RunsOption = None,
    budget: Annotated[
        int,
        typer.Option(metavar="N", min=2, max=100_000, help="Sample a grid of more settings."),
    ] = 400,
    seed: balancing.BaseSeedOption = None,
    policy: shared.PolicyOption = None,
    seats: shared.SeatsOption = None,
    preset: shared.PresetOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    target: balancing.TargetOption = None,
    host: balancing.HostOption = None,
    jobs: scale.JobsOption = None,
    shard: scale.ShardOption = None,
    cluster: scale.ClusterOption = None,
    as_json: shared.JsonOption = False,
    as_csv: shared.CsvOption = False,
    excel: shared.ExcelOption = False,
    table: Annotated[
        Literal["points", "flips", "pairs", "goals", "differences"] | None,
        typer.Option(help="The table to print as CSV, if not the main one."),
    ] = None,
) -> int:
    """Vary params or take out mechanics, on the same seeds, and show what that does."""
    from playspec.balance._shared import (
        Bench,
        focused,
        read_axes,
        sweep_csv,
        sweep_goal,
        sweep_grid,
        sweep_mechanics,
        sweep_sensitivity,
        sweep_text,
    )
    from playspec.cli._output import print_csv, print_json, say

    as_csv = as_csv or excel
    shared.at_most_one(json=as_json, csv=as_csv or table)
    shared.at_most_one(vary=vary, sensitivity=sensitivity, without=without)
    shared.at_most_one(shard=shard, goal=goal, sensitivity=sensitivity, without=without)
    shared.at_most_one(goal=goal, metric=metric)
    if goal is not None and not vary:
        raise typer.TyperException("--goal needs a --vary, to say which param or cell to search")
    if knobs and not sensitivity:
        raise typer.TyperException(f"unexpected extra argument {knobs[0]!r}")
    if knobs and not os.path.exists(spec) and os.path.exists(knobs[-1]):  # noqa: PTH110
        spec, knobs = Path(knobs[-1]), [str(spec), *knobs[:-1]]  # --sensitivity Card SPEC
    if not (vary or sensitivity or without):
        raise typer.TyperException("say what to sweep: --vary, --sensitivity or --without")
    metric, wanted = (metric, None) if goal is None else _parse_goal(goal)
    written = balancing.read_setting(
        spec, shared.who_plays(policy, seats), preset, settings, max_steps, target
    )
    axes = read_axes(written, vary or ())
    base, metric = focused(written, metric, target)
    with balancing.open_sampler(host, jobs, cluster) as sampler:
        bench = Bench(sampler, base, metric, base.spec.seed if seed is None else seed, runs, budget)
        if sensitivity:
            result = sweep_sensitivity(bench, nudge, knobs or ())
        elif without:
            result = sweep_mechanics(bench, without)
        elif wanted is None:
            result = sweep_grid(bench, axes, scale.parse_shard(shard))
        else:
            result = sweep_goal(bench, axes, wanted)
    result["warnings"] = bench.warnings(result["points"])
    if as_json:
        print_json(result)
    elif as_csv or table:
        print_csv(sweep_csv(result, table), excel)
    else:
        say(sweep_text(result))
    balancing.show_warnings(result)
    # A game with a part taken out is not the game, so its faults are findings.
    return int(any(point["faulted"] for point in result["points"][: 1 if without else None]))


def _parse_goal(text: str) -> tuple[str, float]:
    if not (found := _GOAL.fullmatch(text)):
        message = f"{text!r} is not METRIC=MEAN, such as won=0.4 or won=40%"
        raise typer.BadParameter(message, param_hint="--goal")
    return found[1], float(found[2]) / (100 if found[3] else 1)
