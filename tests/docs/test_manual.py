"""Runs the manual: each page's examples in order, in a scratch copy of the examples.

| fence | what happens |
|---|---|
| `console` | each `$` line runs, and must print what follows; `...` stands for any text |
| `python`, `ts` | the code runs, and prints what the comment after a `print` or `log` shows |
| `json`, `csv` or `play`, with `file=NAME` | the file is written |
| `diff file=NAME` | the `-` lines of the file are replaced by the `+` lines |
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.paths import ROOT

PAGES = sorted(
    path.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "docs/*.md", "examples/**/*.md", "core_ts/*.md", "conformance/*/*.md")
    for path in ROOT.glob(pattern)
)
FENCE = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PROGRESS = re.compile(r"^.*: [\d,]+/[\d,]+\n", re.MULTILINE)
PRINTS = re.compile(r"\b(?:print|console\.log)\((.*?)\);?(?: +(?:#|//) (.*))?$", re.MULTILINE)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples_of(page):
    runnable = ("console", "python", "ts")
    return [fence for fence in FENCE.findall(text_of(page)) if fence[0] in runnable or fence[1]]


def matches(shown, printed):
    """Whether the pieces between the `...` are printed in order, the ends being anchored."""
    pieces = [piece.strip("\n") for piece in shown.strip("\n").split("...")]
    return re.fullmatch(".*?".join(map(re.escape, pieces)), printed.strip("\n"), re.DOTALL)


def check_prints(code, printed):
    for expression, shown in PRINTS.findall(code):
        assert shown or "==" not in expression, f"say what this prints: {expression}"
        assert not shown or shown in printed.splitlines(), f"{expression}\n{printed}"


class Reader:
    """Someone who follows a page from the top."""

    def __init__(self, folder, font_cache):
        self.folder = folder
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.environment = os.environ | {
            "PATH": path,
            "XDG_CACHE_HOME": str(folder / "cache"),
            "MPLCONFIGDIR": os.environ.get("MPLCONFIGDIR", font_cache),
            "PLAYWRIGHT_BROWSERS_PATH": os.environ.get(
                "PLAYWRIGHT_BROWSERS_PATH", str(Path.home() / ".cache" / "ms-playwright")
            ),
            "GITHUB_ACTIONS": "",
        }

    def run(self, *command):
        return subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )

    def succeed(self, *command):
        done = self.run(*command)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def console(self, _, body):
        for line, shown in COMMAND.findall(body):
            words = shlex.split(line)
            if words[0] == "cd":
                self.folder /= words[1]
                continue
            done = self.run(*words)
            printed = PROGRESS.sub("", done.stdout)
            assert matches(shown, printed), f"$ {line}\n{printed}"
            shows_failure = re.search(r"^FAIL|\berror: ", shown, re.MULTILINE) is not None
            assert (done.returncode != 0) == shows_failure, f"$ {line}\n{printed}"

    def python(self, _, body):
        check_prints(body, self.succeed(sys.executable, "-c", body))

    def ts(self, _, body):
        (self.folder / "example.ts").write_text(body, encoding="utf-8")
        esbuild = ROOT / "node_modules" / ".bin" / "esbuild"
        kernel = f"--alias:playspec={ROOT / 'core_ts' / 'src' / 'index.ts'}"
        self.succeed(
            esbuild, "example.ts", "--bundle", "--platform=node", kernel, "--outfile=x.cjs"
        )
        check_prints(body, self.succeed("node", "x.cjs"))

    def json(self, name, body):
        (self.folder / name).write_text(body, encoding="utf-8")

    csv = play = json

    def diff(self, name, body):
        lines = body.splitlines(keepends=True)
        old, new = ("".join(x[1:] for x in lines if x[0] in " " + sign) for sign in "-+")
        file = self.folder / name
        text = file.read_text(encoding="utf-8")
        assert text.count(old) == 1, f"{name} does not hold this once:\n{old}"
        file.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture(scope="module")
def font_cache(tmp_path_factory):
    """Matplotlib takes seconds to fill it."""
    return str(tmp_path_factory.mktemp("fonts"))


@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)])
def test_examples_do_what_the_page_says(page, tmp_path, font_cache):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    reader = Reader(tmp_path, font_cache)
    for kind, name, body in examples_of(page):
        getattr(reader, kind)(name, body)


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)$", FENCE.sub("", text_of(path)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", text_of(page)))
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_output_that_differs_is_noticed():
    assert matches("a\n...\nc...\n", "a\nb\ncd\n")
    assert not matches("a\n...\nc\n", "a\nb\ncd\n")
    assert not matches("a\n", "a\nb\n")


@pytest.mark.parametrize("code", ["console.log(a === b); // true", "print(a == b)"])
def test_a_printed_equality_that_is_false_or_unread_is_noticed(code):
    with pytest.raises(AssertionError):
        check_prints(code, "false\n")
