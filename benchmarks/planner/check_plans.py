"""Judges plans with unified-planning's validators, for sequences and for plans with times.

Each line of stdin is JSON with "domain", "problem" and "steps". Each answer is valid, invalid or unreadable.
"""

import functools
import json
import sys
import warnings
from fractions import Fraction
from pathlib import Path

from pyparsing import ParseBaseException
from single_types import with_single_types
from unified_planning.engines import ValidationResultStatus
from unified_planning.engines.plan_validator import SequentialPlanValidator, TimeTriggeredPlanValidator
from unified_planning.exceptions import UPException
from unified_planning.io import PDDLReader
from unified_planning.model import Problem
from unified_planning.plans import TimeTriggeredPlan


@functools.lru_cache(maxsize=1)
def read(domain: str, problem: str) -> Problem | None:
    """The problem without its metric, which has no bearing on validity and which the reader may refuse."""
    text = Path(problem).read_text().lower()
    head, metric, _ = text.partition("(:metric")
    texts = with_single_types(Path(domain).read_text(), head + ")" if metric else text)
    try:
        return PDDLReader().parse_problem_string(*texts)
    except (ParseBaseException, SyntaxError, UPException) as error:
        print(f"{problem}: {str(error)[:100]}", file=sys.stderr)
        return None


def with_exact_durations(plan: TimeTriggeredPlan) -> TimeTriggeredPlan:
    """The validator wants a duration of 11/9 to the last digit, which no decimal gives."""

    def exact(duration: Fraction) -> Fraction:
        simple = duration.limit_denominator(10_000)
        return simple if abs(simple - duration) < 1e-9 else duration

    return TimeTriggeredPlan([(start, step, span and exact(span)) for start, step, span in plan.timed_actions])


def judge(domain: str, problem: str, steps: list[str]) -> str:
    task = read(domain, problem)
    if task is None:
        return "unreadable"
    plan = PDDLReader().parse_plan_string(task, "\n".join(steps))
    validator = SequentialPlanValidator()
    if isinstance(plan, TimeTriggeredPlan):
        validator, plan = TimeTriggeredPlanValidator(), with_exact_durations(plan)
    validator.skip_checks = True
    result = validator.validate(task, plan)
    return "valid" if result.status == ValidationResultStatus.VALID else "invalid"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        print(judge(**json.loads(line)), flush=True)
