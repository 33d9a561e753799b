import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import latchwork
from latchwork.art.drawing import ObjectLayer, Property, TileLayer, ValueLayer
from latchwork.art.rendering import draw
from latchwork.errors import BadInput
from latchwork.formats.ldtk import read_ldtk
from tests.formats.ldtk import judge
from tests.formats.ldtk.projects import project, saved, tile

FAULTS = Path(__file__).parents[2] / "faults"


def layers(drawing, type):
    return [layer for layer in drawing.layers if isinstance(layer, type)]


def objects(drawing):
    return [thing for layer in layers(drawing, ObjectLayer) for thing in layer.objects]


def assert_looks_like(drawing, level, defs, folder):
    ours, theirs = np.array(draw(drawing), int), np.array(judge.picture(level, defs, folder), int)
    assert abs(ours - theirs).max() <= 2  # the two round half-clear pixels differently


@pytest.mark.parametrize(
    ("name", "count"),
    [("SeparateLevelFiles", 3), ("Typical_TopDown_example", 3), ("WorldMap_GridVania_layout", 21)],
)
def test_every_sample_is_read_with_its_values_entities_and_pixels(shared, name, count):
    path = shared / "samples" / "ldtk" / f"{name}.ldtk"
    content, drawings = json.loads(path.read_text("utf-8")), read_ldtk(path)
    assert len(drawings) == count
    for drawing, level in zip(drawings, content["levels"], strict=True):
        if level["externalRelPath"]:
            level = json.loads((path.parent / level["externalRelPath"]).read_text("utf-8"))
        (values,) = layers(drawing, ValueLayer)
        assert drawing.name == level["identifier"]
        assert (values.cells == judge.int_grid(judge.layer_named(level, values.name))).all()
        for thing, entity in zip(objects(drawing), judge.entities(level), strict=True):
            across, down = entity["__pivot"]
            assert thing.kind == entity["__identifier"]
            assert [thing.x + across * thing.width, thing.y + down * thing.height] == entity["px"]
            given = {name for name, value in judge.fields(entity).items() if value is not None}
            assert {own.name for own in thing.properties} - {"iid"} == given
        assert_looks_like(drawing, level, content["defs"], path.parent)


def test_fields_become_typed_properties(tmp_path):
    hall, _ = read_ldtk(saved(project(), tmp_path / "rooms.ldtk"))
    pulley, crate = objects(hall)
    assert hall.properties == (Property("mood", "string", "damp"),)
    assert crate.properties == (Property("holds", "string", "Gem", "Loot"),)
    assert pulley.properties == (
        Property("opens", "list", (Property("", "object", crate.id),)),
        Property("patrol", "point", (12, 36)),
        Property("script", "file", str(tmp_path.resolve() / "art" / "pull.lua")),
    )


def test_the_levels_of_every_world_are_read_and_told_apart(tmp_path):
    content = project()
    hall, cross = content["levels"]
    worlds = {"Cave": [hall, cross], "Sky": [hall]}
    content |= {"levels": [], "worlds": [{"identifier": k, "levels": v} for k, v in worlds.items()]}
    drawings = read_ldtk(saved(content, tmp_path / "rooms.ldtk"))
    assert [drawing.name for drawing in drawings] == ["Cave_Hall", "Cross", "Sky_Hall"]


def test_a_level_in_its_own_file_reads_the_same_with_a_bom_and_windows_habits(tmp_path):
    content = project()
    inside = read_ldtk(saved(content, tmp_path / "whole.ldtk"))[0]
    (tmp_path / "rooms").mkdir()
    text = json.dumps(content["levels"][0], indent=1).replace("\n", "\r\n")
    (tmp_path / "rooms" / "Hall.ldtkl").write_bytes(text.encode("utf-8-sig"))
    content["levels"][0] |= {"layerInstances": None, "externalRelPath": "rooms\\Hall.ldtkl"}
    outside = read_ldtk(saved(content, tmp_path / "rooms.ldtk"))[0]
    assert draw(outside) == draw(inside)
    assert objects(outside) == objects(inside)
    assert tmp_path.resolve() / "rooms" / "Hall.ldtkl" in outside.sources


@pytest.mark.parametrize("spread", [1, 7])
def test_stacked_tiles_off_the_grid_keep_their_order(tmp_path, spread):
    content = project()
    random = np.random.default_rng(spread)
    tiles = [tile(n % 8, n % 9, n % 7, [21, 0], n % 4, (1, 0.5)[n % 5 == 0]) for n in range(200)]
    for each in tiles:
        each["px"] = (each["px"] + random.integers(-spread, spread + 1, 2)).tolist()
    content["levels"][0]["layerInstances"][2]["autoLayerTiles"] = tiles
    hall, _ = read_ldtk(saved(content, tmp_path / "rooms.ldtk"))
    assert_looks_like(hall, content["levels"][0], content["defs"], tmp_path)
    assert len({layer.offset for layer in layers(hall, TileLayer)}) <= 25


def test_the_finest_int_grid_sets_the_size_of_a_tile(tmp_path):
    content = project({"Cell": "####\n#..#\n#..#\n####"})
    coarse = {"uid": 9, "identifier": "Zones", "gridSize": 16, "autoRuleGroups": []}
    content["defs"]["layers"].append(content["defs"]["layers"][2] | coarse)
    content["levels"][0]["layerInstances"].append(
        {"__identifier": "Zones", "__type": "IntGrid", "layerDefUid": 9, "__gridSize": 16}
        | {"__cWid": 2, "__cHei": 2, "intGridCsv": [0, 2, 0, 0]}
    )
    (cell,) = read_ldtk(saved(content, tmp_path / "rooms.ldtk"))
    zones, _ = layers(cell, ValueLayer)
    assert zones.cells.tolist() == [[0, 0, 2, 2], [0, 0, 2, 2], [0, 0, 0, 0], [0, 0, 0, 0]]


