"""What each piece of code may do, and what it does through everything that it uses."""

from typing import NamedTuple

from .._model.sections import Effects
from .._report import Report
from .._syntax.tree import Snippet
from .graph import cycle_through, use_order

CHANGES, EMITS, DRAWS, READS_STATE, READS_HIDDEN = Effects._fields
IMPURE = frozenset({CHANGES, EMITS, DRAWS})

STANDS_ALONE_HINT = "make it a line of its own, or the whole right side: 'let x = ...'"
_LONGEST_PATH = 6
_ACTS = {
    CHANGES: "change state",
    EMITS: "emit",
    DRAWS: "draw",
    READS_STATE: "read state",
    READS_HIDDEN: "read hidden state",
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


BLOCK = Context("a block")
CONSTANT = Context("a constant", IMPURE | {READS_STATE})
MIGRATION = Context("a migration", frozenset({DRAWS, EMITS}))
POLICY = Context("a policy", IMPURE | {READS_HIDDEN}, asks_legal=True)


def pure(name: str, *, asks_legal: bool = False) -> Context:
    return Context(name, IMPURE, asks_legal)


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

    def unit(self, key: Key, *, public: bool = False) -> Unit:
        if key not in self.units:
            self.units[key] = Unit(public=public)
        return self.units[key]

    def effects(self, key: Key) -> Effects:
        """Complete only after `resolve`."""
        return Effects(**dict.fromkeys(self.unit(key).causes, True))

    def note(self, unit: Unit, context: Context, effect: str, deed: str, site: Site) -> None:
        """Records what code does itself; `deed` is as "changes 'hp'"."""
        if effect in context.forbids:
            self._forbidden(context, effect, f"this {deed}", site)
        elif not (unit.public and effect == READS_HIDDEN):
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
                if effect not in use.context.forbids and not (
                    unit.public and effect == READS_HIDDEN
                ):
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
        elif effect == READS_HIDDEN:
            hint = 'show part of a secret through a derived value or function marked "public"'
        elif context is POLICY:
            hint = "a policy only chooses; it may draw from its own stream, as in policy.pick(xs)"
        elif context is MIGRATION:
            hint = "lifting a save must not disturb the run: use fixed values"
        elif CHANGES not in context.forbids:
            hint = "draw on an earlier line, into a 'let'"
        purity = " must be pure, and" if context.forbids == IMPURE else ""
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
