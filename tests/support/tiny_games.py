"""Generates games so small that every run can be listed, made of what the solver merges.

One kind passes lists and records through every kind of expression and then changes the copy, one
deals cards, one rolls pools of exploding dice, and one has two seats and asks them questions.
In a pattern, `<kind>` stands for any choice
from `CHOICES[kind]`. Far down, only those with no `<...>` of their own are taken.
"""

import re
from random import Random

SEARCH = ["for a in xs:", "  for b in ys:"]
FUNCTIONS = {
    "lane": {"returns": "[int]", "do": [*SEARCH, "    if a == b: return ys", "return xs"]},
    "inner": {"returns": "[int]", "do": [*SEARCH, "    if a < b: return box.ns", "return grid[0]"]},
    "either": {
        "args": ["given: [int]"],
        "returns": "[int]",
        "do": [*SEARCH, "    if a > b: return given", "return Kind.low.ns"],
    },
    "found": {"returns": "Box", "do": [*SEARCH, "    if a == b: return boxes[0]", "return box"]},
    "same": {"args": ["given: Box"], "returns": "Box", "do": "return given"},
    "grown": {
        "args": ["given: [int]"],
        "returns": "[int]",
        "do": ["let more = given", "more.push(2)", "return more"],
    },
    "ace": {
        "args": ["sides: int"],
        "returns": "int",
        "do": [
            "let total = 0",
            "while true limit 2:",
            "  let face = main.roll(1, sides)",
            "  total += face",
            "  if face < sides: return total",
        ],
    },
    "crossed": {
        "returns": "int",
        "do": [
            "for a in hand:",
            "  for b in hand:",
            "    if a + me > b + mover: return 1",
            "return 0",
        ],
    },
    "lucky": {
        "returns": "int",
        "do": ["for go in range(2):", "  if main.chance(1, 2): return go + m", "return 3"],
    },
}
DERIVED = {
    "chosen": "xs if sum([a * b for a in xs for b in ys]) % 2 == 0 else ys",
    "pairs": "[a + b for a in xs for b in slice(ys, 0, 1)]",
}
CHOICES = {
    "list": """xs; ys; box.ns; grid[0]; boxes[0].ns; owned[Kind.low]; Kind.high.ns; [1, 2]; lane();
        inner(); chosen; pairs; either(<list>); grown(<list>); <box>.ns; first(<grid>);
        last(<grid>); <grid>[0]; (<list> if <bool> else <list>); (<list> + <list>); sorted(<list>);
        reversed(<list>); unique(<list>); slice(<list>, 0, 2); Kind.low.through(<list>);
        [<int>, m]; [it<#> + 1 for it<#> in <list>]; main.pick(<grid>);
        main.shuffle(slice(<list>, 0, 2))""",
    "box": """box; boxes[0]; found(); same(<box>); Box(ns=<list>); last(<boxes>); <boxes>[0];
        (<box> if <bool> else <box>); main.pick(<boxes>)""",
    "boxes": """boxes; [<box>]; repeat(<box>, 2); (<boxes> + [box]); reversed(<boxes>);
        unique(<boxes>); [it<#> for it<#> in <boxes>]; sort_by([<box>, box], [1, 0]);
        main.shuffle([<box>, box]); slice(main.shuffle([<box>, box]), 0, 1)""",
    "grid": """grid; [<list>, <list>]; repeat(<list>, 2); slice(<grid>, 0, 1);
        [it<#>.ns for it<#> in <boxes>]; [<list> for it<#> in range(2)]""",
    "int": """1; n % 3; m; main.roll(0, 1); len(<list>); sum(<list>); <list>[0]; last(<list>);
        max(<list>); <box>.n; count(<list>, 1)""",
    "bool": "m > 0; main.chance(1, 2); <list> == <list>; <int> in <list>; <int> > 1",
    "change": "push(<int>); insert(0, 3); extend(<list>); pop()",
    "list_place": "xs; ys; box.ns; grid[0]; boxes[0].ns; owned[Kind.low]",
    "copying": """let v<#> = <list>|v<#>.<change>|m = len(v<#>);
        let v<#> = <list>|v<#>[0] += 1|n += sum(v<#>);
        let v<#> = <list>|<list_place>.<change>|n += sum(v<#>);
        let v<#> = <box>|v<#>.ns.<change>|v<#>.n += 1|m = len(v<#>.ns) + v<#>.n;
        let v<#> = <boxes>|v<#>[0].ns.push(1)|n += len(last(v<#>).ns);
        let v<#> = <grid>|v<#>[0].push(1)|n += len(last(v<#>));
        <list_place> = <list>|<list_place>.<change>; box = <box>|box.ns.push(2);
        boxes = <boxes>|boxes[0].n += 1; grid = <grid>|grid[0].push(1); <list_place> += <list>;
        grid.push(<list>)|<list_place>.push(3); emit sent(<list>)|<list_place>.<change>;
        for v<#> in slice(<list>, 0, 2):|  <list_place>.push(v<#>);
        let v<#> = <list>|while main.chance(1, 2) limit 2:|  v<#>.push(m)|  <list_place>.<change>|\
n += sum(v<#>);
        let v<#> = <box>|while main.chance(1, 2) limit 2:|  box = v<#>|  v<#>.ns.push(1)|\
m = len(v<#>.ns);
        for v<#> in <grid>: n += len(v<#>) * <int>; m = <int>;
        let v<#> = main.bag(boxes, [box])|v<#>.ns.push(1)|boxes.push(v<#>)""",
    "cards": "[0, 1, 1]; [1, 2, 0]; [2, 1]; hand; hand + deck",
    "card": """deck[0]; last(deck); first(deck); len(deck); sum(hand); count(deck, 1); len(hand);
        max(hand + [0]); main.roll(0, 1); main.pick(hand + [1]); int(1 in hand); hand[0];
        sum(slice(deck, 0, 2)); sum([2 // it<#> + [1, 1][it<#>] for it<#> in hand]);
        sum(slice(main.shuffle(<cards>), 0, 2)); sum([main.roll(0, 1) for it<#> in range(2)])""",
    "dealing": """let v<#> = deck.pop()|hand.push(v<#>); let v<#> = deck.take(0)|n += v<#>;
        deck = main.shuffle(<cards>); hand = slice(main.shuffle(<cards>), 0, 2); hand.clear();
        n += <card>; m = <card>; n += <card> - 1; if <card> > 0: n += 1; hand.push(<card>);
        if n > 1: m += 1; if n % 2 == 0: return; deck.insert(0, <card>); hand[0] = <card>;
        deck = slice(deck, 1, 3); m = main.bag(deck, [1, 2]); coins += <card> - 1;
        let v<#> = main.shuffle(<cards>)|for it<#> in range(2): m += v<#>[it<#>];
        let v<#> = 0|for it<#> in hand:|  v<#> += 2 // it<#>|  v<#> += [1, 1][it<#>]|n += v<#>;
        while m < 2 limit 2: m += <card>;
        while main.chance(1, 2) limit m + 1: hand.push(deck.pop());
        while len(hand) < 4 limit 2:|  hand.push(<card>)|  emit sent(hand);
        emit sent([<card>]); for it<#> in range(2): hand.push(<card>)""",
    "die": """ace(2); ace(3); main.roll(1, 3); main.roll(-1, 0); main.pick([0, 0, 2]); lucky();
        Kind.low.burst(); 2; m; (<die> + 1); (<die> - <die>); 2 * <die>; max(<die>, <die>);
        min(<die>, <die>, 2); <die> // 2; abs(<die>); int(main.chance(<die>, 3))""",
    "pool": """[<die> for it<#> in range(3)]; [<die>, <die>]; [<die>, <die>, <die>];
        sorted(<pool>); reversed(sorted(<pool>)); slice(sorted(<pool>), 1, 3)""",
    "seat": "me; mover; 1 - me; n % 2; main.roll(0, 1)",
    "turn": """ask bid(<card>) of <seat>; ask show(hand) of <seat>|hand.push(me); ask show([m]);
        ask drop() of <seat>; held[mover] += <card>; held = main.shuffle(held); n += <seat>;
        if asking(): m += 1; if asking(bid): n += 1; m += crossed(); n += held[me]; <dealing>;
        for it<#> in range(2):|  if main.chance(1, 2): ask show([it<#>]) of <seat>;
        ask bid(<die>); m = <die>; coins += me""",
    "answer": "n += <seat>; m += crossed(); held[me] = <card>; if n == 0: ask drop() of <seat>",
    "total": "n; m; coins",
    "rolling": """<total> += <die>; m = <die>; <total> = sum(<pool>); m = max(<pool>);
        let v<#> = <pool>|n += sum(v<#>) - min(v<#>); let v<#> = <pool>|m = max(v<#>) - min(v<#>);
        let v<#> = sorted(<pool>)|<total> += v<#>[0] + 2 * last(v<#>); xs = <pool>|m = sum(xs);
        let v<#> = <pool>|v<#>.remove(min(v<#>))|v<#>.remove(max(v<#>))|n += sum(v<#>);
        let v<#> = <pool>|v<#>.remove(min(v<#>))|n += v<#>[0]; m = count(<pool>, 2);
        let v<#> = <pool>|m = sort_by(v<#>, [-it<#> for it<#> in v<#>])[0];
        let v<#> = <pool>|m = len([it<#> for it<#> in v<#> if 2 * it<#> > 3])|n += max(v<#>);
        let v<#> = <pool>|m = max(v<#>)|n += v<#>[0]; let v<#> = <die>|m = max(v<#>, <die>) + v<#>;
        let v<#> = <die>|if v<#> > 1: n += v<#>|m = v<#> * 2; m = min(slice(<pool>, 0, m));
        let v<#> = 2|while v<#> == 2 limit 2:|  v<#> = main.roll(1, 2)|  <total> += v<#>;
        let v<#> = 2|while v<#> == 2 limit 2:|  v<#> = main.roll(1, 2)|  n += v<#>|m = v<#>;
        while main.chance(1, 2) limit 2: <total> = m * 2 + 1;
        while n < 2 limit 2:|  m += 1|  n += <die>|  if main.chance(1, 2): continue|  coins += 1;
        let v<#> = main.roll(1, 2)|let w<#> = v<#>|while v<#> == 2 limit 1:|  v<#> = <die>|\
  w<#> += v<#>|m = max(w<#>, <die>);
        let v<#>: [int] = []|for it<#> in range(2):|  let w<#> = 0|  while true limit 2:|\
    w<#> += 1|    if main.chance(1, 2): break|  v<#>.push(w<#>)|n += last(sorted(v<#>))""",
}
_DEEPEST = 3


