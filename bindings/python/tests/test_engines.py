"""The tools for a game of one's own: tournaments, recording and the review of its rules."""

import json
import pickle

import pytest
from dask.distributed import Client

import fieldcraft
from hives import RULES, Hives


class Gatherer(fieldcraft.Player):
    def decide(self, observation):
        own = [unit for unit in observation.units if unit.owner == self.start.player and unit.kind == 1]
        return [fieldcraft.Order.gather(own[0].id, own[0].id + 1)] if own and not observation.reports else []


def test_an_engine_plays_the_same_games_here_and_on_dask():
    here = fieldcraft.tournament(Hives, ["fieldcraft", Gatherer], games=2)
    assert [(player.name, player.wins) for player in here.players] == [("fieldcraft", 2), ("Gatherer", 0)]
    assert {result.engine for result in here.results} == {"Hives"} and here.results[0].ticks > 50
    with Client(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        there = fieldcraft.tournament(Hives, ["fieldcraft", Gatherer], games=2, executor=client.get_executor())
    assert there == here


def test_a_doctrine_is_tuned_and_a_changed_engine_plays_again(tmp_path):
    def brief(ticks):
        class Brief(Hives):
            def outcome(self):
                return fieldcraft.Outcome(None, False, self.nectar) if self.tick >= ticks else None

        return Brief

    kept = tmp_path / "games.jsonl"
    best, _ = fieldcraft.tune(Hives, {"motivations": ["off", "on"]}, ["idle"], games=2, results=kept)
    assert (best.name, best.win_rate) == ("fieldcraft:motivations=on", 1)
    for ticks, lines in [(5, 7), (5, 7), (6, 9)]:
        standings = fieldcraft.tournament(brief(ticks), ["idle", "rush"], games=2, results=kept)
        assert (standings.results[0].ticks, len(kept.read_text().splitlines())) == (ticks - 1, lines)


def test_a_fault_of_the_engine_is_named():
    class Misspelt(Hives):
        def observe(self, player):
            return super().observe(player) | {"stok": []}

    class Undecided(Hives):
        def outcome(self):
            return fieldcraft.Outcome(2)

    class Terse(Hives):
        def outcome(self):
            return 0

    class Unscored(Hives):
        def outcome(self):
            return fieldcraft.Outcome(0, scores=(float("nan"), 0))

    for engine, message in [(Misspelt, "stok"), (Undecided, "winner"), (Terse, "Outcome"), (Unscored, "scores")]:
        with pytest.raises(fieldcraft.FieldcraftError, match=message):
            fieldcraft.tournament(engine, ["fieldcraft", "idle"], games=2)


def test_an_opponent_records_through_a_pickle(tmp_path):
    game = Hives(1)
    opponent = fieldcraft.Opponent(RULES, game.passable)
    with pytest.raises(fieldcraft.FieldcraftError, match="not being recorded"):
        opponent.save_replay(tmp_path / "own.replay")
    opponent.record()
    for _ in range(100):
        game.submit(0, opponent.decide(game.observe(0)))
        game.advance()
        opponent = pickle.loads(pickle.dumps(opponent)) if game.tick == 50 else opponent
    opponent.save_replay(tmp_path / "own.replay", winner=0)
    story = fieldcraft.explain(tmp_path / "own.replay")
    assert story == fieldcraft.explain(opponent) and "Up to tick 99" in story and "because" in story


def test_rules_are_reviewed():
    review = fieldcraft.check(RULES, {"hive": 1, "forager": 1}, stock=[8])
    assert [kind.roles[0] for kind in review.kinds] == ["depot", "worker", "melee", "deposit"]
    assert review.build_order.steps[-1].make == "guard" and "Tech tree" in str(review)


def test_rules_may_be_text_or_a_file(tmp_path):
    path = tmp_path / "rules.json"
    path.write_text(json.dumps(RULES), encoding="utf-8-sig")
    assert fieldcraft.check(path) == fieldcraft.check(json.dumps(RULES)) == fieldcraft.check(RULES)
    game = Hives(1)
    orders = [fieldcraft.Opponent(rules, game.passable).decide(game.observe(0)) for rules in (path, RULES)]
    assert orders[0] == orders[1] != []
