"""The seam between an AI and an engine: observations in, orders out. Lengths are in cells and times in ticks."""

import os
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._convert import (
    Cell,
    PathLike,
    Point,
    PointLike,
    TextOrFile,
    pack,
    plane,
    read_text,
    to_json,
    write_replay,
)
from ._errors import FieldcraftError
from ._record import Record

# A field that a game does not have is left out, and reads as its default here.
_NOTHING: Mapping[str, Any] = MappingProxyType({})
_UNKNOWN, _FIRST_TERRAIN = 2, 3

Instruction = Literal[
    "reserve_units",
    "release_units",
    "reserve_stock",
    "goal",
    "forbid_kinds",
    "allow_kinds",
    "forbid_area",
    "allow_area",
    "attack",
    "hold",
    "call_off",
    "difficulty",
    "run",
]


class Kind(Record):
    """One kind of unit, building or deposit. Other kinds are named by index."""

    name: str
    cost: list[int]
    build_time: int
    made_by: list[int]
    needs: list[int]
    speed: float
    footprint: dict[str, dict[str, float]]
    hit_points: int
    sight: float
    reach: float
    weapon: dict[str, Any] | None
    gathering: dict[str, Any] | None
    depot: bool
    deposit: dict[str, Any] | None
    modes: list[dict[str, Any]]
    classes: Sequence[int] = ()
    population: int = 0
    housing: int = 0
    depot_for: Sequence[int] = ()
    income: Sequence[float] = ()
    requires: Sequence[dict[str, Any]] = ()
    limit: dict[str, Any] | None = None
    maker: Literal["busy", "freed", "used_up"] = "busy"
    crew: dict[str, Any] | None = None
    batch: dict[str, Any] | None = None
    siblings: int = 0
    queue: int = 0
    repair: dict[str, Any] | None = None
    armour: Sequence[float] = ()
    other_weapons: Sequence[dict[str, Any]] = ()
    regeneration: float = 0.0
    healing: dict[str, Any] | None = None
    capturing: dict[str, Any] | None = None
    capture_points: dict[str, float] | None = None
    garrison: dict[str, Any] | None = None
    movement: Mapping[str, Any] = _NOTHING
    walkable: bool = False
    site: Mapping[str, Any] = _NOTHING
    territory: float = 0.0


class Rules(Record):
    """Everything about a game that is the same on every map."""

    resources: list[str]
    kinds: list[Kind]
    upgrades: list[dict[str, Any]]
    aim: Literal["destroy_all", "destroy_buildings", "gather"] | dict[str, int]
    time_limit: int | None
    fog: bool
    walls_block_sight: bool
    walls_block_fire: bool
    friends_pass: bool = False
    one_wins_a_cell: bool = False
    ticks_per_second: float | None = None
    population_cap: int | None = None
    classes: Sequence[str] = ()
    damage_types: Sequence[str] = ()
    armour_rule: str | Mapping[str, Any] = MappingProxyType({"subtract": {"least": 1.0}})
    terrains: Sequence[dict[str, Any]] = ()

    def kind_named(self, name: str) -> int:
        """The index of the kind called `name`."""
        names = [kind.name for kind in self.kinds]
        if name not in names:
            raise FieldcraftError(f"the kind {name!r} is not one of {', '.join(names)}")
        return names.index(name)


class Unit(Record):
    """A unit, building or deposit. `amount` is what it carries or holds, and `unfinished` marks a site."""

    id: int
    kind: int
    owner: int | None
    position: Point
    velocity: Point
    hit_points: int
    amount: int
    mode: int | None
    cooldown: int
    unfinished: bool
    absent: bool
    activity: dict[str, Any] | None
    carrying: int | None = None
    progress: float = 0.0
    captured: float = 0.0
    inside: int | None = None


class Start(Record):
    """What a player knows before the first tick."""

    rules: Rules
    player: int
    teams: list[int]
    disclosed: list[Unit]
    ground: dict[str, Any]
    skills: Mapping[str, bool] = _NOTHING

    def passable(self) -> NDArray[np.bool_]:
        """The cells that an ordinary walker is known to be able to cross, indexed `[y, x]`."""
        walked = [index for index, terrain in enumerate(self.rules.terrains) if terrain["speed"] > 0]
        return self._cells("open", *({"terrain": index} for index in walked))

    def unknown(self) -> NDArray[np.bool_]:
        """The cells not seen yet."""
        return self._cells("unknown")

    def is_enemy(self, unit: Unit) -> bool:
        """Whether `unit` belongs to another team."""
        return unit.owner is not None and self.teams[unit.owner] != self.teams[self.player]

    def _cells(self, *states: object) -> NDArray[np.bool_]:
        cells = np.array([value in states for value in self.ground["values"]])
        return cells.reshape(self.ground["height"], self.ground["width"])


