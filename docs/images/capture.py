"""Takes the screenshots of the manual and of the examples from their built pages."""

import io
import json
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from playwright.sync_api import FloatRect

from playspec.cli._main import run
from playspec.sim import Game
from playspec.spec._load import load_file
from playspec.web._browser import Browser
from playspec.web._page import write_page

IMAGES = Path(__file__).parent
EXAMPLES = IMAGES.parents[1] / "examples"
PHONE = (390, 844)
GUTTER = 24
# The bots are held still, so that the picture is of the step that was asked for.
PLAY = """([settings, actions]) => {
  window.playspecPause = () => new Promise(() => {});
  playspec.reset(settings);
  for (const action of actions) playspec.act(action);
}"""


class Shot(NamedTuple):
    """An example after its default policy has taken some steps."""

    example: str
    seed: int
    steps: int
    theme: str


SHOTS = [
    Shot("ashdeck", 20261014, 4, "dark"),
    Shot("dungeon_sweeper", 7, 14, "light"),
    Shot("dice_house", 3, 3, "dark"),
    Shot("lucky_dice", 1, 22, "light"),
    Shot("treasure_dive", 9, 10, "light"),
    Shot("four_in_a_row", 4, 13, "light"),
    Shot("deck_builder", 2, 12, "dark"),
    Shot("night_auction", 3, 10, "dark"),
]
DRAWER = SHOTS[3]


def capture(browser: Browser, shot: Shot, size: tuple[int, int], flags: str = "") -> Image.Image:
    spec = load_file(EXAMPLES / shot.example)
    game = Game(spec, shot.seed)
    game.play(max_steps=shot.steps)
    viewport = {"width": size[0], "height": size[1]}
    tab = browser.open_tab(viewport=viewport, color_scheme=shot.theme, reduced_motion="reduce")
    with tempfile.TemporaryDirectory() as folder, closing(tab):
        file = Path(folder, "game.html")
        write_page(spec, file)
        tab.goto(f"{file.as_uri()}#seed={shot.seed}{flags}")
        actions = json.loads(game.replay())["actions"]
        seats = [None, *["default"] * (game.seats - 1)]
        tab.evaluate(PLAY, [{"seed": shot.seed, "seats": seats}, actions])
        return Image.open(io.BytesIO(tab.do(lambda page: page.screenshot())))


def capture_report(browser: Browser) -> Image.Image:
    """The checklist, the targets, and where the game flips."""
    tab = browser.open_tab(viewport={"width": 1100, "height": 900}, color_scheme="light")
    with tempfile.TemporaryDirectory() as folder, closing(tab):
        file = Path(folder, "report.html")
        run(["report", "examples/ashdeck", "-o", str(file), "--hosts", "py,ts"])
        tab.goto(file.as_uri())
        tab.evaluate(
            "ids => ids.forEach((id) => document.getElementById(id).remove())", ["metrics"]
        )
        bottom = tab.evaluate("id => document.getElementById(id).offsetTop", "sensitivity")
        clip: FloatRect = {"x": 0, "y": 0, "width": 1100, "height": bottom}
        shot = tab.do(lambda page: page.screenshot(full_page=True, clip=clip))
        return Image.open(io.BytesIO(shot))


def side_by_side(phones: list[Image.Image]) -> Image.Image:
    pitch = PHONE[0] + GUTTER
    sheet = Image.new("RGBA", (pitch * len(phones) - GUTTER, PHONE[1]))
    for place, phone in enumerate(phones):
        sheet.paste(phone, (pitch * place, 0))
    return sheet


def main() -> None:
    with Browser() as browser:
        phones = [capture(browser, shot, PHONE) for shot in SHOTS]
        drawer = capture(browser, DRAWER, (1400, 860), "&dev")
        capture_report(browser).save(IMAGES / "report.png", optimize=True)
    for shot, phone in zip(SHOTS, phones, strict=True):
        phone.save(EXAMPLES / shot.example / "screenshot.png", optimize=True)
    side_by_side(phones[:3]).save(IMAGES / "phones.png", optimize=True)
    drawer.save(IMAGES / "drawer.png", optimize=True)


if __name__ == "__main__":
    main()
