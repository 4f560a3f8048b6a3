"""What `sweep` prints."""

import math
from collections.abc import Iterator, Sequence

from playspec.balance._knobs import is_cell
from playspec.balance._render import wording as w
from playspec.balance._render.ranking import rank_text, ranking_lines
from playspec.balance._render.table import Table, text_of
from playspec.balance._render.wording import Data
from playspec.spec._shared import listed

_BAR_WIDTH = 24
_RELATIONS = {
    "help": "help each other",
    "hinder": "hinder each other",
    "independent": "no clear link",
    None: "not measured",
}


def sweep_text(result: Data) -> str:
    points = result["points"]
    counts = sorted({point["runs"] for point in points}) or [0]
    runs = f"{counts[0]:,} to " * (len(counts) > 1) + w.plural(counts[-1], "run")
    head = [f"{result['spec']}: {w.setting(result)}"]
    head += [f"{w.plural(len(points), 'setting')}, {runs} each on the same seeds"]
    if result.get("grid", {}).get("sampled"):
        grid = result["grid"]
        head += [
            f"The grid has {grid['size']:,}, so it is sampled: --budget is {grid['budget']:,}."
        ]
    parts: list[str | Table | list[str]] = [head]
    if "sensitivity" in result:
        parts += [sensitivity_table(result), still_sentence(result) or order_notes(result)]
    elif "without" in result:
        parts += [mechanics_table(result) if result["without"] else "", order_notes(result)]
        parts.append(stand_in_notes(result))
        parts.append([f"Left out, as {it['reason']}." for it in result["skipped"]])
    else:
        parts.append(points_table(result))
    if result.get("differences"):
        parts.append(_differences_table(result))
    if result.get("pairs"):
        parts.append(pairs_table(result))
    parts.append([goal_sentence(result, goal) for goal in result.get("goals", ())])
    if "flips" in result and "shard" not in result:
        parts.append([flip_sentence(result, flip) for flip in result["flips"]] or _steady(result))
    return text_of(*parts, list(_fault_lines(points)))


def order_notes(result: Data) -> list[str]:
    if "sensitivity" in result:
        return ranking_lines(result["ranking"], result["sensitivity"], "param")
    return ranking_lines(result["ranking"], result["without"], "name")


def stand_in_notes(result: Data) -> list[str]:
    return [
        f"Without {found['name']}, {row} takes its place at "
        + listed([at for at, it in found["stand_ins"].items() if it == row])
        + "."
        for found in result["without"]
        for row in dict.fromkeys(found["stand_ins"].values())
    ]


def _given(settings: Data) -> str:
    return ", ".join(f"{name}={shown(value)}" for name, value in settings.items())


def shown(value: object) -> str:
    if isinstance(value, list):
        return " + ".join(value) or "nothing"
    return "none" if value is None else w.literal(value)


def _fault_lines(points: Sequence[Data]) -> Iterator[str]:
    """Each kind of fault once, with the first setting that met it."""
    seen = set()
    for point in points:
        changed = _given(point["settings"])
        for fault in point["faults"]:
            if (kind := (fault["fault"], fault["at"])) not in seen:
                seen.add(kind)
                yield f"{changed or 'as it stands'}: {w.fault(fault)}"


def points_table(result: Data) -> Table:
    metric, rate, varied = result["metric"], result["rate"], result["varied"]
    means = [point["metrics"][metric]["mean"] or 0 for point in result["points"]]
    bottom, top = (0, 1) if rate else (min([0, *means]), max([0, *means]))
    rows = [
        [
            *(shown(point["settings"][name]) for name in varied),
            w.amount(point["metrics"][metric]["mean"], rate),
            w.interval(point["metrics"][metric], rate),
            "█" * round(_BAR_WIDTH * (mean - bottom) / (top - bottom or 1)),
            w.mishaps(point),
        ]
        for point, mean in zip(result["points"], means, strict=True)
    ]
    return Table([*varied, metric, "95% interval", "", ""], ">" * len(varied) + ">><<", rows)


def _differences_table(result: Data) -> Table:
    rate = result["rate"]
    rows = [
        [_given(it["settings"]), w.change(it["difference"], rate), w.change_interval(it, rate)]
        for it in result["differences"]
    ]
    first = _given(result["points"][0]["settings"])
    return Table(["seed by seed", f"against {first}", "95% interval"], "<>>", rows)


def flip_sentence(result: Data, flip: Data) -> str:
    given = _given(flip["settings"])
    passing = (
        f"{result['metric']} {flip['direction']} through {w.amount(flip['level'], result['rate'])}"
    )
    text = f"{f'With {given}, the' if given else 'The'} game flips at {flip['param']} = "
    text += f"{position(flip['at'])}, where {passing}."
    if flip["width"] is None:
        return f"{text} The range does not hold the whole of the flip."
    if is_sudden(flip):
        return f"{text} It happens all at once, {flip_place(flip)}."
    stretch = f"from {position(flip['from'])} to {position(flip['to'])}"
    return f"{text} The critical width is {position(flip['width'])}, {stretch}."


def is_sudden(flip: Data) -> bool:
    """Whether it all happens between two neighbouring values."""
    return flip["width"] is not None and math.ceil(flip["to"]) - math.floor(flip["from"]) <= 1


def flip_place(flip: Data) -> str:
    if is_sudden(flip):
        return f"between {math.floor(flip['from']):,} and {math.ceil(flip['to']):,}"
    return f"at {position(flip['at'])}"


