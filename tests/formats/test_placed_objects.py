"""What a level placed is written as the designer's own objects."""

import json
from collections import Counter
from xml.etree import ElementTree

import jsonschema
import pytest

import latchwork
from latchwork.formats.editor_checks import designers_symbols
from latchwork.formats.editors import read_drawings
from tests.formats.ldtk import dungeon, judge
from tests.formats.ldtk.dungeon import MAPPING, entity
from tests.tiled_files import CROSS, SIZE, box, objects, properties, recipe, room, tileset

HALL = """
    ###..###
    #......#
    ........
    ........
    #......#
    ###..###
"""
TURNING = "[room_defaults]\nturn = true\nmirror = true\n"
QUEST = """
[progression]
abilities = ["bow"]
keys = 2
rewards = { heart = 3 }
[populate]
mobs = { rat = 2, ogre = 2 }
"""


def read_back(loaded, level, path):
    """The things and the locks that the mapping reads in a file, with their tiles in the level."""
    latchwork.save(level, path)
    corners = [(own.x, own.y) for own in level.rooms] if path.suffix == ".ldtk" else [(0, 0)]
    things, locks = [], []
    for (left, top), drawing in zip(corners, read_drawings(path), strict=True):
        grid = designers_symbols(drawing, loaded.stages[0].settings)
        grid.place_things()
        assert not grid.warnings
        things += ((own.name, left + own.cell[0], top + own.cell[1]) for own in grid.placed)
        for mark in (mark for mark in grid.doors if mark.symbol.needs or mark.symbol.spends):
            tiles = {(left + x, top + y) for x, y in mark.cells}
            locks.append((mark.symbol.needs or "always", mark.symbol.spends, tiles))
    return sorted(things), locks


def assert_agrees(loaded, level, path):
    things, locks = read_back(loaded, level, path)
    placed = [(e.name, e.x, e.y) for e in level.entities if e.kind not in ("marker", "mob")]
    assert [own for own in things if own[0] != "mob"] == sorted(placed)
    mobs = [own.x for own in level.entities if own.kind == "mob"]
    assert [x for name, x, _ in things if name == "mob"] == sorted(mobs)
    for door in level.doors:
        own = [lock for lock in locks if lock[2] <= set(door.tiles)]
        assert [spends for _, spends, _ in own if spends] == [door.spends] * bool(door.spends)
        if door.forward == door.back:
            needs = [part for text, _, _ in own for part in text.split(" and ") if part != "always"]
            assert sorted(needs or ["always"]) == sorted(door.forward.split(" and "))
        assert all(2 * len(tiles) >= len(door.tiles) for *_, tiles in own)
        locks = [lock for lock in locks if lock not in own]
    assert locks == []


def ldtk_kit(folder, keys=QUEST, walls="separate", *more):
    hall = HALL, entity("Rat", 1, 1), entity("Rat", 6, 4), entity("Item", 6, 1), *more
    dungeon.saved(folder / "rooms.ldtk", Hall=hall)
    mobs = '[mapping.objects]\nRat = "m"\nOgre = "m"\n'
    return recipe(folder, TURNING + MAPPING + mobs + keys, f"walls = '{walls}'", 12, "*.ldtk")


def written(level, path):
    latchwork.save(level, path)
    project = json.loads(path.read_text("utf-8"))
    assert judge.faults(project, path.parent) == []
    return project, [own for sheet in project["levels"] for own in judge.entities(sheet)]


def named(entities, name):
    return [own for own in entities if own["__identifier"] == name]


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("ending", ["ldtk", "tmx", "tmj"])
def test_entities_that_are_only_defined_read_back_as_the_level(tmp_path, ending, walls):
    loaded = ldtk_kit(tmp_path, QUEST, walls)
    for seed in 1, 2:
        latchwork.save(loaded.generate(seed), tmp_path / "out" / "level.json")
        level = latchwork.load(tmp_path / "out" / "level.json")
        assert_agrees(loaded, level, tmp_path / "out" / f"level.{ending}")


def test_an_entity_has_the_size_pivot_tile_layer_and_defaults_of_its_definition(tmp_path):
    level = ldtk_kit(tmp_path).generate(1)
    project, entities = written(level, tmp_path / "out" / "level.ldtk")
    on_layer = [
        e for s in project["levels"] for e in judge.layer_named(s, "Things")["entityInstances"]
    ]
    counts = Counter(own["__identifier"] for own in on_layer)
    assert [counts[name] for name in ("Player", "Goal", "Rat", "Ogre")] == [1, 1, 2, 2]
    for ogre in named(entities, "Ogre"):
        assert (ogre["width"], ogre["height"], ogre["__pivot"]) == (16, 24, [0.5, 1])
        assert judge.fields(ogre) == {"life": 3}
    feet = {(own["__worldX"] / SIZE, own["__worldY"] / SIZE) for own in named(entities, "Ogre")}
    assert feet == {(own.x + 0.5, own.y + 1) for own in level.entities if own.name == "ogre"}
    types = Counter(judge.fields(item)["type"] for item in named(entities, "Item"))
    assert types == {"Heart": 3, "Key": 2, "Bow": 1}
    for item in named(entities, "Item"):
        assert item["__tile"] == dungeon.tile_of(judge.fields(item)["type"])
        assert [at % SIZE for at in item["px"]] == [4, 4]


