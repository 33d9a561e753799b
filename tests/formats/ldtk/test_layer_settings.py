"""Settings of a project that change where its tiles are drawn, or must not be passed on."""

import json

import numpy as np
import pytest

import latchwork
from latchwork.art.drawing import TileLayer
from latchwork.art.turning import tile_box
from latchwork.formats.ldtk.reader import read_ldtk
from tests.formats.ldtk import judge
from tests.formats.ldtk.levels import recipe, written
from tests.formats.ldtk.projects import CROSS, SIZE, project, saved


@pytest.mark.parametrize(
    ("pivot", "flips", "corner"),
    [(0, 0, (40, 16)), (0.5, 0, (36, 12)), (1, 0, (32, 8)), (0, 1, (32, 16)), (0.5, 2, (36, 20))],
)
def test_a_tile_twice_the_size_of_its_cell_lies_on_its_layers_pivot(tmp_path, pivot, flips, corner):
    content = project({"Cross": CROSS})
    content["defs"]["tilesets"][0]["tileGridSize"] = 2 * SIZE
    content["defs"]["layers"][1] |= {"tilePivotX": pivot, "tilePivotY": pivot}
    content["levels"][0]["layerInstances"][1]["gridTiles"][0] |= {"t": 0, "f": flips}
    [drawing] = read_ldtk(saved(content, tmp_path / "rooms.ldtk"))
    [decor] = (own for own in drawing.layers if isinstance(own, TileLayer) and own.name == "Decor")
    [(row, column)] = np.argwhere(decor.cells)
    left, top, *_ = tile_box(drawing, decor.cells.item(row, column))
    assert (column * SIZE + left + decor.offset[0], row * SIZE + top + decor.offset[1]) == corner


def test_a_layer_that_scales_with_its_parallax_is_seen_as_in_the_editor(tmp_path):
    content = project({"Cross": CROSS})
    content["defs"]["layers"][1] |= {"parallaxFactorX": 0.5, "parallaxScaling": True}
    level = recipe(tmp_path, content=content).generate(1)
    latchwork.save(level, tmp_path / "level.tmj")
    layers = json.loads((tmp_path / "level.tmj").read_text("utf-8"))["layers"]
    [decor] = (own for own in layers if own["name"] == "Decor")
    assert (decor["parallaxx"], decor["parallaxy"]) == (0.5, 1)
    for room, thing in zip(level.rooms, decor["objects"], strict=True):
        # With the camera on a room's corner, the tile of cell (5, 2) shows at half its distance.
        left, top = room.x * SIZE, room.y * SIZE
        seen = thing["x"] + left / 2 - left, thing["y"] - thing["height"] - top, thing["width"]
        assert seen == (5 * SIZE / 2, 2 * SIZE / 2, SIZE / 2)


def test_a_mirrored_room_has_the_tiles_that_the_editor_would_lay(faults, tmp_path):
    level = latchwork.load(faults / "editors" / "mirrored-rules" / "r.toml").generate(1)
    content = written(level, tmp_path / "level.ldtk")
    assert any(room.mirror for room in level.rooms)
    for sheet in content["levels"]:
        assert list(judge.stale_tiles(sheet, content["defs"])) == []
        assert not any(t["f"] for own in sheet["layerInstances"] for t in own["autoLayerTiles"])


def test_the_commands_that_a_project_runs_are_not_copied(tmp_path):
    content = project() | {"customCommands": [{"command": "make", "when": "AfterLoad"}]}
    level = recipe(tmp_path, content=content).generate(1)
    assert written(level, tmp_path / "out" / "level.ldtk")["customCommands"] == []
