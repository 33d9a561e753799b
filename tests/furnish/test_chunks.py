from collections import Counter

import pytest

import latchwork
from latchwork import Recipe
from latchwork.furnish.room_ways import RoomWays
from tests import brute
from tests.mixed.chunks import broken_chunks
from tests.mixed.plays import play_all

HALL = """
    ####+####
    #.......#
    #.111...#
    +.111...+
    #.......#
    ####+####
"""
NECK = """
    #######
    #.#1#.#
    +..1..+
    #.#1#.#
    #######
"""
WHOLE = """
    ##+##
    #111#
    +111+
    #111#
    ##+##
"""
SHAFT = """
    ###+###
    #..1..#
    #..1..#
    #..1..#
    #..1..#
    +..1..+
    +..1..+
    ###+###
"""
LEGEND = {
    "1": {"chunk": "a"},
    "2": {"chunk": "b"},
    "?": {"choose": {".": 1, "m": 1}},
    "H": {"terrain": "ladder", "ladder": True},
    "~": {"terrain": "water", "needs": "fins"},
    "%": {"terrain": "rubble", "needs": "bombs"},
    "f": {"item": "fins"},
    "t": {"marker": "turret", "facing": "east"},
}


def chunks(*maps, **keys):
    """A slash stands for a new row."""
    return [{"map": text.replace("/", "\n"), **keys} for text in maps]


def levels(drawn, a, b=(), *, seeds=10, rooms=8, turn=False, **keys):
    """Each level is played by brute force, and compared with its chunks as they were drawn."""
    keys = {"room": {"room": {"map": drawn, "turn": turn, "mirror": turn}}} | keys
    if keys.keys().isdisjoint({"grid", "graph", "arena"}):
        keys["grow"] = {"core_rooms": rooms, "loot_share": 0}
    table = {"legend": LEGEND, "chunk": {"a": a, "b": list(b)}, **keys}
    recipe = Recipe(**table)
    for seed in range(seeds):
        level = recipe.generate(seed)
        assert list(broken_chunks(level, table)) == []
        if len(level.rooms) < 15:
            assert play_all(level)[2] if "movement" in keys else brute.faults(level) == []
        yield level


def uses(made, name="a"):
    return Counter(chunk.number for level in made for chunk in level.chunks if chunk.name == name)


@pytest.mark.parametrize("layout", [{}, {"grid": {"rooms": 6}}, {"graph": {"rooms": 6}}])
def test_chunks_nest_and_turn_and_mirror_with_their_room(layout):
    a = chunks("22#/>t.", "#.?/.22", mirror=True)
    made = list(levels(HALL, a, chunks("m#", "t>"), turn=not layout.get("grid"), **layout))
    found = {(chunk.name, chunk.number, chunk.mirror) for level in made for chunk in level.chunks}
    assert len(found) == 8


def test_weights_hold_even_where_the_start_and_goal_have_to_move():
    a = chunks(".../.../...") + chunks(".../.#./...", weight=3) + chunks("#../.../...", weight=0)
    found = uses(levels(WHOLE, a, rooms=2, seeds=200))
    assert found[2] == 0
    assert found[1] / found.total() == pytest.approx(0.75, abs=0.06)


def test_a_thing_is_never_left_in_a_pocket_that_a_chunk_walls_off():
    room = "\n".join(
        ["#####+#####", "#.........#", *["#.1111111.#"] * 5, "#.........#", "#####+#####"]
    )
    a = chunks("/".join(["......."] * 5), "#######/#.....#/#.....#/#.....#/#######")
    found = uses(levels(room, a, rooms=2, seeds=40))
    assert found[1] / found.total() == pytest.approx(0.5, abs=0.12)


def test_a_patch_takes_only_the_chunks_of_its_size():
    room = HALL.replace("#.......#", "#.....11#", 1)
    assert uses(levels(room, chunks("#../...", "m."), seeds=1)) == {0: 9, 1: 9}


def test_a_chunk_that_blocks_a_needed_way_costs_a_large_level_no_attempt():
    a = chunks("#/#/#", weight=1000) + chunks("././.", "#/./#")
    [level] = levels(NECK, a, rooms=150, seeds=1)
    assert level.generator.attempts == 1
    assert uses([level])[0] <= 2
    assert min(uses([level])[1], uses([level])[2]) > 50


def test_a_chunk_that_blocks_only_unused_doors_is_used():
    assert uses(levels(WHOLE, chunks(".../.../...", "###/.../###")))[1] > 5


