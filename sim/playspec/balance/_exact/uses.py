"""Where the code that can run uses each name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from playspec.sim._compiler.analysis import routine_called
from playspec.spec._model import code as c
from playspec.spec._model import types as t
from playspec.spec._model.frozen import Frozen
from playspec.spec._model.spec import CheckedSpec

Owner: TypeAlias = tuple[str, str]
"""A routine as the compiler names it, or a section (with a leading `/`) and a name in it."""

SETUP: Owner = ("/setup", "")


class Site(NamedTuple):
    node: Frozen
    parent: "Site | None"
    owner: Owner

    @property
    def outer(self) -> Frozen | None:
        return self.parent.node if self.parent else None


def routine_code(spec: CheckedSpec, routine: Owner) -> object:
    table, name = routine
    if table:
        return spec.tables[table].functions[name].bodies
    return spec.derived[name].value if name in spec.derived else spec.functions[name].body


def _roots(spec: CheckedSpec) -> Iterator[tuple[Owner, object]]:
    yield SETUP, spec.setup
    for name, verb in spec.verbs.items():
        yield ("/verbs", name), verb.body
        yield ("/guards", name), (verb.args, verb.when, tuple(it.that for it in verb.requires))
    for rule in spec.rules:
        yield ("/rules", rule.id), rule
    for goal in spec.goals:
        yield ("/goals", goal.id), goal
    for name, resource in spec.resources.items():
        yield ("/resources", name), (resource.min, resource.max)
    for name, invariant in spec.invariants.items():
        yield ("/invariants", name), invariant
    for name, policy in spec.policies.items():
        yield ("/policies", name), policy.body
    for name, metric in spec.metrics.items():
        yield ("/metrics", name), metric
    for target in spec.targets:
        yield ("/until", target.id), target.until


class Uses:
    """An index of a spec that is already cut down to what one question runs.

    `state` has `steps` too. `between_steps` are the owners that run outside a step, and
    `after_setup` all but those that only setup reaches.
    """

    def __init__(self, spec: CheckedSpec) -> None:
        self.spec = spec
        self.heard = {rule.on for rule in spec.rules}
        self.state: dict[str, list[Site]] = defaultdict(list)
        self.derived: dict[str, list[Site]] = defaultdict(list)
        self.locals: dict[tuple[Owner, str], list[Site]] = defaultdict(list)
        self.shuffles: list[Site] = []
        self.code = dict(_roots(spec))
        self._calls: dict[Owner, set[Owner]] = defaultdict(set)
        roots = self.roots = list(self.code)
        pending = roots.copy()
        while pending:
            owner = pending.pop()
            self._index(owner)
            for routine in self._calls[owner] - self.code.keys():
                self.code[routine] = routine_code(spec, routine)
                pending.append(routine)
        outside = ("/guards", "/policies", "/metrics", "/until")
        self.between_steps = self.reached(it for it in roots if it[0] in outside)
        self.after_setup = self.reached(it for it in roots if it != SETUP)

    def _index(self, owner: Owner) -> None:
        pending: list[tuple[object, Site | None]] = [(self.code[owner], None)]
        while pending:
            item, parent = pending.pop()
            if isinstance(item, tuple):
                pending += [(it, parent) for it in item]
            elif isinstance(item, Frozen) and not isinstance(item, t.Type):
                site = Site(item, parent, owner)
                self._note(site)
                pending.append((item.field_values(), site))

    def _note(self, site: Site) -> None:
        match site.node:
            case c.StateRef(name=name) | c.RunRef(name=name):
                self.state[name].append(site)
            case c.LocalRef(name=name):
                self.locals[site.owner, name].append(site)
            case c.DerivedRef(name=name):
                self.derived[name].append(site)
            case c.Draw(method="shuffle" | "bag"):
                self.shuffles.append(site)
        if routine := routine_called(site.node):
            self._calls[site.owner].add(routine)

    def reached(self, owners: Iterable[Owner]) -> set[Owner]:
        """These owners, and all that they call."""
        found = set(owners)
        pending = list(found)
        while pending:
            fresh = self._calls[pending.pop()] - found
            found |= fresh
            pending += fresh
        return found

    def only_shown(self, site: Site) -> bool:
        """Whether the value goes straight into an event that no rule hears."""
        return isinstance(site.outer, c.Emit) and site.outer.event not in self.heard

    def readers(self, site: Site) -> list[Site] | None:
        """Where the value is used, if the site is the whole formula of a derived value."""
        table, name = site.owner
        is_whole = isinstance(site.outer, c.Formula) and not table and name in self.spec.derived
        return self.derived[name] if is_whole else None


def constant_of(
    expr: c.Expr, spec: CheckedSpec, params: Mapping[str, int], depth: int = 20
) -> int | None:
    """The value of a sum or product of literals and params, else None."""
    match expr:
        case c.Literal(value=int(value)):
            return value
        case c.ParamRef(name=name):
            return params[name]
        case c.DerivedRef(name=name) if depth:
            return constant_of(spec.derived[name].value.expr, spec, params, depth - 1)
        case c.Negate(operand=operand):
            result = constant_of(operand, spec, params, depth)
            return None if result is None else -result
        case c.Arithmetic(first=first, rest=rest):
            result = constant_of(first, spec, params, depth)
            for operator, operand in rest:
                right = constant_of(operand, spec, params, depth)
                if result is None or right is None or operator not in ("+", "-", "*"):
                    return None
                result = {"+": result + right, "-": result - right, "*": result * right}[operator]
            return result
    return None
