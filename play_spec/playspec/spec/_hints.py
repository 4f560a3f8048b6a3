"""Words shared by error messages and reports."""

import unicodedata
from collections.abc import Iterable
from itertools import islice

_LISTED = 12
_LONGEST_COMPARED = 80
SMART_QUOTES = "“”„‟‘’‚‛「」『』«»＂＇"
_LOOKALIKES = {"【": "[", "】": "]", "、": ",", "。": ".", "−": "-", "–": "-", "—": "-", "×": "*"}


def closest(name: str, candidates: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_folded = {candidate.casefold(): candidate for candidate in sorted(candidates)}
    folded = unicodedata.normalize("NFKC", name[:_LONGEST_COMPARED]).casefold()
    matches = get_close_matches(folded, by_folded, n=1, cutoff=0.65)
    matches = matches or [other for other in by_folded if _short_slip(folded, other)]
    return by_folded[matches[0]] if matches else None


def _short_slip(typed: str, meant: str) -> bool:
    """A wrong or swapped letter in a very short name leaves too little in common for difflib."""
    if not 1 < len(typed) == len(meant) < 4:
        return False
    return sorted(typed) == sorted(meant) or sum(map(str.__ne__, typed, meant)) == 1


def did_you_mean(name: str, candidates: Iterable[str]) -> str | None:
    match = closest(name, candidates)
    return None if match is None else f"did you mean '{match}'?"


def suggest(name: str, candidates: Iterable[str]) -> str | None:
    """The nearest candidate, or else a list of them."""
    names = list(candidates)
    return did_you_mean(name, names) or (f"choose from: {listed(names)}" if names else None)


def listed(names: Iterable[str]) -> str:
    shown = list(islice(names, _LISTED + 1))
    return ", ".join(shown[:_LISTED]) + (", ..." if len(shown) > _LISTED else "")


def a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"


def scale_hint(number: str) -> str:
    """How to write a fraction as an int."""
    from decimal import Decimal

    if len(number) > 30 or len(number.lower().partition("e")[2]) > 3:
        return "scale it to a whole number, as 1.98 becomes 198 per cent"
    value = Decimal(number)
    if value == value.to_integral_value() and abs(value) < 2**53:
        return f"write {int(value)}"
    for factor, unit in ((100, "per cent"), (1000, "per thousand"), (10**6, "per million")):
        scaled = value * factor
        if scaled == scaled.to_integral_value() and abs(scaled) < 2**53:
            return (
                f"scale it: write {int(scaled)} {unit}, used as scale(x, {int(scaled)}, {factor})"
            )
    return "scale it to a whole number, as 1.98 becomes 198 per cent"


def ascii_lookalike(char: str) -> str | None:
    """What someone who typed a full-width or typographic character meant."""
    plain = _LOOKALIKES.get(char) or unicodedata.normalize("NFKC", char)
    return plain if plain != char and len(plain) == 1 and plain.isascii() else None


def odd_character(char: str) -> tuple[str, str | None]:
    """A message and a hint for a character that has no place in JSON or in code."""
    name = f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()
    plain = ascii_lookalike(char)
    if plain == " " or char.isspace() or unicodedata.category(char) in ("Cc", "Cf"):
        return f"invisible character {name}", "delete it, or use a plain space"
    if plain:
        kind = "full-width" if unicodedata.east_asian_width(char) in "WF" else "typographic"
        return f"{kind} character '{char}' ({name})", f"use the ASCII '{plain}'"
    return f"unexpected character '{char}'" + ("" if char.isascii() else f" ({name})"), None
