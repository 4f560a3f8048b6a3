"""A big spec is compiled in pieces, and one that is too big for the machine fails clearly."""

import pytest

from playspec.sim import Fault, Game, _loading
from support.cli import playspec, write_spec
from support.games import spec_doing
from support.planted import COUNTDOWN


@pytest.mark.parametrize("chars", [1, 300, 10**6])
def test_a_fault_knows_its_line_in_any_piece(monkeypatch, chars):
    monkeypatch.setattr(_loading, "MAX_CHARS_IN_A_SCOPE", 0)
    monkeypatch.setattr(_loading, "_CHARS_AT_A_TIME", chars)
    functions = {f"f{i}": {"do": ["n += 1", f"n += 0 // (n - {i})", "n += 0"]} for i in range(9)}
    for i in (1, 4, 8):
        game = Game(spec_doing(f"n = {i - 1}", f"f{i}()", functions=functions))
        with pytest.raises(Fault) as fault:
            game.act("go")
        assert fault.value.at == f"/functions/f{i}/do/1"


@pytest.mark.parametrize("command", ["validate", "check", "run"])
def test_running_out_of_memory_is_no_traceback(monkeypatch, tmp_path, command):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("playspec.spec._load.flatten", exhausted)
    result = playspec(command, write_spec(tmp_path, **COUNTDOWN))
    assert (result.status, "not enough memory" in result.err) == (2, True)
