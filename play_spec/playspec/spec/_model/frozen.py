"""A base for immutable value classes. Frozen dataclasses take too long to define at start-up."""

from typing import Any, ClassVar, Self, dataclass_transform


@dataclass_transform(frozen_default=True)
class Frozen:
    """Annotated attributes are the fields: built, matched, compared and hashed in that order.

    A node may also carry an origin (see `origins.py`), which takes no part in any of that.
    """

    _fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls._fields = (*cls._fields, *cls.__annotations__)
        cls.__match_args__ = cls._fields  # type: ignore[attr-defined,misc]

    def __init__(self, *values: Any, **named: Any) -> None:
        fields = self._fields
        self.__dict__.update(zip(fields, values, strict=False))
        if named or len(values) != len(fields):
            for name in fields[len(values) :]:
                self.__dict__[name] = named.pop(name) if name in named else getattr(self, name)
            if named or len(values) > len(fields):
                raise TypeError(f"{type(self).__name__} takes {', '.join(fields)}")

    def field_values(self) -> tuple[Any, ...]:
        return tuple([self.__dict__[name] for name in self._fields])

    def replace(self, **changes: Any) -> Self:
        if unknown := changes.keys() - self._fields:
            raise TypeError(f"{type(self).__name__} has no {', '.join(unknown)}")
        copy = object.__new__(type(self))
        copy.__dict__.update(self.__dict__, **changes)
        return copy

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        return type(other) is type(self) and self.field_values() == other.field_values()

    def __hash__(self) -> int:
        return hash((type(self), self.field_values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.field_values()))})"
