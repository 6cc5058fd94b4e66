"""Checks the links of the README and the manual, and runs the commands that they show.

A page's `sh` blocks run in one shell, in a copy of the tracked files. A block marked `sh server` must still be running
after a few seconds. One marked `sh slow` is skipped: it builds, installs or needs an outside program.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^```(.*)\n((?s:.*?))^```$", re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)")
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)
# Exit status 1 is a well-formed "no", which some examples show.
PRELUDE = 'set -euo pipefail\nfieldcraft() { command fieldcraft "$@" || [ $? = 1 ]; }\n'
PAGE_SECONDS = 120


def prose(page: Path) -> str:
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    return {
        re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in HEADING.findall(prose(page))
    }


def broken_links(page: Path) -> list[str]:
    broken = []
    for path, anchor in LINK.findall(prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"broken link to {path}#{anchor}".rstrip("#"))
    return broken


def script(page: Path) -> str:
    parts = []
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "sh":
            parts.append(code)
        elif language == "sh server":
            commands = (line.split("#")[0] for line in code.splitlines())
            parts += [
                f"status=0; timeout 3 {command} || status=$?; [ $status = 124 ]\n" for command in commands
            ]
    return "".join(parts)


def failed_commands(page: Path, folder: Path) -> list[str]:
    environment = os.environ | {"PATH": f"{ROOT / 'target/debug'}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-xc", f"{PRELUDE}{script(page)}wait"]
    run = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=PAGE_SECONDS,
        check=False,
    )
    return [f"a command failed:\n{run.stderr[-2000:]}"] if run.returncode else []


def main() -> int:
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        for name in tracked:
            copy = Path(folder, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy)
        for name in (name for name in tracked if name.endswith(".md")):
            found = broken_links(ROOT / name)
            # The commands on the pages of figures are the benchmarks.
            if not name.startswith("docs/figures"):
                found += failed_commands(ROOT / name, Path(folder))
            faults += [f"{name}: {fault}" for fault in found]
    print("\n".join(faults) or "the manual's links and commands work")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
