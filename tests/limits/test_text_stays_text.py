"""One awkward spec, through every command and into every output."""

import csv
import io
import json
import re
import runpy
import shlex
import subprocess
import unicodedata
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from playspec._workers.node import find_node
from playspec.sim import Game
from playspec.spec import SpecError, load
from playspec.web._browser import Browser
from playspec.web._server import LivePage
from support.awkward import FILE, FOLDER, ID, LINE, LITERAL, TEXT, sections, write_awkward
from support.cli import playspec
from support.pages import GamePage
from support.paths import ROOT
from support.planted import misread

FEW = ["--runs", "50"]
FAILING = {"scenarios": [{"id": LINE, "expect": [f"constructor == {LITERAL}"]}]}
BROKEN = {"derived": {"toString": f"{LITERAL} + 1"}, TEXT: 1, "presets": {TEXT: {TEXT: 1}}}


@pytest.fixture
def spec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield write_awkward(".")
    assert not list(tmp_path.rglob("planted"))


def assert_inert_in_a_log(text):
    """Digests and JSON are data, which must keep its bytes; they escape what JSON must."""
    for line in text.split("\n"):
        if not line.startswith('{"'):
            assert not {unicodedata.category(it) for it in line} & {"Cc", "Cf", "Zl"}, line
            assert not line.lstrip().startswith("::"), line
            assert "##[" not in line


class Html(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)
        assert "\x1b" not in self.text

    def handle_starttag(self, tag, attributes):
        assert ("id", "planted") not in attributes
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def assert_inert_markdown(text):
    page = Html(MarkdownIt("commonmark").enable("table").render(text))
    assert not {"script", "img", "a", "b"} & set(page.tags)
    assert "planted" in page.text


@pytest.mark.parametrize(
    "command",
    [
        ["validate"],
        ["run", "--trace"],
        ["run", "--trace", "--host", "ts"],
        ["check", "--hosts", "ts", "--seeds", "1", "--policy", "first"],
        ["lock"],
        ["build"],
        ["simulate", *FEW, "--experience"],
        ["sweep", *FEW, "--vary", "class=1..3"],
        ["solve", "--maximize", "won", "--moves"],
        ["explore"],
    ],
    ids=" ".join,
)
def test_a_terminal_and_json(spec, command):
    result = playspec(*command, spec)
    assert result.status == 0, result
    assert_inert_in_a_log(result.out + result.err)
    assert playspec(*command, spec, "--json").json["format"] == 1


@pytest.mark.parametrize("command", ["validate", "check", "run", "simulate"])
def test_errors(spec, command):
    result = playspec(command, write_awkward(".", **BROKEN))
    assert (result.status, "planted" in result.err) == (2, True)
    assert_inert_in_a_log(result.out + result.err)


@pytest.mark.parametrize("name", ["a\n", "a b", "../a", "a/b", "-a", ".a", "=a", "a'", "é", ""])
@pytest.mark.parametrize("section", ["id", "presets", "state", "digest", "rules"])
def test_a_name_holds_no_other_character(tmp_path, name, section):
    value = {"id": name, "presets": {name: {}}, "rules": [{"id": name, "do": []}]}.get(section)
    extra = {name: "int" if section == "state" else "1"}
    changes = {section: sections()[section] | extra if value is None else value}
    with pytest.raises(SpecError):
        load(write_awkward(tmp_path, **changes))


@pytest.mark.parametrize(
    "command",
    [
        ["run"],
        ["simulate", *FEW],
        ["simulate", *FEW, "--table", "targets"],
        ["simulate", *FEW, "--table", "ledger"],
        ["sweep", *FEW, "--vary", "class=1..3"],
        ["solve", "--maximize", "won", "--moves"],
        ["explore"],
    ],
    ids=" ".join,
)
def test_a_spreadsheet_finds_no_formula(spec, command):
    rows = list(csv.reader(io.StringIO(playspec(*command, spec, "--csv").out, newline="")))
    assert len(rows) > 1
    assert len(set(map(len, rows))) == 1
    assert not [cell for row in rows for cell in row if re.match(r"\s*([=@]|[-+]\D)", cell)]
    assert command != ["run"] or "'" + TEXT in rows[1]


