"""Ashdeck's Lua export on LuaJIT, against the same game written by hand."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.hosts import on_py
from benchmarks.timing import ASHDECK, ROOT, Bench, Lap, Row, checksum, require, versus
from playspec._codegen.lua import write_module
from playspec.spec._load import load_file


def _lap(file: Path, runs: int) -> Lap:
    """A process for each lap, since LuaJIT picks other traces each time that it starts."""
    command = ["luajit", str(ROOT / "benchmarks/lua/lap.lua"), str(file), str(runs)]
    seconds, *digests = subprocess.check_output(command, encoding="utf-8").split("\n")
    return Lap(float(seconds), runs, checksum(digests))


def measure(bench: Bench) -> Iterator[Row]:
    spec, runs = load_file(ASHDECK), bench.size(30_000)
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "ashdeck.lua")
        module.write_text(write_module(spec), "utf-8")
        ours, theirs = bench.race(
            9,
            lambda: _lap(module, runs),
            lambda: _lap(ROOT / "benchmarks/handwritten/ashdeck.lua", runs),
        )
    same = ours.outcome == theirs.outcome == on_py(spec, runs).outcome
    require(same, "the digests of Ashdeck differ")
    detail = versus(ours.each, theirs.each)
    yield Row("Lua export / hand-written Lua, on LuaJIT", ours.each / theirs.each, detail, 2)
