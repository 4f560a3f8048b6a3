"""Small games, and ways to plant a bug in one host."""

import json
import shlex
import sys
from pathlib import Path

from playspec._workers import node
from support.paths import ASHDECK

# The dividend first goes negative at step 4, whatever the seed or policy.
COUNTDOWN = {
    "state": {"fuel": "int = 10", "half": "int", "secret": "int"},
    "verbs": {"burn": {"do": ["fuel -= 3", "half = fuel // 4", "secret += 2"]}},
    "goals": [{"id": "spent", "when": "steps == 6", "won": True}],
    "digest": {"fuel": "fuel", "half": "half"},
}


def copy_ashdeck(folder) -> Path:
    path = Path(folder) / "play_spec.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((ASHDECK / "play_spec.json").read_bytes())
    return path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def patch_kernel(monkeypatch, folder, old, new):
    """The `ts` host runs a copy of the kernel with `old` replaced in its source."""
    bundle = Path(folder) / "planted.cjs"
    bundle.write_bytes(node.KERNEL_BUNDLE.read_bytes())
    edit(bundle, old, new)
    monkeypatch.setattr(node, "KERNEL_BUNDLE", bundle)


def misread(monkeypatch, old, new):
    """The `ts` host acts as if the spec said `new` where it says `old`."""
    request = node.NodeKernel.request

    def misreading(self, message, timeout_sec=None):
        if message["cmd"] == "load" and "files" in message:
            assert any(old in text for text in message["files"].values())
            files = {path: text.replace(old, new) for path, text in message["files"].items()}
            message = {**message, "files": files}
        return request(self, message, timeout_sec)

    monkeypatch.setattr(node.NodeKernel, "request", misreading)


_COUNTDOWN_PORT = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    reply = {{"protocol": 1, "ok": True}}
    if request["cmd"] == "load":
        {on_load}
    if request["cmd"] == "run":
        seed, fuel = request["seed"], 10 - 3 * len(request["actions"])
        half = fuel // 4 if request["actions"] else 0
        {on_run}
        reply = {{"digest": {{"fuel": fuel, "half": half}}}}
    print(json.dumps(reply), flush=True)
"""


def countdown_port(folder, on_run="pass", on_load="pass") -> str:
    """The command of a port of COUNTDOWN, with a line of Python planted in it."""
    script = Path(folder) / "port.py"
    script.write_text(_COUNTDOWN_PORT.format(on_run=on_run, on_load=on_load))
    return shlex.join([sys.executable, "-S", str(script)])


def write_config(folder, text, **ports):
    tables = "".join(f"\n[ports.{name}]\ncommand = {json.dumps(it)}" for name, it in ports.items())
    (Path(folder) / "playspec.toml").write_text(text + tables, "utf-8")
