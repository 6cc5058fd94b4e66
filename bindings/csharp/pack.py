"""Builds the NuGet package and the archive for Unity's package manager: `pack.py FOLDER [LIBRARY]`.

Both hold the native library of this machine, which is built unless `LIBRARY` names one.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
LIBRARIES = {"win32": "fieldcraft_c.dll", "darwin": "libfieldcraft_c.dylib"}


def built_library() -> Path:
    subprocess.run(["cargo", "build", "--release", "-p", "fieldcraft-c", "--target-dir", "target"], cwd=ROOT, check=True)
    return ROOT / "target/release" / LIBRARIES.get(sys.platform, "libfieldcraft_c.so")


def add_metas(package: Path) -> None:
    """Unity cannot write into an archive, and passes over whatever there has no `.meta` file."""
    for path in sorted(package.rglob("*")):
        guid = hashlib.sha256(f"fieldcraft/{path.relative_to(package).as_posix()}".encode()).hexdigest()[:32]
        folder = "folderAsset: yes\n" if path.is_dir() else ""
        Path(f"{path}.meta").write_text(f"fileFormatVersion: 2\nguid: {guid}\n{folder}", encoding="utf-8")


def pack_for_unity(library: Path, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(shutil.copytree(HERE / "Package", Path(scratch, "package")))
        (package / "Runtime/Plugins").mkdir()
        shutil.copy(library, package / "Runtime/Plugins")
        for licence in [*ROOT.glob("LICENSE-*"), ROOT / "crates/formats/assets/FONT-LICENSE"]:
            shutil.copy(licence, package)
        add_metas(package)
        manifest = json.loads((package / "package.json").read_text(encoding="utf-8"))
        with tarfile.open(folder / f"{manifest['name']}-{manifest['version']}.tgz", "w:gz", compresslevel=5) as archive:
            archive.add(package, "package")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    folder = Path(sys.argv[1]).resolve()
    library = Path(sys.argv[2]).resolve() if len(sys.argv) == 3 else built_library()
    subprocess.run(["dotnet", "pack", HERE / "Library", "--output", folder, f"-p:Native={library}"], check=True)
    pack_for_unity(library, folder)


if __name__ == "__main__":
    main()
