"""A playtest comes back as a log, and a save travels between copies of the page."""

import json
from pathlib import Path

from playspec.sim import Game
from support.cli import playspec
from support.pages import SPECS, page_of, spec_named


def open_files(page):
    if not page.is_visible(".files"):
        page.press_button("Log and save files")


def downloaded(browser, page, button, path):
    async def take(target=page._target):
        async with target.expect_download() as coming:
            await target.get_by_role("button", name=button).click()
        await (await coming.value).save_as(path)

    open_files(page)
    browser.wait(take)
    return path


def offer(page, name, content):
    open_files(page)
    page.set_input_files(".files input", {"name": name, "mimeType": "", "buffer": content})


def test_a_log_verifies_and_a_save_goes_on_in_another_copy(browser, open_game, tmp_path):
    spec, game = spec_named("casino"), Game(spec_named("casino"), 7)
    page = open_game("casino")
    for action in ("roll()", "mark(0)"):
        page.reload()
        page.take(action)
        game.act(action)
    log = downloaded(browser, page, "Download the log", tmp_path / "log.json")
    save = downloaded(browser, page, "Download the save", tmp_path / "save.json").read_text()
    assert (log.read_text(), save) == (game.log(), game.save())
    assert playspec("verify", SPECS / "casino.json", log).status == 0

    page.evaluate("localStorage.clear()")
    copy = Path(tmp_path, "copy.html")
    copy.write_bytes(page_of(spec).encode())
    page.goto(f"{copy.as_uri()}#seed=8")
    page.take("mark(4)")
    before = page.stored()
    for name, content, reason in [
        ("log.json", log.read_bytes(), "a game's log"),
        ("cut.json", save[:-9].encode(), "not JSON"),
        ("<b>photo.png", b"\x89PNG\r\n\x1a\n\0", "not JSON"),
        ("other.json", Game(spec_named("noughts")).save().encode(), "another spec"),
        ("newer.json", json.dumps(json.loads(save) | {"version": 2}).encode(), "newer"),
    ]:
        offer(page, name, content)
        assert reason in page.get_by_text(f"{name} cannot be opened").inner_text()
    offer(page, "save.json", json.dumps(json.loads(save), indent=2).encode("utf-16"))
    page.wait_for_selector(".files [data-confirm]")
    assert page.stored() == before
    page.click(".files [data-confirm]")

    page.reload()
    page.take("roll()")
    game = Game.restore(spec, save)
    game.act("roll()")
    assert downloaded(browser, page, "Download the log", log).read_text() == game.log()
    assert playspec("verify", SPECS / "casino.json", log).status == 0
