"""Small Godot projects, written as its editor writes them, from maps that are drawn in text."""

import struct
from base64 import b64encode

from PIL import Image

from latchwork import load

SQUARE = "PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)"
TILE_SET = f"""[gd_resource type="TileSet" load_steps=3 format=3]

[ext_resource type="Texture2D" path="res://art/tiles.png" id="1_a"]

[sub_resource type="TileSetAtlasSource" id="TileSetAtlasSource_a"]
texture = ExtResource("1_a")
0:0/0 = 0
1:0/0 = 0
1:0/0/physics_layer_0/polygon_0/points = {SQUARE}
1:0/1 = 1
1:0/1/flip_h = true
2:0/0 = 0
2:0/0/custom_data_0 = true
3:0/0 = 0
3:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, -4, -8, -4)
3:0/0/physics_layer_0/polygon_0/one_way = true
0:1/0 = 0
0:1/0/custom_data_1 = "spikes"
1:1/0 = 0
1:1/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 24, -8, 24, 8, -8, 8)
2:1/size_in_atlas = Vector2i(2, 1)
2:1/0 = 0
2:1/0/texture_origin = Vector2i(-6, 2)

[resource]
physics_layer_0/collision_layer = 1
custom_data_layer_0/name = "solid"
custom_data_layer_0/type = 1
custom_data_layer_1/name = "type"
custom_data_layer_1/type = 4
sources/3 = SubResource("TileSetAtlasSource_a")
"""
TILES = {
    ".": (0, 0, 0),
    "#": (1, 0, 0),
    "%": (1, 0, 1 << 14 | 1 << 12),  # Wall, turned.
    "f": (1, 0, 1),  # An alternative of the wall that has no collision.
    "g": (1, 0, 1 | 1 << 14),  # That alternative, turned.
    "s": (2, 0, 0),  # Solid by custom data.
    "=": (3, 0, 0),
    "b": (2, 1, 0),  # A large picture, off its middle.
    "B": (2, 1, 1 << 14 | 1 << 13),
    "x": (0, 1, 0),
    ">": (1, 1, 0),  # Its shape covers the next cell too.
    "<": (1, 1, 1 << 12),
}
CROSS = "###.###\n#.....#\n#.....#\n.......\n#.....#\n#.....#\n###.###"
HALL = "##.######\n#.......#\n#.%f.g..#\n#........\n#..>..<.#\n......#%#\n#.....#  \n####.##  "
SHUT = "#######\n" + "#.....#\n" * 5 + "#######"
DOORS = {"North": (3, 0), "South": (3, 6), "West": (0, 3), "East": (6, 3)}


def node(name, type="Node2D", parent=".", heading="", **values):
    said = [f'name="{name}"', type and f'type="{type}"', parent and f'parent="{parent}"', heading]
    body = "".join(f"{key.replace('__', '/')} = {value}\n" for key, value in values.items())
    return f"\n[node {' '.join(filter(None, said))}]\n{body}"


def at(x, y):
    """The middle of a cell."""
    return f"Vector2({x * 16 + 8}, {y * 16 + 8})"


def layer(name, drawn, corner=(0, 0), type="TileMapLayer", **values):
    cells = b"".join(
        struct.pack("<hhHHHH", x + corner[0], y + corner[1], 3, *TILES[char])
        for y, row in enumerate(drawn.split("\n"))
        for x, char in enumerate(row)
        if char != " "
    )
    data = f'PackedByteArray("{b64encode(bytes(2) + cells).decode()}")'
    return node(name, type, tile_map_data=data, tile_set='ExtResource("1_t")', **values)


def scene(*nodes, root=None, uses=(), resources=""):
    """`uses` are the names of other scenes, which are their ids too."""
    files = [("TileSet", "art/tiles.tres", "1_t")]
    files += [("PackedScene", f"parts/{name}.tscn", name) for name in uses]
    links = "".join(f'[ext_resource type="{t}" path="res://{p}" id="{i}"]\n' for t, p, i in files)
    return (
        f"[gd_scene format=4]\n\n{links}\n{resources}{root or node('Room', parent='')}"
        + "".join(nodes)
    )


def rectangle(id, width, height):
    return (
        f'[sub_resource type="RectangleShape2D" id="{id}"]\nsize = Vector2({width}, {height})\n\n'
    )


def write_project(folder, rooms, parts=None):
    files = {"project.godot": "config_version=5\n", "art/tiles.tres": TILE_SET}
    files |= {f"rooms/{name}.tscn": text for name, text in rooms.items()}
    files |= {f"parts/{name}.tscn": text for name, text in (parts or {}).items()}
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(text, "utf-8")
    sheet = Image.new("RGB", (64, 32), (200, 190, 160))
    sheet.paste((60, 70, 110), (16, 0, 64, 32))
    sheet.paste((230, 120, 40), (16, 0, 22, 3))  # A corner that shows each flip.
    sheet.paste((90, 170, 90), (32, 16, 50, 21))
    sheet.save(folder / "art/tiles.png")


def recipe_of(folder, keys="[grow]", name="game"):
    (path := folder / f"{name}.toml").write_text(f'include = ["rooms/*.tscn"]\n{keys}', "utf-8")
    return load(path)


def doors(parent="Doors"):
    marks = (
        node(name, "Marker2D", parent, 'groups=["mark"]', position=at(*cell))
        for name, cell in DOORS.items()
    )
    return node(parent) + "".join(marks)


def write_rooms(folder):
    ends = [
        node(name, "Marker2D", heading=f'groups=["own_{name}"]', position=at(x, 2))
        for name, x in (("Start", 2), ("Goal", 4))
    ]
    corners = [
        node(
            f"S{x}{y}", "CollisionShape2D", "Body", position=at(x, y), shape=f'SubResource("{id}")'
        )
        for x, y, id in ((3, 0, "wide"), (3, 6, "wide"), (0, 3, "tall"), (6, 3, "tall"))
    ]
    shapes = rectangle("wide", 112, 16) + rectangle("tall", 16, 112)
    rooms = {
        "hall": scene(
            layer("Tiles", HALL, (-4, -9), position="Vector2(3, 5)"),
            root=node("Hall", parent="", position="Vector2(40, 0)"),
        ),
        "shut": scene(layer("Tiles", SHUT), doors(), *ends),
        "heir": scene(
            layer("Sealed", "   f\n\n\nf     f\n\n\n   f", visible="false"),
            root=node("Heir", None, "", 'instance=ExtResource("base")'),
            uses=["base"],
        ),
        "bodies": scene(
            layer("Tiles", SHUT.replace("#", ".")),
            layer("More", "#", (2, 2)),
            node("Body", "StaticBody2D"),
            *corners,
            doors(),
            resources=shapes,
        ),
        "data": scene(
            layer("Tiles", CROSS.replace("#", "s").replace("s", "#", 4)),
            layer("Art", "b\n\n  B", (2, 2)),
        ),
    }
    write_project(folder, rooms, {"base": scene(layer("Tiles", CROSS), doors(), *ends)})
