"""The quickest build order for any rules."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import _native
from ._convert import TextOrFile, to_json
from ._errors import FieldcraftError
from ._picture import Picture
from ._record import Record
from .game import Rules, _rules


class Step(Record):
    """One purchase: `count` of `make`, by so many `makers` of the kind `by`. `population` is that before it."""

    make: str
    start: int
    end: int
    count: int
    by: str
    makers: int
    beside: str | None
    population: int


class Shift(Record):
    """How many gather each resource, from the tick `start` until the next shift."""

    start: int
    gatherers: list[int]


class BuildOrder(Record):
    """What to make and when, in ticks. It prints as a player would read it."""

    makespan: int
    steps: list[Step]
    resources: list[str]
    shifts: list[Shift]
    worth: float | None
    ticks_per_second: float | None
    _chart: Picture

    def draw(self) -> Picture:
        """The order as a chart. An order that has been pickled has none."""
        if "_chart" not in vars(self):
            raise FieldcraftError("an order that has been pickled cannot be drawn")
        return self._chart

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_chart"}


def build_order(
    rules: Rules | Mapping[str, Any] | TextOrFile,
    have: Mapping[str, int],
    goal: Mapping[str, int] | None = None,
    *,
    stock: Sequence[int] = (),
    army_by: int | None = None,
    under_way: Iterable[tuple[str, int]] = (),
    patches: Iterable[tuple[str, int, float]] = (),
    walk: float | None = None,
    time_limit: float | None = None,
    budget: int | None = None,
) -> BuildOrder | None:
    """The quickest order found that reaches `goal`, or that makes the strongest army by the tick `army_by`.

    `under_way` holds names and the ticks that each has left. `patches` holds a deposit's name, how many there are
    and the cells to a depot. It gives `None` if the goal cannot be reached, and raises `OutOfBudget` if it found no
    order in `time_limit` seconds or `budget` units of work.
    """
    if min(time_limit or 0, budget or 0) < 0:
        raise FieldcraftError("a time limit or a budget cannot be less than 0")
    state = {"have": dict(have), "stock": list(stock), "under_way": list(under_way), "patches": list(patches)}
    request = {**state, "walk": walk, "goal": dict(goal or {}), "army_by": army_by}
    found = _native.build_order(to_json(_rules(rules)), to_json(request), time_limit, budget)
    if found is None:
        return None
    return BuildOrder._of({**found[0], "_chart": Picture(found[1])})
