"""What an analysis finds, and what its edits change. Lengths are in cells."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._convert import Cell, Point, Rect
from ._record import Record


class Place(Record):
    """A connected piece of passable ground. A `scrap` is small and leads nowhere."""

    id: int
    kind: Literal["region", "corridor"]
    area: int
    centre: Cell
    clearance: float
    bounds: Rect
    component: int
    neighbours: list[int]
    chokepoints: list[int]
    height: float | None
    scrap: bool
    touches_unknown: bool


class Chokepoint(Record):
    """A narrowing between two `places`. Its `ends` are the impassable cells on either side.

    `width` is the widest unit that gets through, and `frontage` all the gaps between specks together.
    """

    id: int
    centre: Cell
    ends: tuple[Cell, Cell]
    width: float
    frontage: float
    places: tuple[int, int]
    high_ground: int | None


class Ramp(Record):
    """A way up from one level to another. `top` and `bottom` are the level cells in the middle of its two edges."""

    top: Cell
    bottom: Cell
    width: float
    rise: float
    upper: int | None
    lower: int | None
    chokepoint: int | None


class Base(Record):
    """A site for a town hall beside some `resources`, which are objects' ids."""

    centre: Point
    footprint: Rect
    place: int | None
    resources: list[int]
    start: bool


class BlockedPassage(Record):
    """A way that opens when its `objects` are removed."""

    centre: Cell
    objects: list[int]
    places: list[int]


class Delta(Record):
    """The ids that an edit affected."""

    added: list[int]
    removed: list[int]
    changed: list[int]


class Changes(Record):
    """What an edit did. `cells` became passable or impassable, and `object` is the id of one it added."""

    cells: list[Cell]
    places: Delta
    chokepoints: Delta
    object: int | None


class Route(Record):
    """A way to walk straight from point to point.

    `time` allows for slow ground, `exposure` and `under_fire` are cells walked in enemies' sight and range,
    and `jumps` are the legs that take a link.
    """

    points: list[Point]
    length: float
    reaches_goal: bool
    radius: float
    jumps: list[dict[str, Any]]
    time: float
    exposure: float
    under_fire: float
    cost: float

    def array(self) -> NDArray[np.float64]:
        """The points as rows of x and y."""
        return np.array(self.points, dtype=np.float64)


class Refuge(Record):
    """A spot to fall back to, what a cell's walk costs there beyond its length, and the shortest walk to it."""

    at: Point
    hazard: float
    walk: float


class Itinerary(Record):
    """The places and chokepoints of a route, in order."""

    places: list[int]
    chokepoints: list[int]
