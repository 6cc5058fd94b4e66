import pickle

import numpy as np
import pytest
from numpy.typing import NDArray

from declared import checked
from fieldcraft import FieldcraftError, Force, analyze

Mask = NDArray[np.bool_]
WEST, EAST = (5, 20), (55, 20)


def orders(door_y: int) -> str:
    return f"""version = 1
start = [5, 20]
[[groups]]
name = "main"
units = 10
task = "seize"
objective = [55, 20]
axis = [[30, {door_y}]]
"""


def test_a_briefing_finds_both_doors(rooms: Mask) -> None:
    analysis = analyze(rooms)
    analysis.set_enemies([{"at": (36, 9), "sight": 9, "range": 9}])
    brief = checked(analysis.tactics.brief(WEST, EAST, Force(units=30)))
    assert [avenue.under_fire > 0 for avenue in brief.avenues] == [False, True]
    assert sum(group.units for group in checked(brief.attack).groups) == 30
    assert brief.avenues == analysis.tactics.avenues(WEST, EAST, Force(units=30))
    assert brief.key_terrain.reason in str(brief) and brief._repr_png_().startswith(b"\x89PNG")
    assert pickle.loads(pickle.dumps(brief)) == brief
    with pytest.raises(FieldcraftError, match="speed"):
        analysis.tactics.brief(WEST, EAST, Force(speed=0))


def test_doors_are_held_ambushed_and_walled_off(rooms: Mask) -> None:
    analysis = analyze(rooms)
    doors = checked(analysis.tactics.key_terrain(EAST, [WEST])).chokepoints
    assert len(doors) == 2
    assert all(x > 30 for x, _ in checked(analysis.tactics.ambush(doors[0], WEST)).posts)
    for wall in [checked(analysis.tactics.wall_off(door, [(2, 2), (3, 3)])) for door in doors]:
        for building in wall.buildings:
            analysis.add_object(building)
    assert analysis.route(WEST, EAST, radius=0.5) is None


def test_cities_roads_and_scouts(rooms: Mask) -> None:
    tactics = analyze(rooms).tactics
    yields = np.zeros(rooms.shape)
    yields[20, 5] = yields[20, 55] = 100
    cities = checked(tactics.site_cities(yields, 2, 6))
    assert sorted(city.at[0] > 30 for city in cities) == [False, True]
    assert checked(tactics.lay_roads(city.at for city in cities))[0].length > 40
    explored = np.indices(rooms.shape)[1] < 20
    assert checked(tactics.next_lookout(explored, WEST, 8)).at[0] > 10
    assert tactics.next_lookout(np.ones_like(rooms), WEST, 8) is None
    with pytest.raises(FieldcraftError):
        tactics.next_lookout(explored.T, WEST, 8)


def test_the_coach_notices_another_task(rooms: Mask) -> None:
    tactics = analyze(rooms).tactics
    assert checked(tactics.coach(orders(9), [orders(9)])).findings == []
    with pytest.raises(FieldcraftError, match="reference 0"):
        tactics.coach(orders(9), ["rubbish"])
    assert checked(tactics.coach(orders(9), [orders(9).replace("seize", "ambush")])).findings


def test_a_force_has_the_defaults_of_the_command(rooms: Mask) -> None:
    documented = Force(units=20, range=8, sight=12, speed=1, spacing=2, radius=0.4, frontage=0)
    tactics = analyze(rooms).tactics
    assert tactics.brief(WEST, EAST) == tactics.brief(WEST, EAST, documented)
    assert tactics.brief(WEST, EAST, Force(range=4)) == tactics.brief(WEST, EAST, Force(range=4, sight=6))
    wheeled = analyze(rooms, profile="wheeled").tactics
    assert wheeled.avenues(WEST, EAST) == wheeled.avenues(WEST, EAST, Force(frontage=5))
    assert wheeled.avenues(WEST, EAST) != wheeled.avenues(WEST, EAST, Force(frontage=0))


def test_a_wall_stands_on_the_side_that_is_asked_for(rooms: Mask) -> None:
    analysis = analyze(rooms)
    door = analysis.chokepoints[0]
    for side in door.places:
        buildings = analysis.tactics.wall_off(door.id, [(2, 2)], side=side).buildings
        assert {analysis.place_at((x, y)) for x, y, _, _ in buildings} == {side}
