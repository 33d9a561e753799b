"""Items that the rooms' own terrain asks for: optional ones, unlisted moves, and `by_terrain`."""

import pytest

from latchwork import Impossible, Recipe, check, load
from latchwork.planning.needed_abilities import with_moves_for_rooms
from tests import brute

CRACKED = {"%": {"terrain": "cracked", "needs": "bomb"}}
CELL = """
    ###+###
    #..$..#
    #.....#
    +.....+
    #.....#
    #.....#
    ###+###
"""
SEALED = """
    ###+###
    ###%###
    ##...##
    +%.$.%+
    ##...##
    ###%###
    ###+###
"""
DIVIDED = """
    ###+###
    #.....#
    #.....#
    +.....+
    #%%%%%#
    #..$..#
    ###+###
"""
LAYOUTS = {
    "grow": {"grow": {"core_rooms": 10}},
    "grid": {"grid": {"size": [5, 5], "rooms": 12}},
    "graph": {"graph": {"rooms": 10}},
}

SIDE = {"view": "side", "with": {"cat": {"height": 1}}}
HALL = """
    ###########
    #.........#
    #.........#
    +.........+
    +.........+
    ###########
"""
NOOK = """
    ###########
    #....#....#
    #....#....#
    +....#....#
    +.......?.#
    ###########
"""
BURROW = """
    ###########
    ####......#
    ####......#
    +###......#
    +.........#
    ###########
"""


def items(level):
    return [entity.name for entity in level.entities if entity.kind == "item"]


def uses(level, name):
    return sum(room.template == name for room in level.rooms)


def with_bomb(layout, **rooms):
    return Recipe(
        layout,
        room={"cell": {"map": CELL}, **rooms},
        legend=CRACKED,
        progression={"optional": ["bomb"]},
    )


def with_cat(layout, drawing, **keys):
    rooms = {"hall": {"map": HALL}, "nook": {"map": drawing, "min": 1, "mirror": True}}
    return Recipe(layout, room=rooms, movement=SIDE, legend={"c": {"item": "coin"}}, **keys)


def test_an_optional_item_opens_a_secret_path_and_locks_no_door(faults):
    recipe = load(faults / "optional-terrain.toml")
    assert recipe.faults == ()
    for level in map(recipe.generate, range(10)):
        assert uses(level, "secret") == 1 and sorted(items(level)) == ["bomb", "treasure"]
        assert {door.forward for door in level.doors} == {"always"}
        assert brute.faults(level) == []


def test_an_optional_item_opens_a_special_room_of_a_grid():
    grid = {"grid": {"size": [5, 5], "rooms": 12, "special": {"secret": 1}}}
    recipe = with_bomb(grid, secret={"map": SEALED, "role": "secret"})
    for level in map(recipe.generate, range(10)):
        [treasure] = [entity for entity in level.entities if entity.name == "treasure"]
        assert level.rooms[treasure.room].template == "secret"
        assert brute.faults(level) == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_ordinary_room_that_only_an_optional_item_opens_can_be_demanded(layout):
    recipe = with_bomb(LAYOUTS[layout], sealed={"map": SEALED, "min": 1, "max": 1})
    for level in map(recipe.generate, range(5)):
        assert uses(level, "sealed") == 1 and brute.faults(level) == []


@pytest.mark.parametrize("layout", ["grow", "grid"])
def test_common_optional_terrain_stays_off_the_way_to_the_goal(layout):
    recipe = with_bomb(LAYOUTS[layout], divided={"map": DIVIDED, "weight": 5, "turn": True})
    levels = [recipe.generate(seed) for seed in range(10)]
    assert all(uses(level, "divided") and brute.faults(level) == [] for level in levels)
    assert sum(level.generator.attempts for level in levels) < 40


def test_a_move_is_placed_for_a_drawn_item(faults):
    recipe = load(faults / "item-behind-crawlway.toml")
    for level in map(recipe.generate, range(5)):
        assert {"cat", "coin"} == set(items(level)) and check(level)


@pytest.mark.parametrize("layout", [{"grow": {"core_rooms": 6}}, {"grid": {"rooms": 5}}], ids=str)
@pytest.mark.parametrize(
    ("drawing", "keys"),
    [
        (NOOK.replace("?", "c"), {}),
        (NOOK.replace("?", "m"), {"populate": {"mobs": {"rat": 1}}}),
        (BURROW, {}),
    ],
    ids=["item", "mob", "room"],
)
def test_a_move_is_placed_for_whatever_must_be_reached(layout, drawing, keys):
    for level in map(with_cat(layout, drawing, **keys).generate, range(3)):
        assert "cat" in items(level) and check(level)


def test_no_move_is_placed_for_a_marker_that_nothing_needs():
    recipe = with_cat({"grow": {"core_rooms": 6}}, NOOK.replace("?", "m"))
    assert not all(items(recipe.generate(seed)) for seed in range(5))


@pytest.mark.parametrize(("thing", "abilities"), [("c", ("cat",)), (".", ())])
def test_a_plan_that_comes_first_gets_the_moves_that_its_rooms_need(thing, abilities):
    stage = with_cat({"grow": {}}, NOOK.replace("?", thing)).stage(1)
    assert with_moves_for_rooms(stage.kit, stage.demand.progression, ()).abilities == abilities


def test_a_cliff_that_the_ability_cannot_climb_is_impossible_and_is_named(faults):
    with pytest.raises(Impossible, match=r"room\.cliff: even with 'double_jump'") as error:
        load(faults / "cliff-too-high.toml").generate(1)
    assert error.value.code == "planning.no_room_needs"


def test_a_cliff_that_the_ability_can_climb_is_its_lock(faults):
    overrides = {"movement": {"with": {"double_jump": {"jump": 8}}}}
    level = load(faults / "cliff-too-high.toml").generate(1, overrides=overrides)
    assert uses(level, "cliff") and items(level) == ["double_jump"] and check(level)


@pytest.mark.parametrize(("jump", "expected"), [(2, ["boots"]), (5, [])])
def test_an_arena_gets_a_move_only_if_it_needs_one(jump, expected):
    spawn = "......\n......\n......\n......\n......\n@....@"
    ledge = "......\n.mc...\n.##...\n......\n......\n......"
    recipe = Recipe(
        arena={"blocks": [2, 1], "second_spawn": 0},
        room={"spawn": {"role": "spawn", "map": spawn}, "ledge": {"map": ledge}},
        movement={"view": "side", "jump": jump, "with": {"boots": {"jump": 6}}},
        legend={"c": {"item": "coin"}},
    )
    for level in map(recipe.generate, range(3)):
        assert sorted(items(level)) == [*expected, "coin"] and check(level)
