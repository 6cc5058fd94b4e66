"""Games in the arena, played tick by tick or to their end."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from . import _native
from ._analysis import Analysis, analyze
from ._convert import PathLike, TextOrFile, check_output, read_bytes, read_text, to_json, write_replay
from ._record import Record
from .game import Instruction, Note, Observation, Opponent, Player, Start, Unit

PlayerFactory: TypeAlias = Callable[[Start], Player]
#: A name as for `fieldcraft play`, a doctrine file, or what makes a `Player` from a start, such as its class.
PlayerLike: TypeAlias = PathLike | PlayerFactory

_ALL_TICKS = 2**32 - 1


@dataclass(frozen=True)
class Game:
    """One of the five games, with the settings of `fieldcraft play`.

    `pieces` replace the usual start, each with `kind` (a name), `owner`, `at` and `count`.
    """

    number: int
    seed: int = 1
    cover: bool = False
    ticks: int | None = None
    map: Analysis | ArrayLike | PathLike | None = None
    rules: TextOrFile | None = None
    pieces: Sequence[Mapping[str, Any]] | None = None
    stock: int | None = None
    rules_seed: int | None = None

    def _jobs(
        self,
        players: Sequence[PlayerLike],
        teams: Sequence[int],
        seeds: int = 1,
        gauntlet: bool = False,
        digests: Mapping[int, str] | None = None,
    ) -> _native.Jobs:
        rules = None if self.rules is None else read_text(self.rules)
        request = vars(self) | {"map": None, "rules": rules, "teams": list(teams)}
        map = self.map if self.map is None or isinstance(self.map, Analysis) else analyze(self.map)
        specs = [
            _native.player(_name(player), callable(player), (digests or {}).get(index))
            for index, player in enumerate(players)
        ]
        return _native.Jobs(to_json(request), None if map is None else map._field, specs, seeds, gauntlet)


def _name(player: PathLike | Callable[..., object]) -> str:
    if not callable(player):
        return os.fspath(player)
    return str(getattr(player, "__name__", type(player).__name__))


def _factories(players: Sequence[PlayerLike]) -> dict[int, PlayerFactory]:
    return {seat: player for seat, player in enumerate(players) if callable(player)}


class MatchResult(Record):
    """How a match stands or ended, as `fieldcraft play --json` gives it. `winner` is a team."""

    game: int
    seed: int
    players: list[str]
    teams: list[int]
    winner: int | None
    conquest: bool
    ticks: int
    scores: list[int]
    illegal_orders: list[int]
    state_hash: str
    bound: int | None = None
    engine: str = "arena"


class Match:
    """A game and its players. It can be pickled between ticks, if its Python players can."""

    def __init__(
        self,
        game: Game | int,
        players: Sequence[PlayerLike],
        *,
        teams: Sequence[int] | None = None,
        record: bool = False,
    ) -> None:
        """Without `teams` all play for themselves. `record` keeps what `save_replay` and `explain` need."""
        game = game if isinstance(game, Game) else Game(game)
        jobs = game._jobs(players, range(len(players)) if teams is None else teams)
        self._begin(jobs.together(), _factories(players), record)

    def _begin(self, job: str, factories: Mapping[int, PlayerFactory], record: bool) -> "Match":
        self._game = _native.Game(job, record)
        self._players = {seat: make(Start._of(self._game.start(seat))) for seat, make in factories.items()}
        return self

    def _decide(self, seat: int, observation: dict[str, Any]) -> str:
        return to_json(list(self._players[seat].decide(Observation._of(observation)) or ()))

    def step(self, ticks: int = 1) -> None:
        """Plays some ticks, or fewer if the game ends. What a Python player raises is passed on."""
        self._game.play(ticks, self._decide)

    def run(self) -> MatchResult:
        """Plays to the end."""
        self.step(_ALL_TICKS)
        return self.result()

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._game.is_over()

    def result(self) -> MatchResult:
        """How the game stands now."""
        return MatchResult._of(self._game.result())

    def units(self) -> list[Unit]:
        """Everything on the map, whatever the fog."""
        return Unit._each(self._game.units())

    def journal(self, player: int) -> list[Note]:
        """What the AI in that seat has decided so far, and why."""
        return Note._each(self._game.journal(player))

    def give_orders(self, player: int, orders: TextOrFile) -> None:
        """Hands a person's orders file to the AI in that seat."""
        self._game.give_orders(player, read_text(orders))

    def instruct(self, player: int, do: Instruction, **arguments: object) -> None:
        """Has the AI in that seat do as the game says, as `Opponent.instruct` does."""
        self._game.instruct(player, to_json({"do": do, **arguments}))

    def save_replay(self, path: PathLike) -> None:
        """Writes the recording, for `explain` and the viewer."""
        write_replay(path, self._game.replay())

    def __getstate__(self) -> tuple[bytes, dict[int, Player]]:
        return self._game.save(), self._players

    def __setstate__(self, state: tuple[bytes, dict[int, Player]]) -> None:
        self._game, self._players = _native.Game.resume(state[0]), state[1]


def play(
    game: Game | int,
    players: Sequence[PlayerLike],
    *,
    teams: Sequence[int] | None = None,
    replay: PathLike | None = None,
) -> MatchResult:
    """Plays one game to its end, and records it in the file `replay` if one is named."""
    if replay is not None:
        doctrines = [name.rpartition(":")[0] for name in players if isinstance(name, str)]
        check_output(
            replay, [*players, *doctrines, *((game.map, game.rules) if isinstance(game, Game) else ())]
        )
    match = Match(game, players, teams=teams, record=replay is not None)
    result = match.run()
    if replay is not None:
        match.save_replay(replay)
    return result


def explain(
    replay: Match | Opponent | PathLike,
    *,
    tick: int | None = None,
    unit: int | None = None,
    player: int | None = None,
    topic: str | None = None,
    all: bool = False,
) -> str:
    """What the AI wanted, planned and changed, and why, as `fieldcraft explain` tells it."""
    if isinstance(replay, Match):
        content = replay._game.replay()
    elif isinstance(replay, Opponent):
        content = replay._native.replay(None)
    else:
        content = read_bytes(replay, _native.MAX_REPLAY_BYTES)
    question = {"tick": tick, "unit": unit, "player": player, "topic": topic, "all": all}
    return _native.explain(content, to_json(question))
