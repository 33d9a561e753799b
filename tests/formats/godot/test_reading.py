from pathlib import Path

import pytest

from latchwork import BadInput, check, save
from latchwork.editor_import.rooms import drawn_rooms
from latchwork.editor_import.settings import Mapping
from latchwork.editor_import.vocabulary import Vocabulary
from latchwork.formats.godot.reading import read_scene
from latchwork.movement.terrain import Movement
from tests.formats.godot.room_scenes import (
    CROSS,
    TILE_SET,
    at,
    layer,
    node,
    recipe_of,
    rectangle,
    scene,
    write_project,
)

SAMPLES = Path(__file__).parents[4] / "shared/samples/godot"
BOX = "#####\n#...#\n#....\n#...#\n#####"


def read(folder, text, parts=None, view="top", **mapping):
    write_project(folder, {"a": text}, parts)
    return room_in(folder / "rooms/a.tscn", view, **mapping)


def room_in(path, view="top", **mapping):
    vocabulary = Vocabulary(Mapping(**mapping), {}, Movement(view=view))
    return drawn_rooms({"a": read_scene(path)}, vocabulary).rooms["a"]


def rows(room):
    return room.map.split("\n")


def test_tiles_are_solid_by_their_shapes_or_custom_data_and_each_alternative_has_its_own(tmp_path):
    room = read(tmp_path, scene(layer("Tiles", "#%###\n#s.x#\n#.f..\n#...#\n#####", (-7, -2))))
    assert rows(room) == ["#####", "##.x#", "#...+", "#...#", "#####"]


def test_a_cells_flip_turns_its_shape(tmp_path):
    room = read(tmp_path, scene(layer("Tiles", "######\n#>...#\n#.....\n#...<#\n######")))
    assert rows(room) == ["######", "###..#", "#....+", "#..###", "######"]


def test_a_one_way_shape_is_a_platform_from_the_side(tmp_path):
    room = read(tmp_path, scene(layer("Tiles", "#####\n#.=.#\n#....\n#####")), view="side")
    assert rows(room)[1] == "#.=.#"


@pytest.mark.parametrize("off", ["enabled", "collision_enabled"])
def test_a_layer_that_is_turned_off_stops_nobody(tmp_path, off):
    text = scene(layer("Tiles", BOX), layer("More", "#", (1, 1), **{off: "false"}))
    assert rows(read(tmp_path, text))[1] == "#...#"


def test_the_positions_of_layers_and_their_parents_add_up_at_any_scale(tmp_path):
    text = scene(
        layer("Tiles", BOX, position="Vector2(5, 3)"),
        node("Inner", position="Vector2(21, 3)"),
        layer("Pillar", "#", parent="Inner", position="Vector2(16, 16)"),
        node("Chest", "Marker2D", position="Vector2(29, 59)"),
        root=node("Room", parent="", scale="Vector2(3, 3)", position="Vector2(100, 7)"),
    )
    assert rows(read(tmp_path, text)) == ["#####", "#.#.#", "#...+", "#$..#", "#####"]


def test_nodes_are_known_by_name_group_folder_scene_or_mapping(tmp_path):
    text = scene(
        layer("Floor", CROSS.replace("#", ".")),
        layer("Walls", CROSS.replace(".", " ")),
        node("Torch", "PointLight2D", "Walls", position=at(3, 3)),
        node("DoorNorth", "Marker2D", position=at(3, 0)),
        node("Way", "Area2D", heading='groups=["doors"]', position=at(0, 3)),
        node("Enemies"),
        node("Bat", "Sprite2D", "Enemies", position=at(1, 1)),
        node("Muzzle", "Marker2D", "Enemies/Bat", position="Vector2(16, 0)"),
        node("Old", None, heading='instance=ExtResource("chest")', position=at(5, 1)),
        node("Altar2", "Sprite2D", position=at(1, 5)),
        uses=["chest"],
    )
    parts = {"chest": scene(node("Spawn", "Marker2D"), root=node("Box", parent=""))}
    room = read(tmp_path, text, parts, objects={"altar": "goal"}, gaps="walls")
    assert rows(room) == [
        "###+###",
        "#m...$#",
        "#.....#",
        "+.....#",
        "#.....#",
        "#G....#",
        "#######",
    ]


def test_a_static_body_is_wall(tmp_path):
    text = scene(
        layer("Tiles", BOX),
        node("Table", "StaticBody2D", position="Vector2(24, 32)", rotation=1.5708),
        node("Shape", "CollisionShape2D", "Table", shape='SubResource("r")'),
        resources=rectangle("r", 32, 16),
    )
    assert rows(read(tmp_path, text)) == ["#####", "##..#", "##..+", "#...#", "#####"]


