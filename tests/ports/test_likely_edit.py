"""A port's mistake is named as an edit of the spec when one reproduces it, and never otherwise."""

import json
import shlex
import sys
from types import SimpleNamespace
from unittest import mock

import pytest

from playspec.conformance._explain.fed import fed_by
from playspec.conformance._findings import Difference, Replay
from playspec.conformance._likely_edit import search, suspicion
from playspec.conformance._likely_edit.values import ints_at_odds
from playspec.conformance._quirks.trial import Laboratory
from playspec.sim._export import export_python
from playspec.spec import load
from playspec.spec._load import load_data
from support.cli import playspec, write_spec
from support.paths import ASHDECK
from support.ports import lua_port

DUEL = {
    "tables": {
        "Blade": {
            "columns": {"edge": "int"},
            "rows": [{"id": "short", "edge": 30}, {"id": "long", "edge": 47}],
        }
    },
    "state": {"hp": "int = 60", "breath": "int = 4"},
    "verbs": {
        "cut": {
            "args": ["blade in Blade"],
            "when": "steps < 30 and breath >= 2",
            "do": [
                "let force = main.roll(1, breath - 1)",
                "breath -= 2",
                "hp -= (force * blade.edge + 4) // 10",
            ],
        },
        "rest": {"do": "breath = min(breath + 3, 6)"},
    },
    "goals": [{"id": "down", "when": "hp <= 0 or steps == 20", "won": "hp <= 0"}],
}
PORT = """
import json, sys
EDGES = {"short": 30, "long": 47}
def run(seed, actions):
    state, hp, breath, trace = seed % 2147483647 or 1, 60, 4, []
    for step, (verb, *args) in enumerate([["start"], *actions]):
        if trace and trace[-1]["over"] or verb == "cut" and breath < 2:
            return {"refused": step}
        if verb == "cut":
            state = state * 48271 % 2147483647
            force = 1 + state % (breath - 1)
            breath -= 2
            hp -= (force * EDGES[args[0]] + 4) // 10
        elif verb == "rest":
            breath = min(breath + 3, 6)
        trace.append({"hp": hp, "breath": breath, "over": hp <= 0 or step == 20, "won": hp <= 0})
    return {"digest": trace[-1], "trace": trace}
for line in sys.stdin:
    asked = json.loads(line)
    reply = run(asked["seed"], asked["actions"]) if asked["cmd"] == "run" else {}
    print(json.dumps({"protocol": 1, "can": ["refuse"], "ok": True, **reply}), flush=True)
"""


@pytest.fixture(autouse=True)
def _short_testing(monkeypatch):
    """Edits that play alike use up all the time there is for telling them apart."""
    monkeypatch.setattr("playspec.conformance._likely_edit.search.LAST_TESTS_SEC", 0.7)


def check(folder, *mistakes, flags=()):
    source = PORT
    for right, wrong in mistakes:
        assert right in source
        source = source.replace(right, wrong)
    (folder / "port.py").write_text(source)
    host = "p=" + shlex.join([sys.executable, "-S", str(folder / "port.py")])
    options = ("--hosts", "py", "--host", host, "--policy", "random", "--seeds", "1..8")
    result = playspec("check", write_spec(folder, **DUEL), *options, "--json", *flags)
    return result.json["specs"][0]["divergences"][0]


def test_a_cell_gets_its_value_in_every_form_of_report(tmp_path):
    found = check(tmp_path, ('"long": 47', '"long": 72'), flags=("--report", tmp_path / "out"))
    assert found["likely_edit"] == {"at": "/tables/Blade/rows/1/edge", "from": "47", "to": "72"}
    assert found["fed"][0]["values"]["Blade.long.edge"] == 47
    assert found["fed"][1]["at"] == "/verbs/cut/do/0"
    for name in ("index.html", "junit.xml"):
        text = (tmp_path / "out" / name).read_text()
        assert "the port plays as if `Blade.long.edge` were 72" in text
        assert "Blade.long.edge = 47" in text


def test_edits_that_play_alike_are_all_given_and_the_least_comes_first(tmp_path):
    found = check(tmp_path, ("breath < 2", "breath <= 2"))
    edit = found["likely_edit"]
    assert (edit["from"], edit["to"]) == ("breath >= 2", "breath > 2")
    assert edit["also"][0] == {"at": "/verbs/cut/when", "from": "2", "to": "3"}
    assert "no run told them apart" in found["edit_note"]
    assert (found["fed"][0]["text"], found["fed"][0]["values"]["breath"]) == ("breath >= 2", 2)