def test_doors_are_cut_only_where_every_chunk_has_floor():
    room = {"hall": {"map": WHOLE.replace("+", "#"), "doors": "anywhere"}}
    assert set(uses(levels(WHOLE, chunks("#../.../..#", ".../.#./..."), room=room))) == {0, 1}


def test_from_the_side_a_layout_counts_on_the_ladder_and_not_on_empty_air():
    a = chunks("./././././.", "H/H/H/H/H/H")
    made = list(levels(SHAFT, a, movement={"view": "side"}, grid={"rooms": 6}, seeds=5))
    assert any(door.facing in ("north", "south") for level in made for door in level.doors)
    assert set(uses(made)) == {0, 1}


def test_the_start_the_goal_and_planned_items_take_the_markers_in_chunks():
    a = chunks("@G$/...", ".../$@G", mirror=True)
    for level in levels(HALL, a, progression={"abilities": ["hook"]}):
        placed = [entity for entity in level.entities if entity.kind != "marker"]
        assert len(placed) == 3
        for entity in placed:
            [own] = (chunk for chunk in level.chunks if chunk.holds(entity.x, entity.y))
            row = a[own.number]["map"].split()[entity.y - own.y][:: -1 if own.mirror else 1]
            assert row[entity.x - own.x] == {"start": "@", "goal": "G", "item": "$"}[entity.kind]


@pytest.mark.parametrize("mobs", [{"weights": {"rat": 1}, "per_room": [2, 2]}, {"rat": 120}])
def test_chunks_bring_the_markers_that_populate_needs(mobs):
    a = chunks(".../...", "m../...", weight=50) + chunks("m../..m")
    [level] = levels(HALL, a, rooms=59, seeds=1, populate={"mobs": mobs})
    assert sum(entity.kind == "mob" for entity in level.entities) == 120


def test_markers_of_different_chunks_do_not_add_up():
    populate = {"mobs": {"weights": {"rat": 1}, "per_room": [2, 2]}}
    with pytest.raises(latchwork.Impossible, match="per_room"):
        next(levels(HALL, chunks("m../...", ".../..m"), populate=populate))


def test_a_gate_that_is_a_lock_is_not_changed_for_another():
    rooms = {"hall": {"map": WHOLE.replace("1", ".")}, "neck": {"map": NECK}}
    progression = {"abilities": ["fins", "bombs"], "by_terrain": ["fins"]}
    made = levels(NECK, chunks("~/~/~", "%/%/%", "#/~/#"), room=rooms, progression=progression)
    assert {0, 2} <= set(uses(made))


def test_an_ability_in_a_chunk_never_comes_early():
    progression = {"abilities": ["bombs", "fins"]}
    made = list(levels(HALL, chunks(".../...", "f../..."), progression=progression, seeds=5))
    assert uses(made)[1]
    assert all(level.generator.attempts == 1 for level in made)


def test_an_arena_keeps_its_blocks_in_one_piece():
    block = "##..##\n#1111#\n.1111.\n.1111.\n#1111#\n##..##"
    rooms = {"spawn": {"map": "@.....\n" + "......\n" * 4 + ".....@", "role": "spawn"}}
    rooms["yard"] = {"map": block, "turn": True}
    a = chunks("..../..../..../....", "..../.m#./.#../....", "####/####/####/####")
    made = levels(block, a, room=rooms, arena={"blocks": [3, 3], "dead": 0})
    assert set(uses(made)) == {0, 1}


def test_every_roll_comes_and_few_are_kept():
    pairs = chunks("#.", ".#", "..", "m.", mirror=True)
    table = {"legend": LEGEND, "chunk": {"a": chunks("22?/..?", "?../?22"), "b": pairs}}
    recipe = Recipe(room={"hall": {"map": HALL}}, grow={"core_rooms": 30}, **table)
    looks = set()
    for level in map(recipe.generate, range(10)):
        for room in level.rooms:
            looks.add(tuple((c.number, c.mirror) for c in level.chunks if c.room == room.id))
    assert len(looks) == 16
    assert len(recipe.stage(1).kit.templates[0].drawn._rolls) < 10


def test_chunks_that_differ_only_in_look_are_searched_once(monkeypatch):
    searches, search = [], RoomWays._search
    monkeypatch.setattr(RoomWays, "_search", lambda *given: searches.append(1) or search(*given))
    rocks = {"o": {"terrain": "ore", "solid": True, "colour": "gold"}}

    def count(*maps):
        searches.clear()
        made = list(levels(HALL, chunks(*maps), legend=LEGEND | rocks, seeds=4))
        assert len(uses(made)) == 2
        return len(searches)

    assert count("#../...", "o../...") == count("#../...", "#../...") < count("#../...", "..o/...")
