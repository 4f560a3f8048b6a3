"""Has a running step tell the solver which rules fire, and whether a counter falls."""

from collections.abc import Collection
from typing import Any, TypeVar

from playspec.balance._exact.counters import added
from playspec.balance._exact.intrinsics import intrinsic, rewrite_owners
from playspec.spec._shared import CheckedSpec, Owner, code as c, rewrite, sections as s, types as t

_Firing = TypeVar("_Firing", s.Rule, s.Verb)


class CounterFell(Exception):
    """A counter that was taken never to fall did. The argument is its name."""


def with_rising(
    spec: CheckedSpec, owners: Collection[Owner], counters: Collection[str]
) -> CheckedSpec:
    """Each addition to one of these counters checks that it does not fall."""

    def change(node: Any) -> Any:
        match node:
            case c.Assign(at, c.StateRef(name=name) as target) if name in counters:
                addition = added(node)
                if addition and not (isinstance(addition[1], c.Literal) and addition[1].value == 1):
                    return _checked_addition(at, target, addition[1])
            case c.Expr():
                return node
        return None

    return rewrite_owners(spec, owners, lambda _, code: rewrite(code, change)) if counters else spec


def _checked_addition(at: str, counter: c.StateRef, amount: c.Expr) -> c.Statement:
    """The amount gets a line of its own, as it may be a call that has to stand alone."""
    local = c.LocalRef(t.INT, "_amount")
    checked = intrinsic(t.INT, "rising", c.Literal(t.TEXT, counter.name), local)
    body = (c.Let(at, local.name, t.INT, amount), c.Assign(at, counter, "+=", checked))
    return c.If(at, (c.Branch(at, c.Literal(t.BOOL, True), body),), ())


def with_firing_reports(spec: CheckedSpec) -> CheckedSpec:
    """Each rule, goal and question reports its pointer when it fires."""

    def report(at: str, result: c.Expr) -> c.Expr:
        return intrinsic(t.BOOL, "fire", c.Literal(t.TEXT, at), result)

    def reporting(it: _Firing) -> _Firing:
        return it.replace(body=(c.Perform(it.at, report(it.at, c.Literal(t.BOOL, True))), *it.body))

    rules = map(reporting, spec.rules)
    verbs = {name: reporting(it) if it.question else it for name, it in spec.verbs.items()}
    goals = [it.replace(won=it.won.replace(expr=report(it.at, it.won.expr))) for it in spec.goals]
    return spec.replace(rules=tuple(rules), goals=tuple(goals), verbs=verbs)


class Reports:
    """What the rewritten code calls."""

    def __init__(self) -> None:
        self.fired: set[str] = set()

    def rising(self, counter: str, amount: int) -> int:
        if amount < 0:
            raise CounterFell(counter)
        return amount

    def fire(self, at: str, result: bool) -> bool:
        self.fired.add(at)
        return result
