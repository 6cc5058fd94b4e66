"""Files are written whole or not at all, and a closed or full stdout is no panic."""

import os
import subprocess
from pathlib import Path

import pytest

from product import capped, run, succeed

MISSION = "three-passes --from 14,40 --to 112,40"
WRITERS = [
    "analyze river --output out.png",
    "analyze river --output out.svg",
    "analyze river --output out.geojson",
    "analyze river --output out.json",
    f"route {MISSION} --output out.svg",
    f"brief {MISSION} --output out.svg",
    "orders three-passes orders.toml --output out.svg",
    "coach the-funnel --output out.svg",
    "play --game 1 --ticks 5 --player idle --replay out.replay",
]
PRINTERS = [
    "--help",
    "analyze river --json",
    f"route {MISSION}",
    "route rooms.map --scenarios doors.scen",
    f"brief {MISSION}",
    f"tactics avenues {MISSION}",
    "orders three-passes orders.toml",
    "coach",
    "plan domain.pddl marines-9.pddl",
    "play --game 1 --ticks 5 --player idle",
    "tournament --game 1 --games 1 --ticks 5 --player idle",
    "host --game 1 --ticks 5 --player idle --port 0",
    "explain version-1.replay",
    "rules",
    "completions bash",
]


@pytest.mark.parametrize("line", WRITERS)
def test_a_write_that_fails_midway_leaves_the_old_file_and_no_draft(line: str) -> None:
    path = Path(line.split()[-1])
    path.write_text("precious")
    path.chmod(0o640)
    before = sorted(Path().iterdir())
    # Python ignores SIGXFSZ, so a write past the cap fails as on a full disk.
    command = ["prlimit", "--fsize=200", *capped(line)]
    ran = subprocess.run(command, capture_output=True, text=True, restore_signals=False, check=False)
    assert ran.returncode == 2 and f"cannot write {path}" in ran.stderr
    assert path.read_text() == "precious" and sorted(Path().iterdir()) == before

    succeed(line)
    assert path.stat().st_size > 200 and path.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    "line",
    [
        "analyze rules.toml --output river.png",
        "analyze river.png --legend river.toml --output river.png",
        "route three-passes --from 0,900 --to 1,1 --output river.png",
        "play --game 1 --player nobody --replay river.png",
        "tournament --game 1 --player idle --results river.png",
    ],
)
def test_bad_input_leaves_the_output_alone(line: str) -> None:
    before = Path("river.png").read_bytes()
    assert run(line).returncode == 2 and Path("river.png").read_bytes() == before


@pytest.mark.parametrize("line", PRINTERS)
def test_a_closed_pipe_ends_a_command_quietly(line: str) -> None:
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        assert subprocess.run(capped(line), stdout=pipe, stderr=pipe, check=False).returncode == 0


@pytest.mark.parametrize("line", PRINTERS[1:])
def test_a_full_disk_under_stdout_is_an_error(line: str) -> None:
    with open("/dev/full", "w") as full:
        ran = subprocess.run(capped(line), stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert ran.returncode == 2 and "cannot write to stdout" in ran.stderr
