"""Plays runs on a page, and keeps the evidence when one goes wrong."""

import random
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from playspec.sim import Fault, GaveUp
from playspec.sim._shared import action_text
from playspec.spec._shared import CheckedSpec, unlinked
from playspec.web._browser import Browser, Tab
from playspec.web._page import build_page
from playspec.web._playthrough.comparison import compare
from playspec.web._playthrough.findings import VIEWPORTS, Flaw, Kind, Outcome, Plan, Problem
from playspec.web._playthrough.player import Player
from playspec.web._playthrough.reference import Moment, moments

SHORT_STEPS = 8
_DOUBLE_CLICK_CHANCE = 0.15
_RELOAD_CHANCE = 0.06
# However short a run, it should meet both; so the first of each comes within this many steps.
_FIRST_STEPS = 3


def short_playthrough(
    browser: Browser, spec: CheckedSpec, report_dir: Path | None = None
) -> list[Problem]:
    """The first steps of the spec's own seed, on a phone. A fault of the game is no problem.

    Raises GaveUp, since nothing else computes the view or the texts.
    """
    [outcome] = play_through(browser, spec, [Plan(spec.seed, max_steps=SHORT_STEPS)], report_dir)
    if outcome.gave_up_at is not None:
        raise GaveUp(outcome.gave_up_at)
    return [outcome.problem] if outcome.problem else []


def play_through(
    browser: Browser,
    spec: CheckedSpec,
    plans: Iterable[Plan],
    report_dir: Path | None = None,
    page: str | None = None,
) -> Iterator[Outcome]:
    """Plays each plan on `page`, which is the spec's own unless another is given."""
    with tempfile.TemporaryDirectory(prefix="playspec-") as folder:
        file = Path(folder, "game.html")
        file.write_bytes((page or build_page(spec)).encode())
        for plan in plans:
            with closing(_open_tab(browser, plan)) as tab:
                outcome = _Run(spec, plan, tab).play(file)
                if outcome.problem:
                    report_dir = report_dir or Path(tempfile.mkdtemp(prefix="playspec-report-"))
                    stem = f"{spec.id[:60]}-seed-{plan.seed}-{plan.viewport}"
                    screenshot = _screenshot(tab, unlinked(report_dir / f"{stem}.png"))
                    archive = unlinked(report_dir / f"{stem}.trace.zip")
                    trace = _trace(browser, spec, plan, file, archive)
                    outcome.problem = replace(outcome.problem, files=[screenshot, trace])
            yield outcome
            if outcome.gave_up_at is not None:
                return  # Each further run could take as long.


def _open_tab(browser: Browser, plan: Plan) -> Tab:
    width, height = VIEWPORTS[plan.viewport]
    return browser.open_tab(viewport={"width": width, "height": height}, offline=True)


def _screenshot(tab: Tab, path: Path) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    tab.do(lambda page: page.screenshot(path=path))
    return str(path)


def _trace(browser: Browser, spec: CheckedSpec, plan: Plan, file: Path, path: Path) -> str:
    """Tracing is slow, so only a run that failed is played again with it."""
    with closing(_open_tab(browser, plan)) as tab:
        tab.do(lambda page: page.context.tracing.start(screenshots=True, snapshots=True))
        _Run(spec, plan, tab).play(file)
        tab.do(lambda page: page.context.tracing.stop(path=path))
    return str(path)


@contextmanager
def _blaming(kind: Kind, when: str) -> Iterator[None]:
    try:
        yield
    except Flaw as flaw:
        if flaw.kind != "state":
            raise
        raise Flaw(kind, f"{when}, {flaw}") from None


