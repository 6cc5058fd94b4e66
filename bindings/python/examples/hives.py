"""A whole game as an engine, and a doctrine tuned for it: two hives, each of which must destroy the other."""

import math
import random
from typing import Any

import numpy as np

import fieldcraft

HIVE, FORAGER, GUARD, FLOWER = range(4)
BEE = {"speed": 0.5, "made_by": [HIVE], "build_time": 20}
KINDS: list[dict[str, Any]] = [
    {"name": "hive", "hit_points": 40, "depot": True},
    {"name": "forager", "hit_points": 2, "cost": [4], **BEE}
    | {"gathering": {"load": 1, "load_time": 10, "straight_to_stock": True}},
    {"name": "guard", "hit_points": 6, "cost": [6], **BEE, "weapon": {"damage": [1], "cooldown": 4, "range": 1}},
    {"name": "flower", "hit_points": 1, "deposit": {"resource": 0, "slots": 4}},
]
RULES = {"resources": ["nectar"], "kinds": KINDS, "aim": "destroy_buildings", "friends_pass": True}


class Hives(fieldcraft.Engine):
    def __init__(self, seed: int) -> None:
        self.rules, self.passable, self.skills = RULES, np.ones((16, 32)), {"picks_targets": True}
        self.tick, self.made, self.nectar, dice = 0, 0, [8, 8], random.Random(seed)
        self.units: dict[int, dict[str, Any]] = {}
        self.tasks: dict[int, dict[str, Any]] = {}
        self.reports: list[list[dict[str, Any]]] = [[], []]
        for side, x in enumerate([5, 26]):
            y = dice.randint(4, 11)
            for kind, owner, offset in [(HIVE, side, 0), (FORAGER, side, 1), (FLOWER, None, 3)]:
                self.spawn(kind, owner, (x, y + offset))

    def spawn(self, kind: int, owner: int | None, at: tuple[float, float]) -> None:
        self.made += 1
        self.units[self.made] = {"id": self.made, "kind": kind, "owner": owner, "position": at}
        self.units[self.made] |= {"hit_points": KINDS[kind]["hit_points"], "amount": 9999 * (kind == FLOWER)}

    def observe(self, player: int) -> dict[str, Any]:
        seen = {"tick": self.tick, "stock": [self.nectar[player]], "reports": self.reports[player]}
        return seen | {"units": list(self.units.values())}

    def submit(self, player: int, orders: list[fieldcraft.Order]) -> None:
        self.tasks |= {order.unit: order.task | {"worked": 0} for order in orders}

    def advance(self) -> None:
        self.tick, self.reports = self.tick + 1, [[], []]
        for unit in [self.units[name] for name in self.tasks if name in self.units]:
            status = self.carry_out(unit, self.tasks[unit["id"]])
            self.reports[unit["owner"]].append({"unit": unit["id"], "status": status})
            if status == "done":
                del self.tasks[unit["id"]]
        for guard in [unit for unit in self.units.values() if unit["kind"] == GUARD and self.tick % 4 == 0]:
            foes = [unit for unit in self.units.values() if unit["owner"] == 1 - guard["owner"]]
            for foe in [foe for foe in foes if math.dist(foe["position"], guard["position"]) <= 2][:1]:
                foe["hit_points"] -= 1
        self.units = {name: unit for name, unit in self.units.items() if unit["hit_points"] > 0}

    def carry_out(self, unit: dict[str, Any], task: dict[str, Any]) -> str:
        here, side, named = unit["position"], unit["owner"], task.get("target") or task.get("deposit")
        if named and named not in self.units:
            return "done"
        goal = self.units[named]["position"] if named else task.get("post") or task.get("route", [here])[-1]
        if (distance := math.dist(here, goal)) > 1:
            unit["position"] = tuple(a + (b - a) * 0.5 / distance for a, b in zip(here, goal, strict=True))
        elif task["do"] == "gather":
            self.nectar[side] += self.tick % 10 == 0
        elif task["do"] == "train" and (task["worked"] or self.nectar[side] >= KINDS[task["kind"]]["cost"][0]):
            self.nectar[side] -= 0 if task["worked"] else KINDS[task["kind"]]["cost"][0]
            task["worked"] += 1
            if task["worked"] < KINDS[task["kind"]]["build_time"]:
                return "paid"
            self.spawn(task["kind"], side, here)
            return "done"
        elif task["do"] in ("go", "stop"):
            return "done"
        return "running"

    def outcome(self) -> fieldcraft.Outcome | None:
        standing = [unit["owner"] for unit in self.units.values() if unit["kind"] == HIVE]
        if len(standing) < 2:
            return fieldcraft.Outcome(standing[0] if standing else None)
        return fieldcraft.Outcome(None, conquest=False) if self.tick >= 1500 else None


if __name__ == "__main__":
    print(fieldcraft.tournament(Hives, ["fieldcraft", "easy", "rush"], games=4))
    for trial in fieldcraft.tune(Hives, {"desires.guns": [0.5, 1.0, 2.0]}, ["rush"], games=4):
        print(trial.name, trial.win_rate)
