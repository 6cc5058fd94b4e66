"""Many games, on any `concurrent.futures.Executor`.

A game travels whole, with its map and doctrines, and plays to the same end anywhere. So results depend on
neither the executor nor the order in which games finish, and a game that is lost can simply be played again.
"""

import itertools
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from typing import Any, NamedTuple

from . import _native
from ._convert import PathLike, to_json
from ._errors import FieldcraftError
from ._record import Record
from .matches import Game, Match, MatchResult, PlayerFactory, PlayerLike, _factories

MAX_GAMES = 1_000_000
#: Enough to keep a large cluster busy, without holding every game's map at once.
MAX_SUBMITTED = 2048


class Tally(Record):
    """Games won, drawn and lost, with the win rate's 95% Wilson interval. A draw is not a win."""

    games: int
    wins: int
    conquests: int
    draws: int
    losses: int
    win_rate: float
    interval: tuple[float, float]


class Entrant(Tally):
    """One player over all its games."""

    name: str
    mean_score: float
    illegal_orders: int
    mean_share_of_bound: float | None = None


class Pairing(Tally):
    """One player against another."""

    player: str
    opponent: str


class Standings(Record):
    """What a tournament shows, with each of its games. It prints as a table."""

    players: list[Entrant]
    pairings: list[Pairing]
    results: list[MatchResult]


class _Job(NamedTuple):
    text: str
    entrants: list[int]
    factories: dict[int, PlayerFactory]


class _Contest:
    """One tournament's games, and the records of those that are finished."""

    def __init__(self, game: Game | int, players: Sequence[PlayerLike], games: int, gauntlet: bool) -> None:
        game = game if isinstance(game, Game) else Game(game)
        seats = 1 if game.number == 1 else 2
        if len(players) < seats or not 1 <= games <= MAX_GAMES:
            raise FieldcraftError(
                f"game {game.number} needs {seats} players or more, and 1 to {MAX_GAMES} games"
            )
        self.players = players
        self.jobs = game._jobs(players, range(seats), -(-games // seats), gauntlet)
        self.records: list[dict[str, Any]] = []

    def __iter__(self) -> Iterator[_Job]:
        for text, entrants in filter(None, map(self.jobs.job, range(len(self.jobs)))):
            yield _Job(text, entrants, _factories([self.players[entrant] for entrant in entrants]))

    def standings(self) -> Standings:
        self.records.sort(key=lambda record: (record["result"].seed, record["entrants"]))
        standings = Standings._of(_native.standings(to_json(self.records)))
        standings.results = [record["result"] for record in self.records]
        return standings


def _play(release: str, job: str, factories: Mapping[int, PlayerFactory]) -> MatchResult:
    if release != _native.VERSION:
        raise FieldcraftError(f"a worker has fieldcraft {_native.VERSION}, but the games are for {release}")
    return object.__new__(Match)._begin(job, factories, record=False).run()


class _Run:
    """Hands games to an executor, and files each result as it comes."""

    def __init__(self, total: int, results: PathLike | None, progress: Callable[[int, int], object] | None):
        if total > MAX_GAMES:
            raise FieldcraftError(f"{total} games are over the limit of {MAX_GAMES}")
        self.total, self.finished, self.progress = total, 0, progress
        self.log = None if results is None else _native.Results(results)
        self.pending: dict[Future[MatchResult], tuple[_Contest, _Job]] = {}

    def play(self, contests: Sequence[_Contest], executor: Executor | None) -> None:
        with ThreadPoolExecutor(os.cpu_count()) if executor is None else nullcontext(executor) as pool:
            try:
                for contest in contests:
                    for job in contest:
                        self.submit(pool, contest, job)
                while self.pending:
                    self.collect()
            finally:
                for future in self.pending:
                    future.cancel()

    def submit(self, pool: Executor, contest: _Contest, job: _Job) -> None:
        known = self.log.find(job.text) if self.log else None
        if known:
            self.file(contest, {"entrants": job.entrants, "result": MatchResult._of(known)})
            return
        self.pending[pool.submit(_play, _native.VERSION, job.text, job.factories)] = contest, job
        self.collect(None if len(self.pending) >= MAX_SUBMITTED else 0)

    def collect(self, timeout: float | None = None) -> None:
        done = wait(self.pending, timeout, FIRST_COMPLETED).done
        # Failures come last, so that the games which ended with them are kept.
        for future in sorted(done, key=lambda future: future.cancelled() or future.exception() is not None):
            contest, job = self.pending.pop(future)
            record = {"entrants": job.entrants, "result": future.result()}
            if self.log:
                self.log.add(job.text, to_json(record))
            self.file(contest, record)

    def file(self, contest: _Contest, record: dict[str, Any]) -> None:
        contest.records.append(record)
        self.finished += 1
        if self.progress:
            self.progress(self.finished, self.total)


def tournament(
    game: Game | int,
    players: Sequence[PlayerLike],
    *,
    games: int = 20,
    gauntlet: bool = False,
    executor: Executor | None = None,
    results: PathLike | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Standings:
    """Plays `games` for each pair, sides swapped, on `executor` or else on this machine's cores.

    With `gauntlet`, only the first player's pairs are played. The file `results` keeps each game as it ends,
    and none in it is played again. `progress` is told how many games are finished, out of how many.
    """
    contest = _Contest(game, players, games, gauntlet)
    _Run(len(contest.jobs), results, progress).play([contest], executor)
    return contest.standings()


def tune(
    game: Game | int,
    settings: Mapping[str, Sequence[object]],
    opponents: Sequence[PlayerLike] = (),
    *,
    doctrine: PathLike = "fieldcraft",
    games: int = 20,
    executor: Executor | None = None,
    results: PathLike | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Entrant]:
    """Tries `doctrine` with each combination of `settings`, for `games` against each opponent on the same seeds.

    The result runs best first, by win rate and then mean score, and each `name` can be given as a player.
    The other arguments are those of `tournament`.
    """
    choices = [[f"{key}={value}" for value in values] for key, values in settings.items()]
    if not 1 <= math.prod(map(len, choices)) <= MAX_GAMES // max(games, 1):
        raise FieldcraftError(f"each setting needs a value, and all together at most {MAX_GAMES} games")
    base = os.fspath(doctrine)
    names = [
        base + ("," if "=" in base else ":") + ",".join(chosen) for chosen in itertools.product(*choices)
    ]
    contests = [_Contest(game, [name, *opponents], games, gauntlet=True) for name in names]
    _Run(sum(len(contest.jobs) for contest in contests), results, progress).play(contests, executor)
    trials = [contest.standings().players[0] for contest in contests]
    return sorted(trials, key=lambda trial: (-trial.win_rate, -trial.mean_score))
