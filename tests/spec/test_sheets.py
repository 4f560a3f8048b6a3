"""A table's rows from CSV, TSV, xlsx and JSON."""

import datetime
import io
import json
import pickle
import random
import zipfile

import openpyxl
import pytest

from playspec._workers.jobs import parcel
from playspec._workers.node import NodeKernel
from playspec.spec import SpecError
from playspec.spec._load import load_file, load_from
from playspec.web._server import LivePage
from support.cli import playspec, write_spec
from support.git import commit_all

COLUMNS = {"cost": "int", "name": "text = ''"}
CARDS = 'id,Cost,name\njab,1,"Jab, left"\nbig swing,2,\n'
ROWS = [{"id": "jab", "cost": 1, "name": "Jab, left"}, {"id": "big_swing", "cost": 2}]


def loaded(data, columns=COLUMNS, file="cards.csv", tables=None, overlay=None, **options):
    card = {"columns": columns, "rows": {"from": file, **options} if options else file}
    spec = {"spec_version": 1, "id": "g", "verbs": {}, "params": {"base": 2}}
    spec["tables"] = {"Card": card, **(tables or {})}
    files = {"base.json": json.dumps(spec), file: data, "more.csv": "id,cost\njab,9\nnew,4\n"}
    files["over.json"] = json.dumps({"extends": "base.json", "tables": overlay or {}})
    return load_from("over.json" if overlay else "base.json", files.__getitem__)


def rows(*arguments, **options):
    return loaded(*arguments, **options).flattened["tables"]["Card"]["rows"]


def refusal(*arguments, **options):
    with pytest.raises(SpecError) as caught:
        loaded(*arguments, **options)
    [error] = caught.value.errors
    return error


def workbook(merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
        if merge:
            sheet.merge_cells(merge)
    book.save(data := io.BytesIO())
    return data.getvalue()


def patched(data, old, new):
    source, result = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return result.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CARDS.encode(),
        CARDS.encode("utf-8-sig"),
        CARDS.replace("\n", "\r\n").encode("utf-16"),
        CARDS.replace("\n", "\r"),
        "sep=;\nid;cost;name\njab;1,0;Jab, left\nbig swing;2;\n",
        "id\tcost\tname\njab\t1\tJab, left\nbig swing\t2\n",
        'Cards, v2\n\n, ID ,C_ost, Name,notes\n# old,x,y\n,jab, 1.0, "Jab, left",\n,,,,\n'
        ",,,,a note\n,big swing,2,,",
    ],
)
def test_a_text_file_gives_the_same_rows_however_it_is_saved(data):
    assert rows(data) == ROWS


def test_a_workbook_and_a_json_array_give_them_too():
    lines = [["Cards"], ["id", "cost", "name"], ["jab", 1.0, "Jab, left"], [], ["big swing", "2"]]
    assert rows(workbook(Notes=[["x"]], Cards=lines), file="c.xlsx") == ROWS
    objects = [{"Id": "jab", "cost": 1.0, "name": "Jab, left"}, {"Id": "big swing", "cost": 2}]
    objects[1] |= {"name": None, "art": {"x": 0.5}}
    assert rows(json.dumps(objects), file="c.json") == ROWS


def test_an_exported_table_with_label_rows_in_another_encoding():
    text = "Id,Kind,Odds,Tags,Rare\nint,enum,float,int[],bool\n编号,类,率,签,稀\n"
    text += "12,火焰,0.35,2|5,YES\n"
    columns = {"kind": "Kind", "odds": "int", "tags": "[int]", "rare": "bool"}
    kinds = {"columns": {"name": "text"}, "rows": [{"id": "fire", "name": "火焰"}]}
    given = {"columns": columns, "tables": {"Kind": kinds}, "skip": 2}
    given["read"] = {"odds": {"scale": 100}}
    expected = [{"id": "n12", "kind": "fire", "odds": 35, "tags": [2, 5], "rare": True}]
    assert rows(text.encode("gbk"), encoding="gbk", **given) == expected
    error = refusal(text.encode("gbk"), **given)
    assert (error.file, error.line) == ("cards.csv", 3) and '"encoding"' in error.hint


def test_rows_name_each_other_by_written_id_or_by_a_name_that_is_not_declared():
    text = "id,name,next,all\n3 Matches,火柴,Bob's oar,火柴;Bob's oar\nBob's oar,桨,火柴,\n"
    assert rows(text, {"next": "Card", "all": "[Card] = []"}, split=";") == [
        {"id": "n3_Matches", "next": "Bob_s_oar", "all": ["n3_Matches", "Bob_s_oar"]},
        {"id": "Bob_s_oar", "next": "n3_Matches"},
    ]


def test_code_and_maps_in_cells():
    text = 'id,owns,power\na,"{""a"": 2}","let x = 2\nreturn x"\n'
    assert rows(text, {"owns": "{Card: int}", "power": {"returns": "int"}}) == [
        {"id": "a", "owns": {"a": 2}, "power": ["let x = 2", "return x"]}
    ]


