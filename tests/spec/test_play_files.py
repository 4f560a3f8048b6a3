"""`.play` files: what they mean, what is said of their mistakes, and `convert`."""

import json
import random
import re

import pytest

from generated.search import sample_from, search
from playspec.spec import SpecError
from playspec.spec._convert import convert
from playspec.spec._load import load_data, load_file, load_from
from playspec.spec._outline import OUTLINES
from playspec.spec._play import parse_play
from playspec.spec._play.forms import FORMS, KEYWORDS
from support.cli import playspec
from support.paths import ROOT
from support.vectors import SPEC_PATH, valid_groups

RULES = """\
## Air for a dive.
## In turns.
param tank = 12, min 2,  # goes on
    max 40
param goal = 15
table Find(worth: int = 1, name: text = "it's", next: [Find] = []):
    column effect(): air += 0
    ## The usual find.
    row pearl, worth goal - 13, name '7', next [shark]
    row shark
stream loot
state net: [Find]
state said: text = "a, b: #c", hidden
resource air = tank, min 0
derived haul = sum([
    find.worth  # each
    for find in net
])
derived long, value 3
record Shark(teeth: int = 3, name: text)
event found(find: Find), text 'Bob\\'s {"big" if haul > 3 else "small"} find', tone reward

function worthOf(find: Find) -> int, public:
    return find.worth

verb dive():
\t# first
\tair -= 1

# at the margin
\tif air > 0:
\t\tsaid = "Bob's \\"turn\\""  # it's "so"

verb drop(slot in range(len(net))), when air > 1:
    require net[slot].worth < 5, else "Too good."
    require (air > 2 or
        haul > 0)
    net.take(slot)

rule air-pocket, on found, stop: air += 2
cell Find.pearl.effect:
    air += 1
goal rich, when haul >= goal, won true
metric held = count(net, find), for find in Find, when not won
target "a fair game", metric won, min 0.4, max 1
scenario "two dives", params {tank: 5}:
    given: air = 4
    play dive()
    expect air == 3
    play reload, dive()
    expect air == 2, [] == net
"""
MEANING = {
    "params": {
        "tank": {"value": 12, "min": 2, "max": 40, "doc": "Air for a dive.\nIn turns."},
        "goal": 15,
    },
    "tables": {
        "Find": {
            "columns": {
                "worth": "int = 1",
                "name": "text = 'it\\'s'",
                "next": "[Find] = []",
                "effect": {"do": "air += 0"},
            },
            "rows": [
                {
                    "id": "pearl",
                    "worth": "goal - 13",
                    "name": "7",
                    "next": ["shark"],
                    "doc": "The usual find.",
                    "effect": ["air += 1"],
                },
                {"id": "shark"},
            ],
        }
    },
    "random": {"streams": ["loot"]},
    "state": {"net": "[Find]", "said": {"type": "text = 'a, b: #c'", "hidden": True}},
    "resources": {"air": {"start": "tank", "min": 0}},
    "derived": {"haul": "sum([ find.worth for find in net ])", "long": {"value": 3}},
    "records": {"Shark": ["teeth: int = 3", "name: text"]},
    "feedback": {
        "found": {
            "args": ["find: Find"],
            "text": "Bob's {'big' if haul > 3 else 'small'} find",
            "tone": "reward",
        }
    },
    "functions": {
        "worthOf": {
            "args": ["find: Find"],
            "returns": "int",
            "public": True,
            "do": ["return find.worth"],
        }
    },
    "verbs": {
        "dive": {
            "do": [
                "# first",
                "air -= 1",
                "",
                "# at the margin",
                "if air > 0:",
                "\tsaid = 'Bob\\'s \"turn\"'  # it's \"so\"",
            ]
        },
        "drop": {
            "args": ["slot in range(len(net))"],
            "when": "air > 1",
            "requires": [
                {"that": "net[slot].worth < 5", "else": "Too good."},
                {"that": "(air > 2 or haul > 0)"},
            ],
            "do": ["net.take(slot)"],
        },
    },
    "rules": [{"id": "air-pocket", "on": "found", "stop": True, "do": "air += 2"}],
    "goals": [{"id": "rich", "when": "haul >= goal", "won": True}],
    "metrics": {"held": {"value": "count(net, find)", "for": "find in Find", "when": "not won"}},
    "targets": [{"id": "a fair game", "metric": "won", "min": 0.4, "max": 1}],
    "scenarios": [
        {
            "id": "two dives",
            "params": {"tank": 5},
            "given": "air = 4",
            "play": ["dive()", {"expect": ["air == 3"]}, "reload", "dive()"],
            "expect": ["air == 2", "[] == net"],
        }
    ],
}
HEAD = {"spec_version": 1, "id": "game"}


def loaded(text, **others):
    files = {"play_spec.json": json.dumps(HEAD | {"include": ["rules.play"]}), "rules.play": text}
    files |= {name.replace("_", "."): content for name, content in others.items()}
    return load_from("over.json" if "over.json" in files else "play_spec.json", files.__getitem__)