def test_a_skipped_draw_is_placed_though_it_shows_later(tmp_path):
    draw = "state = state * 48271 % 2147483647"
    edit = check(tmp_path, (draw, f"{draw} if breath > 2 else state"))["likely_edit"]
    assert edit["at"] == "/verbs/cut/do/0"
    assert edit["to"] == "1 if breath - 1 == 1 else main.roll(1, breath - 1)"


@pytest.mark.parametrize(
    ("right", "wrong", "before", "after"),
    [
        (
            "hp -= (force * EDGES[args[0]] + 4) // 10",
            "hp = max(0, hp - (force * EDGES[args[0]] + 4) // 10)",
            "hp -= (force * blade.edge + 4) // 10",
            "hp = max(0, hp - (force * blade.edge + 4) // 10)",
        ),
        (
            "(force * EDGES[args[0]] + 4) // 10",
            "force * EDGES[args[0]] + 4 // 10",
            "(force * blade.edge + 4) // 10",
            "force * blade.edge + 4 // 10",
        ),
        ("+ 4) // 10", "+ EDGES[args[0]]) // 10", "4", "blade.edge"),
    ],
    ids=["a floor", "lost brackets", "another value"],
)
def test_a_slip_of_the_hand_is_named(tmp_path, right, wrong, before, after):
    edit = check(tmp_path, (right, wrong))["likely_edit"]
    assert (edit["from"], edit["to"]) == (before, after)


TILL = {
    "state": {"coins": "int = 4", "stock": "int = 0", "fees": "int = 0"},
    "verbs": {
        "buy": {
            "args": ["n in [1, 2, 3]"],
            "when": "n * 2 <= coins",
            "do": [
                "stock += n",
                "coins -= n * 2",
                "if n == 3:",
                "  fees += 5",
                "elif n >= 2:",
                "  fees += 1",
                "  coins += 1",
                "fees += stock",
            ],
        },
        "work": {"do": "coins += main.roll(1, 4)"},
    },
    "goals": [{"id": "shut", "when": "steps == 12", "won": True}],
}


def check_export(folder, old, new, game=TILL, place=0, flags=()):
    """`place` says which of the places that have `old` is changed. None is for all."""
    spec = write_spec(folder, **game)
    parts = export_python(load(spec)).split(old)
    assert parts[(place or 0) + 1 :]
    if place is not None:
        parts = [old.join(parts[: place + 1]), old.join(parts[place + 1 :])]
    source = new.join(parts)
    (folder / "port.py").write_text(source, encoding="utf-8")
    host = "p=" + shlex.join([sys.executable, "-S", str(folder / "port.py")])
    options = ("--hosts", "py", "--host", host, "--policy", "random", "--seeds", "1..8")
    return playspec("check", spec, *options, *flags).out


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("elif n >= 2:", "if n >= 2:", "`elif n >= 2` began a new `if`"),
        (
            "            coins = checked(coins + 1)",
            "        coins = checked(coins + 1)",
            "`coins += 1` stood outside `elif n >= 2`",
        ),
    ],
    ids=["if for elif", "a brace"],
)
def test_a_slip_in_nesting_is_named(tmp_path, old, new, words):
    assert f"the port plays as if {words}" in check_export(tmp_path, old, new)


@pytest.mark.parametrize(
    ("after", "side"),
    [("continue", "when it lists the legal actions"), ("return False", "when it refuses or takes")],
)
@pytest.mark.parametrize("wrong", ["< coins", "<= coins + 1"], ids=["strict", "lenient"])
def test_a_slip_in_one_of_a_guards_two_copies_is_named(tmp_path, after, side, wrong):
    old = f"<= coins:\n{' ' * (16 if after == 'continue' else 12)}{after}"
    # A port that takes too much then breaks the bound, where it should have refused.
    game = TILL | {
        "state": {"stock": "int = 0", "fees": "int = 0"},
        "resources": {"coins": {"start": 4, "min": 0}},
    }
    out = check_export(tmp_path, old, old.replace("<= coins", wrong), game)
    named = "`n * 2 < coins`" if wrong == "< coins" else "`n * 2 <= coins + 1`"
    assert f"were {named}, {side}" in out


