"""Your own game as the engine of a tournament."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from ._convert import TextOrFile, to_json
from ._errors import FieldcraftError
from .game import _NOTHING, Observation, Order, Rules, Start, Unit, _seated
from .matches import MatchResult, PlayerFactory

_SIDES = (0, 1)


class Outcome(NamedTuple):
    """How a game ended. `winner` is a player, or `None` for a draw, and `conquest` is false at the time limit."""

    winner: int | None
    conquest: bool = True
    scores: Sequence[int] = (0, 0)


class Engine:
    """The base of a game for two that you have written. One is made for each game, and the same seed must give the same game."""

    rules: Rules | Mapping[str, Any] | TextOrFile
    passable: ArrayLike
    terrain: ArrayLike | None = None
    skills: Mapping[str, bool] = _NOTHING

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def unknown(self, player: int) -> ArrayLike | None:
        """The cells that `player` has not seen when the game begins."""
        return None

    def disclosed(self, player: int) -> Iterable[Unit | Mapping[str, Any]]:
        """What `player` is told of before the game, though fog may hide it."""
        return ()

    def observe(self, player: int) -> Observation | Mapping[str, Any]:
        """What `player` sees now, with a report on each of its orders."""
        raise NotImplementedError

    def submit(self, player: int, orders: list[Order]) -> None:
        """Takes the orders that `player` gives at this tick."""
        raise NotImplementedError

    def advance(self) -> None:
        """Plays one tick, or several."""
        raise NotImplementedError

    def outcome(self) -> Outcome | None:
        """How the game ended, if it has. It must end."""
        raise NotImplementedError


EngineFactory: TypeAlias = Callable[[int], Engine]


def _on_engine(job: str, name: str, digest: str | None) -> str:
    """A job of the arena's, with its seed and players, for another engine."""
    fields = json.loads(job)
    return to_json(fields | {"setup": {"engine": name, "seed": fields["setup"]["seed"], "code": digest}})


def _turns(
    job: str, make: EngineFactory, factories: Mapping[int, PlayerFactory]
) -> Iterator[MatchResult | None]:
    """Plays a job, and gives nothing after each tick but the last."""
    setup, specs = (json.loads(job)[part] for part in ("setup", "players"))
    engine, tick = make(setup["seed"]), 0
    shared = {"rules": engine.rules, "teams": _SIDES, "skills": engine.skills}
    seats = [
        _seated(
            to_json(specs[player]),
            engine.passable,
            engine.terrain,
            engine.unknown(player),
            player=player,
            disclosed=engine.disclosed(player),
            **shared,
        )
        for player in _SIDES
    ]
    scripts = {player: factory(Start._of(seats[player].start())) for player, factory in factories.items()}
    while (outcome := engine.outcome()) is None:
        views = [to_json(engine.observe(player)) for player in _SIDES]
        for player, view in enumerate(views):
            if player in scripts:
                orders = list(scripts[player].decide(Observation._of(seats[player].admit(view))) or ())
            else:
                orders = Order._each(seats[player].decide(view))
            engine.submit(player, orders)
        engine.advance()
        tick = seats[0].last_tick()
        yield None
    if not isinstance(outcome, Outcome):
        raise FieldcraftError(f"outcome() must give an Outcome, or None while the game goes on, and not {outcome!r}")
    has_scores = len(outcome.scores) == 2 and all(0 <= score < math.inf for score in outcome.scores)
    if isinstance(outcome.winner, bool) or outcome.winner not in (*_SIDES, None) or not has_scores:
        raise FieldcraftError(f"{outcome} must have 0, 1 or None as its winner, and two scores of 0 or more")
    names = [spec["name"] for spec in specs]
    yield MatchResult._of(
        {"engine": setup["engine"], "game": 0, "seed": setup["seed"], "players": names, "teams": [*_SIDES]}
        | {"winner": outcome.winner, "conquest": outcome.conquest, "ticks": tick}
        | {"scores": [*map(int, outcome.scores)], "illegal_orders": [0, 0], "state_hash": ""}
    )