class Report(Record):
    """How a unit's order stands: `"running"`, `"paid"`, `"done"` or `{"failed": reason}`."""

    unit: int
    status: str | dict[str, str]


class Observation(Record):
    """What a player may see at one tick."""

    tick: int
    stock: list[int]
    units: list[Unit]
    upgrades: list[int]
    revealed: list[tuple[Cell, str | dict[str, int]]]
    reports: list[Report]
    population: dict[str, int] | None = None
    territory: Sequence[tuple[Cell, int | None]] = ()


class Note(Record):
    """One decision in the AI's journal."""

    tick: int
    topic: str
    what: str
    why: str
    units: Sequence[int] = ()
    at: Point | None = None
    detail: dict[str, Any] | None = None
    decision: str | None = None


class Order(Record):
    """A task for one unit, which stands until it is done, fails or is replaced.

    `task["do"]` is the name of the method that makes such an order, and the other keys are its arguments.
    """

    unit: int
    task: dict[str, Any]

    @classmethod
    def _to(cls, unit: int, do: str, **arguments: object) -> "Order":
        return cls._of({"unit": unit, "task": {"do": do, **arguments}})

    @classmethod
    def go(
        cls,
        unit: int,
        route: Iterable[PointLike],
        *,
        arrive_at: int | None = None,
        stance: Literal["engage", "press"] = "engage",
    ) -> "Order":
        """Pass these points, finding a way between them. With `press`, never stop to fight."""
        return cls._to(unit, "go", route=list(route), arrive_at=arrive_at, stance=stance)

    @classmethod
    def gather(cls, unit: int, deposit: int) -> "Order":
        """Carry loads from a deposit to the nearest depot."""
        return cls._to(unit, "gather", deposit=deposit)

    @classmethod
    def build(cls, unit: int, kind: int, site: PointLike) -> "Order":
        """Walk to a site and put up a building centred there."""
        return cls._to(unit, "build", kind=kind, site=site)

    @classmethod
    def train(cls, unit: int, kind: int) -> "Order":
        """Make one unit."""
        return cls._to(unit, "train", kind=kind)

    @classmethod
    def train_many(cls, unit: int, kind: int, count: int) -> "Order":
        """Make several units, as a batch or through the maker's queue."""
        return cls._to(unit, "train_many", kind=kind, count=count)

    @classmethod
    def research(cls, unit: int, upgrade: int) -> "Order":
        """Research an upgrade."""
        return cls._to(unit, "research", upgrade=upgrade)

    @classmethod
    def attack(cls, unit: int, target: int) -> "Order":
        """Destroy a target."""
        return cls._to(unit, "attack", target=target)

    @classmethod
    def hold(cls, unit: int, post: PointLike, leash: float) -> "Order":
        """Stay within `leash` of a post, and fight what comes."""
        return cls._to(unit, "hold", post=post, leash=leash)

    @classmethod
    def switch_mode(cls, unit: int, mode: int | None) -> "Order":
        """Change to one of the kind's modes, or with `None` to its ordinary one."""
        return cls._to(unit, "switch_mode", mode=mode)

    @classmethod
    def repair(cls, unit: int, target: int) -> "Order":
        """Work on a building site, or mend a damaged friend."""
        return cls._to(unit, "repair", target=target)

    @classmethod
    def heal(cls, unit: int, target: int) -> "Order":
        """Follow a friend and heal it."""
        return cls._to(unit, "heal", target=target)

    @classmethod
    def capture(cls, unit: int, target: int) -> "Order":
        """Take an enemy's capture points until it changes hands."""
        return cls._to(unit, "capture", target=target)

    @classmethod
    def garrison(cls, unit: int, host: int) -> "Order":
        """Go into a friendly building or transport."""
        return cls._to(unit, "garrison", host=host)

    @classmethod
    def ungarrison(cls, unit: int) -> "Order":
        """Come out of a garrison."""
        return cls._to(unit, "ungarrison")

    @classmethod
    def stop(cls, unit: int) -> "Order":
        """Drop the present order."""
        return cls._to(unit, "stop")


