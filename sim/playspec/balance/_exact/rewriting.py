"""Changes to the checked model. The new code calls the extra methods of `BranchingStream`."""

from collections.abc import Callable, Collection
from typing import Any, TypeAlias

from playspec.balance._exact.cards import holds_cards
from playspec.balance._exact.counters import added
from playspec.balance._exact.ordering import PEEKS, Ordering
from playspec.balance._exact.uses import SETUP, Owner, Uses
from playspec.spec._limits import deep_recursion
from playspec.spec._model import code as c
from playspec.spec._model import types as t
from playspec.spec._model.frozen import Frozen
from playspec.spec._model.spec import CheckedSpec

Rewrite: TypeAlias = Callable[[Owner, Any], Any]


def hook(type_: t.Type, method: str, *args: c.Expr) -> c.Draw:
    return c.Draw(type_, "main", method, args)


def descend(node: Any, change: Callable[[Any], Any]) -> Any:
    """The node, with `change` applied to each of its parts."""
    if isinstance(node, tuple):
        return tuple([change(it) for it in node])
    if isinstance(node, Frozen) and not isinstance(node, t.Type):
        return type(node)(*[change(it) for it in node.field_values()])
    return node


def rewritten(spec: CheckedSpec, owners: Collection[Owner], rewrite: Rewrite) -> CheckedSpec:
    """The spec with each of these owners' code passed through `rewrite`."""

    def one(section: str, name: str, code: Any) -> Any:
        return rewrite((section, name), code) if (section, name) in owners else code

    def each(section: str, items: Any) -> dict[str, Any]:
        return {name: one(section, name, it) for name, it in items.items()}

    with deep_recursion():
        guarded = {k: one("/guards", k, it.replace(body=())) for k, it in spec.verbs.items()}
        return spec.replace(
            setup=one(*SETUP, spec.setup),
            verbs={
                name: guarded[name].replace(body=one("/verbs", name, verb.body))
                for name, verb in spec.verbs.items()
            },
            rules=tuple(one("/rules", it.id, it) for it in spec.rules),
            goals=tuple(one("/goals", it.id, it) for it in spec.goals),
            targets=tuple(one("/until", it.id, it) for it in spec.targets),
            tables={
                k: it.replace(functions=each(k, it.functions)) for k, it in spec.tables.items()
            },
            functions=each("", spec.functions),
            derived=each("", spec.derived),
            resources=each("/resources", spec.resources),
            invariants=each("/invariants", spec.invariants),
            policies=each("/policies", spec.policies),
            metrics=each("/metrics", spec.metrics),
        )


def with_lazy_decks(spec: CheckedSpec, uses: Uses, ordering: Ordering) -> CheckedSpec:
    if not uses.shuffles:
        return spec
    return rewritten(
        spec, uses.code, lambda owner, code: _LazyDecks(spec, owner, ordering).change(code)
    )


class _LazyDecks:
    def __init__(self, spec: CheckedSpec, owner: Owner, ordering: Ordering) -> None:
        self._spec = spec
        self._owner = owner
        self._decks = ordering.decks
        self._is_hand = ordering.is_hand

    def _is_deck(self, node: object) -> bool:
        if isinstance(node, c.LocalRef):
            return (self._owner, node.name) in self._decks
        return isinstance(node, c.StateRef) and (None, node.name) in self._decks

    def _lazy(self, node: c.Expr) -> c.Expr | None:
        """A deck itself, or a shuffle that can stay undecided."""
        if (
            isinstance(node, c.Draw)
            and node.method == "shuffle"
            and holds_cards(self._spec, node.type)
        ):
            return hook(node.type, "lazy_shuffle", *self.change(node.args))
        return node if self._is_deck(node) else None

    def _stored(self, value: c.Expr) -> Any:
        return (isinstance(value, c.Draw) and self._lazy(value)) or self.change(value)

    def change(self, node: Any) -> Any:
        match node:
            case c.Let(name=name, value=value) if (self._owner, name) in self._decks:
                return node.replace(value=self._stored(value))
            case c.Assign(_, target, "=", c.BuiltinCall(type_, "slice", [cut, *ends])) if (
                self._is_deck(target) and cut == target
            ):
                return node.replace(value=hook(type_, "lazy_cut", cut, *self.change(tuple(ends))))
            case c.Assign(_, target, operator, value) if self._is_deck(target):
                return node.replace(value=(self._stored if operator == "=" else self.change)(value))
            case c.ListMethod(_, target, method, args) if self._is_deck(target):
                if method not in ("pop", "take"):
                    return node.replace(args=self.change(args))
                place = hook(t.INT, "reveal" if args else "reveal_last", target, *self.change(args))
                return node.replace(method="take", args=(place,))
            case c.Draw(type_, _, "bag", [store, items]) if self._is_deck(store):
                return hook(type_, "lazy_bag", self.change(items), store)
            case c.BuiltinCall(_, "len", [items]) if self._is_deck(items):
                return node
            case c.ItemOf(type_, items, index) if deck := self._lazy(items):
                return hook(type_, "lazy_item", deck, self.change(index))
            case c.BuiltinCall(type_, name, args) if name in PEEKS:
                if deck := self._lazy(args[0]):
                    method = "lazy_hand" if self._is_hand(node) else f"lazy_{name}"
                    return hook(type_, method, deck, *self.change(args[1:]))
            case c.Expr() if self._is_deck(node):
                return hook(node.type, "in_any_order", node)
        return descend(node, self.change)


def with_rising(spec: CheckedSpec, uses: Uses, counters: Collection[str]) -> CheckedSpec:
    """Each addition to one of these counters checks that it does not fall."""

    def change(node: Any) -> Any:
        match node:
            case c.Assign(at, c.StateRef(name=name) as target) if name in counters:
                addition = added(node)
                if addition and not (isinstance(addition[1], c.Literal) and addition[1].value == 1):
                    return _checked_addition(at, target, addition[1])
            case c.Expr():
                return node
        return descend(node, change)

    return rewritten(spec, uses.after_setup, lambda _, code: change(code)) if counters else spec


def _checked_addition(at: str, counter: c.StateRef, amount: c.Expr) -> c.Statement:
    """The amount gets a line of its own, as it may be a call that has to stand alone."""
    local = c.LocalRef(t.INT, "_amount")
    checked = hook(t.INT, "rising", c.Literal(t.TEXT, counter.name), local)
    body = (c.Let(at, local.name, t.INT, amount), c.Assign(at, counter, "+=", checked))
    return c.If(at, (c.Branch(at, c.Literal(t.BOOL, True), body),), ())


def with_firing_reports(spec: CheckedSpec) -> CheckedSpec:
    """Each rule that fires, and each goal that is reached, reports its pointer."""

    def report(at: str, result: c.Expr) -> c.Draw:
        return hook(t.BOOL, "fire", c.Literal(t.TEXT, at), result)

    fired = c.Literal(t.BOOL, True)
    rules = [
        it.replace(body=(c.Perform(it.at, report(it.at, fired)), *it.body)) for it in spec.rules
    ]
    goals = [it.replace(won=it.won.replace(expr=report(it.at, it.won.expr))) for it in spec.goals]
    return spec.replace(rules=tuple(rules), goals=tuple(goals))
