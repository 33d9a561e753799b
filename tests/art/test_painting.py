from itertools import product

import numpy as np
import pytest

import latchwork
from latchwork.art.drawing import FLIP_DIAGONAL, FLIP_X, FLIP_Y
from latchwork.art.rendering import draw
from latchwork.errors import BadInput
from latchwork.formats.level_art import level_art
from tests.tiled_files import tileset

ROCK, SAND = 1, 2
ROOM = """
[grow]
core_rooms = 8
[legend]
"~" = { terrain = "water" }
[room.hall]
turn = true
map = '''
###+####
#..~...#
+...#..+
#......#
###+####
'''
"""
SQUARE = [(0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0), (0, 0)]


def painted(folder, kind, patterns, more="", art="colours = { wall = 'rock', floor = 'Sand' }"):
    tiles = (
        f'<wangtile tileid="{id}" wangid="{",".join(map(str, p))}"/>'
        for id, p in enumerate(patterns)
    )
    colours = "".join(
        f'<wangcolor name="{name}" color="#000000" tile="-1" probability="1"/>'
        for name in ("Rock", "Sand")
    )
    wang_set = f'<wangset name="cave" type="{kind}" tile="-1">{colours}{"".join(tiles)}</wangset>'
    inside = f"{more}<wangsets>{wang_set}</wangsets>"
    tileset(folder, "cave", inside, count=len(patterns))
    (folder / "recipe.toml").write_text(f"{ROOM}[art]\ntileset = 'cave.tsx'\n{art}")
    level = latchwork.load(folder / "recipe.toml").generate(1)
    return level, level_art(level)


def shown(art, patterns):
    """The colours of each cell's tile, as `[y, x, row, column]`."""
    [layer] = (each for each in art.layers if each.name == "art")
    result = np.zeros((*layer.cells.shape, 3, 3), int)
    for y, x in np.argwhere(layer.cells):
        gid, square = int(layer.cells[y, x]), np.zeros((3, 3), int)
        square[tuple(zip(*SQUARE, strict=True))] = patterns[art.tile(gid)[1]]
        square = square.T if gid & FLIP_DIAGONAL else square
        result[y, x] = square[:: -1 if gid & FLIP_Y else 1, :: -1 if gid & FLIP_X else 1]
    return result, layer.cells > 0


def assert_seamless(colours, present):
    across, down = present[:, :-1] & present[:, 1:], present[:-1] & present[1:]
    assert np.array_equal(colours[:, :-1, :, 2][across], colours[:, 1:, :, 0][across])
    assert np.array_equal(colours[:-1, :, 2][down], colours[1:, :, 0][down])


CORNERS = [(0, a, 0, b, 0, c, 0, d) for a, b, c, d in product((ROCK, SAND), repeat=4)]
FEW_CORNERS = [CORNERS[at] for at in (0b0000, 0b0001, 0b0011, 0b0101, 0b0111, 0b1111)]
TURNS = '<transformations hflip="0" vflip="0" rotate="1" preferuntransformed="0"/>'


@pytest.mark.parametrize(("patterns", "more"), [(CORNERS, ""), (FEW_CORNERS, TURNS)])
def test_a_corner_set_shows_each_cell_at_its_centre_with_no_seam(tmp_path, patterns, more):
    level, art = painted(tmp_path, "corner", patterns, more)
    colours, present = shown(art, patterns)
    assert_seamless(colours, present)
    inside = level.tiles > 0
    assert np.array_equal(
        colours[..., 2, 2][inside], np.where(level.tiles == 1, ROCK, SAND)[inside]
    )
    assert np.array(draw(art))[..., 3].min() == 255


def test_a_mixed_set_lies_on_the_grid_with_no_seam(tmp_path):
    patterns = list(product((ROCK, SAND), repeat=8))
    level, art = painted(tmp_path, "mixed", patterns)
    colours, present = shown(art, patterns)
    pillars = np.pad(
        level.walkable[1:-1, :-2]
        & level.walkable[1:-1, 2:]
        & level.walkable[2:, 1:-1]
        & level.walkable[:-2, 1:-1],
        1,
    ) & (level.tiles == 1)
    assert_seamless(colours, present & ~pillars)
    assert np.array_equal((colours == ROCK).any(axis=(2, 3)), level.tiles == 1)


def test_terrain_without_a_colour_gets_a_built_in_tile_on_top(tmp_path):
    level, art = painted(tmp_path, "corner", CORNERS)
    water = np.array([kind.name == "water" for kind in level.terrain])[level.tiles]
    assert np.array_equal(art.layers[-1].cells > 0, water)
    owner, id = art.tile(int(art.layers[-1].cells.max()))
    assert owner.tiles[id].kind == "water"


def test_a_tile_of_no_probability_is_not_chosen_over_its_twin(tmp_path):
    patterns = [*CORNERS, CORNERS[-1], CORNERS[-1]]
    _, art = painted(tmp_path, "corner", patterns, '<tile id="16" probability="0"/>')
    assert set(np.unique(art.layers[1].cells)) & {16, 17, 18} == {16, 18}


@pytest.mark.parametrize(
    ("art", "cause"),
    [
        ("", "art.colours: the Wang set 'cave' has 'Rock' and 'Sand'"),
        ("wang_set = 'ice'", "art.wang_set: name one of the tileset's Wang sets: 'cave'"),
        ("colours = { wall = 'Lava' }", "art.colours.wall: there is no colour 'Lava'"),
        ("colours = { wal = 'Rock' }", "did you mean 'wall'"),
    ],
)
def test_faulty_art_is_refused_when_the_recipe_is_loaded(tmp_path, art, cause):
    with pytest.raises(BadInput) as caught:
        painted(tmp_path, "corner", CORNERS, art=art)
    assert str(caught.value).startswith(str(tmp_path / "recipe.toml"))
    assert cause in str(caught.value)


def test_the_built_in_tiles_name_their_terrain_and_tell_the_kinds_apart():
    level = latchwork.load("crypt").generate(1)
    art = level_art(level)
    [layer], [tiles] = art.layers, art.tilesets
    kinds = np.array(["outside", *(tiles.tiles[id].kind for id in range(tiles.count))])
    assert np.array_equal(
        kinds[layer.cells], np.array([t.name for t in level.terrain])[level.tiles]
    )
    small = np.array(draw(art, tile_width=1))
    assert small[level.tiles == 1, 0].max() < small[level.tiles == 2, 0].min()
