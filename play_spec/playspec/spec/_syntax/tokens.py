"""Cuts code into the grammar's tokens, and names what other languages have and this one lacks."""

import re

from lark import Token

from .._hints import SMART_QUOTES, ascii_lookalike, odd_character
from .._limits import MAX_INT, MAX_NESTING
from .tree import Mistake, too_deep

KEYWORDS = "let if elif else for in while break continue return emit choose and or not"
RESERVED = frozenset([*KEYWORDS.split(), "true", "false"])

TOKEN = re.compile(
    r"""[ \t\r\n]*+(?:
      (?P<word>[A-Za-z][A-Za-z0-9_]*+)
    | (?P<number>(?:[0-9]|(?<![\w)\]])\.[0-9])(?:[eE][+-][0-9]|[A-Za-z0-9_]|\.(?![A-Za-z]))*+)
    | (?P<text>'(?:[^'\\]++|\\.)*+')
    | (?P<unclosed>'.*)
    | (?P<comment>\#.*)
    | (?P<symbol>===|!==|//=|\*\*|&&|\|\||<>|=>|=<|->|:=|<<|>>|/\*|\+\+|--(?=\s*$)
        |[=!<>+\-*/%]=|//|[^ \t\r\n])
    )""",
    re.VERBOSE | re.DOTALL,
)
_LINE_BREAK = re.compile("[\r\n]")
_DIGITS = r"(?:0|[1-9](?:_?[0-9])*)"
_NUMBER = re.compile(rf"({_DIGITS})(\.[0-9]+)?([eE][+-]?[0-9]+)?")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPES = {"'": "'", "\\": "\\", "n": "\n"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

_KINDS = {
    **{word: word.upper() for word in KEYWORDS.split()},
    **dict.fromkeys(("true", "false"), "LITERAL"),
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), "COMPARE"),
    **dict.fromkeys(("*", "//", "%", "/"), "TIMES"),
    **dict.fromkeys(("+=", "-=", "*="), "COMPOUND"),
    **{"+": "PLUS", "-": "MINUS", "=": "EQUAL", ",": "COMMA", ".": "DOT", ":": "COLON"},
    **{"(": "LPAR", ")": "RPAR", "[": "LIST", "]": "RSQB", "{": "LBRACE", "}": "RBRACE"},
}
_FOREIGN = {
    "&&": "use 'and'",
    "&": "there are no bit operations: use 'and' for bools, + to join texts, or % 2 for a bit",
    "||": "use 'or'",
    "|": "there are no bit operations: use 'or' for bools, or keep flags in a list of bools",
    "!": "use 'not'",
    "~": "use 'not'",
    "**": "use pow(x, n)",
    "^": "there are no bit operations: use pow(x, n) for a power, or != for xor of two bools",
    "<<": "multiply by pow(2, n)",
    ">>": "use // pow(2, n)",
    "===": "use ==",
    "!==": "use !=",
    "<>": "use !=",
    "≠": "use !=",
    "=>": "use >=",
    "≥": "use >=",
    "=<": "use <=",
    "≤": "use <=",
    "÷": "use //",
    ":=": "write 'let x = 1'",
    "->": 'give a function\'s type in "returns"',
    "++": "write 'x += 1'",
    "--": "write 'x -= 1'",
    "/=": "write 'x = x // n'",
    "//=": "write 'x = x // n'",
    "%=": "write 'x = x % n'",
    "?": "write 'a if condition else b'",
    ";": "put each statement on its own line, with nothing after it",
    "/*": "a comment starts with #",
    "\\": "a line goes on in the next one while a bracket is open",
}


