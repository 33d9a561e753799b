"""Objectives on real rooms, judged tile by tile."""

import subprocess
import sys
from collections import Counter

import pytest
from msgspec import structs

import latchwork
from latchwork import Impossible, Recipe
from latchwork.formats.level_json import level_json
from latchwork.logic.prover import prove, skippable
from tests.brute import Game, depths, faults

CELL = """
    ##+##
    #..$#
    +...+
    #...#
    ##+##
"""
MOAT = """
    ##+##
    #.~.#
    +~~~+
    #$~.#
    ##+##
"""
FORD = """
    #####
    #.~.#
    +.~.+
    #.~$#
    #####
"""
ISLAND = """
    ##+####
    #...~$#
    #...~~#
    +.....+
    ##+####
"""
WATER = {"~": {"terrain": "water", "needs": "fins"}}
OBJECTIVES = {"abilities": ["bow", "hook"], "keys": 2, "switches": 1, "one_way": 2}
LAYOUTS = {
    "grid": {"grid": {"size": [5, 5], "rooms": 12, "loop_chance": 0.5}},
    "full grid": {"grid": {"size": [4, 4], "rooms": 14, "loop_chance": 1.0}},
    "grow": {"grow": {"core_rooms": 9, "loop_chance": 0.5, "loot_share": 0.2}},
    "abutting": {"grow": {"core_rooms": 9, "loot_share": 0.2}, "walls": "separate"},
}


def recipe(layout="grid", progression=OBJECTIVES, rooms=(), **keys):
    table = {"room": {"cell": {"map": CELL}, **dict(rooms)}, "progression": progression}
    return Recipe(table | LAYOUTS[layout] | keys)


def play_without(level, name):
    """The tiles reached, and whether the level is won, when an item or switch is taken away."""
    left = tuple(entity for entity in level.entities if entity.name != name)
    return Game(structs.replace(level, entities=left)).play_all()[:2]


def things(level):
    return [entity for entity in level.entities if entity.kind in ("item", "switch")]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_objective_is_there_and_matters_on_the_tiles(layout):
    made = recipe(layout)
    for level in map(made.generate, range(6)):
        assert not faults(level, made)
        assert Counter(e.name for e in things(level)) - Counter(treasure=9) == Counter(
            bow=1, hook=1, key=2, red=1
        )
        assert (level.consumable, level.switches) == (("key",), ("red",))
        assert sum(door.forward != door.back for door in level.doors) >= 2
        for name in ("bow", "hook", "red"):
            assert not play_without(level, name)[1]
        [hook] = (entity for entity in level.entities if entity.name == "hook")
        assert (hook.x, hook.y) not in play_without(level, "bow")[0]
        key_doors = [door for door in level.doors if door.spends]
        assert len(key_doors) == 2
        for door in key_doors:
            shut = structs.replace(door, forward="never", back="never")
            doors = tuple(shut if other is door else other for other in level.doors)
            reached = Game(structs.replace(level, doors=doors)).play_all()[0]
            assert any((e.x, e.y) not in reached for e in (level.goal, *things(level)))


def test_spare_doors_are_walled_up_and_depths_follow():
    locked, plain = recipe("full grid"), recipe("full grid", None)
    walled = 0
    for seed in range(10):
        level = locked.generate(seed)
        walled += len(plain.generate(seed).doors) - len(level.doors)
        assert {room.id: room.depth for room in level.rooms} == depths(level)
    assert walled > 0


def test_no_door_is_walled_up_where_a_room_has_a_greatest_depth():
    shallow = {"room_defaults": {"depth": [0, 50]}}
    locked, plain = recipe("full grid", **shallow), recipe("full grid", None, **shallow)
    assert all(len(locked.generate(s).doors) == len(plain.generate(s).doors) for s in range(5))


def test_items_take_the_item_marker():
    for level in map(recipe().generate, range(5)):
        for entity in things(level):
            room = level.rooms[entity.room]
            others = [other for other in things(level) if other.room == entity.room]
            assert (room.x + 3, room.y + 1) in [(other.x, other.y) for other in others]


def test_a_special_path_holds_the_optional_item_and_no_needed_one():
    grow = {"core_rooms": 14, "loot_share": 0.2, "paths": [{"role": "tomb", "after": 4}]}
    tomb = {"tomb": {"map": CELL, "role": "tomb"}}
    made = recipe("grow", OBJECTIVES | {"optional": ["lamp"]}, tomb, grow=grow)
    for level in map(made.generate, range(10)):
        on_path = {e.name for e in things(level) if level.rooms[e.room].path}
        assert on_path - {"treasure"} == {"lamp"}
    assert not faults(level, made)
    assert play_without(level, "lamp")[1]


