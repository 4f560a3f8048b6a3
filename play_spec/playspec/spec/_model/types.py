"""The language's types. `str(type)` spells one as a spec would."""

from typing import Final, TypeAlias

from .frozen import Frozen


class IntType(Frozen):
    def __str__(self) -> str:
        return "int"


class BoolType(Frozen):
    def __str__(self) -> str:
        return "bool"


class TextType(Frozen):
    def __str__(self) -> str:
        return "text"


class RealType(Frozen):
    """Only in `perceived`, and where `view` shows one."""

    def __str__(self) -> str:
        return "real"


class RowType(Frozen):
    table: str

    def __str__(self) -> str:
        return self.table


class RecordType(Frozen):
    record: str

    def __str__(self) -> str:
        return self.record


class ListType(Frozen):
    item: "Type"

    def __str__(self) -> str:
        return f"[{self.item}]"


class MapType(Frozen):
    table: str
    value: "Type"

    def __str__(self) -> str:
        return f"{{{self.table}: {self.value}}}"


Type: TypeAlias = (
    IntType | BoolType | TextType | RealType | RowType | RecordType | ListType | MapType
)

INT: Final[Type] = IntType()
BOOL: Final[Type] = BoolType()
TEXT: Final[Type] = TextType()
REAL: Final[Type] = RealType()
