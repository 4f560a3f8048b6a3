"""Writes the sections `players` and `questions`, which about half of all specs have."""

from dataclasses import replace

from .blocks import Blocks
from .expressions import MULTIPLY, Expressions
from .presentation import Presentation
from .world import Power, Question, Scope, Value

QUESTION_NAMES = ("bid", "lambda_", "Pick", "while_")
CONSTANT, PURE = Scope(Power.CONSTANT), Scope(Power.READS_HIDDEN)


class Seats:
    def __init__(self, choices, world, spec):
        self.choices = choices
        self.world = world
        self.spec = spec
        self.write = Expressions(choices, world)
        self.blocks = Blocks(choices, world)
        self.shown = Presentation(choices, world, spec)

    def declare(self):
        """Comes before any routine, so that all code may use what this adds."""
        players, questions = self.choices.pick([(0, 0)] * 4 + [(1, 0), (0, 1), (1, 1), (1, 1)])
        for name in QUESTION_NAMES[: questions * self.choices.between(1, 4)]:
            self._declare_question(name, bool(players))
        if players:
            self._players()

    def _declare_question(self, name, has_players):
        choices, world = self.choices, self.world
        kinds = tuple(choices.some(0, 2, self.write.any_type))
        world.questions[name] = Question(kinds, needs_answer=choices.chance(55))
        reads = [Value(f"asking({choices.pick([name, name, ''])})", "bool", Power.READS)]
        for number, kind in enumerate(kinds):
            read = f"{name}.given{number}"
            if not self.write.risky():
                is_asked = f"asking({name})" + " and mover == me" * has_players
                read = f"({read} if {is_asked} else {self.write.of(kind, CONSTANT, 0)})"
            reads.append(Value(read, kind, Power.READS, needs_me=has_players))
        world.values += reads

    def _players(self):
        choices, world, write = self.choices, self.world, self.write
        self.spec["params"]["seats"] = choices.pick([2, 3, 2, 1, 16])
        self.spec["presets"]["other"]["seats"] = choices.between(2, 4)
        turn = write.of("int", Scope(Power.READS), 1, MULTIPLY)
        current = "steps // 3" if write.risky() else f"(steps + {turn} % 2) % seats"
        self.spec["players"] = {"count": "seats", "current": current}
        name, kind = world.fresh_name(choices), write.any_type()
        # A start value that faults would make the spec invalid.
        risk, world.risk_percent = world.risk_percent, 0
        start = f"[{kind}] = repeat({write.of(kind, CONSTANT, 1)}, seats)"
        world.risk_percent = risk
        self.spec["state"][name] = {"type": start, "own": True}
        world.has_players = True
        world.values += [
            *[Value("me", "int", Power.READS, needs_me=True)] * 2,
            Value("mover", "int", Power.READS),
            Value("winners", "[int]", Power.READS),
            Value(f"{name}[me]", kind, Power.READS, changeable=True, needs_me=True),
            Value(name, f"[{kind}]", Power.READS_HIDDEN, changeable=write.risky()),
        ]
        if choices.chance(50):
            self.spec["players"]["score"] = write.of("int", replace(PURE, has_me=True), 1)

    def question(self):
        """Writes the next one. It asks only later ones, so that settling ends."""
        choices, world, write = self.choices, self.world, self.write
        left = [name for name in world.questions if name not in world.verbs]
        if not left:
            return
        name, *later = left
        kinds, needs_answer = world.questions[name]
        given = tuple(Value(f"given{i}", kind) for i, kind in enumerate(kinds))
        scope = Scope(Power.READS, given, has_me=True)
        question = {"with": [f"{it.name}: {it.type}" for it in given]}
        if choices.chance(50):
            question["text"] = self.shown.template(scope)
        acting = Scope(Power.CHANGES, given, frozenset(world.events), frozenset(later), has_me=True)
        if choices.chance(60):
            # Rules ask too, so these events are those that no rule hears.
            unheard = replace(acting, events=frozenset(world.reports.values()))
            question["otherwise"] = self.blocks.block(unheard, 2, 1)
        for _ in range(needs_answer * choices.between(1, 2)):
            kind = choices.pick(["int", "int", "bool", *world.rows])
            source = write.short(f"[{kind}]", scope)
            argument, scope = scope.declare(choices, kind)
            question.setdefault("args", []).append(f"{argument} in {source}")
        if choices.chance(35):
            question["when"] = write.of("bool", scope, 1)
        if choices.chance(20):
            reason = self.shown.template(scope)
            question["requires"] = [{"that": write.of("bool", scope, 1), "else": reason}]
        question["do"] = self.blocks.block(replace(acting, locals=scope.locals), 3, 1)
        self.spec.setdefault("questions", {})[name] = question
        world.verbs[name] = tuple(local.type for local in scope.locals[len(given) :])
