"""Makes pytest collect each play_spec.json. Every pytest run imports this, so it imports little."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pytest

NOTE = "playspec"
"""The user property that holds an item's warnings and what it left out."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("playspec")
    group.addoption("--playspec-hosts", metavar="py,ts,web", help="the hosts that play each spec")
    group.addoption("--playspec-seeds", metavar="A..B", help="the seeds that each host plays")
    parser.addini("playspec_files", "the files that are specs", "args", ["play_spec.json"])


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "playspec: a scenario, a host or the lock of a play spec")
    # Before pytest 7, a hook that takes `file_path` stops every run.
    config.pluginmanager.register(_Collector() if hasattr(pytest, "StashKey") else _TooOld())


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """Not as Python warnings, which many projects turn into errors."""
    notes = dict.fromkeys(
        value
        for reports in terminalreporter.stats.values()
        for report in reports
        for key, value in getattr(report, "user_properties", ())
        if key == NOTE
    )
    if notes:
        terminalreporter.section("playspec")
        for note in notes:
            terminalreporter.line(note)


def _is_spec(file: Path, parent: pytest.Collector) -> bool:
    return any(map(file.match, parent.config.getini("playspec_files")))


class _Collector:
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> pytest.Collector | None:
        if not _is_spec(file_path, parent):
            return None
        from playspec.conformance._pytest_items import SpecFile

        return SpecFile.from_parent(parent, path=file_path)


class _TooOld:
    def pytest_collect_file(self, path: Any, parent: pytest.Collector) -> None:
        if _is_spec(Path(path), parent):
            raise pytest.UsageError(f"{path} needs pytest 7 or later; or pass -p no:playspec")
