"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from fractions import Fraction

from .._limits import MAX_INT

_NUMBER = re.compile(
    r"""(?P<sign>[-+−]?)
    (?P<whole>[1-9][0-9]{0,2}(?P<group>[ _',.])[0-9]{3}(?:(?P=group)[0-9]{3})*|[0-9]*)
    (?:(?!(?P=group))[.,](?P<fraction>[0-9]+))?
    (?:[eE](?P<exponent>[-+]?[0-9]{1,3}))?
    [ ]?(?P<percent>%?)""",
    re.VERBOSE,
)
_THREE_DECIMALS = re.compile(r"[-+−]?[1-9][0-9]{0,2}([.,])[0-9]{3}(?: ?%)?")
_LONGEST = 60
# A spreadsheet saves a long number as it shows it, with these decimals: 1.23457E+11.
_ROUNDED_DECIMALS = 5


class Refused(Exception):
    """A cell does not fit its column. The arguments are a message and a hint."""


def whole_number(text: str, column: str, scale: int | None, point: str) -> int | None:
    """None if the text is no number. `point` is the mark that is surely decimal, if one is.

    Raises Refused.
    """
    plain = unicodedata.normalize("NFKC", text) if not any(map(_is_raised, text)) else text
    found = _NUMBER.fullmatch(plain) if len(plain) <= _LONGEST else None
    if not found or not (found["whole"] or found["fraction"]):
        return None
    whole, fraction = re.sub(r"\D", "", found["whole"]), found["fraction"] or ""
    if doubtful := _THREE_DECIMALS.fullmatch(plain):
        if doubtful[1] != point:
            message = f"'{text}' is ambiguous: '{doubtful[1]}' may part thousands or decimals"
            raise Refused(message, f"write {whole}, or a decimal with more or fewer digits")
        whole, fraction = whole[:-3], whole[-3:]
    exponent = int(found["exponent"] or 0)
    if exponent > len(fraction) >= _ROUNDED_DECIMALS:
        raise Refused(f"'{text}' has lost digits", "format the column as a number, and save again")
    value = int(whole + fraction) * Fraction(10) ** (exponent - len(fraction))
    value /= 100 if found["percent"] else 1
    scaled = value * (scale or 1)
    if scaled.denominator != 1 or (found["percent"] and not scale):
        enough = next((10**n for n in range(2, 10) if (value * 10**n).denominator == 1), None)
        message = f"'{text}'{f' times {scale}' if scale else ''} is not a whole number"
        hint = f'give the column a scale: "read": {{"{column}": {{"scale": {enough}}}}}'
        raise Refused(message, hint if enough else "round it in the sheet")
    if scaled > MAX_INT:
        raise Refused(f"'{text}' is out of range", f"ints lie within ±{MAX_INT}")
    return -int(scaled) if found["sign"] in ("-", "−") else int(scaled)


def _is_raised(char: str) -> bool:
    """Normalising would make 23 of 2³."""
    return char.isdigit() and not char.isdecimal()