CLIMB = {
    "params": {"top": {"value": 9, "min": 0, "max": 12}},
    "tables": {
        "Grip": {"rows": ["ledge", "crack"]},
        "Wall": {
            "columns": {"gain": "{Grip: int}"},
            "rows": [{"id": "north", "gain": {"ledge": 2, "crack": 4}}],
        },
    },
    "state": {"height": "int = 0"},
    "feedback": {"rose": {"args": ["by: int"], "text": "Up {by}."}},
    "verbs": {
        "reach": {
            "args": ["grip in Grip"],
            "do": ["height += Wall.north.gain[grip]", "emit rose(height)"],
        },
        "jump": {"args": ["n in range(3)"], "do": "height += main.roll(0, n)"},
    },
    "goals": [
        {"id": "up", "when": "height > top", "won": True},
        {"id": "tired", "when": "steps >= 5", "won": False},
    ],
}
ENDS = "won = True\n            over = True"


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ("height > top:", "height < top:", 0, "were `height < top`, in setup only"),
        ("height > top:", "height >= top:", 1, "were `height >= top`, once setup is over"),
        (ENDS, "won = True", 1, "the goals did not end a run that is won"),
        (
            "(action)\n        if height",
            "(action)\n        if action[0] == 'jump':\n            pass\n        elif height",
            0,
            "the goals were not tried after `jump`",
        ),
        ("+ 1\n        events.clear()", "+ 1", 0, "the events were not cleared between steps"),
        ("for n in range(3)", "for n in range(2)", 0, "`range(3)` were `range(2)`, when it lists"),
        ("[2, 4]", "[2, 5]", 0, "`{crack: 4, ledge: 2}` were `{crack: 5, ledge: 2}`"),
    ],
    ids=["in setup", "after setup", "no end", "goals skipped", "events kept", "short", "a map"],
)
def test_a_slip_in_the_code_around_the_rules_is_named(tmp_path, old, new, place, words):
    assert words in check_export(tmp_path, old, new, CLIMB, place)


def test_a_list_of_arguments_that_lacks_its_first_is_named(tmp_path):
    out = check_export(tmp_path, "0 <= n and", "0 < n and", CLIMB)
    assert "were `slice(range(3), 1, len(range(3)))`, when it refuses" in out


def test_an_edit_must_break_the_invariant_that_the_port_says_it_broke(tmp_path):
    rules = {"fair": {"always": "fees == 77"}, "stocked": {"always": "stock == 2"}}
    game = TILL | {
        "setup": "stock += 2",
        "invariants": rules,
        "verbs": {"work": {"do": "coins += 1"}},
    }
    game["state"] = TILL["state"] | {"fees": "int = 77"}
    out = check_export(tmp_path, "stock = checked(stock + 2)", "pass", game)
    edits = [line for line in out.splitlines() if "plays as if" in line]
    assert edits
    assert not any("77" in line.partition("(/")[0] for line in edits)


def test_draws_from_two_streams_in_the_wrong_order_are_named(tmp_path):
    lines = ["fees = main.roll(1, 6)", "stock = luck.roll(1, 6)"]
    game = TILL | {"random": {"streams": ["luck"]}, "verbs": {"work": {"do": lines}}}
    right, wrong = ("\n        ".join(it) for it in (lines, lines[::-1]))
    assert f"the order of `{'; '.join(lines)}` were" in check_export(tmp_path, right, wrong, game)


def test_a_mistake_in_unseen_state_is_named_though_it_shows_steps_later(tmp_path):
    game = TILL | {"digest": {"fees": "fees if over else 0"}}
    assert "`fees += 5` were `fees -= 5`" in check_export(tmp_path, "fees + 5", "fees - 5", game)


