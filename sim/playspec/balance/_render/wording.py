"""Numbers and findings in a designer's words, for the terminal and the page alike."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from playspec.sim._shared import policy_flags, policy_label
from playspec.spec._shared import plural as plural

Data = Mapping[str, Any]

STATUS = {
    "met": "met",
    "missed": "missed",
    "too_close": "too close to call",
    "unmeasured": "not measured",
}
NO_SPREAD = "no spread"
_LONGEST_FRACTION = 24
_MOST_DIGITS = 18


def number(value: float | None, digits: int = 4) -> str:
    """About so many significant digits, but every digit of the whole part."""
    if value is None:
        return "-"
    if value == int(value):
        return f"{int(value):,}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def percent(share: float | None, more_digits: int = 0) -> str:
    """Only what never or always happens shows as 0 or 100."""
    if share is None:
        return "-"
    edge = min(abs(share), abs(1 - share))
    decimals = min(9, max(1, -math.floor(math.log10(edge * 100)))) if edge else 1
    return f"{share * 100:.{decimals + more_digits}f}".rstrip("0").rstrip(".") + "%"


def amount(value: float | None, rate: bool, more_digits: int = 0) -> str:
    return percent(value, more_digits) if rate else number(value, 4 + more_digits)


def change(value: float | None, rate: bool, more_digits: int = 0) -> str:
    """A difference. That of two rates is in percentage points."""
    if value is None:
        return "-"
    digits = 3 + more_digits
    if rate:
        points = value * 100
        text = f"{number(round(points, digits - 1) or points, digits)} pts"
    else:
        text = number(value, digits)
    return f"+{text}" if value > 0 else text


def span(low: float | None, high: float | None, rate: bool = False) -> str:
    """From one figure to another, or the one figure if they are equal."""
    return amount(low, rate) if low == high else " to ".join(_apart(low, high, amount, rate))


def interval(found: Data, rate: bool = False) -> str:
    if found["low"] == found["high"]:
        return "-" if found["low"] is None else NO_SPREAD
    return span(found["low"], found["high"], rate)


def change_interval(found: Data, rate: bool) -> str:
    if found["low"] == found["high"]:
        return interval(found)
    low, high = _apart(found["low"], found["high"], change, rate)
    return f"{low.removesuffix(' pts')} to {high}"


def estimate(found: Data, rate: bool, key: str = "mean") -> str:
    """A figure and its interval."""
    if found["low"] is None and found["high"] is None:
        return amount(found[key], rate)
    return f"{amount(found[key], rate)} ({interval(found, rate)})"


def _apart(
    low: float | None, high: float | None, write: Callable[..., str], rate: bool
) -> tuple[str, str]:
    """Both ends, with as many digits as it takes to tell them apart."""
    ends = ((write(low, rate, more), write(high, rate, more)) for more in range(_MOST_DIGITS))
    return next((pair for pair in ends if pair[0] != pair[1]), (repr(low), repr(high)))


def literal(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def assignments(values: Data) -> str:
    return ", ".join(f"{name}={literal(value)}" for name, value in values.items())


def who_plays(found: Data) -> str:
    return policy_label(found["policy"]) + " in every rotation" * ("rotations" in found)


def setting(found: Data) -> str:
    best = found.get("maximize")
    parts = [f"best play for {best}" if best else who_plays(found)]
    parts += [f"{key} {found[key]}" for key in ("preset", "from", "until") if found.get(key)]
    return ", ".join(filter(None, [*parts, assignments(found["params"])]))


def setting_flags(found: Data) -> list[str]:
    flags = [
        *policy_flags(found["policy"]),
        *(["--preset", found["preset"]] * bool(found["preset"])),
    ]
    for name, value in found["params"].items():
        flags += ["--set", f"{name}={literal(value)}"]
    return flags


def mishaps(found: Data) -> str:
    """How many runs faulted or were unfinished, or nothing if none."""
    text = ", ".join(f"{found[key]:,} {key}" for key in ("faulted", "unfinished") if found[key])
    seeds = found.get("unfinished_seeds")
    return f"{text} (first with seed {seeds[0]})" if seeds else text


def unfinished(found: Data) -> str:
    seeds = found["unfinished_seeds"]
    which = f"{'first ' * (found['unfinished'] > len(seeds))}with seed{'s' * (len(seeds) > 1)}"
    return (
        f"{plural(found['unfinished'], 'run')} had not ended after --max-steps, {which} "
        f"{', '.join(map(str, seeds))}. `playspec run --trace --seed` shows what goes on."
    )


def doubts(*results: Data) -> list[str]:
    """The warnings of these results, each once."""
    found = {}
    for it in (warning for result in results for warning in result["warnings"]):
        where = f"{place(it)} ({it['at']}): " if "at" in it else ""
        found[it["kind"], where, it.get("metric"), it.get("value")] = where + it["message"]
    return [*found.values()]


def place(found: Data) -> str:
    return f"{found['file'].rpartition('/')[2]}:{found['line']}"


def fault(found: Data) -> str:
    first = f"first with seed {found['seed']} at step {found['step']}"
    return f"{plural(found['runs'], 'run')}: {found['fault']} at {found['at']}, {first}"


def measured(verdict: Data) -> str:
    """What a target looks at."""
    if verdict["per"]:
        return f"{verdict['metric']} per {verdict['per']}"
    stat = "" if verdict["stat"] == "mean" else f"{verdict['stat']} of "
    return f"{stat}{verdict['metric']}"


def wanted(verdict: Data) -> str:
    least, most = (amount(verdict[key], verdict["rate"]) for key in ("min", "max"))
    if verdict["min"] is None:
        return "anything" if verdict["max"] is None else f"at most {most}"
    if verdict["max"] is None:
        return f"at least {least}"
    return span(verdict["min"], verdict["max"], verdict["rate"])


def found_value(verdict: Data) -> str:
    value, exact = amount(verdict["value"], verdict["rate"]), verdict["exact"]
    if exact:
        is_worth_showing = "/" in exact and len(exact) <= _LONGEST_FRACTION
        return f"{value} (exactly {exact})" if is_worth_showing else f"{value} (exact)"
    if verdict["low"] == verdict["high"]:
        return value
    return estimate(verdict, verdict["rate"], "value")


def is_known_miss(verdict: Data) -> bool:
    return bool(verdict["known_miss"]) and verdict["status"] in ("missed", "too_close")


def status(verdict: Data) -> str:
    is_known = is_known_miss(verdict) and verdict["status"] == "missed"
    return "known miss" if is_known else STATUS[verdict["status"]]


def remarks(verdict: Data) -> str:
    stale = "it is marked as a known miss" if verdict["known_miss"] else ""
    return "; ".join(
        filter(None, [verdict["note"], mishaps(verdict), stale * (verdict["status"] == "met")])
    )


def known_misses(verdicts: Sequence[Data]) -> list[str]:
    return [f"{it['id']}: {it['known_miss']}" for it in verdicts if is_known_miss(it)]


def verdict_sentence(verdict: Data) -> str:
    head = f"{'hard ' * verdict['hard']}target {verdict['id']} is {STATUS[verdict['status']]}"
    if verdict["value"] is None:
        return f"{head}: {remarks(verdict)}"
    finding = f"{measured(verdict)} is {found_value(verdict)}, and should be {wanted(verdict)}"
    return "; ".join(filter(None, [f"{head}: {finding}", remarks(verdict)]))
