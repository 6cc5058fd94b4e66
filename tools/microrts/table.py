# SPDX-License-Identifier: GPL-3.0-only
"""Turns the referee's JSON lines, read from stdin, into a Markdown table by map and opponent."""

import json
import sys
from collections import Counter
from pathlib import PurePosixPath
from typing import Any

Game = dict[str, Any]


def row(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def letter(game: Game) -> str:
    """W, D or L; x if the opponent crashed, which leaves the game out of every count."""
    return "x" if game["opponent_crashed"] else str(game["result"][0]).upper()


def score(games: list[Game]) -> str:
    counts = Counter(map(letter, games))
    return f"{counts['W']}-{counts['D']}-{counts['L']}"


def main() -> None:
    games = [line for line in map(json.loads, sys.stdin) if "summary" not in line]
    if not games:
        sys.exit("table: no game was played")
    opponents = list(dict.fromkeys(game["opponent"] for game in games))
    against = [[game for game in games if game["opponent"] == name] for name in opponents]
    print(row(["Map", *opponents]))
    print(row(["---"] * (1 + len(opponents))))
    for path in dict.fromkeys(game["map"] for game in games):
        cells = [" ".join(letter(game) for game in column if game["map"] == path) for column in against]
        print(row([f"`{PurePosixPath(path).stem}`", *cells]))
    print(row(["Wins-draws-losses", *map(score, against)]))

    counted = [game for game in games if not game["opponent_crashed"]]
    wins = sum(game["result"] == "win" for game in counted)
    illegal, crashes, late, replies = (
        sum(game[key] for game in games) for key in ("illegal", "bot_crashed", "late", "cycles")
    )
    mean = sum(game["mean_ms"] * game["cycles"] for game in games) / max(replies, 1)
    print(f"\nWon {wins} of {len(counted)} ({wins / max(len(counted), 1):.0%}).", end=" ")
    print(f"Illegal orders: {illegal}. Crashes: {crashes}. Replies over 100 ms: {late} of {replies}", end=" ")
    print(f"(mean {mean:.1f} ms, longest {max(game['max_ms'] for game in games):.0f} ms).")


if __name__ == "__main__":
    main()
