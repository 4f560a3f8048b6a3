"""The interpreter against the vectors' own results, and against the compiler."""

import pytest

from playspec.sim import GaveUp
from playspec.sim._interpreter.machine import Interpreter
from playspec.sim._program import bind
from playspec.sim._runs import trace
from playspec.spec import load
from playspec.spec._load import load_from
from support.paths import EXAMPLES
from support.ports import counter_spec
from support.vector_runs import mismatches
from support.vectors import SPEC_PATH, valid_groups

# What only the compiled game has.
BEYOND = {
    *("scenario", "save", "save_at", "saved", "error", "perceived"),
    *("legal", "feedback", "refusals", "metrics", "view"),
    *("mover", "question", "scores", "observed"),
}
GROUPS = {
    f"{group.topic}:{group.name}": group
    for group in valid_groups()
    if any(not case.keys() & BEYOND for case in group.cases)
}


@pytest.mark.parametrize("name", GROUPS)
def test_vectors(name):
    spec = load_from(SPEC_PATH, GROUPS[name].files.__getitem__)

    def request(message):
        machine = Interpreter(spec, bind(spec, message["params"]).params)
        inputs = {key: message[key] for key in message.keys() & {"policy", "actions", "max_steps"}}
        if "seats" in message:
            inputs["policy"] = message["seats"]
        return trace(machine, message["seed"], **inputs)

    cases = [case for case in GROUPS[name].cases if not case.keys() & BEYOND]
    assert [line for case in cases for line in mismatches(request, spec.flattened, case)] == []


@pytest.mark.parametrize(
    "path", sorted(EXAMPLES.glob("*/play_spec.json")), ids=lambda path: path.parent.name
)
def test_examples_play_as_compiled(path):
    spec = load(path)
    compiled = bind(spec)
    plain = Interpreter(spec, compiled.params)
    for seed, policy in enumerate(["default", "random", "first"]):
        expected = trace(compiled, seed, policy=policy, max_steps=20)
        actual = trace(plain, seed, policy=policy, max_steps=20)
        assert (actual["hash"], actual["digest"]) == (expected["hash"], expected["digest"])
        assert (plain.legal(), plain.metrics()) == (compiled.legal(), compiled.metrics())


def test_a_snapshot_goes_back():
    machine = Interpreter(counter_spec(), {"cap": 12})
    machine.start(1)
    before, snapshot = machine.full_state(), machine.snapshot()
    machine.act(("add", 2))
    assert machine.full_state() != before
    machine.restore(snapshot, 0)
    assert machine.full_state() == before


def test_it_gives_up_when_its_work_is_spent():
    spec = counter_spec(setup=["while true limit 1_000_000_000:", "  total = 1"])
    machine = Interpreter(spec, {"cap": 12})
    machine.run.max_work = 1000
    with pytest.raises(GaveUp, match="/setup/1"):
        machine.start(1)
