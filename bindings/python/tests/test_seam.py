"""The seam of an ordinary RTS, as Python says it."""

import json
from pathlib import Path

import numpy as np
import pytest

import fieldcraft
from fieldcraft.game import Kind, Observation, Opponent, Order, Rules, Start, Unit

TOWN = json.loads((Path(__file__).parents[3] / "crates/game/tests/samples/seam-1-town.json").read_text())
RULES = TOWN["start"]["rules"]


def test_every_field_of_the_sample_is_declared():
    seen = TOWN["observation"]
    parts = [(Start, [TOWN["start"]]), (Rules, [RULES]), (Kind, RULES["kinds"])]
    for record, written in [*parts, (Observation, [seen]), (Unit, seen["units"])]:
        assert {name for fields in written for name in fields} <= set(record.__annotations__), record


def test_orders_are_written_as_in_the_sample():
    orders = [Order.train_many(1, 1, 3), Order.repair(2, 3), Order.heal(2, 4), Order.capture(2, 5)]
    orders += [Order.garrison(2, 1), Order.ungarrison(2)]
    assert [order.to_dict() for order in orders] == TOWN["orders"]


def test_an_opponent_takes_terrains_and_skills():
    open_ground = np.ones((1, 3))
    opponent = Opponent(RULES, open_ground, terrain=[[-1, 0, 1]], skills={"finds_paths": True}, name="idle")
    assert opponent.decide(TOWN["observation"]) == []
    for arguments, message in [
        ({"terrain": [[-1, 0, 2]]}, "no terrain 2"),
        ({"terrain": [[-1, 0, 0.5]]}, "whole numbers"),
        ({"terrain": [[0]]}, "shape"),
        ({"skills": {"find_paths": True}}, "find_paths"),
    ]:
        with pytest.raises(fieldcraft.FieldcraftError, match=message):
            Opponent(RULES, open_ground, **arguments)


def test_a_misspelt_field_of_an_observation_is_an_error():
    opponent = Opponent(RULES, np.ones((1, 3)), name="idle")
    with pytest.raises(fieldcraft.FieldcraftError, match="populaton"):
        opponent.decide({"tick": 1, "stock": [0, 0], "populaton": {"used": 1, "room": 5}})
