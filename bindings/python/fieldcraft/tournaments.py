"""Many games, on any `concurrent.futures.Executor`.

A game travels whole, with its map and doctrines, and plays to the same end anywhere. So results depend on
neither the executor nor the order in which games finish, and a game that is lost can simply be played again.
"""

import itertools
import math
import os
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple

from . import _native
from ._convert import PathLike, to_json
from ._errors import FieldcraftError
from ._identity import player_digest
from ._inputs import file_digest, files_read, noting_reads
from ._record import Record
from .engines import EngineFactory, _on_engine, _turns
from .matches import Game, Match, MatchResult, PlayerFactory, PlayerLike, _factories, _name

MAX_GAMES = 1_000_000
#: Enough to keep a large cluster busy, without holding every game's map at once.
MAX_SUBMITTED = 2048
#: The ticks between two looks at whether a game is still wanted.
_SLICE = 8
#: The seconds between two looks at Ctrl-C, which on Windows does not end a wait.
_PATIENCE = 0.2
#: Where the digest of a user's engine is kept among those of the players.
_ENGINE = -1
_ANY_DUEL = 4
#: The runs that were given up. Games on this process's threads see it, as Ctrl-C does not reach them.
_abandoned: set[str] = set()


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
    #: Of its Python players and engine, if the game is to be kept.
    digests: list[str]
    engine: EngineFactory | None


