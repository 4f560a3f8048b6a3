"""A slip gets one error, at the exact place, with a hint that mends it."""

import pytest

from support.loading import errors_in, errors_of, spec_of, spec_text, written_at

GAME = {
    "tables": {"Card": {"columns": {"cost": "int = 1"}, "rows": ["strike", "jab"]}},
    "state": {"hp": "int", "xs": "[int]", "label": "text", "card": "Card"},
    "feedback": {"hit": {"args": ["amount: int"]}},
}


@pytest.mark.parametrize(
    ("line", "place", "hint"),
    [
        ("if hp > 0 && hp < 9: hp = 1", "&&", "'and'"),
        ("if hp > 0 || hp < 9: hp = 1", "||", "'or'"),
        ("if !over: hp = 1", "!", "'not'"),
        ("if True: hp = 1", "True", "true"),
        ("card = None", "None", "no null"),
        ("hp = 5.0", "5.0", "write 5"),
        ("hp = hp * 1.98", "1.98", "198 per cent"),
        ("hp = hp / 2", "/", "//"),
        ("hp = hp ** 2", "**", "pow("),
        ("hp = hp ^ 2", "^", "xor"),
        ("hp = hp & 2", "&", "no bit operations"),
        ("hp++", "++", "+= 1"),
        ("hp--", "--", "-= 1"),
        ("hp = 1;", ";", "own line"),
        ("xs.append(1)", "append", "push"),
        ("hp = xs.length", "length", "len(xs)"),
        ("xs = xs[1:]", ":", "slice("),
        ("hp = sum(x for x in xs)", "for", "square brackets"),
        ("total = 1", "total", "let total"),
        ("var total = 1", "var", "let"),
        ("retrun 1", "retrun", "'return'"),
        ('label = "a"', '\\"', "single quotes"),
        ("label = ‘a’", "‘", "straight"),
        ("hp = abs（hp)", "（", "'('"),
        ("hp = abs(hp）", "）", "')'"),
        ("hp =\u00a01", "\u00a0", "plain space"),
        ("card = strike", "strike", "Card.strike"),
        ("card = Card.strik", "strik", "'strike'"),
        ("hp = card.cots", "cots", "'cost'"),
        ("hit(3)", "hit", "emit hit"),
        ("hp == 3", "hp ==", "single ="),
        ("if hp = 3: hp = 1", "= 3", "=="),
        ("if xs: hp = 1", "xs", "len(xs) > 0"),
        ("for i, x in enumerate(xs): hp = x", "enumerate", "for i, x in xs"),
        ("while hp > 0: hp -= 1", ":", "limit"),
        ("// heal", "//", "#"),
        ("label = '\\\\ \\' 骰🎲\t' + hq", "hq", "'hp'"),
    ],
)
def test_a_slip_in_code(line, place, hint):
    text = spec_text(**GAME, setup=["hp = 0", line])
    [error] = errors_in(text)
    assert error.at == "/setup/1"
    assert written_at(text, error).startswith(place)
    assert hint in error.hint


