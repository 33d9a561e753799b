"""A game that generates levels needs only numpy and msgspec."""

import json
import os
import subprocess
import sys

import pytest
from PIL import Image

import latchwork
from latchwork.formats import examples
from tests import tiled_files
from tests.formats.ldtk import levels as ldtk
from tests.formats.ldtk.projects import project

GAME = """
import sys

for name in "click rich PIL cloudpickle zstandard networkx matplotlib".split():
    sys.modules[name] = None

import latchwork

try:
    recipe = latchwork.load(sys.argv[1])
except latchwork.BadInput as error:
    sys.exit(str(error))
level = recipe.generate(1)
latchwork.save(level, "bare.json")
assert latchwork.check(recipe) and latchwork.check(level) and latchwork.check("bare.json")
"""


def run_game(recipe, folder):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    command = [sys.executable, "-c", GAME, str(recipe)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def assert_same_level_without_other_packages(recipe, folder):
    game = run_game(recipe, folder)
    assert game.returncode == 0, game.stderr
    latchwork.save(latchwork.load(recipe).generate(1), folder / "full.json")
    assert (folder / "bare.json").read_bytes() == (folder / "full.json").read_bytes()


@pytest.mark.parametrize("name", examples())
def test_each_example(name, tmp_path):
    assert_same_level_without_other_packages(name, tmp_path)


@pytest.mark.parametrize("ending", ["tmx", "tmj"])
def test_a_tiled_kit(tmp_path, ending):
    tiled_files.rich_room(tmp_path, ending)
    tiled_files.recipe(tmp_path, include=f"*.{ending}")
    assert_same_level_without_other_packages(tmp_path / "recipe.toml", tmp_path)


def test_a_tileset_that_is_no_png_has_the_size_that_it_declares(tmp_path):
    tiled_files.room(tmp_path / "room.tmx")
    with Image.open(tmp_path / "stone.png") as image:
        image.save(tmp_path / "stone.bmp")
    tileset = tmp_path / "stone.tsx"
    tileset.write_text(tileset.read_text().replace(".png", ".bmp"))
    tiled_files.recipe(tmp_path)
    assert_same_level_without_other_packages(tmp_path / "recipe.toml", tmp_path)


def test_an_ldtk_kit_with_a_background_image(tmp_path):
    content = project()
    place = {"topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [0, 0, 32, 16]}
    content["levels"][0] |= {"bgRelPath": "art/sheet.png", "__bgPos": place}
    ldtk.recipe(tmp_path, content=content)
    assert_same_level_without_other_packages(tmp_path / "recipe.toml", tmp_path)


def test_a_compressed_layer_names_the_package_that_it_needs(tmp_path):
    layer = {"type": "tilelayer", "encoding": "base64", "compression": "zstd", "data": "AAAA"}
    size = dict.fromkeys(("width", "height", "tilewidth", "tileheight"), 1)
    (tmp_path / "room.tmj").write_text(json.dumps(size | {"layers": [layer]}))
    (tmp_path / "recipe.toml").write_text('include = ["room.tmj"]\n[grow]')
    message = run_game("recipe.toml", tmp_path).stderr
    assert "pip install zstandard" in message
    assert "Traceback" not in message
