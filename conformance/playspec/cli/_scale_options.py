"""The flags that spread a command over cores, CI machines or a cluster."""

from typing import TYPE_CHECKING, Annotated

import typer

from playspec._workers.shard import WHOLE, Shard

if TYPE_CHECKING:
    from playspec._workers.jobs import Jobs

MAX_JOBS = 1024

JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs",
        "-j",
        metavar="N",
        min=1,
        max=MAX_JOBS,
        help="Use this many processes. Default: all cores, if the job is long enough.",
    ),
]
ClusterOption = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Play the runs on this Dask scheduler."),
]
ShardOption = Annotated[
    str | None,
    typer.Option("--shard", metavar="I/N", help="Do only the Ith of N parts, for a CI matrix."),
]


def parse_shard(text: str | None) -> Shard:
    try:
        return WHOLE if text is None else Shard.parse(text)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--shard") from None


def open_jobs(count: int | None, cluster: str | None) -> "Jobs":
    from playspec._workers import jobs

    return jobs.open_jobs(count, cluster)
