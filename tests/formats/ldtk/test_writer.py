import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from msgspec import structs
from PIL import Image

import latchwork
from latchwork.art.rendering import draw
from latchwork.errors import BadInput
from latchwork.formats.level_art import level_art
from latchwork.geometry import Transform
from latchwork.movement.terrain import WALL
from tests.formats.ldtk import judge
from tests.formats.ldtk.judge import entities, fields, int_grid, layer_named
from tests.formats.ldtk.levels import GROW, crypt, recipe, sample, written
from tests.formats.ldtk.projects import CROSS, HALL, RULES, SIZE, definitions, project, saved, tile

TURNING = "room_defaults = { turn = true, mirror = true }"
CORRIDOR = "room.passage = { map = '''\n##+##\n+...+\n##+##''', min = 2 }"
WITH_MARGIN = """
    .......
    .##.##.
    .#...#.
    .......
    .#...#.
    .##.##.
    .......
"""
WITHOUT_DECOR = {"Hall": HALL.replace(",", "."), "Cross": CROSS.replace(",", ".")}


def as_of_version_one():
    """A project with few of today's keys, and with the old forms of rules and of enum fields."""
    rules = [
        {k: v for k, v in own.items() if k != "tileRectsIds"} | {"tileIds": [1]} for own in RULES
    ]
    defs = json.loads(json.dumps(definitions(rules)))
    defs["entities"][1]["fieldDefs"][0]["type"] = {"id": "F_Enum", "params": [40]}
    return {"jsonVersion": "1.1.3", "defs": defs, "levels": project()["levels"]}


def two_projects(folder):
    other = project({"Vault": CROSS})
    other["defs"]["tilesets"][0]["relPath"] = "../more/art/sheet.png"
    saved(other, folder / "more" / "other.ldtk", shade=99)
    return recipe(folder, "room.Vault.min = 2", text=GROW.replace('"*.ldtk"', '"**/*.ldtk"'))


