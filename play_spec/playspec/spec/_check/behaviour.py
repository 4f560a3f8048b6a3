"""What happens in a run: functions, verbs, rules, goals, invariants, feedback and policies."""

from collections.abc import Iterator
from typing import Any

from .._hints import listed
from .._model import code as c, sections as s
from .._model.origins import placed
from .._model.types import BOOL, INT, RowType, Type
from .._schema.definition import INVARIANT_KINDS
from .effects import (
    BLOCK,
    FUNCTION,
    POLICY,
    READS_HIDDEN,
    READS_OWN,
    Context,
    Key,
    Unit,
    pure,
    seatless,
    shown,
)
from .formulas import formula, loop, optional, template
from .inference import BROKEN
from .scope import Scope
from .statements import check_block
from .world import Signature, World, items

_INVARIANT_TYPES: dict[str, Type | None] = {"always": BOOL, "never": BOOL, "conserved": None}


def identified(world: World, section: str) -> Iterator[tuple[dict[str, Any], str]]:
    """The objects of an array section, whose ids must differ."""
    seen: dict[str, str] = {}
    for item, at in world.listed(section):
        if item["id"] is not None and (first := seen.setdefault(item["id"], at)) != at:
            message = f"duplicate: the id '{item['id']}' is used twice in '{section}'"
            world.report.error(f"{at}/id", message, f"{first} has it too; give each its own")
        yield item, at


def check_function(world: World, name: str, given: dict[str, Any], at: str) -> s.Function:
    signature, public = world.functions[name], bool(given.get("public"))
    unit = world.graph.unit(Key("function", name), public=public)
    scope = Scope(world, pure("a public function") if public else FUNCTION, unit)
    scope.bind_arguments(signature)
    body = check_block(scope, given.get("do"), f"{at}/do")
    return s.Function(name, at, signature.args or (), signature.returns, public, body, s.Effects())


def check_verbs(world: World) -> dict[str, s.Verb]:
    """Questions too, since they are verbs."""
    verbs = {name: _verb(world, name, given, at, None) for name, given, at in world.named("verbs")}
    for name, given, at in world.named("questions"):
        if name in verbs:
            hint = "choose another name: an answer is an action, so the two share their names"
            world.report.error(at, f"'{name}' is already a verb", hint, key=True)
        else:
            verbs[name] = _question(world, name, given, at)
    return dict(sorted(verbs.items()))


def _scope_with(
    world: World, context: Context, *signatures: Signature | None, unit: Unit | None = None
) -> Scope:
    scope = Scope(world, context, unit)
    for signature in filter(None, signatures):
        scope.bind_arguments(signature._replace(returns=None))
    scope.whole = all(it.args is not None for it in signatures if it)
    return scope


def _question(world: World, name: str, given: dict[str, Any] | None, at: str) -> s.Verb:
    values = world.questions[name]
    verb, given = _verb(world, name, given, at, values), given or {}
    reading = _scope_with(world, shown("a question's text"), values)
    text = template(reading, given["text"], f"{at}/text") if "text" in given else None
    skipping = _scope_with(world, BLOCK, values)
    otherwise = check_block(skipping, given.get("otherwise"), f"{at}/otherwise")
    return verb.replace(question=s.Question(values.args or (), text, otherwise))


def _verb(
    world: World, name: str, given: dict[str, Any] | None, at: str, values: Signature | None
) -> s.Verb:
    scope = _scope_with(world, pure("a guard"), values, unit=world.graph.unit(Key("guard", name)))
    scope.whole &= given is not None and given.get("args", ()) is not None
    given = given or {}
    with scope.under(pure("an argument's list")):
        found = [_verb_argument(scope, text, arg_at) for text, arg_at in items(given, "args", at)]
    args = tuple(arg for arg in found if arg)
    declared = tuple(
        placed(s.Argument(arg.name, arg.type), scope.locals[arg.name].declared) for arg in args
    )
    world.verbs[name] = signature = Signature(declared if scope.whole else None)
    when = optional(scope, given, "when", at, BOOL)
    refusal = _scope_with(world, shown("a refusal's text"), values, signature)
    requires = tuple(
        s.Requirement(
            formula(scope, item["that"], f"{item_at}/that", BOOL, "'that'"),
            template(refusal, item["else"], f"{item_at}/else") if "else" in item else None,
        )
        for item, item_at in items(given, "requires", at)
        if item is not None
    )
    body = check_block(_scope_with(world, BLOCK, values, signature), given.get("do"), f"{at}/do")
    return s.Verb(name, at, args, when, requires, body)