@pytest.mark.parametrize(
    "data",
    [RULES, RULES.replace("\n", "\r\n").encode("utf-16"), RULES.rstrip().encode("utf-8-sig")],
)
def test_a_file_means_its_json(data):
    assert loaded(data).flattened == HEAD | MEANING


def test_an_expect_in_a_scenarios_heading_holds_at_the_end():
    spec = loaded("verb go\nscenario s, expect [steps == 1]:\n  play go()")
    assert spec.flattened["scenarios"] == [{"id": "s", "expect": ["steps == 1"], "play": ["go()"]}]


def test_players_questions_and_search():
    spec = loaded(
        "players count 2, current turn\nstate turn: int\nstate bids: [int] = [0, 0], own\n"
        "verb call(): ask bid(2) of 1\n"
        "question bid(n in range(most)), with (most: int):\n  bids[me] = n\n"
        "otherwise:\n  turn = 0\n"
        "search, rollout first:\n  bids[1 - me] = 0\n"
    ).flattened
    assert spec["players"] == {"count": 2, "current": "turn"}
    assert spec["questions"]["bid"] == {
        "args": ["n in range(most)"],
        "with": ["most: int"],
        "do": ["bids[me] = n"],
        "otherwise": ["turn = 0"],
    }
    assert spec["search"] == {"rollout": "first", "redeal": ["bids[1 - me] = 0"]}


def test_every_section_has_a_keyword_whose_example_reads():
    assert OUTLINES.keys() <= {form.section for form in FORMS.values()}
    for form in KEYWORDS.values():
        assert parse_play("a.play", form.example, problems := []), problems


def test_cells_fill_the_rows_of_a_sheet_and_an_overlay_replaces_them():
    text = 'table Card(cost: int), rows "cards.csv":\n  column f() -> int: return 0\nverb go\n'
    text += "cell Card.big_hit.f: return 1\n"
    given = {"cards_csv": "id,cost\nbig hit,2\n"}
    row = {"id": "big_hit", "cost": 2, "f": "return 1"}
    assert loaded(text, **given).flattened["tables"]["Card"]["rows"] == [row]
    given["over_json"] = json.dumps({"extends": "play_spec.json", "include": ["over.play"]})
    given["over_play"] = "cell Card.big_hit.f: return 5"
    assert loaded(text, **given).flattened["tables"]["Card"]["rows"] == [row | {"f": "return 5"}]


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("verb a():\n    if hp > 0:\n        hp = ‸hpp", "did you mean 'hp'"),
        ("verb a(): hp = len([\"it's\", 'x']) + ‸nope", "nope"),
        ("derived d = (1 +  # one\n    ‸nope)", "nope"),
        ('event e, text "\\"{hp}\\" {‸nope}"', "nope"),
        ("verb a(x in range(3), y in ‸nope)", "nope"),
        ("verb a():\n    require ‸hp, else 'No.'", "bool"),
        ("state s: [‸Nope]", "Nope"),
        ("param p = 1, ‸mni 0", "did you mean 'min'"),
        ("param p = ‸1.5", "decimal"),
        ("param p = 1 ‸min 0", "a comma is missing"),
        ("goal g ‸when hp > 0, won true", "a comma is missing"),
        ("verb a():\n    require hp > 0 ‸else 'No.'", "a comma is missing"),
        ("goal ‸g, when hp > 0", "'won' is missing"),
        ("resource r, ‸min = 0", "needs a value"),
        ("resource r, min‸: 0", "takes no colon"),
        ("resource r, min 0, ‸min 1", "given twice"),
        ("state ‸hp: int", "given twice"),
        ("state s ‸= 1", "state hand: [Card]"),
        ("‸def f(): return", "did you mean 'function'"),
        ("‸verbb a()", "did you mean 'verb'"),
        ("‸view, icon 'x'", "belongs in a JSON file"),
        ("‸// note", "starts with #"),
        ("‸<<<<<<< ours", "merge conflict"),
        ("verb a()\n    ‸hp = 1", "end the line above with ':'"),
        ("verb a()‸:\nverb b()", "nothing follows"),
        ("verb a()‸：\n    hp = 1", "full-width"),
        ("verb a():\n    hp = 1\n  ‸hp = 2", "matches no enclosing block"),
        ("verb a():\n    hp = 1\n‸\thp = 2", "tabs and spaces"),
        ("verb a():\n    hp = 1\n    ‸require hp > 0", "must come before"),
        ("verb a():\n    hp = max‸(1, 2\nverb b(): hp = 1", "never closed"),
        ("verb a‸(x in range(3):\n    hp = 1\nverb b(): hp = 1", "never closed"),
        ('verb a(): let s = ‸"open', "never closed"),
        ("event e, text 'Bob's turn‸'", "double quotes"),
        ("event e, text ‸“Hit”", "smart quote"),
        ('event e, text "a‸\\q"', "unknown escape"),
        ("table T = [a]\ncell ‸T.b.f: hp = 1", "has no row 'b'"),
        ("table T = [a]\ncell ‸T.a.f: hp = 1", "no function column 'f'"),
        ("table T:\n  column f()\n  row a, f ['hp = 2']\ncell ‸T.a.f: hp = 1", "already"),
        ("table T(n: int):\n  row a, n ‸true", "int"),
        ("scenario s:\n    ‸expct hp == 0", "did you mean 'expect'"),
    ],
)
def test_a_mistake_is_placed_and_explained(marked, message):
    marked = f"state hp: int\nverb go\n{marked}\n"
    before = marked[: marked.index("‸")].split("\n")
    with pytest.raises(SpecError) as caught:
        loaded(marked.replace("‸", ""))
    [error] = caught.value.errors
    assert message in f"{error.message} {error.hint}"
    assert (error.file, error.line, error.column) == (
        "rules.play",
        len(before),
        len(before[-1]) + 1,
    )


