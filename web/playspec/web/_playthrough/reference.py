"""The reference's run, as a series of moments that the page must match."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from playspec.sim import Event, Fault, Game
from playspec.sim._shared import action_text, chooser
from playspec.spec._shared import CheckedSpec
from playspec.web._playthrough.findings import Plan


@dataclass(frozen=True)
class Sight:
    """All that one seat may be shown."""

    view: Any
    observed: dict[str, Any]
    question: str | None
    told: list[str]
    """The text of every event so far, but for those of setup."""
    news: list[str] | None
    """Those from its own last move on. None before that, as setup's are not known."""


@dataclass(frozen=True)
class Moment:
    """The run after setup, or after an action."""

    action: list[Any] | None
    step: int
    by_bot: bool = False
    fault: Fault | None = None
    """With a fault, nothing below is known."""
    save: dict[str, Any] = field(default_factory=dict)
    legal: list[str] = field(default_factory=list)
    mover: int | None = None
    winners: Sequence[int] = ()
    people: Sequence[int] = ()
    sights: Sequence[Sight] = ()

    @property
    def end(self) -> str | None:
        """How the page should say that the run has ended."""
        if self.fault:
            return "fault"
        if self.save["over"]:
            won = any(seat in self.people or not self.people for seat in self.winners)
            return "won" if won else "lost"
        return None if self.legal else "stuck"


class _Table:
    def __init__(self, spec: CheckedSpec, plan: Plan) -> None:
        self._spec, self._policy = spec, plan.policy
        self.game = Game(spec, plan.seed, plan.params, plan.preset)
        self.bots = plan.bots or [None] * self.game.seats
        # People draw nothing from the page's policy stream, so they choose in a game of their own.
        self._by_hand = self.game.clone() if any(self.bots) else self.game
        self._told: list[list[str]] = [[] for _ in self.bots]
        self._read: list[int | None] = [None for _ in self.bots]

    def choose(self, bot: str | None) -> list[Any]:
        machine = (self.game if bot else self._by_hand)._machine
        return list(machine.call(chooser(self._spec, machine, bot or self._policy)))

    def act(self, action: list[Any], seat: int) -> None:
        self._read[seat] = len(self._told[seat])
        for event in self.game.act(action):
            for told, text in zip(self._told, self._texts(event), strict=True):
                told += [text] if text else []
        if self._by_hand is not self.game:
            self._by_hand.act(action)

    def moment(self, action: list[Any] | None, *, by_bot: bool) -> Moment:
        game = self.game
        return Moment(
            action,
            game.steps,
            by_bot,
            save=json.loads(game.save()),
            legal=[action_text(self._spec, each) for each in game.legal()],
            mover=game.mover,
            winners=game.winners,
            people=[seat for seat, bot in enumerate(self.bots) if not bot],
            sights=[self._sight(seat) for seat in range(game.seats)],
        )

    def _texts(self, event: Event) -> Sequence[str | None]:
        return (event.texts or ()) if self._spec.players else [event.text]

    def _sight(self, seat: int) -> Sight:
        game, told, read = self.game, self._told[seat], self._read[seat]
        view, asked = game._view(seat), game.question
        question = asked.text if asked and asked.seat == seat else None
        news = None if read is None else told[read:]
        return Sight(view, {} if view else game.observe(seat), question, list(told), news)


def moments(spec: CheckedSpec, plan: Plan) -> Iterator[Moment]:
    """Raises what breaks the run off, after the last moment that a page can show."""
    try:
        table = _Table(spec, plan)
        moment = table.moment(None, by_bot=False)
    except Fault as fault:
        yield Moment(None, 0, fault=fault)
        raise
    yield moment
    game = table.game
    while not game.over and game.steps < plan.max_steps:
        if not moment.legal:
            raise Fault("deadlock", "/verbs", game.steps)
        seat = game.mover or 0
        bot = table.bots[seat]
        action = table.choose(bot)
        try:
            table.act(action, seat)
            moment = table.moment(action, by_bot=bot is not None)
        except Fault as fault:
            yield Moment(action, game.steps, bot is not None, fault)
            raise
        yield moment
