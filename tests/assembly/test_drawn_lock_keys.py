"""Levels whose rooms draw their own locks, and levels for a wide body."""

import json

import pytest

import latchwork
from latchwork import BadInput, Recipe
from latchwork.formats.level_json import level_json
from latchwork.movement.drawn_locks import drawn_locks
from tests import brute
from tests.kits import CROSS
from tests.movement.side import worlds

LEGEND = {
    "L": {"terrain": "gate", "spends": "key"},
    "D": {"door": "plain", "spends": "key"},
    "N": {"door": "plain", "needs": "lamp"},
    "k": {"item": "key"},
    "s": {"switch": "lever", "once": True},
    "R": {"terrain": "bars", "needs": "lever"},
}
GATEHOUSE = """
    ###+###
    #.....#
    #.....#
    +.....+
    #LLLLL#
    #..$..#
    ###+###
"""
HALL = """
    ###++###
    #......#
    #......#
    +......+
    +....$.+
    #......#
    #.....@#
    ###++###
"""
CHAIN = {
    "start": "a",
    "goal": "e",
    "nodes": ["a", "b", "c", "d", "e"],
    "edges": [{"between": [*pair]} for pair in ("ab", "bc", "cd", "de")],
}
LAYOUTS = {
    "grow": {"grow": {"core_rooms": 5, "loop_chance": 0.5, "loot_share": 0}},
    "grid": {"grid": {"rooms": 6, "loop_chance": 0.3}},
    "graph": {"graph": {"rooms": 6, "loops": 1}},
    "written": {"graph": {}, "plan": CHAIN},
}
PROGRESSION = {"abilities": ["lamp"], "keys": 1, "one_way": 1}


def recipe_of(rooms, layout="grow", **keys):
    room = {f"room_{n}": {"map": drawn, "turn": True} for n, drawn in enumerate(rooms)}
    return Recipe(**{"legend": LEGEND, "room": room, **LAYOUTS[layout], **keys})


def locks_and_keys(level):
    locks = len(drawn_locks(level.tiles, level.terrain)) + sum(bool(d.spends) for d in level.doors)
    return locks, sum(e.name == "key" for e in level.entities) + level.has.count("key")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("drawn", [GATEHOUSE, CROSS.replace("+", "D", 1)], ids=["terrain", "door"])
def test_each_drawn_lock_gets_one_key_and_no_play_gets_stuck(drawn, layout):
    planned = {} if layout == "written" else {"progression": PROGRESSION}
    recipes = recipe_of([CROSS, drawn], layout), recipe_of([CROSS, drawn], layout, **planned)
    levels = [recipe.generate(seed) for recipe in recipes for seed in range(2)]
    assert [brute.faults(level) for level in levels] == [[]] * 4
    counts = [*map(locks_and_keys, levels)]
    assert all(locks == keys for locks, keys in counts)
    assert max(counts) > (0, 0)


@pytest.mark.parametrize("layout", [{"grow": {"core_rooms": 3}}, {"graph": {"rooms": 3}}])
def test_a_side_view_lock_gets_its_key(layout):
    rooms = {
        "hall": "#######\n+.....+\n+..$..+\n#######",
        "gate": {"map": "#######\n+..L..+\n+..L..+\n#######", "min": 1, "max": 2},
    }
    level = worlds.recipe(rooms, legend=LEGEND, movement={"view": "side"}, **layout).generate(1)
    locks, keys = locks_and_keys(level)
    assert locks == keys > 0
    worlds.judge(level)


def test_a_key_that_the_room_draws_or_the_player_has_is_not_placed_again():
    vault = CROSS.replace("#.....#\n    #.....#", "#$L..k#\n    ###...#", 1)
    for seed in range(4):
        locks, keys = locks_and_keys(recipe_of([vault]).generate(seed))
        assert locks == keys > 0
        locks, keys = locks_and_keys(recipe_of([GATEHOUSE, CROSS], has=["key"]).generate(seed))
        assert locks == keys


def test_a_lock_across_two_blocks_of_an_arena_is_one_lock():
    block = "L....L\n......\n......\n......\n@....@\n......"
    rooms = {"spawn": {"map": block, "role": "spawn"}}
    level = Recipe(legend=LEGEND, room=rooms, arena={"blocks": [2, 1], "dead": 0}).generate(1)
    assert locks_and_keys(level) == (3, 3)
    assert brute.Game(level).play_all()[1:] == (True, True)


