"""One map: its places, its edits and its routes."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._convert import Packed, PathLike, Point, PointLike, pack, plane, to_json, unmasked
from ._errors import FieldcraftError
from ._influence import Influences, weighed
from ._picture import Picture
from .tactics import Tactics
from .terrain import Base, BlockedPassage, Changes, Chokepoint, Itinerary, Place, Ramp, Refuge, Route

#: `"direct"`, `"cautious"`, `"scout"`, or weights for `slow`, `seen`, `fire`, `blind` and `unexplored`.
Personality: TypeAlias = str | Mapping[str, float]
#: A rectangle `(x, y, width, height)`, a list of `(x, y)` cells, or a boolean mask of the map's shape.
Area: TypeAlias = ArrayLike

_FRAME_OPTIONS = {"cell_size", "origin", "y_up"}


class Analysis:
    """A map's places, chokepoints and routes, from `analyze`. Threads may share one.

    Arrays are indexed `[y, x]`. Lists and arrays are copies, so keep them and ask again after an edit.
    """

    def __init__(self, field: _native.Field) -> None:
        self._field = field
        self._routes = _native.Routes(field)
        #: A commander's questions about this map.
        self.tactics = Tactics(field)

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._field.measures()[0]

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._field.measures()[1]

    @property
    def components(self) -> int:
        """The number of connected pieces of passable ground."""
        return self._field.measures()[2]

    @property
    def scale(self) -> float:
        """The clearance of typical ground. Unless it was given, it follows the ground as fog lifts."""
        return self._field.measures()[3]

    @property
    def notes(self) -> list[str]:
        """What the reader of a map file took from custom and not from an option."""
        return self._field.notes

    @property
    def places(self) -> list[Place]:
        """Every place, in order of id."""
        return Place._each(self._field.places())

    @property
    def chokepoints(self) -> list[Chokepoint]:
        """Every chokepoint, in order of id."""
        return Chokepoint._each(self._field.chokepoints())

    @property
    def ramps(self) -> list[Ramp]:
        """The ways from one level to another, if the map has heights."""
        return Ramp._each(self._field.ramps())

    @property
    def bases(self) -> list[Base]:
        """The sites for town halls beside the map's resources, starts first."""
        return Base._each(self._field.bases())

    @property
    def blocked_passages(self) -> list[BlockedPassage]:
        """The ways that objects close."""
        return BlockedPassage._each(self._field.blocked_passages())

    def place_at(self, point: PointLike) -> int | None:
        """The id of the place at `point`, or `None` in a wall or off the map."""
        return self._field.place_at(point)

    def outline(self, place: int) -> list[list[Point]]:
        """A place's outer ring, and then its holes."""
        return self._field.outline(place)

    def passable(self) -> NDArray[np.bool_]:
        """The cells on which the unit can be centred."""
        return self._array(self._field.layer("passable"), np.bool_)

    def cells(self) -> NDArray[np.int32]:
        """Each cell's place id, or -1 where it is impassable."""
        return self._array(self._field.layer("cells"), np.int32)

    def clearance(self) -> NDArray[np.float32]:
        """Each cell's distance from the nearest obstacle that is more than a speck."""
        return self._array(self._field.layer("clearance"), np.float32)

    def speed(self) -> NDArray[np.float32]:
        """The share of full speed on each cell."""
        return self._array(self._field.layer("speed"), np.float32)

    def seen_by(self) -> NDArray[np.uint16]:
        """How many enemies see each cell."""
        return self._array(self._field.layer("seen_by"), np.uint16)

    def fired_on_by(self) -> NDArray[np.uint16]:
        """How many enemies can hit each cell."""
        return self._array(self._field.layer("fired_on_by"), np.uint16)

    def block(self, area: Area) -> Changes:
        """Makes `area` wall."""
        return self._edit({"block": self._shape(area)})

    def free(self, area: Area) -> Changes:
        """Makes `area` open ground."""
        return self._edit({"free": self._shape(area)})

    def paint(self, area: Area, kind: str) -> Changes:
        """Makes `area` the named kind of terrain."""
        return self._edit({"paint": [self._shape(area), kind]})

    def hide(self, area: Area) -> Changes:
        """Makes `area` unknown, and so impassable."""
        return self._edit({"hide": self._shape(area)})

    def uncover(self, area: Area) -> Changes:
        """Makes `area` known, as the terrain that the map holds for it."""
        return self._edit({"uncover": self._shape(area)})

    def add_object(
        self, rect: Sequence[int], kind: Literal["blocker", "resource", "start"] = "blocker", amount: int = 0
    ) -> Changes:
        """Adds a building, rock or resource. Its id is the `object` of the result."""
        return self._edit({"add_object": {"kind": kind, "rect": rect, "amount": amount}})

    def remove_object(self, id: int) -> Changes:
        """Removes an object, which frees the ground under it."""
        return self._edit({"remove_object": id})

    def route(
        self,
        start: PointLike,
        goal: PointLike,
        *,
        radius: float = 0,
        nearest: bool = False,
        personality: Personality = "direct",
        influence: Influences = None,
    ) -> Route | None:
        """The best way for a unit of `radius`, or `None` if there is none.

        An end in a wall is an error, unless `nearest` asks to get as near as possible.
        """
        ends = [(start, goal)]
        return self.routes(ends, radius=radius, nearest=nearest, personality=personality, influence=influence)[0]

    def routes(
        self,
        ends: Iterable[Sequence[PointLike]],
        *,
        radius: float = 0,
        nearest: bool = False,
        personality: Personality = "direct",
        influence: Influences = None,
        threads: int = 1,
    ) -> list[Route | None]:
        """As `route`, for each pair of start and goal. Another thread's edit may fall between two of them."""
        found = self._routes.find(list(ends), (radius, nearest, to_json(personality), weighed(influence)), threads)
        return [Route._maybe(fields) for fields in found]

    def distances(
        self,
        goals: Iterable[PointLike],
        *,
        radius: float = 0,
        nearest: bool = False,
        personality: Personality = "direct",
        influence: Influences = None,
    ) -> NDArray[np.float64]:
        """The cost of walking in eight directions from each cell to the nearest goal; `inf` with no way."""
        costs = self._routes.distances(list(goals), (radius, nearest, to_json(personality), weighed(influence)))
        return self._array(costs, np.float64)

    def safest_spot(
        self,
        start: PointLike,
        walk: float,
        *,
        tolerated: float = 0,
        radius: float = 0,
        nearest: bool = False,
        personality: Personality = "cautious",
        influence: Influences = None,
    ) -> Refuge | None:
        """The spot within `walk` cells of walking where hazards and influences are least; `None` if the unit fits nowhere.

        Hazards up to `tolerated` count as none. Of equally safe spots it takes the cheapest to reach.
        """
        unit = radius, nearest, to_json(personality), weighed(influence)
        return Refuge._maybe(self._routes.safest_spot(start, walk, tolerated, unit))

    def itinerary(self, route: Route) -> Itinerary:
        """The places and chokepoints that `route` passes."""
        return Itinerary._of(self._routes.itinerary(to_json(route)))

    def is_valid(self, route: Route) -> bool:
        """Whether `route` can still be walked after the edits since."""
        return self._routes.is_valid(to_json(route))

    def add_link(self, start: PointLike, end: PointLike, cost: float = 0, *, two_way: bool = True) -> int:
        """Adds a teleporter, ferry or drop that is worth `cost` cells of walking, and gives its id."""
        return self._routes.add_link(start, end, cost, two_way)

    def remove_link(self, id: int) -> bool:
        """Removes a link, and says whether it was there."""
        return self._routes.remove_link(id)

    def set_enemies(self, enemies: Iterable[Mapping[str, Any]]) -> None:
        """Replaces the known enemies: each has `at`, `sight`, `range`, and perhaps `min_range`, `uncertainty`."""
        self._routes.set_enemies(to_json(list(enemies)))

    def survey_view(self, radius: float) -> None:
        """Lets the `scout` personality prefer ground from which it sees much within `radius`."""
        self._routes.survey_view(radius)

    def can_see(self, eye: PointLike, target: PointLike) -> bool:
        """Whether no wall or rise lies between two points."""
        return self._routes.can_see(eye, target)

    def to_world(self, point: PointLike) -> Point:
        """A point in the world that `cell_size`, `origin` and `y_up` describe."""
        return self._field.to_world(point)

    def to_cells(self, point: PointLike) -> Point:
        """The reverse of `to_world`."""
        return self._field.to_cells(point)

    def from_mesh(self, point: PointLike) -> Point:
        """Where a unit at `(x, y, z)` of the mesh stands, in cells. By the mesh's rim that is an open cell close by."""
        if (cells := self._field.footing(point)) is None:
            raise FieldcraftError(f"{to_json(point)} is off the mesh, or on a part that is narrower than a cell")
        return cells

    def to_mesh(self, points: Iterable[PointLike]) -> NDArray[np.float64]:
        """A walk through `points` as rows of the mesh's x, y and z, with more rows wherever the ground bends."""
        return np.array(self._field.drape(list(points)), np.float64).reshape(-1, 3)

    def mesh_route(
        self, start: PointLike, goal: PointLike, *, radius: float = 0, **options: Any
    ) -> NDArray[np.float64] | None:
        """As `route`, but the ends, the radius and the rows of x, y and z that it gives are the mesh's."""
        route = self.route(self.from_mesh(start), self.from_mesh(goal), radius=radius / self._field.cell_size(), **options)
        return None if route is None else self.to_mesh(route.points)

    def geojson(self) -> str:
        """Places, chokepoints and bases, in world coordinates."""
        return self._field.geojson()

    def picture(self, routes: Route | Mapping[str, Route] | None = None) -> Picture:
        """Draws the places, or else routes by their captions, with the enemies."""
        if routes is None:
            return Picture(self._field.picture())
        captioned = {f"Route: {routes.length:.1f} cells": routes} if isinstance(routes, Route) else routes
        return Picture(self._routes.picture(to_json(list(captioned.items()))))

    def _repr_png_(self) -> bytes:
        return self.picture().png()

    def __repr__(self) -> str:
        found = f"{len(self.places)} places, {len(self.chokepoints)} chokepoints"
        return f"<Analysis of {self.width} x {self.height} cells: {found}>"

    def _array(self, values: bytearray, dtype: DTypeLike) -> NDArray[Any]:
        return np.frombuffer(values, dtype).reshape(self.height, self.width)

    def _edit(self, edit: dict[str, object]) -> Changes:
        changes, added = self._field.edit(to_json(edit))
        return Changes._of(changes | {"object": added})

    def _shape(self, area: Area) -> dict[str, object]:
        values = unmasked("the area", area)
        if values.dtype == np.bool_ and values.shape == (self.height, self.width):
            return {"cells": np.argwhere(values)[:, ::-1]}
        is_whole = values.dtype.kind in "iuf" and (np.isfinite(values) & (values == np.round(values))).all()
        if is_whole and values.shape == (4,):
            return {"rect": [int(value) for value in values]}
        if is_whole and (values.size == 0 or values.shape[1:] == (2,)):
            return {"cells": values.astype(np.int64)}
        raise FieldcraftError(
            "an area is (x, y, width, height) or (x, y) pairs in whole cells, or a boolean mask"
        )


