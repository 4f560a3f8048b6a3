from pathlib import Path
from typing import Annotated

import typer

from playspec.cli import _balancing as balancing, _options as shared, _scale_options as scale


def command(
    spec: shared.SpecArgument,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE.html", dir_okay=False, help="Default: ID.report.html."
        ),
    ] = None,
    runs: balancing.RunsOption = None,
    seed: balancing.BaseSeedOption = None,
    metric: balancing.MetricOption = None,
    over_time: balancing.OverTimeOption = None,
    policy: shared.PolicyOption = None,
    seats: shared.SeatsOption = None,
    preset: shared.PresetOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    hosts: Annotated[
        str, typer.Option(metavar="py,ts,web", help="The hosts that must agree.")
    ] = "py,ts,web",
    jobs: scale.JobsOption = None,
    cluster: scale.ClusterOption = None,
    as_json: shared.JsonOption = False,
) -> int:
    """Write every analysis on one page, with plots and a readiness checklist."""
    from playspec.balance._shared import checklist, focused, gather, left_out, report_page
    from playspec.cli._output import print_json, say
    from playspec.conformance._shared import checked_items, spec_argument
    from playspec.spec._shared import spare_spec, unlinked, write_atomic

    setting = balancing.read_setting(
        spec, shared.who_plays(policy, seats), preset, settings, max_steps
    )
    game, tuning = setting.spec, shared.parse_settings(settings)
    _, metric = focused(setting, metric)
    file = output or unlinked(Path(f"{game.id}.report.html"))
    if file.suffix.lower() == ".json":
        raise typer.BadParameter("the report is HTML; for JSON, use --json", param_hint="--output")
    spare_spec(file, game.paths)
    file.parent.mkdir(parents=True, exist_ok=True)  # To fail now, and not after all the work.
    with balancing.open_sampler(None, jobs, cluster) as sampler:
        names = [name.strip() for name in hosts.split(",")]
        checked = checked_items(game, names, setting.params, sampler.processes, sampler.progress)
        report = gather(sampler, setting, tuning, metric, runs, seed, over_time or ())
    report["checklist"] = items = checklist(game, report, checked)
    write_atomic(file, report_page(report, spec_argument(game)))
    if as_json:
        print_json({"file": str(file), **report})
    else:
        for item in items:
            say(f"{item['status']:<4}  {item['title']}: {item['summary']}")
        for line, _flags in left_out(report):
            say(f"left out  {line}")
        say(f"wrote {file}")
    return int(any(item["status"] == "fail" for item in items))
