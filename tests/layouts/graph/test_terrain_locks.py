"""A plan's locks, met by terrain where a room fits and by doors elsewhere."""

import pytest
from msgspec import structs

from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Setback
from latchwork.layouts.graph.gated_rooms import MOST_ITEMS
from latchwork.logic.requirements import ALWAYS
from latchwork.recipe.pipeline import make_map_and_level
from tests.movement.side.worlds import LEGEND, ROOMS, judge, recipe, wins_without

HALL = {"hall": ROOMS["spikes"]}
CLIFF = """
    #########
    #.......+
    #.......+
    #...#####
    #...#####
    +...#####
    +...#####
    #########"""


def chain(rooms, item, edges, corridors="never", **keys):
    """The item lies before the edges, which lead from "near" to "far" and so to the goal."""
    plan = {
        "start": "start",
        "goal": "goal",
        "nodes": ["start", {"id": "near", "gives": [item]}, "far", "goal"],
        "edges": [{"between": ["start", "near"]}, *edges, {"between": ["far", "goal"]}],
    }
    return recipe(rooms, graph={"corridors": corridors}, plan=plan, **keys)


def lock(item):
    return [{"between": ["near", "far"], "needs": item}]


def locks(level):
    return {needs for door in level.doors for needs in (door.forward, door.back)} - {"always"}


@pytest.mark.parametrize(("item", "gate"), [("cat", ROOMS["crawlway"]), ("boots", CLIFF)])
def test_terrain_is_the_lock_where_a_room_fits(item, gate):
    made = chain(HALL | {"gate": gate}, item, lock(item))
    assert not made.faults
    for seed in range(4):
        level = made.generate(seed)
        assert not locks(level)
    judge(level)
    assert not wins_without(level, item)


def test_the_goals_own_room_can_hold_its_lock():
    rooms = HALL | {"peak": {"map": CLIFF, "role": "goal"}}
    plan = {"start": "a", "goal": "b", "nodes": [{"id": "a", "gives": ["boots"]}, "b"]}
    plan["edges"] = [{"between": ["a", "b"], "needs": "boots"}]
    level = recipe(rooms, graph={}, plan=plan).generate(1)
    assert not locks(level)
    assert not wins_without(level, "boots")


def test_a_door_is_the_lock_where_none_fits():
    level = chain(HALL | {"gate": ROOMS["crawlway"]}, "boots", lock("boots")).generate(1)
    assert locks(level) == {"boots"}


def test_terrain_that_another_item_also_opens_is_no_lock():
    either = ROOMS["wall"].replace("+.$..#...+", "+.$......+")
    assert locks(chain(HALL | {"gate": either}, "cat", lock("cat")).generate(1)) == {"cat"}


def test_a_corridor_can_be_the_lock():
    rooms = HALL | {"gate": {"map": ROOMS["crawlway"], "role": "corridor"}}
    level = chain(rooms, "cat", lock("cat"), "as-needed").generate(1)
    assert not locks(level)
    assert not wins_without(level, "cat")


def test_a_drop_whose_way_back_needs_the_item_below_is_a_cliff():
    plan = {
        "start": "start",
        "goal": "goal",
        "nodes": ["top", "start", {"id": "pit", "gives": ["boots"]}, "goal"],
        "edges": [
            {"between": ["start", "top"]},
            {"from": "top", "to": "pit"},
            {"from": "pit", "to": "top", "needs": "boots"},
            {"between": ["start", "goal"], "needs": "boots"},
        ],
    }
    level = recipe(HALL | {"cliff": CLIFF}, graph={}, plan=plan).generate(1)
    assert not locks(level)
    judge(level)


def test_a_gap_that_a_walled_up_hatch_would_bridge_is_no_lock():
    gap = """
        #########
        +.......+
        +.......+
        ####+####"""
    level = chain(HALL | {"gap": gap}, "cat", lock("cat")).generate(1)
    assert locks(level) == {"cat"}
    assert level.generator.attempts == 1


@pytest.mark.parametrize(("items", "by_door"), [(MOST_ITEMS, False), (MOST_ITEMS + 1, True)])
def test_a_room_with_too_many_items_to_try_is_no_lock(items, by_door):
    needs = " and ".join(f"gem_{number}" for number in range(items - 1))
    legend = LEGEND | {"%": {"terrain": "seal", "needs": needs}}
    gate = ROOMS["crawlway"].replace("$", "%")
    level = chain(HALL | {"gate": gate}, "cat", lock("cat"), legend=legend).generate(1)
    assert bool(locks(level)) == by_door


def test_the_tiles_catch_a_lock_that_can_be_skipped():
    stage = chain(HALL, "cat", lock("cat")).stage(1)
    tile_map, _ = make_map_and_level(stage, 1)
    stage.promises.check(tile_map)
    links = [
        structs.replace(link, forward=ALWAYS, back=ALWAYS) for link in tile_map.arrangement.links
    ]
    opened = TileMap(
        stage.kit, structs.replace(tile_map.arrangement, links=links), (), exact=True
    ).proven()
    with pytest.raises(Setback, match="into 'goal' without 'cat'"):
        stage.promises.check(opened)
