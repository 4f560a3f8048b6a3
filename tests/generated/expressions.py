"""Writes an expression of a given type.

Each form gives (precedence, text), and brackets are added only where precedence needs them.
Forms that can fault come guarded unless the spec takes a risk, so that most runs last. Lists and
texts grow by addition, never by doubling, so that no run is slow.
"""

from .world import Power, item_type, map_types

IF, OR, AND, NOT, COMPARE, ADD, MULTIPLY, NEGATE, ATOM = range(9)
MAX_INT = 2**53 - 1
EDGE_INTS = (MAX_INT, MAX_INT - 1, 2**52, 2**32, 2**31, 2**31 - 1, 94906266, 100001, 10001)
TEXTS = ("", "a", "1", "é", "🎲", "it\\'s", '"', "\\\\", "\\n", "\u2028", "</script>", "${x}", "#")
MAPS_RECORD = "Maps"


class Expressions:
    def __init__(self, choices, world):
        self.choices = choices
        self.world = world

    def of(self, kind, scope, depth=2, level=IF):
        precedence, text = self._form(kind, scope, depth)
        if depth > 1 and self.choices.chance(1):
            # Deep or long enough that a compiler must split it.
            if self.choices.chance(50):
                precedence, text = ATOM, f"{'first([' * 18}{text}{'])' * 18}"
            else:
                precedence, text = IF, f"{self.of(kind, scope, 0)} if false else " * 9 + text
        return text if precedence >= level else f"({text})"

    def computed(self, kind, scope):
        """An operator or a built-in at the top, where the type has any."""
        form = self._operation(kind)
        return form(kind, scope, 1)[1] if form else self.of(kind, scope)

    def hazard(self, scope):
        """An int expression that is likely to fault."""
        return self._fill(RISKY_INTS, scope, 0)[1]

    def given(self, kind, scope, depth=2):
        """An expression for a place of known type, where `[]` will do."""
        if item_type(kind) and self.choices.chance(6):
            return "[]"
        return self.of(kind, scope, depth)

    def arguments(self, kinds, scope, depth=1):
        return ", ".join(self.given(kind, scope, depth) for kind in kinds)

    def call(self, routine, scope, depth=1):
        row = f"{self.of(routine.table, scope, depth, ATOM)}." if routine.table else ""
        return f"{row}{routine.name}({self.arguments(routine.args, scope, depth)})"

    def small(self, scope, count=4, depth=1):
        """An int in range(count), unless the spec takes a risk."""
        if self.risky():
            return f"{self.of('int', scope, 0, MULTIPLY)} % 9 - 3"
        if self.choices.chance(50):
            return f"{self.of('int', scope, depth, MULTIPLY)} % {count}"
        return str(count - 1 - self.choices.below(count))

    def short(self, kind, scope, depth=1):
        """A list of a few items at most."""
        item = item_type(kind)
        if item in self.world.rows and self.choices.chance(50):
            return item
        if item == "int" and self.choices.chance(60):
            start = self.choices.pick(["", "", "1, ", "-2, "])
            return f"range({start}{self.small(scope)})"
        if self.choices.chance(50):
            return f"slice({self.of(kind, scope, depth)}, 0, 3)"
        return self._items(item, scope, depth)

    def streams(self, scope):
        if scope.in_policy:
            return ["policy"]
        return self.world.streams if scope.power >= Power.DRAWS else []

    def risky(self):
        return self.choices.chance(self.world.risk_percent)

    def any_type(self):
        return self.choices.pick(self.world.types)

    def any_list_type(self):
        return self.choices.pick([kind for kind in self.world.types if item_type(kind)])

    def _form(self, kind, scope, depth):
        if depth <= 0:
            return self._leaf(kind, scope)
        own = self._operation(kind)
        form = self.choices.weighted(
            (5, None),
            (12 if own else 0, own),
            (3, self._member),
            (2, self._item),
            (4, self._call),
            (1, self._conditional),
        )
        return (form and form(kind, scope, depth - 1)) or self._leaf(kind, scope)

    def _operation(self, kind):
        if item_type(kind):
            return self._list
        if self.world.is_record(kind):
            return self._record
        return {"int": self._int, "bool": self._bool, "text": self._text}.get(kind)

    def _named(self, kind, scope):
        names = [value.name for value in self.world.visible(scope) if value.type == kind]
        if scope.power > Power.CONSTANT and self.choices.chance(15):
            names += {"int": ["steps"], "bool": ["over", "won"]}.get(kind, [])
        return self.choices.pick(names) if names else None

    def _leaf(self, kind, scope):
        wants_name = self.choices.chance(90 if self.world.is_compound(kind) else 65)
        if wants_name and (name := self._named(kind, scope)):
            return ATOM, name
        if kind == "int" and self.streams(scope) and self.choices.chance(35):
            # Draws among the operands make the order of evaluation show.
            return ATOM, f"{self.streams(scope)[0]}.roll(0, 9)"
        if kind == "int":
            number = self.choices.pick(EDGE_INTS) if self.risky() else self.choices.below(10)
            return (NEGATE, f"-{number}") if self.choices.chance(25) else (ATOM, str(number))
        if kind == "bool":
            return ATOM, self.choices.pick(["true", "false"])
        if kind == "text":
            return ATOM, self._text_literal()
        if kind in self.world.rows:
            return ATOM, f"{kind}.{self.choices.pick(self.world.rows[kind])}"
        if item := item_type(kind):
            return ATOM, self._items(item, scope, 0)
        if map_types(kind):
            name = next(n for n, held in self.world.members[MAPS_RECORD].items() if held == kind)
            return ATOM, f"{MAPS_RECORD}().{name}"
        return ATOM, f"{kind}()"

    def _text_literal(self):
        return f"'{self.choices.pick(TEXTS)}'"

    def _items(self, item, scope, depth):
        return f"[{', '.join(self.choices.some(1, 3, lambda: self.of(item, scope, depth)))}]"

    def _member(self, kind, scope, depth):
        owners = [
            (owner, f".{name}")
            for owner, members in self.world.members.items()
            for name, held in members.items()
            if held == kind
        ]
        owners += [(m, None) for m in self.world.types if (map_types(m) or "  ")[1] == kind]
        if not owners:
            return None
        owner, suffix = self.choices.pick(owners)
        text = self.of(owner, scope, depth, ATOM)
        return ATOM, text + (suffix or f"[{self.of(map_types(owner)[0], scope, depth)}]")

    def _item(self, kind, scope, depth):
        readers = ["{}[0]", "first({})", "last({})"]
        readers += [f"{stream}.pick({{}})" for stream in self.streams(scope)]
        reader = self.choices.pick(readers)
        if self.risky():
            return ATOM, f"{self.of(f'[{kind}]', scope, depth, ATOM)}[{self.small(scope)}]"
        if name := self._named(f"[{kind}]", scope):
            if self.choices.chance(40):
                read = f"{name}[{self.of('int', scope, depth, MULTIPLY)} % len({name})]"
            else:
                read = reader.format(name)
            return IF, f"{read} if len({name}) > 0 else {self.of(kind, scope, 0)}"
        items = kind if kind in self.world.rows else self._items(kind, scope, depth)
        return ATOM, reader.format(items)

    def _call(self, kind, scope, depth):
        routines = [
            routine
            for routine in self.world.callable(scope)
            if routine.returns == kind and routine.power < Power.CHANGES
        ]
        return routines and (ATOM, self.call(self.choices.pick(routines), scope, depth))

    def _conditional(self, kind, scope, depth):
        value, condition = self.of(kind, scope, depth, OR), self.of("bool", scope, depth, OR)
        return IF, f"{value} if {condition} else {self.of(kind, scope, depth)}"

    def _record(self, kind, scope, depth):
        fields = [pair for pair in self.world.members[kind].items() if self.choices.chance(60)]
        if self.choices.chance(50):
            fields.reverse()
        written = (f"{name}={self.given(held, scope, depth)}" for name, held in fields)
        return ATOM, f"{kind}({', '.join(written)})"

    def _divisor(self, scope, depth):
        if self.risky():
            return self.of("int", scope, depth, NEGATE)
        if self.choices.chance(30):
            return f"({self.of('int', scope, depth, MULTIPLY)} % 5 * 2 - 5)"
        return str(self.choices.pick([2, 3, -2, 7, 1, -1, -3, 100, MAX_INT, -MAX_INT, 2**31]))

    def _fill(self, templates, scope, depth, kind=None):
        """Picks a (precedence, template), and writes an expression for each `<hole>` in it."""
        precedence, template = self.choices.pick(templates)
        kind = kind or item_type(self.any_list_type())
        holes = {
            "int": lambda: self.of("int", scope, depth),
            "term": lambda: self.of("int", scope, depth, MULTIPLY),
            "factor": lambda: self.of("int", scope, depth, NEGATE),
            "sum": lambda: self.of("int", scope, depth, ADD),
            "edge": lambda: self.choices.pick(["", "-"]) + str(self.choices.pick(EDGE_INTS)),
            "small": lambda: self.small(scope, depth=depth),
            "divisor": lambda: self._divisor(scope, depth),
            "order": lambda: self.choices.pick(["<", "<=", ">", ">=", "==", "!="]),
            "bool": lambda: self.of("bool", scope, depth),
            "clause": lambda: self.of("bool", scope, depth, NOT),
            "bools": lambda: self.of("[bool]", scope, depth + 1),
            "text": lambda: self.of("text", scope, depth, ADD),
            "word": self._text_literal,
            "ints": lambda: self.of("[int]", scope, depth + self.choices.below(2), ADD),
            "some ints": lambda: holes["ints"]() + ("" if self.risky() else " + [1]"),
            "row": lambda: self.of(self.choices.pick([*self.world.rows]), scope, depth, ATOM),
            "item": lambda: self.of(kind, scope, depth, ADD),
            "list": lambda: self.of(f"[{kind}]", scope, depth, ADD),
            "short": lambda: self.short(f"[{kind}]", scope, depth),
            "stream": lambda: self.choices.pick(self.streams(scope)),
        }
        pieces = template.replace(">", "<").split("<")
        return precedence, "".join(holes[p]() if i % 2 else p for i, p in enumerate(pieces))

    def _int(self, _, scope, depth):
        templates = self.choices.weighted(
            (8, ARITHMETIC),
            (12, INT_BUILTINS),
            (2, EDGE_ARITHMETIC),
            (4 if self.streams(scope) else 0, INT_DRAWS),
        )
        risky = self.choices.chance(2 * self.world.risk_percent)
        return self._fill(RISKY_INTS if risky else templates, scope, depth)

    def _bool(self, _, scope, depth):
        if scope.in_policy and self.choices.chance(30):
            verb, kinds = self.choices.pick([*self.world.verbs.items()])
            return ATOM, f"legal({verb}({self.arguments(kinds, scope, 0)}))"
        if self.streams(scope) and self.choices.chance(15):
            return self._fill([(ATOM, "<stream>.chance(<int>, <small> + 1)")], scope, depth)
        if self.choices.chance(15):
            return self._fill(EQUALITIES, scope, depth, self.any_type())
        return self._fill(BOOLS, scope, depth)

    def _text(self, _, scope, depth):
        return self._fill(TEXT_FORMS, scope, depth)

    def _list(self, kind, scope, depth):
        item = item_type(kind)
        if self.choices.chance(35):
            return ATOM, self._comprehension(item, scope, depth)
        if self.choices.chance(10) and (name := self._named(kind, scope)):
            key, inner = scope.declare(self.choices, item)
            keys = f"[{self.small(inner, 2)} for {key} in {name}]"
            return ATOM, f"sort_by({name}, {self.of('[int]', scope) if self.risky() else keys})"
        templates = [*LISTS]
        if item == "int" or item in self.world.rows:
            templates += [(ATOM, "sorted(<list>)")] * 2
        if self.streams(scope):
            templates += [(ATOM, "<stream>.shuffle(<list>)")] * 2
        return self._fill(templates, scope, depth, item)

    def _comprehension(self, item, scope, depth):
        clauses = []
        for position in range(1 + self.choices.chance(20)):
            kind = self.any_list_type()
            # A list of lists made from a long list could square its size on every step.
            bounded = position or self.world.is_compound(item) or self.choices.chance(40)
            source = self.short(kind, scope, 0) if bounded else self.of(kind, scope, 0, OR)
            names, scope = self.loop_names(item_type(kind), scope)
            clauses.append(f"for {names} in {source}")
            if self.choices.chance(35):
                clauses.append(f"if {self.of('bool', scope, 1, OR)}")
        return f"[{self.of(item, scope, max(depth, 1))} {' '.join(clauses)}]"

    def loop_names(self, item, scope, indexed=False):
        name, scope = scope.declare(self.choices, item)
        if indexed or self.choices.chance(30):
            index, scope = scope.declare(self.choices, "int")
            return f"{index}, {name}", scope
        return name, scope


