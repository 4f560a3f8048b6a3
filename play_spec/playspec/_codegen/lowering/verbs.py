"""Guards, the list of legal actions, verbs and policies."""

from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter

from playspec._codegen import ir
from playspec._codegen.ir import Expr, Function, Var
from playspec._codegen.lowering import lists, queue
from playspec._codegen.lowering.builder import FALSE, TRUE, call, negation, number, op
from playspec._codegen.lowering.expressions import formula
from playspec._codegen.lowering.scope import Scope, Unit
from playspec._codegen.lowering.statements import block
from playspec.spec._shared import CheckedSpec, code as c, routine_called, sections as s, types as t

_DRAWING = (c.Draw, c.HandOver)
_ACTIONS = ir.list_of(ir.ACTION)


def _conditions(verb: s.Verb) -> list[c.Formula]:
    return [*([verb.when] if verb.when else []), *(it.that for it in verb.requires)]


def unless(scope: Scope, test: Expr, result: Expr) -> None:
    if test is not TRUE:
        scope.when(negation(test)).append(ir.Return(scope.at, result))


def check_arguments(scope: Scope, verb: s.Verb, otherwise: Expr) -> None:
    """Makes each argument one of the function's, and tests that it is in its list.

    Before that, it tests that the queue of questions lets this verb be used.
    """
    if verb.question:
        unless(scope, queue.is_first(scope.unit, verb.name), otherwise)
        queue.read_given(scope, verb)
    elif scope.unit.queue:
        scope.when(queue.any_waits(scope.unit)).append(ir.Return(scope.at, otherwise))
    for arg in verb.args:
        scope.reach(arg.source.at)
        var = Var(arg.type, arg.name)
        unless(scope, lists.membership(scope, var, arg.source.expr), otherwise)
        scope.locals[arg.name] = var
        scope.args.append(var)


def write_verbs(unit: Unit) -> None:
    verbs = unit.spec.verbs.values()
    unit.tables["guards"] = {}
    # The list of actions calls the first of these, and bounds the arguments of the others.
    guards = {verb.name: _guard(unit, verb, []) for verb in verbs if not verb.args}
    listed = _legal(unit, guards)
    for verb in verbs:
        likes = listed.get(verb.name, [])
        unit.tables["guards"][verb.name] = guards.get(verb.name) or _guard(unit, verb, likes)
        unit.verbs[verb.name] = _verb(unit, verb, likes)


def _guard(unit: Unit, verb: s.Verb, likes: list[Var]) -> Function:
    scope = Scope(unit)
    scope.when(unit.over).append(ir.Return(None, FALSE))
    check_arguments(scope, verb, FALSE)
    for arg, like in zip(scope.args, likes, strict=True):
        arg.like = like
    for condition in _conditions(verb):
        unless(scope, formula(scope, condition), FALSE)
    return scope.finish_with(f"can_{verb.name}", TRUE)


def _verb(unit: Unit, verb: s.Verb, likes: list[Var]) -> Function:
    scope, action = Scope(unit), Var(ir.ACTION, "action")
    scope.args.append(action)
    for position, (arg, like) in enumerate(zip(verb.args, likes, strict=True)):
        var = scope.unpack(action, verb.name, position, arg.name, arg.type)
        var.like = like
        if isinstance(arg.type, t.RowType):
            scope.used(var)
    if verb.question:
        queue.read_given(scope, verb)
        queue.leave(scope)
    block(scope, verb.body)
    return scope.finish(f"do_{verb.name}", pace="caller")


@contextmanager
def each_legal(scope: Scope, verb: s.Verb) -> Iterator[None]:
    """Inside, statements run for each legal choice of the arguments of a verb that has some."""
    with scope.inside(scope.block):
        for arg in verb.args:
            scope.reach(arg.source.at)
            repeats = not _is_distinct(scope.unit.spec, arg.source.expr)
            scope.block = lists.loop(scope, arg.name, arg.source.expr, distinct=repeats)
        for condition in _conditions(verb):
            lists.skip_unless(scope, formula(scope, condition))
        yield


