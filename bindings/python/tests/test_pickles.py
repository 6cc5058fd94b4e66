"""What earlier releases pickled still opens."""

import pickle
from pathlib import Path
from typing import Any

from fieldcraft import explain

SAMPLES = Path(__file__).parent / "samples"


def sample(name: str) -> Any:
    return pickle.loads((SAMPLES / name).read_bytes())


def test_a_version_1_match_plays_on_with_its_recording() -> None:
    match = sample("match-1.pickle")
    assert match.result().ticks == 150 and match.journal(0)[0].tick == 0
    result = pickle.loads(pickle.dumps(match)).run()
    assert (result.ticks, result.illegal_orders) == (400, [0, 0])
    assert result == match.run() and "Wants: " in explain(match, tick=100, player=0)


def test_version_1_opponents_play_on() -> None:
    units = [
        {"id": 1, "kind": 0, "owner": 0, "position": (8, 10), "hit_points": 50},
        {"id": 3, "kind": 2, "position": (3, 10), "hit_points": 1, "amount": 500},
        *({"id": id, "kind": 1, "owner": 0, "position": (6, 8 + id), "hit_points": 2} for id in (2, 4)),
    ]
    for opponent in sample("opponents-1.pickle"):
        turns = [opponent.decide({"tick": tick, "stock": [0], "units": units}) for tick in range(5, 40)]
        assert any(order.unit == 4 for orders in turns for order in orders)
