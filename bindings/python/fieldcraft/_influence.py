"""A game's own influence map, as a layer of cost."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._convert import PointLike, pack, to_json, unmasked
from .terrain import Route

_MOST = 1e6


class Influence:
    """A number for each cell, such as the damage that a unit would take there. Threads may share one.

    `values` is indexed `[y, x]`, and is copied. Those beyond ±1,000,000, infinity too, count as that.
    A route pays for each cell's value times a weight, and nothing for a value under 0.
    """

    def __init__(self, values: ArrayLike) -> None:
        given = unmasked("the influence", values)
        packed = pack("the influence", given.clip(-_MOST, _MOST) if given.dtype.kind == "f" else given, np.float32)
        self._native, self._shape = _native.Influence(packed), given.shape

    def add_disc(self, centre: PointLike, radius: float, amount: float = 1, *, fade: float = 0) -> None:
        """Adds `amount` within `radius`, falling to nothing over `fade` more cells. It costs only the disc's area."""
        self._native.add_disc(centre, radius, amount, fade)

    def remove_disc(self, centre: PointLike, radius: float, amount: float = 1, *, fade: float = 0) -> None:
        """Takes away just what `add_disc` added for these arguments."""
        self._native.add_disc(centre, radius, -amount, fade)

    def array(self) -> NDArray[np.float64]:
        """A copy of the values."""
        return np.frombuffer(self._native.values(), np.float64).reshape(self._shape)

    def along(self, route: Route) -> float:
        """What `route` pays at a weight of 1."""
        return self._native.along(to_json(route))


#: One influence at a weight of 1, or several, each with its weight.
Influences: TypeAlias = Influence | Mapping[Influence, float] | None


def weighed(influence: Influences) -> list[tuple[_native.Influence, float]]:
    weights = {influence: 1.0} if isinstance(influence, Influence) else {} if influence is None else influence
    if not isinstance(weights, Mapping) or not all(isinstance(it, Influence) for it in weights):
        raise TypeError("influence is an Influence, or a dict from Influence to weight")
    return [(it._native, weight) for it, weight in weights.items()]
