"""What needs no engine. `tests/godot` loads the scenes in Godot."""

import re
import struct
from base64 import b64decode

import numpy as np
import pytest
from msgspec import structs

import latchwork
from latchwork.errors import BadInput
from latchwork.formats.godot.cells import CELL, tile_map_data
from tests.formats.ldtk.levels import crypt, recipe


@pytest.mark.parametrize("name", ["navigation_astar/game", "dynamic_tilemap_layers/world"])
def test_tile_data_of_godots_own_scenes_is_written_again_byte_for_byte(shared, name):
    path = shared / "samples" / "godot" / f"{name}.tscn"
    lines = re.findall(r"^tile_map_data = (.*)$", path.read_text("utf-8"), re.MULTILINE)
    assert lines
    for line in lines:
        cells = struct.iter_unpack("<hhHHHH", b64decode(line.split('"')[1])[2:])
        assert tile_map_data(np.array([(cell[:2], cell[2:]) for cell in cells], CELL)) == line


def test_images_from_outside_a_godot_project_are_copied_into_it(tmp_path):
    level = recipe(tmp_path).generate(1)
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "project.godot").touch()

    def images(folder):
        latchwork.save(level, scene := tmp_path / folder / "level.tscn")
        return re.findall(r'^\[ext_resource .*path="(.*?)"', scene.read_text("utf-8"), re.MULTILINE)

    inside = images("game/levels")
    assert inside and all((tmp_path / "game/levels" / path).is_file() for path in inside)
    assert not any("/" in path for path in inside)
    assert "../art/sheet.png" in images("loose")


def test_a_level_too_wide_for_godots_coordinates_is_refused(tmp_path):
    level = structs.replace(crypt(), tiles=np.zeros((3, 40_000), np.uint8))
    with pytest.raises(BadInput, match="limit of 32,768 tiles"):
        latchwork.save(level, tmp_path / "level.tscn")


def test_tile_data_is_a_format_number_and_six_little_endian_shorts_for_each_cell():
    data = tile_map_data(np.array([((1, -2), (3, 4, 5, 258))], CELL))
    assert b64decode(data.split('"')[1]) == bytes.fromhex("0000 0100 feff 0300 0400 0500 0201")
