"""Exported TypeScript passes tsc as it comes, and plays the language's vectors."""

import json
import subprocess

import pytest

from playspec._workers.node import NodeKernel, find_node
from support.paths import EXAMPLES
from support.vectors import SPEC_PATH, valid_groups

TSC = EXAMPLES.parent / "node_modules" / "typescript" / "bin" / "tsc"
# Between them: every statement and built-in, copies, and names that JavaScript has a use for.
TOPICS = [
    {"statements", "names"},
    pytest.param({"players", "questions"}, marks=pytest.mark.deep),
    pytest.param({"lists", "copies", "text"}, marks=pytest.mark.deep),
]
SEED = 5

DRIVER = """
const [path, ...lines] = require("fs").readFileSync(0, "utf8").split("\\n");
const { answerRequest } = require(path);
console.log(lines.map(answerRequest).join("\\n"));
"""


@pytest.fixture(params=TOPICS)
def exports(request, tmp_path_factory):
    """For each module: requests that take each verb once, and the kernel's own replies."""
    folder = tmp_path_factory.mktemp("exports")
    groups = [group for group in valid_groups() if group.topic in request.param]
    assert {group.topic for group in groups} == request.param
    found = {}
    with NodeKernel() as kernel:
        for number, group in enumerate(groups):
            assert kernel.request({"cmd": "load", "path": SPEC_PATH, "files": group.files})["ok"]
            source = kernel.request({"cmd": "compile", "target": "typescript"})["source"]
            module = folder / f"{group.topic}{number}.ts"
            module.write_text(source, encoding="utf-8")
            verbs = json.loads(group.files[SPEC_PATH])["verbs"]
            requests = [{"cmd": "run", "seed": SEED, "actions": [[verb]]} for verb in verbs]
            found[module] = [(each, kernel.request(each)) for each in requests]
    return found


def test_exports_pass_tsc_and_play_as_the_kernel_does(exports):
    node = find_node()
    folder = next(iter(exports)).parent
    checked = subprocess.run(
        [node, TSC, "--strict", "--skipLibCheck", *exports],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert checked.returncode == 0, checked.stdout
    for module, exchanges in exports.items():
        lines = [json.dumps(request) for request, _ in exchanges]
        given = "\n".join([str(module.with_suffix(".js")), *lines]).encode()
        out = subprocess.check_output([node, "-e", DRIVER], input=given, timeout=60)
        replies = [json.loads(line) for line in out.split(b"\n") if line]
        assert replies == [reply for _, reply in exchanges], module.name
