"""Completion. The checker already knows what could stand in place of an unknown name, for its
hints. So a made-up name is put at the cursor, and the checker's candidates are the answer.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from playspec.spec._shared import CLOSERS, KEYWORDS, RESERVED, TOKEN, Report, Search, suggest

from .lookup import word_at
from .project import Project
from .symbols import BUILT_INS, Symbol, symbols_of

_CURSOR = "zzCursor"
_STATEMENTS = (*sorted(RESERVED), "ask", "require")
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+("?)')
_OPENS_BLOCK = re.compile(r"\s*(if|elif|for|while)\b")
_LINE_END = re.compile(r"[\r\n]|\Z")


def completions(project: Project | None, file: Path, text: str, offset: int) -> list[Symbol]:
    start, end = word_at(text, offset)
    line = text[max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1 : start]
    is_play = file.suffix == ".play"
    if is_play and not line:
        return [Symbol(word, "keyword", form.example) for word, form in KEYWORDS.items()]
    code, stop = _code_before(line, text, end, is_play=is_play)
    if project is None or code is None:
        return []
    names: list[str] = []

    class Listening(Report):
        def suggest(self, name: str, candidates: Iterable[str], search: Search = suggest) -> None:
            if name == _CURSOR:
                names.extend(candidates)

    # First as the line stands, then as if it ended at the cursor.
    rests = dict.fromkeys([text[end:], *(it + text[stop:] for it in _endings(code))])
    # The checker looks for methods and function columns only in a call.
    for call in ("", "()") if code.endswith(".") else ("",):
        known = len(names)
        for rest in rests:
            project.load({file: text[:start] + _CURSOR + call + rest}, Listening)
            if len(names) > known:
                break
    return list(_described(project, code, names))


def _code_before(line: str, text: str, end: int, *, is_play: bool) -> tuple[str | None, int]:
    """The code on the cursor's line before it, and where that code ends."""
    stop = next(_LINE_END.finditer(text, end)).start()
    if is_play:
        return None if any(it["comment"] for it in TOKEN.finditer(line)) else line, stop
    strings = list(_JSON_STRING.finditer(line))
    if not strings or strings[-1][1]:
        return None, stop
    closing = text.find('"', end, stop)
    return strings[-1][0][1:], stop if closing < 0 else closing


def _endings(code: str) -> Iterator[str]:
    """What might make a whole line of it."""
    closers: list[str] = []
    has_colon = False
    for token in TOKEN.finditer(code):
        if token["symbol"] in CLOSERS:
            closers.append(CLOSERS[token["symbol"]])
        elif closers and token["symbol"] == closers[-1]:
            closers.pop()
        has_colon |= token["symbol"] == ":" and not closers
    ending = "".join(reversed(closers))
    if (opening := _OPENS_BLOCK.match(code)) and not has_colon:
        yield ending + " limit 1" * (opening[1] == "while" and " limit " not in code) + ": return"
        return
    yield ending
    if not closers and "=" not in code:
        yield " = 0"


def _described(project: Project, code: str, names: list[str]) -> Iterator[Symbol]:
    symbols = [*(symbols_of(project.spec) if project.spec else ()), *BUILT_INS]
    dotted = re.search(r"(\w*)\.$", code)
    known: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        if bool(symbol.owner) == bool(dotted):
            known.setdefault(symbol.name, []).append(symbol)
    # `steps` is a candidate only where any value may stand, and so a call or a keyword too.
    is_lost = not names and not dotted and not re.search("['\"]", code)
    if is_lost:
        names = [*known]
    if is_lost or "steps" in names:
        callable_ = (it.name for it in symbols if it.keyword in ("function", "record"))
        names += [*(name for name in callable_ if name in known), *_STATEMENTS]
    for name in dict.fromkeys(names):
        fitting = known.get(name, [])
        fitting = [it for it in fitting if dotted and it.owner == dotted[1]] or fitting
        plain = Symbol(name, "keyword" if name in _STATEMENTS else "local", "")
        yield fitting[0] if len(fitting) == 1 else plain