class Tokens:
    """A snippet's tokens. After a mistake it goes on, to learn where the brackets close."""

    def __init__(self) -> None:
        self.items: list[Token] = []
        self.open: list[Token] = []
        self.mistake: Mistake | None = None
        self.end = 0
        self.in_line = False
        self.asks = False

    def scan(self, text: str, base: int = 0, *, place: str = "expression") -> "Tokens":
        """Adds the tokens of `text`, an "expression", "line" or "hole" at offset `base`."""
        self.in_line = place == "line"
        for match in TOKEN.finditer(text.rstrip(" \t\r\n")):
            group = match.lastgroup or ""
            word, offset = match[group], base + match.start(group)
            if place == "line":
                self.refuse_break(match, base)
            if group == "comment":
                if place == "hole":
                    self.note(Mistake(offset, "a hole cannot hold a comment"))
                break
            self.end = base + match.end()
            try:
                self.add(group, word, offset)
            except Mistake as mistake:
                self.note(mistake)
        return self

    def refuse_break(self, match: re.Match[str], base: int) -> None:
        end = match.start("text") if match.lastgroup == "text" else match.end()
        if found := _LINE_BREAK.search(match.string, match.start(), end):
            hint = "make the block an array with one string for each line"
            self.note(Mistake(base + found.start(), "a line break inside a line", hint))

    def note(self, mistake: Mistake) -> None:
        self.mistake = self.mistake or mistake

    def add(self, group: str, word: str, offset: int) -> None:
        if group == "word":
            self.items.append(Token(_KINDS.get(word) or self.name_kind(word), word, offset))
        elif group == "unclosed":
            raise Mistake(offset, "this text is never closed", "end it with ' on the same line")
        elif word == "--" and self.open:  # Two signs, whose operand is on the next line.
            self.add_symbol("-", offset)
            self.add_symbol("-", offset + 1)
        elif group == "symbol":
            self.add_symbol(word, offset)
        else:
            (_check_number if group == "number" else _check_text)(word, offset)
            self.items.append(Token("LITERAL", word, offset))

    def name_kind(self, word: str) -> str:
        """`limit`, `ask` and `of` are keywords only where no name could stand."""
        items = self.items
        if not items or items[-1].type not in ("NAME", "LITERAL", "RPAR", "RSQB"):
            return "NAME"
        if items[-1] == "ask" and (len(items) == 1 or items[-2] == ":") and self.in_line:
            items[-1] = items[-1].update(type="_ASK")
            self.asks = True
        elif word == "of" and self.asks:
            return "_OF"
        elif word == "limit" and items[0] == "while":
            return "_LIMIT"
        return "NAME"

    def add_symbol(self, symbol: str, offset: int) -> None:
        if symbol not in _KINDS:
            self.note(_foreign(symbol, offset))
            symbol = (len(symbol) == 1 and ascii_lookalike(symbol)) or ""
            if symbol not in _KINDS:
                return
        token = Token(_KINDS[symbol], symbol, offset)
        self.items.append(token)
        if symbol in _CLOSERS:
            self.open.append(token)
            if len(self.open) > MAX_NESTING:
                raise too_deep(offset)
        elif symbol in ")]}":
            if not self.open:
                raise Mistake(offset, f"unexpected '{symbol}': no bracket is open", "delete it")
            opener = self.open.pop()
            if _CLOSERS[opener] != symbol:
                message = f"'{symbol}' does not match the open bracket '{opener}'"
                raise Mistake(offset, message, f"close it with '{_CLOSERS[opener]}'")

    def finish(self) -> list[Token]:
        """The tokens, if nothing was wrong with them."""
        if self.mistake:
            raise self.mistake
        if self.open:
            opener = self.open[-1]
            message = f"the bracket '{opener}' is never closed"
            raise Mistake(offset_of(opener), message, f"add '{_CLOSERS[opener]}'")
        return self.items


def offset_of(token: Token) -> int:
    return token.start_pos or 0


def literal_value(word: str) -> int | bool | str | float:
    if word[0] == "'":
        return _ESCAPE.sub(lambda escape: _ESCAPES[escape[1]], word[1:-1])
    if word in ("true", "false"):
        return word == "true"
    return int(word) if word.replace("_", "").isdecimal() else float(word)


def _check_number(word: str, offset: int) -> None:
    match = _NUMBER.fullmatch(word)
    if not match:
        hint = "write decimal digits, as in 12 or 1_000; a name starts with a letter"
        if word[0] == "0" and word.isdecimal():
            raise Mistake(offset, f"'{word}' has a leading zero", f"write {word.lstrip('0') or 0}")
        if ".." in word:
            hint = "write range(a, b)"
        elif "." in word:
            hint = "only perceived formulas have decimals, with digits on both sides of the point"
        raise Mistake(offset, f"'{word}' is not a number", hint)
    limit = float("inf") if match[2] or match[3] else MAX_INT + 1
    if float(word) >= limit:
        raise Mistake(offset, "this number is out of range", f"ints lie within ±{MAX_INT}")


def _check_text(word: str, offset: int) -> None:
    for escape in _ESCAPE.finditer(word):
        if escape[1] not in _ESCAPES:
            hint = "the only escapes are \\', \\\\ and \\n"
            raise Mistake(offset + escape.start(), f"unknown escape '{escape[0]}'", hint)


def _foreign(symbol: str, offset: int) -> Mistake:
    if symbol in _FOREIGN:
        return Mistake(offset, f"the language has no '{symbol}'", _FOREIGN[symbol])
    if symbol in '"`':
        return Mistake(offset, f"text cannot be quoted with {symbol}", "use single quotes: 'text'")
    if symbol in SMART_QUOTES:
        return Mistake(offset, f"a smart quote ({symbol})", "use straight single quotes: 'text'")
    message, hint = odd_character(symbol)
    if symbol == "_" or not symbol.isascii():
        hint = hint or "a name is an ASCII letter, then letters, digits or _; text goes in 'quotes'"
    return Mistake(offset, message, hint)
