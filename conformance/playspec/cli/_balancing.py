"""What `simulate`, `sweep` and `report` share: their options, their setting and their sampler."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from playspec.cli import _options as shared
from playspec.conformance._shared import MAX_SEED

if TYPE_CHECKING:
    from playspec.balance._shared import Result, Sampler, Setting

RunsOption = Annotated[
    int | None,
    typer.Option(
        "--runs", metavar="N", min=1, max=MAX_SEED, help="Runs for each setting that is played."
    ),
]
BaseSeedOption = Annotated[
    int | None,
    typer.Option(
        "--seed", metavar="N", min=0, max=MAX_SEED, help="The base seed, if not the spec's."
    ),
]
MetricOption = Annotated[
    str | None,
    typer.Option("--metric", metavar="NAME", help="The metric to analyse, if not `won`."),
]
OverTimeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--over-time",
        metavar="METRIC",
        help="Follow a metric, or a number in the state, step by step. May be repeated.",
    ),
]
TargetOption = Annotated[
    str | None,
    typer.Option(
        "--target", metavar="ID", help="Play as this target does, `from` and `until` too."
    ),
]
HostOption = Annotated[
    Literal["py", "ts"] | None,
    typer.Option("--host", help="Play on this host, not the fastest. The result is the same."),
]


def read_setting(
    path: Path,
    policy: str | None,
    preset: str | None,
    settings: list[str] | None,
    max_steps: int | None,
    target: str | None = None,
) -> "Setting":
    """The flags go over what the target says. Raises SpecError."""
    from playspec.balance._shared import Setting, Trial, setting_of
    from playspec.conformance._shared import resolve_policy
    from playspec.sim._shared import find_target
    from playspec.spec._shared import load_file

    params = shared.parse_settings(settings)
    spec = load_file(path)
    base = setting_of(spec, find_target(spec, target), Trial(0)) if target else Setting(spec)
    setting = Setting(
        spec,
        resolve_policy(spec, policy or base.policy),
        base.preset if preset is None else preset,
        base.params,
        base.max_steps if max_steps is None else max_steps,
        base.part,
    ).with_params(params)
    setting.machine()
    return setting


def show_warnings(*results: "Result") -> None:
    from playspec.balance._shared import doubts
    from playspec.cli._output import warn

    for text in doubts(*results):
        warn(f"warning: {text}")


@contextlib.contextmanager
def open_sampler(
    host: Literal["py", "ts"] | None, jobs: int | None, cluster: str | None
) -> Iterator["Sampler"]:
    from playspec.balance._shared import Sampler
    from playspec.cli._output import progress, warn
    from playspec.cli._scale_options import open_jobs

    with open_jobs(jobs, cluster) as processes, progress() as show:
        yield Sampler(processes, host, show, lambda text: warn(f"warning: {text}"))
