"""Prints each ratio beside its target. Exits with 1 if any falls short."""

import argparse
import importlib
import platform
import subprocess
import sys

from benchmarks.timing import Bench
from playspec._workers.garbage import collect_rarely
from playspec._workers.jobs.cores import usable_cores
from playspec._workers.node import find_node

PARTS = (
    "ashdeck",
    "csharp",
    "lua",
    "tic_tac_toe",
    "search",
    "dungeon",
    "commands",
    "exact",
    "size",
)


def main() -> int:
    parser = argparse.ArgumentParser("nox -s bench --", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--smoke", action="store_true", help="a fiftieth of the work, unjudged")
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]} ({', '.join(PARTS)})")
    node = subprocess.check_output([find_node(), "--version"], text=True).strip()
    print(f"Python {platform.python_version()}, Node {node}, {usable_cores()} cores")
    collect_rarely()  # As the command does.
    short = 0
    for name in options.parts or PARTS:
        print(f"\n{name}", flush=True)
        for row in importlib.import_module(f"benchmarks.parts.{name}").measure(
            Bench(options.smoke)
        ):
            print(f"  {row}", flush=True)
            short += not row.met
    print(f"\n{short} short of the target" if short else "\nevery target is met")
    return int(short > 0 and not options.smoke)


if __name__ == "__main__":
    sys.exit(main())
