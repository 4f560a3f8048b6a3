"""What `simulate` says of seats and of the policies in them."""

from collections.abc import Iterator, Sequence

from playspec.balance._render import wording as w
from playspec.balance._render.table import Table, text_of
from playspec.balance._render.wording import Data

_SHOWN = ("wins", "score")
_NOTE = "An advantage is the win rate, less the average of the others."
_UNFAIR = "Seats have different policies here: add --rotate to tell the seat from the player."


def seats_text(result: Data) -> str:
    if "by_seat" not in result:
        return ""
    tables = [
        standings_table(result, kind) for kind in ("seat", "policy") if f"by_{kind}" in result
    ]
    is_mixed = len({*result.get("seats", ())}) > 1 and "by_policy" not in result
    return text_of(*tables, [_NOTE, *[_UNFAIR] * is_mixed])


def standings_table(result: Data, kind: str) -> Table:
    """`kind` is `seat` or `policy`."""
    rows = [
        [
            str(found[kind]),
            *(w.estimate(found["metrics"][it], found["metrics"][it]["rate"]) for it in _SHOWN),
            w.change(found["advantage"]["value"], True),
            w.change_interval(found["advantage"], True),
        ]
        for found in result[f"by_{kind}"]
    ]
    return Table([kind, *_SHOWN, "advantage", "95% interval"], "<>>>>", rows)


def first_seat_sentence(result: Data) -> str:
    found = result["by_seat"][0]["advantage"]
    figure = f"{w.change(found['value'], True)} ({w.change_interval(found, True)})"
    is_clear = found["low"] is not None and not found["low"] <= 0 <= found["high"]
    text = f"With {w.who_plays(result)}, the first seat's advantage is {figure}"
    return f"{text}." if is_clear else f"{text}, which could be chance."


def seats_csv(result: Data) -> Iterator[Sequence[object]]:
    yield ["seat", "policy", "metric", "mean", "low", "high"]
    for found in (*result.get("by_seat", ()), *result.get("by_policy", ())):
        advantage = {"mean": found["advantage"]["value"], **found["advantage"]}
        for name, it in [*found["metrics"].items(), ("advantage", advantage)]:
            yield [found.get("seat"), found.get("policy"), name, it["mean"], it["low"], it["high"]]
