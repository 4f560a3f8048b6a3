"""Commands as text, in the way of this machine's shell."""

import re
import shlex
import sys
from collections.abc import Iterable


def split_command(text: str) -> list[str]:
    """As a POSIX shell would, but on Windows a backslash is part of a path. Raises ValueError."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return list(words)


def command_line(words: Iterable[str]) -> str:
    """For a user to paste. cmd.exe would keep single quotes as part of the word."""
    return " ".join(map(_windows_word if sys.platform == "win32" else shlex.quote, words))


def _windows_word(word: str) -> str:
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    # Backslashes escape only before a quote. A doubled quote keeps cmd.exe inside the quotes.
    doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{doubled}"'