@pytest.mark.parametrize(
    ("member", "place", "cause"),
    [
        ('"title": "a" // the name\n', "//", "comment"),
        ('/* the name */ "title": "a"', "/*", "comment"),
        ('"title": "a",', ",", "trailing comma"),
        ('"title": “a”', "“", "smart quote"),
        ('"title": "a”', "”", "smart quote"),
        ("\"title\": 'a'", "'", "single quote"),
        ('title: "a"', "title", "double quotes"),
        ('"title"："a"', "：", "full-width"),
        ('"setup": ［]', "［", "full-width"),
        ('"title": "a" "doc": "b"', ' "doc"', "comma is missing"),
        ('"params": {"on": True}', "True", "write true"),
        ('"title": None', "None", "leave the key out"),
        ('"title": null', "null", "no null"),
        ('"params": {"n": 5.0}', "5.0", "write 5"),
        ('"params": {"n": 1.98}', "1.98", "198 per cent"),
        ('"params": {"n": "3"}', '"3"', "without the quotes"),
        ('"params": {"n": 1, "n": 2}', '"n": 2', "duplicate key"),
        ('"title": "a\\ud800"', "\\ud800", "surrogate"),
        ('"title": "a\tb"', "\t", "tab"),
        ('"title": "C:\\games"', "\\g", "escape"),
        ('"setup": ["let x = "a""]', "a", "single quotes"),
        ('"setup": ["let x = 1"}', "}", "still open"),
        ('"stat": {}', '"stat"', "'state'"),
        ('"state": {"hp": 3}', "3", "int = 3"),
        ('"rules": [{"id": "r", "then": []}]', '"then"', "'do'"),
    ],
)
def test_a_slip_in_json(member, place, cause):
    text = '{"spec_version": 1, "id": "game", "verbs": {},\n  ' + member + "\n}"
    [error] = errors_in(text)
    assert error.line == 2
    assert written_at(text, error).startswith(place)
    assert cause in f"{error.message} {error.hint}"


def test_json_schema_and_code_errors_come_together_in_file_order():
    text = """{
      "spec_version": 1, "id": "game", // mine
      "params": {"rate": 1.5},
      "state": {"hp": "int", "foe": "Enemi"},
      "setup": ["hp = rate + foe.hp", "hp = true", "let x = 1 +", "hp = x"],
      "verbs": {"go": {"wen": "true", "do": "hq += 1"},}
    }"""
    assert [(error.line, error.at) for error in errors_in(text)] == [
        (2, ""),
        (3, "/params/rate"),
        (4, "/state/foe"),
        (5, "/setup/1"),
        (5, "/setup/2"),
        (6, "/verbs/go/wen"),
        (6, "/verbs/go/do"),
        (6, "/verbs"),
    ]


@pytest.mark.parametrize(
    "sections",
    [
        {"stat": {"hp": "int"}, "setup": ["hp = 1", "hp += hp"]},
        {"state": {"hp": "in t"}, "setup": ["hp = 1", "hp.push(hp)"]},
        {"setup": ["total = 1", "total += total"]},
        {"setup": ["for x in range(3)", "  let y = x", "  break"]},
        {"setup": ["if 1 +:", "  return", "elif true:", "  return", "else:", "  return"]},
        {"functions": {"f": {"returns": "int", "do": ["return 1 +"]}}, "setup": "let x = f() + 1"},
        {"functions": {"f": {"args": ["n int"], "do": ["let m = n"]}}, "setup": "f(1)"},
        {
            "verbs": {"go": {"args": ["n of [1]"], "when": "n > 0"}},
            "policies": {"p": "choose go(1)"},
        },
        {"rules": [{"id": "r", "on": "hit", "when": "amount > 0", "do": []}]},
        {"derived": {"a": "b + 1", "b": "c", "c": "a"}, "digest": {"a": "a and b"}},
        {"tables": {"T": {"columns": {"cost": "int"}, "rows": [{"id": "a", "cots": 1}]}}},
        {"metrics": {"m": {"for": "r in T", "value": "q"}}, "tables": {"T": ["a", "b"]}},
    ],
)
def test_one_mistake_gives_one_error(sections):
    assert len(errors_of(**sections)) == 1


def test_an_error_in_a_continued_line_points_at_that_line():
    text = spec_text(setup=["let xs = [1,", "  2, nope,", "]"])
    [error] = errors_in(text)
    assert (error.at, written_at(text, error)[:4]) == ("/setup/1", "nope")


def test_columns_count_escapes_as_written():
    text = r"""{"spec_version": 1, "id": "g", "verbs": {}, "digest": {"a": "'\ud83c\udfb2\u00e9\/' + nope"}}"""  # noqa: E501
    [error] = errors_in(text)
    assert error.column == text.index("nope") + 1


