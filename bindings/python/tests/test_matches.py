import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from bots import Charger
from declared import checked
from fieldcraft import (
    FieldcraftError,
    Game,
    Match,
    Observation,
    Opponent,
    Order,
    Player,
    Start,
    explain,
    play,
)

SKIRMISH = Game(
    4,
    map=np.ones((24, 48)),
    pieces=[
        {"kind": "marine", "owner": 0, "at": (6, 12), "count": 6},
        {"kind": "marine", "owner": 1, "at": (41, 12), "count": 3},
    ],
)


class Relay(Player):
    """The AI, by way of Python."""

    def __init__(self, start: Start) -> None:
        self.opponent = Opponent(
            start.rules, start.passable(), unknown=start.unknown(), player=start.player, teams=start.teams
        )

    def decide(self, observation: Observation) -> list[Order]:
        return self.opponent.decide(observation)


def test_a_python_player_wins_a_fight() -> None:
    result = checked(play(SKIRMISH, [Charger, "idle"]))
    assert (result.players, result.winner, result.illegal_orders) == (["Charger", "idle"], 0, [0, 0])


def test_the_ai_plays_the_same_through_python_and_a_pickle() -> None:
    game = Game(3, seed=5, ticks=300)
    match = Match(game, [Relay, "rush"])
    match.step(123)
    assert match.result().ticks == 123 and not match.is_over and checked(match.units())
    assert pickle.loads(pickle.dumps(match)).run().state_hash == play(game, ["fieldcraft", "rush"]).state_hash


def test_every_kind_of_order_is_understood() -> None:
    class Busy(Player):
        def decide(self, observation: Observation) -> Iterable[Order]:
            unit, point = 3, np.array([9.0, 9.0])
            barracks = self.start.rules.kind_named("barracks")
            yield from (
                Order.go(unit, [point]),
                Order.hold(unit, point, 2),
                Order.build(unit, barracks, point),
            )
            yield from (Order.gather(unit, 2), Order.research(0, 0), Order.switch_mode(unit, None))
            yield from (Order.stop(unit), Order.train(0, self.start.rules.kind_named("worker")))

    match = Match(Game(3, ticks=100), [Busy, "idle"])
    assert match.run().illegal_orders == [0, 0]
    owners = [unit.owner for unit in match.units()]
    assert owners.count(0) == owners.count(1) + 1


def test_a_replay_is_explained(tmp_path: Path) -> None:
    match = Match(Game(3, ticks=100), ["fieldcraft", "idle"], record=True)
    match.run()
    match.save_replay(tmp_path / "game.replay")
    assert explain(tmp_path / "game.replay", tick=50) == explain(match, tick=50)
    assert str(checked(match.journal(0))[-1]) in explain(match, all=True)


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (lambda _: 1 / 0, ZeroDivisionError, "division"),
        (lambda _: [{"unit": 0, "task": {"do": "dance"}}], FieldcraftError, "dance"),
        (lambda _: [Order.go(0, [(np.nan, 0)])], FieldcraftError, "float"),
        (lambda match: match.step(), FieldcraftError, "middle of a tick"),
    ],
)
def test_a_players_fault_is_raised(answer: Any, error: type[Exception], message: str) -> None:
    class Faulty(Player):
        def decide(self, observation: Observation) -> Any:
            return answer(match)

    match = Match(SKIRMISH, [Faulty, "idle"])
    with pytest.raises(error, match=message):
        match.run()
    assert match.result().ticks == 1


def test_mistakes_raise_our_messages() -> None:
    with pytest.raises(FieldcraftError, match="rush, boom"):
        play(4, ["rsuh", "idle"])
    with pytest.raises(FieldcraftError, match="no player 2"):
        Match(SKIRMISH, ["idle", "idle"]).journal(2)
    with pytest.raises(FieldcraftError, match="record=True"):
        explain(Match(SKIRMISH, ["idle", "idle"]))
    opponent = Opponent({"resources": ["gold"], "kinds": [{"name": "hut", "hit_points": 5}]}, np.ones((9, 9)))
    with pytest.raises(FieldcraftError, match="unit 7: there is no kind 1"):
        opponent.decide({"stock": [0], "units": [{"id": 7, "kind": 1}]})


def test_a_rules_seed_makes_another_game_5() -> None:
    plain, generated = (Match(Game(5, ticks=10, rules_seed=seed), ["idle", "idle"]) for seed in (None, 3))
    assert plain.run().state_hash != generated.run().state_hash


def test_the_host_keeps_units_and_stock_and_gives_them_back():
    match = Match(Game(3, seed=1), ["fieldcraft", "idle"])
    workers = [unit for unit in match.units() if unit.owner == 0]
    match.instruct(0, "reserve_units", units=[unit.id for unit in workers])
    match.step(100)
    ours = [(unit.id, unit.position) for unit in match.units() if unit.owner == 0]
    assert ours == [(unit.id, unit.position) for unit in workers]
    match.instruct(0, "release_units", units=[unit.id for unit in workers])
    match.step(200)
    assert sum(unit.owner == 0 for unit in match.units()) > len(workers)
    with pytest.raises(FieldcraftError, match="off the map"):
        match.instruct(0, "attack", at=(-5, 0), by=900)
