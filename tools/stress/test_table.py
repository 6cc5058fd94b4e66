"""The limits of the map table's pages, brush and battles, reached and passed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from makers import png
from page import Page
from product import MIB, server

DAB = {"points": [[20, 20]], "radius": 1, "kind": "wall", "continues": False}


@pytest.fixture
def page(tmp_path: Path) -> Iterator[Page]:
    with server(f"serve three-passes --keep {tmp_path}", mib=768, seconds=60) as (_, address):
        yield Page(address)


def open_blank(page: Page, width: int, height: int) -> Any:
    return page.call("open", {"blank.png": png(width, height, height)}, file="blank.png", options={})


def battle(ours: int, theirs: int, task: str = "seize", objective: int = 84) -> dict[str, Any]:
    group = {"name": "a", "units": ours, "task": task, "at": [14, 40], "objective": [objective, 40]}
    enemies = [{"at": [100, 40], "units": theirs}]
    return {"orders": {"version": 1, "groups": [group]}, "forces": {"enemies": enemies, "kind": "marine"}}


def test_the_17th_page_takes_the_place_of_the_quietest(page: Page) -> None:
    quietest, *others = (Page(page.address, str(number)) for number in range(15))
    page.call("terrain")
    Page(page.address, "17th")
    assert "reload the page" in quietest.refusal("terrain")
    for kept in page, *others:
        kept.call("terrain")


def test_a_call_holds_4_mib_of_text(page: Page) -> None:
    page.call("terrain", spare=[0] * (4 * MIB // len("0, ") - 100))
    assert "4 MiB" in page.refusal("terrain", spare=" " * 4 * MIB)


def test_undo_goes_back_200_strokes(page: Page) -> None:
    open_blank(page, 32, 32)
    assert [page.call("paint", **DAB)["undo"] for _ in range(201)][-2:] == [200, 200]


def test_the_widest_and_longest_stroke_is_painted(page: Page) -> None:
    zigzag = [[0, 0], [127, 79]] * 500
    stroke: dict[str, Any] = DAB | {"points": zigzag, "radius": 64}
    assert "1000" in page.refusal("paint", **stroke | {"points": [*zigzag, [0, 0]]})
    assert "64" in page.refusal("paint", **stroke | {"radius": 64.5})
    assert page.call("paint", **stroke)["undo"] == 1


def test_a_study_takes_64_enemies(page: Page) -> None:
    enemy = {"at": [64, 40], "sight": 60, "range": 60}
    study: dict[str, Any] = {"from": [14, 40], "to": [84, 40], "units": 20, "range": 8}
    study |= {"personality": {"fire": 8}, "wants": {"route": True, "avenues": True, "cover": True}}
    assert page.call("study", **study, enemies=[enemy] * 64)["route"]["reaches_goal"]
    assert "64" in page.refusal("study", **study, enemies=[enemy] * 65)


def test_a_side_over_2048_cells_is_sampled_and_has_no_battle(page: Page) -> None:
    assert open_blank(page, 2048, 64)["land"]["step"] == 1
    page.call("begin", **battle(1, 1))
    assert open_blank(page, 2049, 64)["land"]["step"] == 2
    assert "2048" in page.refusal("begin", **battle(1, 1))


def test_500_a_side_fight_400_ticks_a_call(page: Page) -> None:
    for call in "resolve", "begin":
        assert "500" in page.refusal(call, **battle(501, 1))
        assert "500" in page.refusal(call, **battle(1, 501))
    assert len(page.call("begin", **battle(500, 500))["units"]) == 1000
    state = page.call("advance", ticks=4_000_000_000)
    assert state["tick"] == 400 and len(state["units"]) < 1000
    assert page.call("battle_replay")["replay"]["ticks"] == 400


def test_a_standoff_ends_at_4800_ticks(page: Page) -> None:
    page.call("begin", **battle(1, 1, task="hold", objective=14))
    *_, last, later = (page.call("advance", ticks=400) for _ in range(13))
    assert last["result"]["ticks"] == later["tick"] == 4800