def test_the_caret_allows_for_wide_characters():
    [error] = errors_of(digest={"a": "'骰子' + nope"})
    assert error.render().split("\n") == [
        "play_spec.json:6:18: error: unknown name 'nope'",
        '  6 | "a": "\'骰子\' + nope"',
        "    |                ^",
        "  at /digest/a",
        "  hint: declare it in state or params, or with 'let' earlier in this block",
    ]


def test_a_very_long_line_is_cut_around_the_caret():
    [error] = errors_of(digest={"a": "1 + " * 5000 + "nope" + " + 1" * 5000})
    _, line, caret, *_ = error.render().split("\n")
    assert len(line) < 160
    assert line[caret.index("^") :].startswith("nope")


def test_a_spec_cannot_steer_the_terminal():
    [error] = errors_of(**{"\x1b[2J\u202e": 1})
    assert all(line.isprintable() for line in error.render().split("\n"))


@pytest.mark.parametrize(
    ("lines", "warned"),
    [
        (["let ys = xs", "ys.push(1)"], True),
        (["let ys = xs", "hp = len(ys)", "ys[0] += 1"], True),
        (["for x in xs:", "  let n = x", "  hp = n", "  n += 1"], True),
        (["let ys = xs", "ys.push(1)", "xs = ys"], False),
        (["let ys = xs", "hp = ys.pop()"], False),
        (["let n = 0", "for x in xs:", "  hp += n", "  n += 1"], False),
        (["let n = 0", "while n < 3 limit 3: n += 1"], False),
    ],
)
def test_a_changed_copy_that_is_never_read_is_warned_of(lines, warned):
    warnings = spec_of(**GAME, setup=lines).warnings
    assert [warning.at for warning in warnings] == [f"/setup/{len(lines) - 1}"] * warned


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("main.shuffle(xs)", "assign"),
        ("sorted(xs)", "assign"),
        ("hp = xs[-1]", "last(xs)"),
        ("xs[-1] += 1", "last(xs)"),
        ("main.roll(1, 6)", None),
        ("xs.pop()", None),
        ("hp = xs[-0] + xs[-hp]", None),
    ],
)
def test_habits_from_python_that_load_but_do_not_work_are_warned_of(line, hint):
    warnings = spec_of(**GAME, setup=line).warnings
    assert [hint in warning.hint for warning in warnings] == [True] * bool(hint)


@pytest.mark.parametrize(
    ("line", "hint"), [("hp = f'{hp}'", "text(hp)"), ("hp = 1 // a note", "#")]
)
def test_an_f_string_or_a_slashed_comment_is_named(line, hint):
    [error] = errors_of(**GAME, setup=line)
    assert hint in error.hint


def test_a_bare_block_or_condition_is_shown_its_long_form():
    errors = errors_of(verbs={"go": ["return"]}, invariants={"alive": "true"})
    assert {error.hint for error in errors} == {
        'put its lines under "do": {"do": [...]}',
        'write {"always": "true"}',
    }


def test_a_guard_that_gives_a_secret_away_is_warned_of():
    spec = spec_of(
        state={"mine": {"type": "int", "hidden": True}},
        derived={"leak": "mine", "clue": {"value": "mine % 2", "public": True}},
        verbs={"dig": {"when": "leak > 0"}, "ask": {"when": "clue > 0"}},
    )
    [warning] = spec.warnings
    assert warning.at == "/verbs/dig"
    assert "'leak', which reads 'mine'" in warning.message


def test_a_migration_to_a_name_that_the_spec_lacks_is_warned_of():
    renames = {"rename": {"life": "hq", "ys": "xs"}, "rows": {"Card.bash": "Card.jab"}}
    [warning] = spec_of(**GAME, version=2, migrations=[{"to": 2, **renames}]).warnings
    assert (warning.at, warning.hint) == ("/migrations/0/rename/life", "did you mean 'hp'?")