STALL = {
    "params": {"shelf": {"value": 6, "min": 1, "max": 9}},
    "tables": {
        "Fruit": {
            "columns": {"price": "int", "odds": "int"},
            "rows": [{"id": "fig", "price": 7, "odds": 2}, {"id": "plum", "price": 9, "odds": 5}],
        }
    },
    "state": {"cash": "int", "fame": "int", "crate": "[Fruit]"},
    "derived": {"tips": "[n * 2 for n in range(1, 5)]"},
    "verbs": {
        "pick": {
            "do": ["crate.push(Fruit[main.weighted([it.odds for it in Fruit])])", "fame += 1"],
        },
        "sell": {
            "args": ["fruit in unique(crate)"],
            "do": ["crate.remove(fruit)", "cash += fruit.price * 3 // 2"],
        },
        "sing": {"when": "fame < shelf", "do": ["cash += main.pick(tips)", "fame += 2"]},
    },
    "goals": [{"id": "shut", "when": "steps == 12", "won": "cash > 55"}],
}
PICKED = "fame = checked(fame + 1)"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (PICKED, f"if cash > 0: {PICKED}", "`fame += 1` ran only when `cash > 0`"),
        (PICKED, "fame = min(fame + 1, shelf)", "were `fame = min(fame + 1, shelf)`"),
        ("(fame + 2)", "(min(fame + 2, 5))", "were `fame = min(fame + 2, 5)`"),
        ("(fame + 2)", "(fame + 2); crate.clear()", "`crate.clear()` came after `fame += 2`"),
        ("cash > 55", "cash + fame > 55", "were `cash + fame > 55`"),
    ],
    ids=["a condition", "a cap", "a number as cap", "a stray line", "a term"],
)
def test_what_a_port_adds_to_the_rules_is_named(tmp_path, old, new, words):
    assert words in check_export(tmp_path, old, new, STALL, None)


def test_a_slip_in_a_function_that_only_works_out_a_constant_is_named(tmp_path):
    game = STALL | {
        "functions": {"purse": {"args": ["n: int"], "returns": "int", "do": "return n * 4"}},
        "state": STALL["state"] | {"cash": "int = purse(shelf)"},
    }
    assert "`n * 4` were `n + 4`" in check_export(tmp_path, "n * 4", "n + 4", game)


SHARE = "Fruit_price[fruit] * 3 // 2"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (SHARE, "round(Fruit_price[fruit] * 1.5)", "to the nearest int, and halves to the even"),
        (
            "crate.remove(fruit)",
            "crate[:] = [it for it in crate if it != fruit]",
            "`crate.remove(fruit)` took every match",
        ),
        (
            "[2, 5]\n    Fruit_price: list[int] = [7, 9]",
            "[7, 5]\n    Fruit_price: list[int] = [2, 9]",
            "`Fruit.fig.odds` and `Fruit.fig.price` were swapped",
        ),
        ("weights[chosen]) >= 0", "weights[chosen]) > 0", "the weighted draws compared with `<=`"),
    ],
    ids=["halves to even", "every match", "two cells", "weights"],
)
def test_a_habit_of_another_language_is_named(tmp_path, old, new, words):
    assert words in check_export(tmp_path, old, new, STALL)


DEAL = {
    "state": {"hand": "[int]", "mine": "int = 9", "theirs": "int = 9"},
    "feedback": {"played": {"args": ["card: int"], "text": "A {card}."}},
    "setup": "hand = main.shuffle([1, 1, 2, 2, 3, 3])",
    "verbs": {
        "play": {
            "args": ["slot in range(len(hand))"],
            "do": ["let card = hand.take(slot)", "theirs -= card", "emit played(card)"],
        },
        "wait": {"do": "mine -= main.roll(1, 4)"},
    },
    "goals": [
        {"id": "won", "when": "theirs <= 0", "won": True},
        {"id": "lost", "when": "mine <= 0", "won": False},
    ],
}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "hand.pop(slot)",
            "hand.pop(hand.index(hand[slot]))",
            "hand.take(index(hand, hand[slot]))",
        ),
        ("range(len(order) - 1, 0, -1)", "range(len(order) - 1, -1, -1)", "drew for position 0"),
        (" <= 0:", " < 0:", "and likewise at play_spec.json:"),
    ],
    ids=["the first copy", "a long shuffle", "two goals"],
)
def test_a_slip_in_a_card_game_is_named(tmp_path, old, new, words):
    assert words in check_export(tmp_path, old, new, DEAL, None)


