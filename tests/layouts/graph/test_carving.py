import re
from itertools import combinations

import pytest

import latchwork
from latchwork import BadInput, Impossible, OutOfBudget, Recipe
from latchwork.formats.level_art import level_art
from latchwork.layouts.graph.carving import corridor_rooms
from latchwork.recipe.replay import record
from tests import tiled_files
from tests.carved import broken_carving, characters, length
from tests.graphs import CELLS, FIXED, FREE, box, corridors, followed, line, plan, recipe, ring
from tests.mixed.plays import play_all
from tests.side_kits import side_kit

KITS = pytest.mark.parametrize("rooms", [FIXED, FREE], ids=["fixed", "anywhere"])
FLAT = """
##########
#........#
+........+
+........+
##########
"""


def carved(pairs, rooms=FIXED, top=None, seeds=3, **keys):
    """Some levels, each asserted to follow its plan and the keys of carving."""
    keys["corridors"] = "carved"
    made = recipe(pairs, rooms, top, **keys)
    levels = [followed(made, seed) for seed in range(seeds)]
    assert [fault for level in levels for fault in broken_carving(level, keys)] == []
    return levels


@KITS
@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("pairs", [ring(3), ring(7), list(combinations(range(4), 2))])
def test_odd_and_nested_loops_close(pairs, walls, rooms):
    for level in carved(pairs, rooms, {"walls": walls}):
        assert len(corridors(level)) == len(pairs)


def test_a_loop_that_cannot_close_says_that_carving_would_help():
    with pytest.raises(Impossible, match='corridors = "carved"'):
        recipe(ring(5), CELLS).generate(1)
    flat = recipe(ring(4), {"flat": {"map": FLAT}}, {"movement": {"view": "side"}})
    flat.stage(1).layout.budget = 5000
    with pytest.raises(OutOfBudget, match="carving"):
        flat.generate(1)


@KITS
@pytest.mark.parametrize(
    "keys",
    [
        {"corridor_width": 2},
        {"corridor_width": 4, "corridor_length": [6, 30]},
        {"corridor_length": [5, 5]},
        {"corridor_length": [20, 24]},
        {"spacing": 3},
        {"bounds": [50, 40]},
    ],
    ids=str,
)
def test_the_keys_hold_on_a_loop(keys, rooms):
    carved([*ring(4), (3, 4), (4, 5)], rooms, seeds=2, **keys)


def test_corridors_are_short_and_straight_where_nothing_is_in_the_way():
    for level in carved(line(8), corridor_length=[2, 60]):
        assert all(length(level, room) <= 6 and not room.outline for room in corridors(level))


def test_a_corridor_widens_at_a_wider_door():
    rooms = {"wide": box(9, 9, door_width=3), "narrow": box(7, 7)}
    for level in carved(ring(5), rooms):
        assert {len(door.tiles) for door in level.doors} == {1, 3}


def test_locks_kinds_and_data_lie_on_a_corridors_doors():
    written = plan(ring(3), n1={"gives": ["key"]})
    written["edges"][1] |= {"needs": "key", "kind": "boss", "data": {"sound": "creak"}}
    written["edges"][2] = {"from": "2", "to": "0"}
    for level in carved(written, FREE):
        [door] = (door for door in level.doors if door.kind)
        assert (door.kind, door.data, door.forward) == ("boss", {"sound": "creak"}, "key")
        assert "2" in [level.rooms[room].node for room in door.rooms]


@pytest.mark.parametrize("floors", [None, 3])
def test_a_planned_graph_is_carved_on_each_floor(floors):
    keys = {"corridors": "carved", "rooms": 18, "loops": 2} | ({"floors": floors} if floors else {})
    made = Recipe(room=FIXED, graph=keys, progression={"keys": 1})
    for level in map(made.generate, range(3)):
        assert latchwork.check(level)
        assert list(broken_carving(level, keys)) == []
        assert {room.floor for room in corridors(level)} == set(range(floors or 1))


def test_per_room_asks_nothing_of_a_corridor():
    rooms = {"den": {"map": "##+##\n#m..#\n+...+\n#...#\n##+##"}}
    [level] = carved(ring(3), rooms, {"populate": {"mobs": {"rat": 3, "per_room": 1}}}, seeds=1)
    assert sorted(e.room for e in level.entities if e.kind == "mob") == [0, 1, 2]


