import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

import latchwork
from latchwork.errors import BadInput
from latchwork.formats.editor_checks import read_editor_file
from latchwork.formats.tiled.reading import read_tiled
from latchwork.recipe.settings import Settings
from tests.tiled_files import CROSS, box, layer, objects, properties, recipe, room

HOSTILE = "<a b='c'>&\"]]>"


@pytest.fixture
def level(tmp_path):
    room(tmp_path / "game" / "room.tmx", CROSS, properties(music="calm", name="Cross"))
    room(tmp_path / "game" / "spare.tmx", CROSS, properties(role="unasked"))
    return recipe(tmp_path / "game").generate(1)


def test_a_saved_level_finds_its_art_after_the_project_has_moved(level, tmp_path):
    latchwork.save(level, tmp_path / "game" / "levels" / "1.json")
    latchwork.save(level, tmp_path / "game" / "levels" / "1.tmx")
    assert latchwork.load(tmp_path / "game" / "levels" / "1.json") == level
    folder = shutil.move(tmp_path / "game", tmp_path / "moved") / "levels"
    assert str(tmp_path) not in (folder / "1.json").read_text() + (folder / "1.tmx").read_text()
    latchwork.save(latchwork.load(folder / "1.json"), folder / "again.tmx")
    assert (folder / "again.tmx").read_bytes() == (folder / "1.tmx").read_bytes()
    assert all(path.is_file() for path in read_tiled(folder / "1.tmx").sources)


def test_paths_hold_from_a_folder_that_is_a_link(level, tmp_path):
    (tmp_path / "a" / "b" / "c").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "a" / "b" / "c")
    latchwork.save(level, tmp_path / "link" / "1.tmx")
    links = ElementTree.parse(tmp_path / "link" / "1.tmx").iterfind("tileset")
    assert [(tmp_path / "link" / link.get("source")).is_file() for link in links] == [True, True]


@pytest.mark.parametrize("name", ["room.tmx", "spare.tmx", "stone.png"])
def test_a_source_file_is_never_overwritten(level, tmp_path, command, name):
    path = tmp_path / "game" / name
    before = path.read_bytes()
    with pytest.raises(BadInput, match="not overwritten"):
        latchwork.save(level, path)
    assert command("generate", path.with_name("recipe.toml"), "--seed", 1, "-o", path)[0] == 2
    assert path.read_bytes() == before


def test_a_level_that_was_read_back_never_overwrites_its_sources_either(level, tmp_path):
    latchwork.save(level, tmp_path / "1.json")
    with pytest.raises(BadInput, match="not overwritten"):
        latchwork.save(latchwork.load(tmp_path / "1.json"), tmp_path / "game" / "stone.png")


def test_a_room_that_has_changed_since_is_not_drawn_over_the_old_proof(level, tmp_path):
    latchwork.save(level, tmp_path / "1.tmx")
    room(tmp_path / "game" / "room.tmx", CROSS.replace("#.....#", "#.###.#", 1))
    with pytest.raises(BadInput, match=r"room\.tmx: the room 'room' has changed"):
        latchwork.save(level, tmp_path / "2.tmx")
    assert not (tmp_path / "2.tmx").exists()


def test_a_maps_own_properties_go_onto_its_room(level, tmp_path):
    latchwork.save(level, tmp_path / "1.tmj")
    layers = {each["name"]: each for each in json.loads((tmp_path / "1.tmj").read_text())["layers"]}
    said = {each["name"]: each["value"] for each in layers["rooms"]["objects"][0]["properties"]}
    assert (said["music"], said["map.name"], said["role"]) == ("calm", "Cross", "start")


def test_our_layers_are_renamed_if_the_designer_uses_their_names(tmp_path):
    room(tmp_path / "room.tmx", CROSS, objects(box(1, "rug", 1, 1), name="entities"))
    latchwork.save(recipe(tmp_path).generate(1), tmp_path / "out" / "1.tmx")
    names = [each.name for each in read_tiled(tmp_path / "out" / "1.tmx").layers]
    assert names == [
        "Tiles",
        "Walls",
        "entities",
        "terrain",
        "rooms",
        "doors",
        "latchwork entities",
    ]


def test_names_stay_text_and_what_xml_cannot_hold_is_refused(level, tmp_path):
    latchwork.save(replace(level, seed=HOSTILE), tmp_path / "1.tmx")
    assert ElementTree.parse(tmp_path / "1.tmx").find("*/*[@name='seed']").get("value") == HOSTILE
    with pytest.raises(BadInput, match="XML cannot hold"):
        latchwork.save(replace(level, seed="bell\a"), tmp_path / "2.tmx")


@pytest.mark.parametrize("ending", ["tmx", "tmj"])
def test_an_exported_level_reads_back_with_its_terrain_locks_and_items(tmp_path, ending):
    level = latchwork.load("crypt", overrides={"progression.abilities": ["bow"]}).generate(1)
    latchwork.save(level, tmp_path / f"1.{ending}")
    [scene] = read_editor_file(tmp_path / f"1.{ending}", Settings()).exported
    assert np.array_equal(
        np.array([level.terrain.index(t) for t in scene.terrain])[scene.tiles], level.tiles
    )
    assert [
        (set(g.tiles), g.facing, str(g.forward), str(g.back), g.key_cost and g.key_cost.spends)
        for g in scene.doors
    ] == [(set(d.tiles), d.facing, d.forward, d.back, d.spends) for d in level.doors]
    assert scene.items == {(e.x, e.y): e.name for e in level.entities if e.kind == "item"}
    assert "bow" in scene.items.values()
    assert scene.start == (level.start.x, level.start.y)