def _verb_argument(scope: Scope, text: str | None, at: str) -> s.VerbArgument | None:
    clause = loop(scope, text, at, "argument")
    if clause is None or text is None:
        return None
    found = scope.locals[clause.name].value.type
    if clause.index:
        scope.error(0, "an argument is one name", "for a position, write 'i in range(len(xs))'")
        scope.whole = False
    elif found is not BROKEN and found not in (INT, BOOL) and not isinstance(found, RowType):
        message = f"an argument must be an int, a bool or a row, but this is {found}"
        scope.error(0, message, "take its position instead: 'i in range(len(xs))'")
        found = BROKEN
        scope.bind(clause.name, found, "argument")
    source = text.split(clause.name, 1)[1].strip().removeprefix("in").strip()
    return s.VerbArgument(clause.name, found, c.Formula(clause.source, at, source))


def warn_of_telling_guard(world: World, verb: s.Verb) -> None:
    key = Key("guard", verb.name)
    effects = world.graph.effects(key)
    hint = 'decide legality from what players see, or through a "public" value'
    if effects.reads_hidden and (verb.args or not verb.question):
        message = f"the buttons of '{verb.name}' give hidden state away: "
        world.report.warn(verb.at, message + world.graph.explain(key, READS_HIDDEN), hint)
    if verb.question and (effects.reads_hidden or effects.reads_own):
        cause = world.graph.explain(key, READS_HIDDEN if effects.reads_hidden else READS_OWN)
        message = f"everyone sees when '{verb.name}' is skipped, which depends on hidden state: "
        world.report.warn(verb.at, message + cause, hint)


def check_rule(world: World, given: dict[str, Any], at: str) -> s.Rule:
    scope, event = Scope(world, BLOCK), given.get("on")
    if "on" in given:
        scope.bind_arguments(world.events.get(event or "", Signature(None))._replace(returns=None))
    if event is not None and event not in world.events and not world.lost("feedback"):
        hint = scope.nearest(event, world.events) or 'declare it in the "feedback" section'
        world.report.error(f"{at}/on", f"unknown event '{event}'", hint)
    with scope.under(pure("a rule's 'when'")):
        when = optional(scope, given, "when", at, BOOL)
    body = check_block(scope, given["do"], f"{at}/do")
    return s.Rule(given["id"], at, event, when, body, bool(given.get("stop")))


def check_goal(world: World, given: dict[str, Any], at: str) -> s.Goal:
    when, won = (
        formula(Scope(world, context), given[key], f"{at}/{key}", BOOL, f"'{key}'")
        for key, context in (("when", seatless("a goal's 'when'")), ("won", pure("a goal")))
    )
    return s.Goal(given["id"], at, when, won)


def check_invariant(world: World, name: str, given: dict[str, Any] | None, at: str) -> s.Invariant:
    kinds = [kind for kind in INVARIANT_KINDS if kind in (given or ())]
    if given is not None and len(kinds) != 1:
        hint = f"give one of: {listed(INVARIANT_KINDS)}"
        world.report.error(
            at, f"an invariant has exactly one kind, not {len(kinds)}", hint, key=True
        )
    kind = kinds[0] if kinds else "always"
    scope, wanted = Scope(world, seatless("an invariant")), _INVARIANT_TYPES.get(kind, INT)
    value = formula(scope, (given or {}).get(kind), f"{at}/{kind}", wanted, f"'{kind}'")
    return s.Invariant(name, at, kind, value)


def check_feedback(world: World, name: str, given: dict[str, Any], at: str) -> s.Feedback:
    scope, signature = Scope(world, shown("feedback")), world.events[name]
    scope.bind_arguments(signature)
    text = template(scope, given["text"], f"{at}/text") if "text" in given else None
    size = optional(scope, given, "size", at, INT)
    seen, tone = optional(scope, given, "seen", at, BOOL), given.get("tone") or "neutral"
    if seen:
        world.needs_players("'seen'", seen.at)
    return s.Feedback(name, at, signature.args or (), text, tone, size, seen)


def check_policy(world: World, name: str, block: Any, at: str) -> s.Policy:
    scope = Scope(world, POLICY, world.graph.unit(Key("policy", name)))
    return s.Policy(name, at, check_block(scope, block, at))