def _legal(unit: Unit, guards: dict[str, Function]) -> dict[str, list[Var]]:
    """Gives the variables that run through each verb's arguments."""
    listed: dict[str, list[Var]] = {}

    def finish(scope: Scope, name: str, verbs: list[s.Verb]) -> Function:
        actions = scope.temporary(_ACTIONS, op(_ACTIONS, "list"), "actions")
        for verb in verbs:
            listed[verb.name] = _list(scope, verb, actions, guards.get(verb.name))
        return scope.finish_with(name, actions)

    verbs, answers = unit.spec.verbs, {}
    for name in unit.spec.questions:
        scope = Scope(unit)
        scope.args.append(Var(ir.QUESTION, "question"))
        queue.read_given(scope, verbs[name])
        answers[name] = finish(scope, f"answers_to_{name}", [verbs[name]])
    scope = Scope(unit)
    if answers:
        answering = call(
            unit.switch("answers", [ir.QUESTION], _ACTIONS, answers), queue.first(unit)
        )
        scope.when(queue.any_waits(unit)).append(ir.Return(None, answering))
    unit.entries["legal"] = finish(scope, "legal", [it for it in verbs.values() if not it.question])
    return listed


def _list(scope: Scope, verb: s.Verb, actions: Var, guard: Function | None) -> list[Var]:
    scope.at = None
    if guard is None:
        where = each_legal(scope, verb)
    else:
        where = scope.inside(scope.when(call(guard)) if _conditions(verb) else scope.block)
    with where:
        args = [scope.locals[arg.name] for arg in verb.args]
        scope.at = verb.args[0].source.at if verb.args else None
        scope.do(op(ir.NOTHING, "push", actions, op(ir.ACTION, "action", *args, label=verb.name)))
    return args


def _is_distinct(spec: CheckedSpec, node: c.Expr) -> bool:
    """Whether a list plainly has no item twice."""
    while isinstance(node, c.DerivedRef):
        node = spec.derived[node.name].value.expr
    if isinstance(node, c.Comprehension):
        first, *others = [it for it in node.clauses if isinstance(it, c.ForClause)]
        name = node.item.name if isinstance(node.item, c.LocalRef) and not others else ""
        return name == first.index or (name == first.name and _is_distinct(spec, first.source))
    if isinstance(node, c.BuiltinCall):
        return node.name in ("range", "unique")
    return isinstance(node, c.AllRows)


def write_policies(unit: Unit) -> None:
    """Each returns a legal action, or faults."""
    own, policies = unit.spec.policies, unit.tables["policies"]
    handed_to = {
        name: [it.policy for it in c.walk(policy.body) if isinstance(it, c.HandOver)]
        for name, policy in own.items()
    }
    for name in TopologicalSorter({"first": [], "random": []} | handed_to).static_order():
        policies[name] = _policy(unit, own[name]) if name in own else _built_in(unit, name)
    unit.tables["policies"] = dict(sorted(policies.items()))


def _some_actions(scope: Scope) -> Var:
    actions = scope.temporary(_ACTIONS, call(scope.unit.entries["legal"]), "actions")
    is_empty = op(t.BOOL, "eq", op(t.INT, "len", actions), number(0))
    scope.when(is_empty).append(ir.Fail("/verbs", "deadlock"))
    return actions


def _built_in(unit: Unit, name: str) -> Function:
    scope = Scope(unit)
    actions = _some_actions(scope)
    if name == "first":
        return scope.finish_with("policy_first", op(ir.ACTION, "first", actions))
    return scope.finish_with("policy_random", op(ir.ACTION, "pick", actions, label="policy"))


def _policy(unit: Unit, policy: s.Policy) -> Function:
    failing = Scope(unit)
    _some_actions(failing)
    failing.add(ir.Fail(policy.at, "policy"))
    scope = Scope(unit)
    scope.no_choice = failing.finish(f"no_choice_{policy.name}", ir.ACTION)
    block(scope, policy.body)
    if not ir.ends(scope.block):
        scope.give(call(scope.no_choice))
    return scope.finish(f"policy_{policy.name}", ir.ACTION, "caller")


def steady_policies(unit: Unit) -> list[str]:
    """Policies that are sure not to draw."""

    def may_draw(node: object) -> bool:
        routine = routine_called(node)
        return unit.analysis.effects(routine).draws if routine else isinstance(node, _DRAWING)

    policies = unit.spec.policies
    own = [name for name, it in policies.items() if not any(map(may_draw, c.walk(it.body)))]
    return own if "first" in policies else [*own, "first"]