FARM = {
    "tables": {
        "Seed": {
            "columns": {"cost": "int", "crop": "int"},
            "rows": [{"id": "pea", "cost": 2, "crop": 5}, {"id": "yam", "cost": 4, "crop": 9}],
        }
    },
    "records": {"Bed": ["seed: Seed", "left: int = 3", "wet: int = 2"]},
    "state": {"beds": "[Bed] = [Bed(), Bed()]", "cash": "int = 9"},
    "verbs": {
        "sow": {
            "args": ["at in [0, 1]", "seed in Seed"],
            "do": ["cash -= seed.cost", "beds[at].seed = seed"],
        },
        "reap": {
            "args": ["at in [0, 1]"],
            "do": [
                "cash += beds[at].seed.crop",
                "if beds[at].wet > 0 and main.chance(1, 3): beds[at].wet = beds[at].wet - 1",
                "beds[at].left = main.roll(1, 9)",
            ],
        },
    },
    "goals": [{"id": "frost", "when": "steps == 30", "won": "cash > 40"}],
}
WET, LUCKY = "beds[at].wet > 0", "main.chance(1, 3)"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (f"{WET} and {LUCKY}", f"{LUCKY} and {WET}", f"were `{LUCKY} and beds[at].wet > 0`"),
        (
            "position % denominator <",
            "~position % denominator <",
            "the chances came true on the highest draws",
        ),
        (
            "[2, 4]\n    Seed_crop: list[int] = [5, 9]",
            "[5, 9]\n    Seed_crop: list[int] = [2, 4]",
            "the columns `Seed.cost` and `Seed.crop` were swapped",
        ),
        ("Seed_crop[beds[at].seed]", "beds[at].left", "were `beds[at].left`"),
        ("beds[at].wet - 1", "Seed_cost[beds[at].seed] - 1", "were `beds[at].seed.cost`"),
        (".seed = seed", ".seed = seed; beds[at].wet = 2", "`beds[at].wet = 2` came"),
    ],
    ids=["a draw first", "chances", "two columns", "a field", "a cell", "a reset"],
)
def test_a_slip_with_records_and_rows_is_named(tmp_path, old, new, words):
    assert words in check_export(tmp_path, old, new, FARM)


def test_a_verb_that_stays_legal_after_a_loss_is_named(tmp_path):
    mistakes = ('[-1]["over"] or', '[-1]["won"] or'), ("step == 20", "step >= 20")
    found = check(tmp_path, *mistakes, flags=("--seeds", "1..60"))
    assert found["likely_edit"]["to"].endswith("legal once the run has ended with no win")


@pytest.mark.parametrize(("setup", "is_hinted"), [("cash = main.roll(1, 999)", False), ([], True)])
def test_a_port_that_has_followed_the_draws_is_not_asked_about_its_generator(
    tmp_path, setup, is_hinted
):
    spec = write_spec(tmp_path, **FARM, setup=setup)
    source = export_python(load(spec)).replace("main.roll(1, 9)", "main.roll(1, 9) ** 3 % 7")
    source = source.replace('"can": list(ABILITIES)', '"can": []')
    (tmp_path / "port.py").write_text(source, encoding="utf-8")
    host = "p=" + shlex.join([sys.executable, "-S", str(tmp_path / "port.py")])
    with mock.patch.object(search, "SEARCH_SEC", 0.1):
        out = playspec("check", spec, "--hosts", "py", "--host", host, "--seeds", "1..4").out
    assert "single edit" in out
    assert ("its own generator" in out) == is_hinted


INN = {
    "tables": {
        "Ale": {
            "columns": {"price": "int", "strong": "bool"},
            "rows": [
                {"id": "mild", "price": 4, "strong": False},
                {"id": "stout", "price": 9, "strong": True},
            ],
        }
    },
    "random": {"streams": ["tips"]},
    "state": {"cash": "int = 9", "noise": "int", "row": "[int]"},
    "derived": {
        "busy": "noise > 3",
        "rush": "10 + (5 if noise > 1 else 0) - (3 if cash > 20 else 0)",
    },
    "functions": {
        "cost": {"args": ["ale: Ale"], "returns": "int", "do": "return ale.price - cash % 3"}
    },
    "verbs": {
        "pour": {
            "args": ["ale in Ale"],
            "when": "not busy and cost(ale) > 2",
            "do": ["cash += cost(ale) * 2 - noise", "noise = max(noise, ale.price // 3)"],
        },
        "sing": {"do": ["row.push(main.pick([1, 1, 2, 2, 3]))", "cash += index(row, 1) + rush"]},
        "bow": {"do": ["cash += (tips.roll(0, 8) - 5) // 2", "noise += 1"]},
    },
    "goals": [{"id": "shut", "when": "steps == 15", "won": "cash > 60"}],
}
OWN = ('"can": list(ABILITIES)', '"can": list(ABILITIES), "generator": "own"')