def position(value: float) -> str:
    return f"{value:,.1f}".removesuffix(".0")


def _steady(result: Data) -> str:
    means = [point["metrics"][result["metric"]]["mean"] for point in result["points"]]
    is_range = any(type(it) is int for it in result["points"][0]["settings"].values())
    if not is_range or not (known := [mean for mean in means if mean is not None]):
        return ""
    span = w.span(min(known), max(known), result["rate"])
    return f"The game does not clearly flip along this range: {result['metric']} is {span}."


def sensitivity_table(result: Data) -> Table:
    rate = result["rate"]
    rows = [
        [
            found["param"],
            _move(found["down"]["value"], found["up"]["value"]),
            " → ".join(w.amount(found[end]["mean"], rate) for end in ("down", "up")),
            w.change(found["effect"], rate),
            w.change_interval(found, rate),
            rank_text(found),
        ]
        for found in result["sensitivity"]
    ]
    kind = "cell" if all(is_cell(it["param"]) for it in result["sensitivity"]) else "param"
    heads = [kind, "moved", result["metric"], "effect", "95% interval", "place"]
    return Table(heads, "<>>>>>", rows)


def _move(down: object, up: object) -> str:
    """Bounds or checks may refuse both of its neighbours."""
    return f"held at {shown(down)}" if down == up else f"{shown(down)} → {shown(up)}"


def still_sentence(result: Data) -> str:
    if any(found["effect"] for found in result["sensitivity"]):
        return ""
    return f"No param moves {result['metric']} here. Try a larger --nudge, or another --metric."


def mechanics_table(result: Data) -> Table:
    rate = result["rate"]
    rows = [
        [
            found["name"],
            *(w.amount(found[key], rate) for key in ("with", "without")),
            w.change(found["adds"], rate),
            w.change_interval(found, rate),
            rank_text(found),
            w.mishaps(found),
        ]
        for found in result["without"]
    ]
    heads = ["mechanic", f"{result['metric']} with it", "without", "it adds", "95% interval"]
    return Table([*heads, "place", ""], "<>>>>><", rows)


def pairs_table(result: Data) -> Table:
    rate = result["rate"]
    rows = [
        [
            w.assignments(found["settings"]) if "settings" in found else shown(found["pair"]),
            w.change(found["interaction"], rate),
            w.change_interval(found, rate),
            _RELATIONS[found["relation"]],
        ]
        for found in result["pairs"]
    ]
    return Table(["pair", "beyond their sum", "95% interval", ""], "<>><", rows)


def goal_sentence(result: Data, goal: Data) -> str:
    text, given = _answer(result, goal), _given(goal["settings"])
    return f"With {given}, {text[0].lower()}{text[1:]}" if given else text


def _answer(result: Data, goal: Data) -> str:
    rate = result["rate"]
    wanted = f"{result['metric']} = {w.amount(goal['wanted'], rate)}"
    if goal["value"] is None:
        return f"No run gave {result['metric']} a value."
    found = f"{goal['param']} = {goal['value']}, which gives {w.estimate(goal, rate)}."
    if goal["reached"]:
        return f"The nearest to {wanted} is {found}{_margin(goal)}"
    if jump := goal["jump"]:
        (before, after), param = (w.amount(it["mean"], rate) for it in jump), goal["param"]
        return (
            f"The goal {wanted} is not reached: {result['metric']} jumps from {before} to {after} "
            f"between {param} = {jump[0]['value']} and {jump[1]['value']}. The nearest is {found}"
        )
    return f"No value that was tried reaches {wanted}. The nearest is {found}"


def _margin(goal: Data) -> str:
    if not goal["between"]:
        return ""
    low, high = goal["between"]
    return f" The runs place the goal between {low:,} and {high:,}."


def sweep_csv(result: Data, table: str | None) -> Iterator[Sequence[object]]:
    """The named table; by default the ranking, if the sweep made one, and else the points."""
    ranking = next((key for key in ("sensitivity", "without") if key in result), "points")
    if (table := table or ranking) == "points":
        yield from _points_csv(result["points"])
        return
    rows = [dict(_flat(found)) for found in result.get(table, ())]
    if heads := list(dict.fromkeys(key for row in rows for key in row)):
        yield heads
        yield from ([row.get(key) for key in heads] for row in rows)


def _flat(found: Data) -> Iterator[tuple[str, object]]:
    for key, value in found.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{name}", item) for name, item in value.items())
        elif key == "rank":
            yield from zip(("rank.best", "rank.worst"), value or (None, None), strict=True)
        elif key == "between":
            yield from zip(("between.from", "between.to"), value or (None, None), strict=True)
        elif key != "jump":
            yield key, shown(value) if isinstance(value, list) else value


def _points_csv(points: Sequence[Data]) -> Iterator[Sequence[object]]:
    varied = list(dict.fromkeys(name for point in points for name in point["settings"]))
    metrics = list(dict.fromkeys(name for point in points for name in point["metrics"]))
    counts, keys = ("runs", "faulted", "unfinished"), ("mean", "low", "high", "p10", "p50", "p90")
    yield [*varied, *counts, *(f"{metric}.{key}" for metric in metrics for key in keys)]
    for point in points:
        changed = dict(_flat(point["settings"]))
        figures = (point["metrics"].get(metric, {}).get(key) for metric in metrics for key in keys)
        yield [*map(changed.get, varied), *map(point.get, counts), *figures]
