"""Counters, `steps` among them, whose whole value need not tell states apart.

A counter is only ever added to. If the game only compares it with constants or takes it modulo
constants, all values above the greatest constant fold into one period. What folding takes off is
carried on the move, which is enough for a metric that is linear in the counter.
"""

from collections.abc import Collection, Mapping
from math import lcm

from playspec.balance._exact.uses import Uses, constant_of
from playspec.spec._shared import Owner, Site, code as c, sections as s, types as t

_DEEPEST_DERIVED = 20


class Counter:
    """Values above `cap` repeat every `period`. It is `carried` if a metric needs its whole
    value. `noted` are the invariants that compare it with its value a step before."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cap: int | None = None
        self.period = 1
        self.carried = False
        self.falls = False
        self.noted: list[str] = []

    def compare_with(self, constant: int) -> None:
        self.cap = max(self.cap or 0, constant)

    def folded(self, value: int) -> int:
        if self.cap is None:
            return value % self.period
        return value if value <= self.cap else self.cap + 1 + (value - self.cap - 1) % self.period


def added(node: object) -> tuple[str, c.Expr] | None:
    """The sign and amount of `x += e`, `x -= e`, `x = x + e` or `x = x - e`."""
    match node:
        case c.Assign(operator="+=" | "-=" as operator, value=value):
            return operator[0], value
        case c.Assign(_, target, "=", c.Arithmetic(_, first, [("+" | "-" as sign, value)])):
            return (sign, value) if first == target else None
    return None


class Counters:
    """Only the code of `owners` is taken to use a counter."""

    def __init__(self, uses: Uses, params: Mapping[str, int], owners: Collection[Owner]) -> None:
        self._owners = owners
        self._uses = uses
        self._params = params

    def find(self) -> dict[str, Counter]:
        variables = self._uses.spec.variables
        names = [*(name for name, it in variables.items() if it.type == t.INT), "steps"]
        return {name: counter for name in names if (counter := self._counter(name))}

    def _counter(self, name: str) -> Counter | None:
        counter, uses = Counter(name), self._uses
        resource = uses.spec.resources.get(name)
        bounds = [it.expr for it in (resource.min, resource.max) if it] if resource else []
        sites = [site for site in uses.state[name] if uses.owner(site) in self._owners]
        fits = self._compared(counter, bounds) and all(self._fits(counter, it) for it in sites)
        return counter if fits and not (counter.falls and counter.cap is not None) else None

    def _constant(self, expr: c.Expr) -> int | None:
        return constant_of(expr, self._uses.spec, self._params)

    def _compared(self, counter: Counter, others: list[c.Expr]) -> bool:
        for other in others:
            if (constant := self._constant(other)) is None:
                return False
            counter.compare_with(constant)
        return True

    def _fits(self, counter: Counter, site: Site) -> bool:
        node, around = site.node, site.parent.outer if site.parent else None
        match site.outer:
            case c.Assign(target=target) as assign if target is node:
                change = added(assign)
                counter.falls |= change is not None and change[0] == "-"
                return change is not None and change[1] != node
            case c.Arithmetic(first=first) as value if (
                isinstance(around, c.Assign) and around.operator == "=" and around.target == node
            ):
                return first is node and added(around) is not None and value.rest[0][1] != node
            case c.Comparison(first=first, rest=rest):
                operands = [first, *(operand for _, operand in rest)]
                return self._compared(counter, [it for it in operands if it is not node])
            case c.BuiltinCall(name="min", args=args):
                return self._compared(counter, [it for it in args if it is not node])
            case c.Arithmetic(first=first, rest=[("%", modulus), *later]) if first is node:
                period = self._constant(modulus)
                counter.period = lcm(counter.period, period or 1)
                return bool(period) and all(it is not node for _, it in later)
            case c.Formula() if isinstance(around, s.Invariant):
                counter.noted.append(around.name)
                return True
        if self._uses.only_shown(site):
            return True
        counter.carried = True
        return self._is_linear(site, _DEEPEST_DERIVED)

    def _is_linear(self, site: Site, depth: int) -> bool:
        """Whether the value goes only into metrics, and there is only scaled and added."""
        while site.parent and self._keeps_linear(site):
            site = site.parent
        if (readers := self._uses.readers(site)) is not None:
            readers = [it for it in readers if self._uses.owner(it) in self._owners]
            return depth > 0 and all(self._is_linear(it, depth - 1) for it in readers)
        return self._uses.owner(site).section == "metrics" and isinstance(site.outer, c.Formula)

    def _keeps_linear(self, site: Site) -> bool:
        match site.outer:
            case c.Negate() | c.Conditional():
                return True
            case c.Arithmetic(first=first, rest=rest):
                operators = {operator for operator, _ in rest}
                factors = (first, *(operand for _, operand in rest))
                varying = [it for it in factors if not self._is_scale(it)]
                return operators <= {"+", "-"} or (operators == {"*"} and len(varying) == 1)
        return False

    def _is_scale(self, expr: c.Expr) -> bool:
        if isinstance(expr, c.BuiltinCall) and expr.name == "int":
            return expr.args[0].type != t.INT
        return self._constant(expr) is not None