def check_inn(folder, *changes, game=INN):
    spec = write_spec(folder, **game)
    source = export_python(load(spec))
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    (folder / "port.py").write_text(source, encoding="utf-8")
    host = "p=" + shlex.join([sys.executable, "-S", str(folder / "port.py")])
    return playspec("check", spec, "--hosts", "py", "--host", host, "--seeds", "1..12")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("max(noise, Ale", "(noise + Ale", "were `noise + ale.price // 3`"),
        ("cost(ale) * 2", "Ale_price[ale] * 2", "`cost(ale)` were `ale.price`"),
        ("cost(ale) * 2 - noise", "(cost(ale) - noise) * 2", "`(cost(ale) - noise) * 2`"),
        ("[1, 1, 2, 2, 3]", "[2, 2, 1, 1, 3]", "had its `2` items before its `1` items"),
        (
            "index_of(row, 1)",
            "max([-1] + [n for n, it in enumerate(row) if it == 1])",
            "`index(row, 1)` gave the last match",
        ),
    ],
    ids=["a sum for the greater", "a base value", "brackets", "like items", "the last match"],
)
def test_a_slip_in_working_out_an_amount_is_named(tmp_path, old, new, words):
    assert words in check_inn(tmp_path, (old, new)).out


TOLL = {
    "tables": INN["tables"],
    "records": {"Mug": ["ale: Ale", "full: int = 2"]},
    "state": {"cash": "int", "sack": "[int]", "mug": "Mug"},
    "functions": {
        "worth": {"args": ["it: Mug"], "returns": "int", "do": "return it.ale.price * it.full"}
    },
    "verbs": {
        "pay": {
            "do": ["let n = main.bag(sack, range(1, 8))", "cash += ceil_div(n * 3 + steps, 4)"]
        },
        "fill": {"args": ["ale in Ale"], "do": ["mug = Mug(ale=ale, full=main.roll(1, 4))"]},
        "sell": {"when": "worth(mug) < 20", "do": "cash += worth(mug)"},
    },
    "goals": [{"id": "shut", "when": "steps == 20", "won": "cash > 60"}],
}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("return store.pop()", "return store.pop(0)", "the bags were drawn from the front"),
        ("cash + ceil_div(", "cash + (lambda a, b: a // b + 1)(", "// 4 + 1`"),
        ("cash + worth(mug)", "cash + Ale_price[mug.ale]", "`worth(mug)` were `mug.ale.price`"),
    ],
    ids=["a bag", "rounding up", "a record's kind"],
)
def test_a_slip_in_a_helper_is_named(tmp_path, old, new, words):
    assert words in check_inn(tmp_path, (old, new), game=TOLL).out


def test_a_port_that_cannot_refuse_may_do_anything_once_its_own_game_is_over(tmp_path):
    after_the_end = (
        '        if verb == "cut":\n',
        '        hp += step * (hp <= 0)\n        if verb == "cut":\n',
    )
    takes_all = ('trace and trace[-1]["over"] or verb == "cut" and breath < 2', "False")
    found = check(
        tmp_path, ('"long": 47', '"long": 147'), after_the_end, takes_all, ('["refuse"]', "[]")
    )
    assert found["likely_edit"]["to"] == "147"


def test_a_cell_is_suspect_though_no_one_line_reads_it_in_every_run(tmp_path):
    verbs = {
        it: {"args": ["ale in Ale"], "do": f"if ale.strong: cash += {amount}"}
        for it, amount in (("pour", 2), ("sip", 3))
    }
    game = INN | {"verbs": verbs, "derived": {}, "functions": {}}
    with mock.patch.object(suspicion, "_UNREAD", 0):
        out = check_inn(tmp_path, ("[False, True]", "[False, False]"), game=game).out
    assert "`Ale.stout.strong` were false" in out


def test_a_quirk_is_named_in_a_port_that_is_handed_its_draws(tmp_path):
    """Once its cash differs, it asks for other draws, and gets results that are not for them."""
    sing = {"do": "noise += tips.roll(0, 1) if cash % 2 == 0 else main.roll(3, 9)"}
    game = INN | {"verbs": INN["verbs"] | {"sing": sing}}
    slip = ("(tips.roll(0, 8) - 5) // 2", "int((tips.roll(0, 8) - 5) / 2)")
    assert "cause      truncating_division" in check_inn(tmp_path, OWN, slip, game=game).out


@pytest.mark.parametrize("lenient", [[], [("if not can_give(drawn):", "if False:")]])
def test_a_draw_from_another_stream_is_named_in_a_port_that_is_handed_its_draws(tmp_path, lenient):
    sing = {"do": "cash += main.roll(20, 29)"}
    game = INN | {"verbs": INN["verbs"] | {"sing": sing}}
    out = check_inn(tmp_path, OWN, ("tips.roll", "main.roll"), *lenient, game=game).out
    assert "`tips.roll(0, 8)` were `main.roll(0, 8)`" in out


