import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import latchwork
from latchwork import BadInput, Grow, Recipe, Room, SpecialPath
from tests.kits import CROSS, box, grown

ROOMS = {"cross": box(), "tee": box("nes", 9, 7, turn=True)}


def test_a_recipe_is_built_in_code_from_types_or_plain_values():
    path = SpecialPath(role="wing", after=3)
    typed = Recipe(room={"cross": Room(map=CROSS)}, grow=Grow(core_rooms=9, paths=(path,)))
    plain = grown({"cross": box()}, core_rooms=np.int64(9), paths=[{"role": "wing", "after": 3}])
    assert typed.generate(4) == plain.generate(4)


def test_types_built_in_code_are_checked_too():
    with pytest.raises(BadInput, match=r"grow\.core_rooms: expected a whole number >= 1"):
        Recipe(room=ROOMS, grow=Grow(core_rooms=0))


def test_a_seed_is_an_integer_or_any_text():
    recipe = grown(ROOMS)
    assert recipe.generate(7) == recipe.generate("7") == recipe.generate(np.int32(7))
    assert recipe.generate(7) != recipe.generate("007")
    assert recipe.generate("Ærø/1").seed == "Ærø/1"
    assert 0 <= recipe.generate().seed < 2**31
    with pytest.raises(BadInput, match="integer or text"):
        recipe.generate(1.5)


def test_a_level_cannot_be_changed():
    level = grown(ROOMS).generate(1)
    assert level.walkable[level.start.y, level.start.x]
    for array in (level.tiles, level.walkable):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 0
    with pytest.raises(AttributeError):
        level.seed = 2


def test_overrides_are_dotted_or_nested_and_leave_the_recipe_alone():
    recipe, larger = grown(ROOMS, loot_share=0), grown(ROOMS, loot_share=0, core_rooms=20)
    assert recipe.generate(1, overrides={"grow.core_rooms": 20}) == larger.generate(1)
    assert recipe.generate(1, overrides={"grow": {"core_rooms": 20}}) == larger.generate(1)
    assert len(recipe.generate(1).rooms) == 13
    with pytest.raises(BadInput, match="did you mean 'core_rooms'"):
        recipe.generate(1, overrides={"grow.core_room": 20})


def test_each_stage_has_its_own_keys_and_its_own_map():
    stages = [{}, {}, {"grow": {"core_rooms": 20}, "room": {"tee": {"weight": 0}}}]
    recipe = grown(ROOMS, {"stage": stages}, loot_share=0)
    first, second, third = (recipe.generate(5, stage=number) for number in (1, 2, 3))
    assert first.rooms != second.rooms
    assert [room.template for room in third.rooms] == ["cross"] * 21
    with pytest.raises(BadInput, match="no stage 4; they run from 1 to 3"):
        recipe.generate(5, stage=4)


def test_a_fault_in_a_stage_names_the_stage():
    with pytest.raises(BadInput, match=r"stage 2: grow\.core_rooms"):
        grown(ROOMS, {"stage": [{}, {"grow": {"core_rooms": -1}}]})


