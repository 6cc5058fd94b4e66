"""Build orders from Python."""

import json
import pickle
from pathlib import Path

import pytest

import fieldcraft

PROTOSS = json.loads((Path(__file__).parents[3] / "benchmarks/build-orders/protoss.json").read_text())
START = {"Nexus": 1, "Probe": 4}


def test_an_order_is_found_printed_drawn_and_pickled():
    order = fieldcraft.build_order(PROTOSS, START, {"Zealot": 4}, stock=[50], budget=200_000)
    assert order.makespan == 3917
    assert [step.make for step in order.steps].count("Zealot") == 4
    assert order.shifts[0].gatherers[0] >= 4
    assert str(order).endswith("Finished at 2:43, tick 3917.")
    assert ">Gateway</text>" in order.draw().svg()
    assert pickle.loads(pickle.dumps(order)) == order


def test_no_is_told_from_not_yet_and_from_bad_input():
    assert fieldcraft.build_order(PROTOSS, {"Pylon": 1}, {"Zealot": 1}) is None
    with pytest.raises(fieldcraft.OutOfBudget):
        fieldcraft.build_order(PROTOSS, START, {"Carrier": 4}, budget=1)
    with pytest.raises(fieldcraft.FieldcraftError, match='the nearest is "Zealot"'):
        fieldcraft.build_order(PROTOSS, START, {"Zelot": 1})
