"""docs/commands.md has a section for every command, which names every flag that it takes."""

import importlib
import pkgutil
import re

import pytest
import typer

from playspec.cli import _commands
from support.paths import ROOT

PAGE = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
SECTIONS = dict(section.split("\n", 1) for section in PAGE.split("\n## ")[1:])


@pytest.mark.parametrize("name", [it.name for it in pkgutil.iter_modules(_commands.__path__)])
def test_every_flag_is_named(name):
    app = typer.Typer(add_completion=False)
    app.command()(importlib.import_module(f"{_commands.__name__}.{name}").command)
    named = {"--json", *re.findall(r"(?<![\w-])--?[a-z][a-z-]*", SECTIONS[name])}
    flags = [it.opts for it in typer.main.get_command(app).params if it.opts[0].startswith("-")]
    assert [spellings for spellings in flags if named.isdisjoint(spellings)] == []
