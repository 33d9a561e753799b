"""PNG and SVG."""

import os
import re
import subprocess
import sys
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from latchwork.errors import BadInput
from latchwork.formats.pictures import (
    level_picture,
    palette,
    png,
    render_image,
    render_png,
    render_svg,
    svg,
)
from latchwork.formats.pictures.marks import Picture, TileFill
from latchwork.level.parts import Entity
from tests.formats.drawn_levels import cavern, drawn, keep

SVG = "{http://www.w3.org/2000/svg}"


def texts(level):
    return [text.text for text in ElementTree.fromstring(render_svg(level)).iter(f"{SVG}text")]


def colour_at(image, x, y, tile):
    return image.getpixel((int((x + 0.5) * tile), int((y + 0.5) * tile)))


def filled(data, size, tile):
    """The pixels inside a path of M, h, v and z, by counting the sides to their left."""
    winding, middles = np.zeros((size, size), int), (np.arange(size) + 0.5) / tile - 1
    for x, y, moves in re.findall(r"M(\S+) ([-\d.]+)([^z]*)z", data):
        corners = [(float(x), float(y))]
        for axis, length in re.findall(r"([hv])([-\d.]+)", moves):
            corners.append(np.add(corners[-1], np.eye(2)["hv".index(axis)] * float(length)))
        for (x, top), (_, bottom) in zip(corners, corners[1:] + corners[:1], strict=True):
            winding += np.outer((middles > top).astype(int) - (middles > bottom), middles > x)
    return winding != 0


@pytest.mark.parametrize(
    "moves",
    [(0, 0, 0, 0), (-0.25, -0.5, 0.25, 0.25), (0.25, 0.25, -0.25, -0.5), (0, 0.25, 0.5, 0.5)],
)
def test_both_painters_cover_the_same_pixels(moves):
    chance = np.random.default_rng(1)
    for _ in range(40):
        area = TileFill(chance.random((8, 8)) < chance.uniform(0.2, 0.9), palette.WHITE, *moves)
        picture = Picture("", 40, 40, palette.INK, (4, 4), 4, [area])
        data = ElementTree.fromstring(svg.paint(picture)).find(f"{SVG}path").get("d")
        assert (filled(data, 40, 4) == (np.array(png.paint(picture))[..., 0] == 255)).all()


@pytest.mark.parametrize("level", [keep(), cavern()])
def test_png_and_svg_are_one_size(level):
    root = ElementTree.fromstring(render_svg(level))
    size = int(root.get("width")), int(root.get("height"))
    assert Image.open(BytesIO(render_png(level))).size == size


def test_an_svg_does_not_grow_with_a_rooms_floor():
    def hall(side):
        inside = ["#@G".ljust(side - 1, ".") + "#"] + ["#" + "." * (side - 2) + "#"] * side
        return drawn("\n".join(["#" * side, *inside, "#" * side]))

    assert len(render_svg(hall(200))) < 1.1 * len(render_svg(hall(10)))


def test_the_legend_lists_what_is_in_the_picture_and_no_more():
    assert {"cursed path", "boss door", "needs bow and red", "red switch"} <= set(texts(keep()))
    bare = texts(drawn("#####\n#@~G#\n#####"))
    assert bare[3:] == ["ROOMS", "room", "TERRAIN", "water", "THINGS", "start", "goal"]


def test_a_designers_names_stay_text():
    name = '</text><script>&"\x00\ud800é'
    level = replace(keep(), seed=name, entities=(*keep().entities, Entity("mob", name, 1, 1, 0)))
    assert '</text><script>&"??é' in texts(level)
    assert b"<script" not in render_svg(level)
    assert render_png(level).startswith(b"\x89PNG")


def test_many_long_names_leave_the_legend_short():
    items = tuple(Entity("switch", f"{n}" + "w" * 500, 1, 1, 0) for n in range(300))
    labels = texts(replace(cavern(), entities=cavern().entities + items))
    assert len(labels) < 40
    assert max(map(len, labels)) < 50
    assert labels[-1].endswith(" more")


def test_a_huge_level_is_scaled_down_and_its_legend_with_it():
    level = replace(keep(), tiles=np.tile(keep().tiles, (2, 400)))
    assert Image.open(BytesIO(render_png(level))).width < level_picture.MAX_SIDE + 1500
    assert render_image(level, 64).width == level_picture.MAX_SIDE
    assert "start" in texts(level)
    assert "slime" not in texts(level)


def test_the_bytes_do_not_depend_on_the_hash_seed():
    script = (
        "from tests.formats.drawn_levels import keep; from latchwork.formats.pictures import *;"
        "import hashlib; print(hashlib.sha256(render_png(keep()) + render_svg(keep())).hexdigest())"
    )
    root = Path(__file__).parents[3]
    paths = os.pathsep.join([str(root / "src"), str(root)])
    environment = os.environ | {"PYTHONHASHSEED": "99", "PYTHONPATH": paths}
    there = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert there.strip() == sha256(render_png(keep()) + render_svg(keep())).hexdigest()


@pytest.mark.parametrize("tile", [1, 3, 9, 24])
def test_an_image_is_the_map_alone_at_the_tile_size(tile):
    image = render_image(keep(), tile)
    assert image.size == (25 * tile, 10 * tile)
    assert colour_at(image, 2, 8, tile) == palette.ROLES["loot"][:3]


def test_a_play_and_a_trap_are_drawn_where_they_go():
    play, trap = [(x, 2) for x in range(4, 10)], [(10, 1), (14, 1), (14, 4)]
    image = render_image(cavern(), 16, play=play, trap=trap)
    assert colour_at(image, 6, 2, 16) == palette.PLAY[:3]
    assert colour_at(image, 12, 1, 16) == palette.TRAP[:3]


@pytest.mark.parametrize("arguments", [{"tile": 0}, {"play": [(1, 1), (10**9, 1)]}])
def test_nonsense_is_refused(arguments):
    with pytest.raises(BadInput):
        render_image(keep(), **arguments)
