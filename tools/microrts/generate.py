#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-3.0-only
"""Writes seeded, symmetric microRTS maps to tune on, so that the engine's own stay unseen."""

import argparse
import random
from pathlib import Path
from xml.etree import ElementTree

Cell = tuple[int, int]
HIT_POINTS = {"Resource": 1, "Base": 10, "Worker": 1}


def layout(rng: random.Random, size: int) -> list[tuple[str, Cell]]:
    """The pieces of player 0. They lie in the upper half, and player 1 has their mirror image."""
    free = [(x, y) for x in range(size) for y in range(size // 2 - 1)]
    pieces: list[tuple[str, Cell]] = []

    def place(kind: str, near: Cell, least: int, most: int) -> Cell:
        def distance(cell: Cell) -> int:
            return abs(cell[0] - near[0]) + abs(cell[1] - near[1])

        cell = rng.choice([it for it in free if least <= distance(it) <= most] or free)
        free.remove(cell)
        pieces.append((kind, cell))
        return cell

    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        mine = place("Resource", (rng.choice([0, rng.randrange(size)]), 0), 0, 0)
        for _ in range(rng.randrange(2)):
            place("Resource", mine, 1, 1)
        place("Worker", place("Base", mine, 2, 4), 1, 1)
    return pieces


def draw(seed: int, size: int) -> ElementTree.ElementTree:
    rng = random.Random(seed * size)
    state = ElementTree.Element("rts.PhysicalGameState", width=str(size), height=str(size))
    ElementTree.SubElement(state, "terrain").text = "0" * size * size
    players, units = (ElementTree.SubElement(state, name) for name in ("players", "units"))
    pieces, amount = layout(rng, size), rng.choice([15, 20, 25])
    for player in (0, 1):
        ElementTree.SubElement(players, "rts.Player", ID=str(player), resources="5")
        for kind, cell in pieces:
            x, y = (size - 1 - it if player else it for it in cell)
            owner, holds = (-1, amount) if kind == "Resource" else (player, 0)
            numbers = {"ID": len(units), "player": owner, "x": x, "y": y, "resources": holds}
            fields = {name: str(value) for name, value in numbers.items()}
            ElementTree.SubElement(units, "rts.units.Unit", fields, type=kind, hitpoints=str(HIT_POINTS[kind]))
    return ElementTree.ElementTree(state)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write them; it must be new")
    parser.add_argument("--size", type=int, choices=range(8, 65), default=12, metavar="8..64")
    parser.add_argument("--count", type=int, default=10)
    options = parser.parse_args()
    if options.folder.exists():
        parser.error(f"{options.folder} is there already")
    options.folder.mkdir(parents=True)
    paths = [options.folder.resolve() / f"{options.size}-{seed}.xml" for seed in range(1, options.count + 1)]
    for seed, path in enumerate(paths, 1):
        draw(seed, options.size).write(path)
    print(*paths, sep=",")


if __name__ == "__main__":
    main()
