"""Drawings of maps, and charts."""

import os
from pathlib import Path

from . import _native
from ._convert import PathLike, write_whole
from ._errors import FieldcraftError


class Picture:
    """A drawing, which shows itself in a notebook."""

    def __init__(self, scene: _native.Picture) -> None:
        self._scene = scene

    def svg(self) -> str:
        """An SVG document that refers to no other file."""
        return self._scene.svg()

    def png(self) -> bytes:
        """A PNG file."""
        return self._scene.png()

    def save(self, path: PathLike) -> None:
        """Writes SVG or PNG, by the extension."""
        extension = Path(path).suffix.lower()
        if extension not in (".svg", ".png"):
            raise FieldcraftError(f"{os.fspath(path)}: the name of a picture must end in .svg or .png")
        write_whole(path, self.png() if extension == ".png" else self.svg().encode())

    def _repr_png_(self) -> bytes:
        return self.png()