@pytest.mark.parametrize(
    ("cell", "scale", "value"),
    [
        *[(cell, None, 1000) for cell in ("1 000", "1,000.0", "1.000,00", "1E+03", "１０００")],
        *[(cell, 100, 35) for cell in ("0.35", "0,35", "35%", "35 %", ".35", "0.350")],
        ("−3", None, -3),
        ("1.250", 1000, 1250),
        ("base", None, "base"),
        ("9007199254740991", None, 2**53 - 1),
    ],
)
def test_numbers(cell, scale, value):
    read = {"cost": {"scale": scale} if scale else {}}
    assert rows(f'id,cost\na,"{cell}"\n', read=read)[0]["cost"] == value


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("b,2-5", "cell B3: 'cost' must be an int, but this is '2-5'"),
        ("b,2³", "must be an int"),
        ("b,0.35", "cell B3: '0.35' is not a whole number"),
        ("b,100%", "not a whole number"),
        ('b,"1,000"', "ambiguous"),
        ("b,1.000", "ambiguous"),
        ("b,1.23457E+11", "lost digits"),
        ("b,9007199254740992", "out of range"),
        ("b,", "cell B3: row 'b' is missing its 'cost'"),
        ("a,2", "cell A3: duplicate: the row id 'a' is also that of cell A2"),
        (",2", "cell A3: this row has no 'id'"),
        ("火,2", "cannot be a row's id"),
        ("#REF!,2", "cannot be a row's id"),
        ("if,2", "cell A3: 'if' is a reserved word"),
        ("b,0,35,x", "this row has 4 cells, but the header has 3"),
        ('b,2,"open\nc,3,', "the row that begins here cannot be read"),
    ],
)
def test_a_bad_cell_is_named(line, message):
    error = refusal(f'id,cost,name\na,1,"two\nlines"\n{line}\n')
    assert message in error.message
    assert (error.file, error.line) == ("cards.csv", 4)


def test_headers_that_are_missing_or_doubled():
    error = refusal("Cards\nid,costs\na,1\n")
    assert (error.line, error.message) == (2, "cell A2: the header has no column 'cost'")
    assert "'costs'" in error.hint
    assert "stands twice" in refusal("id,cost,Cost\na,1,2\n").message
    assert "no rows" in refusal("id,cost\n").message
    [warning] = loaded("id,cost,nme\na,1,x\n").warnings
    assert "no column 'name'" in warning.message and "'nme'" in warning.hint


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"skp": 1}, "unknown key 'skp'"),
        ({"read": {"cots": "x"}}, "no column 'cots'"),
        ({"read": {"name": {"scale": 10}}}, "takes no scale"),
        ({"encoding": "hex"}, "no text encoding"),
        ({"sheet": "A"}, "takes no 'sheet'"),
        ({"split": ""}, "'split' cannot be"),
        ({"file": "cards.xls"}, "not a .csv, .tsv, .xlsx or .json file"),
        ({"file": "cards.xlsx"}, "not a readable workbook"),
        ({"tables": {"Foe": ["foes.csv"]}}, '"rows": "foes.csv"'),
        ({"tables": {"Foe": "foes.csv"}}, '"rows": "foes.csv"'),
    ],
)
def test_bad_options_are_placed_in_the_spec(options, message):
    error = refusal(CARDS.encode(), **options)
    assert error.file == "base.json" and message in f"{error.message} {error.hint}"


def test_formulas_dates_and_merged_cells():
    def book(cell, **options):
        return workbook(Cards=[["id", "cost", "name"], ["a", cell], ["b", 5]], **options)

    assert refusal(book("=1+2"), file="c.xlsx").message == (
        "cell Cards!B2: this formula has no stored value"
    )
    stored = patched(patched(book("=1+2"), b"<v></v>", b"<v>3</v>"), b"<v />", b"<v>3</v>")
    assert rows(stored, file="c.xlsx")[0]["cost"] == 3
    assert "date" in refusal(book(datetime.date(2020, 2, 5)), file="c.xlsx").message
    assert "#DIV/0!" in refusal(book("#DIV/0!"), file="c.xlsx").message
    assert [row["cost"] for row in rows(book(7, merge="B2:B3"), file="c.xlsx")] == [7, 7]
    noisy = rows(book(0.1 + 0.2), file="c.xlsx", read={"cost": {"scale": 10}})
    assert noisy[0]["cost"] == 3


def test_the_sheet_of_a_workbook_is_never_a_guess():
    data = workbook(Old=[["id", "cost"], ["a", 1]], New=[["id", "cost"], ["a", 2]])
    assert "several sheets" in refusal(data, file="c.xlsx").message
    assert rows(data, file="c.xlsx", sheet="New")[0]["cost"] == 2
    assert refusal(data, file="c.xlsx", sheet="Neww").hint == "did you mean 'New'?"


