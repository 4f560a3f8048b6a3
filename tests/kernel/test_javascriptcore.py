"""The vectors, on the kernel under JavaScriptCore, the engine of Safari and of every iPhone."""

import json
import subprocess

import pytest

from playspec._workers.process import JsonLinesProcess
from playspec.spec._load import load_from
from support.paths import ROOT
from support.vector_runs import mismatches
from support.vectors import SPEC_PATH, invalid_files, read_topics, valid_groups

# The shell's `readline` gives a character for each byte, and an empty line at the end of its input.
HOST = """
import { answerLine } from "./src/host/requests.ts";
import { createKernel } from "./src/kernel.ts";

const handle = createKernel({ library: "" });
for (let line = readline(); line; line = readline())
  print(answerLine(handle, decodeURIComponent(escape(line))));
"""
GROUPS = valid_groups()


@pytest.fixture(scope="module")
def jsc(tmp_path_factory):
    bundle = tmp_path_factory.mktemp("jsc") / "kernel.js"
    esbuild = [ROOT / "node_modules" / ".bin" / "esbuild", "--bundle", "--target=es2022"]
    bundle.write_bytes(subprocess.check_output(esbuild, input=HOST.encode(), cwd=ROOT / "core_ts"))
    with JsonLinesProcess("jsc", ["jsc", str(bundle)], timeout_sec=120) as process:
        yield process


def load(jsc, files):
    return jsc.request({"cmd": "load", "path": SPEC_PATH, "files": files})


def flattened(files):
    if len(files) == 1:
        return json.loads(files[SPEC_PATH].removeprefix("\ufeff"))
    return load_from(SPEC_PATH, files.__getitem__).flattened


@pytest.mark.parametrize("topic", sorted({group.topic for group in GROUPS}))
def test_valid_vectors(jsc, topic):
    wrong = []
    for group in (it for it in GROUPS if it.topic == topic):
        assert load(jsc, group.files).get("ok"), group.name
        spec = flattened(group.files)
        wrong += [line for case in group.cases for line in mismatches(jsc.request, spec, case)]
    assert wrong == []


def test_invalid_vectors(jsc):
    cases = [(file["spec"], it) for file in read_topics("invalid").values() for it in file["cases"]]
    refused = {
        it["name"]: load(jsc, invalid_files(spec, it)[0]).get("errors") for spec, it in cases
    }
    assert [name for name, errors in refused.items() if not errors] == []
