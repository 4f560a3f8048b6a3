import html
import re
import shlex
from html.parser import HTMLParser

import pytest

from playspec.balance._exact.limits import Limits
from playspec.balance._report.plots import joined
from support.balancing import DIE, lasting
from support.cli import playspec, write_spec
from support.paths import ASHDECK

HOSTILE = "</title><script>alert(1)</script> $x^$ 骰子"


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr("playspec.balance._report.gather.EXACT_LIMITS", Limits(states=200))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source, self.tags, self.ids, self.text = path.read_text("utf-8"), set(), [], ""
        self.feed(self.source)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.ids += [value for name, value in attrs if name == "id"]

    def handle_data(self, data):
        self.text += data


def report(spec, folder, *flags, hosts="py"):
    file = folder / "out" / "report.html"
    outcome = playspec("report", spec, "-o", file, "--hosts", hosts, "--json", *flags)
    statuses = {item["id"]: item["status"] for item in outcome.json["checklist"]}
    return outcome, statuses, Page(file)


def test_it_shows_where_enemy_hp_flips_ashdeck(tmp_path):
    outcome, statuses, page = report(ASHDECK, tmp_path, "--runs", 100, hosts="py,ts")
    assert outcome.status == 0
    assert {"valid", "hosts", "invariants", "deadlock", "targets"} <= statuses.keys()
    assert set(statuses.values()) == {"ok"}
    flip = re.search(r"enemyStartHp flips the game at ([\d.]+)", page.text)
    assert float(flip[1]) == pytest.approx(129, abs=2)
    assert "playerHp after each step" in page.source
    assert not re.search(r"""(src|href)=["'](?!#)|url\((?!#)|@import""", page.source)
    assert len(page.ids) == len(set(page.ids))


def test_it_repeats_exactly_and_spec_text_stays_text(tmp_path):
    verbs = {"roll": {"do": ["face = main.roll(1, 6)", f"gold += len(['{HOSTILE}'])"]}}
    path = write_spec(
        tmp_path, **DIE | {"title": HOSTILE, "resources": {"gold": {}}, "verbs": verbs}
    )
    (first, _, page), (second, _, again) = (report(path, tmp_path, "--runs", 50) for _ in range(2))
    assert (first.out, page.source) == (second.out, again.source)
    assert "script" not in page.tags
    assert page.text.count(HOSTILE) == 3
    assert "1/3" in page.text
    assert "That is a proof" in page.text


def test_the_checklist_fails_on_what_only_the_search_finds(tmp_path):
    game = lasting(
        2,
        state={"stuck": "bool", "n": "int"},
        verbs={
            "go": {"when": "not stuck"},
            "trap": {"when": "not stuck and steps == 0", "do": "stuck = true"},
            "cheat": {"when": "not stuck", "do": "n += 1"},
        },
        policies={"default": "choose go", "random": "choose go"},
        invariants={"fair": {"always": "n == 0"}},
        scenarios=[{"id": "wrong", "expect": ["n == 1"]}],
        targets=[{"id": "never", "metric": "won", "max": 0.5, "hard": True}],
    )
    outcome, statuses, page = report(write_spec(tmp_path, **game), tmp_path, "--runs", 20)
    assert outcome.status == 1
    failed = {key for key, status in statuses.items() if status == "fail"}
    assert failed == {"scenarios", "invariants", "deadlock", "targets"}
    assert statuses["hosts"] == "warn"
    assert "after trap()" in page.text


@pytest.mark.parametrize(
    ("game", "status"),
    [
        ({}, 1),
        ({"params": {"n": 0}, "resources": {"x": {}}, "setup": "x = 1 // n"}, 1),
        ({"verbs": {"wait": {}}, "metrics": {"never": {"value": 1, "when": False}}}, 0),
    ],
)
def test_a_game_with_nothing_to_measure_still_gets_a_page(tmp_path, game, status):
    outcome, _, page = report(write_spec(tmp_path, **game), tmp_path, "--runs", 1, "--max-steps", 5)
    assert outcome.status == status
    assert "Is it ready?" in page.text


def test_it_never_overwrites_a_spec(tmp_path):
    path = write_spec(tmp_path, **DIE)
    before = path.read_bytes()
    assert playspec("report", path, "-o", path).status == 2
    assert path.read_bytes() == before


def test_each_quoted_command_gives_the_pages_figures(tmp_path):
    game = DIE | {
        "tables": {"Hand": ["left", "right"]},
        "verbs": {"roll": {"args": ["hand in Hand"], "do": "face = main.roll(1, 6)"}},
        "rules": [{"id": "nudge", "when": "face == 4", "do": "face = 5"}],
        "targets": [{"id": "easy", "metric": "won", "min": 0.9}],
    }
    outcome, _, page = report(write_spec(tmp_path, **game), tmp_path, "--runs", 60, "--seed", 7)
    shown = outcome.json
    assert "1 missed (easy)" in page.text
    quoted = re.findall(r"<code>playspec ((?:simulate|sweep) .*?)</code>", page.source)
    again = [playspec(*shlex.split(html.unescape(it)), "--json").json for it in {*quoted}]
    for key, figures in {
        "targets": shown["simulate"]["targets"],
        "points": shown["curves"][0]["points"],
        "sensitivity": shown["sensitivity"]["sensitivity"],
        "without": shown["mechanics"]["without"],
        **{key: shown[key] for key in ("choices", "over_time", "experience")},
    }.items():
        assert figures
        assert figures in [it.get(key) for it in again], key


def test_a_curve_joins_only_neighbouring_values():
    assert str(joined([1, 2, 9], [5, 6, 7])) == "([1, 2, nan, 9], [5, 6, nan, 7])"


def test_parts_that_would_take_too_long_are_left_out_and_listed(tmp_path, monkeypatch):
    monkeypatch.setattr("playspec.balance._report.gather.LINES_A_SECTION", 10)
    game = lasting(
        1,
        params={"size": 3},
        tables={"Hat": {"columns": {"worth": "int = 1"}, "rows": ["cap", "fez"]}},
        verbs={"go": {}},
        metrics={"score": "size * len(Hat)"},
    )
    outcome, _, page = report(write_spec(tmp_path, **game), tmp_path, "--runs", 5)
    assert outcome.json["simulate"]["metrics"]["score"]["mean"] == 6
    assert {"curves", "sensitivity"} <= outcome.json["skipped"].keys()
    assert "Which params are touchy: it takes too long for a report" in page.text
    assert re.search(r"groups adds: Hat\. Start with playspec sweep .* --without Hat", page.text)
