"""What tells one Python player from another, so that a results file lends a game only to those who played it.

A player is known by a digest of all the code and values that it can reach. Where in doubt the digest differs, which costs a game played again and never a wrong result.
"""

import copyreg
import dis
import functools
import gc
import hashlib
import importlib
import io
import os
import sys
import sysconfig
import threading
import types
import uuid
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ._inputs import file_digest

_SCALARS = (type(None), type(...), type(NotImplemented), bool, int, float, complex, str, bytes)
#: What has no bearing on play, and cannot be pickled.
_INERT = (type(threading.Lock()), type(threading.RLock()), threading.local)
_CACHED_FUNCTION = type(functools.cache(len))
#: What Python keeps in a class or a module for its own use.
_BOOKKEEPING = {"__annotations__", "__annotate_func__", "__annotations_cache__", "__slotnames__", "_abc_impl"}
_BOOKKEEPING |= {"__dict__", "__doc__", "__firstlineno__", "__weakref__", "__warningregistry__"}
_BOOKKEEPING |= {"__builtins__", "__cached__", "__file__", "__loader__", "__path__", "__spec__"}
_OWN_FOLDER = Path(__file__).resolve().parent
_STANDARD_FOLDER = Path(sysconfig.get_path("stdlib")).resolve()
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_NATIVE_MEMBERS = (
    types.ClassMethodDescriptorType,
    types.GetSetDescriptorType,
    types.MemberDescriptorType,
    types.MethodDescriptorType,
    types.WrapperDescriptorType,
)


def player_digest(player: object, name: str) -> str:
    """A digest of `player`. If it holds what cannot be looked into, it is one that will never come again."""
    try:
        walk = _Walk()
        walk.add([sys.version, [file_digest(path) for path in sorted(_OWN_FOLDER.glob("*.py"))], player])
        return walk.digest.hexdigest()
    except Exception as error:  # noqa: BLE001 (a user's value may raise anything)
        warnings.warn(
            f"the games of {name} will not be reused, as it cannot be told from others: {error}", stacklevel=2
        )
        return uuid.uuid4().hex


class _Walk:
    """Digests values, and the code and values that they refer to."""

    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        #: Holding each value keeps its id from being used again.
        self.visited: dict[int, tuple[int, object]] = {}
        self.installations: dict[Path, str] = {}

    def write(self, label: str, content: bytes = b"") -> None:
        self.digest.update(f"{label} {len(content)} ".encode(errors="backslashreplace"))
        self.digest.update(content)

    def add(self, root: object) -> None:
        waiting = [root]
        while waiting:
            value = waiting.pop()
            if type(value) in _SCALARS:
                self.write(type(value).__name__, value if isinstance(value, bytes) else ascii(value).encode())
            elif id(value) in self.visited:
                self.write(f"again {self.visited[id(value)][0]}")
            else:
                # Whether two equal constants are one object depends on how their module was loaded.
                if type(value) not in (tuple, frozenset):
                    self.visited[id(value)] = len(self.visited), value
                parts = self.parts(value)
                self.write(f"{type(value).__qualname__} of {len(parts)}")
                waiting.extend(reversed(parts))

    def parts(self, value: Any) -> list[object]:
        kind = type(value)
        if kind in (list, tuple):
            return list(value)
        if kind in (set, frozenset):
            return sorted(value, key=repr)
        if kind in (dict, types.MappingProxyType):
            return list(value.items())
        if isinstance(value, types.ModuleType):
            return [value.__name__, self.installation(value.__name__) or _members(value)]
        if isinstance(value, type):
            installation = self.installation(value.__module__)
            if installation and (value.__module__ == "builtins" or _is_importable(value)):
                return [value.__module__, value.__qualname__, installation]
            return [kind, value.__bases__, _members(value)]
        if isinstance(value, types.FunctionType):
            cells = [gc.get_referents(cell) for cell in value.__closure__ or ()]
            surroundings = self.installation(value.__globals__.get("__name__")) or _surroundings(value)
            return [
                value.__code__,
                value.__defaults__,
                value.__kwdefaults__,
                vars(value),
                cells,
                surroundings,
            ]
        if isinstance(value, types.CodeType):
            signature = value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount, value.co_flags
            names = value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
            return [
                value.co_code,
                getattr(value, "co_exceptiontable", b""),
                value.co_consts,
                signature,
                names,
            ]
        return _parts_of_instance(value)

    def installation(self, module: str | None) -> str | None:
        """What stands for a module that is installed, and `None` for the user's own, which must be looked into."""
        top = (module or "").partition(".")[0]
        if top in sys.builtin_module_names or top == __package__:
            return top
        loaded = sys.modules.get(top)
        location = getattr(loaded, "__file__", None) or next(iter(getattr(loaded, "__path__", ())), None)
        if location is None or top == "__main__":
            return None
        path = Path(location).resolve()
        folder = next((folder for folder in path.parents if folder.name in _PACKAGE_FOLDERS), None)
        if folder is None:
            return top if top in sys.stdlib_module_names and path.is_relative_to(_STANDARD_FOLDER) else None
        package = folder / path.relative_to(folder).parts[0]
        if package not in self.installations:
            self.installations[package] = _package_digest(package)
        return self.installations[package]


