"""Names the constructs of the language that a spec uses, and those that its runs execute."""

from contextlib import suppress

from playspec.sim import Fault
from playspec.sim._observer import Observer
from playspec.sim._program import bind
from playspec.spec._model import code

from .comparison import MAX_STEPS

FAULTS = "overflow division_by_zero index domain limit bounds invariant policy deadlock"
SECTIONS = (
    "params presets tables records state resources derived functions random setup verbs rules "
    "goals invariants feedback policies digest metrics targets scenarios perceived view retired "
    "version migrations players questions"
)
VARIANTS = {
    code.BuiltinCall: (
        "abs sign clamp min max sum ceil_div round_div scale compound pow isqrt int text join len "
        "range repeat any all count index first last argmin argmax sorted sort_by reversed unique "
        "slice"
    ),
    code.Draw: "roll pick chance weighted shuffle bag",
    code.ListMethod: "push insert extend take pop remove clear",
    code.Arithmetic: "+ - * // %",
    code.Comparison: "== != < <= > >= in not_in",
    code.Logic: "and or",
    code.Assign: "= += -= *=",
    code.RunRef: "over won steps me mover winners",
}
# These stand only in constants and in `perceived`, which no step executes.
NEVER_IN_A_STEP = {"MapLiteral", "PerceivedRef", "Widen"}

EVERY_SECTION = set(SECTIONS.split())
EVERY_FAULT = set(FAULTS.split())
EVERY_CONSTRUCT = {
    *(node.__name__ for node in (*code.Expr.__subclasses__(), *code.Statement.__subclasses__())),
    *(f"{node.__name__} {word}" for node, words in VARIANTS.items() for word in words.split()),
} - {"Intrinsic"}  # Only tools make one.


def written_constructs(spec):
    return {name for node in code.walk(spec.field_values()) for name in _names(node)}


def executed_constructs(spec, runs):
    """The constructs on lines that the runs reach."""
    reached = _Lines()
    for run in runs:
        machine = bind(spec, run["params"], observer=reached)
        with suppress(Fault):
            machine.start(run["seed"])
            machine.run(run["policy"], MAX_STEPS)
    names = set()
    for line in code.walk(spec.field_values()):
        if (
            isinstance(line, code.Statement | code.Branch | code.Formula)
            and line.at in reached.seen
        ):
            own = tuple(part for part in line.field_values() if isinstance(part, code.Expr))
            own += getattr(line, "args", ())
            names.update(name for node in (line, *code.walk(own)) for name in _names(node))
    return names


class _Lines(Observer):
    def __init__(self):
        self.seen = set()

    def line(self, at):
        self.seen.add(at)


def _names(node):
    match node:
        case code.BuiltinCall() | code.RunRef():
            words = [node.name]
        case code.Draw() | code.ListMethod():
            words = [node.method]
        case code.Arithmetic() | code.Comparison():
            words = [operator.replace(" ", "_") for operator, _ in node.rest]
        case code.Logic() | code.Assign():
            words = [node.operator]
        case _:
            words = []
    kind = type(node).__name__
    return EVERY_CONSTRUCT & {kind, *(f"{kind} {word}" for word in words)}