class _Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self._names = 0

    def text(self, kind, depth=0):
        patterns = [it.strip() for it in CHOICES[kind].split(";")]
        plain = [it for it in patterns if "<" not in it.replace(" < ", "")]
        if plain and self.random.random() < depth / _DEEPEST:
            patterns = plain
        self._names += 1
        pattern = self.random.choice(patterns).replace("<#>", str(self._names))
        return re.sub(r"<(\w+)>", lambda it: self.text(it[1], depth + 1), pattern)

    def lines(self, kind, most):
        statements = [self.text(kind) for _ in range(self.random.randint(1, most))]
        return "|".join(statements).split("|")

    def some(self, **options):
        return {name: it for name, it in options.items() if self.random.random() < 0.5}


def _copying(writer):
    shown = writer.some(xs="sum(xs)", ys="len(ys)", box="sum(box.ns)", grid="len(grid[0])")
    sizes = "len(xs) + len(ys) + len(box.ns) + len(grid[0]) + len(boxes[0].ns)"
    return {
        "setup": "owned[Kind.low] = [1, 3]",
        "verbs": {"go": {"do": ["turn += 1", *writer.lines("copying", 2)]}},
        "metrics": shown | {"sizes": f"{sizes} + len(owned[Kind.low]) + len(Kind.low.ns)"},
    }


