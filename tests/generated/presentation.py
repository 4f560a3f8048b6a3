"""Writes the sections that look at a game without deciding it."""

from dataclasses import replace

from .expressions import Expressions
from .world import Power, Scope, Value, item_type

VISIBLE, PURE = Scope(Power.READS, has_me=True), Scope(Power.READS_HIDDEN)

# Well-conditioned, so that two correct maths libraries agree within the tolerance.
FORMULAS = (
    "{} / {}",
    "sqrt({}) + 0.5 * {}",
    "exp({} % 9 / 4) - log({})",
    "pow({} % 5, {} % 5 - 2)",
    "sin({} % 99) * cos({} % 99 / 1e1)",
    "clamp({} / 8, 0, 1) if {} > 0.5 else -0.25",
)


class Presentation:
    def __init__(self, choices, world, spec):
        self.choices = choices
        self.world = world
        self.spec = spec
        self.write = Expressions(choices, world)

    def template(self, scope):
        hole = self.write.of(self.write.any_type(), scope, 1)
        return self.choices.pick(["", "{{é}} ", "<b> "]) + f"{{{hole}}}."

    def action(self, scope):
        verb, kinds = self.choices.pick([*self.world.verbs.items()])
        return f"{verb}({self.write.arguments(kinds, scope, 0)})"

    def results(self):
        write = self.write
        if self.choices.chance(50):
            self.spec["digest"] = {name: write.of(write.any_type(), PURE) for name in ("a", "B")}
        if self.choices.chance(40):
            table = next(iter(self.world.rows))
            per_row = Scope(Power.READS_HIDDEN, (Value("row", table),), has_me=True)
            per_int = Scope(Power.READS_HIDDEN, (Value("nth", "int"),), has_me=True)
            self.spec["metrics"] = {
                "some": {"value": write.of("int", PURE, 1), "when": write.of("bool", PURE, 1)},
                "each": {"for": f"row in {table}", "value": write.of("bool", per_row, 1)},
                "span": {
                    "for": "nth in range(-1, 2)",
                    "value": write.of("int", per_int, 1),
                    "when": write.of("bool", per_int, 1),
                },
            }
            self.spec["targets"] = [{"id": "target", "metric": "some", "min": 0.5}]

    def displays(self):
        choices, write = self.choices, self.write
        event, kinds = choices.pick([*self.world.events.items()][:4])
        scope = replace(VISIBLE, locals=tuple(Value(f"arg{i}", k) for i, k in enumerate(kinds)))
        self.spec["feedback"][event] |= {
            "text": self.template(scope),
            "tone": choices.pick(["neutral", "reward", "penalty"]),
            "size": write.of("int", scope, 1),
        }
        if self.world.has_players and choices.chance(60):
            self.spec["feedback"][event]["seen"] = write.of("bool", scope, 1)
        if choices.chance(30):
            operands = [f"({write.of('int', VISIBLE, 0)})" for _ in range(2)]
            self.spec["perceived"] = {
                "feel": {"value": choices.pick(FORMULAS).format(*operands)},
                "echo": {"value": "abs(feel) + 1"},
            }
        if choices.chance(30):
            self.spec["view"] = {"help": self.template(VISIBLE), "widgets": self._widgets()}

    def _widgets(self):
        write = self.write
        kind = write.any_list_type()
        names, inner = write.loop_names(item_type(kind), VISIBLE)
        loop = f"{names} in {write.short(kind, VISIBLE, 0)}"
        item = {
            "label": self.template(inner),
            "when": write.of("bool", inner, 1),
            "action": self.action(inner),
            "selected": f"legal({self.action(inner)})",
        }
        stat = {"type": "stat", "value": write.of(write.any_type(), inner, 1)}
        return [
            {"type": "cards", "for": loop, "item": item},
            {"type": "panel", "for": loop, "widgets": [stat, {"type": "log"}]},
            {"type": "meter", "value": write.of("int", VISIBLE, 1), "max": 9},
            {"type": "actions"},
        ]

    def scenario(self):
        """A scenario that may well fail: hosts must agree on that too."""
        choices = self.choices
        if not choices.chance(40):
            return
        field = choices.pick([value for value in self.world.values if value.changeable])
        policy = choices.pick(self.world.policies)
        name, verb = next(iter(self.spec["verbs"].items()))
        sources = [argument.split(" in ", 1)[1] for argument in verb["args"]]
        action = self.action(PURE)
        if len(sources) < 2:
            action = f"{name}({''.join(f'first({source})' for source in sources)})"
        moves = [action, action, action, "reload", {"policy": policy, "chooses": action}]
        scenario = {
            "id": "example",
            "given": [f"{field.name} = {self.write.given(field.type, Scope(Power.DRAWS), 1)}"],
            "draws": {"main": [choices.below(3)] if choices.chance(25) else []},
            "play": choices.some(1, 3, lambda: choices.pick(moves)),
            "expect": [f"({self.write.of('bool', PURE, 1)}) or steps > 0"],
            "events": [self.world.reports["int"]],
            "no_events": [next(iter(self.world.events))],
        }
        self.spec["scenarios"] = [scenario]
