"""The blocks that lift old saves."""

from playspec._codegen.lowering.expressions import formula
from playspec._codegen.lowering.scope import Scope, Unit, copied
from playspec._codegen.lowering.statements import block
from playspec._codegen.program import Lift
from playspec.spec._shared import sections as s


def lift(unit: Unit, migration: s.Migration) -> Lift:
    if not migration.body:
        return Lift(migration, {}, None, [], [])
    old = {}
    for name, variable in migration.old.items():
        scope, wanted = Scope(unit, observed=False), f"old{migration.to}_{name}"
        start = scope.finish_with(f"{wanted}_start", copied(formula(scope, variable.start)))
        old[name] = unit.shared(variable.type, wanted), start
    scope = Scope(unit, observed=False)
    scope.old = {name: var for name, (var, _) in old.items()}
    block(scope, migration.body)
    function, facts = scope.finish(f"lift_to_{migration.to}"), unit.analysis.facts(migration.body)
    return Lift(migration, old, function, sorted(facts.state), sorted(facts.writes))
