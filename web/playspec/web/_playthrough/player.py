"""A player's hand and eyes: real mouse input, aimed by the probe."""

from typing import Any

from playspec.web._browser import Tab
from playspec.web._page import bundle
from playspec.web._playthrough.comparison import Reading
from playspec.web._playthrough.findings import Flaw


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

    def take(self, action: list[Any], text: str, *, twice: bool = False) -> None:
        """Clicks an action's control, and confirms it if the page asks."""
        aim = self._tab.evaluate("text => playspecProbe.action(text)", text)
        if aim is None and self._search(action):
            aim = self._tab.evaluate("text => playspecProbe.action(text)", text)
        if aim is None:
            raise Flaw("soft-lock", f"{text} is legal, but there is nothing to click")
        self._click(aim, f"the control for {text}", twice=twice)
        if confirm := self._aim("[data-confirm]"):
            self._click(confirm, f"the button that confirms {text}", twice=twice)

    def _search(self, action: list[Any]) -> bool:
        """Types the arguments of a verb that has too many choices for buttons."""
        selector = f'[data-find="{action[0]}"]'
        if not (aim := self._aim(selector)):
            return False
        self._click(aim, f"the search field for {action[0]}")
        words = (str(arg).lower() if isinstance(arg, bool) else str(arg) for arg in action[1:])
        self._tab.do(lambda page: page.fill(selector, " ".join(words)))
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
