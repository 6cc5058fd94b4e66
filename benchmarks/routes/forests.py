"""Writes the forests of real games as Moving AI maps: 0 A.D.'s random maps and the arena's game 5, trees included."""

import gzip
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

GAMES = {
    f"0ad-{name}": ["zeroad", "--map", name, "--size", "256", "--minutes", "1", "--player", "idle"]
    for name in ("mainland", "deep_forest", "alpine_valley")
} | {
    f"game5-{seed}": ["play", "--game", "5", "--seed", seed, "--ticks", "1", "--player", "idle", "--player", "idle"]
    for seed in "123"
}
PATH_STEPS_PER_CELL = 64


def rows_of(replay: dict[str, Any]) -> list[str]:
    ground, rules = replay["ground"], replay["rules"]
    width, height = ground["width"], ground["height"]
    is_open = [
        rules["terrains"][cell["terrain"]]["speed"] > 0 if isinstance(cell, dict) else cell != "wall"
        for cell in ground["values"]
    ]
    for unit in replay["units"]:
        kind = rules["kinds"][unit["kind"]]
        if kind["speed"] == 0 and not kind.get("walkable"):
            ((_, size),) = kind["footprint"].items()
            halves = [size.get("radius") or size[side] / 2 for side in ("width", "height")]
            across, down = (math.ceil(half - 0.5) for half in halves)
            x, y = (round(value / PATH_STEPS_PER_CELL) for value in unit["path"][0][1:])
            for row in range(max(y - down, 0), min(y + down + 1, height)):
                for column in range(max(x - across, 0), min(x + across + 1, width)):
                    is_open[row * width + column] = False
    return ["".join("@."[cell] for cell in is_open[row * width :][:width]) for row in range(height)]


def main() -> None:
    binary, folder = sys.argv[1], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for name, arguments in GAMES.items():
        path = folder / f"{name}.replay"
        subprocess.run([binary, *arguments, "--replay", path, "--json"], check=True, stdout=subprocess.DEVNULL)
        rows = rows_of(json.loads(gzip.decompress(path.read_bytes()))["content"])
        header = ["type octile", f"height {len(rows)}", f"width {len(rows[0])}", "map"]
        path.with_suffix(".map").write_text("\n".join([*header, *rows, ""]))


if __name__ == "__main__":
    main()
