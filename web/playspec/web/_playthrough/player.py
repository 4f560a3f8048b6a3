"""A player's hand and eyes: real mouse input, aimed by the probe."""

from collections.abc import Sequence
from typing import Any

from playspec.web._browser import Tab
from playspec.web._page import bundle
from playspec.web._playthrough.comparison import Reading
from playspec.web._playthrough.findings import Flaw

# Each lasts five seconds.
_BOT_WAITS = 60


class Player:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.clicks = 0
        tab.do(lambda page: page.add_init_script(bundle("probe.js")))

    def look(self, step: int) -> Reading:
        self._heed_complaints()
        reading: Reading = self._tab.evaluate("step => playspecProbe.read(step)", step)
        self._heed_complaints()
        return reading

    def reload(self) -> None:
        self._tab.do(lambda page: page.reload())

    def give_seats(self, bots: Sequence[str | None]) -> bool:
        """Fills in the page's form, unless it does not offer one of these bots."""
        offered = self._tab.evaluate(
            "it => [...document.querySelectorAll(it)].map(({value}) => value)", ".seat option"
        )
        if any((bot or "") not in offered for bot in bots):
            return False
        for seat, bot in enumerate(bots):
            self._select(f'[data-seat-choice="{seat}"]', bot or "")
        self.press("[data-start]", "the button that starts the game")
        return True

    def press(self, selector: str, what: str, *, twice: bool = False) -> bool:
        """Says whether there was such a button."""
        if aim := self._aim(selector):
            self._click(aim, what, twice=twice)
        return bool(aim)

    def take(self, action: list[Any], text: str, *, twice: bool = False) -> None:
        """Clicks through an action's steps, and confirms it if the page asks."""
        # At most a click for each argument, one for the verb and one to commit.
        for _ in range(len(action) + 1):
            aim = self._tab.evaluate("text => playspecProbe.action(text)", text)
            if aim is None and self._search(action):
                aim = self._tab.evaluate("text => playspecProbe.action(text)", text)
            if aim is None:
                break
            self._click(aim, f"the control for {text}", twice=twice)
            if aim["ends"]:
                self.press("[data-confirm]", f"the button that confirms {text}", twice=twice)
                return
        raise Flaw("soft-lock", f"{text} is legal, but there is nothing to click")

    def await_bot(self, step: int) -> None:
        for _ in range(_BOT_WAITS):
            if self._tab.evaluate("step => playspecProbe.awaitBot(step)", step):
                return
        raise Flaw("soft-lock", "a bot is to move, and has not in five minutes")

    def _select(self, selector: str, value: str) -> None:
        self._tab.do(lambda page: page.select_option(selector, value))

    def _search(self, action: list[Any]) -> bool:
        """Types an argument that has too many values for buttons."""
        script = "it => [...document.querySelectorAll(it)].at(-1)?.dataset.place"
        place = self._tab.evaluate(script, f'[data-find="{action[0]}"]')
        if place is None:
            return False
        selector = f'[data-find="{action[0]}"][data-place="{place}"]'
        self.press(selector, f"the search field for {action[0]}")
        self._tab.do(lambda page: page.fill(selector, str(action[int(place) + 1])))
        return True

    def _aim(self, selector: str) -> Any:
        return self._tab.evaluate("selector => playspecProbe.element(selector)", selector)

    def _click(self, aim: Any, what: str, *, twice: bool = False) -> None:
        if isinstance(aim, str):
            raise Flaw("soft-lock", f"{what} {aim}")
        self.clicks += 1
        self._tab.do(
            lambda page: page.mouse.click(
                aim["x"], aim["y"], button="right" if aim["alt"] else "left", click_count=1 + twice
            )
        )

    def _heed_complaints(self) -> None:
        if self._tab.requests:
            raise Flaw("network", f"the page asked for {self._tab.requests[0]}")
        if self._tab.errors:
            raise Flaw("console", f"the page logged an error: {self._tab.errors[0]}")