class Player:
    """The base of an arena player written in Python. One is made for each game, from its start."""

    def __init__(self, start: Start) -> None:
        self.start = start

    def decide(self, observation: Observation) -> Iterable[Order]:
        """The orders that change at this tick. Units that are not named keep theirs."""
        raise NotImplementedError


def _overlay(name: str, values: ArrayLike, ground: NDArray[np.uint8]) -> NDArray[Any]:
    overlay = plane(name, values)
    if overlay.shape != ground.shape:
        raise FieldcraftError(f"{name} has the shape {overlay.shape}, but the map {ground.shape}")
    return overlay


def _rules(given: Rules | Mapping[str, Any] | TextOrFile) -> object:
    return _native.rules_in(read_text(given)) if isinstance(given, str | os.PathLike) else given


def _seated(
    spec: str, passable: ArrayLike, terrain: ArrayLike | None, unknown: ArrayLike | None, **seat: Any
) -> _native.Opponent:
    ground = (plane("passable", passable) != 0).astype(np.uint8)
    if terrain is not None:
        indexes = _overlay("terrain", terrain, ground)
        if not np.isin(indexes, range(-1, 256 - _FIRST_TERRAIN)).all():
            raise FieldcraftError(f"terrain must hold whole numbers from -1 to {255 - _FIRST_TERRAIN}")
        ground[indexes >= 0] = indexes[indexes >= 0].astype(np.uint8) + _FIRST_TERRAIN
    if unknown is not None:
        ground[_overlay("unknown", unknown, ground) != 0] = _UNKNOWN
    request = seat | {"rules": _rules(seat["rules"]), "teams": list(seat["teams"]), "disclosed": list(seat["disclosed"])}
    return _native.Opponent(spec, to_json(request), pack("passable", ground, np.uint8))


class Opponent:
    """fieldcraft's AI for one side of a game in your own engine. Use it from one thread at a time."""

    def __init__(
        self,
        rules: Rules | Mapping[str, Any] | TextOrFile,
        passable: ArrayLike,
        *,
        player: int = 0,
        teams: Sequence[int] = (0, 1),
        unknown: ArrayLike | None = None,
        disclosed: Iterable[Unit | Mapping[str, Any]] = (),
        name: str = "fieldcraft",
        terrain: ArrayLike | None = None,
        skills: Mapping[str, bool] = _NOTHING,
    ) -> None:
        """`name` is as for `fieldcraft play`, and `disclosed` are units told of before the game.

        `terrain` holds an index into the rules' terrains for each cell, or -1 where `passable` says it all.
        `skills` says what the engine does by itself, such as `{"finds_paths": True}`.
        """
        seat = {"rules": rules, "player": player, "teams": teams, "disclosed": disclosed, "skills": skills}
        self._native = _seated(_native.player(name, False, None), passable, terrain, unknown, **seat)

    def decide(self, observation: Observation | Mapping[str, Any]) -> list[Order]:
        """The orders that change at this tick. Fields left out of a mapping are empty or 0."""
        return Order._each(self._native.decide(to_json(observation)))

    def give_orders(self, orders: TextOrFile) -> None:
        """Hands it a person's orders file."""
        self._native.give_orders(read_text(orders))

    def instruct(self, do: Instruction, **arguments: object) -> None:
        """Has it do as the game says, as in `instruct("attack", at=(40, 12), by=900)`."""
        self._native.instruct(to_json({"do": do, **arguments}))

    def take_journal(self) -> list[Note]:
        """The decisions made since the last call. Of over 20,000 that wait, one note counts the oldest."""
        return Note._each(self._native.take_journal())

    def record(self) -> None:
        """Records the game from now on, as this player sees it, with its reasons."""
        self._native.record()

    def save_replay(self, path: PathLike, winner: int | None = None) -> None:
        """Writes the recording, for `explain` and the viewer. `winner` is a team."""
        if winner is not None and winner < 0:
            raise FieldcraftError(f"there is no team {winner} to have won")
        write_replay(path, self._native.replay(winner))

    def __getstate__(self) -> bytes:
        return self._native.save()

    def __setstate__(self, saved: bytes) -> None:
        self._native = _native.Opponent.resume(saved)
