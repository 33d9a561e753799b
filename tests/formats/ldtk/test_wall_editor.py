import json

import numpy as np

import latchwork
from latchwork.movement.terrain import WALL
from tests.formats.ldtk.projects import SIZE, project, saved, tile
from tests.tiled_files import read_as, recipe

SHUT = """
    #######
    #.....#
    #.....#
    #.....#
    #######
"""


def test_a_door_tile_stays_where_the_wall_under_it_opens(tmp_path):
    content = project({"Room": SHUT})
    [laid] = project({"Room": "...,...\n.......\n,.....,\n.......\n...,..."})["levels"]
    content["levels"][0]["layerInstances"][1] = laid["layerInstances"][1]
    saved(content, tmp_path / "rooms.ldtk")
    keys = "[mapping.layers]\nDecor = 'door'"
    level = recipe(tmp_path, keys, top="walls = 'separate'", include="rooms.ldtk").generate(1)
    latchwork.save(level, tmp_path / "level.ldtk")
    sheets, doors = json.loads((tmp_path / "level.ldtk").read_text("utf-8"))["levels"], set()
    for room, sheet in zip(level.rooms, sheets, strict=True):
        layers = {layer["__identifier"]: layer for layer in sheet["layerInstances"]}
        walls = level.tiles[room.y :, room.x :][:5, :7] == WALL
        assert np.array_equal(np.reshape(layers["Walls"]["intGridCsv"], (5, 7)), walls)
        pixels = (tile["px"] for tile in layers["Decor"]["gridTiles"])
        doors |= {(room.x + x // SIZE, room.y + y // SIZE) for x, y in pixels}
    assert doors == {tile for door in level.doors for tile in door.tiles}


def test_a_wall_tile_of_a_coarser_layer_walls_all_the_cells_under_it(tmp_path):
    content = project({"room": "###.####\n" + "#......#\n" * 4 + "###.####"})
    content["defs"]["layers"][1]["gridSize"] = 2 * SIZE
    content["defs"]["tilesets"][0]["tileGridSize"] = 2 * SIZE
    coarse = {"__gridSize": 2 * SIZE, "__cWid": 4, "__cHei": 3, "gridTiles": [tile(0, 4, 2, [6])]}
    content["levels"][0]["layerInstances"][1] |= coarse
    saved(content, tmp_path / "rooms.ldtk")
    read = read_as(recipe(tmp_path, "[mapping.layers]\nDecor = '#'", include="rooms.ldtk"))
    assert read[1:5] == ["#......#", "#...##.#", "#...##.#", "#......#"]
