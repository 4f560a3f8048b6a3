"""Slips in how lines nest: a brace in the wrong place, `if` for `elif`, or the wrong jump."""

from collections.abc import Iterator
from typing import NamedTuple

from .._model import code as c
from .._spelling import lines_of
from .blocks import jumps, locals_in


class Nesting(NamedTuple):
    """`new` takes a statement's place and, if it `takes_next`, that of the next one too."""

    line: c.Statement | c.Branch
    """The one to show."""
    words: str
    """What follows "as if that line"."""
    new: c.Block
    takes_next: bool = False


def nestings(node: c.Statement, after: c.Statement | None) -> Iterator[Nesting]:
    """`after` is the next statement of the block."""
    match node:
        case c.Break():
            yield Nesting(node, "were `continue`", (c.Continue(node.at),))
        case c.Continue():
            yield Nesting(node, "were `break`", (c.Break(node.at),))
        case c.Assign() | c.Perform() | c.Emit():
            yield Nesting(node, "ran twice", (node, node))
        case c.If():
            yield from _chains(node, after)
        case c.While(body=body) if not jumps(body):
            once = c.If(node.at, (c.Branch(node.at, node.condition, body),), ())
            yield Nesting(node, "were an `if`", (once,))
    if isinstance(node, c.If | c.For | c.While):
        yield from _braces(node, after)


def _chains(node: c.If, after: c.Statement | None) -> Iterator[Nesting]:
    # Every path through a function that returns must still do so.
    if node.otherwise and isinstance(node.otherwise[-1], c.Return):
        return
    branches, otherwise = node.branches, node.otherwise
    for index, branch in enumerate(branches[1:], 1):
        parts = c.If(node.at, branches[:index], ()), c.If(branch.at, branches[index:], otherwise)
        yield Nesting(branch, "began a new `if`", parts)
    if otherwise and not any(isinstance(it, c.Let) for it in otherwise):
        yield Nesting(node, "ran its `else` every time", (node.replace(otherwise=()), *otherwise))
    if isinstance(after, c.If) and not otherwise and not jumps(after.otherwise):
        joined = c.If(node.at, (*branches, *after.branches), after.otherwise)
        yield Nesting(after, "were an `elif`", (joined,), takes_next=True)


def _braces(node: c.If | c.For | c.While, after: c.Statement | None) -> Iterator[Nesting]:
    """The last body ends a line too soon, or a line too late."""
    inner = node.branches[-1] if isinstance(node, c.If) else node
    is_else = isinstance(node, c.If) and bool(node.otherwise)
    body = node.otherwise if isinstance(node, c.If) and is_else else inner.body
    head = [it for it in lines_of((node,)) if not it.depth][-1].text.rstrip(":")
    declared = {it.name for it in c.walk(node) if isinstance(it, c.Let | c.For)}
    own = {*declared, *(it.index for it in c.walk(node) if isinstance(it, c.For))}

    def holding(lines: c.Block) -> c.Statement:
        if not isinstance(node, c.If):
            return node.replace(body=lines)
        if is_else:
            return node.replace(otherwise=lines)
        return node.replace(branches=(*node.branches[:-1], inner.replace(body=lines)))

    def can_move(line: c.Statement) -> bool:
        return not (isinstance(line, c.Let) or jumps(line) or locals_in(line) & own)

    if body[1:] and can_move(body[-1]):
        yield Nesting(body[-1], f"stood outside `{head}`", (holding(body[:-1]), body[-1]))
    if after and can_move(after) and not jumps(body[-1]):
        yield Nesting(after, f"stood inside `{head}`", (holding((*body, after)),), takes_next=True)
