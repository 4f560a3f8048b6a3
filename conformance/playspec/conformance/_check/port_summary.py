"""What each port was compared on and what it was not, so that a pass promises no more."""

from collections.abc import Iterator

from playspec.conformance._check.plan import Plan
from playspec.conformance._findings import PortSummary
from playspec.conformance._ports import PortHost
from playspec.conformance._ports.reference import Reference
from playspec.sim._shared import ABILITIES
from playspec.spec._shared import listed, plural

_TOO_LARGE = {"trace": "the steps between", "legal": "legal actions", "events": "events"}
_WORK = {
    "refuse": 'answer "refused"',
    "legal": "list them",
    "events": "list them",
    "save": 'save and load at each "reload"',
    "given": "take the given state",
    "draws": "take the draws sent",
    "params": "take every param from the request",
}


def complete(summary: PortSummary, port: PortHost, plan: Plan, *, gave_up: bool) -> None:
    """For a summary whose scenarios and edge runs have been counted."""
    unused: set[str] = set()
    if plan.replay:
        unused = {"given", "params", "refuse"}
        if plan.replay.save is not None:
            unused.remove("given")
        if not gave_up and Reference(plan.spec).outcome(plan.replay).end == "refused":
            unused.remove("refuse")
    elif plan.options.shard.number > 1:
        unused = {"given", "params"}
    if not port.examiner.has_reloaded:
        unused.add("save")
    summary.compared = [it for it in ABILITIES if it in port.can and it not in unused]
    summary.compared += ["trace"] * (port.examiner.traces is True)
    summary.untested = list(_untested(summary, port, plan))


def _untested(summary: PortSummary, port: PortHost, plan: Plan) -> Iterator[tuple[str, str]]:
    def lack(ability: str, what: str) -> Iterator[tuple[str, str]]:
        if ability not in port.can:
            yield what, _how_to_add(ability)

    if port.examiner.traces is False:
        yield (
            "the digests before the last step, except at a few steps of each run",
            'send "trace" with each digest',
        )
    yield from lack("refuse", "whether it refuses illegal actions")
    yield from lack("legal", "the legal actions of each step")
    if plan.spec.feedback:
        yield from lack("events", "events")
    yield from lack("save", "saves")
    if "save" in port.can and summary.has_other_rules:
        yield "saves in seeds and edge runs", "they are tested once its rules agree"
    for abilities, names in summary.scenarios_lacking.items():
        part = "the reload in " * (abilities == ("save",))
        yield f"{part}{plural(len(names), 'scenario')}: {listed(names)}", _how_to_add(*abilities)
    if summary.edge_runs_lacking:
        yield from lack(
            "params", f"{plural(summary.edge_runs_lacking, 'edge run')} with other params"
        )
    if port.own_generator:
        how = 'only a port that draws as the spec does can leave out "generator": "own"'
        yield "its generator, as it is handed its draws", how
    for name in sorted(port.examiner.unasked):
        yield f"{_TOO_LARGE[name]} in runs where they come to over 4 MB", "lower --max-steps"


def _how_to_add(*abilities: str) -> str:
    names = " and ".join(f'"{it}"' for it in abilities)
    return f'{", ".join(_WORK[it] for it in abilities)}, and add {names} to "can" in its hello'
