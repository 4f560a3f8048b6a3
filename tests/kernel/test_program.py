"""The `ts` host as a program on stdin and stdout."""

import json
import subprocess

from playspec._workers.node import KERNEL_BUNDLE, find_node
from playspec.sim import Game
from support.games import example
from support.paths import EXAMPLES


def replies(*lines):
    out = subprocess.check_output(
        [find_node(), KERNEL_BUNDLE], input="\n".join(lines).encode(), timeout=120
    )
    return [json.loads(line) for line in out.split(b"\n") if line]


def load_line(**sections):
    spec = {"spec_version": 1, "id": "test", "verbs": {}, **sections}
    return json.dumps({"cmd": "load", "spec": spec}, ensure_ascii=False)


def test_junk_gets_errors_and_the_host_goes_on():
    junk = ["nonsense", "[]", '{"cmd": "toString"}', '{"cmd": "run"}', '{"cmd": "load"}']
    *errors, hello = replies(*junk, "", '{"id": 7, "cmd": "hello"}\r')
    assert [list(reply) for reply in errors] == [["error"]] * len(junk)
    assert hello == {"id": 7, "protocol": 1, "name": "ts", "can": ["refuse", "builtin"]}


def test_a_long_line_keeps_its_characters_and_ends_only_at_a_newline():
    words = "\u2028😀中" * 30_000
    _, run = replies(load_line(digest={"words": f"'{words}'"}), '{"cmd": "run"}')
    assert json.loads(run["digest"]) == {"words": words}


def test_a_refused_spec_leaves_none_loaded():
    *_, refused, run = replies(load_line(), load_line(setup="oops()"), '{"cmd": "run"}')
    assert refused["errors"][0]["at"] == "/setup"
    assert run == {"error": "no spec is loaded"}


def test_only_what_a_step_keeps_counts_against_its_memory():
    def end_of(line):
        setup = ["let grid: [[int]] = []", "for i in range(2000):", f"  {line}"]
        batch = '{"cmd": "batch", "seeds": [1], "max_steps": 0}'
        [run] = replies(load_line(setup=setup), batch)[1]["runs"]
        return run["end"], run.get("at")

    assert end_of("grid = [repeat(i, 50000)]") == ("unfinished", None)
    assert end_of("grid.push(repeat(i, 100000))") == ("gave_up", "/setup/2")


def test_the_handwritten_yardstick_plays_ashdeck():
    yardstick = EXAMPLES.parent / "benchmarks" / "handwritten" / "ashdeck.mjs"
    out = subprocess.check_output([find_node(), yardstick, "0", "99"], text=True, timeout=60)
    assert out.splitlines() == [Game(example("ashdeck"), seed).play() for seed in range(100)]
