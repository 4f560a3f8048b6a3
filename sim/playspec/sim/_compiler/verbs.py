"""Guards, the list of legal actions, verbs and policies."""

from playspec.sim._compiler import statements
from playspec.sim._compiler.code import AND, NOT, OR, SUM, Code, dict_of, string, tuple_of
from playspec.sim._compiler.expressions import as_json, formula, used
from playspec.sim._compiler.scope import PULSE, Scope
from playspec.sim._compiler.unit import Line, Unit
from playspec.spec._model import code as c
from playspec.spec._model import sections as s
from playspec.spec._model import types as t


def conditions(verb: s.Verb) -> list[c.Formula]:
    return [*([verb.when] if verb.when else []), *(it.that for it in verb.requires)]


def unless(scope: Scope, test: Code, result: str) -> None:
    with scope.nested(f"if not {test.within(NOT)}:"):
        scope.line(f"return {result}")


def check_arguments(scope: Scope, verb: s.Verb, otherwise: str) -> list[Code]:
    """Makes each argument one of the function's, and tests that it is in its list."""
    sources = []
    for arg in verb.args:
        source = formula(scope, arg.source)
        name = scope.argument(arg.name, arg.type, source.part(""))
        test = f"{name} in {scope.lazily(source) if source.lazy else source.within(SUM)}"
        scope.spend(0 if source.lazy else source.size)
        if source.ends:
            test = f"{source.ends[0]} <= {name} < {source.ends[1]}"
        unless(scope, Code(test, AND), otherwise)
        sources.append(source)
    return sources


def write_verbs(unit: Unit) -> str:
    """Gives the table of guards."""
    blocks = []
    for name, verb in unit.spec.verbs.items():
        scope = Scope(unit)
        with scope.nested("if over:"):
            scope.line("return False")
        sources = check_arguments(scope, verb, "False")
        for condition in conditions(verb):
            unless(scope, formula(scope, condition), "False")
        scope.line("return True")
        unit.guards[name] = scope.finish(unit.take(f"can_{name}"), "bool", paced=True)
        blocks.append((name, _verb(unit, verb, sources)))
    unit.define(f"verbs: dict[str, Callable[[Action], None]] = {dict_of(blocks)}")
    _legal(unit)
    return dict_of((name, guard.result.text) for name, guard in unit.guards.items())


def _verb(unit: Unit, verb: s.Verb, sources: list[Code]) -> str:
    scope = Scope(unit)
    for position, (arg, source) in enumerate(zip(verb.args, sources, strict=True), 1):
        value = Code(f"action[{position}]")
        if isinstance(arg.type, t.RowType):
            row = Code(f"{unit.name[arg.type.table]}.rows[{value.text}]")
            value = used(scope, arg.type.table, row)
        name, _ = scope.bind(arg.name, arg.type, source.part(""))
        scope.line(f"{name}: {unit.values.annotation(arg.type)} = {value.text}")
    statements.body(scope, verb.body)
    name = unit.take(f"do_{verb.name}")
    scope.finish(name, takes="action: Action")
    return name


def _legal(unit: Unit) -> None:
    scope = Scope(unit)
    scope.line("actions: list[Action] = []")
    for verb in unit.spec.verbs.values():
        if verb.args:
            with scope.lifetime():
                _list_actions(scope, verb)
        elif conditions(verb):
            scope.at = None
            scope.called(unit.guards[verb.name])
            with scope.nested(f"if {unit.guards[verb.name].result.text}():"):
                scope.line(f"actions.append(({string(verb.name)},))")
        else:
            scope.line(f"actions.append(({string(verb.name)},))")
    scope.line("return actions")
    scope.finish("legal", "list[Action]", paced=True)


def _list_actions(scope: Scope, verb: s.Verb) -> None:
    """One comprehension, since Python refuses 20 nested loops, with a line for each clause."""
    clauses: list[Line] = []
    loops: list[tuple[int, float, int]] = []
    values = [string(verb.name)]
    for arg in verb.args:
        scope.iterables += 1
        source = formula(scope, arg.source)
        scope.iterables -= 1
        name, _ = scope.bind(arg.name, arg.type, source.part(""))
        once_each = scope.lazily(source) if source.distinct else f"dict.fromkeys({source.text})"
        clauses.append(Line(2, f"for {name} in {once_each}", scope.at))
        loops.append((len(clauses), scope.weight, source.size))
        values.append(as_json(scope, Code(name), arg.type))
    for condition in conditions(verb):
        clauses.append(Line(2, f"if {formula(scope, condition).within(OR)}", condition.at))
    scope.spend(1)
    for position, since, passes in reversed(loops):
        if scope.repeat(since, passes):
            clauses.insert(position, Line(2, f"if {PULSE}", clauses[position - 1].at))
    scope.at = verb.args[0].source.at
    scope.line("actions += [")
    scope.lines += [Line(2, tuple_of(values), scope.at), *clauses]
    scope.line("]")


_BUILT_IN_POLICIES = {"first": "actions[0]", "random": "{policy}.pick(actions)"}


def write_policies(unit: Unit) -> str:
    """Gives the table of policies. Each returns a legal action, or faults."""
    spec = unit.spec
    for name in sorted({*spec.policies, *_BUILT_IN_POLICIES}):
        unit.policies[name] = unit.take(f"policy_{name}")
    unit.define(
        "def no_choice(at: str) -> NoReturn:\n"
        '    raise Trap("policy", at) if legal() else Trap("deadlock", "/verbs")'
    )
    for name, choice in _BUILT_IN_POLICIES.items():
        if name not in spec.policies:
            unit.define(
                f"def {unit.policies[name]}() -> Action:\n"
                "    actions = legal()\n"
                "    if not actions:\n"
                '        raise Trap("deadlock", "/verbs")\n'
                f"    return {choice.format(policy=unit.name['policy'])}"
            )
    for name, policy in spec.policies.items():
        scope = Scope(unit)
        scope.policy = policy.at
        statements.body(scope, policy.body, "Action")
        if not policy.body or not isinstance(policy.body[-1], c.Choose | c.HandOver):
            scope.line(f"no_choice({string(policy.at)})")
        scope.finish(unit.policies[name], "Action")
    unit.frames += 2 * len(spec.policies)
    return dict_of(unit.policies.items())
