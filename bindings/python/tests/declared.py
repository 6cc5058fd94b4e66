"""Keeps the annotations of the answers true to what the native half delivers."""

import types
import typing
from typing import Any, TypeVar

from fieldcraft._record import Record

T = TypeVar("T")


def checked(value: T | None) -> T:
    """`value`, once it is seen to be there and to have every attribute that its class declares."""
    assert value is not None and fits(value, Any)
    return value


def fits(value: Any, hint: Any) -> bool:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if isinstance(value, Record):
        for name, inner in typing.get_type_hints(type(value)).items():
            assert fits(getattr(value, name), inner), f"{type(value).__name__}.{name} is not {inner}"
    if hint is Any:
        return not isinstance(value, list) or all(fits(item, Any) for item in value)
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, option) for option in arguments)
    if origin is typing.Literal:
        return value in arguments
    if not isinstance(value, origin or hint):
        return False
    if origin is tuple:
        return all(fits(item, inner) for item, inner in zip(value, arguments, strict=True))
    return origin is not list or all(fits(item, arguments[0]) for item in value)