@pytest.mark.parametrize("walls", ["shared", "separate"])
def test_a_lock_that_both_rooms_drew_is_written_once(tmp_path, walls):
    doors = [entity("Door", x, 2, 1, 2, lockedWith="Key") for x in (0, 7)]
    plain = entity("Door", 3, 0, 2), entity("Door", 3, 5, 2)
    keys = "[progression]\nabilities = ['bow']\n[populate]\nmobs = { rat = 1 }"
    loaded = ldtk_kit(tmp_path, keys, walls, *doors, *plain)
    for seed in 1, 2, 3:
        assert_agrees(loaded, loaded.generate(seed), tmp_path / "out" / "level.ldtk")


def test_a_planned_switch_is_a_button_that_refers_to_its_doors(tmp_path):
    level = ldtk_kit(tmp_path, "[progression]\nswitches = 1").generate(1)
    _, entities = written(level, tmp_path / "out" / "level.ldtk")
    [button] = named(entities, "Button")
    doors = {own["iid"] for own in named(entities, "Door")}
    assert {to["entityIid"] for to in judge.fields(button)["targets"]} == doors
    assert len(doors) == sum(door.forward == door.back == "red" for door in level.doors) > 0


def test_drawn_mobs_and_loot_stay_if_the_recipe_places_none(tmp_path):
    level = ldtk_kit(tmp_path, "").generate(1)
    _, entities = written(level, tmp_path / "out" / "level.ldtk")
    markers = Counter(own.name for own in level.entities if own.kind == "marker")
    assert (len(named(entities, "Rat")), len(named(entities, "Item"))) == (
        markers["mob"],
        markers["item"],
    )


def test_a_thing_that_no_entity_can_hold_is_reported_until_it_is_given_a_name(tmp_path):
    keys = "[progression]\nabilities = ['lamp']\n"
    [warning] = ldtk_kit(tmp_path, keys).generate(1).warnings
    assert "the item 'lamp' and a lock for 'lamp'" in warning
    level = ldtk_kit(tmp_path, keys + "[mapping.names]\nHook = 'lamp'").generate(1)
    _, entities = written(level, tmp_path / "out" / "level.ldtk")
    assert not level.warnings
    assert [judge.fields(own)["type"] for own in named(entities, "Item")] == ["Hook"]
    assert {judge.fields(own)["requires"][0] for own in named(entities, "Door")} == {"Hook"}


