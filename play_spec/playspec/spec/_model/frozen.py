"""A base for immutable value classes. Frozen dataclasses take too long to define at start-up."""

from typing import Any, ClassVar, Self, dataclass_transform


@dataclass_transform(frozen_default=True)
class Frozen:
    """Annotated attributes are the fields: built, matched, compared and hashed in that order."""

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
        return type(self)(**{name: self.__dict__[name] for name in self._fields} | changes)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self.__dict__ == other.__dict__)

    def __hash__(self) -> int:
        return hash((type(self), self.field_values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.field_values()))})"
