"""How games say what is wall, and how messages name what the designer drew."""

import json
from pathlib import Path

import pytest

import latchwork
from latchwork.errors import BadInput
from tests.formats.ldtk.projects import project, saved
from tests.tiled_files import CROSS, box, layer, objects, read_as, recipe, room, tileset

FAULTS = Path(__file__).parents[1] / "faults" / "editors"
ROW = "_______\n_______\n_abcde_\n_______\n_______"
LDTK_ROOM = "###.###\n#.....#\n.C,~...\n#.....#\n###.###"
ROCK_TYPE = {"name": "Rock", "properties": [{"name": "solid", "type": "bool", "value": True}]}
ROCK_XML = """<objecttypes><objecttype name="Rock" color="#ad7fa8"><property name="mass"
type="float"/><property name="solid" type="bool" default="true"/></objecttype></objecttypes>"""


def with_ids(folder, mapping):
    props = layer("Props", ROW, gids=dict(zip("abcde", (2, 3, 6, 7, 13), strict=True)))
    room(folder / "room.tmx", CROSS, props, tilesets={1: tileset(folder, count=16)})
    return recipe(folder, f"[mapping.tiles]\n{mapping}")


def ldtk(folder, content, keys=""):
    saved(content, folder / "rooms.ldtk")
    return recipe(folder, keys, include="*.ldtk")


def refusal(folder, keys="", **options):
    with pytest.raises(BadInput) as caught:
        recipe(folder, keys, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    ("mapping", "read"),
    [
        ('"stone:2-5" = "#"', ".##.."),
        ('"Stone: 2 - 2, 6..12" = "#"', ".#.##"),
        ('"stone:2-12" = "#"\n"stone:5-6" = "."\n"stone:6" = "#"', ".#.##"),
        ('"stone:1-2" = "."\n"stone:12" = "#"', "....#"),
    ],
)
def test_a_range_names_its_tiles_and_a_narrower_key_counts_first(tmp_path, mapping, read):
    loaded = with_ids(tmp_path, mapping)
    assert read_as(loaded)[2][1:-1] == read
    assert not [fault for fault in loaded.faults if "mapping" in (fault.key or "")]


def test_a_range_that_holds_no_tile_or_runs_backward_is_pointed_out(tmp_path):
    assert with_ids(tmp_path, '"stone:20-30" = "#"').faults[0].key == "mapping.tiles.stone:20-30"
    with pytest.raises(BadInput, match="a range goes upward, as in 2-5"):
        with_ids(tmp_path, '"stone:5-2" = "#"')


@pytest.mark.parametrize("key", ["1-2", "Walls:1,2"])
def test_intgrid_values_have_ranges_too(tmp_path, key):
    loaded = ldtk(tmp_path, project({"room": LDTK_ROOM}), f'[mapping.values]\n"{key}" = "#"')
    assert read_as(loaded)[2] == "+..#..+"


@pytest.mark.parametrize("file", ["objecttypes.xml", "data/types.xml", "data/types.json"])
def test_object_types_give_defaults_as_classes_do(tmp_path, file):
    room(tmp_path / "maps" / "room.tmx", CROSS, objects(box(1, "Rock", 3, 2)))
    (tmp_path / "data").mkdir()
    (tmp_path / file).write_text(json.dumps([ROCK_TYPE]) if "json" in file else ROCK_XML)
    if "data" in file:
        (tmp_path / "game.tiled-project").write_text(json.dumps({"objectTypesFile": file}))
    loaded = recipe(tmp_path, include="maps/*.tmx")
    assert read_as(loaded)[2] == "+..#..+"
    assert str(tmp_path / file) in loaded.origin.files()
    (tmp_path / file).write_text("<[")
    assert refusal(tmp_path, include="maps/*.tmx").startswith(f"{file}: ")


def test_ldtks_tags_and_groups_are_names(tmp_path):
    content = project({"room": LDTK_ROOM})
    grid, [sheet] = content["defs"]["layers"][2], content["defs"]["tilesets"]
    content["levels"][0]["layerInstances"][0]["entityInstances"][0]["__tags"] = ["big", "enemy"]
    sheet["enumTags"] = [{"enumValueId": "Solid", "tileIds": [7]}]
    grid["intGridValuesGroups"] = [{"uid": 1, "identifier": "Hazards", "color": None}]
    grid["intGridValues"][1] |= {"identifier": "goo", "groupUid": 1}
    loaded = ldtk(tmp_path, content)
    row, legend = read_as(loaded)[2], loaded.stages[0].settings.legend
    assert row[:3] == "+m#"
    assert legend[row[3]].deadly
    assert read_as(ldtk(tmp_path, content, "[mapping.objects]\nbig = '$'"))[2][1] == "$"


@pytest.mark.parametrize("ending", ["tmx", "json", "tscn"])
def test_files_of_one_name_take_their_folders_names(tmp_path, ending):
    keys = {"room.small_1.min": 1, "room.big_1.min": 1}
    level = latchwork.load(FAULTS / "same-file-name" / "r.toml").overridden(keys).generate(1)
    assert {placed.template for placed in level.rooms} == {"small_1", "big_1"}
    latchwork.save(level, tmp_path / f"level.{ending}")


def test_levels_of_one_name_take_their_projects_names(tmp_path):
    saved(project({"Level_0": CROSS, "Own": CROSS}), tmp_path / "caves.ldtk")
    loaded = ldtk(tmp_path, project({"Level_0": LDTK_ROOM}), "[room.caves_Level_0]\nmin = 1")
    names = [template.name for template in loaded.stages[0].kit.templates]
    assert names == ["Own", "caves_Level_0", "rooms_Level_0"]
    latchwork.save(loaded.generate(1), tmp_path / "out" / "level.ldtk")


def test_paths_are_given_from_the_recipe(tmp_path):
    room(tmp_path / "maps" / "room.tmx", CROSS, objects(box(1, "door", 3, 2)))
    (tmp_path / "maps" / "stone.png").unlink()
    (tmp_path / "recipes").mkdir()
    report = latchwork.check(recipe(tmp_path / "recipes", include="../maps/*.tmx"))
    assert [fault.file for fault in report.faults] == ["../maps/room.tmx", "../maps/stone.png"]
    (tmp_path / "maps" / "stone.tsx").unlink()
    message = refusal(tmp_path, include="maps/*.tmx")
    assert message == "maps/room.tmx: its tileset maps/stone.tsx is missing"


def test_an_entity_is_named_by_its_place_since_ldtk_shows_no_number(tmp_path):
    content = project({"room": "###.###\n#.....#\n...C...\n#.....#\n###.###"})
    [fault] = ldtk(tmp_path, content, "[mapping.objects]\nCrate = 'door'").faults
    assert fault.message.startswith("the entity 'Crate' (at 3, 2) is not on")


def test_a_drawing_has_a_key_for_the_letters_that_we_chose(tmp_path):
    text = "###.###\n#.....#\n...~###\n#...#.#\n###.###"
    room(tmp_path / "room.tmx", text)
    assert "À is lava" in str(recipe(tmp_path).faults[0])
    assert "À is lava" in str(latchwork.check(recipe(tmp_path, rooms=2)))
    ends = objects(box(1, "start", 1, 1), box(2, "goal", 3, 1))
    barred = room(tmp_path / "map.tmx", "#####\n#.~.#\n#.~.#\n#####", ends)
    assert "À is lava" in str(latchwork.check(barred))
