import json
import math
import pickle
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import fieldcraft
from declared import checked
from fieldcraft import FieldcraftError, analyze

Mask = NDArray[np.bool_]
WEST, EAST = (5, 9), (55, 9)


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", ">i2", "i4", "u8", "f2", "f4", "f8"])
def test_any_dtype_and_memory_order_reads_the_same(rooms: Mask, dtype: str) -> None:
    array = (rooms * 0.5 if "f" in dtype else rooms * (256 if "4" in dtype else 1)).astype(dtype)
    strided = np.repeat(array, 2, axis=1)[:, ::2]
    for form in array, np.asfortranarray(array), strided, array[::-1].copy()[::-1], array.tolist():
        analysis = analyze(form)
        assert np.array_equal(analysis.passable(), rooms)
        assert sorted(door.centre for door in analysis.chokepoints) == [(30, 9), (30, 31)]


def test_answers_agree_with_their_arrays(rooms: Mask) -> None:
    analysis = analyze(rooms)
    cells = analysis.cells()
    assert cells.flags.writeable and np.array_equal(cells >= 0, rooms)
    for place in checked(analysis.places):
        assert (cells == place.id).sum() == place.area and analysis.place_at(place.centre) == place.id
        assert analysis.clearance()[place.centre[::-1]] == pytest.approx(place.clearance)
        assert len(analysis.outline(place.id)) == 1
    assert pickle.loads(pickle.dumps(analysis.chokepoints)) == checked(analysis.chokepoints)
    assert [analysis.place_at(point) for point in [(30, 0), (1e300, 0), (math.nan, 0)]] == [None] * 3


def test_a_file_is_read_with_its_options(tmp_path: Path) -> None:
    path = tmp_path / "ford.map"
    path.write_bytes(b"type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@.\r\n...\r\n")
    analysis = analyze(path, cell_size=2, origin=(100, 0), y_up=True)
    assert analysis.passable().tolist() == [[True, False, True], [True, True, True]]
    assert analysis.to_world((0, 0)) == (101, 3) and analysis.to_cells((101, 3)) == (0, 0)
    assert json.loads(analysis.geojson())["type"] == "FeatureCollection"


def test_routes_follow_edits_and_links(rooms: Mask) -> None:
    analysis = analyze(rooms)
    straight = checked(analysis.route(WEST, np.array(EAST)))
    assert (straight.length, straight.array().tolist()) == (50, [[5, 9], [55, 9]])
    assert analysis.distances([EAST])[9, 5] == pytest.approx(50, rel=0.01)
    assert len(checked(analysis.itinerary(straight)).chokepoints) == 1
    assert analysis.route(WEST, EAST, radius=2) is None

    assert len(checked(analysis.block((30, 8, 1, 3))).chokepoints.removed) == 1
    assert not analysis.is_valid(straight)
    assert checked(analysis.route(WEST, EAST)).length == pytest.approx(2 * math.hypot(24.5, 20.5) + 1)
    rock = checked(analysis.add_object((30, 30, 1, 3)).object)
    assert analysis.routes([(WEST, EAST), (EAST, WEST)], threads=2) == [None, None]
    assert not checked(analysis.route(WEST, EAST, nearest=True)).reaches_goal
    assert checked(analysis.blocked_passages)[0].objects == [rock]

    link = analysis.add_link((6, 9), (54, 9), cost=3)
    assert checked(analysis.route(WEST, EAST)).time == 5
    assert analysis.remove_link(link) and analysis.route(WEST, EAST) is None
    analysis.remove_object(rock)
    analysis.free(rooms)
    assert analysis.route(WEST, EAST) == straight
    analysis.hide([(30, 8), (30, 9), (30, 10)])
    assert len(analysis.uncover((0, 0, 61, 41)).cells) == 3


