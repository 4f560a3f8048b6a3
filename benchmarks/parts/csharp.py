"""Ashdeck's C# export against the same game written by hand, on .NET and on Mono."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tools.dotnet import RUNTIMES, compile_csharp

from benchmarks.timing import ASHDECK, ROOT, Bench, Lap, Row, require, versus
from playspec._codegen.csharp import write_file
from playspec.spec._load import load_file

BY_HAND = (ASHDECK / "ports/csharp/Fight.cs", ROOT / "benchmarks/handwritten/Laps.cs")


def _lap(process: subprocess.Popen[str], contender: str, runs: int) -> Lap:
    assert process.stdout is not None
    print(contender, runs, file=process.stdin, flush=True)
    milliseconds, outcome = map(int, process.stdout.readline().split())
    return Lap(max(milliseconds, 1) / 1000, runs, outcome)


def measure(bench: Bench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder, "Game.cs")
        export.write_text(write_file(load_file(ASHDECK)), encoding="utf-8")
        for runtime in RUNTIMES:
            command = compile_csharp(Path(folder, "laps.exe"), [export, *BY_HAND], runtime=runtime)
            runs, pipe = bench.size(100_000), subprocess.PIPE
            with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
                laps = (partial(_lap, process, it, runs) for it in ("export", "hand"))
                ours, theirs = bench.race(7, *laps)
            require(ours.outcome == theirs.outcome, "the digests of Ashdeck differ")
            label, detail = (
                f"C# export / hand-written C#, {runtime}",
                versus(ours.each, theirs.each),
            )
            yield Row(label, ours.each / theirs.each, detail, 1.5)