class _Contest:
    """One tournament's games, and the records of those that are finished."""

    def __init__(
        self,
        game: Game | int | EngineFactory,
        players: Sequence[PlayerLike],
        games: int,
        gauntlet: bool,
        digests: dict[int, str],
    ) -> None:
        # A game of the arena lends an engine its seeds and seatings.
        self.engine = game if callable(game) else None
        game = game if isinstance(game, Game) else Game(_ANY_DUEL if callable(game) else game)
        seats = 1 if game.number == 1 else 2
        if len(players) < seats or not 1 <= games <= MAX_GAMES:
            raise FieldcraftError(
                f"the game needs {seats} players or more, and 1 to {MAX_GAMES} games"
            )
        self.players, self.digests = players, digests
        self.jobs = game._jobs(players, range(seats), -(-games // seats), gauntlet, digests)
        self.records: list[dict[str, Any]] = []

    def __iter__(self) -> Iterator[_Job]:
        for text, entrants in filter(None, map(self.jobs.job, range(len(self.jobs)))):
            factories = _factories([self.players[entrant] for entrant in entrants])
            digests = [self.digests[entrant] for entrant in entrants if entrant in self.digests]
            if self.engine:
                text = _on_engine(text, _name(self.engine), self.digests.get(_ENGINE))
                digests += [self.digests[_ENGINE]] if self.digests else []
            yield _Job(text, entrants, factories, digests, self.engine)

    def standings(self) -> Standings:
        self.records.sort(key=lambda record: (record["result"].seed, record["entrants"]))
        standings = Standings._of(_native.standings(to_json(self.records)))
        standings.results = [record["result"] for record in self.records]
        return standings


def _digests(game: object, players: Sequence[PlayerLike], results: PathLike | None) -> dict[int, str]:
    code = {} if results is None else _factories(players) | ({_ENGINE: game} if callable(game) else {})
    return {index: player_digest(factory, _name(factory)) for index, factory in code.items()}


class _Played(NamedTuple):
    result: MatchResult
    #: The build that played it.
    build: str
    files: dict[str, str]


def _slices(job: _Job) -> Iterator[MatchResult | None]:
    """Plays a game of the arena, and gives nothing after each slice but the last."""
    match = object.__new__(Match)._begin(job.text, job.factories, record=False)
    while not match.is_over:
        yield None
        match.step(_SLICE)
    yield match.result()


def _play(release: str, run: str, job: _Job) -> _Played:
    if release != _native.VERSION:
        raise FieldcraftError(f"a worker has fieldcraft {_native.VERSION}, but the games are for {release}")
    with noting_reads(job.digests):
        for result in _turns(job.text, job.engine, job.factories) if job.engine else _slices(job):
            if result:
                break
            if run in _abandoned:
                raise CancelledError
    assert result
    return _Played(result, _native.BUILD, files_read(job.digests))


class _Run:
    """Hands games to an executor, and files each result as it comes."""

    def __init__(self, total: int, results: PathLike | None, progress: Callable[[int, int], object] | None):
        if total > MAX_GAMES:
            raise FieldcraftError(f"{total} games are over the limit of {MAX_GAMES}")
        self.total, self.finished, self.progress = total, 0, progress
        self.log = None if results is None else _native.Results(results)
        self.pending: dict[Future[_Played], tuple[_Contest, _Job]] = {}
        self.name = uuid.uuid4().hex

    def play(self, contests: Sequence[_Contest], executor: Executor | None) -> None:
        with ThreadPoolExecutor(os.cpu_count()) if executor is None else nullcontext(executor) as pool:
            try:
                for contest in contests:
                    for job in contest:
                        self.submit(pool, contest, job)
                while self.pending:
                    self.collect(_PATIENCE)
            except BaseException:
                self.give_up()
                raise

    def give_up(self) -> None:
        """Stops the games that are under way, and keeps those that have ended."""
        _abandoned.add(self.name)
        ended = [future for future in self.pending if future.done()]
        for future in self.pending.keys() - ended:
            future.cancel()
        for future in ended:
            # The caller is about to be told of the first failure.
            with suppress(Exception):
                self.keep(self.pending[future][1], future.result())

    def submit(self, pool: Executor, contest: _Contest, job: _Job) -> None:
        for result, files in self.log.find(job.text) if self.log else ():
            if all(file_digest(path) == digest for path, digest in files.items()):
                self.file(contest, {"entrants": job.entrants, "result": MatchResult._of(result)})
                return
        self.pending[pool.submit(_play, _native.VERSION, self.name, job)] = contest, job
        self.collect(0)
        while len(self.pending) >= MAX_SUBMITTED:
            self.collect(_PATIENCE)

    def collect(self, timeout: float) -> None:
        for future in wait(self.pending, timeout, FIRST_COMPLETED).done:
            (contest, job), played = self.pending[future], future.result()
            self.keep(job, played)
            del self.pending[future]
            self.file(contest, {"entrants": job.entrants, "result": played.result})

    def keep(self, job: _Job, played: _Played) -> None:
        if self.log:
            # No file has this name, so a game that another build played is kept but never reused.
            stranger = {} if played.build == _native.BUILD else {"<build>": played.build}
            record = {"entrants": job.entrants, "result": played.result}
            self.log.add(job.text, to_json(record), played.files | stranger)

    def file(self, contest: _Contest, record: dict[str, Any]) -> None:
        contest.records.append(record)
        self.finished += 1
        if self.progress:
            self.progress(self.finished, self.total)


def tournament(
    game: Game | int | EngineFactory,
    players: Sequence[PlayerLike],
    *,
    games: int = 20,
    gauntlet: bool = False,
    executor: Executor | None = None,
    results: PathLike | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Standings:
    """Plays `games` for each pair, sides swapped, on `executor` or else on this machine's cores.

    `game` is one of the arena's, or what makes your own `Engine` from a seed, such as its class.
    With `gauntlet`, only the first player's pairs are played. The file `results` keeps each game as it ends,
    and none is played again by the same code. `progress` is told how many games are finished, out of how many.
    """
    contest = _Contest(game, players, games, gauntlet, _digests(game, players, results))
    _Run(len(contest.jobs), results, progress).play([contest], executor)
    return contest.standings()


def tune(
    game: Game | int | EngineFactory,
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
    has_settings = not os.path.isfile(base) and ":" in base and "=" in base.rpartition(":")[2]
    joint = ("," if has_settings else ":") if settings else ""
    names = [base + joint + ",".join(chosen) for chosen in itertools.product(*choices)]
    digests = _digests(game, [base, *opponents], results)
    contests = [_Contest(game, [name, *opponents], games, True, digests) for name in names]
    _Run(sum(len(contest.jobs) for contest in contests), results, progress).play(contests, executor)
    trials = [contest.standings().players[0] for contest in contests]
    return sorted(trials, key=lambda trial: (-trial.win_rate, -trial.mean_score))
