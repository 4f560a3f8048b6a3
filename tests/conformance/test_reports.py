import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from playspec.conformance._render.markdown import escaped, fenced
from support.cli import playspec, write_spec
from support.planted import COUNTDOWN, misread

HOSTILE = "</td><script>x</script> ]]> [bold]```\x1b[2J\x00\uffff %0A\n::error::"


@pytest.fixture
def failing(tmp_path, monkeypatch):
    """Runs a check that has a divergence in hostile text, and a scenario that fails."""
    monkeypatch.chdir(tmp_path)
    literal = HOSTILE.replace("\n", "\\n")
    write_spec(
        "a,b",
        **COUNTDOWN
        | {
            "state": COUNTDOWN["state"] | {"note": "text"},
            "rules": [{"id": "tell", "when": "steps == 2", "do": f"note = 'right {literal}'"}],
            "scenarios": [{"id": "bad", "expect": ["fuel == 0"]}, {"id": "good"}],
        },
    )
    misread(monkeypatch, "'right ", "'wrong ")
    return lambda *flags, **environment: playspec(
        "check", "--hosts", "py,ts", "--seeds", "1..3", *flags, **environment
    )


def test_the_terminal_says_where_and_takes_no_orders_from_the_spec(failing):
    out = failing().out
    assert "ts differs from the reference at step 2, in note" in out
    assert "a,b/play_spec.json:" in out
    assert "[bold]" in out
    assert "\x1b" not in out
    assert not any(line.lstrip().startswith("::") for line in out.splitlines())


def test_the_folder_has_the_json_the_replay_and_junit(failing):
    outcome = failing("--report", "out", "--json")
    assert json.loads(Path("out/report.json").read_text("utf-8")) == outcome.json
    replay = Path(outcome.json["specs"][0]["divergences"][0]["replay"])
    assert replay.parent == Path("out/replays")
    assert json.loads(replay.read_text())["actions"] == [["burn"], ["burn"]]
    suites = ElementTree.parse("out/junit.xml").getroot()
    failed = {case.get("name"): len(case) > 0 for case in suites.iter("testcase")}
    assert failed == {
        "scenario bad": True,
        "scenario good": False,
        "host py": False,
        "host ts": True,
    }
    assert (suites.get("tests"), suites.get("failures")) == ("4", "2")


def test_the_page_stands_alone_and_shows_each_seed_and_both_states(failing):
    failing("--report", "out")
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(Path("out/index.html").read_text("utf-8"))
    names = [name for name, _ in tags]
    assert "script" not in names
    assert not any("src" in attributes or "href" in attributes for _, attributes in tags)
    assert names.count("mark") == 2
    assert tags.count(("i", {"class": "differs", "title": "seed 3"})) == 2


def test_github_gets_annotations_and_a_summary_beside_clean_json(failing):
    Path("summary.md").write_text("earlier step\n")
    github = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_STEP_SUMMARY": "summary.md",
        "GITHUB_WORKSPACE": ".",
    }
    outcome = failing("--json", **github)
    line = outcome.json["specs"][0]["divergences"][0]["line"]
    commands = [each for each in outcome.err.splitlines() if each.startswith("::")]
    assert len(commands) == 2
    assert commands[0].startswith(f"::error file=a%2Cb/play_spec.json,line={line},title=")
    assert "%250A" in commands[0]
    summary = Path("summary.md").read_text("utf-8")
    assert summary.startswith("earlier step\n## playspec check")
    assert "ts differs from the reference at step 2" in summary
    assert "::error file=" in failing(**github).out


def test_markdown_keeps_text_as_text():
    from markdown_it import MarkdownIt

    text = "<b>*x* _y_ a_b [l](u) `c` | &amp; \\"
    [token] = MarkdownIt().parseInline(escaped(text))
    assert [(child.type, child.content) for child in token.children] == [("text", text)]
    [block] = MarkdownIt().parse(fenced(["```", "# title"]))
    assert block.content == "```\n# title\n"


def test_a_base_and_its_overlay_are_told_apart_in_every_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_spec("base", **COUNTDOWN, scenarios=[{"id": "full", "expect": ["fuel == 10"]}])
    write_spec("more").write_text(
        '{"extends": "../base/play_spec.json", "state": {"fuel": "int = 11"}}'
    )
    outcome = playspec("check", "--hosts", "py", "--seeds", "1", "--report", "out")
    names = ["game (base/play_spec.json)", "game (more/play_spec.json)"]
    assert f"ok   {names[0]}:" in outcome.out
    assert f"FAIL {names[1]}:" in outcome.out
    specs = json.loads(Path("out/report.json").read_text())["specs"]
    assert [(each["id"], each["name"]) for each in specs] == [("game", name) for name in names]
    assert all(f"<h2>{name}" in Path("out/index.html").read_text("utf-8") for name in names)
    cases = [case.attrib for case in ElementTree.parse("out/junit.xml").iter("testcase")]
    assert len({(case["classname"], case["name"]) for case in cases}) == len(cases) == 4
    assert {case["file"] for case in cases} == {"base/play_spec.json", "more/play_spec.json"}
