"""Finds the dice in a spec, and rewrites it to leave them pending (see `pending`).

A throw is code that draws in an open-ended loop and only yields one int, as an exploding die does.
It is either a call, or some lines that end with that loop. Its odds are worked out by themselves,
in a copy of the spec that has a verb for each throw.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from playspec.balance._exact.cards import is_flat, is_scalar
from playspec.balance._exact.intrinsics import Branching, intrinsic, rewrite_owners
from playspec.balance._exact.ordering import IGNORE_ORDER
from playspec.balance._exact.recall import free_locals
from playspec.spec._shared import (
    Analysis,
    CheckedSpec,
    Owner,
    code as c,
    owners_in,
    rewrite,
    rewrite_parts,
    routine_called,
    sections as s,
    sites,
    types as t,
    walk,
)

_Variable = c.LocalRef | c.StateRef
_INTS = t.ListType(t.INT)
_ROLLS = ("pending_roll", "pending_pick", "throw")
_SORTING = ("sorted", "min", "max")


class Throws:
    """`pending` is the spec that leaves dice pending, and `alone` the one with a verb a throw.

    `rolling` are the parts of a step that have such dice.
    """

    def __init__(self, spec: CheckedSpec) -> None:
        analysis = self._analysis = Analysis(spec)
        self._draws = Branching(analysis).within
        self._variables = spec.variables
        self._verbs: dict[str, s.Verb] = {}
        self._unordered: set[str] = set()
        in_steps = analysis.reached(owners_in(analysis.code, "step"))
        self.pending = rewrite_owners(spec, in_steps, self._root)
        self.rolling = _rolling(Analysis(self.pending))
        self.alone = _only_verbs(spec.replace(verbs={**spec.verbs, **self._verbs}))

    def _root(self, owner: Owner, code: Any) -> Any:
        if owner.role == "constant":
            return code
        self._unordered = _unordered_locals(code)
        is_block = isinstance(code, tuple) and code and isinstance(code[0], c.Statement)
        return self._block(code) if is_block else rewrite(code, self._change)

    def _change(self, node: Any) -> Any:
        match node:
            case s.Rule(body=body) | c.Branch(body=body) | c.For(body=body) | c.While(body=body):
                header = rewrite_parts(node.replace(body=()), self._change)
                return header.replace(body=self._block(body))
            case c.If(at, branches, otherwise):
                return c.If(at, rewrite(branches, self._change), self._block(otherwise))
            case c.Perform(at, c.ListMethod(_, c.LocalRef(name=name) as pool, "remove", [end])) if (
                name in self._unordered and end in (_lowest(pool), _highest(pool))
            ):
                place = (c.Literal(t.INT, 0),) if end == _lowest(pool) else ()
                dropping = c.ListMethod(t.INT, pool, "take" if place else "pop", place)
                ordering = c.Assign(at, pool, "=", intrinsic(_INTS, "in_order", pool))
                return ordering, c.Perform(at, dropping)
            case c.BuiltinCall(_, "sort_by", [c.LocalRef() | c.StateRef() as pool, keys]) if (
                _negates(keys, pool)
            ):
                return c.BuiltinCall(_INTS, "reversed", (intrinsic(_INTS, "in_order", pool),))
            case c.Perform(at, call):
                return c.Perform(at, rewrite_parts(call, self._change))
            case c.FunctionCall() | c.ColumnCall() if node.type == t.INT:
                return self._call(node)
            case c.Draw(type_, _, "roll" | "pick" as method, args) if type_ == t.INT:
                return intrinsic(type_, f"pending_{method}", *rewrite(args, self._change))
            case c.Draw(_, _, "chance" | "weighted", args):
                args = rewrite(args, self._change)
                return node.replace(args=tuple(intrinsic(it.type, "settled", it) for it in args))
            case c.BuiltinCall(type_, name, args) if name in _SORTING and type_ in (t.INT, _INTS):
                args = rewrite(args, self._change)
                values = args[0] if len(args) == 1 else c.ListLiteral(_INTS, args)
                ordered = intrinsic(_INTS, "in_order", values)
                peek = "first" if name == "min" else "last"
                return ordered if name == "sorted" else c.BuiltinCall(t.INT, peek, (ordered,))
        return None

    def _with_called(self, code: object) -> Iterator[object]:
        analysis = self._analysis
        called = analysis.reached(owners_in(analysis.used_in(code), "routine"))
        return walk((code, *(analysis.code[it] for it in called)))

    def _is_open_ended(self, node: object) -> bool:
        if isinstance(node, c.For):
            return any(isinstance(it, c.Break | c.Return) for it in walk(node)) and self._draws(
                node
            )
        return isinstance(node, c.While) and self._draws(node)

    def _state_given(self, code: object) -> list[c.StateRef] | None:
        """The state that a throw needs, or None if the code cannot be one.

        It has a single loop and sorts no draws, since pending dice do those things better.
        """
        nodes = list(self._with_called(code))
        sorts = (it for it in nodes if isinstance(it, c.BuiltinCall) and it.name in _SORTING)
        facts = self._analysis.facts(code)
        if facts.events or facts.asks or facts.run or sum(map(self._is_open_ended, nodes)) != 1:
            return None
        if any(it.name == "sorted" or self._draws(it) for it in sorts):
            return None
        return [c.StateRef(self._variables[name].type, name) for name in sorted(facts.state)]

    def _call(self, call: c.FunctionCall | c.ColumnCall) -> c.Expr | None:
        routine = routine_called(call)
        assert routine is not None
        if not self._analysis.effects(routine).draws or self._analysis.facts(routine).writes:
            return None
        state = self._state_given(self._analysis.code[routine])
        args = (call.row, *call.args) if isinstance(call, c.ColumnCall) else call.args
        if state is None or not _can_be_given([*args, *state]):
            return None
        given = tuple(_given(it, position) for position, it in enumerate(args))
        if isinstance(call, c.ColumnCall):
            call = call.replace(row=given[0], args=given[1:])
        else:
            call = call.replace(args=given)
        setting = [c.Assign("", it, "=", _given(it, n)) for n, it in enumerate(state, len(args))]
        return self._throw(setting, call, [*rewrite(args, self._change), *state])

    def _throw(self, body: Sequence[c.Statement], result: c.Expr, inputs: list[c.Expr]) -> c.Expr:
        name = f"_throw{len(self._verbs)}"
        giving = c.Perform("/verbs", intrinsic(t.INT, "give", result))
        self._verbs[name] = s.Verb(name, "/verbs", (), None, (), (*body, giving))
        return intrinsic(t.INT, "throw", c.Literal(t.TEXT, name), *inputs)

    def _block(self, block: c.Block) -> c.Block:
        lines: list[c.Statement] = []
        done = 0
        for end, statement in enumerate(block, 1):
            if self._is_open_ended(statement):
                for start in range(done, end):
                    if thrown := self._lines(block, start, end):
                        lines += [*rewrite(block[done:start], self._change), thrown]
                        done = end
                        break
        return (*lines, *rewrite(block[done:], self._change))

    def _lines(self, block: c.Block, start: int, end: int) -> c.Statement | None:
        """One statement that does what these lines do, if they are a throw."""
        lines, at = block[start:end], block[end - 1].at
        if _may_jump_out(lines) or (state := self._state_given(lines)) is None:
            return None
        declared = {it.name: c.LocalRef(it.type, it.name) for it in lines if isinstance(it, c.Let)}
        earlier = {it.name for it in block[:start] if isinstance(it, c.Let)}
        later = {it.name for it in walk(block[end:]) if isinstance(it, c.LocalRef)}
        inputs: list[_Variable] = [*free_locals(lines), *state]
        changed = self._analysis.changed_by(lines)
        results = [it for name, it in declared.items() if name in later] + [
            it
            for it in inputs
            if it.name in changed and (it.name not in earlier or _is_read(it, block[end:]))
        ]
        if len(results) != 1 or results[0].type != t.INT or not _can_be_given(inputs):
            return None
        (result,) = results
        adds = result.name not in declared and self._only_adds_to(result, lines)
        values = [c.Literal(t.INT, 0) if adds and it == result else it for it in inputs]
        setting = [
            c.Assign(at, it, "=", _given(it, position))
            if isinstance(it, c.StateRef)
            else c.Let(at, it.name, it.type, _given(it, position))
            for position, it in enumerate(inputs)
        ]
        thrown = self._throw([*setting, *lines], result, list(values))
        if result.name in declared:
            return c.Let(at, result.name, t.INT, thrown)
        return c.Assign(at, result, "+=" if adds else "=", thrown)

    def _only_adds_to(self, variable: _Variable, lines: c.Block) -> bool:
        nodes = list(self._with_called(lines) if isinstance(variable, c.StateRef) else walk(lines))
        additions = [it for it in nodes if isinstance(it, c.Assign) and it.operator in ("+=", "-=")]
        return nodes.count(variable) == sum(it.target == variable for it in additions)


def _only_verbs(spec: CheckedSpec) -> CheckedSpec:
    """The spec in which nothing happens in a step but its verb."""
    players = spec.players and spec.players.replace(
        current=spec.players.current.replace(expr=c.Literal(t.INT, 0))
    )
    return spec.replace(
        state={name: it.replace(own=False) for name, it in spec.state.items()},
        resources={name: it.replace(min=None, max=None) for name, it in spec.resources.items()},
        players=players,
        **dict.fromkeys(("setup", "rules", "goals", "targets"), ()),
        **{name: {} for name in ("invariants", "policies", "metrics")},
    )


def _lowest(pool: c.Expr) -> c.Expr:
    return c.BuiltinCall(t.INT, "min", (pool,))


def _highest(pool: c.Expr) -> c.Expr:
    return c.BuiltinCall(t.INT, "max", (pool,))


def _negates(keys: c.Expr, pool: c.Expr) -> bool:
    """Whether the keys are `[-x for x in pool]`."""
    match keys:
        case c.Comprehension(
            item=c.Negate(operand=c.LocalRef(name=name)), clauses=[c.ForClause() as clause]
        ):
            return (clause.name, clause.source) == (name, pool)
    return False


def _unordered_locals(code: object) -> set[str]:
    """The local lists of ints whose order the code never reads."""
    names: dict[str, bool] = {}
    for site in sites(code):
        if isinstance(local := site.node, c.LocalRef) and local.type == _INTS:
            match site.outer:
                case c.ListMethod(target=target, method="push" | "remove"):
                    suits = target is local
                case c.BuiltinCall(name=name, args=args):
                    suits = name in IGNORE_ORDER and args[0] is local
                case _:
                    suits = False
            names[local.name] = suits and names.get(local.name, True)
    return {name for name, suits in names.items() if suits}


def _rolling(analysis: Analysis) -> list[Owner]:
    def rolls(owner: Owner) -> bool:
        nodes = walk(tuple(analysis.code[it] for it in analysis.reached([owner])))
        return any(isinstance(it, c.Intrinsic) and it.name in _ROLLS for it in nodes)

    return list(filter(rolls, owners_in(analysis.code, "step")))


def _given(value: c.Expr, position: int) -> c.Expr:
    return intrinsic(value.type, "given", c.Literal(t.INT, position))


def _can_be_given(values: Sequence[c.Expr]) -> bool:
    """Each build of a spec has record classes of its own."""
    return all(is_scalar(it.type) or is_flat(it.type) for it in values)


def _may_jump_out(lines: c.Block) -> bool:
    for site in sites(lines):
        in_loop = any(isinstance(it, c.For | c.While) for it in site.ancestors())
        if isinstance(site.node, c.Return) or (
            isinstance(site.node, c.Break | c.Continue) and not in_loop
        ):
            return True
    return False


def _is_read(local: _Variable, lines: c.Block) -> bool:
    """Whether the lines may use the value that the local has before them."""
    for line in lines:
        if isinstance(line, c.Assign) and (line.target, line.operator) == (local, "="):
            return local in walk(line.value)
        if local in walk(line):
            return True
    return False