def test_a_drawn_room_is_never_taken_for_a_corridor():
    rooms = {"carved": box(7, 7, "nesw", max=3), "hall": box(3, 5, "ns", role="corridor")}
    [warning] = recipe(ring(3), rooms, corridors="carved").faults
    assert 'graph.corridors is "carved"' in str(warning)
    [level] = carved(ring(3), rooms, seeds=1)
    assert {room.template for room in corridors(level)}.isdisjoint(rooms)


@pytest.mark.parametrize("kit", range(12))
def test_a_side_view_player_gets_through_every_corridor_and_back(kit):
    keys = side_kit(kit)
    keys["graph"] |= {"corridors": "carved", "corridor_width": 1 + kit % 4 // 3}
    replay = record(Recipe(**keys).stage(1), 1)
    level, dug = replay.level, [room for room in replay.attempts[-1].standing() if room.carved]
    assert list(broken_carving(level, keys["graph"])) == []
    assert len(dug) == len(corridors(level))
    for there, back in (room.variant.template.routes().visits for room in dug):
        assert 1 in there.exits
        assert 0 in back.exits
    if "plan" in keys:
        reached, _, softlock_free = play_all(level)
        assert softlock_free
        assert all(not reached.isdisjoint(door.tiles) for door in level.doors)


def test_shafts_get_ladders_though_the_legend_has_none():
    top = {"movement": {"view": "side", "jump": 0}}
    level = recipe(ring(3), {"flat": {"map": FLAT}}, top, corridors="carved").generate(1)
    tiles = (tile for room in corridors(level) for tile in characters(level, room))
    assert any(level.terrain[level.tiles[y, x]].ladder for x, y in tiles)
    assert play_all(level)[2]


@pytest.mark.parametrize(
    ("keys", "error", "words"),
    [
        ({"corridor_width": 2, "corridors": "always"}, BadInput, 'for corridors = "carved"'),
        ({"corridor_length": [9, 3]}, BadInput, "in that order"),
        ({"corridor_length": [1, 1001]}, BadInput, "corridor_length"),
        ({"corridor_length": [1, 3], "spacing": 6}, Impossible, "spacing = 6 .* at least 5"),
        ({"corridor_length": [1, 3], "corridor_width": 4}, Impossible, "corridor_width = 4"),
    ],
)
def test_keys_that_cannot_hold_are_refused_by_name(keys, error, words):
    with pytest.raises(error, match=words):
        recipe(ring(3), FIXED, **{"corridors": "carved"} | keys).generate(1)


def test_a_level_is_the_same_whatever_is_kept_from_other_seeds(monkeypatch):
    first = recipe(ring(9), corridors="carved").generate(4)
    monkeypatch.setattr(corridor_rooms, "_KEPT_ROOMS", 2)
    made = recipe(ring(9), corridors="carved")
    assert [made.generate(seed) for seed in range(5)][-1] == first


def test_art_paints_the_corridors_between_drawn_rooms(tmp_path):
    tiled_files.room(tmp_path / "room.tmx")
    colour = '<wangcolor name="wall" color="#000000"/>'
    tile = '<wangtile tileid="0" wangid="1,1,1,1,1,1,1,1"/>'
    wang_set = f'<wangsets><wangset name="cave" type="mixed">{colour}{tile}</wangset></wangsets>'
    tiled_files.tileset(tmp_path, "cave", wang_set)
    keys = (
        "include = ['room.tmx']\nart.tileset = 'cave.tsx'\n[graph]\ncorridors = 'carved'\nrooms = 3"
    )
    (tmp_path / "recipe.toml").write_text(keys)
    level = latchwork.load(tmp_path / "recipe.toml").generate(1)
    art = level_art(level)
    painted = sum(layer.cells != 0 for layer in art.layers if hasattr(layer, "cells"))
    assert "cave" in [tileset.name for tileset in art.tilesets]
    assert all(painted[y, x] for room in corridors(level) for x, y in characters(level, room))


@pytest.mark.parametrize(
    ("ending", "mark"),
    [
        ("json", rb'"carved": ?true'),
        ("svg", rb"corridor"),
        ("tmx", rb'name="carved" type="bool" value="true"'),
        ("ldtk", rb'"__identifier":"carved"'),
        ("tscn", rb"metadata/carved = true"),
    ],
)
def test_every_writer_marks_corridors(ending, mark, tmp_path):
    [level] = carved(ring(3), seeds=1)
    latchwork.save(level, path := tmp_path / f"level.{ending}")
    assert re.search(mark, path.read_bytes())
