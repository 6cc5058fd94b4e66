"""The base of every answer: plain attributes, declared by annotations."""

import functools
import typing
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import Self


class Record:
    """Plain data that can be compared and pickled. `str()` gives its sentence, where it has one."""

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> "Self":
        """Takes over `fields`, and gives the dicts in it the types that the class declares."""
        for name, kind in _nested(typing.cast(type, cls)):
            value = fields.get(name)
            if isinstance(value, list):
                fields[name] = [kind._of(item) for item in value]
            elif value is not None:
                fields[name] = kind._of(value)
        record = object.__new__(cls)
        record.__dict__ = fields
        return record

    @classmethod
    def _each(cls, items: list[dict[str, Any]]) -> "list[Self]":
        return [cls._of(fields) for fields in items]

    @classmethod
    def _maybe(cls, fields: dict[str, Any] | None) -> "Self | None":
        return None if fields is None else cls._of(fields)

    def to_dict(self) -> dict[str, Any]:
        """The attributes, with the records in them as dicts too."""
        return {name: _unwrapped(value) for name, value in self._fields().items()}

    def _fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._fields() == other._fields()

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._fields().items())
        return f"{type(self).__name__}({fields})"

    def __str__(self) -> str:
        return str(vars(self).get("_text") or vars(self).get("reason") or repr(self))


def _unwrapped(value: object) -> object:
    if isinstance(value, list):
        return [_unwrapped(item) for item in value]
    return value.to_dict() if isinstance(value, Record) else value


@functools.cache
def _nested(cls: type) -> list[tuple[str, type[Record]]]:
    """The attributes that hold a record, a list of records or an optional one."""
    return [
        (name, kind)
        for name, hint in typing.get_type_hints(cls).items()
        for kind in typing.get_args(hint) or [hint]
        if typing.get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Record)
    ]
