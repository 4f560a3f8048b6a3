"""Runs units of work in this process, on this machine's cores, or on a Dask cluster."""

from playspec._workers.jobs.kept import Kept
from playspec._workers.jobs.local import Jobs

__all__ = ["Jobs", "Kept", "open_jobs"]


def open_jobs(count: int | None = None, cluster: str | None = None) -> Jobs:
    """Raises SpecError if Dask is absent or the address is none, HostError if nothing answers."""
    if cluster is None:
        return Jobs(count)
    from playspec._workers.jobs.cluster import ClusterJobs

    return ClusterJobs(cluster)