def _dealing(writer):
    taking = writer.random.choice(
        [["let v = hand.take(slot)", "n += v"], ["hand.take(slot)", "m = hand[slot]"], ["m = slot"]]
    )
    play = {"args": ["slot in range(len(hand))"], "when": "hand[slot] > m", "do": taking}
    verbs = {"go": {"do": writer.lines("dealing", 2)}, **writer.some(play=play)}
    return {
        "setup": ["deck = main.shuffle([0, 1, 2])"] * writer.random.randint(0, 1),
        "verbs": {name: it | {"do": ["turn += 1", *it["do"]]} for name, it in verbs.items()},
        "invariants": writer.some(few={"always": "len(hand) < 4"}, up={"never_falls": "n"}),
        "metrics": writer.some(kept="sum(hand)", left="len(deck)"),
    }


def _rolling(writer):
    return {
        "verbs": {"go": {"do": ["turn += 1", *writer.lines("rolling", 2)]}},
        "metrics": writer.some(low="min(xs)"),
    }


def _seated(writer):
    def step(kind, *lines):
        return ["turn += 1", *lines, *writer.lines(kind, 1)]

    return {
        "players": {
            "count": 2,
            "current": writer.random.choice(["turn % 2", "0", "int(n > 0)", "len(hand) % 2"]),
            "score": writer.random.choice(["(n - m) * (1 - 2 * me)", "held[me] - held[1 - me]"]),
        },
        "verbs": {
            "go": {"do": step("turn", *writer.lines("turn", 1))},
            "wait": {"do": "turn += 1"},
        },
        "questions": {
            "bid": {
                "with": ["most: int"],
                "args": ["amount in range(min(most, 2))"],
                "do": step("answer", "m += amount"),
                "otherwise": writer.lines("answer", 1),
            },
            "show": {"with": ["cards: [int]"], "do": ["n += cards[0]", *writer.lines("answer", 1)]},
            "drop": {
                "args": ["slot in range(len(hand))"],
                "when": "hand[slot] > me",
                "do": ["turn += 1", "let v = hand.take(slot)", "n += v"],
            },
        },
        "metrics": writer.some(mine="held[me]"),
    }


