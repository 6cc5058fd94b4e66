"""A commander's questions, asked through `Analysis.tactics`. Each answer prints as a sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._convert import Point, PointLike, Rect, TextOrFile, pack, read_text, to_json
from ._picture import Picture
from ._record import Record

_UNITS, _RANGE, _SPEED, _SPACING, _RADIUS = _native.Tactics.defaults()


@dataclass(frozen=True)
class Force:
    """Units that move and fight together, `spacing` cells apart. `frontage` is the narrowest way they take.

    The defaults are the command's. `sight` follows from the range, `radius` from the spacing, and `frontage`
    from the map's profile.
    """

    units: int = _UNITS
    range: float = _RANGE
    sight: float | None = None
    speed: float = _SPEED
    spacing: float = _SPACING
    radius: float | None = None
    frontage: float | None = None


class Avenue(Record):
    """One way to an objective. `time` is the first unit's, and `tail` the last one's."""

    points: list[Point]
    chokepoints: list[int]
    places: list[int]
    length: float
    bottleneck: float
    time: float
    tail: float
    exposure: float
    under_fire: float
    abreast: int
    flow: float
    echelon: str
    reason: str


class Ambush(Record):
    """Where to wait for an enemy that comes through a chokepoint, one unit to a post."""

    chokepoint: int
    centre: Point
    posts: list[Point]
    hidden: bool
    advantage: float
    score: float
    reason: str


class AttackGroup(Record):
    """The units that take one avenue: along `points` to `staging`, and then along `assault`."""

    avenue: int
    units: int
    staging: Point
    depart: float
    interval: float
    pass_time: float
    arrive: float
    concealed: bool
    points: list[Point]
    assault: list[Point]


class Attack(Record):
    """A synchronised attack, which begins at `time`."""

    time: float
    earliest: float
    missed_hour: float | None
    groups: list[AttackGroup]
    reason: str


class KeyTerrain(Record):
    """The fewest chokepoints that seal off some places."""

    sealed: bool
    chokepoints: list[int]
    width: float
    places: list[int]
    reason: str


class Expansion(Record):
    """One of `Analysis.bases`, the walk to it, and the last chokepoint that an attacker passes on the way in."""

    base: int
    centre: Point
    start: bool
    walk: float | None
    way_in: int | None
    entrance: Point | None
    ramp: int | None


class WeakSpot(Record):
    """How well the known enemies cover one avenue."""

    avenue: int
    chokepoint: int | None
    at: Point
    guns: int
    fire: float
    reason: str


class Brief(Record):
    """What the ground means for one attack. Lists run best first."""

    avenues: list[Avenue]
    key_terrain: KeyTerrain
    weak_spots: list[WeakSpot]
    ambushes: list[Ambush]
    attack: Attack | None
    unreachable: str | None
    _picture: Picture

    def picture(self) -> Picture:
        """The briefing on its map. A pickled briefing has none."""
        return self._picture

    def _repr_png_(self) -> bytes:
        return self._picture.png()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_picture"}


class WallOff(Record):
    """Buildings that close a chokepoint."""

    chokepoint: int
    found: bool
    buildings: list[Rect]
    gap: Point | None
    reason: str


class City(Record):
    """A site for a city."""

    at: Point
    place: int
    claimed: float
    entrances: float
    score: float


class Road(Record):
    """A road between two cities, named by their indexes."""

    cities: tuple[int, int]
    points: list[Point]
    length: float
    new_cells: int
    saves_detour_of: float | None


class Lookout(Record):
    """Where a scout should go next, and how many new cells it should see there."""

    at: Point
    points: list[Point]
    length: float
    gain: int


class Finding(Record):
    """One way in which orders differ from a reference solution."""

    fault: str
    groups: list[str]
    at: Point
    what: str
    why: str


class Critique(Record):
    """The coach's verdict, against the nearest reference."""

    reference: int
    findings: list[Finding]


_USUAL = Force()


class Tactics:
    """The questions. Answers allow for the map's edits and known enemies."""

    def __init__(self, field: _native.Field) -> None:
        self._native = _native.Tactics(field)

    def brief(
        self, start: PointLike, objective: PointLike, force: Force = _USUAL, *, hour: float | None = None
    ) -> Brief:
        """Avenues, key terrain, the defender's ambushes and an attack, at `hour` or as soon as can be."""
        fields, scene = self._native.brief((start, objective), force, to_json({"hour": hour}))
        return Brief._of(fields | {"_picture": Picture(scene)})

    def avenues(
        self, start: PointLike, objective: PointLike, force: Force = _USUAL, *, most: int = 5
    ) -> list[Avenue]:
        """Different ways to the objective, best first."""
        return Avenue._each(self._native.avenues((start, objective), force, most))

    def ambush(self, chokepoint: int, enemy: PointLike, force: Force = _USUAL) -> Ambush | None:
        """Posts at a chokepoint against an enemy that comes from `enemy`, if any can hit its mouth."""
        return Ambush._maybe(self._native.ambush(chokepoint, enemy, force))

    def key_terrain(self, protect: PointLike, threats: Iterable[PointLike]) -> KeyTerrain:
        """The chokepoints to hold so that no threat can walk to `protect`."""
        return KeyTerrain._of(self._native.key_terrain(protect, list(threats)))

    def expansions(self, start: PointLike) -> list[Expansion]:
        """Every base, the nearest on foot from `start` first, each with its way in."""
        return Expansion._each(self._native.expansions(start))

    def wall_off(
        self,
        chokepoint: int,
        footprints: Iterable[Sequence[int]],
        *,
        radius: float = _RADIUS,
        gap: float | None = None,
        side: int | None = None,
    ) -> WallOff:
        """Buildings of these widths and heights that stop units of `radius`, but for a `gap` if one is wanted.

        `side` is the place to build in. By default a ramp is walled at its top.
        """
        rules = {"footprints": list(footprints), "radius": radius, "gap": gap, "side": side}
        return WallOff._of(self._native.wall_off(chokepoint, to_json(rules)))

    def site_cities(self, yields: ArrayLike, count: int, radius: float) -> list[City]:
        """Up to `count` cities, best first, that each claim the `yields` within a walk of `radius`."""
        return City._each(self._native.site_cities(pack("yields", yields, np.float32), count, radius))

    def lay_roads(self, cities: Iterable[PointLike]) -> list[Road]:
        """Roads that join all cities that can reach each other."""
        return Road._each(self._native.lay_roads(list(cities)))

    def next_lookout(self, explored: ArrayLike, scout: PointLike, sight: float) -> Lookout | None:
        """Where to explore next, or `None` once nothing in reach is left."""
        return Lookout._maybe(self._native.next_lookout(pack("explored", explored, np.bool_), scout, sight))

    def coach(self, orders: TextOrFile, references: Iterable[TextOrFile], force: Force = _USUAL) -> Critique:
        """Compares an orders file with the nearest of some reference solutions."""
        texts = [read_text(reference) for reference in references]
        return Critique._of(self._native.coach(read_text(orders), texts, force))
