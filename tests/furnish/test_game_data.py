"""`data`, `colour` and `facing`, from the recipe to the level."""

import math
from datetime import date

import pytest
from msgspec import structs

import latchwork
from latchwork import BadInput, Recipe
from latchwork.furnish.game_data import with_game_data
from latchwork.geometry import Direction, Transform
from latchwork.recipe.pipeline import make_map_and_level
from tests import brute, tiled_files
from tests.blocks import of_kind
from tests.kits import box, grown

ODD = {
    "name": 'a "b" \\n\n<c> & é 🗝 %s',
    "x": -(2**63),
    "": [1.5e-9, True, None, {"Type": {}}],
    "a.b c": {"color": "no colour", "data": 1e300},
}
"""Keys and values that an output format might mistake for its own."""
HALL = """
    ####+####
    #T.....g#
    #..~~...#
    +...,...+
    #.$...###
    #.....#
    ###B###
"""
LEGEND = {
    "T": {"marker": "turret", "facing": "east", "data": ODD},
    "g": {"marker": "mob", "facing": "north", "data": {"patrol": [1, 2]}, "colour": "teal"},
    "~": {"terrain": "mud", "data": {"slow": 2}, "color": "#A52"},
    ",": {"terrain": "floor", "data": {"sound": "creak"}},
    "B": {"door": "plain", "data": {"hp": 3}},
}


def directed(**keys):
    """A recipe that has details of every kind."""
    room = {"map": HALL, "turn": True, "mirror": True, "data": ODD | {"made": date(2020, 1, 2)}}
    return grown({"hall": room}, {"legend": LEGEND, "populate": {"mobs": {"rat": 3}}} | keys)


def tables(level):
    parts = (*level.rooms, *level.doors, *level.entities, *level.terrain)
    return [part.data for part in parts if part.data]


def test_data_comes_out_on_rooms_terrain_doors_and_entities():
    level = directed().generate(1)
    assert all(room.data == ODD | {"made": "2020-01-02"} for room in level.rooms)
    assert [(t.name, t.data, t.colour) for t in level.terrain if t.data] == [
        ("floor", {"sound": "creak"}, None),
        ("mud", {"slow": 2}, "#aa5522"),
    ]
    assert [e.data for e in level.entities if e.name == "turret"] == [ODD] * len(level.rooms)
    assert {str(door.data) for door in level.doors} == {"None", "{'hp': 3}"}
    assert brute.faults(level) == []


def test_a_mob_has_the_details_of_its_marker():
    mobs = of_kind(directed().generate(1), "mob")
    assert [(m.name, m.data, m.colour) for m in mobs] == [
        ("rat", {"patrol": [1, 2]}, "#008080")
    ] * 3


def test_the_start_and_planned_items_have_those_of_their_markers():
    legend = {
        "@": {"marker": "start", "facing": "west"},
        "$": {"marker": "item", "data": {"chest": "oak"}},
    }
    rooms = {"hall": box(middle="$"), "porch": box(middle="@", role="start")}
    level = grown(rooms, {"legend": legend, "progression": {"abilities": ["hook"]}}).generate(1)
    assert level.start.facing == "west"
    assert [(e.name, e.data) for e in of_kind(level, "item")] == [("hook", {"chest": "oak"})]


@pytest.mark.parametrize("middle", ["T", "?"])
def test_facing_turns_with_a_room_that_is_otherwise_symmetric(middle):
    legend = {"T": LEGEND["T"], "?": {"choose": {"T": 1}}}
    recipe = grown({"hall": box(middle=middle, turn=True, mirror=True)}, {"legend": legend})
    level = recipe.generate(1, overrides={"grow.core_rooms": 40})
    turrets = [(e.facing, level.rooms[e.room]) for e in level.entities if e.name == "turret"]
    assert {facing for facing, _ in turrets} == set(Direction)
    assert all(Transform(r.mirror, r.turn).direction(Direction.EAST) == f for f, r in turrets)


def test_a_marker_faces_the_same_tile_in_every_transform():
    level = directed().generate(2, overrides={"grow.core_rooms": 40})
    guards = {e.room: e for e in level.entities if e.data == {"patrol": [1, 2]}}
    turrets = [e for e in level.entities if e.name == "turret"]
    assert len({(room.mirror, room.turn) for room in level.rooms}) == 8
    for turret in turrets:
        (dx, dy), guard = turret.facing.step, guards[turret.room]
        assert (turret.x + 6 * dx, turret.y + 6 * dy) == (guard.x, guard.y)


def test_a_nodes_data_goes_over_its_rooms_and_an_edges_over_its_doors():
    legend = {"+": {"door": "plain", "data": {"hp": 1, "wood": True}}}
    legend["B"] = {"door": "boss", "data": {"hp": 9}, "colour": "red"}
    stage = grown({"hall": box(data={"music": "lute", "light": 1})}, {"legend": legend}).stage(1)
    tile_map, level = make_map_and_level(stage, 1)
    old = tile_map.arrangement
    rooms = [structs.replace(old.rooms[0], data={"light": 0}), *old.rooms[1:]]
    links = [structs.replace(old.links[0], data={"hp": 2}), *old.links[1:]]
    doors = (level.doors[0], structs.replace(level.doors[1], kind="boss"), *level.doors[2:])
    planned = structs.replace(old, rooms=rooms, links=links)
    level = structs.replace(level, doors=doors)
    level = with_game_data(level, planned, stage.kit, stage.demand.structure)
    assert [room.data["light"] for room in level.rooms[:2]] == [0, 1]
    assert level.rooms[0].data["music"] == "lute"
    assert [(door.data, door.colour) for door in level.doors[:3]] == [
        ({"hp": 2, "wood": True}, None),
        ({"hp": 9}, "#ff0000"),
        ({"hp": 1, "wood": True}, None),
    ]


