"""What each piece of code may do, and what it does through everything that it uses."""

from typing import NamedTuple

from .._model.sections import Effects
from .._report import Report
from .._syntax.tree import Snippet
from .graph import cycle_through, use_order

CHANGES, EMITS, DRAWS, READS_STATE, READS_HIDDEN = Effects._fields[:5]
READS_OWN, READS_ME, DRAWS_POLICY, ASKS = Effects._fields[5:]
# Only the checker needs these two.
CHANGES_SHOWN, READS_MOVER = "changes_shown", "reads_mover"
IMPURE = frozenset({CHANGES, EMITS, DRAWS, DRAWS_POLICY})
SECRETS = (READS_HIDDEN, READS_OWN)

STANDS_ALONE_HINT = "make it a line of its own, or the whole right side: 'let x = ...'"
_LONGEST_PATH = 6
_ACTS = {
    CHANGES: "change state",
    EMITS: "emit",
    DRAWS: "draw",
    READS_STATE: "read state",
    READS_HIDDEN: "read hidden state",
    READS_ME: "read 'me'",
    READS_MOVER: "read 'mover'",
    DRAWS_POLICY: "draw from the 'policy' stream",
    ASKS: "ask",
    CHANGES_SHOWN: "change state that is not hidden",
}
_HINTS = {
    READS_ME: "no seat is 'me' here: name a seat, or go through them all with range",
    READS_MOVER: "'mover' is worked out from 'current'; keep whose turn it is in the state",
    DRAWS_POLICY: "only policies, and functions that only they call, may; use 'main' instead",
    ASKS: "ask in setup, a verb, a question or a rule",
    CHANGES_SHOWN: "every seat would notice; change only hidden and own fields",
}
_CONSTANT_KINDS = ("cell", "cells", "default", "start")


class Key(NamedTuple):
    """Something that code can use. `name` is as a designer would say it."""

    kind: str
    name: str


class Context(NamedTuple):
    """A kind of place in a spec, and the effects that code may not have there."""

    name: str
    forbids: frozenset[str] = frozenset()
    asks_legal: bool = False

    def without(self, *effects: str) -> "Context":
        return self._replace(forbids=self.forbids | {*effects})


FUNCTION = Context("a function")
BLOCK = Context("a block", frozenset({DRAWS_POLICY}))
CONSTANT = Context("a constant", IMPURE | {READS_STATE})
MIGRATION = Context("a migration", frozenset({DRAWS, DRAWS_POLICY, EMITS, ASKS, READS_ME}))
REDEAL = Context("'redeal'", frozenset({DRAWS_POLICY, EMITS, ASKS, CHANGES_SHOWN}))
POLICY = Context("a policy", IMPURE - {DRAWS_POLICY} | {READS_HIDDEN}, asks_legal=True)


def pure(name: str, *, asks_legal: bool = False) -> Context:
    return Context(name, IMPURE, asks_legal)


def seatless(name: str) -> Context:
    """A pure place that is no seat's, and so has no `me`."""
    return pure(name).without(READS_ME)


def shown(name: str, *, asks_legal: bool = False) -> Context:
    """A place whose result players see."""
    return Context(name, IMPURE | {READS_HIDDEN}, asks_legal)


class Site(NamedTuple):
    snippet: Snippet
    offset: int


class Use(NamedTuple):
    key: Key
    site: Site
    context: Context
    alone: bool


class Unit:
    """The effects of one function, derived value or other piece of code, and what it uses."""

    def __init__(self, *, public: bool = False) -> None:
        self.public = public
        self.uses: list[Use] = []
        # For each effect, what the code itself does to have it, or the thing it has it through.
        self.causes: dict[str, str | Key] = {}


