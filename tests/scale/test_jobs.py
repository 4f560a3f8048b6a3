import itertools
import os

import pytest

from playspec._workers.jobs import Jobs, cores
from playspec._workers.shard import Shard
from playspec.spec import load
from support import units
from support.paths import ASHDECK


def workers():
    return units.descendants(os.getpid(), "jobs.serve")


def test_a_worker_shares_the_units_keeps_its_spec_and_is_gone_afterwards(tmp_path):
    spec = load(ASHDECK)
    with Jobs(2) as jobs:
        results = list(jobs.map(units.meet, [(spec, tmp_path, os.getpid(), n) for n in range(20)]))
    assert [number for number, *_ in results] == list(range(20))
    assert len({pid for _, pid, _, _ in results}) == 2
    assert len({(pid, address, name) for _, pid, address, name in results}) == 2
    assert not workers()


def test_no_unit_is_played_twice_while_a_worker_starts(tmp_path):
    def players():
        return [file.read_text().split() for file in tmp_path.iterdir()]

    with Jobs(2) as jobs:
        for _ in jobs.map(units.note_and_dawdle, ((tmp_path, n) for n in range(3000))):
            if sum(str(os.getpid()) not in pids for pids in players()) > 5:
                break
        else:
            pytest.fail("no worker took part")
    assert max(map(len, players())) == 1


def test_a_small_job_starts_no_worker(monkeypatch):
    monkeypatch.setattr("playspec._workers.jobs.local.usable_cores", lambda: 8)
    with Jobs() as jobs:
        assert sum(jobs.map(units.square, range(100), start_up_sec=60)) == 328350
        assert not workers()


def test_a_long_job_starts_workers_unasked(monkeypatch, tmp_path):
    monkeypatch.setattr("playspec._workers.jobs.local.usable_cores", lambda: 2)
    work = [(load(ASHDECK), tmp_path, os.getpid(), n) for n in range(4)]
    with Jobs() as jobs:
        assert len({pid for _, pid, _, _ in jobs.map(units.meet, work, start_up_sec=0.1)}) == 2


@pytest.mark.parametrize("count", [1, 3])
def test_only_a_few_units_are_drawn_ahead(count):
    numbers = itertools.count()
    with Jobs(count) as jobs:
        assert list(itertools.islice(jobs.map(units.square, numbers), 4)) == [0, 1, 4, 9]
    assert next(numbers) <= 4 + 4 * count


@pytest.mark.parametrize("count", [1, 2])
def test_the_first_error_is_raised_in_its_turn(count):
    with Jobs(count) as jobs:
        results = jobs.map(units.square, [1, 2, -3, -4, 5])
        assert [next(results), next(results)] == [1, 4]
        with pytest.raises(LookupError, match="-3"):
            next(results)


@pytest.mark.parametrize("how", ["dies", "raises"])
def test_what_a_worker_fails_at_is_done_here(how, tmp_path):
    work = [(how, tmp_path, os.getpid(), n) for n in range(6)]
    with Jobs(2) as jobs:
        assert list(jobs.map(units.fail_in_a_worker, work, start_up_sec=0)) == list(range(6))


def test_a_container_gets_the_cores_of_its_quota(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(cores, "_CGROUP_QUOTA", quota := tmp_path / "cpu.max")
    assert cores.usable_cores() == 64
    for text, expected in [("max 100000", 64), ("250000 100000\n", 3), ("10 100000", 1)]:
        quota.write_text(text)
        assert cores.usable_cores() == expected


@pytest.mark.parametrize("count", [1, 2, 3, 7])
@pytest.mark.parametrize("numbers", [range(0), range(2), range(5, 24), range(2**53 - 9, 2**53)])
def test_shards_hold_each_number_once(count, numbers):
    shards = [Shard(number, count) for number in range(1, count + 1)]
    assert [n for shard in shards for n in shard.block(numbers)] == list(numbers)
    assert sorted(n for shard in shards for n in shard.dealt(numbers)) == list(numbers)
    assert all((n - shard.number) % count == 0 for shard in shards for n in shard.dealt(numbers))