def test_changing_a_levels_data_changes_nothing_else():
    recipe = directed()
    first, before = recipe.generate(1), repr(tables(recipe.generate(1)))
    assert len({id(table) for table in tables(first)}) == len(tables(first))
    for table in tables(first):
        for value in table.values():
            if isinstance(value, list | dict):
                value.clear()
        table["changed"] = True
    assert repr(tables(recipe.generate(1))) == before


def test_parts_with_data_can_be_keys():
    level = directed().generate(1)
    parts = (*level.rooms, *level.doors, *level.entities, *level.terrain)
    assert len(set(parts)) == len(parts)


def test_wall_and_floor_take_the_details_of_their_own_characters():
    legend = {".": {"data": {"grip": 1}}, "#": {"terrain": "wall", "colour": "brown"}}
    level = grown({"hall": box(middle="m")}, {"legend": legend}).generate(1)
    plain = grown({"hall": box(middle="m")}).generate(1)
    assert (level.terrain[1].colour, level.terrain[2].data) == ("#a52a2a", {"grip": 1})
    assert (level.tiles == plain.tiles).all()


def test_terrain_that_differs_only_in_data_stays_apart_and_turns():
    legend = {
        char: {"terrain": "belt", "way": "east", "data": {"fast": value}}
        for char, value in (("a", 1), ("b", True))
    }
    rooms = {char: box(middle=char, turn=True) for char in legend}
    level = grown(rooms, {"legend": legend}).generate(1)
    for room in level.rooms:
        belt = level.terrain[level.tiles[room.y + 3, room.x + 3]]
        assert belt.data["fast"] is legend[room.template]["data"]["fast"]


def test_the_order_of_keys_changes_nothing():
    first, second = (
        grown({"hall": box(data=data)}).generate(1) for data in ({"a": 1, "b": 2}, {"b": 2, "a": 1})
    )
    assert repr((first.generator, first.rooms)) == repr((second.generator, second.rooms))


def test_an_included_files_dates_become_text(tmp_path):
    (tmp_path / "rooms.toml").write_text(
        f"[room.hall]\nmap = '''{box()['map']}'''\n"
        "data = { at = [07:32:00, 1979-05-27T07:32:00Z] }"
    )
    (tmp_path / "game.toml").write_text('include = ["rooms.toml"]\n[grow]')
    level = latchwork.load(tmp_path / "game.toml").generate(1)
    assert level.rooms[0].data == {"at": ["07:32:00", "1979-05-27T07:32:00Z"]}


def test_a_room_from_an_editor_takes_details_from_the_recipe(tmp_path):
    things = tiled_files.objects(
        tiled_files.box(1, "enemy", 1, 1), tiled_files.box(2, "turret", 5, 1)
    )
    tiled_files.room(
        tmp_path / "room.tmx", tiled_files.CROSS, tiled_files.properties(data="x"), things
    )
    keys = """
        [legend]
        m = { marker = "mob", data = { hp = 1 } }
        T = { marker = "turret", facing = "south" }
        "+" = { door = "plain", data = { hp = 2 } }
        "#" = { terrain = "wall", data = { hp = 3 } }
        [room.room]
        data = { hp = 4 }
    """
    recipe = tiled_files.recipe(tmp_path, keys)
    level = recipe.generate(1)
    assert {table["hp"] for table in tables(level)} == {1, 2, 3, 4}
    assert {e.facing for e in level.entities if e.name == "turret"} == {"south"}
    assert recipe.faults == ()


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("lute", "expected a table"),
        ({"a": [0, math.nan]}, "'a.1' is nan, which JSON cannot hold"),
        ({"a": -math.inf}, "is -inf"),
        ({"a": 2**63}, "64 bits"),
        ({"a": {1: 2}}, "'a' has a key that is not text"),
        ({"a": "\0"}, "has the character"),
        ({"a": "\ud800"}, "has the character"),
        ({"a": "b" * 70_000}, "limit of 64 KiB"),
        (nested(17), "limit of 16"),
    ],
)
def test_data_that_some_format_cannot_hold_is_refused_under_its_key(data, words):
    with pytest.raises(BadInput, match=rf"room\.hall\.data.*{words}"):
        grown({"hall": box(data=data)})
    with pytest.raises(BadInput, match=rf"legend\.T\.data.*{words}"):
        grown({"hall": box()}, {"legend": {"T": {"marker": "turret", "data": data}}})


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"terrain": "mud", "facing": "east"}, "`facing` is for a marker"),
        ({"marker": "turret", "facing": "up"}, "'up' is not one of 'north'"),
        ({"terrain": "outside", "data": {"a": 1}}, "outside is no part"),
        ({"choose": {".": 1}, "data": {"a": 1}}, "`choose` stands alone"),
        ({"terrain": "mud", "colour": "bleu"}, "'bleu' is not a colour; did you mean 'blue'"),
        ({"terrain": "mud", "colour": "#12345"}, "is not a colour; write a CSS name"),
        ({"terrain": "mud", "color": 7}, "7 is not a colour"),
        ({"terrain": "mud", "color": "red", "colour": "red"}, "given twice"),
    ],
)
def test_a_detail_that_cannot_hold_is_refused(entry, words):
    with pytest.raises(BadInput, match=words):
        grown({"hall": box()}, {"legend": {"T": entry}})


def test_an_area_names_its_colour_in_either_spelling():
    area = {"name": "lake", "rooms": [2, 3], "color": "Steel Blue"}
    rooms = {"hall": box(), "shore": box(tags=["lake"])}
    recipe = Recipe(room=rooms, grid={"rooms": 8}, area=[area])
    assert recipe.stage(1).settings.area[0].colour == "#4682b4"
