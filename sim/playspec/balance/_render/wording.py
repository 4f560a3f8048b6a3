"""Numbers and findings in a designer's words, for the terminal and the page alike."""

import math
from collections.abc import Mapping
from typing import Any

from playspec.spec._hints import plural as plural

Data = Mapping[str, Any]

STATUS = {
    "met": "met",
    "missed": "missed",
    "too_close": "too close to call",
    "unmeasured": "not measured",
}
_LONGEST_FRACTION = 24


def number(value: float | None, digits: int = 4) -> str:
    """About so many significant digits, but every digit of the whole part."""
    if value is None:
        return "-"
    if value == int(value):
        return f"{int(value):,}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def percent(share: float | None) -> str:
    """Only what never or always happens shows as 0 or 100."""
    if share is None:
        return "-"
    edge = min(abs(share), abs(1 - share))
    decimals = min(9, max(1, -math.floor(math.log10(edge * 100)))) if edge else 0
    return f"{share * 100:.{decimals}f}".removesuffix(".0") + "%"


def amount(value: float | None, rate: bool) -> str:
    return percent(value) if rate else number(value)


def change(value: float | None, rate: bool) -> str:
    """A difference. That of two rates is in percentage points."""
    if value is None:
        return "-"
    text = f"{number(round(value * 100, 2), 3)} pts" if rate else number(value, 3)
    return f"+{text}" if value > 0 else text


def interval(found: Data, rate: bool = False) -> str:
    if found["low"] is None and found["high"] is None:
        return "-"
    return f"{amount(found['low'], rate)} to {amount(found['high'], rate)}"


def change_interval(found: Data, rate: bool) -> str:
    if found["low"] is None:
        return "-"
    return f"{change(found['low'], rate).removesuffix(' pts')} to {change(found['high'], rate)}"


def literal(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def assignments(values: Data) -> str:
    return ", ".join(f"{name}={literal(value)}" for name, value in values.items())


def setting(found: Data) -> str:
    best = found.get("maximize")
    parts = [f"best play for {best}" if best else f"policy {found['policy']}"]
    parts += [f"{key} {found[key]}" for key in ("preset", "from", "until") if found.get(key)]
    return ", ".join(filter(None, [*parts, assignments(found["params"])]))


def setting_flags(found: Data) -> list[str]:
    flags = ["--policy", found["policy"], *(["--preset", found["preset"]] * bool(found["preset"]))]
    for name, value in found["params"].items():
        flags += ["--set", f"{name}={literal(value)}"]
    return flags


def mishaps(found: Data) -> str:
    """How many runs faulted or were unfinished, or nothing if none."""
    return ", ".join(f"{found[key]:,} {key}" for key in ("faulted", "unfinished") if found[key])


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
    return f"at least {least}" if verdict["max"] is None else f"{least} to {most}"


def found_value(verdict: Data) -> str:
    value, exact = amount(verdict["value"], verdict["rate"]), verdict["exact"]
    if exact:
        is_worth_showing = "/" in exact and len(exact) <= _LONGEST_FRACTION
        return f"{value} (exactly {exact})" if is_worth_showing else f"{value} (exact)"
    if verdict["low"] == verdict["high"]:
        return value
    return f"{value} ({interval(verdict, verdict['rate'])})"


def remarks(verdict: Data) -> str:
    return "; ".join(filter(None, [verdict["note"], mishaps(verdict)]))


def verdict_sentence(verdict: Data) -> str:
    head = f"{'hard ' * verdict['hard']}target {verdict['id']} is {STATUS[verdict['status']]}"
    if verdict["value"] is None:
        return f"{head}: {remarks(verdict)}"
    finding = f"{measured(verdict)} is {found_value(verdict)}, and should be {wanted(verdict)}"
    return "; ".join(filter(None, [f"{head}: {finding}", remarks(verdict)]))
