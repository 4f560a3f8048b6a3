"""The reference's run, as a series of moments that the page must match."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from playspec.sim import Fault, Game
from playspec.sim._actions import action_text
from playspec.sim._bots import chooser
from playspec.spec._model.spec import CheckedSpec
from playspec.web._playthrough.findings import Plan


@dataclass(frozen=True)
class Moment:
    """The run after setup, or after an action."""

    action: list[Any] | None
    step: int
    fault: Fault | None = None
    """With a fault, nothing below is known."""
    save: dict[str, Any] = field(default_factory=dict)
    legal: list[str] = field(default_factory=list)
    view: Any = None
    derived: dict[str, Any] = field(default_factory=dict)
    news: list[str] | None = None

    @property
    def end(self) -> str | None:
        """How the page should say that the run has ended."""
        if self.fault:
            return "fault"
        if self.save["over"]:
            return "won" if self.save["won"] else "lost"
        return None if self.legal else "stuck"


def moments(spec: CheckedSpec, plan: Plan) -> Iterator[Moment]:
    """Raises what breaks the run off, after the last moment that a page can show."""
    action: list[Any] | None = None
    news: list[str] | None = None
    try:
        game = Game(spec, plan.seed, plan.params, plan.preset)
        moment = _moment(spec, game, action, news)
    except Fault as fault:
        yield Moment(None, 0, fault)
        raise
    yield moment
    while not game.over and game.steps < plan.max_steps:
        if not moment.legal:
            raise Fault("deadlock", "/verbs", game.steps)
        action = list(game._machine.call(chooser(spec, game._machine, plan.policy)))
        try:
            news = [event.text for event in game.act(action) if event.text]
            moment = _moment(spec, game, action, news)
        except Fault as fault:
            yield Moment(action, game.steps, fault)
            raise
        yield moment


def _moment(
    spec: CheckedSpec, game: Game, action: list[Any] | None, news: list[str] | None
) -> Moment:
    legal = [action_text(spec, each) for each in game.legal()]
    view = game._view()
    derived = {} if view else game._derived()
    return Moment(action, game.steps, None, json.loads(game.save()), legal, view, derived, news)
