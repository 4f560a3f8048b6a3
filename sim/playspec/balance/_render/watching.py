"""What `--choices` and `--over-time` print."""

from collections.abc import Iterator, Sequence

from playspec.balance._render import wording as w
from playspec.balance._render.ranking import rank_text, ranking_lines
from playspec.balance._render.table import Table, text_of
from playspec.balance._render.wording import Data

_SHOWN_STEPS = 20
_STEP_KEYS = ("step", "runs", "p10", "median", "p90", "mean")


def choices_text(results: Sequence[Data]) -> str:
    parts = (
        text_of(choices_title(it), choices_table(it) if it["rows"] else "", choices_notes(it))
        for it in results
    )
    return text_of(*parts) or "No verb takes a row of a table, so there are no choices to show."


def choices_title(found: Data) -> str:
    return f"Choices of {found['verb']}({found['argument']}), in {w.plural(found['runs'], 'run')}"


def choices_table(found: Data) -> Table:
    rate = found["rate"]
    rows = [
        [
            row["row"],
            f"{row['offered']:,}",
            w.percent(row["share"]),
            *(w.estimate(row[side], rate) for side in ("when_taken", "when_passed")),
            w.change(row["difference"], rate),
            w.change_interval(row, rate),
            rank_text(row),
        ]
        for row in found["rows"]
    ]
    heads = ["row", "offered", "taken", f"{found['metric']} when taken", "when passed over"]
    return Table([*heads, "difference", "95% interval", "place"], "<>>>>>>>", rows)


def choices_notes(found: Data) -> list[str]:
    if not found["rows"]:
        return ["No run had this choice to make."]
    notes = ranking_lines(found["ranking"], found["rows"], "row")
    if found["confounded"]:
        notes.append(
            f"These figures are confounded by the taste of the {w.who_plays(found)}: it does "
            "not pick by lot, so a difference also shows when it takes a row, and what it takes "
            "instead. For a fair test, use --policy random, a policy that makes this choice with "
            f"`choose random`, or sweep --without {found['table']}."
        )
    if found["never_offered"]:
        notes.append(f"Never offered: {', '.join(found['never_offered'])}.")
    return notes


def choices_csv(results: Sequence[Data]) -> Iterator[Sequence[object]]:
    own, counts = ("verb", "argument", "metric", "confounded"), ("row", "offered", "taken", "share")
    sides = [
        (side, key) for side in ("when_taken", "when_passed") for key in ("mean", "low", "high")
    ]
    difference = ("difference", "low", "high")
    yield [*own, *counts, *map(".".join, sides), *difference]
    for found in results:
        for row in found["rows"]:
            figures = (row[side][key] for side, key in sides)
            yield [*map(found.get, own), *map(row.get, counts), *figures, *map(row.get, difference)]


def over_time_text(results: Data) -> str:
    return text_of(*(_steps_text(name, found) for name, found in results.items()))


def _steps_text(name: str, found: Data) -> str:
    if not (steps := found["steps"]):
        return f"No run gave {name} a value over time."
    shown = [*steps[: -1 : -(-len(steps) // _SHOWN_STEPS)], steps[-1]]
    rows = [
        [*(w.number(it[key]) for key in _STEP_KEYS[:-1]), w.amount(it["mean"], found["rate"])]
        for it in shown
    ]
    title = f"{name} after each step, in the runs that got so far"
    title += " (--csv has every step)" * (len(shown) < len(steps))
    return text_of(title, Table(_STEP_KEYS, ">" * len(_STEP_KEYS), rows))


def over_time_csv(results: Data) -> Iterator[Sequence[object]]:
    yield ["metric", *_STEP_KEYS]
    for name, found in results.items():
        yield from ([name, *map(step.get, _STEP_KEYS)] for step in found["steps"])
