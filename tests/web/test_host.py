"""The browser driver, and the page as the `web` host."""

import pytest

from playspec._workers.errors import HostError
from playspec.sim._host import Session
from playspec.web._browser import Browser
from playspec.web._host import PageHost
from support.pages import spec_named

BATCH = {"cmd": "batch", "seeds": [1, 2], "policy": "random", "max_steps": 30, "hash": True}


@pytest.fixture
def host(browser):
    host = PageHost(browser)
    yield host
    host.close()


def expected(name):
    return Session(spec_named(name)).answer(BATCH)["runs"]


def test_one_tab_answers_for_one_spec_after_another(host):
    for name in ("noughts", "caravan", "noughts"):
        host.open(spec_named(name))
        assert host.request(BATCH)["runs"] == expected(name)


def test_a_hung_page_is_an_error_and_the_next_request_works(host):
    host.open(spec_named("noughts"))
    host._tab.evaluate("() => { playspec._request = () => { for (;;); } }")
    with pytest.raises(HostError, match="hung"):
        host.request(BATCH, timeout_sec=0.5)
    assert host.request(BATCH)["runs"] == expected("noughts")


def test_a_browser_that_died_is_an_error_and_starts_again(host, browser):
    host.open(spec_named("noughts"))
    browser.wait(browser._chromium.close)
    with pytest.raises(HostError, match="closed"):
        host.request(BATCH)
    assert host.request(BATCH)["runs"] == expected("noughts")


def test_a_missing_browser_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setenv("PLAYSPEC_BROWSER", str(tmp_path / "no-browser"))
    with Browser() as browser, pytest.raises(HostError, match="PLAYSPEC_BROWSER") as raised:
        browser.open_tab()
    assert "no-browser" in raised.value.log
