"""For each type: how Python spells it, and code that copies, writes, freezes and thaws it."""

import keyword
from collections.abc import Callable, Iterable, Iterator, Mapping

from playspec.sim._compiler.analysis import record_in, record_order
from playspec.sim._compiler.code import ATOM, OR, TERNARY, Code, string, tuple_of
from playspec.sim._compiler.names import Names
from playspec.sim._runtime.canonical import MAX_LENGTH
from playspec.spec._model import types as t
from playspec.spec._model.spec import CheckedSpec

PULSE_WEIGHT = 500_000
"""How much work, in values handled at worst, may pass before the watch gets a pulse."""

_RECORD_WEIGHT = 8
_TEXT_WEIGHT = 10_000
_CLASS_WORDS = (*keyword.kwlist, "int", "bool", "str", "list", "self", "mro")
_SCALARS = {"int": "int", "bool": "bool", "text": "str", "real": "float"}


def is_mutable(type_: t.Type) -> bool:
    return isinstance(type_, t.ListType | t.MapType | t.RecordType)


def item_type(type_: t.Type) -> t.Type:
    """What a list or a map holds."""
    assert isinstance(type_, t.ListType | t.MapType)
    return type_.item if isinstance(type_, t.ListType) else type_.value


def _bracketed(texts: str) -> str:
    return f'"[%s]" % (",".join({texts}),)'


def json_pattern(keys: Iterable[str]) -> str:
    """An object for `%`, with a hole for each key's value."""
    return "{" + ",".join(f'"{key}":%s' for key in keys) + "}"


