"""Single edits, planted in the exported Python of the examples, are caught and named.

An edit is made in the `spec` before it is exported, or in the exported `source`. PLANTED_EDITS is
how many of each, and PLANTED_FIRST the number of the first. Run with -s to see each.
"""

import functools
import operator
import os
import random
import shlex
import sys
from collections import Counter
from contextlib import closing, suppress
from itertools import chain, tee
from typing import NamedTuple
from unittest import mock

import pytest

from playspec.conformance._cases import make_case
from playspec.conformance._diff.witness import Pair
from playspec.conformance._edges import EdgeRun
from playspec.conformance._explain import naming
from playspec.conformance._findings import Replay
from playspec.conformance._hosts.builtin import NodeHost
from playspec.conformance._likely_edit.habits import habits
from playspec.conformance._ports.reference import actions_of
from playspec.conformance._project.lock import read_lock
from playspec.conformance._project.paths import lock_path
from playspec.conformance._quirks import cause
from playspec.conformance._quirks.trial import Laboratory
from playspec.sim import _program
from playspec.sim._export import export_python
from playspec.sim._program import bind
from playspec.spec import SpecError, load
from playspec.spec._edits import KINDS, Catalogue
from support.cli import playspec
from support.paths import EXAMPLES
from support.planting import module_of, source_edits, with_edit
from support.ports import loaded_port

GAMES = sorted(it.parent.name for it in EXAMPLES.glob("*/play_spec.json"))
RANDOM_RUNS = 100_000
# Python is too slow for as many runs of an edited source.
SOURCE_STEPS = 100_000
# To judge whether a named edit plays as the port does.
JUDGING_STEPS = 5000
MAX_STEPS = 500
# Far from any seed that a check plays.
FIRST_SEED = 7_000_000_000


class Planted(NamedTuple):
    game: str
    words: str
    source: str
    spec: object = None


@functools.cache
def game(name):
    """A port is sent every param, so an edit of a param's default cannot reach it."""
    spec = load(EXAMPLES / name)
    catalogue = Catalogue(spec)
    return spec, functools.cache(lambda kind: [] if kind == "param" else [*catalogue.edits(kind)])


@functools.cache
def exported(name):
    source = export_python(game(name)[0])
    return source, source_edits(source)


def planted(where, number):
    """The example, then the kind, then the edit are each chosen evenly."""
    chance = random.Random(number)
    name = chance.choice(GAMES)
    while where == "source":
        source, edits = exported(name)
        source, words = with_edit(source, chance.choice(edits[chance.choice(sorted(edits))]))
        # An edit such as `[0] // n` is no game, but Python that cannot run.
        with suppress(TypeError, NameError, KeyError, AttributeError):
            list(replies_of(source, random_runs(game(name)[0], 300)))
            return Planted(name, words, source)
    while True:
        if found := game(name)[1](chance.choice(KINDS)):
            edit = chance.choice(found)
            try:
                mutant = edit.apply()
                return Planted(name, str(edit.to_json()), export_python(mutant), mutant)
            except SpecError:
                continue


def noted(owner, name):
    return mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


def findings_on(name, command):
    host = "p=" + shlex.join(command)
    result = playspec("check", EXAMPLES / name, "--hosts", "py", "--host", host, "--json")
    assert result.status in (0, 1), result.out
    found = result.json["specs"][0]
    return [it for it in found["divergences"] + found["failures"] if it.get("host") == "p"]


def outcome(port, folder):
    """`passed`, `unnamed`, `named`, or `wrong`."""
    (folder / "port.py").write_text(port.source, encoding="utf-8")
    command = [sys.executable, "-S", str(folder / "port.py")]
    with noted(naming, "_likely") as edits, noted(cause, "_describe") as quirks:
        findings = findings_on(port.game, command)
    if not findings:
        return "passed"
    if any(it.get("likely_edit") for it in findings):
        _, edit, search = edits.call_args_list[0].args
        # The spec's `checks` may refuse the very cell that was planted.
        named = edit.apply().replace(checks={})
        is_planted = port.spec and named.flattened == port.spec.flattened
        builds = (it.machine for it in habits(named) if it.edit.words == edit.words)
        with mock.patch.object(_program, "BotMachine", next(builds, _program.BotMachine)):
            same = is_planted or plays_as(named, command, search.abilities)
    elif any(it.get("likely_cause") for it in findings):
        theory = quirks.call_args_list[0].args[0].theory
        same = quirk_plays_as(game(port.game)[0], theory, command)
    else:
        return "unnamed"
    return "named" if same else "wrong"