def _atoms(*templates):
    return [(ATOM, template) for template in templates]


ARITHMETIC = [
    (ADD, "<sum> + <term>"),
    (ADD, "<sum> - <term>"),
    (ADD, "<term> - <term> + <term>"),
    (MULTIPLY, "<term> % 7 * <factor>"),
    (MULTIPLY, "<term> * -1"),
    (MULTIPLY, "<term> // <divisor>"),
    (MULTIPLY, "<term> % <divisor> % 100"),
    (NEGATE, "-<factor>"),
]
EDGE_ARITHMETIC = [
    (MULTIPLY, "<edge> // <divisor> % 1009"),
    (MULTIPLY, "<edge> % <divisor> % 1009"),
    (MULTIPLY, "<term> % <edge> % 1009"),
    (MULTIPLY, "round_div(<edge>, <divisor>) % 1009"),
    (MULTIPLY, "ceil_div(<edge>, <divisor>) % 1009"),
    (MULTIPLY, f"scale(<edge>, <edge>, {MAX_INT}) % 1009"),
    (MULTIPLY, f"compound(<edge>, <edge>, -{MAX_INT}, <small>) % 1009"),
    (MULTIPLY, "isqrt(abs(<edge>) - <small>) % 1009"),
]
RISKY_INTS = [
    (MULTIPLY, "<term> * <edge>"),
    (ADD, "<edge> + <term>"),
    (ADD, "<sum> - <edge>"),
    (ADD, "<edge> + <term> + <edge> - <edge>"),
    (MULTIPLY, "(<small> + 2) * <edge> // <divisor>"),
    (MULTIPLY, "<term> // (<small>)"),
    *_atoms("(<some ints>)[<small> - 2]", "[<int>, <int>][<int>]", "(<ints>)[-<factor>]"),
    *_atoms("isqrt(<int>)", "pow(<int>, <int>)", "scale(<int>, <edge>, <int>)"),
    *_atoms("compound(<int>, <int>, <int>, <int>)", "sum([<edge>, <int>, <edge>])"),
    *_atoms("len(range(<term> * 50000))", "len(repeat(0, <edge>))"),
]
INT_BUILTINS = _atoms(
    *("abs(<int>)", "sign(<int>)", "clamp(<int>, <int>, <int>)", "min(<int>, <int>)"),
    *("max(<int>, <int>, <int>)", "min(<some ints>)", "max(<some ints>)", "sum(<ints>)"),
    *("argmin(<some ints>)", "argmax(<some ints>)", "ceil_div(<int>, <divisor>)"),
    *("round_div(<int>, <divisor>)", "scale(<int>, <small>, <divisor>)", "int(<bool>)"),
    *("compound(<int>, <small>, <divisor>, <small>)", "pow(<term> % 7 - 3, <small>)"),
    *("isqrt(abs(<int>))", "int(<row>)", "len(<list>)", "count(<list>, <item>)"),
    "index(<list>, <item>)",
)
INT_DRAWS = _atoms(
    "(<stream>.roll(1, 6) - <stream>.pick([1, 2, <int>]))",
    "<stream>.roll(1, 6)",
    "<stream>.roll(-(<small>), <small>)",
    "<stream>.roll(-1, <small> - 1)",
    "<stream>.weighted([<small>, 1, <small>])",
)
EQUALITIES = [(COMPARE, "<item> == <item>"), (COMPARE, "<item> != <item>")]
BOOLS = [
    *[(COMPARE, "<sum> <order> <sum>")] * 4,
    (COMPARE, "<sum> <order> <sum> <order> <sum>"),
    (COMPARE, "<item> in <list>"),
    (COMPARE, "<item> not in <short>"),
    (NOT, "not <clause>"),
    (AND, "<clause> and <clause>"),
    (OR, "<clause> or <clause>"),
    (OR, "<clause> or <clause> and <clause>"),
    *_atoms("any(<bools>)", "all(<bools>)"),
]
TEXT_FORMS = [
    (ADD, "<text> + <word>"),
    (ADD, "<word> + text(<int>)"),
    *_atoms("text(<bool>)", "text(<row>)", "<row>.id", "join([<text>, <word>], <word>)"),
]
LISTS = [
    *_atoms("[<item>, <item>]", "<short>", "reversed(<list>)", "unique(<list>)"),
    *_atoms("repeat(<item>, <small>)", "slice(<list>, <small> - 1, <int>)"),
    (ADD, "<list> + <short>"),
    (ADD, "<short> + [] + (<list>)"),
]