KINDS = {"copying": _copying, "dealing": _dealing, "rolling": _rolling, "seated": _seated}


def tiny_game(name, seed):
    """A spec's data. Its runs end within two steps, and its rules never read `steps`."""
    writer = _Writer(seed)
    kind = KINDS[name]
    parts = kind(writer)
    turns = 1 if kind is _rolling and seed % 4 else 2
    ahead = "me == n % 2" if kind is _seated else True
    parts["metrics"] |= {"won": "won", **writer.some(n="n", m="m", both="2 * n - coins")}
    used = str(parts)
    columns = {
        "ns": "[int]",
        "through": {"args": ["given: [int]"], "returns": "[int]", "do": "return given"},
        "burst": {"returns": "int", "do": "return ace(len(self.ns) + 1)"},
    }
    columns = {name: it for name, it in columns.items() if name == "ns" or name in used}
    functions = {k: it for k, it in FUNCTIONS.items() if f"{k}(" in used + str(columns)}
    derived = {k: it for k, it in DERIVED.items() if k in used}
    rows = [{"id": "low", "ns": [1]}, {"id": "high", "ns": [2, 3]}]
    return {
        "spec_version": 1,
        "id": "tiny",
        "tables": {"Kind": {"columns": columns, "rows": rows}},
        "records": {"Box": ["n: int", "ns: [int] = [1]"]},
        "state": _mentioned(f"{used} {functions} {derived} n m turn"),
        "resources": {"coins": {"start": 1, **writer.some(min=0)}},
        "functions": functions,
        "derived": derived,
        "feedback": {"sent": {"args": ["got: [int]"]}},
        "rules": [{"id": "hears", "on": "sent", "do": "n += sum(got)"}] * ("emit" in used),
        "goals": [
            {"id": "ahead", "when": f"turn >= {turns} and m > 1", "won": ahead},
            {"id": "behind", "when": f"turn >= {turns}", "won": seed % 2 == 0 and "n > 2"},
        ],
        **parts,
    }


def _mentioned(text):
    state = {
        **dict.fromkeys(("n", "m", "turn"), "int"),
        "xs": "[int] = [1, 2]",
        "ys": "[int] = [3, 0]",
        "box": "Box",
        "boxes": "[Box] = [Box(n=1), Box(ns=[2, 2])]",
        "grid": "[[int]] = [[1, 1], [2]]",
        "owned": "{Kind: [int]}",
        "deck": "[int] = [1, 0, 2]",
        "hand": "[int] = [2, 0]",
        "held": {"type": "[int] = [0, 1]", "own": True},
    }
    return {name: it for name, it in state.items() if re.search(rf"\b{name}\b", text)}
