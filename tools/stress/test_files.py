"""Every kind of file, damaged or saved another way, through the whole of a command that reads it."""

import gzip
from pathlib import Path

import pytest

from mutation import ROUNDS, dice_for, mutated
from product import fault, run, succeed

DRAWN = "--json --outlines --output out.svg --output out.geojson"
TILED = "--layer Props --tile-shapes --kind-property going"
PDDL = "domain.pddl marines-9.pddl"
SKIRMISH = "play --game 4 --map three-passes --ticks 20"
PLANNERS_OUTPUT = (
    "steps.plan",
    f"""plan {PDDL} --external "sh -c 'cat FOLDER/steps.plan' {{domain}} {{problem}}" """,
)
SAVED_BY_PEOPLE = [
    ("rooms.map", f"analyze rooms.map {DRAWN}"),
    ("rooms.xml", f"analyze rooms.xml {DRAWN}"),
    ("yard.tmx", f"analyze yard.tmx {TILED} {DRAWN}"),
    ("yard.tmj", f"analyze yard.tmj {TILED} {DRAWN}"),
    ("yard.tsx", f"analyze yard.tmx {TILED} {DRAWN}"),
    ("crate.tx", f"analyze yard.tmx {TILED} {DRAWN}"),
    ("river.toml", "analyze river.png --legend river.toml --json"),
    ("objects.json", f"analyze rooms.map --objects objects.json {DRAWN}"),
    ("sketch.geojson", f"analyze rooms.map --obstacles sketch.geojson {DRAWN}"),
    ("profile-1.toml", "analyze river --profile profile-1.toml --json"),
    ("doors.scen", "route rooms.map --scenarios doors.scen --json"),
    ("enemies.json", "route three-passes --from 12,40 --to 116,40 --enemies enemies.json -o out.svg"),
    ("enemies.json", "brief three-passes --from 14,40 --to 112,40 --enemies enemies.json -o out.svg"),
    ("orders.toml", "orders three-passes orders.toml -o out.svg"),
    ("orders.toml", f"{SKIRMISH} --player fieldcraft --player idle --orders orders.toml"),
    ("the-funnel.toml", "coach the-funnel.toml attempt.toml -o out.svg"),
    ("attempt.toml", "coach the-funnel attempt.toml -o out.svg"),
    ("domain.pddl", f"plan {PDDL} --budget 3000000"),
    ("marines-9.pddl", f"plan {PDDL} --budget 3000000"),
    ("steps.plan", f"validate {PDDL} steps.plan"),
    ("easy.toml", "play --game 3 --ticks 100 --player easy.toml --player idle"),
    ("rules.toml", "play --game 3 --cover --ticks 40 --rules rules.toml --player fieldcraft --player rush"),
    ("rules.toml", f"{SKIRMISH} --rules rules.toml --player fieldcraft --player kite"),
    ("games.jsonl", "tournament --game 1 --games 1 --ticks 5 --player idle --results games.jsonl"),
]


def label(case: tuple[str, str]) -> str:
    return f"{case[1].split()[0]}-{case[0]}"


@pytest.fixture
def reader(request: pytest.FixtureRequest) -> tuple[Path, str, str]:
    """A file, a command that reads it, and what that prints."""
    name, line = request.param
    line = line.replace("FOLDER", str(Path.cwd()))
    if name == "steps.plan":
        Path(name).write_text(succeed(f"plan {PDDL}"))
    return Path(name), line, succeed(line)


@pytest.mark.parametrize("reader", [*SAVED_BY_PEOPLE, PLANNERS_OUTPUT], ids=label, indirect=True)
def test_damage_is_read_or_refused(reader: tuple[Path, str, str]) -> None:
    path, line, _ = reader
    sound, dice, faults = path.read_bytes(), dice_for(path.name + line.split()[0]), []
    for _ in range(ROUNDS):
        damaged, change = mutated(sound, dice)
        path.write_bytes(damaged)
        if found := fault(run(line, mib=1024)):
            faults.append(f"{change}: {found}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("reader", SAVED_BY_PEOPLE, ids=label, indirect=True)
def test_a_file_reads_the_same_as_windows_saves_it(reader: tuple[Path, str, str]) -> None:
    path, line, printed = reader
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n") + b"\r\n\r\n")
    assert succeed(line) == printed


def test_a_damaged_replay_is_explained_or_refused() -> None:
    sound, dice, faults = gzip.decompress(Path("version-1.replay").read_bytes()), dice_for("replay"), []
    # Most of a replay's numbers are in its map and paths, so each part gets its own share of the damage.
    marks = [0, *sorted(sound.index(b'"%s":' % key) for key in (b"ground", b"journal", b"path")), len(sound)]
    for _ in range(ROUNDS):
        part = dice.randrange(len(marks) - 1)
        start, end = marks[part : part + 2]
        damaged, change = mutated(sound[start:end], dice)
        Path("game.replay").write_bytes(gzip.compress(sound[:start] + damaged + sound[end:], 1))
        if found := fault(run(f"explain game.replay {dice.choice(['--tick 300', '--unit 3', '--all'])}")):
            faults.append(f"{change}: {found}")
    assert not faults, "\n".join(faults)
