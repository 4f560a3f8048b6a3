import csv

import pytest

from playspec.cli._output import excel_cell
from support.balancing import DIE, lasting
from support.cli import playspec, write_spec


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("1/10", '="1/10"'),
        ("-3/4", '="-3/4"'),
        ("mar1", '="mar1"'),
        ("007", '="007"'),
        ("1e5", '="1e5"'),
        (2**53 - 1, '="9007199254740991"'),
        ("1" * 300, f'="{"1" * 255}"&"{"1" * 45}"'),
        ("-12", "-12"),
        (1e-7, "1e-07"),
        ("p10", "p10"),
        ("骰子 2", "骰子 2"),
        ('=1&"x"', '\'=1&"x"'),
    ],
)
def test_excel_keeps_each_cell_as_it_is(value, cell):
    assert excel_cell(value) == cell


def test_only_excel_gets_the_mark_and_the_guarded_fractions(tmp_path):
    path = write_spec(tmp_path, **DIE)
    plain, excel = (playspec("solve", path, flag).out for flag in ("--csv", "--excel"))
    assert plain.startswith("metric,")
    assert ",1/6," in plain
    assert excel.startswith("\ufeffmetric,")
    assert ',"=""1/6""",' in excel


@pytest.mark.parametrize("host", ["py", "ts"])
def test_a_trace_has_a_row_for_each_step(tmp_path, host):
    game = lasting(
        5,
        state={"step": "int", "log": "[int]"},
        verbs={"go": {"do": ["step += 10 // (3 - len(log) - 1)", "log.push(1)", "emit up(step)"]}},
        feedback={"up": {"args": ["to: int"]}},
    )
    outcome = playspec("run", write_spec(tmp_path, **game), "--trace", "--csv", "--host", host)
    assert outcome.status == 1
    assert list(csv.reader(outcome.out.splitlines())) == [
        ["seed", "run.step", "action", "log", "step", "over", "won", "events", "fault"],
        ["1", "0", "setup", "[]", "0", "false", "false", "", ""],
        ["1", "1", "go()", "[1]", "5", "false", "false", "up(5)", ""],
        ["1", "2", "go()", "[1,1]", "15", "false", "false", "up(15)", ""],
        ["1", "3", "go()", "", "", "", "", "", "division_by_zero"],
    ]