def test_pictures_of_entities_and_backgrounds_are_kept(tmp_path):
    content = project(rules=[])
    level = content["levels"][0]
    level["bgRelPath"] = "art/sheet.png"
    level["__bgPos"] = {"topLeftPx": [0, 0], "scale": [2, 2], "cropRect": [4, 0, 20, 16]}
    pulley, crate = level["layerInstances"][0]["entityInstances"]
    pulley["__tile"] = {"tilesetUid": 4, "x": 8, "y": 8, "w": 8, "h": 8}
    crate["__tile"] = {"tilesetUid": 4, "x": 0, "y": 0, "w": 16, "h": 8}
    hall, _ = read_ldtk(saved(content, tmp_path / "rooms.ldtk"))
    tiles = [hall.tile(thing.gid) for thing in objects(hall)]
    boxes = [tileset.picture(number)[1] for tileset, number in tiles]
    assert boxes == [(4, 0, 20, 16), (8, 8, 8, 8), (0, 0, 16, 8)]
    assert (objects(hall)[0].width, objects(hall)[0].height) == (40, 32)


WALLS = "levels", 0, "layerInstances", 2


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ((*WALLS, "intGridCsv"), [1, 1], "Hall.Walls: intGridCsv has 2 values for 9×7 cells"),
        ((*WALLS, "layerDefUid"), 77, "Hall.Walls: the project defines no such layer"),
        ((*WALLS, "__tilesetDefUid"), 77, "no tileset with the uid 77"),
        ((*WALLS, "__gridSize"), 0, r"levels\[0\].layerInstances\[2\].__gridSize"),
        ((*WALLS, "autoLayerTiles"), [tile(1, 0, 0, [21, 0])] * 300, "limit of 256"),
        (("levels", 0, "pxWid"), 2**30, "Hall: the level is past the limit"),
        (("levels", 0, "fieldInstances", 0, "__type"), "Point", "Hall.mood: the value is no Point"),
        (("levels", 0, "layerInstances"), None, "neither layers nor a file"),
        (("levels", 1, "identifier"), "Hall", "two levels are called 'Hall'"),
        (("levels", 0, "__bgColor"), "red", r"levels\[0\].__bgColor"),
        (("levels",), [], "no levels"),
        (("flags",), 3, "flags: Expected `array`"),
        (("defs", "layers", 2, "autoRuleGroups", 0, "rules", 0, "size"), 5, "pattern of 9"),
        (("defs", "entities"), [{}], r"defs.entities\[0\]"),
        (("jsonVersion",), "0.9.3", "too old: save the project with LDtk 1.0"),
    ],
)
def test_a_broken_project_is_refused_with_the_place_and_the_cause(tmp_path, key, value, words):
    part = content = project()
    for step in key[:-1]:
        part = part[step]
    part[key[-1]] = value
    with pytest.raises(BadInput, match=f"rooms.ldtk: .*{words}"):
        read_ldtk(saved(content, tmp_path / "rooms.ldtk"))


@pytest.mark.parametrize("text", ["", "[1]", '{"jsonVersion": "1.5', "[" * 100_000], ids=len)
def test_what_is_no_project_is_refused(tmp_path, text):
    (path := tmp_path / "rooms.ldtk").write_text(text)
    with pytest.raises(BadInput, match=r"rooms\.ldtk"):
        read_ldtk(path)


def test_a_missing_level_file_is_named(tmp_path):
    content = project()
    content["levels"][0] |= {"layerInstances": None, "externalRelPath": "rooms/Hall.ldtkl"}
    with pytest.raises(BadInput, match=r"Hall\.ldtkl: cannot be read"):
        read_ldtk(saved(content, tmp_path / "rooms.ldtk"))


@pytest.mark.parametrize("depth", [100, 100_000])
def test_settings_that_are_nested_too_deep_to_write_again_are_refused(tmp_path, depth):
    path = saved(project() | {"customCommands": "DEEP"}, tmp_path / "rooms.ldtk")
    path.write_text(path.read_text().replace('"DEEP"', "[" * depth + "]" * depth))
    with pytest.raises(BadInput, match="nested past the limit"):
        read_ldtk(path)


@pytest.mark.parametrize("spelling", [str, float])
def test_numbers_that_a_script_spelt_otherwise_give_the_same_level(tmp_path, spelling):
    folder = shutil.copytree(FAULTS / "editors/wall-entities", tmp_path / "game")
    expected = latchwork.load(folder / "sealed.toml").generate(1)
    content = json.loads((folder / "b.ldtk").read_text("utf-8"), parse_int=spelling)
    (folder / "b.ldtk").write_text(json.dumps(content), "utf-8")
    level = latchwork.load(folder / "sealed.toml").generate(1)
    assert (level.tiles.tolist(), level.entities) == (expected.tiles.tolist(), expected.entities)
    latchwork.save(level, tmp_path / "level.ldtk")
    assert len(read_ldtk(tmp_path / "level.ldtk")) == len(level.rooms)
