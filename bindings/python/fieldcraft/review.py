"""What the AI makes of a game's rules, before any game is played."""

from collections.abc import Mapping, Sequence
from typing import Any

from . import _native
from ._convert import TextOrFile, to_json
from ._record import Record
from .game import _NOTHING, Rules, _rules
from .schedule import BuildOrder


class Appraisal(Record):
    """One kind or upgrade: its roles, what must be made first, what it beats, and why it is `never` made."""

    name: str
    roles: list[str]
    made_by: list[str]
    after: list[str]
    beats: list[tuple[str, float]]
    never: str | None


class Review(Record):
    """What `fieldcraft check` tells. It prints as that report."""

    have: dict[str, int]
    beat: float
    span: float
    kinds: list[Appraisal]
    upgrades: list[Appraisal]
    warnings: list[str]
    build_order: BuildOrder | None


def check(
    rules: Rules | Mapping[str, Any] | TextOrFile,
    have: Mapping[str, int] = _NOTHING,
    *,
    stock: Sequence[int] = (),
    skills: Mapping[str, bool] = _NOTHING,
) -> Review:
    """Reads `rules` as the AI does. Without `have`, a player starts with four workers and what makes them."""
    opening = {"have": have, "stock": stock, "skills": skills}
    return Review._of(_native.check(to_json(_rules(rules)), to_json(opening)))
