"""Code that stands outside blocks: expressions, templates, actions and loops."""

import re
from collections.abc import Mapping
from typing import Any

from .._model import code as c
from .._model.types import Type
from .._syntax.blocks import report_mistake
from .._syntax.parser import parse
from .._syntax.tokens import Tokens
from .._syntax.tree import Mistake, Snippet, Syntax
from .calls import verb_arguments
from .expressions import infer, literal, loop_clause
from .inference import BROKEN_EXPR
from .scope import Scope

_BRACES = re.compile(r"\{\{|\}\}|\{(?!\})")
_IN_A_HOLE = re.compile(r"[{}]|'(?:[^'\\]++|\\.)*+'?", re.DOTALL)


def source_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def parse_expression(scope: Scope, value: Any, at: str) -> Syntax | None:
    """A JSON integer or boolean will do for an expression."""
    scope.snippet = Snippet(at)
    return None if value is None else scope.world.parse(source_text(value), at, "expression")


def formula(
    scope: Scope, value: Any, at: str, wanted: Type | None = None, what: str = "this"
) -> c.Formula:
    if isinstance(value, int):
        scope.snippet = Snippet(at)
        node = Syntax("literal", 0)
        expr = scope.placed(literal(value), node)
    elif parsed := parse_expression(scope, value, at):
        expr, node = infer(scope, parsed), parsed
    else:
        return c.Formula(BROKEN_EXPR, at, "")
    return c.Formula(
        scope.fit(expr, wanted, node, what) if wanted else expr, at, source_text(value)
    )


def optional(
    scope: Scope, owner: Mapping[str, Any], key: str, at: str, wanted: Type | None
) -> c.Formula | None:
    """The formula under `key` of the object at `at`, if it has one."""
    return formula(scope, owner[key], f"{at}/{key}", wanted, f"'{key}'") if key in owner else None


def perceived_name(scope: Scope, name: str) -> c.Expr | None:
    """A perceived value, where the view shows one whole."""
    world = scope.world
    if name in world.perceived and name not in world.kinds and name not in scope.locals:
        return c.PerceivedRef(world.perceived[name], name)
    return None


def template(scope: Scope, text: str | None, at: str, *, in_view: bool = False) -> c.Template:
    scope.snippet = Snippet(at)
    text = text or ""
    parts: list[str | c.Expr] = []
    plain: list[str] = []
    never_closed: set[int] = set()
    position = 0
    while brace := _BRACES.search(text, position):
        plain.append(text[position : brace.start()])
        position = brace.end()
        end = _hole_end(text, position, never_closed) if brace[0] == "{" else None
        if end is None:
            plain.append(brace[0][0])
        else:
            parts += ["".join(plain), _hole(scope, text[position:end], position, in_view)]
            plain, position = [], end + 1
    parts.append("".join(plain) + text[position:])
    return c.Template(tuple(part for part in parts if part != ""), at)


def _hole_end(text: str, start: int, never_closed: set[int]) -> int | None:
    """The first `}` outside a text literal. Noting failures keeps the search linear."""
    starts = [start]
    for mark in () if start in never_closed else _IN_A_HOLE.finditer(text, start):
        if mark[0] == "}":
            return mark.start()
        if mark[0] == "{":
            if mark.end() in never_closed:
                break
            starts.append(mark.end())
    never_closed.update(starts)
    return None


def _hole(scope: Scope, text: str, offset: int, in_view: bool) -> c.Expr:
    try:
        node = parse(Tokens().scan(text, offset, place="hole"), "expression")
    except Mistake as mistake:
        mistake.offset = max(mistake.offset, offset)
        mistake.hint = mistake.hint or "{...} holds an expression; write {{ and }} for braces"
        report_mistake(scope.world.report, scope.snippet, mistake)
        return BROKEN_EXPR
    return shown_value(scope, node) if in_view else infer(scope, node)


def shown_value(scope: Scope, node: Syntax) -> c.Expr:
    perceived = node.kind == "name" and perceived_name(scope, node.text)
    return scope.placed(perceived, node) if perceived else infer(scope, node)


def call_shaped(scope: Scope, text: str | None, at: str, example: str) -> Syntax | None:
    """`name(args)`, or a bare name."""
    node = parse_expression(scope, text, at)
    if node and node.kind not in ("call", "name"):
        scope.error(node.start, f"expected {example}")
        return None
    return node


def action(scope: Scope, text: str | None, at: str) -> c.Action:
    node = call_shaped(scope, text, at, "an action, such as play(0)")
    args = verb_arguments(scope, node) if node else ()
    made = c.Action(node.text if node else "", args, at, text or "")
    return scope.placed(made, node) if node else made


def loop(
    scope: Scope, text: str | None, at: str, role: str = "loop variable"
) -> c.ForClause | None:
    """Checks `x in xs` and declares its variables. None if it was reported."""
    scope.snippet = Snippet(at)
    node = scope.world.parse(text, at, "loop")
    scope.whole &= node is not None
    return loop_clause(scope, node, role) if node else None