KINDS = {
    "text": lambda folder: crypt(),
    "drawn": lambda folder: recipe(folder, "room_defaults.mirror = true").generate(1),
    "shared walls": lambda folder: recipe(folder, text=GROW.replace("separate", "shared")).generate(
        1
    ),
    "turned": lambda folder: recipe(folder, TURNING, project(WITHOUT_DECOR)).generate(2),
    "cut": lambda folder: recipe(folder, 'room_defaults.doors = "anywhere"').generate(1),
    "margin": lambda folder: recipe(folder, "", project({"Cell": WITH_MARGIN})).generate(3),
    "old": lambda folder: recipe(folder, content=as_of_version_one()).generate(1),
    "mixed": lambda folder: recipe(folder, CORRIDOR).generate(1),
    "two projects": lambda folder: two_projects(folder).generate(1),
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """For each kind of level: the level, its project's JSON, and where that lies."""
    made = {}
    for kind, make in KINDS.items():
        folder = tmp_path_factory.mktemp("ldtk")
        level, path = make(folder), folder / "far" / "away" / "level.ldtk"
        made[kind] = level, written(level, path), path
    return made


def under(level, sheet, size):
    x, y, width, height = (sheet[key] // size for key in ("worldX", "worldY", "pxWid", "pxHei"))
    return level.tiles[y : y + height, x : x + width]


def stitched(content, folder, size):
    canvas = Image.new("RGBA", size)
    for sheet in content["levels"]:
        picture = judge.picture(sheet | {"__bgColor": "#00000000"}, content["defs"], folder)
        canvas.alpha_composite(picture, (sheet["worldX"], sheet["worldY"]))
    return np.array(canvas, int)


@pytest.mark.parametrize("kind", KINDS)
def test_a_project_holds_together_wherever_it_is_put(outputs, kind):
    level, content, path = outputs[kind]
    assert judge.faults(content, path.parent) == []
    assert len(content["levels"]) == len(level.rooms)


@pytest.mark.parametrize("kind", ["text", "turned", "old", "mixed", "two projects"])
def test_a_project_meets_the_schema(shared, outputs, kind):
    schema = json.loads((shared / "samples" / "ldtk" / "JSON_SCHEMA.json").read_text("utf-8"))
    content = outputs[kind][1]
    jsonschema.Draft7Validator(schema).validate(content | {"levels": content["levels"][:7]})


@pytest.fixture(scope="module")
def excalibur(pytestconfig):
    """A folder with Excalibur's LDtk plugin, installed from npm and kept in pytest's cache."""
    folder, ours = pytestconfig.cache.mkdir("excalibur"), Path(__file__).with_name("excalibur")
    shutil.copytree(ours, folder, dirs_exist_ok=True)
    options = [
        "--prefer-offline",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--no-package-lock",
    ]
    try:
        command = [shutil.which("npm") or "npm", "install", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    except (OSError, subprocess.SubprocessError) as error:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"Excalibur's parser could not be installed with npm: {error}")
    return folder


def test_excaliburs_parser_loads_every_kind_of_project(outputs, excalibur, tmp_path):
    broken = tmp_path / "broken.ldtk"
    broken.write_text(json.dumps(outputs["drawn"][1] | {"worldLayout": "Round"}))
    paths = [path for _, _, path in outputs.values()]
    printed = subprocess.check_output(["node", "load.cjs", *paths, broken], cwd=excalibur)
    *loaded, refused = json.loads(printed.splitlines()[-1])
    assert "worldLayout" in refused["error"]
    assert loaded == [
        {"levels": len(level.rooms), "entities": sum(len(entities(s)) for s in content["levels"])}
        for level, content, _ in outputs.values()
    ]


@pytest.mark.parametrize("kind", ["drawn", "shared walls", "turned", "cut", "mixed"])
def test_walls_and_baked_tiles_are_right_where_doors_were_sealed_or_cut(outputs, kind):
    level, content, _ = outputs[kind]
    drawn = {s["identifier"]: int_grid(layer_named(s, "Walls")) for s in project()["levels"]}
    changed = 0
    for room, sheet in zip(level.rooms, content["levels"], strict=True):
        values = int_grid(layer_named(sheet, "Walls"))
        assert ((values == 1) == (under(level, sheet, SIZE) == WALL)).all()
        assert list(judge.stale_tiles(sheet, content["defs"])) == []
        if room.template in drawn:
            changed += (
                values != Transform(room.mirror, room.turn).grid(drawn[room.template])
            ).sum()
    assert changed


@pytest.mark.parametrize("kind", ["text", "drawn", "turned", "cut", "margin", "two projects"])
def test_a_project_looks_as_the_level_does_in_other_formats(outputs, kind):
    level, content, path = outputs[kind]
    expected = draw(structs.replace(level_art(level), background=None))
    difference = abs(stitched(content, path.parent, expected.size) - np.array(expected))
    by_tile = difference.reshape(level.height, -1, level.width, expected.width // level.width * 4)
    assert by_tile.max(axis=(1, 3))[level.tiles > 0].max() <= 2


def test_text_rooms_carry_their_terrain_and_no_piece_of_another_room(outputs):
    level, content, _ = outputs["text"]
    whole, owners = np.zeros_like(level.tiles), np.zeros_like(level.tiles)
    for sheet in content["levels"]:
        values = int_grid(layer_named(sheet, "Terrain"))
        under(structs.replace(level, tiles=whole), sheet, 16)[values > 0] = values[values > 0]
        under(structs.replace(level, tiles=owners), sheet, 16)[values > WALL] += 1
    assert (whole == level.tiles).all()
    assert set(zip(*np.nonzero(owners.T > 1), strict=True)) == {
        t for d in level.doors for t in d.tiles
    }
    terrain = json.loads(content["defs"]["layers"][-1]["doc"])
    assert [own["name"] for own in terrain] == [own.name for own in level.terrain]


def test_rooms_doors_and_entities_are_all_there(outputs):
    level, content, _ = outputs["text"]
    sheets = content["levels"]
    assert [(fields(s)["template"], fields(s)["role"]) for s in sheets] == [
        (room.template, room.role) for room in level.rooms
    ]
    things = [e for sheet in sheets for e in entities(sheet) if e["__identifier"] != "Door"]
    assert sorted(
        (e["__identifier"].lower(), fields(e)["name"], e["__worldX"] // 16, e["__worldY"] // 16)
        for e in things
    ) == sorted((e.kind, e.name, e.x, e.y) for e in level.entities)
    assert any(door.spends for door in level.doors) and any(
        d.forward != d.back for d in level.doors
    )
    for door in level.doors:
        here, there = (
            next(e for e in entities(sheets[room]) if fields(e).get("id") == door.id)
            for room in door.rooms
        )
        rules = [
            [fields(e)[key] for key in ("facing", "forward", "back", "spends")]
            for e in (here, there)
        ]
        assert rules[0] == [door.facing, door.forward, door.back, door.spends]
        assert rules[1] == [door.facing.opposite, door.back, door.forward, door.spends]
        assert fields(here)["other"]["entityIid"] == there["iid"]
        assert (here["__worldX"] // 16, here["__worldY"] // 16) == min(door.tiles)
        beside = {"levelIid": sheets[door.rooms[1]]["iid"], "dir": door.facing[0]}
        assert beside in sheets[door.rooms[0]]["__neighbours"]


def test_the_designers_entities_turn_with_their_room_and_keep_their_fields(outputs):
    level, content, path = outputs["turned"]
    halls = [
        pair
        for pair in zip(level.rooms, content["levels"], strict=True)
        if pair[0].template == "Hall"
    ]
    assert len({(room.mirror, room.turn) for room, _ in halls}) > 2
    for room, sheet in halls:
        pulley, crate = layer_named(sheet, "Things")["entityInstances"][:2]
        moved = [Transform(room.mirror, room.turn).point(at, 9, 7) for at in ((2, 2), (1, 4))]
        assert [tuple(pulley["__grid"]), tuple(fields(pulley)["patrol"].values())] == moved
        assert [target["entityIid"] for target in fields(pulley)["opens"]] == [crate["iid"]]
        assert (path.parent / fields(pulley)["script"]).is_file()
        assert (fields(crate)["holds"], fields(sheet)["mood"]) == ("Gem", "damp")


@pytest.mark.parametrize("placed", [True, False])
def test_a_reference_to_another_room_follows_it_or_is_emptied(tmp_path, placed):
    content = project({"Hall": HALL, "Cross": CROSS, "Spare": CROSS})
    opens = layer_named(content["levels"][0], "Things")["entityInstances"][0]["fieldInstances"][0]
    opens["__value"] = [{"entityIid": "Spare/2,2", "levelIid": "Spare"}]
    extra = f"room.Hall.min = 1\nroom.Spare = {{ weight = {placed:d}, min = {placed:d} }}"
    output = written(recipe(tmp_path, extra, content).generate(1), tmp_path / "out" / "level.ldtk")
    rooms = {sheet["iid"]: fields(sheet)["latchwork_template"] for sheet in output["levels"]}
    pulley = next(e for s in output["levels"] for e in entities(s) if e["__identifier"] == "Pulley")
    assert [rooms[target["levelIid"]] for target in fields(pulley)["opens"]] == ["Spare"] * placed
    assert judge.faults(output, tmp_path / "out") == []


def test_the_designers_own_art_for_a_sealed_door_shows_only_there(tmp_path):
    content = project({"Cross": CROSS.replace(",", ".")})
    content["defs"]["layers"][1]["identifier"] = "Sealed"
    layer = layer_named(content["levels"][0], "Decor")
    gaps = [(3, 0), (0, 3), (6, 3), (3, 5)]
    layer |= {"__identifier": "Sealed", "visible": False}
    layer["gridTiles"] = [tile(7, x, y, [y * 7 + x]) for x, y in gaps]
    level = recipe(tmp_path, content=content).generate(1)
    for sheet in written(level, tmp_path / "out" / "level.ldtk")["levels"]:
        sealed = [[x * SIZE, y * SIZE] for x, y in gaps if under(level, sheet, SIZE)[y, x] == WALL]
        layer = layer_named(sheet, "Sealed")
        assert ([own["px"] for own in layer["gridTiles"]], layer["visible"]) == (sealed, True)


def test_an_entity_stops_short_of_a_sealed_door(tmp_path):
    content = project({"Cross": CROSS})
    layer_named(content["levels"][0], "Things")["entityInstances"][0] |= {
        "px": [24, 0],
        "height": 24,
    }
    level = recipe(tmp_path, content=content).generate(1)
    found = {
        (under(level, sheet, SIZE)[0, 3] == WALL, crate["px"][1], crate["height"])
        for sheet in written(level, tmp_path / "out" / "level.ldtk")["levels"]
        for crate in layer_named(sheet, "Things")["entityInstances"]
        if crate["__identifier"] == "Crate"
    }
    assert found == {(False, 0, 24), (True, 8, 16)}


@pytest.mark.parametrize("drawn", [False, True])
def test_the_wall_around_an_arena_is_kept(tmp_path, drawn):
    block = "#...#\n.....\n.@.@.\n.....\n#...#"
    rooms = 'include = ["*.ldtk"]' if drawn else f"room.Block.map = '''\n{block}'''"
    text = f'{rooms}\narena.blocks = [2, 2]\nroom.Block.role = "fallback"'
    level = recipe(tmp_path, content=project({"Block": block}), text=text).generate(1)
    content = written(level, tmp_path / "out" / "level.ldtk")
    walls = np.zeros_like(level.tiles)
    for sheet in content["levels"]:
        values = int_grid(layer_named(sheet, "Walls" if drawn else "Terrain"))
        under(structs.replace(level, tiles=walls), sheet, SIZE if drawn else 16)[:] = values == 1
    assert (walls == (level.tiles == WALL)).all()
    assert judge.faults(content, tmp_path / "out") == []


def test_a_quarter_turn_of_hand_laid_tiles_is_refused_and_nothing_is_written(tmp_path):
    level = recipe(tmp_path, TURNING).generate(2)
    with pytest.raises(BadInput, match=r"room\.\w+: LDtk cannot turn the hand-laid tiles of Decor"):
        latchwork.save(level, tmp_path / "out" / "level.ldtk")
    assert not (tmp_path / "out").exists()


def test_tiled_rooms_are_refused_with_the_reason(tmp_path):
    cells = "1,1,0,1,1,\n1,0,0,0,1,\n0,0,0,0,0,\n1,0,0,0,1,\n1,1,0,1,1"
    (tmp_path / "cell.tmx").write_text(
        '<map orientation="orthogonal" width="5" height="5" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" name="sheet" tilewidth="8" tileheight="8">'
        '<image source="art/sheet.png" width="32" height="16"/></tileset>'
        f'<layer name="walls" width="5" height="5"><data encoding="csv">{cells}</data></layer>'
        "</map>"
    )
    level = recipe(tmp_path, text=GROW.replace("*.ldtk", "cell.tmx")).generate(1)
    with pytest.raises(BadInput, match=r"room\.cell: a room drawn in Tiled .* as \.tmx"):
        latchwork.save(level, tmp_path / "level.ldtk")


def test_the_source_project_is_never_overwritten(tmp_path):
    level, before = recipe(tmp_path).generate(1), (tmp_path / "rooms.ldtk").read_bytes()
    with pytest.raises(BadInput, match="not overwritten"):
        latchwork.save(level, tmp_path / "rooms.ldtk")
    assert (tmp_path / "rooms.ldtk").read_bytes() == before


def test_a_seed_gives_the_same_bytes_again_and_another_seed_other_iids(tmp_path):
    made, out = recipe(tmp_path), tmp_path / "out"
    latchwork.save(made.generate(1), out / "level.json")
    levels = made.generate(1), latchwork.load(out / "level.json"), made.generate(2)
    first, again, other = (written(level, out / "level.ldtk") for level in levels)
    assert first == again
    assert not {s["iid"] for s in first["levels"]} & {s["iid"] for s in other["levels"]}


def test_any_name_becomes_an_identifier_and_survives_as_a_field(tmp_path):
    names = ['9 "lives"\n</a>', "日本語"]
    rooms = [structs.replace(room, template=names[room.id % 2]) for room in crypt().rooms]
    content = written(structs.replace(crypt(), rooms=tuple(rooms)), tmp_path / "level.ldtk")
    assert judge.faults(content, tmp_path) == []
    assert [fields(sheet)["template"] for sheet in content["levels"][:2]] == names


def test_the_top_down_samples_rooms_need_no_mapping_and_keep_their_gates(shared, tmp_path):
    text = (
        'include = [{path}]\nwalls = "separate"\ngrow.core_rooms = 3\nroom_defaults.mirror = true'
    )
    level = sample(shared, tmp_path, "Typical_TopDown_example", text).generate(1)
    content = written(level, tmp_path / "level.ldtk")
    assert judge.faults(content, tmp_path) == []
    for sheet in content["levels"]:
        own = layer_named(sheet, "Entities")["entityInstances"]
        (button,) = (entity for entity in own if entity["__identifier"] == "Button")
        assert {to["entityIid"] for to in fields(button)["targets"]} & {e["iid"] for e in own}


def test_gridvanias_rooms_make_a_proven_level_whose_tiles_obey_its_rules(shared, tmp_path):
    level = sample(shared, tmp_path).generate(1)
    content = written(level, tmp_path / "level.ldtk")
    source = json.loads(Path(level.art.rooms[level.rooms[0].template].file).read_text("utf-8"))
    assert latchwork.check(level)
    assert judge.faults(content, tmp_path) == []
    assert content["defs"]["layers"][1:] == source["defs"]["layers"]
    for sheet in content["levels"]:
        walls = under(level, sheet, 16) == WALL
        assert (int_grid(layer_named(sheet, "Collisions"))[walls] == 1).all()
        assert list(judge.stale_tiles(sheet, content["defs"])) == []


def test_a_door_that_lies_outside_one_of_its_rooms_is_still_written(tmp_path):
    level = latchwork.load("crypt").generate(1)
    far = structs.replace(level.doors[0], rooms=(level.doors[0].rooms[0], len(level.rooms) - 1))
    latchwork.save(structs.replace(level, doors=(far,)), tmp_path / "level.ldtk")
    rooms = json.loads((tmp_path / "level.ldtk").read_text("utf-8"))["levels"]
    things = [
        thing
        for room in rooms
        for layer in room["layerInstances"]
        for thing in layer["entityInstances"]
    ]
    assert [thing["__identifier"] for thing in things].count("Door") == 2


def test_hand_laid_tiles_that_do_not_name_their_cells_are_still_mirrored(tmp_path):
    outputs = []
    for cause in [10], []:
        content = project()
        content["levels"][0]["layerInstances"][1]["gridTiles"][0]["d"] = cause
        level = recipe(tmp_path, "room_defaults.mirror = true", content).generate(1)
        assert any(room.mirror and room.template == "Hall" for room in level.rooms)
        latchwork.save(level, tmp_path / "level.ldtk")
        outputs.append(json.loads((tmp_path / "level.ldtk").read_text("utf-8"))["levels"])
    laid = [
        [(own["px"], own["f"]) for room in rooms for own in layer_named(room, "Decor")["gridTiles"]]
        for rooms in outputs
    ]
    assert laid[0] == laid[1]
