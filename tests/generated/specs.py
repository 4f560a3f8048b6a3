"""Builds a whole well-typed spec, and the runs to make of it."""

from dataclasses import dataclass, replace

from .blocks import Blocks
from .choices import Choices
from .expressions import MAPS_RECORD, MAX_INT, TEXTS, Expressions
from .presentation import Presentation
from .seats import Seats
from .world import Power, Routine, Scope, Value, World, item_type, map_types, member_names

TAPE_SIZES = {
    **{"plan": [8], "names": [40], "records": [90], "columns": [120], "state": [140]},
    **{"events": [20], "routine": [300] * 6, "setup": [180], "verb": [800] * 3, "rule": [180] * 3},
    **{"endings": [90], "policy": [140], "growth": [70], "results": [80], "displays": [180]},
    **{"scenario": [80], "runs": [40], "seats": [90], "question": [350] * 4},
}
SEEDS = (1, 0, 2147483646, 2147483647, MAX_INT)
CONSTANT, VISIBLE, PURE = (Scope(p) for p in (Power.CONSTANT, Power.READS, Power.READS_HIDDEN))


@dataclass(frozen=True)
class Sample:
    spec: dict
    runs: list[dict]
    old_state: dict


class Builder:
    """Makes a sample from one tape for each entry of TAPE_SIZES."""

    def __init__(self):
        self.choices = Choices()
        self.world = World()
        self.spec = {"spec_version": 1, "id": "generated", "verbs": {}}
        self.write = Expressions(self.choices, self.world)
        self.blocks = Blocks(self.choices, self.world)
        self.shown = Presentation(self.choices, self.world, self.spec)
        self.seats = Seats(self.choices, self.world, self.spec)

    def build(self, tapes):
        choices = self.choices
        choices.begin_part(tapes["plan"][0])
        counts = {"routine": choices.between(2, 6), "verb": choices.between(1, 3)}
        counts |= {"rule": choices.below(4), "question": 4}

        def write(**parts):
            for name, part in parts.items():
                for tape in tapes[name][: counts.get(name, 1)]:
                    choices.begin_part(tape)
                    part()

        risk = choices.pick([0, 0, 0, 1, 2, 3, 6, 12])
        # A fault in a constant would stop the spec from loading, so those take no risks.
        write(names=self._names, records=self._records, columns=self._columns, state=self._state)
        self.world.risk_percent = risk
        write(events=self._events, seats=self.seats.declare, routine=self._routine)
        write(setup=self._setup, verb=self._verb, question=self.seats.question)
        write(rule=self._rule, endings=self._endings, policy=self._policy, growth=self._growth)
        write(
            results=self.shown.results, displays=self.shown.displays, scenario=self.shown.scenario
        )
        choices.begin_part(tapes["runs"][0])
        runs = [self._run(policy) for policy in ("random", *self.world.policies[2:], "first")]
        return Sample(self.spec, runs, {"former": choices.below(50)})

    def _put(self, section, name, value):
        self.spec.setdefault(section, {})[name] = value

    def _names(self):
        choices, world = self.choices, self.world
        for kind in ["int", "bool", "int"][: choices.between(1, 3)]:
            name = world.fresh_name(choices)
            value = choices.between(0, 5) if kind == "int" else choices.chance(50)
            bounded = kind == "int" and choices.chance(50)
            self._put("params", name, {"value": value, "min": -9, "max": 9} if bounded else value)
            self._put("presets", "other", {name: -value if kind == "int" else not value})
            world.values.append(Value(name, kind))
        for _ in range(choices.between(1, 2)):
            name = world.fresh_name(choices)
            world.rows[name] = member_names(choices, choices.between(1, 4))
            world.members[name] = {}
            world.types += [name, f"[{name}]"]
            self._put("tables", name, world.rows[name])
        world.streams += choices.some(0, 2, lambda: world.fresh_name(choices))
        self.spec["random"] = {"seed": choices.pick(SEEDS), "streams": world.streams[1:]}

    def _records(self):
        choices, world = self.choices, self.world
        inner = self._record()
        held = choices.pick(["int", "[int]", inner, "bool"])
        kind = f"{{{choices.pick([*world.rows])}: {held}}}"
        self._put("records", MAPS_RECORD, [f"only: {kind}"])
        world.members[MAPS_RECORD] = {"only": kind}
        world.types += [kind, "[[int]]", f"[{inner}]"]
        if choices.chance(50):
            outer = self._record()
            world.types.append(choices.pick([f"[{outer}]", "[text]", "[bool]", f"[{kind}]"]))

    def _record(self):
        names = member_names(self.choices, self.choices.between(1, 3))
        fields = {name: self.write.any_type() for name in names}
        name = self.world.fresh_name(self.choices)
        self._put("records", name, [f"{f}: {self._declared(kind)}" for f, kind in fields.items()])
        self.world.members[name] = fields
        self.world.types.append(name)
        return name

    def _declared(self, kind, percent=60):
        if self.choices.chance(percent):
            return f"{kind} = {self.write.given(kind, CONSTANT, 1)}"
        return kind

    def _columns(self):
        table = next(iter(self.world.rows))
        rows = [{"id": row} for row in self.world.rows[table]]
        columns = {}
        self._put("tables", table, {"columns": columns, "rows": rows})
        for name in member_names(self.choices, self.choices.between(1, 3)):
            kind = self.write.any_type()
            columns[name] = self._declared(kind, 40)
            for row in rows:
                if columns[name] == kind or self.choices.chance(50):
                    row[name] = self._cell(kind)
            self.world.members[table][name] = kind

    def _cell(self, kind):
        choices, world = self.choices, self.world
        if kind in ("int", "bool"):
            plain = choices.between(-2, 9) if kind == "int" else choices.chance(50)
            return self.write.of(kind, CONSTANT, 1) if choices.chance(40) else plain
        if kind == "text":
            return choices.pick(TEXTS)
        if kind in world.rows:
            return choices.pick(world.rows[kind])
        if item := item_type(kind):
            return choices.some(0, 2, lambda: self._cell(item))
        if types := map_types(kind):
            members = dict.fromkeys(world.rows[types[0]], types[1])
        else:
            members = world.members[kind]
        return {name: self._cell(held) for name, held in members.items() if choices.chance(50)}

    def _state(self):
        choices, world = self.choices, self.world
        compound = [kind for kind in world.types if world.is_compound(kind)]
        kinds = ["int", "[int]", *choices.some(2, 4, lambda: choices.pick(compound))]
        for kind in [*kinds, *choices.some(1, 2, self.write.any_type)]:
            name, declared = world.fresh_name(choices), self._declared(kind, 75)
            hidden = choices.chance(15)
            self._put("state", name, {"type": declared, "hidden": True} if hidden else declared)
            power = Power.READS_HIDDEN if hidden else Power.READS
            world.values.append(Value(name, kind, power, changeable=True))
        name = world.fresh_name(choices)
        self._put("resources", name, {"start": self.write.small(CONSTANT)})
        world.values.append(Value(name, "int", Power.READS, changeable=True))

    def _events(self):
        world = self.world
        for name in member_names(self.choices, self.choices.between(1, 3)):
            world.events[name] = tuple(self.choices.some(0, 2, self.write.any_type))
        for kind in dict.fromkeys(world.types):
            world.reports[kind] = f"saw{len(world.reports)}"
            world.events[world.reports[kind]] = (kind,)
        for name, kinds in world.events.items():
            self._put("feedback", name, {"args": [f"arg{i}: {k}" for i, k in enumerate(kinds)]})

    def _acting(self, after=None):
        """Rules emit only events declared after their own, so that the queue drains.

        For the same reason they ask only questions that wait for an answer.
        """
        events = [*self.world.events]
        start = events.index(after) + 1 if after else 0
        asks = [name for name, it in self.world.questions.items() if it.needs_answer or not after]
        return Scope(Power.CHANGES, (), frozenset(events[start:]), frozenset(asks), has_me=True)

    def _routine(self):
        choices, world = self.choices, self.world
        power = choices.pick([*Power, Power.READS, Power.CHANGES, Power.CHANGES])
        public = power == Power.READS_HIDDEN and choices.chance(50)
        seen_as = Power.READS if public else power
        name = world.fresh_name(choices)
        scope = Scope(power, has_me=world.has_players and power > 0 and choices.chance(50))
        if power < Power.DRAWS and choices.chance(45):
            kind = self.write.any_type()
            value = self.write.of(kind, scope, 3)
            self._put("derived", name, {"value": value, "public": True} if public else value)
            world.values.append(Value(name, kind, seen_as, needs_me=scope.has_me))
            return
        if power == Power.CHANGES and choices.chance(70):
            scope = self._acting(after=[*world.events][choices.below(2)])
        returns = self.write.any_type() if power < Power.CHANGES or choices.chance(50) else None
        kinds = tuple(choices.some(0, 2, self.write.any_type))
        for kind in kinds:
            _, scope = scope.declare(choices, kind)
        head = {"args": [f"{local.name}: {local.type}" for local in scope.locals]}
        if returns:
            head["returns"], scope = returns, replace(scope, returns=returns)
        table = next(iter(world.rows)) if not public and choices.chance(30) else None
        if table:
            name += "Of"
            self._function_column(table, name, head, scope)
        else:
            self._put("functions", name, {**head, "public": public, "do": self.blocks.body(scope)})
        world.routines.append(
            Routine(name, kinds, returns, seen_as, scope.events, table, scope.asks, scope.has_me)
        )

    def _function_column(self, table, name, head, scope):
        scope = replace(scope, locals=(*scope.locals, Value("self", table)))
        written = self.spec["tables"][table]
        if scope.returns or self.choices.chance(70):
            head["do"] = self.blocks.body(scope, 1)
        written["columns"][name] = head
        for row in written["rows"]:
            if self.choices.chance(50):
                row[name] = self.blocks.body(scope, 1)

    def _setup(self):
        if self.choices.chance(70):
            self.spec["setup"] = self.blocks.block(self._acting(), 2, 1)

    def _verb(self):
        choices, world = self.choices, self.world
        name = choices.pick(["go", "Go", "class", "toString", "a_"]) + "2" * len(world.verbs)
        scope, args = replace(VISIBLE, has_me=True), []
        for _ in range(choices.below(3)):
            kind = choices.pick(["int", "int", "bool", *world.rows])
            source = self.write.short(f"[{kind}]", scope)
            if not world.verbs and choices.chance(75):
                source += f" + [{self.write.of(kind, scope, 0)}]"
            argument, scope = scope.declare(choices, kind)
            args.append(f"{argument} in {source}")
        verb = {"args": args}
        # The first verb is seldom guarded, so that few runs end in a deadlock.
        if choices.chance(60 if world.verbs else 8):
            verb["when"] = self.write.of("bool", scope)
        if world.verbs and choices.chance(30):
            reason = self.shown.template(scope)
            verb["requires"] = [{"that": self.write.of("bool", scope, 1), "else": reason}]
        acting = replace(self._acting(), locals=scope.locals)
        verb["do"] = self.blocks.block(acting, 6, fewest=2, last=self.blocks.show)
        self.spec["verbs"][name] = verb
        world.verbs[name] = tuple(local.type for local in scope.locals)

    def _rule(self):
        rules = self.spec.setdefault("rules", [])
        rule, scope = {"id": f"rule{len(rules)}"}, self._acting()
        if self.choices.chance(65):
            heard = [name for name in self.world.events if name not in self.world.reports.values()]
            rule["on"] = event = self.choices.pick(heard)
            args = tuple(Value(f"arg{i}", k) for i, k in enumerate(self.world.events[event]))
            scope = replace(self._acting(after=event), locals=args)
        if self.choices.chance(50):
            rule["when"] = self.write.of("bool", scope.without_draws(), 1)
        rules.append(
            {**rule, "stop": self.choices.chance(25), "do": self.blocks.block(scope, 2, 1)}
        )

    def _endings(self):
        choices, write = self.choices, self.write
        self.spec["goals"] = [
            {
                "id": f"goal{number}",
                "when": f"steps > {choices.between(5, 12)} and ({write.of('bool', PURE, 1)})",
                "won": write.of("bool", replace(PURE, has_me=True), 1),
            }
            for number in range(choices.below(3))
        ]
        [resource] = self.spec["resources"].values()
        if choices.chance(40):
            resource["min"] = f"{write.small(PURE)} - {choices.pick([999, 30, 5])}"
            resource["max"] = choices.pick([999, 5, "40 - 6 * steps"])
        for name in member_names(choices, choices.below(3)):
            kind, holds, value = choices.pick(
                [
                    ("always", "steps < 9 or ({})", "bool"),
                    ("never", "({}) and steps > 8", "bool"),
                    ("never_falls", "steps + ({}) % 2", "int"),
                    ("never_rises", "({}) % 2 - steps", "int"),
                    ("conserved", "{}", write.any_type()),
                ]
            )
            scope = CONSTANT if kind == "conserved" and choices.chance(75) else PURE
            self._put("invariants", name, {kind: holds.format(write.of(value, scope, 1))})

    def _policy(self):
        def hand_over(_):
            gives_up = self.choices.chance(10)
            return [] if gives_up else [f"choose {self.choices.pick(self.world.policies)}"]

        name = self.choices.pick(["default", "constructor"])
        scope = Scope(Power.READS, has_me=True, in_policy=True)
        lines = self.blocks.block(scope, 3, 1, last=hand_over)
        if self.choices.chance(20):
            self._put("functions", "whim", {"returns": "bool", "do": "return policy.chance(1, 3)"})
            lines.insert(0, "if whim(): choose first")
        self._put("policies", name, lines)
        self.world.policies.append(name)

    def _growth(self):
        if not self.choices.chance(30):
            return
        former = Value("former", "int", Power.READS, changeable=True)
        target = next(iter(self.spec["resources"]))
        value = self.write.of("int", replace(PURE, locals=(former,)))
        migration = {
            "to": 2,
            "old": {"former": "int"},
            "do": [f"{target} = former + ({value}) % 3"],
        }
        self.spec |= {"version": 2, "migrations": [migration], "retired": ["verbs.gone"]}

    def _run(self, policy):
        choices = self.choices
        return {
            "policy": policy,
            "seed": choices.pick(SEEDS) if choices.chance(20) else choices.below(256) * 1000003,
            "params": self.spec["presets"]["other"] if choices.chance(30) else {},
            "save_at": sorted({*choices.some(0, 2, lambda: choices.below(8))}),
        }
