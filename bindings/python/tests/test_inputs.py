"""Arrays with holes in them, and files named by a `str`."""

from pathlib import Path

import numpy as np
import pytest

from fieldcraft import FieldcraftError, Game, Opponent, analyze, play

OPEN = np.ones((5, 7))
WALL = np.zeros((5, 7), dtype=bool)
WALL[:, 3] = True
MASKED = np.ma.array(OPEN, mask=WALL)
INFINITE = np.where(WALL, np.inf, 1.0)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (MASKED, "masked"),
        (list(MASKED), "masked"),
        (INFINITE, r"infinite at \(3, 0\)"),
        (-INFINITE, "infinite"),
    ],
)
def test_masked_and_infinite_cells_are_refused_in_every_array(array: np.ndarray, cause: str) -> None:
    with pytest.raises(FieldcraftError, match=cause):
        analyze(array)
    with pytest.raises(FieldcraftError, match=cause):
        analyze(OPEN, buildable=array)
    with pytest.raises(FieldcraftError, match=cause):
        Opponent({"kinds": [{"name": "hut", "hit_points": 5}]}, array)


def test_what_the_messages_suggest_makes_walls() -> None:
    for array in MASKED.filled(0), np.isfinite(INFINITE), np.ma.array(~WALL, mask=False):
        assert (analyze(array).passable() == ~WALL).all()


def test_an_area_is_neither_masked_nor_infinite() -> None:
    with pytest.raises(FieldcraftError, match="masked"):
        analyze(OPEN).block(np.ma.array(WALL, mask=WALL))
    with pytest.raises(FieldcraftError, match="whole cells"):
        analyze(OPEN).block([(np.inf, 0)])


def test_rules_named_by_a_str_are_read_from_the_file(tmp_path: Path) -> None:
    path = tmp_path / "rules (1).toml"
    path.write_text("version = 999")
    with pytest.raises(FieldcraftError) as by_path:
        play(Game(4, rules=path), ["idle", "idle"])
    with pytest.raises(FieldcraftError) as by_name:
        play(Game(4, rules=str(path)), ["idle", "idle"])
    assert str(by_name.value) == str(by_path.value)


def test_a_replay_replaces_no_input(tmp_path: Path) -> None:
    path = tmp_path / "mine.toml"
    path.write_text("version = 1")
    for game, player in (Game(4), f"{path}:massing=off"), (Game(4), str(path)), (Game(4, map=path), "idle"):
        with pytest.raises(FieldcraftError, match="would replace the input"):
            play(game, [player, "idle"], replay=path)
    assert path.read_text() == "version = 1"
