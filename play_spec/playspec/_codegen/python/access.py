"""The functions by which the runtime moves a run's variables in and out."""

from collections.abc import Iterator, Sequence

from playspec._codegen import ir
from playspec._codegen.program import Lift, Program
from playspec._codegen.python.functions import Line
from playspec._codegen.python.spelling import Spelling, dict_of, string, tuple_of
from playspec.spec._shared import types as t


def _function(header: str, lines: Sequence[str], rebound: Sequence[str] = ()) -> list[Line]:
    rebinds = [Line(1, ", ".join(rebound), rebinds=True)] if rebound else []
    return [Line(0, f"def {header}:"), *rebinds, *(Line(1, text) for text in lines)]


def access_functions(program: Program, spelling: Spelling) -> Iterator[list[Line]]:
    kept = {key: spelling.shared[var] for key, var in program.kept.items()}
    names, steps = list(kept.values()), kept["steps"]
    progress = f"return {steps}, {kept['over']}, {kept['won']}"
    yield _function("progress() -> tuple[int, bool, bool]", [progress])
    yield _function("read() -> dict[str, Any]", [f"return {dict_of(kept.items())}"])
    sets = [f"{name} = saved[{string(key)}]" for key, name in kept.items()]
    yield _function("write(saved: Mapping[str, Any]) -> None", sets, names)

    snapshots = _Snapshots(spelling)
    *held, over, won, _ = [(kept[key], var.type) for key, var in program.kept.items()]
    seating, lists = program.seating, [program.questions] if program.questions else []
    if seating:
        me = spelling.shared[seating.me]
        yield _function("seat() -> int", [f"return {me}"])
        yield _function("look(_seat: int) -> None", [f"{me} = _seat"], [me])
        held.append((me, t.INT))
        lists.append(seating.winners)
    names = [steps, *(name for name, _ in (*held, over, won))]
    # The solver counts on a snapshot ending in `over` and `won`.
    held += [*((f"{spelling.shared[var]}[:]", var.type) for var in lists), over, won]
    frozen = tuple_of(snapshots.converted("frozen", it, k.removesuffix("[:]")) for k, it in held)
    sets = [
        f"{name} = {snapshots.converted('thawed', type_, f'saved[{position}]')}"
        for position, (name, type_) in enumerate(held)
    ]
    yield from snapshots.functions
    yield _function("snapshot() -> Hashable", [f"return {frozen}"])
    yield _function("restore(saved: Any, _steps: int) -> None", [*sets, f"{steps} = _steps"], names)


def migration_function(lift: Lift, spelling: Spelling) -> list[Line]:
    """It changes a dict of `old` fields in place."""
    assert lift.block is not None
    names = {key: spelling.shared[var] for key, (var, _) in lift.old.items()}
    lines = [
        f"{names[key]} = old[{string(key)}] if {string(key)} in old else {spelling.functions[it]}()"
        for key, (_, it) in lift.old.items()
    ]
    lines += [f"{spelling.functions[lift.block]}()", f"old.update({dict_of(names.items())})"]
    header = f"_migrate_to_{lift.migration.to}(old: dict[str, Any]) -> None"
    return _function(header, lines, list(names.values()))


class _Snapshots:
    """In a snapshot, lists and records are tuples."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._names: dict[tuple[str, ir.Type], str] = {}
        self.functions: list[list[Line]] = []

    def converted(self, job: str, type_: ir.Type, value: str) -> str:
        if not (ir.is_mutable(type_) or type_ == ir.QUESTION):
            return value
        if ir.is_flat(type_) and ir.item_type(type_) != ir.QUESTION:
            return f"{'tuple' if job == 'frozen' else 'list'}({value})"
        if (job, type_) not in self._names:
            name = self._names[job, type_] = f"_{job}{len(self._names)}"
            gives = "Hashable" if job == "frozen" else self._spelling.annotation(type_)
            lines = ["next(pulse)"] * isinstance(type_, t.ListType)
            lines.append(f"return {self._body(job, type_)}")
            takes = self._spelling.annotation(type_) if type_ == ir.QUESTION else "Any"
            self.functions.append(_function(f"{name}(_it: {takes}) -> {gives}", lines))
        return f"{self._names[job, type_]}({value})"

    def _question(self, job: str) -> str:
        cases = []
        for name, question in self._spelling.spec.questions.items():
            types = [t.TEXT, t.INT, *(arg.type for arg in question.given)]
            if any(map(ir.is_mutable, types)):
                parts = (self.converted(job, it, f"_it[{i}]") for i, it in enumerate(types))
                cases.append(f"{tuple_of(parts)} if _it[0] == {string(name)} else ")
        return f"{''.join(cases)}_it"

    def _body(self, job: str, type_: ir.Type) -> str:
        if type_ == ir.QUESTION:
            return self._question(job)
        if not isinstance(type_, t.RecordType):
            items = f"[{self.converted(job, ir.item_type(type_), '_item')} for _item in _it]"
            return f"tuple({items})" if job == "frozen" else items
        slots = self._spelling.slots[type_.record]
        fields = self._spelling.spec.records[type_.record].fields.values()
        parts = [
            self.converted(
                job, it.type, f"_it.{slots[it.name]}" if job == "frozen" else f"_it[{i}]"
            )
            for i, it in enumerate(fields)
        ]
        made = f"{self._spelling.annotation(type_)}({', '.join(parts)})"
        return tuple_of(parts) if job == "frozen" else made
