"""What `explore` prints."""

import json
from collections.abc import Iterator

from playspec.balance._exact.explore import Exploration, Finding
from playspec.spec._shared import plural

_FLAGS = {
    "--max-states": "--max-states, and --max-seconds with it",
    "--max-seconds": "--max-seconds, and perhaps --max-states",
}


def exploration_csv(found: Exploration) -> Iterator[tuple[object, ...]]:
    yield "kind", "name", "value"
    for name in ("states", "terminal", "won", "deadlocks", "faults", "unwinnable", "complete"):
        yield "summary", name, getattr(found, name)
    yield from (("summary", f"wins.{seat}", it) for seat, it in enumerate(found.wins or ()))
    if found.merged:
        yield "summary", "merged", True
    yield from ((it.kind, it.at, "; ".join(it.actions)) for it in found.findings)
    for section, names in found.never.items():
        yield from (("never" if found.complete else "not seen", section, it) for it in names)


def exploration_lines(found: Exploration) -> Iterator[str]:
    ends = f"{found.terminal:,} end the game, {found.won:,} in a win"
    if found.wins is not None:
        wins = ", ".join(f"seat {seat} wins {it:,}" for seat, it in enumerate(found.wins))
        ends = f"{found.terminal:,} end the game ({wins})"
    states = f"{found.states:,} {'merged ' * found.merged}states, of which {ends}"
    if found.complete:
        yield f"complete: {states}"
    else:
        yield f"not complete, so nothing was proved: {found.stopped}"
        if found.flag:
            yield f"to search further, raise {_FLAGS.get(found.flag, found.flag)}"
        yield f"seen: {states}"
    if found.merged:
        yield "(the plain states are too many, so those that play alike count as one)"
    if dives := found.dives:
        runs = f"{plural(dives.runs, 'random run')} went up to {plural(dives.longest, 'step')} deep"
        yield f"beyond the search, {runs}, and {dives.ended:,} reached an ending"
    counts = f"deadlocks: {found.deadlocks:,}; places that fault: {found.faults:,}"
    hopeless = "states past winning" if found.wins is None else "states that no seat can win"
    lost = "" if found.unwinnable is None else f"; {hopeless}: {found.unwinnable:,}"
    yield counts + lost
    for section, names in found.never.items():
        if names:
            verdict = "can never fire" if found.complete else "were not seen to fire"
            yield f"{section} that {verdict}: {', '.join(names)}"
    for finding in found.findings:
        yield ""
        yield from _finding_lines(finding)


def _finding_lines(finding: Finding) -> Iterator[str]:
    titles = {"deadlock": "deadlock", "unwinnable": "winning is impossible"}
    title = titles.get(finding.kind, f"{finding.fault} fault at {finding.at}")
    steps = len(finding.actions)
    yield f"{title} after {plural(steps, 'step') if steps else 'setup'}:"
    if finding.scenario is None:
        yield f"  {', '.join(finding.actions)} (no seed was found that replays this)"
    else:
        yield f"  {json.dumps(finding.scenario, ensure_ascii=False)}"