def test_routes_weigh_enemies_and_slow_ground(rooms: Mask) -> None:
    analysis = analyze(rooms)
    analysis.set_enemies([{"at": (36, 6), "sight": 9, "range": 9}])
    assert analysis.seen_by()[9, 33] == analysis.fired_on_by()[9, 33] == 1
    direct, cautious = (
        checked(analysis.route(WEST, EAST, personality=name)) for name in ("direct", "cautious")
    )
    assert direct.under_fire > 5 and cautious.under_fire == 0
    assert checked(analysis.route(WEST, EAST, personality={"fire": 50})).under_fire == 0
    with pytest.raises(FieldcraftError, match="off the map"):
        analysis.set_enemies([{"at": (99, 6), "sight": 9, "range": 9}])
    assert analysis.seen_by().any() and not analysis.can_see((5, 20), (55, 20))
    analysis.set_enemies([])
    assert not analysis.seen_by().any()

    wood = analyze(rooms, kinds=["wall", "ground"], profile="wheeled")
    wood.paint((10, 0, 10, 41), "forest")
    assert 0 <= wood.speed()[9, 15] < wood.speed()[9, 5]


def test_pictures_show_in_notebooks_and_files(rooms: Mask, tmp_path: Path) -> None:
    analysis = analyze(rooms)
    assert analysis._repr_png_().startswith(b"\x89PNG")
    analysis.picture({"<mine>": checked(analysis.route(WEST, EAST))}).save(tmp_path / "route.SVG")
    assert "&lt;mine&gt;" in (tmp_path / "route.SVG").read_text(encoding="utf-8")
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: analyze(np.ones(5)), r"shape is \(5,\)"),
        (lambda _: analyze(np.ones((0, 5))), "with cells"),
        (lambda _: analyze([[1, math.nan]]), r"not a number at \(1, 0\)"),
        (lambda _: analyze([["a"]]), "booleans or numbers"),
        (lambda _: analyze(np.ones((1, 20000))), "16384"),
        (lambda _: analyze("missing.map"), "missing.map: cannot be read"),
        (lambda _: analyze("river", layres=["x"]), "layres"),
        (lambda _: analyze([[1]], layers=["x"]), "layers is no option"),
        (lambda _: analyze([[256]], kinds=["ground"]), "from 0 to 0"),
        (lambda rooms: analyze(rooms, profile="boat"), "wheeled"),
        (lambda rooms: analyze(rooms, heights=rooms.T), "41"),
        (lambda rooms: analyze(rooms).route((30, 0), EAST), "wall"),
        (lambda rooms: analyze(rooms).route((math.inf, 0), EAST), "start"),
        (lambda rooms: analyze(rooms).route(WEST, EAST, personality="brave"), "cautious"),
        (lambda rooms: analyze(rooms).route(WEST, EAST, personality={"fear": 1}), "fear"),
        (lambda rooms: analyze(rooms).block(rooms.T), "an area is"),
        (lambda rooms: analyze(rooms).block((0, 0, 2**40, 1)), "edit"),
        (lambda rooms: analyze(rooms).remove_object(3), "3"),
        (lambda rooms: analyze(rooms).picture().save("map.jpg"), ".svg or .png"),
    ],
)
def test_mistakes_raise_our_messages(rooms: Mask, call: Callable[[Mask], Any], message: str) -> None:
    with pytest.raises(FieldcraftError, match=message):
        call(rooms)


@pytest.mark.parametrize(
    "work",
    [lambda: [analyze("highlands") for _ in range(20)], fieldcraft.Match(1, ["fieldcraft"]).run],
    ids=["analysis", "match"],
)
def test_long_work_releases_the_gil(work: Callable[[], object]) -> None:
    events = []

    def work_and_tell() -> None:
        work()
        events.append("done")

    thread = threading.Thread(target=work_and_tell)
    interval = sys.getswitchinterval()
    # With no forced switches, this thread runs before the work is done only if the work lets it.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        events.append("meanwhile")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["meanwhile", "done"]


def test_a_project_brings_its_profile_and_scale() -> None:
    project = Path(__file__).parents[3] / "crates/formats/tests/samples/project-1.fieldcraft"
    kept, given = analyze(project), analyze(project, profile="flying", scale=9)
    assert (kept.scale, given.scale) == (4, 9)
    assert np.array_equal(kept.speed(), analyze(project, profile="infantry").speed())
    assert not np.array_equal(kept.speed(), analyze(project, profile="default").speed())
