"""Levels from plans that vary, and from written plans with `[progression]` and `[[area]]`."""

from collections import Counter

import pytest

from latchwork import Impossible, check
from latchwork.recipe.included_patterns import BUNDLED, bundled_patterns
from tests.kits import box
from tests.mixed.passages import passages
from tests.mixed.plays import play_all, without
from tests.templates import ROOMS, between, node, plan, recipe, row

WAY = node("way", count=[5, 7])
SIDE_ROOMS = [node("shop", role="shop", off="way"), node("lair", role="lair", off="way")]
CAVES = {"name": "caves", "rooms": [2, 4]}
WITH_CAVES = ROOMS | {"cave": ROOMS["cell"] | {"tags": ["caves"]}}


def levels(made, count=4):
    return [made.generate(seed) for seed in range(count)]


def nodes(level):
    return {room.node for room in level.rooms}


def rooms_with(level, item):
    return [level.rooms[e.room] for e in level.entities if e.kind == "item" and e.name == item]


def test_weights_and_chances_hold_though_one_plan_is_often_rejected():
    plain = plan([node("x"), node("nook", chance=0.3, off="x")], name="plain")
    hard = plan([node("x")], name="hard", weight=3)

    def is_rarely_content(level):
        return "no" if level.generator.plan == "hard" and level.generator.attempts < 4 else None

    made = recipe([plain, hard, plain | {"name": "unused", "weight": 0}])
    strict = recipe([plain, hard], constraints=[is_rarely_content])
    drawn = [(level.generator.plan, "nook" in nodes(level)) for level in levels(made, 300)]
    assert drawn[:40] == [
        (each.generator.plan, "nook" in nodes(each)) for each in levels(strict, 40)
    ]
    counts = Counter(drawn)
    assert set(counts) == {("hard", False), ("plain", False), ("plain", True)}
    assert 200 < counts["hard", False] < 250 and 12 < counts["plain", True] < 35


def test_a_seed_does_not_depend_on_those_before_it():
    table = plan([node("x", count=[1, 3], pattern=["two_ways", "key_loop"])])
    alone = recipe(table, include=[BUNDLED]).generate(5)
    assert levels(recipe(table, include=[BUNDLED]), 6)[5] == alone


def test_an_unsound_draw_is_never_laid_out_and_the_level_says_that_it_was_drawn_again():
    edges = [between("s", "x"), between("x", "g", needs="bow")]
    made = levels(
        recipe(plan([node("x"), node("k", gives=["bow"], chance=0.5, off="x")], edges)), 8
    )
    assert all("k" in nodes(level) for level in made)
    assert any("drawn again" in warning for level in made for warning in level.warnings)


def test_an_optional_node_that_no_room_suits_is_impossible():
    with pytest.raises(Impossible, match="'nook'"):
        recipe(plan([node("x"), node("nook", chance=0.01, off="x", tags=["wet"])])).generate(1)


@pytest.mark.parametrize("corridors", ["never", "always"])
def test_an_edges_kind_and_data_are_on_the_door_into_its_second_node(corridors):
    rooms = ROOMS | {"passage": box("ew", 6, 3, role="corridor", turn=True)}
    edges = [between("s", "x"), between("x", "g", kind="boss", data={"heavy": True})]
    table = plan([node("x", count=[1, 2])], edges)
    for level in levels(recipe(table, room=rooms, graph={"corridors": corridors})):
        [door] = (door for door in level.doors if door.kind or door.data)
        assert (door.kind, door.data) == ("boss", {"heavy": True})
        assert level.goal.room in door.rooms


@pytest.mark.parametrize("name", bundled_patterns())
def test_each_bundled_pattern_is_sound_twice_in_a_row_and_fits_ordinary_rooms(name):
    table = plan([node("x", count=2, pattern=name)])
    assert check(recipe(table, include=[BUNDLED]))
    level = recipe(table, include=[BUNDLED], room={"cross": box(middle="$")}).generate(1)
    assert play_all(level)[2]


def test_patterns_fit_side_view():
    shaft = """
        ####+####
        #...H...#
        #...H...#
        +...H...+
        +.$.H...+
        ####+####
    """
    keys = {"movement": {"view": "side"}, "legend": {"H": {"terrain": "ladder", "ladder": True}}}
    table = plan([node("x", pattern=list(bundled_patterns()))])
    for level in levels(recipe(table, include=[BUNDLED], room={"shaft": {"map": shaft}}, **keys)):
        assert play_all(level)[2]


def test_locks_and_items_go_to_the_roles_of_a_template():
    locks = {"goal": "crown", "shop": {"spends": "key"}}
    keys = {"abilities": ["bow", "crown"], "found_in": {"bow": "lair"}, "never_in": ["shop"]}
    for level in levels(recipe(plan([WAY, *SIDE_ROOMS]), progression=keys | {"locks": locks})):
        assert [room.node for room in rooms_with(level, "bow")] == ["lair"]
        [paid] = (way for way in passages(level) if level.rooms[way.target].node == "shop")
        assert [door.spends for door in paid.doors] == ["key"]
        assert not any(play_all(without(level, item))[1] for item in ("bow", "crown"))


def test_either_uses_the_two_ways_of_a_pattern():
    nodes = [WAY, node("x", pattern="two_ways")]
    table = plan(nodes, row("s", "way", "x", "g"))
    for level in levels(recipe(table, include=[BUNDLED], progression={"either": [["a", "b"]]})):
        assert play_all(without(level, "a"))[1] and play_all(without(level, "b"))[1]
        assert not play_all(without(without(level, "a"), "b"))[1]


@pytest.mark.parametrize(
    "keys",
    [
        {"progression": {"abilities": ["hook", "bow"]}},
        {"progression": {"optional": ["bow"]}},
        {"area": [CAVES | {"holds": ["bow"]}], "room": WITH_CAVES},
    ],
)
def test_an_item_that_a_node_gives_is_not_placed_again(keys):
    table = plan([WAY, node("armoury", gives=["bow"], off="way"), *SIDE_ROOMS])
    for level in levels(recipe(table, **keys)):
        [room] = rooms_with(level, "bow")
        assert (room.node, room.area) == ("armoury", "caves" if "area" in keys else None)


def test_patterns_may_give_treasure_beside_that_of_the_planner():
    table = plan([node("x", count=3, pattern="side_rooms")])
    made = recipe(table, include=[BUNDLED], progression={"abilities": ["bow"], "keys": 2})
    assert all(len(rooms_with(level, "treasure")) >= 3 for level in levels(made, 10))


def test_nodes_that_name_an_area_are_that_area():
    table = plan([WAY, node("deep", count=[2, 4], area="caves", off="way")])
    for level in levels(recipe(table, area=[CAVES], room=WITH_CAVES)):
        assert all((room.area == "caves") == room.node.startswith("deep") for room in level.rooms)


@pytest.mark.parametrize(
    ("progression", "message"),
    [
        ({"either": [["a", "b"]]}, "progression.either: no loop"),
        ({"abilities": ["bow"], "found_in": {"bow": "lair"}}, "found_in.bow: the node 'way.4'"),
    ],
)
def test_a_wish_that_the_plan_rules_out_is_impossible(progression, message):
    table = plan([node("way", count=4, gives=["bow"]), *SIDE_ROOMS])
    with pytest.raises(Impossible, match=message):
        recipe(table, progression=progression).generate(1)