def random_runs(spec, steps):
    """Under each preset in turn, at random and by the default policy."""
    cases = [
        make_case(spec, policy, preset)
        for preset in (None, *spec.presets)
        for policy in ("random", "default")
    ]
    machines = [bind(spec, case.params) for case in cases]
    for seed in range(FIRST_SEED, FIRST_SEED + steps):
        case, machine = cases[seed % len(cases)], machines[seed % len(cases)]
        run = Replay(seed, case.params, actions_of(machine, seed, case.policy, MAX_STEPS))
        yield run
        if (steps := steps - len(run.actions) - 1) < 0:
            return


def plays_as(spec, command, abilities):
    """An edit that is named for refusals alone, or for the legal list alone, is judged so."""
    with loaded_port(spec, command) as port:
        port._port.can = abilities
        runs = chain(random_runs(spec, JUDGING_STEPS), edge_runs(spec))
        found = filter(None, map(port.examiner.without_saves, runs))
        return all(it.field == "refused" and "refuse" not in abilities for it in found)


def edge_runs(spec):
    for run, _ in read_lock(lock_path(spec)).edge_runs:
        with suppress(SpecError):
            yield from run.replays(bind(spec, run.overrides).params)


def quirk_plays_as(spec, theory, command):
    lab = Laboratory(spec, True, sys.maxsize)
    with loaded_port(spec, command) as port:
        for run in random_runs(spec, JUDGING_STEPS // 5):
            shown = list(port.ask(run).trace.values())
            if [it.digest for it in lab.watch(theory, run).moments[: len(shown)]] != shown:
                return False
    return True


@functools.cache
def hashes(spec, first, count):
    with closing(NodeHost()) as kernel:
        kernel.load(spec)
        case = make_case(spec, "random", max_steps=MAX_STEPS)
        runs = kernel.batch(case, range(first, first + count), hashed=True, steps=10**6)
    return [(run.get("hash"), run["end"]) for run in runs]


def told_apart(port, runs=RANDOM_RUNS):
    """The kernel's hash covers hidden state too, so the reference says if a port could show it."""
    spec = game(port.game)[0]
    if port.spec is None:
        sources = exported(port.game)[0], port.source
        sides = map(replies_of, sources, tee(random_runs(spec, SOURCE_STEPS)))
        return any(map(operator.ne, *sides))
    pair, machine = Pair(spec, port.spec), bind(spec)
    for first in range(FIRST_SEED, FIRST_SEED + runs, part := runs // 20):
        ours, theirs = hashes(spec, first, part), hashes.__wrapped__(port.spec, first, part)
        both = zip(ours, theirs, strict=False)
        for seed in (seed for seed, (one, other) in enumerate(both, first) if one != other):
            if pair.witness_in(EdgeRun(seed, {}, actions_of(machine, seed, "random", MAX_STEPS))):
                return True
    return False


def replies_of(source, runs):
    module = module_of(source)
    port = module.Port(module.BLUEPRINT)
    for run in runs:
        request = {"seed": run.seed, "params": run.params, "actions": run.actions}
        reply = port._run(request | dict.fromkeys(("trace", "legal", "events"), True))
        yield reply | {"legal": [set(it or ()) for it in reply["legal"]]}


@pytest.mark.deep
@pytest.mark.parametrize("where", ["spec", "source"])
def test_planted_edits_are_caught_and_named(where, tmp_path):
    first, size = int(os.environ.get("PLANTED_FIRST", 0)), int(os.environ.get("PLANTED_EDITS", 5))
    counts = Counter()
    for number in range(first, first + size):
        port = planted(where, number)
        verdict = outcome(port, tmp_path)
        if verdict == "passed" and told_apart(port):
            verdict = "missed"
        counts[verdict] += 1
        print(number, verdict, port.game, port.words, flush=True)
    print(dict(counts))
    assert (counts["missed"], counts["wrong"]) == (0, 0)
    assert counts["named"] >= 0.9 * (counts["named"] + counts["unnamed"]) > 0