def test_the_ends_of_a_portal_refer_to_each_other(tmp_path):
    keys = "portals = { teleporter = 1 }\n[legend]\nT = { portal = 'teleporter' }\n"
    dungeon.saved(tmp_path / "rooms.ldtk", Hall=(HALL, entity("Teleporter", 1, 1)))
    level = recipe(tmp_path, keys, rooms=12, include="*.ldtk").generate(1)
    a, b = named(written(level, tmp_path / "out" / "level.ldtk")[1], "Teleporter")
    assert [judge.fields(own)["to"]["entityIid"] for own in (a, b)] == [b["iid"], a["iid"]]
    ends = {(own["__worldX"] // SIZE, own["__worldY"] // SIZE) for own in (a, b)}
    assert ends == set(level.portals[0].tiles)


TILES = """<tile id="4" type="Pickup"><properties><property name="item" value="bow"/></properties>
</tile><tile id="5" type="Ogre"/>"""
TILED_MAPPING = """
[mapping.objects]
Hero = "@"
Flag = "G"
Rat = "m"
Ogre = "m"
Key = { item = "key" }
Heart = { item = "heart" }
KeyDoor = { door = "plain", spends = "key" }
[mapping.properties]
"Gate.opensWith" = "needs"
"""


def tiled_kit(folder):
    members = [{"name": "worth", "type": "int", "value": 5}]
    classes = {"propertyTypes": [{"name": "Heart", "members": members}]}
    (folder / "game.tiled-project").write_text(json.dumps(classes))
    rat = box(1, "Rat", 1, 1, inside=properties(speed=2))
    things = objects(rat, box(2, "Chest", 5, 3), name="actors")
    room(folder / "hall.tmx", CROSS, things, tilesets={1: tileset(folder, inside=TILES)})
    return recipe(folder, TURNING + TILED_MAPPING + QUEST, rooms=12)


@pytest.mark.parametrize("ending", ["tmx", "tmj"])
def test_tiled_objects_read_back_as_the_level(tmp_path, ending):
    loaded = tiled_kit(tmp_path)
    assert not loaded.faults
    for seed in 1, 2, 3:
        assert_agrees(loaded, loaded.generate(seed), tmp_path / "out" / f"level.{ending}")


def test_a_tiled_object_is_modelled_on_one_that_is_drawn_or_a_tile_or_a_class(tmp_path):
    latchwork.save(tiled_kit(tmp_path).generate(1), tmp_path / "out" / "level.tmx")
    layer = ElementTree.parse(tmp_path / "out" / "level.tmx").find("objectgroup[@name='actors']")
    found = Counter(
        (own.get("type"), own.get("gid"), *(each.get("value") for each in own.iter("property")))
        for own in layer
    )
    assert found["Rat", None, "2"] == found["Ogre", "6"] == found["KeyDoor", None] == 2
    assert (found["Pickup", "5", "bow"], found["Heart", None, "5"]) == (1, 3)
    assert found["Gate", None, "bow"] and not found["Chest", None]


def test_the_top_down_sample_has_its_locks_in_the_proof_and_in_the_export(shared, tmp_path):
    samples = shared / "samples" / "ldtk"
    include = str(samples / "Typical_TopDown_example.ldtk")
    keys, top = "[room_defaults]\nmirror = true\n", "walls = 'separate'"
    [warning] = recipe(tmp_path, keys, top, 4, include).generate(1).warnings
    level = recipe(tmp_path, keys + warning.partition("\n\n")[2], top, 4, include).generate(1)
    project, entities = written(level, tmp_path / "level.ldtk")
    schema = json.loads((samples / "JSON_SCHEMA.json").read_text("utf-8"))
    jsonschema.Draft7Validator(schema).validate(project)
    assert latchwork.check(level) and "KeyA" in level.consumable and not level.warnings
    items = sorted(judge.fields(own)["type"] for own in named(entities, "Item"))
    assert items == sorted(own.name for own in level.entities if own.kind == "item")
    assert len(named(entities, "Button")) == len(level.rooms)
    [player] = named(entities, "Player")
    assert (player["__worldX"] // 16, player["__worldY"] // 16) == (level.start.x, level.start.y)
    report = latchwork.check(tmp_path / "level.ldtk", legend=tmp_path / "recipe.toml")
    assert report and "pay one KeyA" in str(report)


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("lost", ["Item", "Button"])
def test_a_saved_project_is_proven_again_from_the_designers_entities(tmp_path, lost, walls):
    keys, path = "[progression]\nabilities = ['bow']\nswitches = 1", tmp_path / "out" / "level.ldtk"
    project, _ = written(ldtk_kit(tmp_path, keys, walls).generate(1), path)
    assert latchwork.check(path, legend=tmp_path / "recipe.toml")
    for sheet in project["levels"]:
        for own in named(judge.entities(sheet), lost):
            own["px"] = [-99, -99]
    path.write_text(json.dumps(project))
    assert not latchwork.check(path, legend=tmp_path / "recipe.toml")


def test_a_saved_project_is_proven_with_our_stairs_if_the_designer_has_none(tmp_path):
    dungeon.saved(tmp_path / "rooms.ldtk", Hall=(HALL,))
    level = recipe(tmp_path, "floors = 2", rooms=8, include="*.ldtk").generate(1)
    assert level.rooms[level.goal.room].floor == 1
    latchwork.save(level, tmp_path / "out" / "level.ldtk")
    assert latchwork.check(tmp_path / "out" / "level.ldtk")


def test_from_the_side_a_tall_mob_has_its_feet_on_its_tile(tmp_path):
    hall = "########\n" + "#......#\n" * 2 + "........\n" * 2 + "########"
    dungeon.saved(tmp_path / "rooms.ldtk", Hall=(hall, entity("Rat", 3, 4)))
    keys = "[movement]\nview = 'side'\n[populate]\nmobs.ogre = 2\n[mapping.objects]\nRat = 'm'"
    level = recipe(tmp_path, keys, include="*.ldtk").generate(1)
    _, entities = written(level, tmp_path / "out" / "level.ldtk")
    feet = {(own["__worldX"] / SIZE, own["__worldY"] / SIZE) for own in named(entities, "Ogre")}
    assert feet == {(own.x + 0.5, own.y + 1) for own in level.entities if own.kind == "mob"}
    assert not named(entities, "Rat") and latchwork.check(tmp_path / "out" / "level.ldtk")
