"""The first port, which stands in for the reference."""

import json
import random
from collections.abc import Collection
from dataclasses import replace

from playspec.conformance._findings import Action, Params, Replay
from playspec.conformance._ports.connection import Connection
from playspec.conformance._ports.outcome import Outcome, plain
from playspec.conformance._ports.reference import MAX_TRACE_CHARS
from playspec.sim._shared import MAX_INT, canonical

_STEPS_PROBED = 2


class Leader:
    """An oracle, and a machine to shrink on. It keeps its answers for one seed at a time."""

    def __init__(self, port: Connection, params: Params) -> None:
        self._port = port
        self._params = params
        self._seed = 0
        self._taken: list[Action] = []
        self._endings: dict[str, Outcome] = {}

    def start(self, seed: int) -> None:
        if seed != self._seed:
            self._endings.clear()
        self._seed, self._taken = seed, []

    def legal(self) -> list[tuple[object, ...]]:
        return [tuple(action) for action in self._legal_after(self._taken)]

    def allows(self, action: tuple[object, ...]) -> bool:
        return self._allows(self._taken, list(action))

    def act(self, action: tuple[object, ...]) -> None:
        self._taken.append(list(action))

    def random_run(self, seed: int, max_steps: int) -> Replay:
        self.start(seed)
        chance = random.Random(seed)
        while len(self._taken) < max_steps and (legal := self.legal()):
            self.act(chance.choice(legal))
        return Replay(seed, self._params, list(self._taken))

    def probes(self, run: Replay) -> list[Replay]:
        """The run cut short, and then an action that is legal at other times, or nearly legal."""
        chance = random.Random(run.seed)
        steps = range(len(run.actions) + 1)
        seen = {canonical(it): it for step in steps for it in self._legal_after(run.actions[:step])}
        probes = []
        for step in sorted({*chance.sample(steps, min(_STEPS_PROBED, len(steps))), steps[-1]}):
            before = run.actions[:step]
            near = [other for it in self._legal_after(before) for other in _neighbours(it)]
            for kind in (seen.values(), near):
                if illegal := [it for it in kind if not self._allows(before, it)]:
                    probes.append(replace(run, actions=[*before, chance.choice(illegal)]))
        return probes

    def is_unfinished(self, run: Replay) -> bool:
        return bool(self._legal_after(run.actions))

    def outcome(self, replay: Replay, abilities: Collection[str] = ()) -> Outcome:
        """Its own list of legal actions says what must be refused."""
        actions = replay.actions
        if actions and not self._allows(actions[:-1], actions[-1]):
            before = self.outcome(replay.cut(len(actions) - 1), abilities)
            refused = replace(before, end="refused", step=len(actions), digest=None)
            return refused if before.end == "played" else before
        endings = (self._ending(actions[:step]) for step in range(len(actions) + 1))
        trace = {step: it.digest for step, it in enumerate(endings) if it.digest is not None}
        shared = self._port.can.intersection(abilities)
        whole = self._run(actions, shared)
        names = {"legal": "legal", "events": "events", "asked": "draws"}
        lists = {
            name: entries
            for name, entries in whole.lists.items()
            if names[name] in shared and len(canonical(entries)) <= MAX_TRACE_CHARS
        }
        return replace(whole, trace=trace, lists=lists)

    def with_draws(self, replay: Replay) -> Replay:
        """Without a spec there are none to hand over, so each port draws from the seed."""
        return replay

    def _run(self, actions: list[Action], wanted: Collection[str]) -> Outcome:
        outcome = self._port.run(Replay(self._seed, self._params, actions), wanted)
        self._port.require_whole(outcome)
        return outcome

    def _ending(self, actions: list[Action]) -> Outcome:
        """The digest and the legal actions after these."""
        key = canonical(actions)
        if key not in self._endings:
            outcome = self._run(actions, ["legal"])
            listed = outcome.lists["legal"][-1] if outcome.end == "played" else []
            legal = {canonical(it): it for it in plain(listed)}
            if not all(map(_is_action, legal.values())):
                self._port.process.fail(
                    'its "legal" holds what is not an action such as ["play", 0]'
                )
            lists = {"legal": [json.loads(text) for text in sorted(legal)]}
            self._endings[key] = replace(outcome, trace={}, lists=lists)
        return self._endings[key]

    def _legal_after(self, actions: list[Action]) -> list[Action]:
        return list(self._ending(actions).lists["legal"])

    def _allows(self, before: list[Action], action: Action) -> bool:
        return canonical(action) in map(canonical, self._legal_after(before))


def _is_action(sent: object) -> bool:
    if not (isinstance(sent, list) and sent and isinstance(sent[0], str)):
        return False
    return all(isinstance(part, int | str) for part in sent)


def _neighbours(action: Action) -> list[Action]:
    return [
        [*action[:place], other, *action[place + 1 :]]
        for place, value in enumerate(action)
        if not isinstance(value, str)
        for other in ([not value] if isinstance(value, bool) else [value - 1, value + 1])
        if abs(other) <= MAX_INT
    ]
