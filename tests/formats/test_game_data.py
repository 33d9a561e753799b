"""The game's own data reaches every format, as other programs read it."""

import json

import jsonschema
import numpy as np
import pytest
import pytiled_parser
import pytmx
from msgspec import structs

import latchwork
from latchwork import BadInput
from latchwork.formats.schemas import schema
from tests.formats.ldtk import judge
from tests.formats.ldtk.levels import written
from tests.furnish.test_game_data import directed
from tests.tiled_files import exported, needs_tiled, rendered


@pytest.fixture(scope="module")
def level():
    level = directed().generate(1)
    rooms = tuple(structs.replace(r, area="<caves>") if r.id % 2 else r for r in level.rooms)
    generator = structs.replace(level.generator, plan='the "ring"')
    return structs.replace(level, rooms=rooms, generator=generator)


def loaded(text):
    return text and json.loads(text)


def corners(room, scale=1):
    return [((x - room.x) * scale, (y - room.y) * scale) for x, y in room.outline]


def test_json_is_read_back_whole_and_meets_the_schema(level, tmp_path):
    latchwork.save(level, path := tmp_path / "level.json")
    document = json.loads(path.read_text("utf-8"))
    jsonschema.validate(document, schema("level"))
    assert (document["version"], document["generator"]["plan"]) == (1, 'the "ring"')
    assert document["rooms"][1]["data"] == level.rooms[1].data
    assert document["rooms"][1]["outline"] == list(map(list, level.rooms[1].outline))
    assert min(x for x, _ in level.rooms[1].outline) == level.rooms[1].x
    assert latchwork.load(path) == level
    assert latchwork.check(path).sound


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("outline", []),
        ("outline", [[0, 0], [999, 0], [999, 9], [0, 9]]),
        ("colour", '"/><script>'),
        ("data", {"a": "\0"}),
        ("data", [1]),
    ],
)
def test_damaged_details_in_json_are_refused(level, tmp_path, key, value):
    latchwork.save(level, path := tmp_path / "level.json")
    document = json.loads(path.read_text("utf-8"))
    document["rooms"][1][key] = value
    path.write_text(json.dumps(document))
    with pytest.raises(BadInput, match=rf"rooms\[1\]\.{key}"):
        latchwork.load(path)


def test_a_pack_holds_the_same_levels(tmp_path):
    latchwork.make_pack(directed(), range(2), tmp_path, jobs=1)
    assert latchwork.load(tmp_path / "1.json") == directed().generate(1)


@pytest.mark.parametrize("ending", ["tmx", "tmj"])
def test_pytiled_parser_reads_it(level, tmp_path, ending):
    latchwork.save(level, path := tmp_path / f"level.{ending}")
    parsed = pytiled_parser.parse_map(path)
    rooms, doors, entities = (layer.tiled_objects for layer in parsed.layers[1:])
    for parts, things in (level.rooms, rooms), (level.doors, doors), (level.entities, entities):
        assert [loaded(t.properties.get("data")) for t in things] == [p.data for p in parts]
    assert [t.properties.get("facing") for t in entities] == [e.facing for e in level.entities]
    assert [t.properties.get("area") for t in rooms] == [room.area for room in level.rooms]
    assert [t.points for t in rooms] == [corners(room, 16) for room in level.rooms]
    assert parsed.properties["plan"] == 'the "ring"'
    assert latchwork.check(path).sound


def test_pytmx_reads_the_data_of_terrain_and_rooms(level, tmp_path):
    latchwork.save(level, tmp_path / "level.tmx")
    parsed = pytmx.TiledMap(str(tmp_path / "level.tmx"))
    for y, x in np.argwhere(level.tiles).tolist():
        data = parsed.get_tile_properties(x, y, 0).get("data")
        assert loaded(data) == level.terrain[level.tiles[y, x]].data
    rooms = parsed.get_layer_by_name("rooms")
    assert [loaded(room.properties["data"]) for room in rooms] == [r.data for r in level.rooms]


@needs_tiled
def test_tiled_reads_and_draws_it(level, tmp_path):
    latchwork.save(level, path := tmp_path / "level.tmx")
    [room, *_] = exported(path, tmp_path)["layers"][1]["objects"]
    properties = {each["name"]: each["value"] for each in room["properties"]}
    assert loaded(properties["data"]) == level.rooms[0].data
    assert [(at["x"], at["y"]) for at in room["polygon"]] == corners(level.rooms[0], 16)
    assert rendered(path, tmp_path).shape[:2] == (16 * level.height, 16 * level.width)


def test_changed_data_of_terrain_is_saved_as_it_is_now(tmp_path):
    level = directed().generate(1)
    for speed in 5, 6:
        level.terrain[-1].data["slow"] = speed
        latchwork.save(level, tmp_path / "level.tmj")
        assert f'slow\\":{speed}' in (tmp_path / "level.tmj").read_text("utf-8")


def test_ldtk_has_it_in_fields(level, tmp_path):
    project = written(level, tmp_path / "level.ldtk")
    assert judge.faults(project, tmp_path) == []
    for room, own in zip(level.rooms, project["levels"], strict=True):
        fields, entities = judge.fields(own), list(map(judge.fields, judge.entities(own)))
        assert (loaded(fields["data"]), fields["area"]) == (room.data, room.area)
        assert list(map(tuple, loaded(fields["outline"]))) == corners(room)
        assert [(loaded(e["data"]), e["facing"]) for e in entities if "name" in e] == [
            (e.data, e.facing) for e in level.entities if e.room == room.id
        ]
        assert all(loaded(e["data"]) == level.doors[e["id"]].data for e in entities if "id" in e)
    entities = (judge.fields(e) for own in project["levels"] for e in judge.entities(own))
    [start] = (fields for fields in entities if "plan" in fields)
    assert start["plan"] == 'the "ring"'
    assert [t.get("data") for t in loaded(start["terrain"])] == [t.data for t in level.terrain]


def test_ldtks_schema_accepts_it(shared, level, tmp_path):
    theirs = json.loads((shared / "samples" / "ldtk" / "JSON_SCHEMA.json").read_text("utf-8"))
    jsonschema.Draft7Validator(theirs).validate(written(level, tmp_path / "level.ldtk"))