def test_the_python_export(spec):
    assert playspec("export", spec, "--to", "python", "-o", "game.py").status == 0
    game = runpy.run_path("game.py")["Game"](1)
    assert game.refusal("import(Object.valueOf)") == TEXT
    assert game.act("import(Object.None)")[0].text == TEXT * 2
    assert game.state["constructor"] == TEXT


def test_the_typescript_export(spec):
    assert playspec("export", spec, "--to", "typescript", "-o", "game.ts").status == 0
    script = """
    const { buildSync } = require(process.argv[1]);
    buildSync({ entryPoints: ["game.ts"], format: "cjs", outfile: "game.cjs" });
    console.log(new (require("./game.cjs").Game)({ seed: 1 }).play());
    """
    command = [find_node(), "-e", script, ROOT / "node_modules" / "esbuild"]
    digest = subprocess.check_output(command, timeout=120).decode().removesuffix("\n")
    assert digest == Game(load(spec), 1).play()
    assert json.loads(digest)["text"] == TEXT


def test_the_page_its_drawer_and_its_error_page(spec):
    assert playspec("build", spec).status == 0
    live = LivePage(write_awkward("broken", **BROKEN), lambda _: None)
    errors = Html(live.current()[1])
    live.close()
    assert (errors.tags.count("script"), "planted" in errors.text) == (1, True)
    with Browser() as browser:
        tab = browser.open_tab()
        page = GamePage.of(browser, tab)
        page.goto(Path(f"{ID}.html").resolve().as_uri() + "#seed=1&dev")
        page.take("import(Object.None)")
        page.press_button("Scenario")
        assert page.state()["constructor"] == TEXT
        assert json.loads(page.input_value("textarea"))["digest"]["text"] == TEXT
        assert '<b id=\\"planted\\">' in page.text_content(".drawer")
        assert page.locator("#planted").count() == 0
        assert tab.errors + tab.requests == []


def test_the_reports_of_a_failed_check(spec, monkeypatch):
    write_awkward(".", **FAILING)
    misread(monkeypatch, "constructor = ", "constructor = 'x' + ")
    flags = ["--hosts", "ts", "--seeds", "1", "--policy", "first", "--coverage", "--report", "out"]
    result = playspec("check", spec, *flags, GITHUB_ACTIONS="true", GITHUB_STEP_SUMMARY="summary")
    assert result.status == 1

    log, *annotations = re.split(r"^::error (?=file=)", result.out, flags=re.MULTILINE)
    assert_inert_in_a_log(log + result.err + "".join(annotations))
    assert len(annotations) == 2
    for annotation in annotations:
        properties = annotation.partition("::")[0].split(",")
        assert [it.partition("=")[0] for it in properties] == ["file", "line", "title"]

    assert_inert_markdown(Path("summary").read_text("utf-8"))
    page = Html(Path("out/index.html").read_text("utf-8"))
    assert ("script" in page.tags, "planted" in page.text) == (False, True)
    assert len(ElementTree.parse("out/junit.xml").findall(".//failure")) == 2

    found = json.loads(Path("out/report.json").read_text("utf-8"))["specs"][0]["divergences"][0]
    assert found["expected"] == TEXT
    assert re.fullmatch(r"out/replays/\w[\w-]*\.replay\.json", found["replay"])
    words = subprocess.check_output(["sh", "-c", f"printf '%s\\0' {found['reproduce']}"]).decode()
    assert words.split("\0")[:-1] == shlex.split(found["reproduce"])
    assert playspec(*words.split("\0")[1:-1]).status == 1


def test_a_diff(spec):
    changed = sections()["derived"] | {"toString": f"{LITERAL} + 'x'"}
    new = write_awkward("new", title="x", derived=changed)
    markdown, text = (playspec("diff", spec, new, *FEW, *flags) for flags in (["--markdown"], []))
    assert_inert_markdown(markdown.out)
    assert_inert_in_a_log(text.out + text.err)


def test_the_balance_report(spec):
    result = playspec("report", spec, *FEW, "-o", "report.html")
    assert result.status in (0, 1), result
    assert_inert_in_a_log(result.out + result.err)
    page = Html(Path("report.html").read_text("utf-8"))
    assert ("script" in page.tags, "svg" in page.tags) == (False, True)
    assert "$\\frac{$" in page.text


def test_the_files_are_as_awkward_as_meant(spec):
    assert sorted(load(spec).files) == sorted([f"{FOLDER}/play_spec.json", f"{FOLDER}/{FILE}"])