@pytest.mark.parametrize("layout", ["grid", "grow"])
def test_gated_terrain_gets_its_item_and_never_hides_it(layout):
    rooms = {"moat": {"map": MOAT, "weight": 0.2}, "ford": {"map": FORD, "min": 1}}
    made = recipe(layout, {"abilities": ["bow", "fins"], "keys": 1}, rooms, legend=WATER)
    by_terrain_alone = 0
    for level in map(made.generate, range(10)):
        assert not faults(level, made)
        assert not play_without(level, "fins")[1]
        by_terrain_alone += all("fins" not in door.forward + door.back for door in level.doors)
    assert by_terrain_alone


@pytest.mark.parametrize("layout", ["grid", "grow"])
def test_an_optional_item_may_open_terrain_in_every_room(layout):
    rooms = {"cell": {"map": ISLAND}}
    made = recipe(layout, {"abilities": ["bow"], "optional": ["fins"]}, rooms, legend=WATER)
    for level in map(made.generate, range(5)):
        assert not faults(level, made)
        assert level.generator.attempts == 1
        assert play_without(level, "fins")[1]


@pytest.mark.parametrize("layout", ["grid", "grow"])
def test_a_one_way_door_to_the_goal_can_be_its_lock(layout):
    legend = {"o": {"door": "boss", "passage": "out"}, "i": {"door": "boss", "passage": "in"}}
    rooms = {
        "porch": {"map": CELL.replace("##+##", "##o##", 1)},
        "lair": {"map": "#####\n#.G.#\n#...#\n#...#\n##i##", "role": "goal"},
    }
    in_a_row = {"abilities": ["bow", "bombs", "boots", "rope", "hook"], "linearity": 1}
    made = recipe(layout, in_a_row, rooms, legend=legend)
    bosses = set()
    for level in map(made.generate, range(10)):
        assert not faults(level, made)
        bosses |= {frozenset((d.forward, d.back)) for d in level.doors if d.kind == "boss"}
    assert {"hook", "never"} in bosses
    assert all("never" in needs for needs in bosses)


def test_random_tiles_never_bury_an_item():
    rubble = {"?": {"choose": {"#": 1, ".": 1}}}
    made = recipe(rooms={"cell": {"map": CELL.replace("#..$#", "#.??#")}}, legend=rubble)
    assert not any(faults(made.generate(seed)) for seed in range(6))


def test_more_locks_than_the_layout_has_rooms_is_impossible():
    with pytest.raises(Impossible, match=r"12 locks .* need 13 rooms.* only 12"):
        recipe(progression={"keys": 12}).generate(1)


def test_more_one_way_passages_than_the_rooms_have_doors_is_impossible():
    with pytest.raises(Impossible, match=r"one_way: 25 passages .* at most 24"):
        recipe(progression={"one_way": 25}).generate(1)


def test_a_recipe_with_no_locks_has_no_lock_step():
    assert recipe(progression=None).stage(1).lock_placer is None


@pytest.mark.parametrize("layout", ["grid", "grow"])
def test_a_seeds_plan_is_that_of_its_level(layout):
    made = recipe(layout)
    for seed in range(10):
        level, plan = made.generate(seed), made.plan(seed)
        assert prove(skippable(plan.network)).softlock_free
        assert len({node.id for node in plan.nodes}) in (len(level.rooms), len(level.rooms) + 1)
        for entity in things(level):
            node = plan.node("start" if entity.room == level.start.room else f"room_{entity.room}")
            assert entity.name in (*node.gives, node.toggles)


@pytest.mark.parametrize(
    ("name", "overrides"), [("locked_grid", None), ("grow", {"progression": OBJECTIVES})]
)
def test_shared_recipes_pass_the_referee(shared, tmp_path, name, overrides):
    path = shared / "recipes" / f"{name}.toml"
    made = latchwork.load(path, overrides=overrides)
    for seed in range(8):
        (tmp_path / f"{seed}.json").write_bytes(level_json(made.generate(seed)))
    referee = [sys.executable, shared / "referee" / "referee.py", "--recipe", path]
    result = subprocess.run([*referee, *tmp_path.iterdir()], capture_output=True, text=True)
    assert result.stdout == "8 passed, 0 failed\n"


def test_terrain_cannot_be_the_lock_of_an_ability_that_none_needs():
    with pytest.raises(Impossible, match="no terrain in the legend needs 'bow'"):
        recipe(progression={"abilities": ["bow"], "by_terrain": ["bow"]}).generate(1)
