"""What the reference does, in the terms of the port protocol."""

import contextlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from playspec.conformance._findings import Action, Params, Replay
from playspec.conformance._ports.outcome import Outcome
from playspec.sim import Fault, GaveUp
from playspec.sim._shared import (
    BadDraw,
    CompiledMachine,
    Dealer,
    Machine,
    Observer,
    bind,
    blueprint_of,
    legal_or_none,
    read_save,
    take_given,
    write_given,
)
from playspec.spec._shared import CheckedSpec

MAX_TRACE_CHARS = 4_000_000


def actions_of(machine: Machine, seed: int, policy: str, max_steps: int) -> list[Action]:
    """The actions that a policy takes, with the one that faults but not one that is given up on.

    A fault of the policy itself, or a deadlock, only ends the list: a port runs no policy.
    """
    actions: list[Action] = []
    with contextlib.suppress(Fault, GaveUp):
        machine.start(seed)
        while not machine.over and len(actions) < max_steps:
            action = machine.choose(policy)
            actions.append(list(action))
            try:
                machine.act(action)
            except GaveUp:
                return actions[:-1]
    return actions


def begin(machine: CompiledMachine, replay: Replay) -> None:
    """Brings the machine to the replay's first step. Raises Fault and GaveUp."""
    if replay.save is not None:
        read_save(machine.blueprint, replay.save, machine.rebound)
        machine.rules.events.clear()
        return
    machine.start(replay.seed)
    if replay.given is not None:
        take_given(machine, replay.given)


def outcome_of(
    machine: CompiledMachine,
    replay: Replay,
    lists: Mapping[str, Callable[[], Any]] | None = None,
) -> Outcome:
    """The trace leaves out any digest that faults, and stops at MAX_TRACE_CHARS. Raises GaveUp.

    Each of `lists` gives a step's entry. One that outgrows MAX_TRACE_CHARS is left out.
    """
    trace: dict[int, str] = {}
    entries: dict[str, list[Any]] = {name: [] for name in lists or ()}
    chars = dict.fromkeys([*entries, "trace"], 0)
    step = first = completed = 0

    def note_step() -> None:
        nonlocal completed
        completed += 1
        if chars["trace"] <= MAX_TRACE_CHARS or step == len(replay.actions):
            with contextlib.suppress(Fault):
                trace[step] = machine.digest()
                chars["trace"] += len(trace[step])
        for name, entry in (lists or {}).items():
            if name in entries:
                entries[name].append(entry())
                chars[name] += len(repr(entries[name][-1]))
                # A port sends `asked` unasked.
                if chars[name] > MAX_TRACE_CHARS and name != "asked":
                    del entries[name]

    try:
        begin(machine, replay)
        first = machine.steps
        note_step()
        for step, action in enumerate(map(tuple, replay.actions), 1):
            if not machine.allows(action):
                return Outcome("refused", step, trace, lists=entries, completed=completed)
            machine.act(action)
            note_step()
        if machine.over and step not in trace:
            machine.digest()
    except Fault as fault:
        return Outcome(
            "fault",
            fault.step - first,
            trace,
            detail=fault.code,
            lists=entries,
            completed=completed,
        )
    except BadDraw as error:
        return Outcome("error", step, trace, detail=str(error), lists=entries, completed=completed)
    return Outcome("played", step, trace, trace.get(step), lists=entries, completed=completed)


def wanted_for(outcome: Outcome) -> list[str]:
    """What to ask a port for. It has to fit in a line, however the port escapes it."""
    traceable = sum(map(len, outcome.trace.values())) <= MAX_TRACE_CHARS
    return [*["trace"] * traceable, *outcome.lists]


class Reference:
    """Plays replays of one spec, with their given states and draws."""

    def __init__(self, spec: CheckedSpec, observer: Observer | None = None) -> None:
        self.spec = spec
        self.dealer = Dealer()
        self._observer = observer
        self._machine: CompiledMachine | None = None

    def machine(self, params: Params) -> CompiledMachine:
        """It draws from the seed. Raises SpecError for params that do not load."""
        if self._machine is None or self._machine.params != params:
            self._machine = bind(self.spec, params, observer=self._observer, dealer=self.dealer)
        self.dealer.begin()
        return self._machine

    def params_with(self, overrides: Params) -> Params:
        return dict(self.machine(overrides).params)

    def outcome(self, replay: Replay, abilities: Collection[str] = ()) -> Outcome:
        """With the lists that a port with these abilities is compared on. Raises GaveUp."""
        machine = self.machine(replay.params)
        self.dealer.begin(replay.draws)
        lists: dict[str, Callable[[], Any]] = {}
        if "legal" in abilities:
            lists["legal"] = lambda: legal_or_none(machine)
        if "events" in abilities:
            lists["events"] = machine.events
        if "draws" in abilities:
            lists["asked"] = self.dealer.take_asked
        return outcome_of(machine, replay, lists)

    def with_draws(self, replay: Replay) -> Replay:
        """The replay that was played last, with just the draws that it took."""
        return replace(replay, draws=self.dealer.dealt(blueprint_of(self.spec).streams))

    def from_setup(self, replay: Replay) -> Replay:
        """A replay that begins at a save, as a port can take it: setup, then a given state."""
        if replay.save is None:
            return replay
        self.outcome(replay)
        later = self.dealer.results
        machine = self.machine(replay.params)
        begin(machine, replay)
        given = write_given(machine)
        start = replace(replay, actions=[], save=None, draws=None)
        self.outcome(start)
        setup = self.with_draws(start).draws or {}
        draws = {name: [*results, *later.get(name, ())] for name, results in setup.items()}
        return replace(start, actions=replay.actions, given=given, draws=draws if later else None)
