"""Plans for PDDL2.1 problems, with or without durative actions. Each source is PDDL text or the path of a file."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from . import _native
from ._convert import TextOrFile, read_text, to_json
from ._record import Record


class Step(Record):
    """One action, which can run from `start` to `end` once the steps at the indexes `after` have ended.

    With durative actions the times are the plan's own, and `after` is empty.
    """

    action: str
    arguments: list[str]
    after: list[int]
    start: float
    end: float


class Plan(Record):
    """Steps in order. It prints as the planning competitions write a plan.

    `proved_best` says that no plan has a better `metric`, or with `anytime` and no metric, fewer steps.
    """

    steps: list[Step]
    metric: float | None
    proved_best: bool
    makespan: float

    def __str__(self) -> str:
        return "\n".join(str(step) for step in self.steps)


class Verdict(Record):
    """Whether a plan is valid, which is also its truth value. `step` is the index of one that fails.

    Only a valid plan with durative actions has a `makespan`.
    """

    valid: bool
    metric: float | None
    makespan: float | None
    step: int | None
    reason: str

    def __bool__(self) -> bool:
        return self.valid


def plan(
    domain: TextOrFile,
    problem: TextOrFile,
    *,
    time_limit: float | None = None,
    budget: int | None = None,
    memory_limit: int = 1 << 30,
    metric_work: int = 50_000_000,
    anytime: bool = False,
    repair: Plan | TextOrFile | None = None,
    durations: Mapping[str, float] | None = None,
) -> Plan | None:
    """A plan, or `None` if none exists. Raises `OutOfBudget` at a limit with neither known.

    `time_limit` is in seconds, `memory_limit` in bytes, and `budget` in work that is the same on any machine.
    After the first plan, up to `metric_work` goes on bettering the metric; with `anytime` there is no bound.
    `repair` keeps what still works of an earlier plan. Actions that `durations` leaves out take 1.
    Durative actions have their own durations, and with no metric the work goes on the makespan.
    """
    request = {
        "settings": {"anytime": anytime, "metric_work": metric_work, "memory_limit": memory_limit},
        "time_limit": time_limit,
        "budget": budget,
        "repair": None if repair is None else _source("plan", repair),
        "durations": durations or {},
    }
    return Plan._maybe(_native.plan(_source("domain", domain), _source("problem", problem), to_json(request)))


def validate(domain: TextOrFile, problem: TextOrFile, plan: Plan | TextOrFile) -> Verdict:
    """Runs a plan from any planner, and says why it fails if it does."""
    sources = _source("domain", domain), _source("problem", problem), _source("plan", plan)
    return Verdict._of(_native.validate(*sources))


def _source(role: str, source: Plan | TextOrFile) -> tuple[str, str]:
    if isinstance(source, Plan):
        return role, str(source)
    if isinstance(source, str) and _is_text(source):
        return role, source
    return os.fspath(source), read_text(Path(source), comment=";")


def _is_text(source: str) -> bool:
    """A missing file is still a file if it ends as a file's name does, so that the error says it is missing."""
    if os.path.isfile(source) or re.fullmatch(r"[^;\n]*\.[A-Za-z]\w*", source):
        return False
    return "(" in source or "\n" in source or not source
