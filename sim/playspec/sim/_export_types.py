"""The public types of an exported Python module, and its `TypedGame`."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from playspec._codegen.python.spelling import list_of, string
from playspec.spec._shared import CheckedSpec, types as t

TYPING = "TYPE_CHECKING Generic Literal Never TypeAlias TypedDict Union cast overload".split()  # noqa: SIM905
_PUBLIC = """Derived Policy Preset SomeParams State Tables TypedAction TypedEvent TypedGame
TypedParams TypedQuestion""".split()  # noqa: SIM905

_NAMED = '''\
_Name = TypeVar("_Name")
_Args = TypeVar("_Args")


class _EventOf(Generic[_Name, _Args]):
    """An Event, as a type checker sees it."""

    name: _Name
    args: _Args
    text: str | None
    tone: Literal["reward", "penalty", "neutral"]
    size: int | None
    seen_by: list[int]
    texts: list[str | None]
    sizes: list[int | None]


class _QuestionOf(Generic[_Name, _Args]):
    """A Question, as a type checker sees it."""

    name: _Name
    args: _Args
    seat: int
    text: str | None
'''

_GAME = '''\
class TypedGame(Game):
    """A Game whose every name a type checker checks. Its actions are tuples."""

    def legal(self) -> list[TypedAction]:
        return cast(list[TypedAction], [tuple(action) for action in super().legal()])

    def choose(self, policy: Policy = "default") -> TypedAction:
        return cast(TypedAction, tuple(super().choose(policy)))

    def tables(self) -> Tables:
        """A fresh copy of each table's cells under this game's params, by row and column."""
        return cast(Tables, table_cells(self._machine))

    def derived(self, seat: int | None = None) -> Derived:
        """The derived values that a seat may see, by default the mover; None where one faults."""
        machine = self._machine
        return cast(Derived, machine.as_seat(self._seat(seat), visible_values, machine))

    if TYPE_CHECKING:

        def __init__(
            self,
            seed: int | None = None,
            params: SomeParams | TypedParams | None = None,
            preset: Preset | None = None,
        ) -> None: ...
        @property
        def state(self) -> State: ...
        @property
        def params(self) -> TypedParams: ...
        @property
        def question(self) -> TypedQuestion | None: ...
        def play(
            self,
            policy: Policy = "default",
            max_steps: int = MAX_STEPS,
            *,
            seats: Sequence[Policy] | None = None,
        ) -> str: ...
'''


class _Member(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def type(self) -> t.Type: ...


def public_names(spec: CheckedSpec) -> list[str]:
    return [*_PUBLIC, *(f"{name}Json" for name in (*spec.tables, *spec.records))]


def typed_source(spec: CheckedSpec) -> str:
    """It needs `Game` and the runtime."""
    methods = [
        *_overloads(spec, "refusal", "str | None"),
        *_overloads(spec, "act", "list[TypedEvent]"),
    ]
    indented = "".join(f"        {line}\n" for line in methods)
    return f"{_NAMED}\n\n{''.join(_types(spec))}\n\n{_GAME}{indented}".rstrip()


def _json_type(type_: t.Type) -> str:
    match type_:
        case t.RowType(name) | t.RecordType(name):
            return f"{name}Json"
        case t.ListType(item):
            return f"list[{_json_type(item)}]"
        case t.MapType(table, value):
            return f"dict[{table}Json, {_json_type(value)}]"
    return "str" if type_ == t.TEXT else str(type_)


def _members(members: Iterable[_Member]) -> dict[str, str]:
    return {it.name: _json_type(it.type) for it in members}


def _typed_dict(name: str, members: dict[str, str], options: str = "") -> str:
    """Not as a class, since a spec's name may be a keyword here. A type may be defined later."""
    lines = "".join(f"    {string(key)}: {string(text)},\n" for key, text in members.items())
    return f'{name} = TypedDict("{name}", {{\n{lines}}}{options})\n'


def _literal(names: Iterable[str]) -> str:
    texts = list(map(string, names))
    return f"Literal{list_of(texts)}" if texts else "Never"


def _union(name: str, choices: Iterable[str]) -> str:
    """A chain of `|` would nest as deep as it is long."""
    lines = "".join(f"    {choice},\n" for choice in choices)
    return f"{name}: TypeAlias = " + (f"Union[\n{lines}]\n" if lines else "Never\n")


def _actions(spec: CheckedSpec) -> list[list[str]]:
    """Verbs with the same arguments share a form, since mypy refuses very many overloads."""
    verbs: dict[tuple[str, ...], list[str]] = {}
    for name, verb in spec.verbs.items():
        verbs.setdefault(tuple(_members(verb.args).values()), []).append(name)
    return [[_literal(names), *args] for args, names in verbs.items()] or [["None"]]


def _types(spec: CheckedSpec) -> Iterator[str]:
    for name, table in spec.tables.items():
        yield f"{name}Json: TypeAlias = {_literal(table.rows)}\n"
        yield _typed_dict(f"_CellsOf{name}", _members(table.columns.values()))
    for name, record in spec.records.items():
        yield _typed_dict(f"{name}Json", _members(record.fields.values()))
    yield _typed_dict("State", _members(spec.variables.values()))
    yield _typed_dict("Tables", {name: f"dict[{name}Json, _CellsOf{name}]" for name in spec.tables})
    visible = (it for it in spec.derived.values() if it.public or not it.effects.reads_hidden)
    yield _typed_dict(
        "Derived", {it.name: f"{_json_type(it.value.expr.type)} | None" for it in visible}
    )
    yield _typed_dict("TypedParams", _members(spec.params.values()))
    yield _typed_dict("SomeParams", _members(spec.params.values()), ", total=False")
    yield f"Preset: TypeAlias = {_literal(spec.presets)}\n"
    policies = sorted({*spec.policies, "default", "first", "random"})
    yield f"Policy: TypeAlias = {_literal(policies)}\n"
    yield _union("TypedAction", (f"tuple{list_of(types)}" for types in _actions(spec)))
    events = {name: it.args for name, it in spec.feedback.items()}
    questions = {name: it.given for name, it in spec.questions.items()}
    for kind, named in (("Event", events), ("Question", questions)):
        yield from (_typed_dict(f"_{kind}Args_{k}", _members(args)) for k, args in named.items())
        choices = (f"_{kind}Of[{_literal([name])}, _{kind}Args_{name}]" for name in named)
        yield _union(f"Typed{kind}", choices)


def _overloads(spec: CheckedSpec, method: str, result: str) -> Iterator[str]:
    """For an action as one tuple, and for each verb followed by its arguments."""
    forms = [["action: TypedAction"]]
    forms += [[f"_{i}: {text}" for i, text in enumerate(types)] for types in _actions(spec)]
    for form in forms:
        yield "@overload"
        yield f"def {method}(self, {', '.join(form)}, /) -> {result}: ..."
    yield f"def {method}(self, *action: Any) -> Any: ..."
