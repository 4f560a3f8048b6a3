"""Single edits of an exported module's own text, which know nothing of the spec's edits."""

import ast
import copy
import re
import sys
import types

_SWAPS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_TWINS = {"min": "max", "max": "min"}
# A port is never asked for what these functions give.
_UNSEEN = re.compile(
    r"_|json_|policy_|no_choice_|text_|size_|seen_|why_not_|perceived_|ask_|(metrics|score|note)$"
)
_UNSEEN_PLACES = ("/invariants", "/metrics", "/policies", "/perceived", "/feedback")


def module_of(source):
    module = sys.modules["planted"] = types.ModuleType("planted")
    exec(compile(source, "planted", "exec"), vars(module))
    return module


def source_edits(source):
    """By kind: each edit's first and last node, and the text that takes their place."""
    build = next(it for it in ast.parse(source).body if getattr(it, "name", "") == "build")
    places = module_of(source).BLUEPRINT.places
    lines = {build.lineno + n for n, at in places.items() if not at.startswith(_UNSEEN_PLACES)}
    found = {}
    for part in build.body:
        is_rules = isinstance(part, ast.FunctionDef) and not _UNSEEN.match(part.name)
        is_column = isinstance(part, ast.AnnAssign) and isinstance(part.value, ast.List)
        for node in ast.walk(part) if is_rules or is_column else ():
            for kind, first, last, text in _edits(node):
                if is_column or {first.lineno, last.lineno} <= lines:
                    found.setdefault("cell" if is_column else kind, []).append((first, last, text))
    return found


def _changed(node, **parts):
    new = copy.copy(node)
    vars(new).update(parts)
    return ast.unparse(new) if isinstance(node, ast.stmt) else f"({ast.unparse(new)})"


def _edits(node):
    match node:
        case ast.Constant(value=bool(value)):
            yield "constant", node, node, str(not value)
        case ast.Constant(value=int(value)):
            yield from (("constant", node, node, f"({value + by})") for by in (1, -1))
        case ast.Compare(ops=[old]):
            for new in _SWAPS.get(type(old), ()):
                yield "comparison", node, node, _changed(node, ops=[new()])
        case ast.BinOp(left=ast.Constant(value=str())):
            pass
        case ast.BinOp(op=old) | ast.BoolOp(op=old) | ast.AugAssign(op=old):
            for new in _SWAPS.get(type(old), ()):
                yield "operator", node, node, _changed(node, op=new())
        case ast.Call(func=ast.Name(id=name)) if name in _TWINS:
            yield "operator", node.func, node.func, _TWINS[name]
        case ast.If(test=test):
            yield "condition", test, test, f"(not ({ast.unparse(test)}))"
            yield "condition", test, test, "True"
    body = getattr(node, "body", None)
    simple = [_is_simple(it) and it for it in body] if isinstance(body, list) else []
    for one, other in zip(simple, [*simple[1:], None], strict=False):
        if one and not isinstance(one, ast.AnnAssign):
            yield "statement", one, one, "pass"
        if one and other and not isinstance(one, ast.AnnAssign):
            yield (
                "order",
                one,
                other,
                f"{ast.unparse(other)}\n{' ' * one.col_offset}{ast.unparse(one)}",
            )


def _is_simple(statement):
    """The compiler's own temporaries and its clock are no part of the game."""
    kinds = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr)
    return isinstance(statement, kinds) and not re.match(r"_\d|next\(", ast.unparse(statement))


def with_edit(source, edit):
    """The new source, and its changed lines before and after."""
    first, last, text = edit
    lines = source.encode().split(b"\n")
    old = lines[first.lineno - 1 : last.end_lineno]
    new = old[0][: first.col_offset] + text.encode() + old[-1][last.end_col_offset :]
    lines[first.lineno - 1 : last.end_lineno] = [new]
    shown = (" ".join(it.decode().split()) for it in (b"\n".join(old), new))
    return b"\n".join(lines).decode(), " -> ".join(shown)
