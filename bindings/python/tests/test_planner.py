from pathlib import Path

import pytest

from declared import checked
from fieldcraft import FieldcraftError, OutOfBudget, plan, validate

DOMAIN = """(define (domain lamps) (:requirements :typing :fluents) (:types lamp)
  (:predicates (lit ?l - lamp)) (:functions (matches))
  (:action light :parameters (?l - lamp) :precondition (>= (matches) 1)
    :effect (and (lit ?l) (decrease (matches) 1))))"""


def problem(matches: int) -> str:
    return f"""(define (problem dusk) (:domain lamps) (:objects a b - lamp)
      (:init (= (matches) {matches})) (:goal (and (lit a) (lit b))))"""


def test_a_plan_is_found_scheduled_and_validated(tmp_path: Path) -> None:
    path = tmp_path / "domain.pddl"
    path.write_text(DOMAIN, encoding="utf-8-sig", newline="\r\n")
    found = checked(plan(path, problem(2), durations={"light": 5}))
    assert sorted(map(str, found.steps)) == ["(light a)", "(light b)"] and found.makespan == 5
    assert checked(validate(str(path), problem(2), found))
    verdict = checked(validate(DOMAIN, problem(1), str(found)))
    assert not verdict and verdict.step == 1 and "(matches) is 0" in str(verdict)
    assert checked(plan(DOMAIN, problem(2), repair="(light b)")).steps[0].arguments == ["b"]


def test_durative_steps_overlap_and_keep_their_times() -> None:
    domain = """(define (domain lamps) (:types lamp) (:predicates (lit ?l - lamp)) (:functions (matches))
      (:durative-action light :parameters (?l - lamp) :duration (= ?duration 5) :effect (at end (lit ?l))))"""
    found = checked(plan(domain, problem(2)))
    assert [(step.start, step.end) for step in found.steps] == [(0, 5), (0, 5)] and found.makespan == 5
    assert checked(validate(domain, problem(2), found)).makespan == 5
    with pytest.raises(FieldcraftError, match="have their own"):
        plan(domain, problem(2), durations={"light": 1})


def test_no_is_kept_apart_from_not_yet() -> None:
    assert plan(DOMAIN, problem(1)) is None
    with pytest.raises(OutOfBudget, match="budget of 1 "):
        plan(DOMAIN, problem(2), budget=1)
    with pytest.raises(FieldcraftError, match='problem:2:.*"lot"'):
        plan(DOMAIN, problem(2).replace("lit a", "lot a"))
    with pytest.raises(FileNotFoundError):
        plan("missing.pddl", problem(2))


def test_the_metric_is_bettered_by_default() -> None:
    domain = """(define (domain ferry) (:predicates (across) (aboard)) (:functions (total-cost))
      (:action fly :effect (and (across) (increase (total-cost) 9)))
      (:action board :effect (and (aboard) (increase (total-cost) 1)))
      (:action sail :precondition (aboard) :effect (and (across) (increase (total-cost) 1))))"""
    trip = "(define (problem trip) (:domain ferry) (:init) (:goal (across)) (:metric minimize (total-cost)))"
    best, first = checked(plan(domain, trip)), checked(plan(domain, trip, metric_work=0))
    assert (best.metric, best.proved_best, first.metric, first.proved_best) == (2, True, 9, False)


def test_steps_of_one_time_must_not_interfere() -> None:
    verdict = validate(DOMAIN, problem(2), "0: (light a) [1]\n0: (light b) [1]")
    assert not verdict and verdict.step == 1 and "at the same time" in verdict.reason


def test_a_path_may_hold_brackets(tmp_path: Path) -> None:
    folder = tmp_path / "Program Files (x86)"
    folder.mkdir()
    for name, text in (
        ("domain (1).pddl", DOMAIN),
        ("(dusk)", problem(2)),
        ("plan (2)", "(light a) (light b)"),
    ):
        (folder / name).write_text(text)
    assert validate(*(str(folder / name) for name in ("domain (1).pddl", "(dusk)", "plan (2)")))
    with pytest.raises(FileNotFoundError):
        plan(str(folder / "domain (2).pddl"), problem(2))
    assert validate(DOMAIN, problem(2), "(light a) (light b) ; from lamps.pddl")
