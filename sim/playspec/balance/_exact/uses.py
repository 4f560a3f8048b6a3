"""Where the code that can run uses each name."""

from collections import defaultdict
from collections.abc import Mapping

from playspec.spec._shared import (
    CURRENT,
    SETUP,
    Analysis,
    CheckedSpec,
    Owner,
    Site,
    code as c,
    owners_in,
    sites,
)


class Uses:
    """An index of a spec that is already cut down to what one question runs.

    `roots` run by themselves, and `running` adds all that they call. `between_steps` are the
    owners that run outside a step, and `after_setup` all but those that only setup reaches.
    `state` has `steps` too.
    """

    def __init__(self, spec: CheckedSpec) -> None:
        self.spec = spec
        analysis = self.analysis = Analysis(spec)
        self.heard = {rule.on for rule in spec.rules}
        outside = owners_in(analysis.code, "guard", "player", "trial")
        outside += [owner for owner in analysis.code if owner.section == "metrics"]
        outside += [CURRENT] if spec.players else []
        self.roots = owners_in(analysis.code, "step") + outside
        self.running = analysis.reached(self.roots)
        self.between_steps = analysis.reached(outside)
        self.after_setup = analysis.reached(it for it in self.roots if it != SETUP)
        self.state: dict[str, list[Site]] = defaultdict(list)
        self.derived: dict[str, list[Site]] = defaultdict(list)
        self.locals: dict[tuple[Owner, str], list[Site]] = defaultdict(list)
        self.shuffles: list[Site] = []
        self._tops: dict[int, tuple[Site, Owner]] = {}
        for owner in sorted(self.running):
            for site in sites(analysis.code[owner]):
                self._note(site, owner)

    def _note(self, site: Site, owner: Owner) -> None:
        if site.parent is None:
            self._tops[id(site)] = site, owner
        match site.node:
            case c.StateRef(name=name) | c.RunRef(name=name):
                self.state[name].append(site)
            case c.LocalRef(name=name):
                self.locals[owner, name].append(site)
            case c.DerivedRef(name=name):
                self.derived[name].append(site)
            case c.Draw(method="shuffle" | "bag"):
                self.shuffles.append(site)

    def owner(self, site: Site) -> Owner:
        while site.parent:
            site = site.parent
        return self._tops[id(site)][1]

    def only_shown(self, site: Site) -> bool:
        """Whether the value goes straight into an event that no rule hears."""
        return isinstance(site.outer, c.Emit) and site.outer.event not in self.heard

    def readers(self, site: Site) -> list[Site] | None:
        """Where the value is used, if the site is the whole formula of a derived value."""
        section, name = self.owner(site)
        is_whole = isinstance(site.outer, c.Formula) and section == "derived"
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
