"""What `simulate` prints."""

from collections.abc import Iterator, Sequence

from playspec.balance._render import wording as w
from playspec.balance._render.experience import experience_text
from playspec.balance._render.seats import seats_csv, seats_text
from playspec.balance._render.table import Table, text_of
from playspec.balance._render.watching import (
    choices_csv,
    choices_text,
    over_time_csv,
    over_time_text,
)
from playspec.balance._render.wording import Data

STATISTICS = ("runs", "mean", "low", "high", "min", "p10", "p50", "p90", "max", "sd")
_NAMED = 6
_BARS = "▁▂▃▄▅▆▇█"


def simulation_text(result: Data) -> str:
    counts = f"{result['faulted']:,} faulted, {result['unfinished']:,} unfinished"
    head = [
        f"{result['spec']}: {w.setting(result)}",
        f"{w.plural(result['runs'], 'run')}: {counts}",
    ]
    for played in result.get("rotations", [result]):
        seats = "" if played is result else f" ({w.who_plays(played)})"
        head += [f"  {w.fault(fault)}{seats}" for fault in played["faults"]]
    head += [f"  {w.unfinished(result)}"] if result["unfinished"] else []
    ledgers = [
        ledger_table(name, account, result["runs"])
        for name, account in result.get("ledger", {}).items()
    ]
    verdicts = result.get("targets", ())
    reasons = [f"known miss {line}" for line in w.known_misses(verdicts)]
    targets = text_of(targets_table(verdicts), reasons) if verdicts else ""
    experience = experience_text(result["experience"]) if "experience" in result else ""
    metrics = text_of(head, metrics_table(result), uncounted(result))
    steps = over_time_text(result.get("over_time", {}))
    choices = choices_text(result["choices"]) if "choices" in result else ""
    return text_of(metrics, seats_text(result), *ledgers, targets, experience, steps, choices)


def estimate_text(result: Data, wanted_best_play: bool) -> str:
    """What `solve` offers in place of an exact answer."""
    runs = w.plural(result["runs"], "simulated run")
    head = [f"an estimate from {runs}, with {w.setting(result)}"]
    head += ["(that is not optimal play, which may do far better)"] * wanted_best_play
    head += [f"  {w.fault(fault)}" for fault in result["faults"]]
    head += [f"  {w.unfinished(result)}"] if result["unfinished"] else []
    return text_of(head, metrics_table(result), uncounted(result))


def uncounted(result: Data) -> str:
    names = [name for name, found in result["metrics"].items() if not found["runs"]]
    rest = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return f"No run gave a value for {', '.join(names[:_NAMED])}{rest}." if names else ""


def metrics_table(result: Data, histograms: bool = True) -> Table:
    rows = []
    for name, found in result["metrics"].items():
        if not found["runs"]:
            continue
        rate = found["rate"]
        spread = [w.number(found[key]) for key in ("p10", "p50", "p90")]
        shape = [""] * 4 if rate else [*spread, _sparkline(found) * histograms]
        counted = "" if found["runs"] == result["runs"] else f"of {w.plural(found['runs'], 'run')}"
        remark = ", ".join(filter(None, [counted, "percentiles rounded" * found["rounded"]]))
        rows.append([name, w.amount(found["mean"], rate), w.interval(found, rate), *shape, remark])
    heads = ["metric", "mean", "95% interval", "p10", "p50", "p90", "histogram" * histograms, ""]
    return Table(heads, "<>>>>><<", rows)


def _sparkline(found: Data) -> str:
    counts = [each["runs"] for each in found["histogram"]]
    if len(counts) < 2:
        return ""
    bars = (_BARS[(count * len(_BARS) - 1) // max(counts)] if count else " " for count in counts)
    return f"{found['min']:,} {''.join(bars)} {found['max']:,}"


def ledger_table(name: str, account: Data, runs: int) -> Table:
    def row(label: str, total: int, sign: str = "", text: str = "") -> list[str]:
        return [f"  {label}", sign + w.number(total / runs), f"{sign}{total:,}", text]

    flows = [
        row(w.place(flow), flow["total"], sign, " ".join(flow["text"].split()))
        for side, sign in (("sources", "+"), ("sinks", "-"))
        for flow in account[side]
    ]
    rows = [row("at the start", account["start"]), *flows, row("at the end", account["end"])]
    return Table([f"ledger of {name}", "a run", "all runs", ""], "<>><", rows)


def targets_table(verdicts: Sequence[Data]) -> Table:
    rows = [
        [
            verdict["id"] + " (hard)" * verdict["hard"],
            w.status(verdict),
            w.found_value(verdict),
            w.wanted(verdict),
            "; ".join(filter(None, [w.measured(verdict), w.setting(verdict), w.remarks(verdict)])),
        ]
        for verdict in verdicts
    ]
    return Table(["target", "verdict", "found", "wanted", "of"], "<<<<<", rows)


def simulation_csv(result: Data, table: str) -> Iterator[Sequence[object]]:
    """One of the result's tables, by its name in `--table`."""
    if table == "metrics":
        yield ["metric", *STATISTICS, "faulted", "unfinished"]
        for name, found in result["metrics"].items():
            yield [name, *map(found.get, STATISTICS), result["faulted"], result["unfinished"]]
    elif table == "histogram":
        yield ["metric", "from", "to", "runs"]
        for name, found in result["metrics"].items():
            yield from ([name, *each.values()] for each in found["histogram"])
    elif table == "ledger":
        yield from _ledger_csv(result.get("ledger", {}))
    elif table == "seats":
        yield from seats_csv(result)
    elif table == "choices":
        yield from choices_csv(result.get("choices", ()))
    elif table == "over-time":
        yield from over_time_csv(result.get("over_time", {}))
    elif table == "targets":
        keys = ["id", "status", "hard", "metric", "stat", "per", "min", "max"]
        keys += ["value", "low", "high", "exact", "runs", "faulted", "unfinished", "note"]
        keys += ["known_miss"]
        yield keys
        yield from ([verdict[key] for key in keys] for verdict in result.get("targets", ()))
    else:
        yield ["measure", "value", "low", "high"]
        for name, found in result.get("experience", {}).get("measures", {}).items():
            yield [name, found["value"], found["low"], found["high"]]


def _ledger_csv(ledger: Data) -> Iterator[Sequence[object]]:
    where = ("at", "file", "line", "text")
    yield ["resource", "entry", "total", *where]
    for name, account in ledger.items():
        yield [name, "start", account["start"], *[None] * len(where)]
        for side, sign in (("source", 1), ("sink", -1)):
            for flow in account[f"{side}s"]:
                yield [name, side, sign * flow["total"], *map(flow.get, where)]
        yield [name, "end", account["end"], *[None] * len(where)]