def test_recipes_and_levels_pickle():
    recipe = grown(ROOMS).overridden({"grow.core_rooms": 7})
    level = pickle.loads(pickle.dumps(recipe)).generate(3)
    assert pickle.loads(pickle.dumps(level)) == recipe.generate(3)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"grwo": {}}, "grwo: unknown key; did you mean 'grow'"),
        ({"grow": {"walls": "shared"}}, "grow.walls: .*belongs at the top"),
        ({"grow": {}, "room": {"cross": box(), "Cros": {"min": 1}}}, "did you mean 'cross'"),
        ({}, "exactly one layout"),
        ({"grow": {}, "grid": {}}, r"exactly one layout.*\[grid\] and \[grow\]"),
        ({"grow": {}, "walls": "seperate"}, "walls: .*did you mean 'separate'"),
        ({"grow": {"core_rooms": 10**9}}, "grow.core_rooms: past the limit"),
        ({"grow": {"loop_chance": float("nan")}}, "grow.loop_chance"),
        ({"grow": {"paths": [{"after": 3}]}}, r"grow.paths\[0\]: needs `role`"),
        ({"grow": {"bounds": [3]}}, "grow.bounds"),
        ({"grow": {}, "room": {"a": {"map": "#" * 600}}}, "room.a: .*limit"),
        ({"grow": {}, "room": {"a": {}}}, "room.a: it has no `map`"),
        ({"grow": {}, "room": {"a": 3}}, "room.a: expected a table"),
        ({"grow": {}, "room": {"a": box(min=3, max=2)}}, "`min` is 3, but `max` is 2"),
        ({"grow": {}, "room": {str(n): {} for n in range(10_001)}}, "limit"),
        ({"grow": {}, "include": ["*.txt"]}, "include: .*`load`"),
    ],
)
def test_bad_keys_are_named(keys, words):
    with pytest.raises(BadInput, match=words):
        Recipe(**{"room": ROOMS} | keys)


def test_every_public_name_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
    names = [name for name in dir(latchwork) if not name.startswith("_")]
    assert [name for name in names if not getattr(latchwork, name).__doc__] == []
    assert [name for name in names if not re.search(rf"`{name}[`(]", page)] == []


@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ({"has": ["red"]}, "has"),
        ({"progression": {"abilities": ["red"]}}, "progression"),
        ({"populate": {"loot": {"red": 1}}}, "populate.loot"),
        ({"legend": {"s": {"switch": "red"}, "r": {"item": "red"}}}, 'legend."r"'),
    ],
)
def test_an_item_cannot_share_a_switchs_name(keys, key):
    with pytest.raises(BadInput, match=f"{key}: 'red' is both a switch and an item"):
        grown(ROOMS, {"legend": {"s": {"switch": "red"}}} | keys)


def test_terrain_that_needs_an_item_and_a_switch_off_is_a_way_through():
    rooms = {"lock": {"map": "#####\n#.~.#\n+.~.+\n#.~.#\n#####"}}
    legend = {"~": {"terrain": "sluice", "needs": "boat and not tide"}, "t": {"switch": "tide"}}
    recipe = grown(rooms, {"legend": legend, "has": ["boat"]}, core_rooms=3, loot_share=0)
    assert latchwork.check(recipe.generate(1)) and latchwork.check(recipe.plan(1))


def test_check_sees_more_locks_than_any_seed_could_hold():
    with pytest.raises(latchwork.Impossible):
        latchwork.check(grown(ROOMS, {"progression": {"keys": 50}}, core_rooms=3, loot_share=0))


@pytest.mark.parametrize("name", ["measure", "clearing_route", "save"])
def test_what_takes_a_level_refuses_a_recipe(name, tmp_path):
    with pytest.raises(BadInput, match=f"`{name}` takes a level"):
        getattr(latchwork, name)(grown(ROOMS), *[tmp_path / "level.json"] * (name == "save"))


def test_an_override_of_a_layout_leaves_the_stages_of_other_layouts_alone():
    recipe = grown({"cross": box()}, {"stage": [{}, {"grid": {"rooms": 6}}]}, loot_share=0)
    counts = [len(recipe.generate(1, stage=n, overrides={"grid.rooms": 8}).rooms) for n in (1, 2)]
    assert counts == [len(recipe.generate(1).rooms), 8]


@pytest.mark.parametrize(
    "keys",
    [
        {"progression": {"abilities": ["x" * 201]}},
        {"plan": {"start": "a", "goal": "a", "nodes": ["a", "x" * 201], "edges": []}},
    ],
)
def test_every_name_has_the_same_limit(keys):
    with pytest.raises(BadInput, match="limit"):
        grown(ROOMS, keys)