def test_a_bug_in_the_search_does_not_cost_the_report(tmp_path):
    with mock.patch.object(search, "suspects", side_effect=KeyError("lost")):
        result = check_inn(tmp_path, ("noise + 1", "noise + 2"))
    assert (result.status, "divergence: p differs" in result.out) == (1, True)
    assert "a bug in playspec stopped the search for p's mistake: KeyError('lost')" in result.err


def test_an_edge_run_shows_a_port_that_removes_by_value(tmp_path):
    """It takes a 7, a 0 and a 7 in turn, which random play all but never comes to."""
    verbs = {
        "add": {"args": ["n in range(8)"], "when": "len(row) < 3", "do": "row.push(n)"},
        "drop": {"when": "len(row) == 3 and row[2] == 7", "do": "cash += row.take(2)"},
        "clear": {"do": "row.clear()"},
    }
    game = INN | {"verbs": verbs, "derived": {}, "functions": {}}
    assert playspec("lock", write_spec(tmp_path, **game)).status == 0
    result = check_inn(tmp_path, ("row.pop(2)", "row.pop(row.index(7))"), game=game)
    assert "found by the edge run" in result.out


def test_a_bool_that_differs_gives_plain_ints_to_try():
    fact = SimpleNamespace(digests={3: '{"lit":true}'})
    verdict = SimpleNamespace(step=3, digest='{"lit":false}')
    assert repr(ints_at_odds(fact, verdict)) == "(0, 1)"


def test_one_slip_in_lines_that_are_alike_is_named_in_each(tmp_path):
    out = check_export(tmp_path, "checked(fame + ", "checked(", STALL, None, flags=["--json"])
    edit = json.loads(out)["specs"][0]["divergences"][0]["likely_edit"]
    changes = {(it["from"], it["to"]) for it in (edit, *edit["likewise"])}
    assert changes == {("fame += 1", "fame = 1"), ("fame += 2", "fame = 2")}


def test_an_edit_that_fails_on_one_run_is_given_as_a_miss_and_not_named(tmp_path):
    out = check_export(tmp_path, "(fame + 2)", "(fame + 3 + (shelf == 9) * cash)", STALL)
    assert "plays as if" not in out
    assert "The closest miss is `3` for `2` (play_spec.json:" in out
    assert "with shelf=9" in out


def test_a_port_that_checks_no_invariant_may_rely_on_one(tmp_path):
    """Past the step that breaks it, the spec's `fame` and the port's no longer mean the same."""
    game = STALL | {"invariants": {"known": {"always": "fame >= len(crate)"}}}
    spec = write_spec(tmp_path, **game)
    source = export_python(load_data({"spec_version": 1, "id": "game", **STALL}))
    source = source.replace(PICKED, "pass").replace("(fame + 2)", "(max(fame, len(crate)) + 2)")
    (tmp_path / "port.py").write_text(source, encoding="utf-8")
    host = "p=" + shlex.join([sys.executable, "-S", str(tmp_path / "port.py")])
    out = playspec("check", spec, "--hosts", "py", "--host", host, "--seeds", "1..8").out
    assert "edit       the port plays as if `fame += 1` were left out" in out
    assert "only up to a step that breaks a rule, where the port plays on" in out


ASKING = {
    "state": {"gifts": "int = 0"},
    "verbs": {"wait": {"do": "ask take"}},
    "questions": {"take": {"args": ["n in [1, 2]"], "do": "gifts += n"}},
}


def test_an_answer_to_no_question_is_explained_and_tried_without_a_traceback():
    spec = load_data({"spec_version": 1, "id": "game", **ASKING})
    run = Replay(1, {}, [["take", 1]])
    assert fed_by(spec, run, Difference(1, "error", None, "no question"), None) == []
    last = Laboratory(spec, True, 10_000).watch((), run).moments[-1]
    assert (last.illegal, last.broken) == (True, True)


def test_an_edit_that_makes_the_guards_fault_explains_no_list_of_actions(tmp_path):
    host = "p=" + shlex.join(lua_port(tmp_path, ("cost <= self.energy", "cost <= self.energy + 1")))
    flags = ("--hosts", "py", "--host", host, "--policy", "random", "--seeds", "1..3", "--json")
    found = playspec("check", ASHDECK, *flags).json["specs"][0]["divergences"][0]
    assert found["likely_edit"]["at"] == "/verbs/play/requires/0/that"


