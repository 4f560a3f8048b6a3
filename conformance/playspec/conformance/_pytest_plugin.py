"""Makes pytest collect each play_spec.json. Every pytest run imports this, so it imports little."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("playspec")
    group.addoption("--playspec-hosts", metavar="py,ts,web", help="the hosts that play each spec")
    group.addoption("--playspec-seeds", metavar="A..B", help="the seeds that each host plays")
    parser.addini("playspec_files", "the files that are specs", "args", ["play_spec.json"])


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "playspec: a scenario, a host or the lock of a play spec")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not any(map(file_path.match, parent.config.getini("playspec_files"))):
        return None
    from playspec.conformance._pytest_items import SpecFile

    return SpecFile.from_parent(parent, path=file_path)
