"""Plays random legal actions of the first port on both, and reports as `check` does."""

import contextlib
import shlex
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from playspec._workers.errors import HostError
from playspec.conformance._compare.leader import Leader
from playspec.conformance._difference import field_path
from playspec.conformance._explain.explainer import SHRINK_SEC_EACH, host_failure
from playspec.conformance._explain.shrink import shrink_on
from playspec.conformance._findings import (
    Difference,
    Divergence,
    Params,
    PortSummary,
    Replay,
    SpecResult,
)
from playspec.conformance._hosts.pool import MAX_ERRORS_IN_A_ROW, Port
from playspec.conformance._ports.connection import Connection
from playspec.conformance._ports.examiner import Examiner
from playspec.conformance._seeds import Seeds
from playspec.conformance._shell import command_line
from playspec.sim._shared import canonical
from playspec.spec import Problem, SpecError
from playspec.spec._shared import plural

DEFAULT_MAX_STEPS = 200
_MAX_KINDS = 5
_UNTESTED = {
    "refuse": "whether it refuses illegal actions",
    "legal": "the legal actions of each step",
    "events": "events",
    "save": "saves",
    "draws": "the draws that it asks for",
}


@dataclass(frozen=True)
class Pairing:
    """The flags of `compare`."""

    first: Port
    second: Port
    seeds: Seeds
    params: Params
    game: str | None = None
    max_steps: int = DEFAULT_MAX_STEPS

    def command(self, seed: int) -> str:
        words = ["playspec", "compare", "--seeds", str(seed)]
        for port in (self.first, self.second):
            words += ["--host", f"{port.name}={shlex.join(port.command)}"]
        for name, value in self.params.items():
            words += ["--set", f"{name}={canonical(value)}"]
        words += ["--game", self.game] if self.game else []
        words += ["--max-steps", str(self.max_steps)] * (self.max_steps != DEFAULT_MAX_STEPS)
        return command_line(words)


def compare_ports(pairing: Pairing, advance: Callable[[int], None] = lambda _: None) -> SpecResult:
    """Raises HostError if a port cannot start, and SpecError if the first has no `legal`."""
    with contextlib.ExitStack() as stack:
        ports = []
        for port in (pairing.first, pairing.second):
            ports.append(Connection(port.name, port.command, port.cwd, port.timeout_sec))
            stack.callback(ports[-1].process.close)
            if reason := ports[-1].load({"id": pairing.game} if pairing.game else None):
                raise HostError(port.name, f"skips the game {pairing.game}: {reason}")
        if "legal" not in ports[0].can:
            hint = 'add "legal" to "can" in its hello, or name a port that has it first'
            message = f"{ports[0].name} cannot list its legal actions, so there is nothing to play"
            raise SpecError([Problem(message, hint=hint)])
        return _Comparison(pairing, ports[0], ports[1]).run(advance)


class _Comparison:
    def __init__(self, pairing: Pairing, first: Connection, second: Connection) -> None:
        self._pairing = pairing
        self._first, self._second = first, second
        self._leader = Leader(first, pairing.params)
        # The first is examined too: on its saves, and on refusing what it does not list.
        self._examiners = {port: Examiner(port, self._leader) for port in (first, second)}
        self._found: dict[tuple[object, ...], Divergence] = {}
        self._unfinished = self._steps = 0
        self._result = SpecResult(pairing.game or "compare", "", hosts=[first.name, second.name])
        self._result.reference = first.name

    def run(self, advance: Callable[[int], None]) -> SpecResult:
        result, errors = self._result, 0
        for seed in self._pairing.seeds:
            try:
                self._play(seed)
                result.runs += 1
            except HostError as error:
                errors += 1
                if error.host not in result.broken_hosts:
                    result.broken_hosts.add(error.host)
                    command = self._pairing.command(seed)
                    result.failures.append(
                        replace(host_failure(error), seed=seed, reproduce=command)
                    )
                if errors == MAX_ERRORS_IN_A_ROW:
                    break
            advance(result.runs + errors)
        result.divergences = list(self._found.values())
        result.warnings += [*self._first.warnings, *self._second.warnings]
        if self._unfinished:
            result.not_checked.append(f"the end of {plural(self._unfinished, 'unfinished run')}")
        if not self._steps:
            result.not_checked.append("anything after setup, as no action was played")
        result.ports[self._second.name] = self._summary()
        return result

    def _play(self, seed: int) -> None:
        run = self._leader.random_run(seed, self._pairing.max_steps)
        self._steps += len(run.actions)
        self._unfinished += self._leader.is_unfinished(run)
        ending = self._leader.outcome(run)
        if ending.end in ("error", "refused"):
            # Two ports that break alike have not agreed.
            wrong = (None, ending.detail) if ending.end == "error" else (False, True)
            self._note(self._first, run, Difference(ending.step, ending.end, *wrong), shrinks=False)
            return
        probes = self._leader.probes(run)
        for port in (self._first, self._second):
            if found := next(self._differences(port, run, probes), None):
                self._note(port, *found, shrinks=True)

    def _differences(
        self, port: Connection, run: Replay, probes: list[Replay]
    ) -> Iterator[tuple[Replay, Difference]]:
        examiner = self._examiners[port]
        refusals = probes if "refuse" in port.can else []
        for replay in (run, *filter(examiner.refusal, refusals)):
            if found := examiner.compare(replay):
                yield replay.showing(found), found

    def _note(self, port: Connection, run: Replay, found: Difference, *, shrinks: bool) -> None:
        """One divergence for each port and field, and those beyond a few count with the last."""
        key = port.name, field_path(found.field)[:1]
        ours = [it for it in self._found if it[0] == port.name]
        same = key if key in ours else ours[-1] if len(ours) >= _MAX_KINDS else None
        if same:
            self._found[same] = replace(self._found[same], runs=self._found[same].runs + 1)
            return
        compare, step = self._examiners[port].compare, found.step
        repeats = not shrinks or compare(run) == found
        if shrinks and repeats:
            deadline = time.monotonic() + SHRINK_SEC_EACH
            run, found = shrink_on(self._leader, run, found, compare, deadline)
        self._found[key] = Divergence(
            host=port.name,
            seed=run.seed,
            policy=None,
            preset=None,
            params=run.params,
            actions=run.actions,
            found_at_step=step if step != found.step else None,
            repeats=repeats,
            log=port.process.log,
            reproduce=self._pairing.command(run.seed),
            moves=[f"{verb}({', '.join(map(_written, args))})" for verb, *args in run.actions],
            **vars(found),
        )

    def _summary(self) -> PortSummary:
        first, second = self._first, self._second
        summary, examiner = PortSummary(), self._examiners[second]
        for ability, what in _UNTESTED.items():
            needed = [second] if ability in ("refuse", "save") else [first, second]
            if lacking := [port.name for port in needed if ability not in port.can]:
                how = f'add "{ability}" to "can" in the hello of {" and ".join(lacking)}'
                summary.untested.append((what, how))
            else:
                summary.compared.append(ability)
        summary.compared += ["trace"] * (examiner.traces is True)
        if examiner.traces is False:
            how = 'send "trace" with each digest'
            summary.untested.append(("the steps between, beyond 64 of each run", how))
        return summary


def _written(argument: object) -> str:
    return argument if isinstance(argument, str) else canonical(argument)
