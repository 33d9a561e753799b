"""`start`, `goal`, `never`, `fill` and `floors`."""

from collections import Counter

import pytest

import latchwork
from latchwork import BadInput, Impossible, Recipe
from tests.layouts.grid.test_large_rooms import judged_levels, room

KIT = {"small": room("o")}
LARGE = KIT | {"wide": room("oo"), "ell": room("oo/o.", weight=0.5)}
DESCENT = {"start": "top", "goal": "bottom", "never": ["north"]}


@pytest.mark.parametrize("rooms", [KIT, LARGE])
@pytest.mark.parametrize(
    ("start", "goal"),
    [("centre", "far"), ("far", "centre"), ("left", "right"), ("bottom", "left"), ("top", "top")],
)
def test_the_start_and_the_goal_lie_where_they_are_asked_to(rooms, start, goal):
    judged_levels(rooms, {"size": [9, 9], "start": start, "goal": goal}, 2)


def test_a_few_rooms_cross_only_a_part_of_a_large_array():
    for level in judged_levels(KIT, {"size": [40, 40], **DESCENT}, 3):
        assert level.rooms[level.start.room].cell[1] == 0
        assert level.rooms[level.goal.room].cell[1] == 6


def test_keys_can_be_fetched_without_going_a_way_that_is_never_needed():
    progression = {"abilities": ["rope"], "keys": 2}
    judged_levels(KIT, {"rooms": 20, "loop_chance": 0.2, **DESCENT}, progression=progression)


def test_the_way_down_varies():
    recipe = Recipe(room=KIT, grid={"size": [4, 4], "fill": True, **DESCENT})
    levels = [recipe.generate(seed) for seed in range(60)]
    for end in "start", "goal":
        assert {level.rooms[getattr(level, end).room].cell[0] for level in levels} == {0, 1, 2, 3}
    assert len({level.rooms[level.goal.room].depth for level in levels}) >= 3


def test_a_side_view_level_may_be_won_by_drops_that_cannot_be_climbed():
    drawn = "###+###\n#.....#\n#.....#\n#.....#\n#.....#\n+.....+\n+m...$+\n###+###"
    rooms = {"drop": room("o", turn=False, mirror=False) | {"map": drawn}}
    grid = {"cell": [7, 8], "size": [3, 3], "fill": True, "rooms": None, **DESCENT}
    judged_levels(rooms, grid, 2, movement={"view": "side", "jump": 2})


@pytest.mark.parametrize("rooms", [KIT, LARGE])
def test_fill_joins_every_cell_that_it_can_and_seals_the_rest(rooms):
    grid = {"mask": "....#.\n....#.\n....##", "fill": True, "rooms": None}
    for level in judged_levels(rooms, grid, 3):
        assert {(5, 0), (5, 1)} <= {cell for r in level.rooms if r.sealed for cell in r.cells}
        assert sum(len(r.cells) for r in level.rooms if not r.sealed) >= 10


def test_sealed_rooms_hold_nothing_and_count_in_no_measure_of_the_way():
    rooms = {"small": room("o") | {"map": "##+##\n#.c.#\n+...+\n#m.$#\n##+##"}}
    keys = {"legend": {"c": {"item": "gem"}}, "progression": {"abilities": ["rope"]}}
    keys["populate"] = {"mobs": {"weights": {"rat": 1}, "per_room": [1, 1]}, "clearance": 0}
    grid = {"size": [4, 4], "fill": True, "rooms": 9, "loop_chance": 1, "min_distance": 1}
    for level in judged_levels(rooms, grid, 3, **keys):
        assert sum(room.sealed for room in level.rooms) == 7
        assert latchwork.measure(level).loops == len(level.doors) - 8


def test_a_room_with_no_door_serves_as_solid_rock():
    rock = room("o", weight=50) | {"map": "#####\n" * 5}
    grid = {"size": [3, 3], "fill": True, "rooms": 5}
    recipe = Recipe(room=KIT | {"rock": rock}, grid=grid)
    assert recipe.faults == ()
    assert Counter(room.template for room in recipe.generate(1).rooms) == {"small": 5, "rock": 4}


@pytest.mark.parametrize("rooms", [KIT, LARGE])
def test_each_floor_has_its_share_and_stairs_lead_from_the_top_to_the_goal(rooms):
    grid = {"rooms": 16, "floors": 3, "loop_chance": 0.3, "portals": {"pit": 1}}
    for level in judged_levels(rooms, grid, 3, progression={"abilities": ["hook"]}):
        assert Counter(room.floor for room in level.rooms) == {0: 6, 1: 5, 2: 5}
        assert [level.rooms[end.room].floor for end in (level.start, level.goal)] == [0, 2]
        assert Counter(portal.kind for portal in level.portals) == {"stairs": 2, "pit": 1}


def test_both_ends_may_be_in_the_centre_of_different_floors():
    judged_levels(KIT, {"size": [5, 5], "floors": 2, "start": "centre", "goal": "centre"}, 2)


def test_every_floor_is_filled():
    judged_levels(KIT, {"size": [3, 2], "fill": True, "rooms": None, "floors": 2, **DESCENT}, 3)


@pytest.mark.parametrize(
    ("grid", "error", "message"),
    [
        ({"fill": True}, BadInput, "grid.fill: it needs an array"),
        ({"start": "centre", "goal": "centre"}, BadInput, "grid.goal: the start is in the centre"),
        ({"start": "middle"}, BadInput, "grid.start"),
        ({"never": ["up"]}, BadInput, "grid.never"),
        (DESCENT | {"never": ["south"]}, Impossible, "'top' to .*'bottom' without going south"),
        ({"size": [1, 1], "fill": True}, Impossible, "grid.fill has space for 1"),
        ({"size": [2000, 2000], "floors": 2}, BadInput, "grid.floors: .* past the limit"),
    ],
)
def test_wishes_that_cannot_be_met_are_refused_by_name(grid, error, message):
    with pytest.raises(error, match=message):
        Recipe(room=KIT, grid=grid).generate(1)
