import shutil

import numpy as np
import pytest
from PIL import Image as Pillow

import latchwork
from latchwork import BadInput
from latchwork.art.drawing import Image
from latchwork.art.image_files import pixels
from latchwork.art.image_size import size_of
from latchwork.art.rendering import draw
from latchwork.formats.level_art import level_art
from tests.art import aseprite_files as files
from tests.art.aseprite_files import cel, layer, sprite

RED, BLUE, CLEAR = [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


@pytest.fixture
def shown(tmp_path):
    def rows(*arguments, **options):
        (path := tmp_path / "art.ASE").write_bytes(sprite(*arguments, **options))
        return np.array(pixels(Image(path, *size_of(path)))).tolist()

    return rows


def test_cels_lie_in_their_places_and_are_cut_at_the_edge(shown):
    chunks = [layer(), layer(), cel(0, [[RED, RED]], raw=True), cel(1, [[RED, BLUE]], x=-1)]
    assert shown((3, 1), chunks, [cel(0, [[BLUE] * 3])]) == [[BLUE, RED, CLEAR]]


@pytest.mark.parametrize(
    "above", [[layer(0)], [layer(65)], [layer(0, kind=1), layer(kind=1, level=1), layer(level=2)]]
)
def test_hidden_layers_reference_layers_and_hidden_groups_do_not_show(shown, above):
    chunks = [layer(), *above, layer(), cel(0, [[RED]]), cel(len(above), [[BLUE]])]
    assert shown((2, 1), [*chunks, cel(len(above) + 1, [[BLUE]], x=1)]) == [[RED, BLUE]]


@pytest.mark.parametrize(("flags", "alpha"), [(0, 204), (1, 102), (3, 51)])
def test_opacities_multiply_where_the_file_says_that_they_count(shown, flags, alpha):
    chunks = [layer(kind=1, opacity=128), layer(level=1, opacity=127), cel(1, [[RED]], opacity=204)]
    assert shown((1, 1), chunks, flags=flags) == [[[255, 0, 0, alpha]]]


def test_a_z_index_moves_a_cel_and_a_link_finds_its_frame(shown):
    chunks = [layer(), layer(), cel(0, [[RED]], z=1), files.linked_cel(1, 1)]
    assert shown((2, 1), chunks, [cel(1, [[BLUE, BLUE]])]) == [[RED, BLUE]]


def test_grey_and_indexed_pixels_become_rgba(shown):
    assert shown((1, 1), [layer(), cel(0, [[[7, 99]]])], depth=16) == [[[7, 7, 7, 99]]]
    new, old = files.palette([RED, BLUE]), files.old_palette([RED[:3], RED[:3]])
    assert shown((2, 1), [new, old, layer(), cel(0, [[0, 1]])], depth=8) == [[CLEAR, BLUE]]
    assert shown((2, 1), [old, layer(9), cel(0, [[0, 1]])], depth=8) == [[RED, RED]]


def test_a_tilemap_layer_shows_its_tiles_flipped(shown):
    tiles = files.tileset([[[CLEAR] * 2] * 2, [[RED, BLUE], [CLEAR, CLEAR]]])
    chunks = [tiles, layer(kind=2), files.tilemap_cel(0, [[0, 1 | 2**31, 1 | 2**29 | 2**30]])]
    assert shown((6, 2), chunks) == [
        [CLEAR, CLEAR, BLUE, RED, BLUE, CLEAR],
        [CLEAR, CLEAR, CLEAR, CLEAR, RED, CLEAR],
    ]


@pytest.mark.parametrize(
    ("blend", "colour"),
    [(1, [41, 41, 41]), (2, [214, 163, 214]), (10, [153, 0, 153]), (16, [255, 204, 255])],
)
def test_a_blend_mode_mixes_with_what_lies_below_if_anything_does(shown, blend, colour):
    below, above = [204, 102, 51, 255], [51, 102, 204, 255]
    chunks = [layer(), layer(blend=blend), cel(0, [[below]]), cel(1, [[above, above]])]
    assert shown((2, 1), chunks) == [[[*colour, 255], above]]


@pytest.mark.parametrize(
    ("size", "chunks", "words"),
    [
        ((60_000, 60_000), [], "past the limit"),
        ((1, 1), [layer(), files.linked_cel(0, 0)], "damaged"),
        ((1, 1), [layer(), cel(0, [[[1, 2]]])], "damaged"),
    ],
)
def test_a_file_that_is_too_large_or_damaged_is_refused_by_name(shown, size, chunks, words):
    with pytest.raises(BadInput, match=rf"art\.ASE.*{words}"):
        shown(size, chunks)


def test_every_format_shows_an_aseprite_tileset_as_it_now_is(faults, tmp_path):
    kit = shutil.copytree(faults / "editors" / "aseprite", tmp_path / "kit")
    recipe = latchwork.load(kit / "r.toml")
    level = recipe.generate(1)
    with Pillow.open(kit / "t.png") as same:
        sheets = [np.array(same.convert("RGBA")), np.full((8, 32, 4), 255)]
    for number, sheet in enumerate(sheets):
        for ending in "tmx", "tscn":
            latchwork.save(level, tmp_path / f"{ending}{number}" / f"level.{ending}")
            written = map(Pillow.open, (tmp_path / f"{ending}{number}").glob("*.png"))
            assert any(np.array_equal(each, sheet) for each in written)
        (kit / "t.aseprite").write_bytes(sprite((32, 8), [layer(), cel(0, sheets[1])]))
    latchwork.save(level, tmp_path / "level.png")
    latchwork.make_pack(recipe, range(1, 2), tmp_path / "pack", jobs=1, with_art=True)
    shutil.rmtree(kit)
    packed = latchwork.load_level(tmp_path / "pack", seed=1)
    assert (
        draw(level_art(packed)).getpixel((packed.rooms[0].x * 8, packed.rooms[0].y * 8))
        == (255,) * 4
    )
