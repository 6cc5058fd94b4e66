"""Runs the binary that `FIELDCRAFT_BIN` names, under caps on memory and CPU time."""

import contextlib
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]
BINARY = str(Path(os.environ.get("FIELDCRAFT_BIN", ROOT / "target/debug/fieldcraft")).resolve())
MIB = 1 << 20
#: Only for what waits without working. The cap on CPU time does not depend on the machine's load.
PATIENCE_SECONDS = 600

Address = tuple[str, int]
Run = subprocess.CompletedProcess[str]


def capped(line: str, mib: int = 512, seconds: int = 10) -> list[str]:
    return ["prlimit", f"--data={mib * MIB}", f"--cpu={seconds}", "--core=0", BINARY, *shlex.split(line)]


def run(line: str, mib: int = 512, seconds: int = 10) -> Run:
    return subprocess.run(
        capped(line, mib, seconds),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=os.environ | {"RUST_BACKTRACE": "0"},
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
        check=False,
    )


def succeed(line: str) -> str:
    ran = run(line)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def fault(ran: Run) -> str | None:
    """What is wrong with how a command ended, whatever it was given."""
    if ran.returncode not in (0, 1, 2, 3) or "panicked" in ran.stderr:
        return f"status {ran.returncode}: {ran.stderr[-300:]}"
    if ran.returncode == 2 and not ran.stderr.strip():
        return "a refusal with no message"
    return None


@contextlib.contextmanager
def server(line: str, mib: int = 512, seconds: int = 10) -> Iterator[tuple[subprocess.Popen[str], Address]]:
    """A command that listens on a free port of loopback, and its address."""
    with subprocess.Popen(
        capped(f"{line} --port 0", mib, seconds), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            assert process.stdout
            port = next(filter(None, (re.search(r"127\.0\.0\.1:(\d+)", said) for said in process.stdout)))
            yield process, ("127.0.0.1", int(port[1]))
        finally:
            process.kill()


def commands(parent: str = "") -> list[str]:
    """Every command that `--help` lists, with those under it."""
    listing = succeed(f"{parent} --help").partition("Commands:\n")[2].partition("\n\n")[0]
    names = [f"{parent} {name}".strip() for name in re.findall(r"^  (\S+)", listing, re.MULTILINE)]
    return [found for name in names if not name.endswith("help") for found in [name, *commands(name)]]
