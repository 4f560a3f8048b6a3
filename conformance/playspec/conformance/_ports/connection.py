"""A port's process: what it says it can do, and its answers to `run`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from playspec._workers.process import JsonLinesProcess
from playspec.conformance._findings import Replay
from playspec.conformance._ports.outcome import Outcome, SenselessReply, read_reply
from playspec.sim._shared import ABILITIES
from playspec.spec._shared import did_you_mean

PROTOCOL = 1
# An engine, or a command that builds first, takes longer to start than to answer.
START_ALLOWANCE = 3


def run_request(replay: Replay, wanted: Collection[str] = ("trace",)) -> dict[str, Any]:
    """`wanted` holds any of `trace`, `legal` and `events`."""
    actions: list[Any] = list(replay.actions)
    for step in sorted(replay.reloads, reverse=True):
        actions.insert(step, "reload")
    request = {"cmd": "run", "seed": replay.seed, "params": dict(replay.params), "actions": actions}
    request["trace"] = "trace" in wanted
    request |= {name: True for name in ("legal", "events") if name in wanted}
    optional = {"given": replay.given, "draws": replay.draws}
    return request | {name: value for name, value in optional.items() if value is not None}


class Connection:
    """After a HostError, the next call starts the port again and reloads the game."""

    def __init__(
        self, name: str, argv: Sequence[str], cwd: Path | None, timeout_sec: float
    ) -> None:
        self.name = name
        self.can: frozenset[str] = frozenset()
        self.own_generator = False
        self.warnings: list[str] = []
        self.process = JsonLinesProcess(name, argv, cwd=cwd, timeout_sec=timeout_sec)
        self._game: Mapping[str, Any] | None = None

    def load(self, game: Mapping[str, Any] | None) -> str | None:
        """Gives the reason if the port skips the game. Without one, it is only greeted."""
        self._game = game
        if not self.process.running:
            self._greet()
        if game is None:
            return None
        reply = self.process.request({"cmd": "load", "spec": game})
        if reply.get("skip"):
            return str(reply["skip"])
        if reply.get("ok") is not True:
            self.process.fail(f'could not load {game["id"]}: expected "ok": true, or "skip": "why"')
        return None

    def run(
        self,
        replay: Replay,
        wanted: Collection[str],
        meanwhile: Callable[[], object] = lambda: None,
    ) -> Outcome:
        if not self.process.running and self.load(self._game) is not None:
            self.process.fail("skipped the game after a restart")
        reply = self.process.request(run_request(replay, wanted), meanwhile=meanwhile)
        lists = [name for name in ("legal", "events") if name in wanted]
        try:
            return read_reply(reply, len(replay.actions), lists + ["asked"] * ("draws" in self.can))
        except SenselessReply as cause:
            self.process.fail(f"broke the protocol in its reply to a run: {cause}")

    def require_whole(self, outcome: Outcome) -> None:
        """For the latest reply. Lists of the wrong length would be compared out of step."""
        for name in outcome.ragged:
            self.process.fail(
                f'sent no "{name}", or one of the wrong length: it has an entry for setup and one '
                f"for each action, {outcome.step + 1} in all"
            )

    def _greet(self) -> None:
        hello = {"cmd": "hello", "protocol": PROTOCOL}
        reply = self.process.request(hello, START_ALLOWANCE * self.process.timeout_sec)
        if reply.get("protocol") != PROTOCOL:
            self.process.fail(f'did not answer hello with "protocol": {PROTOCOL}')
        listed = reply.get("can") or []
        if not isinstance(listed, list):
            self.process.fail('answered hello with a "can" that is not an array')
        self.own_generator = reply.get("generator") == "own"
        words = [*map(str, listed), *["draws"] * self.own_generator]
        self.can = frozenset(words).intersection(ABILITIES)
        hints = {word: did_you_mean(word, ABILITIES) for word in words if word not in self.can}
        self.warnings = [
            f'{self.name}: its "can" has {word!r}, which is no ability' + f"; {hint}" * bool(hint)
            for word, hint in hints.items()
        ]