def test_a_map_with_a_start_and_a_goal_is_checked_whole_and_any_other_as_a_room(tmp_path):
    text = "#####\n#.~.#\n#####"
    ends = objects(box(1, "Player", 1, 1), box(2, "Exit", 3, 1))
    [whole] = read_editor_file(room(tmp_path / "map.tmx", text, ends), Settings()).maps
    assert whole.text[:8] + whole.text[9:] == "#####\n#@G#\n#####"
    assert whole.settings.legend[whole.text[8]].deadly
    split = CROSS.replace("#.....#", "#######")
    found = read_editor_file(
        room(tmp_path / "room.tmx", split, layers=[layer("Walls", split, "#")]), Settings()
    )
    assert (found.maps, found.rooms) == ([], ["room"])
    assert any("since it leads into a wall" in fault.message for fault in found.faults)


def test_a_png_shows_the_designers_pixels(level, tmp_path):
    latchwork.save(level, tmp_path / "1.png")
    with (
        Image.open(tmp_path / "game" / "stone.png") as sheet,
        Image.open(tmp_path / "1.png") as png,
    ):
        wall = set(map(tuple, np.array(sheet)[:, :8].reshape(-1, 3).tolist()))
        assert wall <= {colour for _, colour in png.getcolors(1 << 24)}


def test_a_layer_that_lies_far_off_is_left_out_of_the_picture(tmp_path):
    far = layer("Far", CROSS, attributes='offsetx="1e9"')
    group = f'<group offsetx="1e9"><group offsetx="1e9">{far}</group></group>'
    pictures = []
    for more in "", group:
        room(tmp_path / "room.tmx", CROSS, more)
        latchwork.save(recipe(tmp_path).generate(1), tmp_path / "level.png")
        pictures.append((tmp_path / "level.png").read_bytes())
    assert pictures[0] == pictures[1]


GATES = {
    "r": {"terrain": "rock", "needs": "bomb", "firm": True},
    "w": {"terrain": "water", "needs": "fins"},
}


def gated_level():
    hall = {"map": "#######\n#..rw.#\n+.....+\n#######"}
    keys = {"legend": GATES, "has": ["bomb", "fins"], "grow": {"core_rooms": 2}}
    return latchwork.Recipe(room={"hall": hall}, **keys).generate(1)


def firmness(path):
    [scene] = read_editor_file(path, Settings()).exported
    return {kind.name: kind.firm for kind in scene.terrain if kind.needs}


def test_firm_terrain_is_firm_in_every_editors_format(tmp_path):
    for ending in "tmx", "tmj", "ldtk", "tscn":
        latchwork.save(gated_level(), tmp_path / f"1.{ending}")
    wanted = {"rock": True, "water": False}
    assert firmness(tmp_path / "1.tmx") == firmness(tmp_path / "1.tmj") == wanted
    docs = (
        own.get("doc") for own in json.loads((tmp_path / "1.ldtk").read_text())["defs"]["layers"]
    )
    [terrain] = map(json.loads, filter(None, docs))
    assert [kind["name"] for kind in terrain if kind.get("firm")] == ["rock"]
    scene = (tmp_path / "1.tscn").read_text()
    assert 'custom_data_layer_7/name = "firm"' in scene
    assert scene.count("custom_data_7 = true") == 1


@pytest.mark.parametrize(("release", "firm"), [("0.1.0", True), ("0.2.0", False)])
def test_gated_terrain_with_no_flag_is_firm_only_from_the_first_release(tmp_path, release, firm):
    latchwork.save(gated_level(), tmp_path / "1.tmj")
    written = json.loads((tmp_path / "1.tmj").read_text())
    for tile in written["tilesets"][0]["tiles"]:
        tile["properties"] = [own for own in tile.get("properties", ()) if own["name"] != "firm"]
    written["properties"][0]["value"] = f"latchwork {release}"
    (tmp_path / "1.tmj").write_text(json.dumps(written))
    assert firmness(tmp_path / "1.tmj") == {"rock": firm, "water": firm}


def test_check_sees_a_wall_that_was_painted_into_the_art(level, tmp_path):
    latchwork.save(level, path := tmp_path / "1.tmj")
    assert latchwork.check(path).sound
    written = json.loads(path.read_text())
    [walls] = (each for each in written["layers"] if each["name"] == "Walls")
    for x, y in (tile for door in level.doors for tile in door.tiles):
        walls["data"][y * level.width + x] = 1
    path.write_text(json.dumps(written))
    report = latchwork.check(path)
    assert report.finishable is False
    assert "the art has wall at" in report.faults[0].message


def test_art_that_was_not_edited_needs_no_mapping_to_be_checked(tmp_path):
    beams = layer("Blocks", CROSS, ".")
    room(tmp_path / "room.tmx", CROSS, beams, objects(box(1, "wall", 1.01, 1), box(2, "a", 2.5, 1)))
    keys = "[mapping.layers]\nBlocks = 'ignore'\n[room_defaults]\nturn = true"
    for ending in "tmx", "tmj":
        latchwork.save(recipe(tmp_path, keys).generate(1), tmp_path / "out" / f"1.{ending}")
        assert latchwork.check(tmp_path / "out" / f"1.{ending}").sound


def test_a_file_property_leads_to_its_file_from_where_the_level_is_saved(tmp_path):
    script = '<properties><property name="script" type="file" value="lua/a.lua"/></properties>'
    room(tmp_path / "room.tmx", CROSS, objects(box(1, "sign", 2, 1, inside=script)))
    latchwork.save(recipe(tmp_path).generate(1), tmp_path / "out" / "level.tmx")
    assert 'type="file" value="../lua/a.lua"' in (tmp_path / "out" / "level.tmx").read_text("utf-8")
