"""Each stated limit, reached and passed, under caps on memory and CPU time."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

from makers import (
    enemies,
    hollow_replay,
    nested,
    orders,
    plannable,
    png,
    problem,
    repeated,
    rules,
    tile_bomb,
    tiled,
    zeros,
)
from product import MIB, run

MISSION = "three-passes --from 14,40 --to 112,40"
SOLO = "play --game 1 --ticks 2 --player idle"


class Trial(NamedTuple):
    """A command, how it must end and what it must say, and what the file called `big` holds."""

    line: str
    status: int
    says: str
    content: Callable[[], str | bytes] = str
    mib: int = 256
    seconds: int = 10


PLAN, ORDERS, RULES = "plan big goal.pddl", "orders three-passes big", f"{SOLO} --rules big"
SCENARIO = "0 rooms.map 5 3 0 0 1 0 1\n"
ONE_OBJECT = '<objectgroup name="a"><object x="1" y="1" width="2" height="2"/></objectgroup>'
FOUR = "?a ?b ?c ?d"
WASTEFUL = f"(and (done) (p {FOUR}))"
LAYOUT, WALL = "tactics layout three-passes", "tactics wall three-passes --chokepoint 0"
COACH, PROBLEM = "coach three-passes big", "coach big attempt.toml"
TRIALS = {
    "most cells": Trial("analyze big", 0, "8192", lambda: png(8192, 8192, 8192), mib=2048, seconds=60),
    "too many cells": Trial("analyze big", 2, "8193", lambda: png(8193, 8192, 1), mib=32),
    "longest side": Trial("analyze big -o out.png", 0, "16384", lambda: png(16384, 8, 8)),
    "too long a side": Trial("analyze big", 2, "16384", lambda: png(16385, 1, 1), mib=32),
    "claimed size": Trial(
        "analyze big", 2, "16384", lambda: "type octile\nheight 99999\nwidth 99999\nmap\n", 32
    ),
    "too many tiles": Trial(
        "analyze big --layer a", 2, "16384", lambda: tiled(99999, '<group name="a"/>'), 32
    ),
    "no tiles": Trial("analyze big --layer a", 2, "no cells", lambda: tiled(0, ONE_OBJECT)),
    "no columns": Trial(
        "analyze big", 2, "no cells", lambda: '<rts.PhysicalGameState width="0" height="3"/>'
    ),
    "cells per tile": Trial("analyze yard.tmx --layer Fence --cells-per-tile 65", 2, "64"),
    "packed tiles": Trial("analyze big", 2, "big", tile_bomb, mib=64),
    "nested groups": Trial("analyze big", 2, "big", lambda: tiled(4, "<group>" * 99999 + "</group>" * 99999)),
    "nested JSON": Trial("analyze rooms.map --obstacles big", 2, "big", lambda: '{"a":[' * 99999),
    "nested TOML": Trial("analyze river --profile big", 2, "big", lambda: "a = " + "[" * 99999),
    "endless map": Trial("analyze /dev/zero", 2, "256 MiB", mib=768),
    "most scenarios": Trial("route rooms.map --scenarios big", 0, "", lambda: SCENARIO * 1_000_000, 768, 30),
    "too many scenarios": Trial(
        "route rooms.map --scenarios big", 2, "1000000", lambda: SCENARIO * 1_000_001
    ),
    "most enemies": Trial(f"route {MISSION} --enemies big", 0, "", lambda: enemies(4096)),
    "too many enemies": Trial(f"route {MISSION} --enemies big", 2, "4096", lambda: enemies(4097)),
    "most enemies briefed": Trial(f"brief {MISSION} --enemies big", 0, "", lambda: enemies(4096)),
    "too many enemies briefed": Trial(f"brief {MISSION} --enemies big", 2, "4096", lambda: enemies(4097)),
    "most links": Trial(f"route {MISSION} {'--link 14,40:20,40 ' * 1024}", 0, ""),
    "too many links": Trial(f"route {MISSION} {'--link 14,40:20,40 ' * 1025}", 2, "1024"),
    "too many avenues": Trial(f"brief {MISSION} --avenues 33", 2, "32"),
    "most avenues": Trial(f"brief {MISSION} --avenues 32", 0, "Avenue"),
    "largest radius": Trial(f"route {MISSION} --radius 1000000", 2, "too near a wall"),
    "too large a radius": Trial(f"route {MISSION} --radius 1000001", 2, "1000000"),
    "largest weight": Trial(f"route {MISSION} --enemy 64,40 --personality cautious:fire=1000000", 0, ""),
    "too large a weight": Trial(f"route {MISSION} --personality cautious:fire=1000001", 2, "1000000"),
    "dearest link": Trial(f"route {MISSION} --link 14,40:20,40:1000000", 0, ""),
    "too dear a link": Trial(f"route {MISSION} --link 14,40:20,40:1000001", 2, "1000000"),
    "most units": Trial(f"brief {MISSION} --units 100000", 0, ""),
    "too many units": Trial(f"brief {MISSION} --units 100001", 2, "100000"),
    "too long a rehearsal": Trial(f"tactics attack {MISSION} --units 100000 --spacing 0.1 --rehearse", 2, "20000000"),
    "widest band": Trial(f"tactics follow {MISSION} --far 100", 0, ""),
    "too wide a band": Trial(f"tactics follow {MISSION} --far 101", 2, "100"),
    "most cities": Trial(f"{LAYOUT} --cities 256 --radius 2", 0, ""),
    "too many cities": Trial(f"{LAYOUT} --cities 257", 2, "256"),
    "largest city": Trial(f"{LAYOUT} --radius 200", 0, ""),
    "too large a city": Trial(f"{LAYOUT} --radius 201", 2, "200"),
    "most footprints": Trial(f"{WALL} {repeated('--building 2x1#', 7)} --building 1x1", 0, ""),
    "too many footprints": Trial(f"{WALL} {repeated('--building 2x1#', 9)}", 2, "8"),
    "largest footprint": Trial(f"{WALL} --building 32x32 --building 1x1", 0, ""),
    "too large a footprint": Trial(f"{WALL} --building 33x1", 2, "32"),
    "largest orders": Trial(ORDERS, 0, "g0", lambda: orders().ljust(4 * MIB)),
    "too large orders": Trial(ORDERS, 2, "4 MiB", lambda: orders().ljust(4 * MIB + 1)),
    "most references": Trial(f"{COACH} {'--reference big ' * 16}", 0, "", orders),
    "too many references": Trial(f"{COACH} {'--reference big ' * 17}", 2, "16", orders),
    "largest problem": Trial(PROBLEM, 0, "", lambda: problem(side=1024, enemies=256)),
    "too large a problem": Trial(PROBLEM, 2, "1024", lambda: problem(side=1025)),
    "too crowded a problem": Trial(PROBLEM, 2, "256", lambda: problem(enemies=257)),
    "most groups": Trial(ORDERS, 0, "g63", lambda: orders(groups=64, contingencies=256)),
    "too many groups": Trial(ORDERS, 2, "64", lambda: orders(groups=65)),
    "too many contingencies": Trial(ORDERS, 2, "256", lambda: orders(contingencies=257)),
    "longest axis": Trial(ORDERS, 0, "g0", lambda: orders(points=10_000)),
    "too long an axis": Trial(ORDERS, 2, "10000", lambda: orders(points=10_001)),
    "endless orders": Trial("orders three-passes /dev/zero", 2, "MiB", mib=768),
    "largest PDDL": Trial(PLAN, 0, "(a)", lambda: plannable().ljust(32 * MIB)),
    "endless PDDL": Trial("plan /dev/zero /dev/zero", 2, "32 MiB"),
    "deepest PDDL": Trial(PLAN, 0, "(a)", lambda: plannable(precondition=nested(126))),
    "too deep PDDL": Trial(PLAN, 2, "128", lambda: plannable(precondition=nested(999_999))),
    "most types": Trial(PLAN, 0, "(a)", lambda: plannable(types=repeated("t#", 1023))),
    "too many types": Trial(PLAN, 2, "1024", lambda: plannable(types=repeated("t#", 1025))),
    "too many parameters": Trial(PLAN, 2, "64", lambda: plannable(parameters=repeated("?p#", 65))),
    "expansion": Trial(PLAN, 2, "4000000", lambda: plannable(precondition=f"(forall ({FOUR}) (p {FOUR}))")),
    "ground actions": Trial(PLAN, 3, "", lambda: plannable("", FOUR, effect=WASTEFUL), mib=1536, seconds=30),
    "planner's memory": Trial(
        f"{PLAN} --memory-limit 16", 3, "memory", lambda: plannable("", FOUR, effect=WASTEFUL), mib=64
    ),
    "endless planner": Trial(f"{PLAN} --external 'yes {{domain}} {{problem}}'", 2, "32 MiB", plannable),
    "stalled planner": Trial(
        f"{PLAN} --time-limit 0.2 --external 'tail -f {{domain}} {{problem}}'", 3, "in 0.2 s", plannable
    ),
    "most players": Trial(f"play --game 4 --ticks 2 {'--player rush ' * 8}", 0, "after 2 ticks"),
    "too many players": Trial(f"play --game 4 {'--player rush ' * 9}", 2, "8"),
    "largest arena": Trial(f"{SOLO} --map big", 0, "after 2", lambda: png(2048, 2048, 2048), 1024, 30),
    "too large an arena": Trial(f"{SOLO} --map big", 2, "2048", lambda: png(2049, 64, 64)),
    "too many objects": Trial(RULES, 2, "20000", lambda: rules("worker = 20", "worker = 20001")),
    "most ticks": Trial(
        "play --game 1 --ticks 1000000 --player idle --rules big",
        0,
        "after 1000000",
        lambda: rules("worker = 20", "worker = 1"),
        seconds=60,
    ),
    "too many ticks": Trial("play --game 1 --ticks 1000001 --player idle", 2, "1000000"),
    "most kinds": Trial(RULES, 0, "after 2 ticks", lambda: rules("", "", kinds=245)),
    "too many kinds": Trial(RULES, 2, "256", lambda: rules("", "", kinds=246)),
    "most upgrades": Trial(RULES, 0, "after 2 ticks", lambda: rules("", "", upgrades=253)),
    "too many upgrades": Trial(RULES, 2, "256", lambda: rules("", "", upgrades=254)),
    "longest sight": Trial(f"{RULES} --cover", 0, "after 2", lambda: rules("sight = 80", "sight = 512")),
    "too long a sight": Trial(RULES, 2, "512", lambda: rules("sight = 80", "sight = 513")),
    "endless rules": Trial(f"{SOLO} --rules /dev/zero", 2, "MiB"),
    "endless doctrine": Trial("play --game 1 --player /dev/zero", 2, "1 MiB", mib=32),
    "too many games": Trial("tournament --game 1 --player idle --games 1000001", 2, "1000000", mib=32),
    "endless replay": Trial("explain /dev/zero", 2, "256 MiB", mib=768),
    "packed replay": Trial("explain big", 2, "256 MiB", lambda: zeros(300), mib=768),
    "hollow replay": Trial("explain big", 2, "missing field", hollow_replay),
}


@pytest.mark.parametrize("trial", TRIALS.values(), ids=TRIALS)
def test_a_limit_holds(trial: Trial) -> None:
    content = trial.content()
    Path("big").write_bytes(content.encode() if isinstance(content, str) else content)
    ran = run(trial.line, trial.mib, trial.seconds)
    Path("big").unlink()
    assert ran.returncode == trial.status and trial.says in ran.stdout + ran.stderr, ran.stderr[-300:]
