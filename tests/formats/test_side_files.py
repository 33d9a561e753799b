import os
from pathlib import Path

import pytest
from PIL import Image

import latchwork
from latchwork.formats.art_paths import picture_file
from tests import tiled_files
from tests.kits import CROSS

ENDINGS = ["tmx", "tmj", "ldtk", "tscn"]


@pytest.fixture
def generate(command):
    Path("tiny.toml").write_text(f"grow.core_rooms = 3\nroom.cross.map = '''{CROSS}'''")
    return lambda *arguments: command("generate", "tiny.toml", *arguments)


def side_files():
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path().glob("*-*.*")}


def edit(path):
    if path.suffix == ".png":
        with Image.open(path) as picture:
            picture.rotate(180).save(path)
    else:
        mine = '<properties><property name="mine" value="1"/></properties><image '
        path.write_text(path.read_text().replace("<image ", mine))


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("seeds", ["2..2", "2..40"])
def test_an_edited_side_file_is_kept_used_and_reported_once(generate, ending, seeds):
    generate("--seed", 2, "-o", f"one.{ending}")
    for path in side_files():
        edit(path)
    edited = side_files()
    status, _, message = generate("--seeds", seeds, "--jobs", 2, "-o", f"{{seed}}.{ending}")
    assert (status, side_files()) == (0, edited)
    assert {message.count(f"{path.name} has changed") for path in edited} == {1}
    assert Path(f"2.{ending}").read_bytes() == Path(f"one.{ending}").read_bytes()


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_side_file_that_is_the_same_is_not_written_again(generate, ending):
    assert generate("--seeds", "1..40", "--jobs", 2, "-o", f"{{seed}}.{ending}") == (0, "", "")
    for path in side_files():
        if path.suffix == ".png":
            with Image.open(path) as picture:
                picture.save(path, compress_level=9)
        os.utime(path, (1e9, 1e9))
    before = side_files()
    assert generate("--seed", 1, "-o", f"again.{ending}") == (0, "", "")
    assert before and side_files() == before
    assert not list(Path().glob(".*"))


def test_save_replaces_only_the_file_that_it_is_given(generate):
    level = latchwork.load("tiny.toml").generate(1)
    assert latchwork.save(level, "one.tmx") == []
    [tileset], [image] = Path().glob("*.tsx"), Path().glob("*.png")
    edit(tileset)
    image.write_bytes(b"")
    Path("one.tmx").write_text("old")
    before = side_files()
    damaged, changed = latchwork.save(level, "one.tmx")
    assert f"{image} is damaged" in damaged and f"{tileset} has changed" in changed
    assert side_files() == before and tileset.name in Path("one.tmx").read_text()


def test_other_tiles_do_not_take_an_edited_tileset(generate, command):
    generate("-o", "one.tmx")
    [tileset] = Path().glob("*.tsx")
    edit(tileset)
    status, _, message = command("generate", "temple", "--seed", 1, "-o", "two.tmx")
    assert (status, message) == (0, "")
    assert tileset.name not in Path("two.tmx").read_text()


def test_pictures_that_differ_only_in_shape_have_different_names(tmp_path):
    pictures = (Image.new("RGBA", size, "red") for size in ((256, 16), (16, 256), (64, 64)))
    assert len({picture_file(tmp_path, "tiles", picture) for picture in pictures}) == 3


def test_a_room_may_be_drawn_with_a_side_file(generate):
    generate("-o", "one.tmx")
    [tileset] = Path().glob("*.tsx")
    layers = [tiled_files.layer("Tiles", tiled_files.CROSS, gids={".": 1, "#": 17})]
    tiled_files.room(Path("room.tmx"), layers=layers, tilesets={1: tileset.name}, size=(16, 16))
    before = side_files()
    assert generate("--set", "include=['room.tmx']", "--seed", 1, "-o", "two.tmx")[0] == 0
    assert before.items() <= side_files().items()
