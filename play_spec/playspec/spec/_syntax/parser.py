"""Parses tokens with the Lark grammar, building `Syntax` nodes as it goes."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from .._limits import MAX_NESTING
from .diagnosis import diagnose
from .tokens import Tokens, offset_of
from .tree import Kind, Mistake, Syntax, too_deep

_STARTS = ["line", "expression", "loop", "declaration", "typed"]
_Parts = list[Any]


def parse(tokens: Tokens, start: str) -> Syntax:
    """The tree of the grammar's rule `start`. Raises Mistake."""
    items = tokens.finish()
    if start == "expression" and len(items) == 1 and items[0].type in ("NAME", "LITERAL"):
        return _node("name" if items[0].type == "NAME" else "literal", items[0])
    parser: Any = _parser()
    try:
        tree: Syntax = parser.parse(items, start=start)
    except UnexpectedToken as error:
        raise diagnose(tokens, error.token, error.expected, start) from None
    return tree


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer=_Scanned, start=_STARTS, transformer=_Builder())


class _Scanned(Lexer):
    """Hands Lark the tokens that are already cut."""

    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


def _node(kind: Kind, token: Token, parts: _Parts | None = None, rise: int = 0) -> Syntax:
    present = [part for part in parts if part is not None] if parts else ()
    return Syntax(kind, offset_of(token), token.value, present, rise)


def _group(kind: Kind, parts: _Parts, text: str = "") -> Syntax:
    nodes = [
        _node("operator", part) if isinstance(part, Token) else part
        for part in parts
        if part is not None
    ]
    return Syntax(kind, nodes[0].offset if nodes else 0, text, nodes)


def _recast(node: Syntax, kind: Kind, wanted: str) -> Syntax:
    """`name` or `name(args)`, as what follows a keyword."""
    if node.kind not in ("name", "call"):
        raise Mistake(node.start, f"expected {wanted}")
    return Syntax(kind, node.offset, node.text, node.parts)


class _Builder(Transformer[Token, Syntax]):
    """One method for each rule of the grammar."""

    def compound(self, parts: _Parts) -> Syntax:
        return _node(parts[0].value, parts[0], parts[1:])

    def let(self, parts: _Parts) -> Syntax:
        return _node("let", parts[0], parts[1:])

    def assign(self, parts: _Parts) -> Syntax:
        return _group("assign", parts[::2], parts[1].value)

    def perform(self, parts: _Parts) -> Syntax:
        return _group("perform", parts)

    def jump(self, parts: _Parts) -> Syntax:
        return _node("jump", parts[0])

    def return_line(self, parts: _Parts) -> Syntax:
        return _node("return", parts[0], parts[1:])

    def emit(self, parts: _Parts) -> Syntax:
        return _recast(parts[0], "emit", "an event, as in 'emit hit(3)'")

    def ask(self, parts: _Parts) -> Syntax:
        question = _recast(parts[0], "call", "a question, as in 'ask discard(2)'")
        return _group("ask", [question, parts[1]], question.text)

    def choose(self, parts: _Parts) -> Syntax:
        kind: Kind = "choose_bare" if parts[0].kind == "name" else "choose"
        return _recast(parts[0], kind, "an action or a policy, as in 'choose play(0)'")

    def loop(self, parts: _Parts) -> Syntax:
        names = [_node("name", name) for name in parts[:2] if name is not None]
        return _group("loop", [*names, parts[2]])

    for_clause = loop

    def if_clause(self, parts: _Parts) -> Syntax:
        return _group("filter", parts)

    def declaration(self, parts: _Parts) -> Syntax:
        return _node("typed", parts[0], parts[1].parts)

    def typed(self, parts: _Parts) -> Syntax:
        return _group("typed", parts)

    def list_type(self, parts: _Parts) -> Syntax:
        return _node("list_type", parts[0], parts[1:])

    def map_type(self, parts: _Parts) -> Syntax:
        return _node("map_type", parts[0], parts[1:])

    def expression(self, parts: _Parts) -> Syntax:
        return _group("conditional", parts)

    def disjunction(self, parts: _Parts) -> Syntax:
        return _group("logic", parts, "or")

    def conjunction(self, parts: _Parts) -> Syntax:
        return _group("logic", parts, "and")

    def prefix(self, parts: _Parts) -> Syntax:
        return _node("prefix", parts[0], parts[1:], rise=1)

    def comparison(self, parts: _Parts) -> Syntax:
        return _group("comparison", parts)

    def comparator(self, parts: _Parts) -> Syntax:
        return Syntax("operator", offset_of(parts[0]), " ".join(parts))

    def sum(self, parts: _Parts) -> Syntax:
        return _group("sum", parts)

    def product(self, parts: _Parts) -> Syntax:
        return _group("product", parts)

    def name(self, parts: _Parts) -> Syntax:
        return _node("name", parts[0])

    def literal(self, parts: _Parts) -> Syntax:
        return _node("literal", parts[0])

    def call(self, parts: _Parts) -> Syntax:
        callee, args = parts
        if callee.kind == "name":
            return Syntax("call", callee.offset, callee.text, args)
        if callee.kind == "attribute":
            return Syntax("method", callee.offset, callee.text, [*callee.parts, *args], rise=1)
        hint = "only a name or x.name can be called; to multiply, write *"
        raise Mistake(callee.start, "this is followed by '(', but is not a function", hint)

    def attribute(self, parts: _Parts) -> Syntax:
        return _node("attribute", parts[1], parts[:1], rise=1)

    def index(self, parts: _Parts) -> Syntax:
        return _node("index", parts[1], [parts[0], parts[2]], rise=1)

    def list_literal(self, parts: _Parts) -> Syntax:
        return _node("list", parts[0], parts[1:])

    def comprehension(self, parts: _Parts) -> Syntax:
        node = _node("comprehension", parts[0], parts[1:])
        node.height += [part.kind for part in node.parts].count("loop") - 1
        if node.height > MAX_NESTING:
            raise too_deep(node.offset)
        return node

    def arguments(self, parts: _Parts) -> _Parts:
        return parts

    def named(self, parts: _Parts) -> Syntax:
        return _node("named", parts[0], parts[1:])
