"""The files that Python players read while they play, so that a game is not reused once they have changed."""

import functools
import hashlib
import importlib.util
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any


class _Watch(threading.local):
    #: The digests of the players whose game this thread is playing.
    players: Sequence[str] = ()


_watch = _Watch()
#: Each player's files and their digests. They add up, since what is read in one game may be kept for the next.
_files_read: dict[str, dict[str, str]] = {}


def file_digest(path: str | os.PathLike[str]) -> str:
    """A digest of a file's content; empty if there is no such file."""
    try:
        status = os.stat(path)
        stamp = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return _content_digest(os.path.abspath(path), stamp) if os.path.isfile(path) else ""
    except (OSError, ValueError):
        return ""


@functools.lru_cache(4096)
def _content_digest(path: str, stamp: tuple[int, ...]) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


@contextmanager
def noting_reads(players: Sequence[str]) -> Iterator[None]:
    """Puts down to `players` the files that this thread opens to read."""
    if players:
        _install_hook()
    _watch.players = players
    try:
        yield
    finally:
        _watch.players = ()


def files_read(players: Sequence[str]) -> dict[str, str]:
    """The digest of each file that `players` have read in this process, as it then was."""
    return {path: digest for player in players for path, digest in _files_read.get(player, {}).copy().items()}


@functools.cache
def _install_hook() -> None:
    sys.addaudithook(_note_read)


def _note_read(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not _watch.players:
        return
    target, _, flags = arguments
    if isinstance(target, int) or flags & (os.O_WRONLY | os.O_TRUNC):
        return
    path, players = os.fsdecode(target), _watch.players
    if os.path.basename(os.path.dirname(path)) == "__pycache__":
        # An import opens only the compiled module, which is out of date when its source has changed.
        with suppress(ValueError):
            path = importlib.util.source_from_cache(path)
    # Taking the digest opens the file too.
    _watch.players = ()
    try:
        digest = file_digest(path)
    finally:
        _watch.players = players
    for player in players:
        _files_read.setdefault(player, {})[path] = digest
