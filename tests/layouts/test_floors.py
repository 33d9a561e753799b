"""Floors and portals on `grow`, on planned graphs and on a layout of the user's own."""

from collections import Counter

import pytest

from latchwork import BadInput, Impossible, OutOfBudget, Recipe
from latchwork.layouts import Arrangement, Layout, Placed, Thing, link, portal
from tests import brute
from tests.mixed.floors import broken_floors
from tests.mixed.plays import play_all, shut

HALL = """
#########
#m......#
#.#...#.#
#.......#
#..?....#
#......$#
#########
"""
CROSS = "###+###\n#.....#\n#.....#\n+.....+\n#.....#\n#.....#\n###+###"
ROOMS = {"hall": {"map": HALL, "doors": "anywhere", "turn": True}}
LEGEND = {"?": {"choose": {".": 1, "#": 1}}}
SIZES = {"grow": "core_rooms", "graph": "rooms"}
LOCKS = {"abilities": ["hook"], "keys": 1}
both = pytest.mark.parametrize("layout", SIZES)


def tower(layout, keys=(), **table):
    own = {SIZES[layout]: 18, "floors": 3} | ({"loot_share": 0} if layout == "grow" else {})
    return {"room": ROOMS, "legend": LEGEND, layout: own | dict(keys)} | table


def levels(table, count):
    recipe = Recipe(**table)
    for seed in range(count):
        level = recipe.generate(seed)
        assert [*broken_floors(level, table)] == []
        yield level


@both
def test_floors_have_equal_shares_and_exactly_the_portals_asked_for(layout):
    table = tower(layout, {"portals": {"stairs": 1, "pit": 2, "teleporter": 1}}, progression=LOCKS)
    for level in levels(table, 3):
        assert {*Counter(room.floor for room in level.rooms).values()} <= {6, 7}
        assert (level.rooms[level.start.room].floor, level.rooms[level.goal.room].floor) == (0, 2)
        assert [*brute.faults(level, Recipe(**table))] == []
        assert {room.id: room.depth for room in level.rooms} == brute.depths(level)


@both
def test_portals_get_locks_and_an_item_upstairs_opens_a_door_below(layout):
    locked, spans = set(), set()
    for level in levels(tower(layout, {"portals": {"teleporter": 1}}, progression=LOCKS), 25):
        locked |= {p.kind for p in level.portals if p.spends or p.forward != "always"}
        [hook] = (level.rooms[e.room].floor for e in level.entities if e.name == "hook")
        doors = (door for door in level.doors if "hook" in (door.forward, door.back))
        spans |= {level.rooms[door.rooms[0]].floor - hook for door in doors}
    assert locked == {"stairs", "teleporter"}
    assert 1 in spans


@both
def test_some_pits_are_the_only_way_into_a_room_and_trap_nobody(layout):
    def is_only_way(level):
        [pit] = (each for each in level.portals if each.kind == "pit")
        ways_in = [
            way
            for way in level.passages
            for room, needs in zip(way.rooms, (way.back, way.forward), strict=True)
            if room == pit.rooms[1] and needs != "never"
        ]
        return ways_in == [pit] and pit

    found = levels(tower(layout, {"portals": {"pit": 1}}), 60)
    level, pit = next((level, pit) for level in found if (pit := is_only_way(level)))
    assert pit.forced and play_all(level)[2]
    assert pit.target not in play_all(shut(level, portals=[pit.id]))[0]


@both
def test_bounds_hold_for_each_floor(layout):
    for level in levels(tower(layout, {"bounds": [36, 30]}), 3):
        assert all(box.width <= 36 and box.height <= 30 for box in level.floors)


@both
def test_every_room_may_be_a_floor(layout):
    assert len(next(levels(tower(layout, {SIZES[layout]: 4, "floors": 4}), 1)).floors) == 4


@both
def test_a_portal_takes_the_tile_that_is_drawn_for_it_with_its_data(layout):
    legend = {"<": {"portal": "stairs", "data": {"sound": "creak"}}}
    room = {"map": "######\n#<...#\n#....#\n#....#\n######", "doors": "anywhere"}
    for level in levels(tower(layout, {"floors": 2}, legend=legend, room={"cell": room}), 10):
        [stairs] = level.portals
        corners = [(level.rooms[n].x + 1, level.rooms[n].y + 1) for n in stairs.rooms]
        assert ([*stairs.tiles], stairs.data) == (corners, {"sound": "creak"})


@both
def test_a_pit_is_never_put_where_it_would_cut_a_room_in_two(layout):
    lanes = {"lanes": {"map": "##+##\n##.##\n+...+\n##.##\n##+##"}}
    recipe = Recipe(**tower(layout, {"portals": {"pit": 1}}, room=lanes))
    recipe.stage(1).layout.budget = 5000
    with pytest.raises(OutOfBudget, match="portal"):
        recipe.generate(1)


