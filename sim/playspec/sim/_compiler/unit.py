"""What all the functions of one generated module share."""

from typing import NamedTuple

from playspec.sim._compiler.analysis import Analysis, Routine
from playspec.sim._compiler.code import FRESH, Code
from playspec.sim._compiler.names import Names
from playspec.sim._compiler.values import Values
from playspec.spec._model.spec import CheckedSpec


class Options(NamedTuple):
    """`readable` calls helpers where speed would inline them. `observed` reports to an Observer.
    `probed` adds the code of scenarios, targets and the view.
    """

    readable: bool = False
    observed: bool = False
    probed: bool = False


class Line(NamedTuple):
    indent: int
    text: str
    at: str | None = None


class Summary(NamedTuple):
    """What a caller knows of a function. `result.text` is the function's name."""

    result: Code
    shares_args: bool = False
    writes: frozenset[str] = FRESH
    weight: float = 0
    frames: int = 1
    inlined: Code | None = None


class Unit:
    def __init__(self, spec: CheckedSpec, options: Options) -> None:
        self.spec = spec
        self.options = options
        self.analysis = Analysis(spec)
        self.names = Names()
        shared = (spec.params, spec.tables, spec.records, spec.variables, spec.derived)
        self.name = {
            name: self.names.take(name)
            for section in (*shared, spec.functions, spec.streams, ["policy"])
            for name in section
        }
        """The Python name of each name in the spec's shared namespace."""
        self.values = Values(spec, self.names, self.name)
        self.columns: dict[tuple[str, str], Code] = {}
        self.field_defaults: dict[tuple[str, str], Code] = {}
        self.starts: dict[str, Code] = {}
        self.summaries: dict[Routine, Summary] = {}
        self.guards: dict[str, Summary] = {}
        self.perceived: dict[str, str] = {}
        self.noted: dict[str, str] = {}
        self.policies: dict[str, str] = {}
        self.row_names: dict[tuple[str, int], str] = {}
        self.variables: list[Line] = []
        self.functions: list[Line] = []
        self.observed_lines: dict[str, None] = {}
        self.frames = 0
        self._parts = 0

    def declare(self, text: str) -> None:
        """Adds a variable that all functions see."""
        self.variables.append(Line(0, text))

    def define(self, text: str) -> None:
        """Adds lines, among the functions, that belong to no place in the spec."""
        self.functions += [Line(0, line) for line in ("", *text.split("\n"))]

    def take(self, wanted: str) -> str:
        """A shared name. It is safe from locals that are already named: they would only hide it
        inside their own function, which was written without it."""
        return self.names.take(wanted)

    def part_name(self) -> str:
        self._parts += 1
        return f"_part{self._parts}"

    def row(self, table: str, index: int) -> str:
        """A row: its position, or in readable code a name for it."""
        if not self.options.readable:
            return str(index)
        return self.row_names[table, index]