class Values:
    """Writes a helper function for a type the first time that one is needed."""

    def __init__(self, spec: CheckedSpec, names: Names, name: Mapping[str, str]) -> None:
        self._spec = spec
        self._names = names
        self._name = name
        self._helpers: dict[tuple[str, str], str] = {}
        self._pending: list[tuple[str, str, t.Type]] = []
        self._record_weights: dict[tuple[str, bool], int] = {}
        self.records = record_order(spec)
        self.slots: dict[str, dict[str, str]] = {}
        for record in self.records:
            fields = spec.records[record].fields
            # A field may not hide a name that the class's annotations use.
            slots = Names({*_CLASS_WORDS, *(name[it] for it in _records_in(spec, record))})
            self.slots[record] = {field: slots.take(field) for field in fields}
            for written in (False, True):
                weight = sum(self.weight(field.type, written) for field in fields.values())
                self._record_weights[record, written] = min(weight + _RECORD_WEIGHT, 2**40)

    def annotation(self, type_: t.Type | None) -> str:
        if type_ is None:
            return "None"
        if isinstance(type_, t.ListType | t.MapType):
            return f"list[{self.annotation(item_type(type_))}]"
        if isinstance(type_, t.RecordType):
            return self._name[type_.record]
        return "int" if isinstance(type_, t.RowType) else _SCALARS[str(type_)]

    def shape(self, type_: t.Type) -> str:
        match type_:
            case t.ListType(item):
                return f"ListOf({self.shape(item)})"
            case t.MapType(table, value):
                return f"MapOf({self._name[table]}, {self.shape(value)})"
            case t.RecordType(record):
                return f"_shape_{self._name[record]}"
            case t.RowType(table):
                return self._name[table]
        return str(type_).upper()

    def weight(self, type_: t.Type, written: bool = False) -> int:
        """How many values it holds at most. Text is shared: it weighs only when `written`."""
        if isinstance(type_, t.ListType | t.MapType):
            return min(self._length(type_) * self.weight(item_type(type_), written), 2**40)
        if isinstance(type_, t.RecordType):
            return self._record_weights[type_.record, written]
        return _TEXT_WEIGHT if written and isinstance(type_, t.TextType) else 1

    def _length(self, type_: t.ListType | t.MapType) -> int:
        if isinstance(type_, t.MapType):
            return len(self._spec.tables[type_.table].rows)
        return MAX_LENGTH

    def copy(self, type_: t.Type, value: Code) -> str:
        if not is_mutable(type_):
            return value.text
        if _is_flat_list(type_):
            return f"{value.within(ATOM)}.copy()"
        return f"{self.helper('copy', type_)}({value.text})"

    def json(self, type_: t.Type, value: Code) -> str:
        """Code for an int, or for the text of any other value's canonical JSON."""
        match type_:
            case t.IntType():
                return value.text
            case t.BoolType():
                return f'"true" if {value.within(OR)} else "false"'
            case t.TextType():
                return f"quoted({value.text})"
            case t.RowType(table):
                return f"{self._name[table]}.json[{value.text}]"
            case t.ListType(t.RowType(table)) if value.simple:
                return _bracketed(f"map({self._name[table]}.json_of, {value.text})")
        return f"{self.helper('json', type_)}({value.text})"

    def shown(self, type_: t.Type, value: Code) -> Code:
        """The text that a player sees."""
        match type_:
            case t.IntType():
                return Code(f"str({value.text})")
            case t.TextType():
                return value
            case t.RowType(table):
                return Code(f"{self._name[table]}.ids[{value.text}]")
            case t.ListType():
                return Code(f"{self.helper('shown', type_)}({value.text})")
        return Code(self.json(type_, value), TERNARY if isinstance(type_, t.BoolType) else ATOM)

    def frozen(self, type_: t.Type, value: Code) -> str:
        return self._converted("frozen", "tuple", type_, value)

    def thawed(self, type_: t.Type, value: Code) -> str:
        return self._converted("thawed", "list", type_, value)

    def _converted(self, job: str, flat: str, type_: t.Type, value: Code) -> str:
        if not is_mutable(type_):
            return value.text
        return f"{flat if _is_flat_list(type_) else self.helper(job, type_)}({value.text})"

    def helper(self, job: str, type_: t.Type) -> str:
        key = (job, str(type_))
        if key not in self._helpers:
            words = key[1].replace("[", "list_").replace("{", "map_").replace(": ", "_")
            name = self._helpers[key] = self._names.take(f"_{job}_{words.rstrip(']}')}")
            self._pending.append((name, job, type_))
        return self._helpers[key]

    def helpers(self) -> Iterator[str]:
        """The source of every helper asked for, those that helpers ask for included."""
        while self._pending:
            name, job, type_ = self._pending.pop()
            typed = self.annotation(type_)
            takes = "Any" if job == "thawed" else typed
            gives = {"json": "str", "shown": "str", "frozen": "Hashable"}.get(job, typed)
            heavy = self.weight(type_, written=gives == "str") > PULSE_WEIGHT
            pulse = "    next(pulse)\n" if heavy else ""
            body = self._body(job, type_)
            yield f"def {name}(value: {takes}) -> {gives}:\n{pulse}    return {body}"

    def _body(self, job: str, type_: t.Type) -> str:
        if job == "json":
            return self._json_body(type_)
        if job == "shown":
            items = self._each(type_, lambda item, code: self.shown(item, code).text, written=True)
            return f'", ".join({items})'
        convert = {"copy": self.copy, "frozen": self.frozen, "thawed": self.thawed}[job]
        if not isinstance(type_, t.RecordType):
            items = self._each(type_, convert)
            return f"tuple({items})" if job == "frozen" else items
        slots = self.slots[type_.record]
        parts = [
            convert(field.type, Code(f"value[{i}]" if job == "thawed" else f"value.{slots[name]}"))
            for i, (name, field) in enumerate(self._spec.records[type_.record].fields.items())
        ]
        return (
            tuple_of(parts) if job == "frozen" else f"{self.annotation(type_)}({', '.join(parts)})"
        )

    def _each(
        self, type_: t.Type, convert: Callable[[t.Type, Code], str], written: bool = False
    ) -> str:
        item = item_type(type_)
        heavy = self.weight(item, written) > 100 and self.weight(type_, written) > PULSE_WEIGHT
        return f"[{convert(item, Code('item'))} for item in value{' if next(pulse)' * heavy}]"

    def _json_body(self, type_: t.Type) -> str:
        if isinstance(type_, t.RecordType):
            slots = self.slots[type_.record]
            fields = self._spec.records[type_.record].fields
            parts = {
                name: self.json(it.type, Code(f"value.{slots[name]}"))
                for name, it in fields.items()
            }
        elif isinstance(type_, t.MapType):
            rows = enumerate(self._spec.tables[type_.table].rows)
            parts = {row: self.json(type_.value, Code(f"value[{i}]")) for i, row in rows}
        elif item_type(type_) in (t.INT, t.BOOL):
            return _bracketed(f"map({item_type(type_)}_json, value)")
        elif isinstance(item_type(type_), t.RowType):
            return self.json(type_, Code("value"))
        else:
            return _bracketed(self._each(type_, self.json, written=True))
        keys = sorted(parts)
        return f"{string(json_pattern(keys))} % {tuple_of(parts[key] for key in keys)}"


def _is_flat_list(type_: t.Type) -> bool:
    return isinstance(type_, t.ListType | t.MapType) and not is_mutable(item_type(type_))


def _records_in(spec: CheckedSpec, record: str) -> Iterator[str]:
    for field in spec.records[record].fields.values():
        if inner := record_in(field.type):
            yield inner.record
