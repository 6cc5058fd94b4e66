"""Plays the baselines against `idle`, each other and 0 A.D.'s Petra, and prints a table for each."""

import argparse
import itertools
import json
import os
import subprocess
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

BASELINES = ("rush", "boom", "turtle")
CIVILISATIONS = ("athen", "gaul", "pers")
Result = dict[str, Any]


def run(command: list[str]) -> Result:
    result: Result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return result


def play(options: argparse.Namespace, pairs: Iterable[tuple[str, str]], generated: bool, direct: bool) -> list[Result]:
    """Each pair plays once on each seed, and changes sides from one seed to the next."""
    commands = []
    for seed, pair in itertools.product(range(options.games if generated else options.games // 10), pairs):
        number = str(options.seed + seed)
        command = [options.binary, "play", "--game", "5", "--json", "--seed", number]
        command += ["--rules-seed", number] * generated + ["--direct"] * direct
        commands.append(command + [f"--player={name}" for name in (reversed(pair) if seed % 2 else pair)])
    with ThreadPoolExecutor(options.threads) as pool:
        return list(pool.map(run, commands))


def wins(results: list[Result], name: str) -> str:
    played = [result for result in results if name in result["players"]]
    won = [it for it in played if it["winner"] is not None and it["players"][it["winner"]] == name]
    return f"{len(won)} of {len(played)}"


def table(options: argparse.Namespace, pairs: list[tuple[str, str]]) -> None:
    print(f"| Games | Engine | {' | '.join(BASELINES)} | By conquest | Illegal orders |\n{'|---' * 7}|")
    for generated, direct in itertools.product((False, True), repeat=2):
        results = play(options, pairs, generated, direct)
        cells = ["Generated" if generated else "Game 5", "Direct" if direct else "Driver"]
        cells += [wins(results, name) for name in BASELINES]
        cells += [f"{sum(it['conquest'] for it in results)} of {len(results)}"]
        print(f"| {' | '.join(cells)} | {sum(sum(it['illegal_orders']) for it in results)} |", flush=True)


def against_petra(options: argparse.Namespace, index: int) -> str:
    ours, theirs = CIVILISATIONS[index % 3], CIVILISATIONS[(index + index // 3 + 1) % 3]
    command = [options.binary, "zeroad", "--player", "boom", "--difficulty", str(options.difficulty), "--json"]
    command += ["--civ", ours, "--enemy-civ", theirs, "--side", str(index % 2), "--seed", str(options.seed + index)]
    referee = Path(os.environ["FIELDCRAFT_CORPUS"]) / "tools/zeroad/referee"
    with tempfile.TemporaryDirectory() as folder:
        game = run([*command, "--engine-replay", folder])
        verdict = run([str(referee), folder])
    won = verdict["fair"] and verdict["winner"] == game["side"] + 1
    minutes, seconds = divmod(int(verdict["game_seconds"]), 60)
    cells = [ours, theirs, game["side"], "won" if won else f"not won {verdict['reasons']}", f"{minutes}:{seconds:02}"]
    cells += [f"{game['illegal_orders']} of {game['orders']}", verdict["ai_errors"]]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("rows", nargs="*", default=["idle", "duels", "petra"], help="idle, duels or petra")
    parser.add_argument("--games", type=int, default=100, help="generated games for each pair; game 5 gets a tenth")
    parser.add_argument("--seed", type=int, default=1_000_001, help="the first seed; tune on others")
    parser.add_argument("--difficulty", type=int, default=1, help="Petra's level")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    for row in options.rows:
        if row == "idle":
            table(options, [(name, "idle") for name in BASELINES])
        elif row == "duels":
            table(options, list(itertools.combinations(BASELINES, 2)))
        elif row == "petra":
            print(f"| `boom` | Petra | Side | Referee | Time | Orders refused | Petra's errors |\n{'|---' * 7}|")
            with ThreadPoolExecutor(options.threads) as pool:
                for line in pool.map(lambda index: against_petra(options, index), range(6)):
                    print(line, flush=True)
        else:
            parser.error(f"there is no row {row}")
        print()


if __name__ == "__main__":
    main()
