"""Rewrites a checked spec so that it plays the same, and tells a Probe of each edge it passes."""

from collections.abc import Sequence
from typing import Any

from playspec.conformance._edges.probe import GAPS, Kind, Site
from playspec.conformance._edges.variation import bounds_of
from playspec.spec._shared import (
    BOOL,
    INT,
    SECTIONS,
    Analysis,
    CheckedSpec,
    Owner,
    RowType,
    Type,
    code as c,
    owners_in,
    rewrite,
    rewrite_code,
    rewrite_parts,
    routine_called,
    sections as s,
    walk,
)

# Calls nest one level for each link of a chain, and a chain may be thousands long.
_MAX_LINKS = 6
_MAX_PAIRED_GOALS = 8
_CANNOT_FAULT = (c.Literal, c.RowLiteral, c.ParamRef, c.StateRef, c.RunRef, c.Comparison, c.Logic)
_MAY_STAND_ALONE = (c.FunctionCall, c.ColumnCall, c.ListMethod, c.Draw)
_ONE, _FALSE = c.Literal(INT, 1), c.Literal(BOOL, False)


def instrumented(analysis: Analysis) -> tuple[CheckedSpec, list[Site]]:
    """Only code that play can run is changed: not what policies or the view alone call."""
    roots = owners_in(analysis.code, "constant", "step", "guard")
    played = analysis.reached(it for it in roots if it.section not in ("invariants", "bounds"))
    writer = _Writer(analysis.spec)

    def change(owner: Owner, root: Any) -> Any:
        if owner not in played or owner.role == "constant":
            return root
        return writer.guard(root) if owner.role == "guard" else rewrite(root, writer.change)

    spec = rewrite_code(analysis.spec, change, SECTIONS)
    return spec.replace(goals=(*writer.goal_pairs(), *spec.goals)), writer.sites


def _cannot_fault(node: object) -> bool:
    return isinstance(node, _CANNOT_FAULT) and not routine_called(node)


def _call(kind: Type, name: str, site: int, *args: c.Expr) -> c.Expr:
    return c.Intrinsic(kind, None, name, (c.Literal(INT, site), *args))


