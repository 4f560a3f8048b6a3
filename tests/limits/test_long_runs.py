"""A long run of big states is traced in pages, so no line and no process has to hold it all."""

import json

import pytest

from playspec._workers import node
from playspec.conformance._check import saves
from playspec.conformance._hosts import traces
from playspec.conformance._ports import reference
from playspec.sim import Game
from playspec.spec import load
from support.cli import playspec, write_spec
from support.planted import COUNTDOWN, countdown_port, misread

STEPS = 60
LONG = {
    "state": {"cells": "[int] = range(400)", "n": "int"},
    "verbs": {"go": {"do": ["n += 1", "cells[n] = main.roll(1, 6)", "if n == 47: cells[0] = 7"]}},
    "goals": [{"id": "end", "when": f"n == {STEPS}", "won": True}],
    "perceived": {"share": "n / 7"},
    "digest": {"n": "n"},
}


@pytest.fixture
def spec(tmp_path):
    return write_spec(tmp_path, **LONG)


def shorten_lines(monkeypatch):
    """The whole trace takes about 100,000 bytes."""
    monkeypatch.setattr(traces, "PAGE_CHARS", 6_000)
    monkeypatch.setattr(node, "MAX_REPLY_BYTES", 20_000)


@pytest.mark.parametrize("host", ["py", "ts"])
def test_a_trace_in_pages_is_the_same_trace(monkeypatch, spec, host):
    whole = playspec("run", spec, "--trace")
    assert (whole.status, whole.out.count("step ")) == (0, STEPS + 1)
    shorten_lines(monkeypatch)
    assert playspec("run", spec, "--trace", "--host", host) == whole


@pytest.mark.parametrize("flags", [[], ["--trace"]])
def test_a_long_replay(monkeypatch, spec, flags):
    game = Game(load(spec))
    digest = game.play()
    replay = spec.with_name("long.replay.json")
    replay.write_text(game.replay())
    shorten_lines(monkeypatch)
    result = playspec("run", spec, "--host", "ts", "--replay", replay, *flags)
    assert (result.status, result.out.splitlines()[-1]) == (0, digest)


def test_saves_are_crossed_in_pages(monkeypatch, spec):
    shorten_lines(monkeypatch)
    assert playspec("check", spec, "--hosts", "ts", "--seeds", "1").status == 0


def test_a_late_divergence_is_found_on_its_page(monkeypatch, spec):
    shorten_lines(monkeypatch)
    monkeypatch.setattr("playspec.conformance._explain.shrink.MAX_TRIES", 2)
    monkeypatch.setattr("playspec.conformance._quirks.likely_cause", lambda *_, **__: None)
    misread(monkeypatch, "cells[0] = 7", "cells[0] = 8")
    flags = ["--hosts", "ts", "--seeds", "1", "--policy", "first", "--json"]
    [found] = playspec("check", spec, *flags).json["specs"][0]["divergences"]
    assert [found[key] for key in ("step", "field", "expected", "actual")] == [47, "cells[0]", 7, 8]


@pytest.mark.parametrize(("mistake", "status"), [("pass", 0), ("half += fuel < -5", 1)])
def test_a_port_is_not_asked_for_a_trace_that_would_not_fit(monkeypatch, tmp_path, mistake, status):
    monkeypatch.setattr(reference, "MAX_TRACE_CHARS", 50)
    port = countdown_port(tmp_path, f"assert fuel > -5 or not request['trace']; {mistake}")
    flags = ["--hosts", "py", "--seeds", "1", "--policy", "first", "--host", f"port={port}"]
    monkeypatch.setattr("playspec.conformance._quirks.likely_cause", lambda *_, **__: None)
    result = playspec("check", write_spec(tmp_path, **COUNTDOWN), *flags, "--json")
    [found] = json.loads(result.out)["specs"]
    assert (result.status, found["failures"], len(found["divergences"])) == (status, [], status)


@pytest.mark.parametrize(("most", "crossed"), [(10_000, 1), (1_000, 0)])
def test_a_huge_state_is_not_crossed(monkeypatch, spec, most, crossed):
    saved = []
    monkeypatch.setattr(saves, "MAX_STATE_CHARS", most)
    monkeypatch.setattr(saves, "_compare_resumed", lambda *given: saved.append(given))
    result = playspec("check", spec, "--hosts", "py", "--seeds", "1", "--policy", "first")
    assert (result.status, len(saved)) == (0, crossed)
