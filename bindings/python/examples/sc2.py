"""Reads a StarCraft II map as a python-sc2 bot holds it.

In a bot's `on_start`, call `read_map(self.game_info)`. Run as a script, it takes a folder with `pathing.png`,
`buildable.png` and `height.png`, whose top row is north, and needs Pillow:

    python bindings/python/examples/sc2.py FOLDER --picture map.png
"""

import argparse
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from PIL import Image

import fieldcraft

MARINE_RADIUS = 0.375


def read_map(game_info: Any) -> fieldcraft.Analysis:
    """The game's grids are `uint8`, indexed `[y, x]` with y up, and a height is a byte from -16 to 16."""
    pathing = game_info.pathing_grid.data_numpy[::-1]
    placement = game_info.placement_grid.data_numpy[::-1]
    heights = game_info.terrain_height.data_numpy[::-1] / 255 * 32 - 16
    # The pathing grid leaves out the ground under the first town halls and the minerals.
    return fieldcraft.analyze(pathing | placement, buildable=placement, heights=heights, y_up=True)


def report(analysis: fieldcraft.Analysis) -> None:
    """Prints in the game's coordinates, ready for `Point2`."""
    print(analysis)
    ramps = [chokepoint for chokepoint in analysis.chokepoints if chokepoint.high_ground is not None]
    for ramp in sorted(ramps, key=lambda ramp: ramp.width)[:4]:
        print(f"A ramp {ramp.width:.1f} wide at {analysis.to_world(ramp.centre)}")

    places = analysis.places
    mainland = max(places, key=lambda place: place.area).component
    regions = [place.centre for place in places if place.component == mainland and place.kind == "region"]
    home, away = min(regions, key=sum), max(regions, key=sum)
    route = analysis.route(home, away, radius=MARINE_RADIUS)
    assert route is not None
    print(f"From {analysis.to_world(home)} to {analysis.to_world(away)} a marine walks {route.length:.0f}.")
    print(analysis.tactics.key_terrain(home, [away]))


def game_info_from(folder: Path) -> SimpleNamespace:
    """A stand-in for a bot's `game_info`."""

    def grid(name: str, divisor: int) -> SimpleNamespace:
        return SimpleNamespace(data_numpy=np.asarray(Image.open(folder / f"{name}.png"))[::-1] // divisor)

    return SimpleNamespace(
        pathing_grid=grid("pathing", 255),
        placement_grid=grid("buildable", 255),
        terrain_height=grid("height", 1),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Find the ramps and a route on a StarCraft II map.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--picture", type=Path, help="an SVG or PNG file to draw the map in")
    args = parser.parse_args()
    analysis = read_map(game_info_from(args.folder))
    report(analysis)
    if args.picture:
        analysis.picture().save(args.picture)


if __name__ == "__main__":
    main()