def analyze(
    map: ArrayLike | PathLike,
    *,
    kinds: Sequence[str] | None = None,
    profile: PathLike | None = None,
    method: Literal["default", "visual-routines", "hull-voronoi"] | None = None,
    scale: float | None = None,
    heights: ArrayLike | PathLike | None = None,
    buildable: ArrayLike | PathLike | None = None,
    unknown: ArrayLike | PathLike | None = None,
    objects: Iterable[Mapping[str, Any]] | PathLike = (),
    base_rules: Mapping[str, Any] | None = None,
    **options: Any,
) -> Analysis:
    """Finds the places and chokepoints of a map.

    `map` is a file, a bundled map's name, or a 2-D array indexed `[y, x]` that is true or not 0 where
    passable. With `kinds`, it holds indexes into those names. `profile` is who moves: a name or a TOML file.
    `options` are `cell_size`, `origin` and `y_up`, and for a file those of its reader, such as `layers`.
    A project gives its own profile, method and scale where these are not.
    """
    arrays: dict[str, Packed] = {}
    for name, layer in ("heights", heights), ("buildable", buildable), ("unknown", unknown):
        if isinstance(layer, str | os.PathLike):
            options[name] = layer
        elif layer is not None:
            arrays[name] = pack(name, layer, np.float32 if name == "heights" else np.bool_)
    if isinstance(objects, str | os.PathLike):
        options["objects"], objects = objects, ()
    request: dict[str, object] = {"kinds": kinds, "profile": profile, "method": method, "scale": scale}
    request |= {"read": options, "objects": list(objects), "base_rules": base_rules}
    if isinstance(map, str | os.PathLike):
        if kinds is not None:
            raise FieldcraftError("kinds is for an array, but the map is a file")
        request["path"] = map
    elif unused := options.keys() - _FRAME_OPTIONS:
        raise FieldcraftError(f"with an array for a map, {min(unused)} is no option or cannot be a file")
    else:
        arrays["map"] = pack("the map", map, np.bool_) if kinds is None else _pack_kinds(map, len(kinds))
    return Analysis(_native.Field(to_json(request), arrays))