def test_a_planned_pit_never_drops_into_another_area():
    areas = [{"name": "crypt", "rooms": [8, 9], "tags": [], "entry": "hook"}]
    table = tower("graph", {"portals": {"pit": 1}}, area=areas, progression={"abilities": ["hook"]})
    for level in levels(table, 6):
        [pit] = (each for each in level.portals if each.kind == "pit")
        assert level.rooms[pit.rooms[0]].area == level.rooms[pit.rooms[1]].area


def test_stairs_reach_rooms_whose_doors_are_all_required():
    rooms = {
        "cross": {"map": CROSS, "doors": "required"},
        "hall": {"map": CROSS.replace("+.....+", "#.....#"), "doors": "required"},
        "end": {"map": "###+###\n" + "#.....#\n" * 5 + "#######", "turn": True},
    }
    table, doors = tower("grow", room=rooms), {"cross": 4, "hall": 2}
    for level in levels(table, 10):
        for room in (room for room in level.rooms if room.template in doors):
            assert sum(room.id in door.rooms for door in level.doors) == doors[room.template]


def test_mobs_keep_their_clearance_through_a_portal():
    mobs = {"mobs": {"weights": {"rat": 1}, "fill": 1}, "clearance": 40}
    far = {"mobs": mobs["mobs"], "clearance": 0}
    tables = (tower("grow", {"core_rooms": 2, "floors": 2}, populate=each) for each in (mobs, far))
    counts = [sum(e.kind == "mob" for e in next(levels(t, 1)).entities) for t in tables]
    assert counts == [0, 3]


@both
def test_side_view_has_teleporters(layout):
    room = {"map": "########\n#......#\n+......+\n+......+\n########"}
    keys = {SIZES[layout]: 6, "floors": 1, "portals": {"teleporter": 1}}
    table = tower(layout, keys, room={"hall": room}, movement={"view": "side"})
    assert play_all(next(levels(table, 1)))[2]


@both
@pytest.mark.parametrize(
    ("keys", "view", "message"),
    [
        ({}, "side", r"\.floors: side view has one floor"),
        ({"floors": 1, "portals": {"pit": 1}}, "side", r"portals\.pit: side view"),
        ({"floors": 1, "portals": {"stairs": 1}}, "top", r"portals\.stairs: .* `floors = 2`"),
        ({"floors": 19}, "top", r"\.floors: 19 floors need more than 18 rooms"),
        ({"floors": 101}, "top", r"\.floors: .*100"),
        ({"portals": {"pits": 1}}, "top", r"pits.*pit"),
    ],
)
def test_keys_that_cannot_hold_are_refused_by_name(layout, keys, view, message):
    with pytest.raises(BadInput, match=message):
        Recipe(**tower(layout, keys, room={"hall": {"map": CROSS}}, movement={"view": view}))


def test_loops_that_do_not_fit_a_floor_are_impossible():
    with pytest.raises(Impossible, match=r"graph\.floors = 3 shares out.*graph\.loops"):
        Recipe(**tower("graph", {"rooms": 12, "loops": 3})).generate(1)


def own(*links, floors=(0, 0, 1)):
    """Two rooms side by side, and a third under the second."""

    class Cellar(Layout):
        budget = 200

        def arrange(self, attempt):
            variant = self.kit.templates[0].drawn
            doors = {door.side: door for door in variant.doors}
            rooms = [Placed(variant, x, 0, floor=n) for x, n in zip((0, 6, 8), floors, strict=True)]
            ends = Thing("start", "start", 0, 1, 1), Thing("goal", "goal", 2, 5, 5)
            return Arrangement(rooms, [*links, link(0, doors["east"], 1, doors["west"])], *ends)

    return Recipe(room={"cross": {"map": CROSS}}, layout=Cellar, progression={"keys": 1})


def test_an_own_layout_can_return_portals():
    recipe = own(portal(1, 2, "stairs"))
    level = recipe.generate(1)
    assert [(each.kind, each.rooms) for each in level.portals] == [("stairs", (1, 2))]
    assert [room.depth for room in level.rooms] == [0, 1, 2]
    assert [*brute.faults(level, recipe)] == []


@pytest.mark.parametrize(
    ("links", "floors", "message"),
    [
        ([portal(2, 1, "pit")], (0, 0, 1), "must go down one floor"),
        ([portal(0, 1)], (0, 0, 1), "must go up or down one floor"),
        ([portal(1, 2, "lift")], (0, 0, 1), "is not one of: stairs"),
        ([portal(1, 2, "teleporter")], (0, 0, 2), "floor 1 has no room"),
        ([], (0, 1, 2), "are on different floors"),
        ([], (0, 0, -1), "is on floor -1"),
    ],
)
def test_an_own_layout_is_held_to_the_rules_of_portals(links, floors, message):
    with pytest.raises(BadInput, match=message):
        own(*links, floors=floors).generate(1)


def test_stairs_between_rooms_that_do_not_overlap_give_no_level():
    with pytest.raises(OutOfBudget, match="no free floor for the two ends of one 'stairs'"):
        own(portal(0, 2)).generate(1)