def test_a_quirk_that_fits_only_under_an_edge_runs_params_is_not_named(tmp_path):
    """Unsigned ints give the same health, as long as nobody's goes below 0."""
    wound = "self.params.enemyAttack - self.block"
    host = "p=" + shlex.join(lua_port(tmp_path, (f"math.max(0, {wound})", wound)))
    flags = ("--hosts", "py", "--host", host, "--policy", "random", "--seeds", "1", "--json")
    found = playspec("check", ASHDECK, *flags).json["specs"][0]["divergences"][0]
    assert (found["likely_cause"], found["likely_edit"]["to"]) == (None, "enemyAttack - block")


@pytest.mark.parametrize(
    "mistakes",
    [
        # Only runs that the check did not play show the second.
        [("60, 4, []", "61, 4, []"), ("breath + 3, 6", "breath + 3, 6) + (seed > 99) * min(1, 1")],
        [('if verb == "cut":', 'if verb == "cut":\n            return {"error": "to do"}')],
    ],
    ids=["two mistakes", "only breaks"],
)
def test_nothing_is_named_on_evidence_that_it_does_not_explain(tmp_path, mistakes):
    found = check(tmp_path, *mistakes)
    assert (found["likely_edit"], found["likely_cause"]) == (None, None)
    assert found["edit_note"].startswith("none ")


def test_a_digest_that_is_not_json_is_no_sign_of_a_quirk(tmp_path):
    spec = write_spec(
        tmp_path,
        resources={"debt": {"max": 0}},
        setup="debt -= 3",
        goals=[{"id": "end", "when": True, "won": True}],
        digest={"debt": "debt"},
    )
    reply = json.dumps({"protocol": 1, "ok": True, "digest": '{"debt":\u22123}'})
    (tmp_path / "port.py").write_text(
        f"import sys\nfor _ in sys.stdin: print({reply!r}, flush=True)"
    )
    host = "p=" + shlex.join([sys.executable, "-S", str(tmp_path / "port.py")])
    result = playspec("check", spec, "--hosts", "py", "--host", host, "--seeds", "1", "--json")
    found = result.json["specs"][0]["divergences"][0]
    assert (found["likely_cause"], found["likely_edit"]) == (None, None)
    assert "not JSON" in found["note"]
    assert "U+2212" in found["note"]


@pytest.mark.parametrize(
    ("actions", "field", "first"),
    [
        ([["cut", "long"]] * 3, "refused", ("breath >= 2", {"steps": 2, "breath": 0})),
        ([["rest"]], "over", ("hp <= 0 or steps == 20", {"hp": 60, "steps": 1})),
    ],
)
def test_a_refusal_shows_its_clause_and_an_ending_its_goal(tmp_path, actions, field, first):
    spec = load(write_spec(tmp_path, **DUEL))
    fed = fed_by(spec, Replay(1, {}, actions), Difference(len(actions), field, True, False), None)
    assert (fed[0].text, fed[0].values) == first


@pytest.mark.deep
@pytest.mark.parametrize("generator", ["", ', generator = "own"'], ids=["digests", "own generator"])
@pytest.mark.parametrize(
    ("right", "wrong", "before", "after"),
    [
        ("damage = 12,", "damage = 21,", "12", "21"),
        ("self.enemy_hp <= 0", "self.enemy_hp < 0", "enemyHp <= 0", "enemyHp < 0"),
        ("table.remove(self.deck, 1)", "table.remove(self.deck)", "deck.take(0)", "deck.pop()"),
        ("self:shuffled(self.discard)", "self.discard", "main.shuffle(discard)", "discard"),
        ("self.params.enemyAttack -", "9 -", "enemyAttack", "9"),
    ],
)
def test_mistakes_in_the_lua_port(tmp_path, generator, right, wrong, before, after):
    hello = ("can = can }", f"can = {{}}{generator} }}")
    host = "p=" + shlex.join(lua_port(tmp_path, (right, wrong), hello))
    result = playspec(
        "check", ASHDECK, "--hosts", "py", "--host", host, "--seeds", "1..20", "--json"
    )
    edit = result.json["specs"][0]["divergences"][0]["likely_edit"]
    assert (edit["from"], edit["to"]) == (before, after)
