"""Compares `py` with `ts` on many generated specs, in chunks that survive an interruption.

    cd tests && nice python -m generated.campaign --specs 20000 --out ../build/generated

Chunk N is the search with seed N. Run the command again to go on where it stopped.
"""

import argparse
import json
import sys
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from playspec._workers.node import NodeKernel
from playspec.spec._files import write_atomic

from .comparison import compare
from .search import sample_from, search, shrunk

CHUNK_SPECS = 200
LONG_RUN_STEPS = 5


def run_chunk(seed, folder):
    started, counts = time.monotonic(), Counter()
    with NodeKernel() as kernel:
        for number, tape in enumerate(search(CHUNK_SPECS, seed)):
            sample = sample_from(tape)
            counts["specs"] += 1
            try:
                counts.update(tally(compare(sample, kernel)))
            except Exception as error:  # A crash of either host is a finding too.
                counts["failures"] += 1
                failure = {"error": f"{type(error).__name__}: {error}", "tape": tape.hex()}
                text = json.dumps(failure | asdict(sample), indent=1)
                write_atomic(folder / f"failure-{seed}-{number}.json", text)
    counts["seconds"] = round(time.monotonic() - started)
    return counts


def tally(outcome):
    return {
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
                compare(sample, kernel)
            except Exception as error:
                return error

        tape = bytes.fromhex(json.loads(path.read_text(encoding="utf-8"))["tape"])
        kind = type(error_of(sample_from(tape)))
        sample = sample_from(shrunk(tape, lambda sample: type(error_of(sample)) is kind))
        print(json.dumps({"error": str(error_of(sample)), **asdict(sample)}, indent=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--specs", type=int, default=20_000)
    parser.add_argument("--out", type=Path, default=Path("../build/generated"))
    parser.add_argument("--shrink", type=Path, metavar="FAILURE", help=shrink.__doc__)
    options = parser.parse_args()
    if options.shrink is not None:
        return shrink(options.shrink)
    options.out.mkdir(parents=True, exist_ok=True)
    totals = Counter()
    for seed in range(-(-options.specs // CHUNK_SPECS)):
        path = options.out / f"chunk-{seed}.json"
        if not path.exists():
            write_atomic(path, json.dumps(run_chunk(seed, options.out)))
        totals.update(json.loads(path.read_text()))
        print(f"{totals['specs']} specs, {totals['failures']} failures", file=sys.stderr)
    print(json.dumps(totals, indent=1, sort_keys=True))
    return int(totals["failures"] > 0)


if __name__ == "__main__":
    sys.exit(main())
