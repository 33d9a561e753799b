"""The promises of `[progression]` hold whatever is drawn, rolled or placed as loot."""

import tomllib

import pytest
from msgspec import structs

from latchwork import OutOfBudget, Recipe
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Setback
from latchwork.layouts import Thing
from latchwork.logic.requirements import ALWAYS, Has
from latchwork.recipe.pipeline import make_map_and_level
from tests.kits import box
from tests.mixed.plays import broken_promises

LAYOUTS = {"grid": {"rooms": 10}, "grow": {"core_rooms": 8}, "graph": {"rooms": 10}}
HALL = {"hall": box(middle="$")}


@pytest.fixture
def random_item(faults):
    table = tomllib.loads((faults / "random-item.toml").read_text())
    del table["grid"]
    return table


def copies(level, name):
    return sum(entity.name == name for entity in level.entities)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_random_tile_gives_an_ability_only_where_it_skips_nothing(random_item, layout):
    recipe = Recipe(random_item | {layout: LAYOUTS[layout]})
    levels = [recipe.generate(seed) for seed in range(40)]
    for level in levels:
        assert list(broken_promises(level, random_item["progression"])) == []
    assert any(copies(level, "fins") > 1 for level in levels)


def test_a_large_level_with_such_tiles_takes_one_attempt(random_item):
    level = Recipe(random_item, grid={"rooms": 400}).generate(1)
    assert level.generator.attempts == 1 and copies(level, "fins") > 2


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "loot", [{"fins": 1, "herb": 2}, {"weights": {"fins": 1, "herb": 1}, "fill": 1}]
)
def test_loot_gives_an_ability_only_where_it_skips_nothing(layout, loot):
    progression = {"abilities": ["bombs", "fins"], "keys": 1}
    keys = {layout: LAYOUTS[layout], "progression": progression, "populate": {"loot": loot}}
    recipe = Recipe(keys, room=HALL)
    for seed in range(15):
        level = recipe.generate(seed)
        assert list(broken_promises(level, progression)) == []
        if "fins" in loot:
            assert (copies(level, "fins"), copies(level, "herb")) == (2, 2)


def test_a_drawn_switch_never_makes_an_optional_item_needed():
    rooms = HALL | {
        "lever": box("n", middle="s", turn=True, min=1, max=1),
        "end": {"map": "###+###\n#.....#\n#RRRRR#\n#..G..#\n#######", "role": "goal", "turn": True},
    }
    legend = {"s": {"switch": "lever"}, "R": {"terrain": "gate", "needs": "lever"}}
    progression, made = {"optional": ["lamp"]}, 0
    recipe = Recipe(
        room=rooms, legend=legend, progression=progression, grow={"core_rooms": 4, "loot_share": 0}
    )
    for seed in range(40):
        try:
            level = recipe.generate(seed)
        except OutOfBudget:
            continue
        assert list(broken_promises(level, progression)) == []
        made += 1
    assert made > 30


def unlocked(arrangement, is_meant):
    links = [
        structs.replace(link, forward=ALWAYS, back=ALWAYS, spends=None) if is_meant(link) else link
        for link in arrangement.links
    ]
    return structs.replace(arrangement, links=links)


def with_copy(arrangement, name):
    return structs.replace(
        arrangement, things=[*arrangement.things, Thing("item", name, arrangement.start.room, 1, 5)]
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda a: unlocked(a, lambda link: link.forward == Has("hook")), "could win without"),
        (lambda a: unlocked(a, lambda link: link.forward == Has("red")), "could win without"),
        (lambda a: unlocked(a, lambda link: link.forward == Has("lamp")), "the lock of 'lamp'"),
        (lambda a: with_copy(a, "hook"), "without 'bow'|'hook' before 'bow'"),
    ],
)
def test_each_broken_promise_is_caught(damage, cause):
    progression = {"abilities": ["bow", "hook"], "optional": ["lamp"], "switches": 1}
    stage = Recipe(room=HALL, grid={"rooms": 14}, progression=progression).stage(1)
    tile_map, _ = make_map_and_level(stage, 1)
    with pytest.raises(Setback, match=cause):
        stage.promises.check(
            TileMap(stage.kit, damage(tile_map.arrangement), (), exact=True).proven()
        )


def test_loot_never_opens_a_written_plans_lock_early():
    nodes = ["gate", "yard", {"id": "shed", "gives": ["rope"]}, "well", "end"]
    edges = [{"between": pair} for pair in (["gate", "yard"], ["yard", "shed"], ["well", "end"])]
    edges.append({"between": ["yard", "well"], "needs": "rope"})
    plan = {"start": "gate", "goal": "end", "nodes": nodes, "edges": edges}
    recipe = Recipe(graph={}, plan=plan, room=HALL, populate={"loot": {"weights": {"rope": 1}}})
    level = recipe.generate(1)
    rooms = {level.rooms[entity.room].node for entity in level.entities if entity.name == "rope"}
    assert "well" in rooms and rooms.isdisjoint(["gate", "yard"])
