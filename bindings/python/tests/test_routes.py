import signal

import numpy as np
import pytest

from declared import checked
from fieldcraft import FieldcraftError, Influence, analyze, analyze_mesh


def test_a_profiles_radius_is_kept_through_edits() -> None:
    field = np.ones((31, 41), bool)
    wheeled, plain = analyze(field, profile="wheeled"), analyze(field)
    assert wheeled.route((10, 4), (30, 4)) is not None
    for analysis in wheeled, plain:
        analysis.block((20, 0, 1, 31))
        # Two cells wide: the unit fits, though on the centre of neither.
        analysis.free((20, 14, 1, 2))
    route = wheeled.route((10, 4), (30, 4))
    assert route is not None and route == plain.route((10, 4), (30, 4), radius=1)


def test_a_batch_answers_in_order_and_checks_even_no_queries() -> None:
    analysis = analyze(np.ones((9, 700), bool))
    routes = analysis.routes([((0, 4), (x, 4)) for x in range(700)], threads=2)
    assert [route and route.length for route in routes] == list(range(700))
    with pytest.raises(FieldcraftError, match="personality"):
        analysis.routes([], personality="reckless")


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
def test_a_signal_stops_a_batch_before_its_last_query() -> None:
    analysis = analyze(np.random.default_rng(1).random((256, 256)) > 0.1)
    cells = np.argwhere(analysis.passable())[:, ::-1].tolist()
    ends = [(cells[index % 1000], cells[-1 - index % 1000]) for index in range(50_000)]
    analysis.route(*ends[0])
    handled = []

    def interrupt_at_the_fifth(*_: object) -> None:
        # Signals that arrive while native code runs are handled as one, so only a batch that pauses sees five.
        handled.append(True)
        if len(handled) == 5:
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGVTALRM, interrupt_at_the_fifth)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02, 0.02)
        with pytest.raises(KeyboardInterrupt):
            analysis.routes([*ends, ((-5, -5), (-5, -5))], radius=0.4)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def test_influences_are_weighed_and_a_disc_leaves_nothing_behind() -> None:
    analysis, ends = analyze(np.ones((30, 40), bool)), ((2, 15), (37, 15))
    values = np.random.default_rng(1).random((30, 40)) / 100
    creep, danger = Influence(values), Influence(np.zeros((30, 40)))
    before = creep.array()
    assert np.allclose(before, values, atol=1e-6)
    for influence in creep, danger:
        influence.add_disc((20, 15), 6, 0.7, fade=2.5)
    creep.remove_disc((20, 15), 6, 0.7, fade=2.5)
    assert (creep.array() == before).all()

    bold, wary = (checked(analysis.route(*ends, influence={danger: it, creep: 1})) for it in (0.01, 50))
    assert danger.along(bold) > 8 and danger.along(wary) < 0.01
    assert bold.cost == pytest.approx(bold.length + 0.01 * danger.along(bold) + creep.along(bold))
    refuge = checked(analysis.safest_spot((22, 15), 10, influence=danger))
    assert refuge.hazard == 0 and refuge.at[0] > 27 and refuge.walk < 8
    assert checked(analysis.safest_spot((22, 15), 10, tolerated=1, influence=danger)).walk == 0
    with pytest.raises(FieldcraftError, match="3 by 2"):
        analysis.route(*ends, influence=Influence(np.full((2, 3), np.inf)))


def test_a_mesh_is_walked_in_its_own_coordinates() -> None:
    vertices = [(x, y, height) for x, height in [(0, 0), (20, 0), (24, 2), (44, 2)] for y in (100, 108)]
    level = analyze_mesh(vertices, [(it, it + 1, it + 2) for it in range(6)], up="z", cell_size=0.5)
    points = level.mesh_route((1, 104, 0), (43, 104, 2), radius=1)
    assert points is not None and points[[0, -1]].tolist() == [[1, 104, 0], [43, 104, 2]]
    assert np.allclose(np.interp([19, 25], points[:, 0], points[:, 2]), [0, 2], atol=0.13)
    (ramp,) = checked(level.ramps)
    assert level.to_mesh([ramp.bottom, ramp.top])[[0, -1], 2].tolist() == [0, 2]
    with pytest.raises(FieldcraftError, match="off the mesh"):
        level.from_mesh((1, 99, 0))
    with pytest.raises(FieldcraftError, match="8 vertices"):
        analyze_mesh(vertices, [(0, 1, 8)])


def test_bases_come_in_order_of_the_walk() -> None:
    home, enemy = checked(analyze("highlands").tactics.expansions((225, 33)))
    assert home.centre[0] > 200 and checked(enemy.walk) > 200
    assert f"its way in is chokepoint {enemy.way_in}" in str(enemy)
