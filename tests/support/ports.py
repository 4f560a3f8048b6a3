"""The example ports, and a tiny game whose port can be given flaws."""

import sys
from contextlib import closing, contextmanager

from playspec.conformance._cases import make_case
from playspec.conformance._ports import PortHost
from playspec.spec._load import load_data
from support.paths import EXAMPLES, ROOT

COUNTER = {
    "spec_version": 1,
    "id": "counter",
    "params": {"cap": {"value": 12, "min": 5, "max": 12}},
    "resources": {"total": {"max": "cap"}},
    "setup": ["total = main.roll(0, 2)"],
    "verbs": {
        "add": {"args": ["n in [1, 2, 3]"], "when": "total + n != 7", "do": "total += n"},
    },
    "goals": [{"id": "ten", "when": "total >= 10", "won": True}],
    "digest": {"over": "over", "total": "total"},
}


def counter_spec(**sections):
    return load_data(COUNTER | sections)


def counter_command(*flaws):
    return [sys.executable, "-S", str(ROOT / "tests/ports/hosts/counter.py"), *flaws]


def lua_port(folder, *edits):
    """The command for a copy of Ashdeck's Lua port, with each (old, new) edit made in it."""
    texts = {file.name: file.read_text() for file in (EXAMPLES / "ashdeck/ports/lua").iterdir()}
    for old, new in edits:
        [name] = [name for name, text in texts.items() if old in text]
        texts[name] = texts[name].replace(old, new)
    for name, text in texts.items():
        (folder / name).write_text(text)
    return ["lua5.4", str(folder / "host.lua")]


def probe_command(*mistakes):
    return ["node", str(EXAMPLES / "drift_probe/port/host.mjs"), *mistakes]


@contextmanager
def loaded_port(spec, command, timeout_sec=30):
    with closing(PortHost("port", command, None, timeout_sec)) as port:
        assert port.load(spec) is None
        yield port


def first_divergence(spec, port, seeds, policy=None, **settings):
    """The case, the replay and the difference of the first seed that differs, or None."""
    case = make_case(spec, policy, overrides=settings, max_steps=200)
    for seed in seeds:
        if located := port.locate(case, seed):
            return case, *located
    return None
