"""Plays the AI against 0 A.D.'s Petra at each level, has the referee judge the games, and prints the tables."""

import argparse
import json
import os
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# By row: our player, and Petra's difficulty.
ROWS = {"medium": ("fieldcraft", 3), "hard": ("fieldcraft", 4), "very-hard": ("fieldcraft", 5), "easy": ("easy", 2)}
MAPS = ("mainland", "pyrenean_sierra", "alpine_valley", "lorraine_plain")
BEHAVIOURS = ("balanced", "aggressive", "defensive")
CIVILISATIONS = ["athen", "brit", "cart", "gaul", "han", "iber", "kush"]
CIVILISATIONS += ["mace", "maur", "pers", "ptol", "rome", "sele", "spart"]
Result = dict[str, Any]


@dataclass
class Game:
    row: str
    options: dict[str, Any]
    folder: Path

    def result(self, stage: str) -> Result | None:
        path = self.folder / f"{stage}.json"
        return json.loads(path.read_text()) if path.exists() else None

    def run(self, stage: str, command: list[str]) -> None:
        """Keeps the JSON that `command` prints."""
        if not self.result(stage):
            self.folder.mkdir(parents=True, exist_ok=True)
            printed = subprocess.check_output(command)
            (self.folder / f"{stage}.json").write_bytes(printed)

    def is_won(self) -> bool:
        """By the referee's word where he has given it, and else by the engine's."""
        played, verdict = self.result("played") or {}, self.result("verdict")
        is_upheld = verdict is None or verdict["fair"] and verdict["winner"] == self.options["side"] + 1
        return played.get("winner") == self.options["side"] and bool(is_upheld)


def fixture(arguments: argparse.Namespace, row: str, index: int) -> Game:
    player, difficulty = ROWS[row]
    seed = arguments.seed + 100 * difficulty + index
    options = {"player": player, "difficulty": difficulty, "seed": seed, "side": index // len(MAPS) % 2}
    options |= {"map": MAPS[index % len(MAPS)], "behaviour": BEHAVIOURS[index % len(BEHAVIOURS)]}
    options["civ"] = CIVILISATIONS[(index + 5 * difficulty) % len(CIVILISATIONS)]
    options["enemy-civ"] = CIVILISATIONS[(3 * index + difficulty + index // len(CIVILISATIONS)) % len(CIVILISATIONS)]
    return Game(row, options, arguments.folder / f"{row}-{seed}")


def play(binary: str, game: Game) -> None:
    flags = [f"--{name}={value}" for name, value in game.options.items()]
    game.run("played", [binary, "zeroad", *flags, "--engine-replay", str(game.folder), "--json"])


def judge(game: Game) -> None:
    if game.is_won():
        game.run("verdict", [str(Path(os.environ["FIELDCRAFT_CORPUS"]) / "tools/zeroad/referee"), str(game.folder)])


def report(games: list[Game]) -> None:
    played = [(game, result) for game in games if (result := game.result("played"))]
    print("| Row | Wins | Refereed | Median minutes to a win | Longest | Population at 10:00, 15:00 | Orders refused |")
    print(f"{'|---' * 7}|")
    for row in dict.fromkeys(game.row for game in games):
        own = [(game, result) for game, result in played if game.row == row]
        minutes = [result["seconds"] / 60 for game, result in own if game.is_won()]
        refused, orders = (sum(result[key] for _, result in own) for key in ("illegal_orders", "orders"))
        cells = [row, f"{len(minutes)} of {len(own)}", sum(bool(game.result("verdict")) for game, _ in own)]
        cells += [f"{statistics.median(minutes or [0]):.0f}", f"{max(minutes, default=0):.0f}"]
        reached = [[it["population"][at - 1] for _, it in own if len(it["population"]) >= at] for at in (10, 15)]
        cells += [", ".join(f"{statistics.median(counts or [0]):.0f}" for counts in reached), f"{refused} of {orders}"]
        print(f"| {' | '.join(map(str, cells))} |")
    print()
    for game, result in played:
        if not game.is_won():
            print(f"Not won, at {result['seconds'] / 60:.0f} minutes, winner {result['winner']}: {game.options}")
    verdicts = [verdict for game, _ in played if (verdict := game.result("verdict"))]
    print(f"Refereed games with an error in Petra's scripts: {sum(bool(it['ai_errors']) for it in verdicts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("rows", nargs="*", default=list(ROWS), help=", ".join(ROWS))
    parser.add_argument("--games", type=int, default=20, help="for each row")
    parser.add_argument("--refereed", type=int, default=20, help="the first so many of each row, if they are won")
    parser.add_argument("--seed", type=int, default=1_000_001, help="the least seed; tune on others")
    parser.add_argument("--folder", type=Path, default=Path("../target/zeroad"), help="its games are not played again")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row {unknown.pop()}")
    games = [fixture(arguments, row, index) for index in range(arguments.games) for row in arguments.rows]
    with ThreadPoolExecutor(arguments.threads) as pool:
        list(pool.map(lambda game: play(arguments.binary, game), games))
        list(pool.map(judge, games[: arguments.refereed * len(arguments.rows)]))
    report(games)


if __name__ == "__main__":
    main()