def test_every_broken_declaration_is_listed():
    with pytest.raises(SpecError) as caught:
        loaded("parm a = 1\nverb go()\n  x = 1\nstate b = 2\n")
    assert [error.line for error in caught.value.errors] == [1, 3, 4]


@pytest.mark.parametrize("mutants", [80, pytest.param(3000, marks=pytest.mark.deep)])
def test_mutated_text_never_crashes_the_reader(mutants):
    pieces = re.findall(r"\w+|\s+|.", RULES)
    odd = [
        *"()[]{},:=#'\"\\\n\t\r\0é，\u3000\x0c",
        "->",
        "##",
        "require ",
        "otherwise:",
        "9" * 5000,
    ]
    refused = 0
    for seed in range(mutants):
        chance, mutant = random.Random(seed), list(pieces)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(mutant))
            new = [chance.choice(chance.choice([pieces, odd]))] * chance.choice([0, 1, 1, 1, 150])
            mutant[at : at + chance.choice([0, 1, 1, 4])] = new
        try:
            loaded("".join(mutant))
        except SpecError as error:
            refused += 1
            assert all(each.line and each.render() for each in error.errors), seed
    assert mutants / 2 < refused < mutants


def moved_share(specs):
    """Converts each, and requires the same flattened spec. Gives the share of code that moved."""
    kept = total = 0
    for spec in specs:
        conversion = convert(spec)
        again = load_from("play_spec.json", conversion.files.__getitem__)
        assert json.dumps(again.flattened, sort_keys=True) == json.dumps(
            spec.flattened, sort_keys=True
        )
        kept += len(conversion.kept)
        total += sum(len(spec.flattened.get(section, ())) for section in OUTLINES)
    return 1 - kept / total


@pytest.mark.parametrize("step", [12, pytest.param(1, marks=pytest.mark.deep)])
def test_convert_keeps_the_meaning_of_vectors(step):
    specs = (load_from(SPEC_PATH, group.files.__getitem__) for group in valid_groups()[::step])
    assert moved_share(specs) > 0.8


@pytest.mark.parametrize("count", [6, pytest.param(150, marks=pytest.mark.deep)])
def test_convert_keeps_the_meaning_of_generated_specs(count):
    assert moved_share(load_data(sample_from(tape).spec) for tape in search(count, 0)) > 0.6


@pytest.mark.parametrize("pattern", ["ashdeck", pytest.param("*", marks=pytest.mark.deep)])
def test_converted_examples_hold_their_locks(pattern, tmp_path):
    for file in sorted(ROOT.glob(f"examples/{pattern}/play_spec.json")):
        copy = tmp_path / file.parent.name
        assert playspec("convert", file, "-o", copy).status == 0
        assert load_file(copy).flattened == load_file(file).flattened
        assert list(copy.glob("**/*.play"))
        assert (copy / "play_spec.lock.json").read_bytes() == file.with_suffix(
            ".lock.json"
        ).read_bytes()
    checked = playspec(
        "check", tmp_path / "ashdeck", "--locked", "--hosts", "py,ts", "--seeds", "1"
    )
    assert checked.status == 0, checked.out


def test_convert_leaves_what_it_cannot_say_and_overwrites_nothing(tmp_path):
    rules = [
        {"id": name, "do": ["n += 1", *end]}
        for name, end in zip("abc", ([], [""], []), strict=True)
    ]
    spec = HEAD | {"state": {"n": "int"}, "verbs": {"go": {}}, "rules": rules}
    spec["tables"] = {"Card": {"rows": "data/cards.csv"}}
    (tmp_path / "play_spec.json").write_text(json.dumps(spec))
    (tmp_path / "data").mkdir()
    (tmp_path / "data/cards.csv").write_text("id\njab\n")
    out = tmp_path / "out"
    assert playspec("convert", tmp_path, "-o", out, "--json").json["kept"] == ["rules.a", "rules.b"]
    assert (out / "data/cards.csv").read_text() == "id\njab\n"
    (out / "rules.play").write_text("# mine")
    assert playspec("convert", tmp_path, "-o", out).status == 2
    assert (out / "rules.play").read_text() == "# mine"
    assert playspec("convert", tmp_path, "-o", tmp_path).status == 2
