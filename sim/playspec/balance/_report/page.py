"""The report as one HTML page that needs nothing else."""

import operator
import shlex
from collections.abc import Sequence
from pathlib import Path

from playspec.balance._render import experience, seats, simulation, sweep, watching, wording as w
from playspec.balance._render.table import Table
from playspec.balance._render.templates import templates_in
from playspec.balance._render.wording import Data
from playspec.balance._report.plots import Plotter
from playspec.sim._shared import MAX_STEPS

MAX_PLOTS = 12
_LONGEST_FRACTION = 60
_MAX_GAPS = 40
_PARTS = {
    "run": "A sample run",
    "over_time": "How a run unfolds",
    "choices": "Which choices pay",
    "seats": "Each seat's advantage",
    "ladder": "The ladder of skill",
    "players": "Each policy and preset",
    "curves": "Plots of the params",
    "sensitivity": "Which params are touchy",
    "mechanics": "What each mechanic adds",
    "solve": "Exact figures",
    "explore": "A search of every state",
    "experience": "Measures of experience",
}


def report_page(report: Data, path: str) -> str:
    """`path` is the spec's, for the commands that the page quotes."""
    templates = templates_in(Path(__file__).parent)

    def command(name: str, *flags: object, runs: int | None = None, of: Data | None = None) -> str:
        """With `runs`, or `of` a result, it plays the very runs that the page shows."""
        setting = w.setting_flags(of or report["simulate"])
        if of:
            runs = of.get("rotations", [of])[0]["runs"]
            flags += ("--rotate",) * ("rotations" in of) + ("--no-targets",)
        words = ["playspec", name, path, *setting[2 if name == "explore" else 0 :], *flags]
        if runs:
            words += ["--seed", report["simulate"]["seed"], "--runs", runs]
        if (runs or name == "run") and report["max_steps"] != MAX_STEPS:
            words += ["--max-steps", report["max_steps"]]
        return shlex.join(map(str, words))

    templates.globals.update(w=w, sweep=sweep, share_of=_share_of)
    templates.filters["getitem"] = operator.getitem
    return templates.get_template("page.html.jinja").render(
        report=report,
        plot=Plotter(),
        command=command,
        brief=in_brief(report),
        left_out=left_out(report),
        charted=_charted(report["simulate"]),
        watching=watching,
        seats=seats,
        followed=[it for it in (report["over_time"] or {}).items() if it[1]["steps"]],
        varied=_varied,
        gauge=_gauge,
        exact_table=_exact_table(report),
        simulation=simulation,
        experience=experience,
        most_gaps=_MAX_GAPS,
    )


def in_brief(report: Data) -> list[str]:
    """The few sentences to read if there is time for no more."""
    metric, rate, result = report["metric"], report["rate"], report["simulate"]
    found = result["metrics"][metric]
    if found["mean"] is None:
        return [f"No run gave {metric} a value."]
    mean, player = w.amount(found["mean"], rate), f"The {result['policy']} player"
    if report["seats"]:
        lines = [*map(seats.first_seat_sentence, report["seats"])]
    elif metric == "won" and rate:
        lines = [f"{player} wins {mean} of runs ({w.interval(found, rate)})."]
    else:
        lines = [f"{player} averages {mean} for {metric} ({w.interval(found, rate)})."]
    if ladder := report["ladder"]:
        rungs = (f"{it['policy']} {w.amount(it['mean'], ladder['rate'])}" for it in ladder["rungs"])
        what = (
            "One player's wins against random ones" if report["seats"] else f"By player, {metric}"
        )
        lines += [f"{what}: {', '.join(rungs)}."] * (len(ladder["rungs"]) > 1)
    if missed := [f"“{it['id']}”" for it in result["targets"] if it["status"] == "missed"]:
        lines.append(f"It misses the target{'s' * (len(missed) > 1)} {', '.join(missed)}.")
    flipping = [curve for curve in report["curves"] or () if curve["flips"] and rate]
    for curve in sorted(flipping, key=_nearness):
        where = sweep.flip_place(curve["flips"][0])
        lines.append(f"{curve['param']} is {curve['value']:,}, and flips the game {where}.")
    return lines


def left_out(report: Data) -> list[tuple[str, list[str]]]:
    """A sentence for each thing that the report lacks, and the flags of a `sweep` for it."""
    reasons = dict(report["skipped"])
    if report["explore"] and not report["explore"]["complete"]:
        reasons["explore"] = "it could not be finished in a few seconds, so nothing is proved"
    lines: list[tuple[str, list[str]]] = [
        (f"{title}: {reasons[name]}.", []) for name, title in _PARTS.items() if name in reasons
    ]
    if report["ladder"] and report["ladder"]["no_search"]:
        lines.append((f"The search bot: {report['ladder']['no_search']}.", []))
    return lines + [
        (f"{it['what']}: {', '.join(it['names'])}.", it["flags"]) for it in report["left_out"]
    ]


def _nearness(curve: Data) -> float:
    return float(abs(curve["flips"][0]["at"] - curve["value"]) / max(1, abs(curve["value"])))


def _charted(result: Data) -> list[tuple[str, Data]]:
    metrics = result["metrics"].items()
    return [(name, it) for name, it in metrics if not it["rate"] and it["sd"]][:MAX_PLOTS]


def _varied(points: Sequence[Data]) -> list[str]:
    """The flags that make `sweep` play these points."""
    values = {
        name: dict.fromkeys(sweep.shown(point["settings"][name]) for point in points)
        for name in points[0]["settings"]
    }
    return [
        word for name, each in values.items() for word in ("--vary", f"{name}={','.join(each)}")
    ]


def _exact_table(report: Data) -> Table:
    rows = []
    for name, found in report["solve"]["metrics"].items() if report["solve"] else ():
        rate, exact = report["simulate"]["metrics"][name]["rate"], found["exact"] or ""
        rows.append(
            [name, w.amount(found["mean"], rate), exact * (len(exact) <= _LONGEST_FRACTION)]
        )
    return Table(["metric", "mean", "as a fraction"], "<>>", rows)


def _share_of(value: float | None, values: Sequence[float | None]) -> str:
    """How long a bar is beside the longest, as CSS."""
    return f"{100 * abs(value or 0) / (max(abs(it or 0) for it in values) or 1):.1f}%"


def _gauge(verdict: Data) -> dict[str, float]:
    """Where a target's bounds, value and interval lie along a line, in per cent."""
    marks = {key: verdict[key] for key in ("min", "max", "value", "low", "high")}
    known = [mark for mark in marks.values() if mark is not None]
    margin = (max(known) - min(known)) / 3 or 1
    left, right = (0, 1) if verdict["rate"] else (min(known) - margin, max(known) + margin)
    open_ends = {"min": left, "max": right, "low": marks["value"], "high": marks["value"]}
    places = {key: open_ends[key] if mark is None else mark for key, mark in marks.items()}
    return {
        k: round(100 * min(1, max(0, (x - left) / (right - left))), 1) for k, x in places.items()
    }
