"""Contenders that are timed from inside their own process, so no start-up or pipe counts."""

import os
import subprocess
from typing import Any, cast

from benchmarks.handwritten import ashdeck
from benchmarks.timing import ROOT, TOOLS, Lap, checksum, require, timed
from playspec._workers.node import find_node
from playspec._workers.process import JsonLinesProcess
from playspec.sim._program import bind
from playspec.sim._runs import batch
from playspec.spec._model.spec import CheckedSpec

_BUNDLE = TOOLS / "bench" / "contenders.mjs"


class Node(JsonLinesProcess):
    """Runs node/contenders.mjs. Give each contender its own, or they would share one JIT."""

    def __init__(self, spec: CheckedSpec | None = None) -> None:
        subprocess.run([find_node(), ROOT / "benchmarks/node/build.mjs", _BUNDLE], check=True)
        command, env = [find_node(), str(_BUNDLE)], {**os.environ, "NODE_ENV": "production"}
        super().__init__("bench", command, cwd=ROOT, env=env, timeout_sec=600)
        if spec:
            self.load(spec)

    def load(self, spec: CheckedSpec) -> Lap:
        return self.lap("load", 1, path=spec.path, files=dict(spec.files))

    def lap(self, contender: str, runs: int, **more: Any) -> Lap:
        reply = self.request({"contender": contender, "runs": runs, **more})
        require("error" not in reply, f"{contender}: {reply.get('error')}")
        return Lap(reply["seconds"], runs, reply["outcome"])


def on_py(spec: CheckedSpec, runs: int, policy: str = "default", preset: str | None = None) -> Lap:
    """Seeds 1 to `runs` on the reference."""
    machine, seeds = bind(spec, preset=preset), range(1, runs + 1)
    return timed(
        runs, lambda: checksum(cast(str, run["digest"]) for run in batch(machine, seeds, policy))
    )


def handwritten_python(runs: int) -> Lap:
    return timed(runs, lambda: checksum(map(ashdeck.run, range(1, runs + 1))))
