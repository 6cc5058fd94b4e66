"""Python's values in the forms that the native half takes."""

import json
import os
import shutil
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import FieldcraftError
from ._native import decode
from ._record import Record

#: `(x, y)` in cells, with y down and whole numbers at cell centres.
Point: TypeAlias = tuple[float, float]
Cell: TypeAlias = tuple[int, int]
#: `(x, y, width, height)` in cells, from the top left one.
Rect: TypeAlias = tuple[int, int, int, int]
PointLike: TypeAlias = Sequence[float] | NDArray[Any]
PathLike: TypeAlias = str | os.PathLike[str]
#: A `Path` is a file, and a `str` is the text itself.
TextOrFile: TypeAlias = str | os.PathLike[str]
Packed: TypeAlias = tuple[int, int, bytes]

MAX_FILE_BYTES = 256 << 20


def to_json(value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False)
    except ValueError as error:
        raise FieldcraftError(str(error)) from None


def _plain(value: object) -> object:
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"fieldcraft cannot use a {type(value).__name__} here")


def plane(name: str, array: ArrayLike) -> NDArray[Any]:
    values = np.asarray(array)
    if values.ndim != 2 or values.size == 0:
        raise FieldcraftError(f"{name} must be a 2-D array with cells, but its shape is {values.shape}")
    if values.dtype.kind not in "biuf":
        raise FieldcraftError(f"{name} must hold booleans or numbers, not {values.dtype}")
    if values.dtype.kind == "f" and np.isnan(values).any():
        y, x = np.argwhere(np.isnan(values))[0]
        raise FieldcraftError(f"{name} is not a number at ({x}, {y})")
    return values


def pack(name: str, array: ArrayLike, dtype: DTypeLike) -> Packed:
    values = plane(name, array)
    return values.shape[1], values.shape[0], values.astype(dtype, copy=False).tobytes()


def read_bytes(path: PathLike) -> bytes:
    with open(path, "rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise FieldcraftError(f"{os.fspath(path)} is over {MAX_FILE_BYTES >> 20} MiB")
    return content


def read_text(source: TextOrFile, comment: str | None = None) -> str:
    return source if isinstance(source, str) else decode(os.fspath(source), read_bytes(source), comment)


def write_whole(path: PathLike, content: bytes) -> None:
    """Replaces the file, or leaves it as it was."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise FieldcraftError(f"{os.fspath(path)} is not a regular file")
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
