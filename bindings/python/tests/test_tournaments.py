import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from bots import Doomed
from declared import checked
from fieldcraft import Game, play, tournament, tune
from fieldcraft.matches import PlayerLike
from fieldcraft.tournaments import Standings

GAME = Game(4, seed=11, ticks=220)
PLAYERS: list[PlayerLike] = ["fieldcraft", Doomed, "kite"]


@pytest.fixture(scope="module")
def local() -> Standings:
    return checked(tournament(GAME, PLAYERS, games=4))


def test_each_pair_plays_each_seed_from_both_sides(local: Standings) -> None:
    assert [entrant.games for entrant in local.players] == [8, 8, 8] and "95% interval" in str(local)
    assert len({result.state_hash for result in local.results}) == 12
    assert play(Game(4, seed=12, ticks=220), ["kite", "fieldcraft"]) in local.results


def test_dask_gives_the_local_results_though_a_worker_is_killed(local: Standings, tmp_path: Path) -> None:
    fuse = tmp_path / "fuse"
    fuse.touch()
    settings = {"massing": ["on", "off"]}
    cluster = LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, env={"FUSE": str(fuse)}
    )
    with cluster, Client(cluster) as client:  # type: ignore[no-untyped-call]
        executor = client.get_executor(pure=False)
        assert tournament(GAME, PLAYERS, games=4, executor=executor) == local
        assert not fuse.exists(), "no worker was killed"
        assert tune(GAME, settings, ["rush"], games=2, executor=executor) == tune(
            GAME, settings, ["rush"], games=2
        )


def test_a_broken_pool_loses_no_finished_game(
    local: Standings, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    fuse, results = tmp_path / "fuse", tmp_path / "results.jsonl"
    fuse.touch()
    monkeypatch.setenv("FUSE", str(fuse))
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as pool, pytest.raises(BrokenProcessPool):
        tournament(GAME, [Doomed, "fieldcraft"], games=4, executor=pool, results=results)
    assert len(results.read_text().splitlines()) == 1 + 1

    counts: list[int] = []
    resumed = tournament(
        GAME, PLAYERS, games=4, results=results, progress=lambda done, _: counts.append(done)
    )
    assert resumed == local and counts == list(range(1, 13))
    assert len(results.read_text().splitlines()) == 1 + 12


def test_tuning_ranks_every_combination_and_names_players() -> None:
    game = Game(1, ticks=200)
    trials = checked(tune(game, {"planner": [True, False], "supervisor": ["on", "off"]}, games=2))
    assert len({trial.name for trial in trials}) == 4
    assert trials[0].mean_score == max(trial.mean_score for trial in trials) > 0
    assert tournament(game, [trials[0].name], games=2).players == trials[:1]