class _Run:
    def __init__(self, spec: CheckedSpec, plan: Plan, tab: Tab) -> None:
        self._spec, self._plan, self._tab = spec, plan, tab
        self._player = Player(tab)
        self._outcome = Outcome(plan.seed, plan.viewport)
        self._actions: list[list[Any]] = []
        self._holder: int | None = None
        self._chance = random.Random(f"{plan.seed}:{plan.viewport}")
        self._first_double_click = self._chance.randint(1, _FIRST_STEPS)
        self._first_reload = self._chance.randint(1, _FIRST_STEPS)

    def play(self, file: Path) -> Outcome:
        outcome, plan = self._outcome, self._plan
        try:
            for moment in moments(self._spec, plan):
                outcome.steps = moment.step
                if moment.action is None:
                    self._begin(file, moment)
                elif moment.by_bot:
                    self._await_bot(moment.action, moment)
                else:
                    self._step(moment.action, moment)
                self._maybe_reload(moment)
                self._take_over(moment)
                outcome.end = "over" if moment.end else "unfinished"
        except (Fault, GaveUp) as breakage:
            outcome.end = "fault" if isinstance(breakage, Fault) else "gave_up"
            outcome.fault = str(breakage)
            outcome.gave_up_at = breakage.at if isinstance(breakage, GaveUp) else None
        except Flaw as flaw:
            outcome.end = "problem"
            outcome.problem = Problem(
                flaw.kind, str(flaw), plan.seed, outcome.steps, plan.viewport, self._actions
            )
        outcome.clicks = self._player.clicks
        return outcome

    def _begin(self, file: Path, moment: Moment) -> None:
        plan = self._plan
        self._tab.goto(f"{file.as_uri()}#seed={plan.seed}")
        if plan.params or plan.preset:
            self._reset(None)
        bots = plan.bots or [None] * len(moment.sights)
        if self._spec.players and not moment.fault and not self._player.give_seats(bots):
            self._reset(list(bots))
        self._compare(moment)

    def _reset(self, seats: list[str | None] | None) -> None:
        plan = self._plan
        # A fault in setup is thrown here too, but is read off the page like any other.
        script = "it => { try { playspec.reset(it) } catch {} }"
        settings = {"seed": plan.seed, "params": dict(plan.params), "preset": plan.preset}
        given = {k: v for k, v in {**settings, "seats": seats}.items() if v is not None}
        self._tab.evaluate(script, given)

    def _await_bot(self, action: list[Any], moment: Moment) -> None:
        self._actions.append(action)
        self._player.await_bot(moment.step)
        with _blaming("state", f"after a bot's {action_text(self._spec, action)}"):
            self._compare(moment)

    def _take_over(self, moment: Moment) -> None:
        """Passes the phone to the person who is to move, or at the end to the first."""
        if len(moment.people) < 2 or (moment.mover not in moment.people and not moment.end):
            return
        if self._player.press("[data-pass]", "the button that passes the turn"):
            self._holder = None
            self._compare(moment)
        seat = moment.people[0] if moment.end else moment.mover
        if self._player.press(f'[data-lift="{seat}"]', "the button that lifts the curtain"):
            self._holder = seat
            self._compare(moment)

    def _step(self, action: list[Any], moment: Moment) -> None:
        twice = self._is_time(moment, self._first_double_click, _DOUBLE_CLICK_CHANCE)
        self._outcome.double_clicks += twice
        self._actions.append(action)
        text = action_text(self._spec, action)
        self._player.take(action, text, twice=twice)
        how = "a double click" if twice else "a click"
        with _blaming("double-click" if twice else "state", f"after {how} on {text}"):
            self._compare(moment)

    def _maybe_reload(self, moment: Moment) -> None:
        is_time = self._is_time(moment, self._first_reload, _RELOAD_CHANCE) or moment.end
        # A faulted step is never saved: a reload goes back to just before it.
        if is_time and not moment.fault:
            self._outcome.reloads += 1
            self._player.reload()
            self._holder = None
            with _blaming("reload", "after a reload"):
                self._compare(moment)

    def _is_time(self, moment: Moment, first_step: int, chance: float) -> bool:
        return self._chance.random() < chance or moment.step == first_step

    def _compare(self, moment: Moment) -> None:
        compare(self._spec, moment, self._player.look(moment.step), self._holder)