class EffectGraph:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.units: dict[Key, Unit] = {}
        self.unnamed = Unit()
        self.order: list[Key] = []
        self.has_own = False

    def unit(self, key: Key, *, public: bool = False) -> Unit:
        if key not in self.units:
            self.units[key] = Unit(public=public)
        return self.units[key]

    def effects(self, key: Key) -> Effects:
        """Complete only after `resolve`."""
        causes = self.unit(key).causes.keys() & Effects._fields
        return Effects(
            **dict.fromkeys(causes | {DRAWS} if DRAWS_POLICY in causes else causes, True)
        )

    def note(self, unit: Unit, context: Context, effect: str, deed: str, site: Site) -> None:
        """Records what code does itself; `deed` is as "changes 'hp'"."""
        if effect in context.forbids:
            self._forbidden(context, effect, f"this {deed}", site)
        elif not (unit.public and effect in SECRETS):
            unit.causes.setdefault(effect, deed)

    def resolve(self) -> None:
        """Finds cycles, spreads effects to all users, and reports those that are not allowed."""
        edges = {key: [use.key for use in unit.uses] for key, unit in self.units.items()}
        for component in use_order(edges):
            self.order += component
            if len(component) > 1 or component[0] in edges[component[0]]:
                start = min(
                    component, key=lambda key: (key.kind in ("cells", "defaults"), key.name)
                )
                self._cycle(cycle_through(start, component, edges))
            for key in component:
                self._inherit(self.units[key])
        for unit in (*self.units.values(), self.unnamed):
            for use in unit.uses:
                self._judge(use)

    def _inherit(self, unit: Unit) -> None:
        for use in unit.uses:
            for effect in list(self._causes(use.key)):
                if effect not in use.context.forbids and not (unit.public and effect in SECRETS):
                    unit.causes.setdefault(effect, use.key)

    def _causes(self, key: Key) -> dict[str, str | Key]:
        return self.units[key].causes if key in self.units else {}

    def _judge(self, use: Use) -> None:
        causes = self._causes(use.key)
        for effect in _ACTS:
            if effect in causes and effect in use.context.forbids:
                self._forbidden(use.context, effect, self.explain(use.key, effect), use.site)
                return
        for effect in (CHANGES, EMITS):
            if effect in causes and not use.alone:
                message = f"this call must stand alone, since {self.explain(use.key, effect)}"
                self._error(use.site, message, STANDS_ALONE_HINT)
                return

    def explain(self, key: Key, effect: str) -> str:
        """As "'a' uses 'b', which changes 'hp'"."""
        words = f"the guard of '{key.name}'" if key.kind == "guard" else f"'{key.name}'"
        for _ in range(_LONGEST_PATH):
            cause = self.units[key].causes[effect]
            if isinstance(cause, str):
                return f"{words} {cause}"
            key = cause
            words += f" uses '{key.name}', which"
        return f"{words} goes on to {_ACTS[effect]}"

    def _forbidden(self, context: Context, effect: str, reason: str, site: Site) -> None:
        hint = "do it in a block (setup, a verb or a rule), and keep the result in state"
        if context is CONSTANT:
            hint = "a constant reads only params and tables; anything more belongs in setup"
        elif effect in _HINTS:
            hint = _HINTS[effect]
        elif effect == READS_HIDDEN:
            hint = 'show part of a secret through a derived value or function marked "public"'
            if self.has_own:
                hint += "; of an own field, a seat may read field[me], written just so"
        elif context is REDEAL:
            hint = "it only rearranges what is hidden"
        elif context is POLICY:
            hint = "a policy only chooses; it may draw from its own stream, as in policy.pick(xs)"
        elif context is MIGRATION:
            hint = "lifting a save must not disturb the run: use fixed values"
        elif CHANGES not in context.forbids:
            hint = "draw on an earlier line, into a 'let'"
        is_pure = effect in IMPURE and context.forbids - {READS_ME} == IMPURE
        purity = " must be pure, and" if is_pure else ""
        self._error(site, f"{context.name}{purity} may not {_ACTS[effect]}, but {reason}", hint)

    def _cycle(self, path: list[Key]) -> None:
        site = next(use.site for use in self.units[path[0]].uses if use.key == path[1])
        names = [key.name for key in path]
        if len(names) > 2 * _LONGEST_PATH:
            names[_LONGEST_PATH:-2] = ["..."]
        kinds = {key.kind for key in path}
        if kinds.isdisjoint(("function", "column", "policy")) or kinds & {*_CONSTANT_KINDS}:
            what, hint = "depends on itself", "compute one of these without the others"
        elif "policy" in kinds:
            what, hint = "hands over to itself", "let one of these policies choose an action"
        else:
            what, hint = (
                "is recursive",
                "functions may not recurse: use a loop, with a list of work",
            )
        self._error(site, f"'{names[0]}' {what}, in the cycle {' -> '.join(names)}", hint)

    def _error(self, site: Site, message: str, hint: str) -> None:
        at, index = site.snippet.place(site.offset)
        self.report.error(at, message, hint, index=index)
