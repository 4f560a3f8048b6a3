"""The long campaign: `py`, `ts` and the interpreter agree on GENERATED_SPECS specs, or 5,000."""

import json
import os

import pytest

from generated.campaign import CHUNK_SPECS, run_chunk

SPECS = int(os.environ.get("GENERATED_SPECS", 5_000))


@pytest.mark.deep
@pytest.mark.parametrize("seed", range(-(-SPECS // CHUNK_SPECS)))
def test_hosts_agree_on_a_chunk(seed, tmp_path):
    """Each spec that differs is left in the folder, for `generated.campaign --shrink`."""
    run_chunk(seed, counts := tmp_path / "counts.json")
    failures = {str(file): json.loads(file.read_text())["error"] for file in tmp_path.glob("fail*")}
    assert failures == {}
    assert json.loads(counts.read_text())["specs"] == CHUNK_SPECS
