"""Matches checked arguments against the forms of a built-in, a draw or a list method."""

from collections.abc import Sequence

from .._hints import plural
from .._model import code as c
from .._model.types import REAL, ListType, RowType, Type
from .._syntax.tree import Syntax
from .inference import (
    BASIC_TYPES,
    BROKEN,
    BROKEN_EXPR,
    UNDECIDED,
    conversion_hint,
    is_open,
    is_undecided,
    list_of,
    settled,
    spelled,
    unify,
)
from .operators import widened
from .scope import Scope
from .signatures import BUILTINS, Form


def builtin_call(scope: Scope, node: Syntax, args: list[c.Expr]) -> c.Expr:
    name, builtin = node.text, BUILTINS[node.text]
    forms = builtin.forms
    if builtin.takes_more and len(args) > 2:
        forms = [Form([str(n + 1) for n in range(len(args))], ["int"] * len(args), "int")]
    if scope.reals and builtin.real_forms:
        forms, args = builtin.real_forms, [*map(widened, args)]
    elif builtin.takes_reals and any(arg.type is REAL for arg in args):
        forms = [_on_reals(form) for form in forms]
        args = [*map(widened, args)]
    item, returns, fitted = match_form(scope, node, node.parts, args, forms)
    if builtin.items and not (is_open(item) or isinstance(item, RowType)):
        allowed, wording, hint = builtin.items
        if item not in allowed:
            message = f"'{name}' takes {wording}, but this is {spelled(args[0].type)}"
            return scope.error(node.parts[0].start, message, hint)
    if returns is BROKEN or returns is None:
        return BROKEN_EXPR
    return c.BuiltinCall(scope.shallow(returns, node), name, fitted)


def _on_reals(form: Form) -> Form:
    return Form(form.names, ["real" if kind == "int" else kind for kind in form.types], "real")


def match_form(
    scope: Scope,
    node: Syntax,
    nodes: Sequence[Syntax],
    args: list[c.Expr],
    forms: list[Form],
    item: Type = UNDECIDED,
) -> tuple[Type, Type | None, tuple[c.Expr, ...]]:
    """What `T` turns out to be, the type of the result if there is one, and the arguments."""
    form = next((form for form in forms if len(form.types) == len(args)), None)
    if form is None:
        _wrong_count(scope, node, forms, len(args))
        return BROKEN, BROKEN, ()
    for name, pattern, arg, arg_node in zip(form.names, form.types, args, nodes, strict=True):
        wanted = _type_of(pattern, item)
        both = None if arg.type is REAL and pattern != "real" else unify(arg.type, wanted)
        if both is None:
            wording = spelled(wanted)
            if "T" in pattern and item is UNDECIDED:
                wording = "a list" if pattern == "[T]" else "anything but a real"
            message = f"'{name}' of {_usage(node.text, form)} must be {wording}"
            hint = None if is_undecided(wanted) else conversion_hint(arg.type, wanted)
            scope.error(arg_node.start, f"{message}, but this is {spelled(arg.type)}", hint)
            return BROKEN, BROKEN, ()
        if "T" in pattern:
            item = both.item if pattern == "[T]" and isinstance(both, ListType) else both
    fitted = (settled(arg, _type_of(p, item)) for p, arg in zip(form.types, args, strict=True))
    returns = _type_of(form.returns, item) if form.returns else None
    if returns and scope.reals and any(arg.type is BROKEN for arg in args):
        returns = BROKEN
    return item, returns, tuple(fitted)


def _type_of(pattern: str, item: Type) -> Type:
    if pattern[0] == "[":
        return list_of(_type_of(pattern[1:-1], item))
    return item if pattern == "T" else BASIC_TYPES.get(pattern, REAL)


def _usage(name: str, form: Form) -> str:
    return f"{name}({', '.join(form.names[:4])})"


def _wrong_count(scope: Scope, node: Syntax, forms: list[Form], given: int) -> None:
    counts = [len(form.types) for form in forms]
    wanted = "".join(f"{count} or " for count in counts[:-1]) + plural(counts[-1], "argument")
    hint = "write " + " or ".join(_usage(node.text, form) for form in forms)
    if node.text == "pop":
        hint += "; to remove by position, use take(i)"
    scope.error(node.offset, f"'{node.text}' takes {wanted}, but is given {given}", hint)