def test_an_inherited_scene_changes_and_adds_to_its_base(tmp_path):
    base = scene(layer("Tiles", CROSS), node("Loot", "Marker2D", position=at(1, 1)))
    text = scene(
        layer("Tiles", BOX, type=None),
        node("Loot", None, position=at(2, 1)),
        node("Gone", None, position=at(2, 2)),
        node("Enemy", "Marker2D", position=at(3, 3)),
        root=node("Room", None, "", 'instance=ExtResource("base")'),
        uses=["base"],
    )
    assert rows(read(tmp_path, text, {"base": base})) == [
        "#####",
        "#.$.#",
        "#...+",
        "#..m#",
        "#####",
    ]


def test_the_roots_metadata_and_exported_values_are_the_rooms_keys(tmp_path):
    values = {"script": "null", "weight": 2.5, "metadata__tags": 'Array[String](["a", "\\u00e9"])'}
    room = read(tmp_path, scene(layer("Tiles", BOX), root=node("Room", parent="", **values)))
    assert (room.weight, list(room.tags)) == (2.5, ["a", "é"])


def test_the_mapping_names_a_tile_by_its_place_in_the_atlas(tmp_path):
    text = scene(layer("Tiles", BOX.replace("#...#", "#x..#", 1)))
    for name in "atlas=0,1", "tiles:4":
        assert rows(read(tmp_path, text, tiles={name: "wall"}))[1] == "##..#"


def test_a_scene_that_is_painted_as_a_tile_brings_its_name(tmp_path):
    write_project(tmp_path, {"a": scene(layer("Tiles", BOX))}, {"chest": scene()})
    more = '[ext_resource type="PackedScene" path="../parts/chest.tscn" id="c"]\n'
    more += '[sub_resource type="TileSetScenesCollectionSource" id="s"]\n'
    more += 'scenes/1/scene = ExtResource("c")\n[resource]\nsources/0 = SubResource("s")'
    (tmp_path / "art/tiles.tres").write_text(TILE_SET.replace("[resource]", more))
    data = "PackedByteArray(0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0)"
    painted = node("Things", "TileMapLayer", tile_map_data=data, tile_set='ExtResource("1_t")')
    (path := tmp_path / "rooms/a.tscn").write_text(scene(layer("Tiles", BOX), painted))
    assert rows(room_in(path))[1] == "#$..#"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (scene(), "needs a TileMapLayer"),
        (scene(node("Old", "TileMap")), "Extract TileMap layers"),
        ("[gd_scene format=2]", "Godot 3"),
        ("<map/>", "expected `\\[a heading"),
        (scene(layer("A", BOX, position='"here"')), "`position` must hold 2 numbers"),
        (scene(layer("A", BOX), layer("B", "#", scale="Vector2(2, 2)")), "not on the grid of 'A'"),
        (scene(layer("A", BOX), layer("B", "#", (30000, 30000))), "past the limit"),
        (scene(layer("A", BOX)).replace("tiles.tres", "gone.tres"), "gone.tres, which is missing"),
        (scene(layer("A", BOX)).replace('("AAA', '("A'), "`tile_map_data` cannot be read"),
        (scene(node("A", value="[" * 5000)), "nested past the limit"),
        (
            scene(node("A", None, heading='instance=ExtResource("a")'), uses=["a"]).replace(
                "parts/", "rooms/"
            ),
            "an instance of itself",
        ),
    ],
    ids=lambda value: value[:25] if "[gd" not in value else "",
)
def test_what_cannot_be_read_is_refused_with_its_file(tmp_path, text, words):
    with pytest.raises(BadInput, match=words) as caught:
        read(tmp_path, text)
    assert caught.value.faults[0].file.endswith("a.tscn")


def test_a_level_saved_among_its_rooms_does_not_become_one(tmp_path):
    write_project(tmp_path, {"a": scene(layer("Tiles", CROSS))})
    level = recipe_of(tmp_path).generate(1)
    save(level, tmp_path / "rooms/level.tscn")
    assert recipe_of(tmp_path).generate(1) == level


def test_check_proves_a_scene_that_has_a_start_and_a_goal(tmp_path):
    ends = node("Start", position=at(1, 1)), node("Goal", position=at(3, 1))
    maps = {"open": "#####\n#...#\n#####", "shut": "#####\n#.#.#\n#####"}
    write_project(tmp_path, {name: scene(layer("T", rows), *ends) for name, rows in maps.items()})
    assert check(tmp_path / "rooms/open.tscn")
    assert not check(tmp_path / "rooms/shut.tscn")


@pytest.mark.skipif(not SAMPLES.exists(), reason="the shared samples are not here")
@pytest.mark.parametrize("name", ["dynamic_tilemap_layers/world", "navigation_astar/game"])
def test_scenes_that_godots_editor_saved_are_read_with_their_pictures(name):
    drawing = read_scene(SAMPLES / f"{name}.tscn")
    assert drawing.layers[0].cells.any()
    assert all(image.width for image in drawing.images)
