"""Single edits, planted in the exported Python of the examples, are caught and named.

PLANTED_EDITS is how many, and PLANTED_FIRST the number of the first. Run with -s to see each.
"""

import functools
import os
import random
import shlex
import sys
from collections import Counter
from contextlib import closing
from unittest import mock

import pytest

from playspec.conformance._cases import make_case
from playspec.conformance._check.spec_check import SpecCheck
from playspec.conformance._diff.witness import Pair
from playspec.conformance._edges import EdgeRun
from playspec.conformance._explain import naming
from playspec.conformance._findings import Replay
from playspec.conformance._hosts.builtin import NodeHost
from playspec.conformance._ports.reference import Reference, actions_of
from playspec.conformance._quirks import cause
from playspec.conformance._quirks.trial import Laboratory
from playspec.sim._export import export_python
from playspec.sim._program import bind
from playspec.spec import SpecError, load
from playspec.spec._edits import KINDS, Catalogue
from support.cli import playspec
from support.paths import EXAMPLES

GAMES = sorted(it.parent.name for it in EXAMPLES.glob("*/play_spec.json"))
RANDOM_RUNS = 100_000
# To judge whether a named edit plays as the planted one does.
JUDGING_STEPS = 10_000
MAX_STEPS = 500
# Far from any seed that a check plays.
FIRST_SEED = 7_000_000_000


@functools.cache
def game(name):
    """A port is sent every param, so an edit of a param's default cannot reach it."""
    spec = load(EXAMPLES / name)
    catalogue = Catalogue(spec)
    return spec, functools.cache(lambda kind: [] if kind == "param" else [*catalogue.edits(kind)])


def planted(number):
    """The example, then the kind, then the edit are each chosen evenly."""
    chance = random.Random(number)
    name = chance.choice(GAMES)
    _, edits = game(name)
    while True:
        if found := edits(chance.choice(KINDS)):
            edit = chance.choice(found)
            try:
                return name, edit, export_python(edit.apply())
            except SpecError:
                continue


def noted(owner, name):
    return mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


def findings_on(name, host, *flags):
    # The lock's seeds are played on the reference alone, and take long.
    with mock.patch.object(SpecCheck, "lock"):
        result = playspec(
            "check", EXAMPLES / name, "--hosts", "py", "--host", host, "--json", *flags
        )
    assert result.status in (0, 1), result.out
    found = result.json["specs"][0]
    return [it for it in found["divergences"] + found["failures"] if it.get("host") == "p"]


def outcome(number, folder):
    """`passed`, `unnamed`, `named`, or `wrong`."""
    name, edit, source = planted(number)
    spec, mutant = game(name)[0], edit.apply()
    (folder / "port.py").write_text(source, encoding="utf-8")
    host = "p=" + shlex.join([sys.executable, "-S", str(folder / "port.py")])
    with noted(naming, "_likely") as edits, noted(cause, "_describe") as quirks:
        # Most edits show on the first seeds, and the usual check then plays those too.
        findings = findings_on(name, host, "--seeds", "1..2") or findings_on(name, host)
    if not findings:
        return "passed"
    if any(it.get("likely_edit") for it in findings):
        named = edits.call_args_list[0].args[1]
        same = named.apply().flattened == mutant.flattened or plays_alike(mutant, named.apply())
    elif any(it.get("likely_cause") for it in findings):
        same = quirk_plays_as(spec, quirks.call_args_list[0].args[0].theory, mutant)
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
        run = EdgeRun(seed, case.params, actions_of(machine, seed, case.policy, MAX_STEPS))
        yield run
        if (steps := steps - len(run.actions) - 1) < 0:
            return


def plays_alike(one, other):
    return not any(map(Pair(one, other).witness_in, random_runs(one, JUDGING_STEPS)))


def quirk_plays_as(spec, theory, mutant):
    lab, reference = Laboratory(spec, True, sys.maxsize), Reference(mutant)
    for run in random_runs(mutant, JUDGING_STEPS // 10):
        replay = Replay(run.seed, run.overrides, run.actions)
        expected = reference.outcome(replay)
        moments = lab.watch(theory, replay).moments
        if [it.digest for it in moments[: len(expected.trace)]] != list(expected.trace.values()):
            return False
    return True


@functools.cache
def hashes(spec, first, count):
    with closing(NodeHost()) as kernel:
        kernel.load(spec)
        case = make_case(spec, "random", max_steps=MAX_STEPS)
        runs = kernel.batch(case, range(first, first + count), hashed=True, steps=10**6)
    return [(run.get("hash"), run["end"]) for run in runs]


def told_apart(number, runs=RANDOM_RUNS):
    """The kernel's hash covers hidden state too, so the reference says if a port could show it."""
    name, edit, _ = planted(number)
    spec, mutant = game(name)[0], edit.apply()
    pair, machine = Pair(spec, mutant), bind(spec)
    for first in range(FIRST_SEED, FIRST_SEED + runs, part := runs // 4):
        both = zip(hashes(spec, first, part), hashes.__wrapped__(mutant, first, part), strict=False)
        for seed in (seed for seed, (one, other) in enumerate(both, first) if one != other):
            if pair.witness_in(EdgeRun(seed, {}, actions_of(machine, seed, "random", MAX_STEPS))):
                return True
    return False


@pytest.mark.deep
def test_planted_edits_are_caught_and_named(tmp_path):
    first, size = int(os.environ.get("PLANTED_FIRST", 0)), int(os.environ.get("PLANTED_EDITS", 5))
    counts = Counter()
    for number in range(first, first + size):
        verdict = outcome(number, tmp_path)
        if verdict == "passed" and told_apart(number):
            verdict = "missed"
        counts[verdict] += 1
        name, edit, _ = planted(number)
        print(number, verdict, name, edit.to_json(), flush=True)
    print(dict(counts))
    assert (counts["missed"], counts["wrong"]) == (0, 0)
    assert counts["named"] >= 0.9 * (counts["named"] + counts["unnamed"]) > 0