def test_keys_keep_to_found_in_and_never_in():
    grid = {"grid": {"rooms": 9, "special": {"shop": 2}}}
    for seed in range(3):
        for key, value in ("never_in", ["shop"]), ("found_in", {"key": "start"}):
            level = recipe_of(
                [CROSS, GATEHOUSE], "grid", progression={key: value}, **grid
            ).generate(seed)
            roles = {level.rooms[e.room].role for e in level.entities if e.name == "key"}
            assert roles == {"start"} if key == "found_in" else "shop" not in roles


@pytest.mark.parametrize("layout", ["grow", "grid", "graph"])
def test_a_door_character_that_needs_an_item_locks_its_door(layout):
    recipe = recipe_of([CROSS, CROSS.replace("+", "N", 1)], layout, progression=PROGRESSION)
    for level in map(recipe.generate, range(3)):
        assert brute.faults(level) == []
        for room in (room for room in level.rooms if room.template == "room_1"):
            drawn = brute.stamp(recipe.stage(1).kit.templates[1].drawing.rows, room)
            for door in (door for door in level.doors if drawn.get(door.tiles[0]) == "N"):
                assert not door.passable(["key"]) and not door.passable(["key"], forward=False)


@pytest.mark.parametrize(
    ("drawn", "keys", "version"),
    [
        (CROSS, {}, 1),
        (CROSS.replace("+", "D", 1), {}, 1),
        (GATEHOUSE, {}, 2),
        (CROSS.replace("#.....#", "#s...R#", 1), {}, 2),
        (HALL, {"movement": {"width": 2}}, 2),
    ],
)
def test_a_level_is_version_2_only_if_it_must_be_and_is_read_back(drawn, keys, version, tmp_path):
    level = recipe_of([drawn], grow={"core_rooms": 4}, **keys).generate(1)
    assert json.loads(level_json(level))["version"] == version
    for ending in ("json", "tmx", "ldtk", "tscn", "svg"):
        latchwork.save(level, tmp_path / f"level.{ending}")
    assert latchwork.load_level(tmp_path / "level.json") == level
    assert latchwork.check(tmp_path / "level.tmx")


def test_a_level_lists_the_switches_that_its_plan_says_work_once():
    plan = CHAIN | {"switches": ["gong"], "once": ["gong"]}
    plan["nodes"] = ["a", {"id": "b", "toggles": "gong"}, "c", "d", "e"]
    plan["edges"] = [*CHAIN["edges"][:3], {"between": ["d", "e"], "needs": "gong"}]
    assert recipe_of([CROSS], "written", plan=plan, legend={}).generate(1).once == ("gong",)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_wide_body_can_begin_and_win_however_its_rooms_are_turned(layout):
    planned = {} if layout == "written" else {"progression": PROGRESSION}
    recipe = recipe_of([HALL], layout, movement={"width": 2}, **planned)
    assert [brute.faults(recipe.generate(seed)) for seed in range(2)] == [[], []]


def test_doors_are_cut_as_wide_as_the_body():
    room = {"hall": {"map": HALL.replace("+", "#"), "doors": "anywhere"}}
    level = Recipe(room=room, grow={"core_rooms": 5}, movement={"width": 3}).generate(1)
    assert {len(door.tiles) for door in level.doors} == {3}
    assert brute.faults(level) == []


def test_a_door_that_is_too_narrow_is_named():
    recipe = recipe_of([HALL, CROSS], movement={"width": 2})
    assert "is too narrow for a body 2 tiles wide" in str(recipe.faults[0])
    assert {room.template for room in recipe.generate(1).rooms} == {"room_0"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"legend": {"x": {"once": True}}}, "`once` is for a switch"),
        ({"legend": LEGEND | {"t": {"switch": "lever"}}}, "write that here too"),
        ({"legend": {"x": {"spends": "key", "item": "gem"}}}, "cannot have `item`"),
        ({"legend": {"x": {"spends": "a or b"}}}, "a lock spends one item"),
        ({"legend": LEGEND | {"x": {"terrain": "fog", "needs": "key"}}}, "no `needs` can name it"),
        ({"progression": {"abilities": ["key"]}}, "the player keeps 'key'"),
        ({"progression": {"switches": ["lever"]}}, "'lever' works `once`"),
        ({"movement": {"with": {"cat": {"width": 1}}}}, 'movement.with.*view = "side" only'),
    ],
)
def test_what_cannot_hold_is_refused_by_name(keys, message):
    with pytest.raises(BadInput, match=message):
        recipe_of([CROSS], **keys)