def analyze_mesh(
    vertices: ArrayLike,
    triangles: ArrayLike,
    *,
    up: Literal["x", "y", "z"] = "y",
    cell_size: float | None = None,
    height_range: Sequence[float] | None = None,
    step: float | None = None,
    profile: PathLike | None = None,
    scale: float | None = None,
) -> Analysis:
    """As `analyze`, for a navigation mesh: rows of x, y and z, and rows of three indices into those.

    Show its `notes`, which name any passage that cells of this size close.
    """
    corners, indices = plane("vertices", vertices), plane("triangles", triangles)
    if corners.shape[1] != 3 or indices.shape[1] != 3:
        raise FieldcraftError(f"vertices and triangles need 3 columns, not {corners.shape[1]} and {indices.shape[1]}")
    if not ((indices >= 0) & (indices < len(corners)) & (indices % 1 == 0)).all():
        raise FieldcraftError(f"with {len(corners)} vertices, triangles must hold whole numbers below that, from 0")
    read = {"up": up, "cell_size": cell_size, "height_range": height_range, "step": step}
    request = {"profile": profile, "objects": (), "read": read, "scale": scale}
    arrays = {"vertices": pack("vertices", corners, np.float64), "triangles": pack("triangles", indices, np.uint32)}
    return Analysis(_native.Field(to_json(request), arrays))


def _pack_kinds(map: ArrayLike, count: int) -> Packed:
    values = plane("the map", map)
    if not np.isin(values, np.arange(min(count, 256))).all():
        raise FieldcraftError(f"with {count} kinds, the map must hold whole numbers from 0 to {count - 1}")
    return pack("the map", values, np.uint8)
