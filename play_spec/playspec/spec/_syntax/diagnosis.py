"""Says what the writer probably meant, when the parser meets a token that cannot come next."""

from collections.abc import Collection

from lark import Token

from .._hints import did_you_mean
from .tokens import KEYWORDS, RESERVED, Tokens, offset_of
from .tree import Mistake

_HEADERS = ("if", "elif", "else", "for", "while")
_SHAPES = {
    "loop": "write 'name in list', as in 'slot in range(len(hand))'",
    "declaration": "write 'name: type', as in 'amount: int'",
    "typed": "write 'type' or 'type = value', as in 'int = 3', '[Card]' or '{Card: int}'",
}
_FOREIGN_STATEMENTS = {
    **dict.fromkeys(("var", "const", "local", "int", "bool", "text"), "write 'let name = value'"),
    **dict.fromkeys(("def", "function", "fn", "func"), 'define it in the "functions" section'),
    **dict.fromkeys(("elseif", "elsif"), "write 'elif'"),
    **dict.fromkeys(("match", "switch", "case"), "use 'if' and 'elif'"),
    "del": "use xs.take(i) or xs.remove(x)",
    "assert": 'state it in the "invariants" section',
    "foreach": "write 'for x in xs:'",
}
_FOREIGN_WORDS = {
    "is": "compare with == or !=",
    "then": "end the condition with ':'",
    "do": "end the line with ':'",
    "of": "write 'for x in xs'",
    "mod": "use %",
    "div": "use //",
    "xor": "use !=",
}


def diagnose(tokens: Tokens, found: Token, expected: Collection[str], start: str) -> Mistake:
    items = tokens.items
    if not items:
        wanted = "an expression" if start == "expression" else "a declaration"
        return Mistake(0, f"this is empty, but {wanted} is needed", _SHAPES.get(start))
    if start == "line" and (mistake := _statement_mistake(items, found, expected, tokens.end)):
        return mistake
    if found.type == "$END":
        message = f"unexpected end after '{items[-1]}'"
        return Mistake(tokens.end, message, _hint_at_end(items, expected, start))
    position = next(index for index, token in enumerate(items) if token is found)
    offset = offset_of(found)
    if found in RESERVED and "NAME" in expected and _used_as_name(items, position, expected):
        return Mistake(offset, f"'{found}' is a reserved word", "choose another name")
    hint = _hint(items, position, expected, start)
    if start in _SHAPES and (hint is None or "EQUAL" not in [t.type for t in items[:position]]):
        hint = _SHAPES[start] if start != "loop" or position < 3 else hint
    return Mistake(offset, f"unexpected '{found}'", hint)


def _used_as_name(items: list[Token], position: int, expected: Collection[str]) -> bool:
    following = items[position + 1].type if position + 1 < len(items) else ""
    return "LITERAL" not in expected or (position == 0 and following in ("EQUAL", "COMPOUND"))


def _statement_mistake(
    items: list[Token], found: Token, expected: Collection[str], end: int
) -> Mistake | None:
    first, at_end = items[0], found.type == "$END"
    offset = end if at_end else offset_of(found)
    kinds = [token.type for token in items]
    if first == "//":
        return Mistake(offset, "'//' divides, and cannot start a line", "a comment starts with #")
    if kinds[:2] == ["ELSE", "IF"]:
        return Mistake(offset_of(first), "the language has no 'else if'", "write 'elif'")
    if first == "while" and "_LIMIT" not in kinds and (at_end or found == ":"):
        return Mistake(offset, "'while' needs a limit", "write 'while condition limit 100:'")
    if first in _HEADERS and "COLON" not in kinds and (at_end or found in ("{", "return", "emit")):
        hint = "end it with ':', and indent the lines that belong to it"
        return Mistake(offset, f"this '{first}' lacks its ':'", hint)
    if found in _HEADERS and not at_end and "RETURN" in expected:
        hint = "put it on a line of its own, indented"
        return Mistake(offset, f"'{found}' cannot follow ':' on the same line", hint)
    if first == "let" and at_end and "EQUAL" not in kinds:
        return Mistake(offset, "'let' needs a value", "write 'let name = value'")
    if first.type == "NAME" and len(items) > 1:
        if found is items[1] and found == ":":
            return Mistake(offset, "unexpected ':'", f"to make a local, write 'let {first}: ...'")
        meant = _FOREIGN_STATEMENTS.get(first) or did_you_mean(first, KEYWORDS.split())
        if meant and found is items[1]:
            return Mistake(offset_of(first), f"'{first}' does not start a statement", meant)
    return None


def _hint_at_end(items: list[Token], expected: Collection[str], start: str) -> str | None:
    if "LITERAL" in expected:
        return "write per cent as a plain int" if items[-1] == "%" else "a value must follow"
    if "ELSE" in expected:
        return "write 'a if condition else b'"
    return _SHAPES.get(start)


def _hint(items: list[Token], position: int, expected: Collection[str], start: str) -> str | None:
    found, before = items[position], items[:position]
    brackets = _open_brackets(before)
    inside = brackets[-1] if brackets else ""
    match found.value:
        case word if "lambda" in before or word == "lambda":
            return (
                "there are no lambdas: use a comprehension, as in sort_by(xs, [x.hp for x in xs])"
            )
        case ":" if inside == "[":
            return "there are no slices: use slice(xs, a, b)"
        case ":" if inside == "(":
            return "give a record's fields as name=value"
        case "=" | "+=" | "-=" | "*=" if start != "line":
            return "compare with ==; only a line of a block can assign"
        case "=" if "=" in before and not inside:
            return "assign one target a line, or compare with =="
        case "=":
            return "compare with =="
        case "for" if inside == "(":
            return "put the comprehension in square brackets, as in sum([x for x in xs])"
        case "{":
            return "there are no map literals: declare a '{Table: type}' and assign its entries"
        case "," if "LITERAL" not in expected:
            return "there are no tuples: use a list, a record, or one line for each value"
        case "+":
            return "there is no unary +"
        case "not":
            return "put it in parentheses: (not x)"
        case word if word in _FOREIGN_WORDS:
            return _FOREIGN_WORDS[word]
        case word if word.lower() in ("and", "or", "in", "if", "else") and word != word.lower():
            return f"write '{word.lower()}'"
        case word if word in RESERVED and position == 0 and start == "expression":
            return "an expression is needed here, not a statement"
    if "ELSE" in expected and "IF" not in expected:
        return "write 'a if condition else b'"
    if "LITERAL" in expected:
        return "a value is missing before it"
    if found.startswith("'") and before[-1:] == ["f"]:
        return "there are no f-strings: join texts, as in 'hp ' + text(hp)"
    if found.type == "NAME" and before[-2:-1] == ["//"]:
        return "a comment starts with #, since // divides; or an operator is missing before it"
    if found.type in ("NAME", "LITERAL"):
        return "an operator or a comma is missing before it"
    return None


def _open_brackets(items: list[Token]) -> list[str]:
    brackets: list[str] = []
    for token in items:
        if token.type in ("LPAR", "LIST", "LBRACE"):
            brackets.append(token.value)
        elif token.type in ("RPAR", "RSQB", "RBRACE"):
            brackets.pop()
    return brackets