class _Writer:
    def __init__(self, spec: CheckedSpec) -> None:
        self.sites: list[Site] = []
        self._spec = spec
        self._at = ""
        self._shared: dict[str, int] = {}
        self._hears_ranges = True

    def guard(self, root: Any) -> Any:
        if not isinstance(root, c.Formula):
            return rewrite(root, self.change)
        self._at, whole = root.at, root.expr
        if not (isinstance(whole, c.Logic) and whole.operator == "and"):
            return root.replace(expr=self._test("guard", whole, "it"))
        clauses = enumerate(whole.operands, 1)
        tests = tuple(self._test("guard", it, f"its clause {n}") for n, it in clauses)
        return root.replace(expr=whole.replace(operands=tests))

    def goal_pairs(self) -> list[s.Goal]:
        """Goals that never end a run, and hear two real ones hold at once: then order decides."""
        goals = [
            goal
            for goal in self._spec.goals[:_MAX_PAIRED_GOALS]
            if all(map(_cannot_fault, walk(goal.when.expr)))
        ]
        pairs, self._hears_ranges = [], False
        for position, first in enumerate(goals):
            for second in goals[position + 1 :]:
                self._at, known = first.at, len(self.sites)
                both = [rewrite(goal.when.expr, self.change) for goal in (first, second)]
                heard = _call(BOOL, "line", self._site("line", (0,)))
                when = c.Logic(BOOL, "and", (*both, heard, _FALSE))
                pairs.append(first.replace(when=first.when.replace(expr=when)))
                self.sites[known:] = [
                    site._replace(kind="equal" if site.sides else "test", flips=False)
                    for site in self.sites[known:]
                ]
        return pairs

    def change(self, node: Any) -> Any:
        if isinstance(node, c.Statement | c.Formula | c.Branch):
            self._at = node.at
        match node:
            case c.Statement():
                return self._statement(node)
            case c.Branch():
                condition = self._test("branch", node.condition, "its condition")
                return c.Branch(node.at, condition, rewrite(node.body, self.change))
            case s.Rule() if node.when:
                when = self._decision(node.when)
                return node.replace(when=when, body=rewrite(node.body, self.change))
            case s.Goal():
                return node.replace(when=self._decision(node.when), won=self._decision(node.won))
            case c.IfClause():
                return c.IfClause(self._test("branch", node.condition, "the list's `if`"))
            case c.Conditional():
                branches = tuple(
                    (self._test("branch", condition, "the value's `if`"), self._inside(value))
                    for condition, value in node.branches
                )
                return c.Conditional(node.type, branches, self._inside(node.otherwise))
            case c.Logic():
                return node.replace(operands=tuple(self._test("test", it) for it in node.operands))
            case c.Comparison():
                return self._comparison(node)
            case c.BuiltinCall():
                return self._builtin(node)
            case c.Arithmetic():
                return self._arithmetic(node)
            case c.ParamRef():
                return self._param(node)
            case c.CellOf():
                return self._cell(node)
            case c.ListMethod(method="take", target=c.Expr() as items, args=[place]):
                if not any(isinstance(it, _MAY_STAND_ALONE) for it in walk((items, place))):
                    heard = _call(INT, "copy", self._site("copy", (0,)), items, self._inside(place))
                    return node.replace(target=self._inside(items), args=(heard,))
            case c.IdOf() | c.ColumnCall():
                inner = rewrite_parts(node, self.change)
                return inner.replace(row=self._row(inner.row))
        return None

    def _inside(self, node: c.Expr) -> c.Expr:
        return rewrite(node, self.change)

    def _spanned(self, node: c.Expr) -> c.Expr:
        """Also hears how low and how high the number goes."""
        inner = self._inside(node)
        if not self._hears_ranges or isinstance(node, (c.Literal, c.ParamRef, *_MAY_STAND_ALONE)):
            return inner
        return _call(INT, "span", self._site("span", ()), inner)

    def _param(self, node: c.ParamRef) -> c.Expr | None:
        low, high = bounds_of(self._spec.params[node.name])
        if node.type != INT or low == high or not self._hears_ranges:
            return None
        site = self._site("param", (0,), node.name, node)
        return _call(INT, "param", site, node, c.Literal(INT, low), c.Literal(INT, high))

    def _site(
        self, kind: Kind, values: Sequence[int], name: str = "", *sides: c.Expr, flips: bool = True
    ) -> int:
        self.sites.append(Site(kind, self._at, name, values, sides, flips))
        return len(self.sites) - 1

    def _statement(self, node: c.Statement) -> c.Statement | c.Block:
        value = node.value if isinstance(node, c.Let | c.Return) else None
        if value and value.type == INT and not isinstance(value, _MAY_STAND_ALONE):
            site = self._site("number", (0,))
            return node.replace(value=_call(INT, "number", site, self._spanned(value)))
        skippable = isinstance(node, c.Assign | c.Perform | c.Emit | c.Ask | c.Break | c.Continue)
        if not skippable and not isinstance(node, c.Let | c.Return):
            return rewrite_parts(node, self.change)
        heard = _call(BOOL, "line", self._site("line", (0,), flips=skippable))
        if isinstance(node, c.Assign) and node.value.type == INT:
            target = rewrite(node.target, self.change)
            inner: c.Statement = node.replace(target=target, value=self._spanned(node.value))
        else:
            inner = rewrite_parts(node, self.change)
        if isinstance(inner, c.Emit | c.Ask):
            inner = inner.replace(args=tuple(map(self._row, inner.args)))
        if skippable:
            return c.If(node.at, (c.Branch(node.at, heard, (inner,)),), ())
        return c.Perform(node.at, heard), inner

    def _decision(self, formula: c.Formula) -> c.Formula:
        self._at = formula.at
        return formula.replace(expr=self._test("test", formula.expr))

    def _test(self, kind: Kind, condition: c.Expr, name: str = "") -> c.Expr:
        if isinstance(condition, c.Literal):
            return condition
        site = self._site(kind, (0, 1), name)
        return _call(BOOL, "test", site, self._inside(condition))

    def _comparison(self, node: c.Comparison) -> c.Expr | None:
        sides = [node.first, *(side for _, side in node.rest)]
        if len(sides) > _MAX_LINKS or any(side.type != INT for side in sides):
            return None
        left, links = self._spanned(node.first), []
        for before, (name, side) in zip(sides, node.rest, strict=False):
            site = self._site(
                "equal" if name in ("==", "!=") else "compare", GAPS, name, before, side
            )
            hook = "compare"
            if self._hears_ranges and not any(isinstance(it, c.Literal) for it in (before, side)):
                hook = "race"
                self._site("span", ())
            links.append(_call(BOOL, hook, site, left, self._spanned(side)))
            left = _call(INT, "kept", site)
        return c.Logic(BOOL, "and", tuple(links)) if links[1:] else links[0]

    def _builtin(self, node: c.BuiltinCall) -> c.Expr | None:
        name, given = node.name, node.args
        if name == "repeat" or (name == "range" and len(given) == 1):
            *items, count = map(self._inside, given)
            return node.replace(args=(*items, c.Intrinsic(INT, None, "size", (count,))))
        if len(given) > _MAX_LINKS or any(arg.type != INT for arg in given):
            return None
        if name in ("min", "max"):
            result, *others = map(self._inside, given)
            for other in others:
                site = self._site("limit", GAPS, name, *given)
                result = _call(INT, "least" if name == "min" else "greatest", site, result, other)
            return result
        if name == "clamp":
            site = self._site("limit", GAPS, "clamp, at its top,", given[0], given[2])
            self._site("limit", GAPS, "clamp, at its bottom,", *given[:2])
            return _call(INT, "clamp", site, *map(self._inside, given))
        if name in ("ceil_div", "round_div", "scale"):
            site, (first, factor, last) = self._division(
                given if given[2:] else (given[0], _ONE, given[1])
            )
            args = (
                (first, factor, last)
                if given[2:]
                else (c.Arithmetic(INT, first, (("*", factor),)), last)
            )
            return _call(INT, "quotient", site, node.replace(args=args))
        return None

    def _arithmetic(self, node: c.Arithmetic) -> c.Expr | None:
        divisions = [n for n, (name, _) in enumerate(node.rest) if name == "//"]
        if not divisions or len(node.rest) > _MAX_LINKS:
            return None
        last = divisions[-1]
        dividend = node.replace(rest=node.rest[:last]) if last else node.first
        site, (first, factor, divisor) = self._division((dividend, _ONE, node.rest[last][1]))
        result = _call(
            INT, "quotient", site, c.Arithmetic(INT, first, (("*", factor), ("//", divisor)))
        )
        rest = rewrite(node.rest[last + 1 :], self.change)
        return c.Arithmetic(INT, result, rest) if rest else result

    def _division(self, parts: Sequence[c.Expr]) -> tuple[int, list[c.Expr]]:
        """Takes a site for each of two factors and the divisor, and keeps them there."""
        site = self._site("divide", range(5))
        self._site("divide", ())
        self._site("divide", ())
        return site, [_call(INT, "keep", site + n, self._inside(it)) for n, it in enumerate(parts)]

    def _row(self, row: c.Expr) -> c.Expr:
        if not isinstance(row.type, RowType):
            return row
        table = self._spec.tables[row.type.table]
        if table.name not in self._shared:
            self._shared[table.name] = self._site("row", range(len(table.rows)), flips=False)
        return _call(row.type, "row", self._shared[table.name], row)

    def _cell(self, node: c.CellOf) -> c.Expr:
        cell = node.replace(row=self._row(self._inside(node.row)))
        if node.type not in (INT, BOOL):
            return cell
        name = f"{node.table}.{node.column}"
        if name not in self._shared:
            rows = len(self._spec.tables[node.table].rows)
            self._shared[name] = self._site(
                "cell", range(0, 2 * rows, 1 if node.type == INT else 2)
            )
        return _call(node.type, "cell", self._shared[name], cell)
