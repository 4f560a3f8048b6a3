import pytest

from support.balancing import result_of
from support.cli import playspec, write_spec

# Whoever takes the last stone wins. From 4, the first seat wins by taking one.
NIM = {
    "params": {"stones": {"value": 4, "min": 1, "max": 6}},
    "players": {"count": 2, "current": "steps % 2"},
    "state": {"left": "int = stones", "last": "int"},
    "verbs": {
        "take": {"args": ["n in [1, 2]"], "when": "n <= left", "do": ["left -= n", "last = me"]}
    },
    "goals": [{"id": "gone", "when": "left == 0", "won": "last == me"}],
    "policies": {"slow": "choose take(1)", "sharp": "choose take(max(1, left % 3))"},
}
# The prize is under one of two cups, which only `redeal` keeps the search from seeing.
CUPS = {
    "state": {"prize": {"type": "int", "hidden": True}, "lifted": "int", "shown": "int"},
    "setup": "prize = main.roll(1, 2)",
    "verbs": {"lift": {"args": ["cup in [1, 2]"], "do": "lifted = cup"}},
    "goals": [{"id": "done", "when": "lifted > 0", "won": "lifted == prize"}],
}


def wins(found, kind):
    return {it[kind]: it["metrics"]["wins"]["mean"] for it in found[f"by_{kind}"]}


@pytest.mark.parametrize("host", ["py", "ts"])
def test_rotating_tells_the_player_from_the_seat(tmp_path, host):
    flags = ("--seats", "slow,sharp", "--runs", 10, "--host", host)
    found = result_of("simulate", tmp_path, NIM, *flags)
    assert wins(found, "seat") == {0: 0, 1: 1}
    assert found["by_seat"][0]["advantage"]["value"] == -1
    found = result_of("simulate", tmp_path, NIM, *flags, "--rotate")
    assert wins(found, "seat") == {0: 0.5, 1: 0.5}
    assert wins(found, "policy") == {"slow": 0, "sharp": 1}
    assert [it["seats"] for it in found["rotations"]] == [["slow", "sharp"], ["sharp", "slow"]]
    # Ten seeds, each played twice, are no surer than ten runs.
    assert found["metrics"]["won"]["low"] == pytest.approx(0.2366, abs=1e-4)


def test_search_is_a_policy_for_targets_and_sweeps(tmp_path):
    aim = {"id": "aim", "metric": "wins.1", "seats": ["random", "search:60"], "min": 1}
    game = NIM | {"targets": [aim | {"params": {"stones": 3}}]}
    [verdict] = result_of("simulate", tmp_path, game, "--runs", 20)["targets"]
    assert (verdict["status"], verdict["value"]) == ("met", 1)
    flags = ("--vary", "stones=3..4", "--vary", "policy=slow,search:60", "--metric", "wins.0")
    points = result_of("sweep", tmp_path, NIM, *flags, "--runs", 4, "--host", "ts")["points"]
    assert [it["metrics"]["wins.0"]["mean"] for it in points] == [1, 0, 0, 1]


def test_seats_and_search_are_run_checked_locked_and_diffed(tmp_path):
    path, seats = write_spec(tmp_path, **NIM), ("--seats", "search:40,random")
    assert '"winners":[0]' in playspec("run", path, *seats).out
    (tmp_path / "playspec.toml").write_text('seeds = "1..3"')
    assert playspec("lock", path, *seats).status == 0
    checked = playspec("check", path, *seats, "--hosts", "py,ts", "--no-playthrough")
    assert (checked.status, "lock held" in checked.out) == (0, True)
    (tmp_path / "new").mkdir()
    new = write_spec(tmp_path / "new", **NIM | {"params": {"stones": 3}})
    [play] = playspec("diff", path, new, "--policy", "search:40", "--runs", 3, "--json").json[
        "plays"
    ]
    assert play["metrics"]["wins.0"]["change"] == -1


def test_search_needs_an_honest_redeal(tmp_path):
    flags = ("--policy", "search:20", "--runs", 200)
    refusal = result_of("simulate", tmp_path, CUPS, *flags, status=2)["errors"][0]
    assert "search would see the hidden prize" in refusal["message"]
    blind = CUPS | {"search": {"redeal": "prize = main.roll(1, 2)"}}
    found = result_of("simulate", tmp_path, blind, *flags)
    assert found["metrics"]["won"]["mean"] == pytest.approx(0.5, abs=0.12)
    path = write_spec(tmp_path, **CUPS, search={"redeal": "prize = 3 - prize"})
    assert "search may learn" in playspec("simulate", path, *flags[:2], "--runs", 2).err
    path = write_spec(tmp_path, **blind, derived={"tell": {"value": "prize", "public": True}})
    assert "redeal changes tell" in playspec("simulate", path, *flags).err
    checked = playspec("check", path, "--hosts", "py,ts", "--seeds", "1..9", "--json")
    assert [it["kind"] for it in checked.json["specs"][0]["failures"]] == ["redeal"]
    shown = playspec(
        "report", path, "-o", tmp_path / "r.html", "--hosts", "ts", "--runs", 9, "--json"
    )
    assert (shown.status, len(shown.json["ladder"]["rungs"])) == (1, 1)
    assert "redeal changes tell" in shown.json["ladder"]["no_search"]


def test_each_seats_choices_are_judged_by_its_own_result(tmp_path):
    game = {
        "players": {"count": 2, "current": 0, "score": "gold[me]"},
        "tables": {"Gift": ["coal", "coin"]},
        "state": {"gold": "[int] = [0, 0]"},
        "setup": "for seat in range(2): ask pick(main.shuffle(Gift)) of seat",
        "verbs": {"wait": {}},
        "questions": {
            "pick": {
                "with": ["gifts: [Gift]"],
                "args": ["slot in range(len(gifts))"],
                "do": "gold[me] += 5 * int(gifts[slot] == Gift.coin)",
            }
        },
        "goals": [{"id": "done", "when": "steps == 2", "won": "gold[me] > 0"}],
    }
    flags = ("--choices", "--metric", "score", "--over-time", "gold.1", "--runs", 40)
    found = result_of("simulate", tmp_path, game, *flags)
    rows = [(it["row"], it["offered"], it["difference"]) for it in found["choices"][0]["rows"]]
    assert rows == [("Gift.coin", 80, 5), ("Gift.coal", 80, -5)]
    assert [it["p90"] for it in found["over_time"]["gold.1"]["steps"]] == [0, 0, 5]


def test_the_report_shows_seats_and_the_ladder(tmp_path, monkeypatch):
    monkeypatch.setattr("playspec.balance._report.ladder._SEARCH_SIZES", [(10, 100)])
    file = tmp_path / "report.html"
    found = result_of("report", tmp_path, NIM, "-o", file, "--hosts", "py", "--runs", 12)
    rungs = {it["policy"]: it["mean"] for it in found["ladder"]["rungs"]}
    assert [*rungs] == ["random", "sharp", "slow", "search:10", "search:100"]
    assert rungs["random"] == 0.5 < rungs["search:100"]
    assert "With policy search:100, the first seat&#39;s advantage is +100 pts" in file.read_text()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--seats", "slow,slow,slow"), "each seat: 2, not 3"),
        (("--seats", "slow,shrap"), "'sharp'"),
        (("--policy", "search"), "search:N"),
        (("--rotate",), "needs --seats"),
        (("--over-time", "wins.2"), "wins.2"),
    ],
)
def test_bad_usage_is_named(tmp_path, flags, said):
    outcome = playspec("simulate", write_spec(tmp_path, **NIM), *flags)
    assert (outcome.status, said in outcome.err) == (2, True), outcome.err
