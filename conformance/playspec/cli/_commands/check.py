from pathlib import Path
from typing import Annotated

import typer

from playspec.cli import _options as shared, _scale_options as scale
from playspec.cli._port_options import TimeoutOption, parse_ports


def command(
    specs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[SPEC]...", help="Default: every play_spec.json under this folder."
        ),
    ] = None,
    seeds: shared.SeedsOption = None,
    hosts: Annotated[
        str | None, typer.Option(metavar="py,ts,web", help="The hosts to compare, and no others.")
    ] = None,
    host: Annotated[
        list[str] | None, typer.Option(metavar="NAME=COMMAND", help="Add a port. May be repeated.")
    ] = None,
    timeout: TimeoutOption = None,
    locked: Annotated[bool, typer.Option("--locked", help="Fail if there is no lock.")] = False,
    report: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Write HTML, JUnit XML, JSON, replays."),
    ] = None,
    coverage: Annotated[bool, typer.Option("--coverage", help="List what no run reached.")] = False,
    fuzz: Annotated[
        int, typer.Option(metavar="N", min=0, help="Also search N runs of any params and actions.")
    ] = 0,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Compare the hosts on this replay alone.")
    ] = None,
    playthrough: Annotated[
        bool | None, typer.Option(help="Click through the page once, if `web` is a host.")
    ] = None,
    policies: shared.PoliciesOption = None,
    seats: shared.SeatsOption = None,
    presets: shared.PresetsOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    jobs: scale.JobsOption = None,
    shard: scale.ShardOption = None,
    cluster: scale.ClusterOption = None,
    as_json: shared.JsonOption = False,
) -> int:
    """Run scenarios and seeds on every host, compare them, and hold the lock."""
    from playspec.cli._check_output import show_report
    from playspec.cli._output import progress
    from playspec.conformance._shared import Options, check

    policies = shared.all_who_play(policies, seats)
    playing = {"seeds": seeds, "policy": policies, "preset": presets, "set": settings}
    further = {"locked": locked, "coverage": coverage, "fuzz": fuzz or None, "shard": shard}
    for flag, value in {**playing, **further}.items():
        shared.at_most_one(replay=replay, **{flag: value})
    # One shard's runs say nothing of what the others reach.
    shared.at_most_one(coverage=coverage, shard=shard)
    options = Options(
        seeds=None if seeds is None else shared.parse_seeds(seeds),
        hosts=None if hosts is None else [name.strip() for name in hosts.split(",")],
        ports=parse_ports(host or []),
        timeout_sec=timeout,
        policies=policies,
        presets=presets,
        overrides=shared.parse_params(settings),
        max_steps=max_steps,
        locked=locked,
        coverage=coverage,
        fuzz=fuzz,
        playthrough=playthrough,
        replay=replay,
        shard=scale.parse_shard(shard),
    )
    with scale.open_jobs(jobs, cluster) as running, progress() as show:
        found = check(specs or [], options, running, report, show)
    show_report(found, report, as_json=as_json)
    return found.status
