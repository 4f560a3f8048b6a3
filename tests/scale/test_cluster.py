"""A real Dask scheduler and workers, each a process of its own, on loopback."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import distributed
import pytest

from playspec._workers.errors import HostError
from playspec._workers.jobs import cluster as cluster_module, open_jobs, remote
from support import units
from support.cli import playspec, write_spec
from support.paths import ASHDECK, ROOT
from support.planted import COUNTDOWN, countdown_port
from support.units import alive, descendants, wait_until

QUIET = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--host", "127.0.0.1")


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self._file = folder / "scheduler.json"

    def start(self, role, *flags):
        command = [sys.executable, "-m", "dask", role, *QUIET, *flags]
        command += ["--scheduler-file", str(self._file)]
        environment = {**os.environ, "PYTHONPATH": str(ROOT / "tests")}
        process = subprocess.Popen(command, cwd=self._folder, env=environment)
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def start_scheduler(self):
        self.scheduler = self.start("scheduler", "--port", "0")
        self.address = wait_until(self._written_address, "the scheduler")

    def start_worker(self):
        flags = ("--nthreads", "1", "--no-nanny", "--local-directory", str(self._folder))
        return self.start("worker", *flags)

    def _written_address(self):
        with contextlib.suppress(OSError, ValueError):
            return json.loads(self._file.read_text())["address"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        started.start_scheduler()
        started.worker = started.start_worker()
        yield started


def test_check_survives_a_worker_that_is_killed_mid_run(cluster, tmp_path):
    """The port stalls under the doomed worker, which is thus sure to die holding a unit."""
    doomed = cluster.start_worker()
    stalled = tmp_path / "stalled"
    is_doomed = (
        f"open(f'/proc/{{__import__(\"os\").getppid()}}/stat').read().split()[3] == '{doomed.pid}'"
    )
    stall = f"open({str(stalled)!r}, 'w'), __import__('time').sleep(600)"
    port = countdown_port(tmp_path, "half += seed % 500 == 17", f"{is_doomed} and ({stall})")
    command = ["check", write_spec(tmp_path, **COUNTDOWN), "--hosts", "py,ts", "--json"]
    command += [
        "--host",
        f"port={port}",
        "--timeout",
        600,
        "--seeds",
        "1..2000",
        "--policy",
        "first",
    ]
    with open_jobs(cluster=cluster.address) as jobs:
        wait_until(lambda: jobs._count_threads() == 2, "both workers")

    def kill_mid_run():
        try:
            wait_until(stalled.exists, "a unit on the doomed worker")
            return descendants(doomed.pid)
        finally:
            doomed.kill()

    with ThreadPoolExecutor(1) as thread:
        orphans = thread.submit(kill_mid_run)
        spread = playspec(*command, "--cluster", cluster.address)
    alone = playspec(*command)
    assert alone.json["specs"][0]["divergences"][0]["runs"] == 4
    assert (spread.status, spread.out) == (1, alone.out)
    assert orphans.result()
    wait_until(lambda: not alive(orphans.result()), "the dead worker's hosts to end")
    wait_until(lambda: not descendants(cluster.worker.pid), "the other worker's hosts to end")


@pytest.mark.parametrize(
    "command",
    [
        ("simulate", ASHDECK, "--runs", 30_000, "--preset", "hard"),
        pytest.param(
            ("sweep", ASHDECK, "--vary", "enemyAttack=14..20:2", "--runs", 3000),
            marks=pytest.mark.deep,
        ),
    ],
    ids=["simulate", "sweep"],
)
def test_results_are_those_of_one_process(cluster, command):
    alone = playspec(*command, "--json", "--jobs", 1)
    assert alone.status == 0
    assert playspec(*command, "--json", "--cluster", cluster.address).out == alone.out
    assert playspec(*command, "--json", "--jobs", 2).out == alone.out


def test_ctrl_c_stops_the_hosts_on_the_cluster(cluster):
    flags = ("--runs", 10**12, "--cluster", cluster.address)
    with units.started("simulate", ASHDECK, *flags) as process:
        wait_until(lambda: descendants(cluster.worker.pid, "kernel.cjs"), "a host on the cluster")
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=units.PATIENCE_SEC)
    assert process.returncode == 130
    assert "Traceback" not in err
    wait_until(lambda: not descendants(cluster.worker.pid), "the cluster's hosts to end")


def test_a_unit_raises_its_own_error(cluster):
    with open_jobs(cluster=cluster.address) as jobs, pytest.raises(LookupError, match="-3"):
        list(jobs.map(units.square, [1, -3]))


@pytest.mark.parametrize(("how", "says"), [("raises", "no such host here"), ("dies", "died")])
def test_a_worker_that_cannot_do_a_sound_unit_is_an_error(cluster, tmp_path, how, says):
    with open_jobs(cluster=cluster.address) as jobs, pytest.raises(HostError, match=says):
        list(jobs.map(units.fail_in_a_worker, [(how, tmp_path, os.getpid(), 1)]))


def test_a_worker_with_another_version_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(remote, "build_name", lambda: "0.0.1")
    with open_jobs(cluster=cluster.address) as jobs, pytest.raises(HostError, match=r"is 0\.0\.1"):
        list(jobs.map(units.square, [1]))


def test_one_changed_line_makes_another_build(tmp_path, monkeypatch):
    monkeypatch.setattr(sys.modules["playspec"], "__path__", [str(tmp_path)])
    names = []
    for text in (b"a = 1\n", b"a = 1\r\n", b"a = 2\n"):
        (tmp_path / "rules.py").write_bytes(text)
        names.append(remote.build_name.__wrapped__())
    assert names[0] == names[1] != names[2]


def test_a_failure_on_another_dask_names_both_versions(cluster, monkeypatch):
    older = {"packages": {"python": "3.11.0", "distributed": "2020.1.0"}}
    versions = distributed.versions
    own = versions.get_versions()
    monkeypatch.setattr(versions, "get_versions", lambda *_, **__: own | older)
    with open_jobs(cluster=cluster.address) as jobs:
        jobs._client.close()
        with pytest.raises(HostError, match=r"it runs Python .* and this is .* 2020\.1\.0"):
            list(jobs.map(units.square, [1]))


def test_a_scheduler_with_no_workers_or_that_dies_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "NO_WORKERS_SEC", 0.5)
    with Cluster(tmp_path) as empty:
        empty.start_scheduler()
        with open_jobs(cluster=empty.address) as jobs:
            with pytest.raises(HostError, match="no workers"):
                list(jobs.map(units.square, [1]))
            monkeypatch.setattr(cluster_module, "NO_WORKERS_SEC", 600)
            empty.scheduler.kill()
            with pytest.raises(HostError, match="no longer answers"):
                list(jobs.map(units.square, [1]))


def test_an_unreachable_scheduler_is_status_3(monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SEC", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        outcome = playspec("check", ASHDECK, "--cluster", f"127.0.0.1:{deaf.getsockname()[1]}")
    assert outcome.status == 3
    assert "could not be reached" in outcome.err


@pytest.mark.parametrize("address", ["", "127.0.0.1", "odd://127.0.0.1:1", "127.0.0.1:99999"])
def test_what_is_no_address_is_bad_input(address):
    outcome = playspec("check", ASHDECK, "--cluster", address)
    assert outcome.status == 2
    assert "tcp://HOST:PORT" in outcome.err


def test_without_dask_the_error_names_the_extra(cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = playspec("check", ASHDECK, "--cluster", cluster.address)
    assert outcome.status == 2
    assert "playspec[cluster]" in outcome.err
