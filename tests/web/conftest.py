import pytest

from playspec.web._browser import Browser
from support.pages import PHONE, GamePage, page_of, spec_named


@pytest.fixture(scope="session")
def browser():
    with Browser() as shared:
        yield shared


@pytest.fixture
def game_file(tmp_path):
    return tmp_path / "游戏 page.html"


@pytest.fixture
def open_game(browser, game_file):
    """Opens a spec's page from a file. The test fails if the page logs an error or goes online."""
    tabs = []

    def open_game(spec, address="#seed=7", before=None, **options):
        spec = spec_named(spec) if isinstance(spec, str) else spec
        game_file.write_bytes(page_of(spec).encode())
        tabs.append(browser.open_tab(**{"viewport": PHONE, "reduced_motion": "reduce", **options}))
        page = GamePage.of(browser, tabs[-1])
        if before:
            page.add_init_script(before)
        page.goto(game_file.as_uri() + address)
        return page

    yield open_game
    for tab in tabs:
        tab.close()
    assert [complaint for tab in tabs for complaint in tab.errors + tab.requests] == []
