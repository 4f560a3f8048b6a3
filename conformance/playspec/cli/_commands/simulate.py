from typing import Annotated, Literal

import typer

from playspec.cli import _balancing as balancing, _options as shared, _scale_options as scale


def command(
    spec: shared.SpecArgument,
    runs: balancing.RunsOption = None,
    seed: balancing.BaseSeedOption = None,
    policy: shared.PolicyOption = None,
    seats: shared.SeatsOption = None,
    rotate: Annotated[
        bool, typer.Option("--rotate", help="Play each rotation of --seats on the same seeds.")
    ] = False,
    preset: shared.PresetOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    target: balancing.TargetOption = None,
    targets: Annotated[bool, typer.Option(help="Judge the spec's targets.")] = True,
    experience: Annotated[
        bool, typer.Option("--experience", help="Add the experimental measures of experience.")
    ] = False,
    choices: Annotated[
        bool, typer.Option("--choices", help="Show how often each row is taken, and to what end.")
    ] = False,
    over_time: balancing.OverTimeOption = None,
    metric: balancing.MetricOption = None,
    frustration_budget: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            help="Penalties in a row that a player will bear, if not the spec's.",
        ),
    ] = None,
    host: balancing.HostOption = None,
    jobs: scale.JobsOption = None,
    shard: scale.ShardOption = None,
    cluster: scale.ClusterOption = None,
    as_json: shared.JsonOption = False,
    as_csv: shared.CsvOption = False,
    excel: shared.ExcelOption = False,
    table: Annotated[
        Literal[
            "metrics",
            "seats",
            "histogram",
            "ledger",
            "targets",
            "experience",
            "choices",
            "over-time",
        ]
        | None,
        typer.Option(help="The table to print as CSV, if not the metrics."),
    ] = None,
) -> int:
    """Play many runs, and show each metric, each resource's ledger, and the targets."""
    from playspec.balance._shared import (
        Extras,
        fails,
        is_news,
        simulate,
        simulation_csv,
        simulation_text,
        verdict_sentence,
    )
    from playspec.cli._output import print_csv, print_json, say, warn

    as_csv = as_csv or excel
    shared.at_most_one(json=as_json, csv=as_csv)
    shared.at_most_one(json=as_json, table=table)
    setting = balancing.read_setting(
        spec, shared.who_plays(policy, seats), preset, settings, max_steps, target
    )
    if rotate and "," not in setting.policy:
        raise typer.TyperException("--rotate needs --seats, with a policy for each seat")
    experience = experience or table == "experience"
    choices = choices or table == "choices"
    if table == "over-time" and not over_time:
        raise typer.TyperException("--table over-time needs --over-time METRIC")
    tuning = shared.parse_settings(settings)
    extras = Extras(
        tuning, targets, experience, metric, frustration_budget, choices, over_time or (), rotate
    )
    with balancing.open_sampler(host, jobs, cluster) as sampler:
        result = simulate(sampler, setting, runs, seed, extras, scale.parse_shard(shard))
    if as_json:
        print_json(result)
    elif as_csv or table:
        asked = {"over-time": over_time, "choices": choices, "experience": experience}
        asked["seats"] = rotate
        main = next(filter(asked.get, asked), "metrics")
        print_csv(simulation_csv(result, table or main), excel)
    else:
        say(simulation_text(result))
    balancing.show_warnings(result, *result["targets"])
    for verdict in result["targets"]:
        if is_news(verdict):
            warn(f"{'error' if verdict['hard'] else 'warning'}: {verdict_sentence(verdict)}")
    faulted = any(found["faulted"] for found in (result, *result["targets"]))
    return int(faulted or any(map(fails, result["targets"])))
