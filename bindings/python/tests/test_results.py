"""A results file lends a game only to the players who played it, and an interrupt loses none."""

import functools
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

from fieldcraft import Game, Observation, Order, Player, Start, tournament, tune
from fieldcraft.matches import PlayerLike

PIECES = [{"kind": "marine", "owner": side, "at": (20 + 30 * side, 20), "count": 3 - side} for side in (0, 1)]
GAME = Game(4, ticks=200, pieces=PIECES)

SCRIPT = """
import dataclasses, enum, logging, os, re
import numpy as np
import fieldcraft
import helper

LIMIT, WORDS, WEIGHTS, LOG = 1, {"a", "b", "c"}, np.array([1.5]), logging.getLogger("bot")

class Mood(enum.Enum):
    CALM = 1

@dataclasses.dataclass
class Style:
    reach: float = 2.5
    pattern = re.compile("x+")

class Base(fieldcraft.Player):
    @property
    def boldness(self):
        return 10

class Bot(Base):
    def decide(self, seen, patience=20):
        import lazy
        with open("weights.txt") as file:
            print(LIMIT, WORDS, WEIGHTS, LOG, Mood.CALM, Style(), helper.aim(), lazy.PACE, file.read(),
                  os.environ.get("MOOD"), 30, file=open("played.log", "a"))

fieldcraft.tournament(fieldcraft.Game(1, ticks=1), [Bot], games=1, results="games.jsonl")
"""
FILES = {"run.py": SCRIPT, "helper.py": "def aim(): return 40", "lazy.py": "PACE = 50", "weights.txt": "60"}
EDITS = [
    ("run.py", "LOG = 1,", "LOG = 2,"),
    ("run.py", "[1.5]", "[1.6]"),
    ("run.py", "2.5", "2.6"),
    ("run.py", "return 10", "return 11"),
    ("run.py", "patience=20", "patience=21"),
    ("run.py", " 30,", " 31,"),
    ("helper.py", "40", "410"),
    ("lazy.py", "50", "510"),
    ("weights.txt", "60", "61"),
]


class Bot(Player):
    def __init__(self, start: Start, attacks: bool, baggage: object = None) -> None:
        super().__init__(start)
        self.attacks = attacks

    def decide(self, observation: Observation) -> Iterator[Order]:
        enemies = [unit for unit in observation.units if self.start.is_enemy(unit)]
        if self.attacks and enemies and observation.tick % 50 == 0:
            yield from (
                Order.attack(unit.id, enemies[0].id) for unit in observation.units if unit not in enemies
            )


def lines(results: Path) -> list[str]:
    return results.read_text().splitlines()[1:]


def test_players_of_one_name_keep_their_own_games(tmp_path: Path) -> None:
    players: list[PlayerLike] = [*(functools.partial(Bot, attacks=it) for it in (True, False)), "idle"]
    results, truth = tmp_path / "games.jsonl", tournament(GAME, players, games=2)
    assert truth.players[0].mean_score > truth.players[1].mean_score
    assert [tournament(GAME, players, games=2, results=results) for _ in range(2)] == [truth, truth]
    assert len(lines(results)) == 6


def test_a_game_is_played_again_exactly_when_its_player_has_changed(tmp_path: Path) -> None:
    def games_after_a_run(**variables: str) -> list[str]:
        subprocess.run(
            [sys.executable, "-W", "error::UserWarning", "run.py"],
            cwd=tmp_path,
            env=os.environ | variables,
            check=True,
        )
        return lines(tmp_path / "games.jsonl")

    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    kept = games_after_a_run()
    (tmp_path / "run.py").write_text(f"# Only a comment.\n{SCRIPT}")
    assert len(kept) == 1 and games_after_a_run() == kept
    for name, old, new in EDITS:
        (tmp_path / name).write_text(FILES[name].replace(old, new))
        *older, newest = games_after_a_run()
        assert older == kept, f"{old} became {new}"
        kept.append(newest)
        (tmp_path / name).write_text(FILES[name])
    assert games_after_a_run() == kept
    assert games_after_a_run(MOOD="grim")[:-1] == kept


def test_a_player_that_cannot_be_looked_into_is_never_reused(tmp_path: Path) -> None:
    player, results = (
        functools.partial(Bot, attacks=True, baggage=(step for step in "ab")),
        tmp_path / "games.jsonl",
    )
    for _ in range(2):
        with pytest.warns(UserWarning, match="will not be reused"):
            tournament(Game(1, ticks=1), [player], games=1, results=results)
    assert len(lines(results)) == 2


def test_ctrl_c_stops_the_games_under_way_and_keeps_the_finished(tmp_path: Path) -> None:
    results, ticks, has_finished = tmp_path / "games.jsonl", list[int](), threading.Event()

    class Endless(Player):
        def decide(self, observation: Observation) -> list[Order]:
            ticks.append(observation.tick)
            if len(ticks) == 1 and has_finished.wait(600):
                signal.raise_signal(signal.SIGINT)
            return []

    game = Game(1, ticks=100_000, pieces=[{"kind": "worker", "owner": 0, "at": (9, 9), "count": 1}])
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            tournament(
                game, ["idle", Endless], games=1, results=results, progress=lambda *_: has_finished.set()
            )
    finally:
        signal.signal(signal.SIGINT, before)
    assert [json.loads(line)["result"]["players"] for line in lines(results)] == [["idle"]]
    assert 0 < len(ticks) < 100_000


@pytest.mark.parametrize("name", ["attack=1.4.toml", "run:attack=1.4.toml", "a,b.toml"])
def test_tuning_takes_any_doctrine_file_that_play_takes(name: str, tmp_path: Path) -> None:
    path, game = tmp_path / name, Game(1, ticks=1)
    path.write_text("[desires]\nattack = 1.4\n")
    for doctrine, settings, tried in [
        (path, {"massing": ["off"]}, f"{path}:massing=off"),
        (f"{path}:planner=off", {"massing": ["off"]}, f"{path}:planner=off,massing=off"),
        (path, {}, str(path)),
    ]:
        assert [trial.name for trial in tune(game, settings, doctrine=str(doctrine), games=1)] == [tried]
