"""Built pages in a real browser, behind Playwright's API with the awaiting taken out."""

import inspect
import json
from functools import cache

from playspec.spec import load
from playspec.web._page import build_page
from support.paths import EXAMPLES, ROOT

SPECS = ROOT / "tests" / "web" / "specs"
PHONE = {"width": 390, "height": 844}
TIMEOUT_MS = 30_000


class Blocking:
    """A Playwright object whose methods return when they are done."""

    def __init__(self, browser, target):
        self._browser, self._target = browser, target

    def __getattr__(self, name):
        member = getattr(self._target, name)
        if not callable(member):
            return self._wrap(member)

        async def call(args, options):
            result = member(*args, **options)
            return await result if inspect.isawaitable(result) else result

        return lambda *args, **options: self._wrap(self._browser.wait(lambda: call(args, options)))

    def _wrap(self, value):
        is_playwright = type(value).__module__.startswith("playwright")
        return Blocking(self._browser, value) if is_playwright else value


class GamePage(Blocking):
    @classmethod
    def of(cls, browser, tab):
        async def itself(page):
            page.context.set_default_timeout(TIMEOUT_MS)
            return page

        return cls(browser, tab.do(itself))

    def twin(self):
        """The same address in a second tab that shares this one's storage."""
        twin = GamePage(self._browser, self.context.new_page()._target)
        twin.goto(self.url)
        return twin

    def control(self, action):
        return self.locator(f'[data-action="{action}"]').first

    def take(self, *actions):
        for action in actions:
            self.control(action).click()

    def press_button(self, name):
        self.get_by_role("button", name=name, exact=True).click()

    def state(self):
        return self.evaluate("playspec.state()")

    def save(self):
        return json.loads(self.evaluate("playspec._save()"))

    def steps(self):
        return self.save()["steps"]

    def stored(self):
        return self.evaluate("({...localStorage})")

    def text(self):
        return self.inner_text("body")


@cache
def spec_named(name):
    """An example, or one of the page tests' own specs."""
    return load(EXAMPLES / name if (EXAMPLES / name).is_dir() else SPECS / f"{name}.json")


@cache
def page_of(spec):
    return build_page(spec)


def source_of(name):
    return json.loads((SPECS / f"{name}.json").read_text(encoding="utf-8"))