def test_a_workbook_that_git_lfs_holds_is_named():
    pointer = b"version https://example.invalid/spec/v1\noid sha256:0\nsize 9\n"
    assert "Git LFS" in refusal(pointer, file="c.xlsx").message


def test_limits():
    big = patched(workbook(A=[["id"]]), b"<sheetData>", b"<sheetData>" + b" " * 2**26)
    assert "limit of 64 MB" in refusal(big, file="c.xlsx").message
    assert "100,000 rows" in refusal("id,cost\n" + "a\n" * 100_001).message


def test_overlays_patch_a_sheet_read_more_of_it_and_bring_their_own():
    patch = {"rows": [{"id": "jab", "cost": 5}, {"id": "big_swing", "$remove": True}]}
    assert rows(CARDS, overlay={"Card": patch}) == [ROWS[0] | {"cost": 5}]
    assert rows(CARDS, {"cost": "int"}, overlay={"Card": {"columns": COLUMNS}}) == ROWS
    assert rows(CARDS, overlay={"Card": {"rows": "more.csv"}}) == [
        ROWS[0] | {"cost": 9},
        ROWS[1],
        {"id": "new", "cost": 4},
    ]


def test_damaged_files_never_crash():
    chance = random.Random(1)
    book = workbook(A=[["id", "cost"], ["a", 1]])
    for file, data, times in (("c.csv", CARDS.encode(), 150), ("c.xlsx", book, 20)):
        refused = 0
        for _ in range(times):
            at = chance.randrange(len(data))
            damaged = data[:at] + bytes([chance.choice(b'",;\n\0\xff#.')]) + data[at + 1 :]
            try:
                loaded(damaged, file=file)
            except SpecError:
                refused += 1
        assert refused


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_spec(
        "game",
        tables={"Card": {"columns": {"cost": "int"}, "rows": "../data/cards.xlsx"}},
        state={"spent": "int"},
        verbs={"buy": {"args": ["card in Card"], "do": "spent += card.cost"}},
        goals=[{"id": "broke", "when": "spent > 5", "won": True}],
    )
    (tmp_path / "data").mkdir()

    def save(cost):
        (tmp_path / "data/cards.xlsx").write_bytes(workbook(A=[["id", "cost"], ["jab", cost]]))

    save(2)
    commit_all(tmp_path)
    return save


def test_a_changed_number_shows_in_play_diff_and_the_lock(game, tmp_path):
    assert playspec("lock", "game").status == 0
    page = LivePage(tmp_path / "game", lambda _: None)
    try:
        assert '"cost":2' in page.current()[1]
        game(4321)
        assert '"cost":4321' in page.current()[1]
    finally:
        page.close()
    assert "tables.Card.jab.cost: 2 → 4321" in playspec("diff", "HEAD:game", "game").out
    checked = playspec("check", "game", "--hosts", "py,ts", "--seeds", "1..2")
    assert checked.status == 1 and "lock" in checked.out


def test_workers_keep_the_places_in_a_sheet(game):
    spec = load_file("game")
    for copy in (pickle.loads(pickle.dumps(spec)), parcel.unpack(parcel.pack(spec))):
        assert copy.locate("/tables/Card/rows/0/cost").cell == "A!B2"


def test_the_kernel_names_flatten_and_loads_what_it_writes(game, tmp_path):
    assert playspec("flatten", "game", "-o", "data/cards.xlsx").status == 2
    assert playspec("flatten", "game", "-o", "flat.json").status == 0
    flat = json.loads((tmp_path / "flat.json").read_text())
    assert flat["tables"]["Card"]["rows"] == [{"id": "jab", "cost": 2}]
    with NodeKernel() as kernel:
        assert kernel.request({"cmd": "load", "spec": flat}) == {"ok": True}
        sheet = json.loads((tmp_path / "game/play_spec.json").read_text())
        for spec in (sheet, flat | {"include": ["rules.play"]}):
            files = {"a.json": json.dumps(spec)}
            [error] = kernel.request({"cmd": "load", "path": "a.json", "files": files})["errors"]
            assert "playspec flatten" in error["message"]


def test_validate_finds_the_specs_of_a_sheet(game, tmp_path):
    game("2-5")
    assert "cell A!B2" in playspec("validate", "data/cards.xlsx").err
    (tmp_path / "other.csv").write_text("a,b")
    assert "no spec" in playspec("validate", "other.csv").err
    assert playspec("validate", "--skip-unused", "other.csv").status == 0


def test_a_sheet_outside_the_project_is_not_read(tmp_path):
    (tmp_path / "cards.csv").write_text("id\na\n")
    (tmp_path / "repo/.git").mkdir(parents=True)
    (tmp_path / "repo/link.csv").symlink_to(tmp_path / "cards.csv")
    for file in ("../cards.csv", "link.csv"):
        spec = write_spec(tmp_path / "repo", tables={"Card": {"rows": file}})
        assert "outside" in playspec("validate", spec).err
