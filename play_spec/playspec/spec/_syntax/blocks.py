"""Joins a block's continued lines, parses each, and nests them by indentation."""

from collections.abc import Iterator, Sequence

from .._limits import MAX_NESTING
from .._report import Report
from .parser import parse
from .tokens import Tokens
from .tree import Mistake, Snippet, Syntax

# How many parts of a header come before a statement on the same line.
_HEADER_PARTS = {"if": 1, "elif": 1, "else": 0, "for": 1, "while": 2}


class Line:
    """A statement. `syntax` is None if it was reported; `declares` is then a guess at its names."""

    def __init__(self, snippet: Snippet, indent: str, syntax: Syntax | None, keyword: str) -> None:
        self.snippet = snippet
        self.indent = indent
        self.syntax = syntax
        self.keyword = keyword
        self.declares: list[str] = []
        self.body: list[Line] = []

    @property
    def head(self) -> Syntax:
        """The statement, without any that follows its colon."""
        node = self.syntax
        assert node is not None
        if node.kind not in _HEADER_PARTS:
            return node
        return Syntax(node.kind, node.offset, node.text, node.parts[: _HEADER_PARTS[node.kind]])


def report_mistake(report: Report, snippet: Snippet, mistake: Mistake) -> None:
    at, index = snippet.place(mistake.offset)
    report.error(at, mistake.message, mistake.hint, index=index)


def parse_block(block: str | Sequence[str | None], at: str, report: Report) -> list[Line]:
    if isinstance(block, str):
        texts: list[tuple[str, str | None]] = [(at, block)]
    else:
        texts = [(f"{at}/{index}", text) for index, text in enumerate(block)]
    lines = list(_logical_lines(iter(texts), report))
    _check_indent_characters(lines, report)
    return _nest(lines, report)


def _logical_lines(texts: Iterator[tuple[str, str | None]], report: Report) -> Iterator[Line]:
    for at, text in texts:
        if text is None:
            continue
        snippet, tokens = Snippet(at), Tokens()
        tokens.scan(text, place="line")
        offset = len(text) + 1
        while tokens.open and tokens.open[0] != "{" and (following := next(texts, None)):
            snippet.continue_at(following[0], offset)
            tokens.scan(following[1] or "", offset, place="line")
            offset += len(following[1] or "") + 1
        if tokens.items or tokens.mistake:
            indent = text[: len(text) - len(text.lstrip(" \t"))]
            yield _parse_line(snippet, indent, tokens, report)


def _parse_line(snippet: Snippet, indent: str, tokens: Tokens, report: Report) -> Line:
    items = tokens.items
    line = Line(snippet, indent, None, items[0].value if items else "")
    try:
        line.syntax = parse(tokens, "line")
    except Mistake as mistake:
        report_mistake(report, snippet, mistake)
        ends = (index for index, token in enumerate(items) if token in ("=", "in"))
        line.declares = [token.value for token in items[: next(ends, 2)] if token.type == "NAME"]
        return line
    inline = line.syntax.parts[_HEADER_PARTS.get(line.syntax.kind, len(line.syntax.parts)) :]
    line.body = [Line(snippet, indent, statement, "") for statement in inline]
    return line


def _check_indent_characters(lines: list[Line], report: Report) -> None:
    used = ""
    for line in lines:
        used = used or line.indent[:1]
        if line.indent.strip(used):
            hint = "indent a block with spaces or with tabs, not both"
            report.error(line.snippet.at, "the indentation mixes tabs and spaces", hint, index=0)
            for other in lines:
                other.syntax, other.body = None, []
            return


def _nest(lines: list[Line], report: Report) -> list[Line]:
    top: list[Line] = []
    levels = [(len(lines[0].indent), top)] if lines else []
    previous: Line | None = None
    for line in lines:
        width = len(line.indent)
        if previous and width > levels[-1][0]:
            if _opens_block(previous) or previous.syntax is None:
                levels.append((width, previous.body))
            else:
                hint = "only the lines after one that ends with ':' are indented further"
                _misplaced(line, "unexpected indent", hint, report)
                levels.append((width, levels[-1][1]))
        else:
            _require_body(previous, report)
            _dedent(levels, line, report)
        if len(levels) + bool(line.body) > MAX_NESTING + 1:
            message = f"blocks nest more than {MAX_NESTING} deep, which is the limit"
            report.error(line.snippet.at, message, "move the inner part to a function", index=width)
            line.syntax, line.body = None, []
            return [line]
        levels[-1][1].append(line)
        previous = line
    _require_body(previous, report)
    return top


def _dedent(levels: list[tuple[int, list[Line]]], line: Line, report: Report) -> None:
    width = len(line.indent)
    while len(levels) > 1 and levels[-2][0] >= width:
        levels.pop()
    if levels[-1][0] != width:
        hint = "line it up with an earlier line of its block"
        _misplaced(line, "this indentation matches no enclosing block", hint, report)
        levels[-1] = (width, levels[-1][1])


def _misplaced(line: Line, message: str, hint: str, report: Report) -> None:
    if line.syntax:
        report.error(line.snippet.at, message, hint, index=len(line.indent))
        if line.keyword in ("elif", "else"):
            line.syntax = None


def _opens_block(line: Line) -> bool:
    return line.syntax is not None and line.syntax.kind in _HEADER_PARTS and not line.body


def _require_body(line: Line | None, report: Report) -> None:
    if line and _opens_block(line):
        message = f"this '{line.keyword}' has an empty body"
        hint = "indent at least one statement under it"
        report.error(line.snippet.at, message, hint, index=len(line.indent))
        line.body = [Line(line.snippet, line.indent, None, "")]
