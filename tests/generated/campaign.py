"""Compares `py` with `ts` and the interpreter on many generated specs, a chunk at a time.

    cd tests && nice python -m generated.campaign --specs 20000 --out ../reports/generated

Chunk N is the search with seed N. Run the command again to go on where it stopped.
"""

import argparse
import gc
import json
import os
import sys
from collections import Counter
from dataclasses import asdict
from multiprocessing import get_context
from pathlib import Path

from playspec._workers.node import NodeKernel
from playspec.spec._files import write_atomic

from .comparison import compare, compare_with_interpreter
from .search import sample_from, search, shrunk

CHUNK_SPECS = 200
LONG_RUN_STEPS = 5


def run_chunk_in_a_worker(chunk):
    gc.freeze()
    gc.set_threshold(100_000)  # Compiling makes many objects and few cycles.
    return run_chunk(*chunk)


def run_chunk(seed, path):
    counts = Counter()
    with NodeKernel() as kernel:
        for number, tape in enumerate(search(CHUNK_SPECS, seed)):
            sample = sample_from(tape)
            counts["specs"] += 1
            try:
                outcome = compare(sample, kernel)
                compare_with_interpreter(sample, outcome.spec)
                counts.update(tally(outcome))
            except Exception as error:  # A crash of either host is a finding too.
                counts["failures"] += 1
                failure = {"error": f"{type(error).__name__}: {error}", "tape": tape.hex()}
                text = json.dumps(failure | asdict(sample), indent=1)
                write_atomic(path.with_name(f"failure-{seed}-{number}.json"), text)
    counts["CPU seconds"] = round(sum(os.times()[:4]))
    write_atomic(path, json.dumps(counts))
    return f"chunk {seed}: {counts['failures']} failures"


def tally(outcome):
    return {
        "specs with players": int(outcome.spec.players is not None),
        "specs with questions": int(outcome.spec.has_questions),
        "runs": len(outcome.traces),
        "states compared": sum(len(trace["frames"]) for trace in outcome.traces),
        "specs past five steps": int(outcome.traces[0]["steps"] > LONG_RUN_STEPS),
        **Counter(f"runs ending {trace['end']}" for trace in outcome.traces),
        **Counter(f"fault {code}" for code in outcome.faults),
    }


def shrink(path):
    """Prints the smallest sample that fails as the one in that file does."""
    with NodeKernel() as kernel:

        def error_of(sample):
            try:
                compare_with_interpreter(sample, compare(sample, kernel).spec)
            except Exception as error:
                return error

        tape = bytes.fromhex(json.loads(path.read_text(encoding="utf-8"))["tape"])
        kind = type(error_of(sample_from(tape)))
        sample = sample_from(shrunk(tape, lambda sample: type(error_of(sample)) is kind))
        print(json.dumps({"error": str(error_of(sample)), **asdict(sample)}, indent=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--specs", type=int, default=20_000, help=f"a multiple of {CHUNK_SPECS}")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--out", type=Path, default=Path("../reports/generated"))
    parser.add_argument("--shrink", type=Path, metavar="FAILURE", help=shrink.__doc__)
    options = parser.parse_args()
    if options.shrink is not None:
        return shrink(options.shrink)
    options.out.mkdir(parents=True, exist_ok=True)
    chunks = [options.out / f"chunk-{seed}.json" for seed in range(options.specs // CHUNK_SPECS)]
    pending = [(seed, path) for seed, path in enumerate(chunks) if not path.exists()]
    # A process for each chunk, so that memory stays flat over a long campaign.
    with get_context("spawn").Pool(options.jobs, maxtasksperchild=1) as pool:
        for report in pool.imap_unordered(run_chunk_in_a_worker, pending):
            print(report, file=sys.stderr)
    totals = sum((Counter(json.loads(path.read_text())) for path in chunks), Counter())
    print(json.dumps(totals, indent=1, sort_keys=True))
    return int(totals["failures"] > 0)


if __name__ == "__main__":
    sys.exit(main())
