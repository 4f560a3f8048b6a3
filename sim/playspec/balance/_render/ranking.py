"""What the runs can tell apart, in words."""

from collections.abc import Sequence

from playspec.balance._render import wording as w
from playspec.balance._render.wording import Data

_NAMED = 4
_NAMED_BY_SIGN = 12
_TOO_MANY_RUNS = 1_000_000


def rank_text(found: Data) -> str:
    if not found["rank"]:
        return "?"
    best, worst = found["rank"]
    return str(best) if best == worst else f"{best}-{worst}"


def ranking_lines(ranking: Data, findings: Sequence[Data], name: str) -> list[str]:
    """Nothing where the order of the table is sure."""
    if ranking["settled"] or len(findings) < 2:
        return []
    runs = w.plural(ranking["runs"], "run")
    lines = [f"This order is not a ranking: with {runs}, intervals overlap or are missing."]
    if len(ranking["groups"]) > 1:
        lines.append(f"The runs tell groups apart: {' > '.join(map(_some, ranking['groups']))}.")
    elif pair := _clearest(findings):
        lines.append(f"The runs do put {pair[0][name]} above {pair[1][name]}.")
    else:
        lines.append("The runs tell no two apart.")
    lines += _sign_lines(findings, name)
    if nearest := ranking["next"]:
        more, most = (n - ranking["runs"] for n in (nearest["runs"], ranking["runs_to_settle"]))
        names = " against ".join(nearest["pair"])
        text = f"About {more:,} more runs (--runs {nearest['runs']}) would settle {names}"
        count = f"over {_TOO_MANY_RUNS:,}" if most > _TOO_MANY_RUNS else f"{most:,}"
        rest = f", and {count} more every pair that differs" if most != more else ""
        lines.append(f"{text}{rest}, if the figures hold.")
    return lines


def _sign_lines(findings: Sequence[Data], name: str) -> list[str]:
    """A long table seldom has a sure order, but can still show which ones help and which hurt."""
    measured = [found for found in findings if found["low"] is not None]
    sides = {
        "above": sorted((it for it in measured if it["low"] > 0), key=lambda it: -it["low"]),
        "below": sorted((it for it in measured if it["high"] < 0), key=lambda it: it["high"]),
    }
    lines = [
        f"Clearly {side} 0: {', '.join(_first([it[name] for it in found], _NAMED_BY_SIGN))}."
        for side, found in sides.items()
        if found
    ]
    if lines:
        lines.append("Of those that make no difference, 1 in 20 is named so by chance.")
    return lines


def _clearest(findings: Sequence[Data]) -> tuple[Data, Data] | None:
    ranked = [found for found in findings if found["rank"]]
    if not ranked:
        return None
    top = min(ranked, key=lambda found: found["rank"][1])
    bottom = max(ranked, key=lambda found: found["rank"][0])
    return (top, bottom) if bottom["rank"][0] > 1 else None


def _first(names: Sequence[str], count: int) -> list[str]:
    return [*names[:count], *([f"{len(names) - count:,} more"] * (len(names) > count))]


def _some(names: Sequence[str]) -> str:
    shown = _first(names, _NAMED)
    return f"({', '.join(shown)})" if len(shown) > 1 else shown[0]