def _parts_of_instance(value: Any) -> list[object]:
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget, value.fset, value.fdel]
    if isinstance(value, types.BuiltinFunctionType):
        return [value.__qualname__, value.__self__, _native_digest(value.__module__)]
    if isinstance(value, _CACHED_FUNCTION):
        return list(gc.get_referents(value))
    if isinstance(value, _INERT) or (isinstance(value, io.IOBase) and not value.readable()):
        return []
    if isinstance(value, _NATIVE_MEMBERS):
        return [value.__name__, _native_digest(value.__objclass__.__module__)]
    recipe = _reduce(value)
    if isinstance(recipe, str):
        return [recipe, type(value), getattr(value, "__dict__", None)]
    return [
        type(value),
        *(
            list(part) if index > 2 and isinstance(part, Iterator) else part
            for index, part in enumerate(recipe)
        ),
    ]


def _reduce(value: object) -> str | tuple[Any, ...]:
    """How `pickle` would rebuild `value`."""
    reducer = copyreg.dispatch_table.get(type(value))
    return reducer(value) if reducer else value.__reduce_ex__(4)


def _native_digest(module: str | None) -> str:
    """A digest of an extension module's file, since its code cannot be looked into."""
    return file_digest(getattr(sys.modules.get(module or ""), "__file__", None) or "")


def _members(holder: object) -> list[object]:
    return [(name, value) for name, value in vars(holder).items() if name not in _BOOKKEEPING]


def _is_importable(kind: type) -> bool:
    found: object = sys.modules.get(kind.__module__)
    for name in kind.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is kind


def _surroundings(function: types.FunctionType) -> list[object]:
    """The globals, modules and environment variables that a function names."""
    codes, found = [function.__code__], list[object]()
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, types.CodeType))
        reads_any_global = not {"globals", "eval", "exec"}.isdisjoint(code.co_names)
        instructions = list(dis.get_instructions(code))
        loads = [step.argval for step in instructions if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
        names = (
            [name for name in function.__globals__ if name not in _BOOKKEEPING] if reads_any_global else loads
        )
        found += [(name, function.__globals__.get(name)) for name in names]
        found += [
            os.environ.get(text) for text in code.co_consts if isinstance(text, str) and text.isidentifier()
        ]
        for index, step in enumerate(instructions):
            if step.opname == "IMPORT_NAME":
                operands = [
                    earlier.argval for earlier in instructions[:index] if earlier.opname != "EXTENDED_ARG"
                ]
                found.append(_imported(step.argval, function.__globals__, *operands[-2:]))
    return found


def _imported(name: str, scope: dict[str, Any], level: int, members: tuple[str, ...] | None) -> object:
    try:
        return importlib.__import__(name, scope, None, members or (), level)
    except ImportError:
        return None


def _package_digest(package: Path) -> str:
    """The size and time of each file of an installed package, and the releases that are installed beside it."""
    files = [
        path for path in (package, *package.rglob("*")) if "__pycache__" not in path.parts and path.is_file()
    ]
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(files)]
    releases = sorted(path.name for path in package.parent.glob("*.dist-info"))
    return hashlib.sha256(ascii((stamps, releases)).encode()).hexdigest()
