#!/usr/bin/env python3
"""A small arena player that needs only Python. docs/protocol.md describes what it speaks.

    fieldcraft host --game 4 --player idle &
    python3 arena_client.py

Its workers mine and its soldiers attack the nearest enemy. It walks in straight lines and sidesteps when
blocked, so it does best on open ground. Replace `Bot.steps` with your own ideas.
"""

import argparse
import json
import math
import socket
import sys
from collections.abc import Iterator
from typing import Any

PROTOCOL = 1
SIDESTEP_TICKS = 6

Json = dict[str, Any]


class Bot:
    """Turns each observation into steps."""

    def __init__(self, start: Json) -> None:
        self.kinds: list[Json] = start["rules"]["kinds"]
        self.player: int = start["player"]
        self.teams: list[int] = start["teams"]
        self.sidestep_until: dict[int, int] = {}

    def steps(self, observation: Json) -> Iterator[Json]:
        units: list[Json] = observation["units"]
        own = [unit for unit in units if unit["owner"] == self.player]
        enemies = [unit for unit in units if self.is_enemy(unit)]
        patches = [unit for unit in units if self.kind(unit)["deposit"]]
        depots = [unit for unit in own if self.kind(unit)["depot"] and not unit["unfinished"]]
        for unit in own:
            if unit["absent"] or self.kind(unit)["speed"] == 0:
                continue
            if self.kind(unit)["gathering"] and patches and depots:
                actions = self.mine(unit, patches, depots, observation["tick"])
            else:
                actions = self.fight(unit, enemies, observation["tick"])
            yield from ({"unit": unit["id"], "action": action} for action in actions)

    def mine(self, worker: Json, patches: list[Json], depots: list[Json], tick: int) -> Iterator[Json]:
        kind = self.kind(worker)
        patch = patches[worker["id"] // (len(self.teams) + 1) % len(patches)]
        if worker["amount"] >= kind["gathering"]["load"]:
            yield from self.walk(worker, nearest(worker, depots), tick)
        elif self.gap(worker, patch) <= kind["reach"]:
            yield {"do": "gather", "deposit": patch["id"]}
        else:
            yield from self.walk(worker, patch, tick)

    def fight(self, unit: Json, enemies: list[Json], tick: int) -> Iterator[Json]:
        weapon = self.kind(unit)["weapon"]
        if not weapon or not enemies:
            return
        target = nearest(unit, enemies)
        yield {"do": "attack", "target": target["id"]}
        if self.gap(unit, target) > weapon["range"]:
            yield from self.walk(unit, target, tick)
        else:
            yield {"do": "stop"}

    def walk(self, unit: Json, goal: Json, tick: int) -> Iterator[Json]:
        (x, y), (goal_x, goal_y) = unit["position"], goal["position"]
        heading = math.atan2(goal_y - y, goal_x - x)
        length = self.kind(unit)["speed"]
        is_moving = unit["activity"] is not None and unit["activity"]["action"]["do"] == "move"
        if is_moving and unit["velocity"] == [0, 0]:
            self.sidestep_until[unit["id"]] = tick + SIDESTEP_TICKS
            heading += math.pi / 2 + (tick + unit["id"]) % 4 * 0.7
            length *= SIDESTEP_TICKS
        elif tick < self.sidestep_until.get(unit["id"], 0):
            return
        else:
            # A step that would touch the goal is dropped whole, so the last one must be short.
            length = min(length, self.gap(unit, goal) - 0.1)
        yield {"do": "move", "to": [x + length * math.cos(heading), y + length * math.sin(heading)]}

    def kind(self, unit: Json) -> Json:
        index: int = unit["kind"]
        return self.kinds[index]

    def is_enemy(self, unit: Json) -> bool:
        return unit["owner"] is not None and self.teams[unit["owner"]] != self.teams[self.player]

    def gap(self, unit: Json, other: Json) -> float:
        """The distance from the edge of the round `unit` to the edge of `other`."""
        footprint = self.kind(other)["footprint"]
        box = footprint.get("rectangle", {"width": 0, "height": 0})
        dx = max(abs(other["position"][0] - unit["position"][0]) - box["width"] / 2, 0)
        dy = max(abs(other["position"][1] - unit["position"][1]) - box["height"] / 2, 0)
        radius: float = self.kind(unit)["footprint"]["circle"]["radius"]
        other_radius: float = footprint.get("circle", {"radius": 0})["radius"]
        return math.sqrt(dx * dx + dy * dy) - radius - other_radius


def nearest(unit: Json, others: list[Json]) -> Json:
    return min(others, key=lambda other: math.dist(unit["position"], other["position"]))


def play(connection: socket.socket, name: str) -> Json:
    """Plays one game and returns the host's `end` message."""

    def send(message: Json) -> None:
        connection.sendall(json.dumps(message).encode() + b"\n")

    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    send({"type": "hello", "protocol": PROTOCOL, "name": name})
    for line in connection.makefile("rb"):
        message: Json = json.loads(line)
        if message["type"] == "start":
            bot = Bot(message["start"])
        elif message["type"] == "observation":
            for refusal in message["refused"]:
                print("refused:", refusal, file=sys.stderr)
            observation = message["observation"]
            send({"type": "steps", "tick": observation["tick"], "steps": list(bot.steps(observation))})
        elif message["type"] == "end":
            return message
        elif message["type"] == "error":
            raise ConnectionError(message["message"])
    raise ConnectionError("the host hung up")


def main() -> None:
    parser = argparse.ArgumentParser(description="Play one game on a fieldcraft host.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=9797)
    parser.add_argument("--name", default="python")
    args = parser.parse_args()
    try:
        with socket.create_connection((args.host, args.port)) as connection:
            print(json.dumps(play(connection, args.name)))
    except OSError as error:
        sys.exit(f"cannot play at {args.host}:{args.port}: {error}")


if __name__ == "__main__":
    main()
