"""Python's values in the forms that the native half takes."""

import json
import os
import shutil
import uuid
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import FieldcraftError
from ._native import MAX_REPLAY_BYTES, decode
from ._record import Record

#: `(x, y)` in cells, with y down and whole numbers at cell centres.
Point: TypeAlias = tuple[float, float]
Cell: TypeAlias = tuple[int, int]
#: `(x, y, width, height)` in cells, from the top left one.
Rect: TypeAlias = tuple[int, int, int, int]
PointLike: TypeAlias = Sequence[float] | NDArray[Any]
PathLike: TypeAlias = str | os.PathLike[str]
#: A `Path` is a file. A `str` is a file if one has that name, and otherwise the text itself.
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


def unmasked(name: str, array: ArrayLike) -> NDArray[Any]:
    """Refuses masked values, since NumPy would hand over whatever lies under the mask."""
    values: NDArray[Any] = np.ma.asarray(array)
    if np.ma.is_masked(values):
        raise FieldcraftError(f"{name} has masked values; say what they stand for, as with array.filled(0)")
    return np.asarray(values)


def plane(name: str, array: ArrayLike) -> NDArray[Any]:
    values = unmasked(name, array)
    if values.ndim != 2 or values.size == 0:
        raise FieldcraftError(f"{name} must be a 2-D array with cells, but its shape is {values.shape}")
    if values.dtype.kind not in "biuf":
        raise FieldcraftError(f"{name} must hold booleans or numbers, not {values.dtype}")
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        y, x = np.argwhere(~np.isfinite(values))[0]
        if np.isnan(values[y, x]):
            raise FieldcraftError(f"{name} is not a number at ({x}, {y})")
        raise FieldcraftError(
            f"{name} is infinite at ({x}, {y}); if that marks walls, pass np.isfinite(array)"
        )
    return values


def pack(name: str, array: ArrayLike, dtype: DTypeLike) -> Packed:
    values = plane(name, array)
    return values.shape[1], values.shape[0], values.astype(dtype, copy=False).tobytes()


def read_bytes(path: PathLike, most: int = MAX_FILE_BYTES) -> bytes:
    with open(path, "rb") as file:
        # A read takes its memory at once, so it asks for more only of a file that is known to be longer.
        most = min(most, max(MAX_FILE_BYTES, os.fstat(file.fileno()).st_size))
        content = file.read(most + 1)
    if len(content) > most:
        raise FieldcraftError(f"{os.fspath(path)} is over {most >> 20} MiB")
    return content


def read_text(source: TextOrFile, comment: str | None = None) -> str:
    if isinstance(source, str) and not os.path.isfile(source):
        return source
    return decode(os.fspath(source), read_bytes(source), comment)


def check_output(path: PathLike, inputs: Iterable[object]) -> None:
    """Refuses to replace a file that one of `inputs` names."""
    for source in inputs:
        is_file = isinstance(source, str | os.PathLike) and os.path.isfile(source) and os.path.isfile(path)
        if is_file and os.path.samefile(cast(PathLike, source), path):
            raise FieldcraftError(f"{os.fspath(path)}: the output would replace the input {source}")


def write_whole(path: PathLike, content: bytes) -> None:
    """Replaces the file, or leaves it as it was."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise FieldcraftError(f"{os.fspath(path)} is not a regular file")
    if target.exists() and not target.stat().st_mode & 0o222:
        raise FieldcraftError(f"{os.fspath(path)} is read-only")
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_replay(path: PathLike, content: bytes) -> None:
    write_whole(path, content)
    if len(content) > MAX_REPLAY_BYTES:
        warnings.warn(f"{os.fspath(path)} is too large for all but the Rust library to open", stacklevel=3)
