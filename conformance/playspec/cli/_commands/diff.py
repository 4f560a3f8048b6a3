import contextlib
from pathlib import Path
from typing import Annotated

import typer

from playspec.cli import _options as shared
from playspec.cli._scale_options import ClusterOption, JobsOption

_VERSION_HELP = "A file, a folder, or REV:path in git."


def command(
    old: Annotated[str, typer.Argument(metavar="OLD", help=_VERSION_HELP)],
    new: Annotated[str, typer.Argument(metavar="NEW", help=_VERSION_HELP)],
    runs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Runs for each policy and preset.")
    ] = None,
    seeds: shared.SeedsOption = None,
    policies: shared.PoliciesOption = None,
    seats: shared.SeatsOption = None,
    presets: shared.PresetsOption = None,
    settings: shared.SetOption = None,
    max_steps: shared.MaxStepsOption = None,
    jobs: JobsOption = None,
    cluster: ClusterOption = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print for a pull request.")] = False,
    as_json: shared.JsonOption = False,
) -> int:
    """Show what a change to a spec does to play."""
    from playspec.cli._balancing import open_sampler
    from playspec.cli._output import print_json
    from playspec.conformance._shared import (
        Config,
        DiffOptions,
        diff_json,
        diff_markdown,
        diff_specs,
        diff_text,
        load_version,
        lock_path,
        read_config,
        read_lock,
    )
    from playspec.spec import SpecError

    shared.at_most_one(runs=runs, seeds=seeds)
    shared.at_most_one(markdown=markdown, json=as_json)
    chosen = None if seeds is None else shared.parse_seeds(seeds)
    overrides = shared.parse_params(settings)
    policies = shared.all_who_play(policies, seats)
    options = DiffOptions(chosen, runs, policies, presets, overrides, max_steps)
    before, after = load_version(old), load_version(new)
    config = read_config(after) if Path(new).exists() else Config()
    stored = None
    for spec, argument in ((after, new), (before, old)):
        # A broken lock is for `check` to report.
        with contextlib.suppress(SpecError):
            stored = read_lock(lock_path(spec)) if Path(argument).exists() else stored
    with open_sampler("py", jobs, cluster) as sampler:
        diff = diff_specs(before, after, options, config, sampler, stored)
    if as_json:
        print_json(diff_json(diff))
    else:
        print(diff_markdown(diff) if markdown else diff_text(diff))
    return 0
