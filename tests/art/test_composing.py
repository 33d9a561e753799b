import numpy as np
import pytest

import latchwork
from latchwork.art.drawing import TILE_BITS, ObjectLayer, TileLayer
from latchwork.art.object_geometry import cells_under
from latchwork.formats.level_art import level_art
from latchwork.geometry import Transform
from tests.tiled_files import (
    ARCH,
    BARS,
    CROSS,
    FLOOR,
    JAMB,
    SIZE,
    WALL,
    box,
    layer,
    objects,
    properties,
    recipe,
    room,
    tileset,
)

TURNING = "[room_defaults]\nturn = true\nmirror = true\n"
FANCY = """
    #t#j.j###
    #.......#
    j.......j
    .........
    j.......j
    #.......#
    ###j.j#t#
"""
SHUT = """
    #######
    #.....#
    #.....#
    #.....#
    #######
"""


def tiles(art, name):
    [found] = (each for each in art.layers if each.name == name and isinstance(each, TileLayer))
    return found.cells & TILE_BITS


def things(art):
    return [(o, each) for each in art.layers if isinstance(each, ObjectLayer) for o in each.objects]


def where(placed, cell, size):
    x, y = Transform(placed.mirror, placed.turn).point(cell, *size)
    return placed.x + x, placed.y + y


def door_mask(level):
    mask = np.zeros(level.tiles.shape, bool)
    for x, y in (tile for door in level.doors for tile in door.tiles):
        mask[y, x] = True
    return mask


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize(
    ("text", "more", "keys"),
    [
        (FANCY, "", ""),
        (SHUT, "", "doors = 'anywhere'"),
        (SHUT, objects(box(1, "door", 3, 0), box(2, "door", 0, 2), box(3, "door", 3, 4)), ""),
    ],
    ids=["gaps", "anywhere", "marked on the wall"],
)
def test_the_art_has_wall_just_where_the_level_does(tmp_path, walls, text, more, keys):
    room(tmp_path / "room.tmx", text, more)
    level = recipe(tmp_path, TURNING + keys, top=f"walls = '{walls}'", rooms=8).generate(1)
    art = level_art(level)
    assert np.array_equal(tiles(art, "Walls") > 0, level.tiles == 1)
    assert np.array_equal(tiles(art, "Tiles") == FLOOR, level.tiles == 2)


def test_a_sealed_door_and_its_jambs_take_plain_wall_and_not_a_torch(tmp_path):
    room(tmp_path / "room.tmx", FANCY)
    level = recipe(tmp_path, TURNING, top="walls = 'separate'").generate(1)
    walls = tiles(level_art(level), "Walls")
    doorways = (
        where(each, cell, (9, 7))
        for each in level.rooms
        for cell in [(4, 0), (0, 3), (8, 3), (4, 6)]
    )
    assert {int(walls[y, x]) for x, y in doorways} == {0, WALL}
    assert np.count_nonzero(walls == JAMB) == 4 * len(level.doors)


def test_the_designers_art_for_each_state_shows_only_at_doors_in_that_state(tmp_path):
    states = "___x___\n___x___\nx_____x\n_______\n___x___"
    room(
        tmp_path / "room.tmx",
        CROSS,
        layer("Sealed doors", states, gids={"x": BARS}, attributes='visible="0"'),
        f'<group name="door_open">{layer("Arches", states, gids={"x": ARCH})}</group>',
        objects(
            box(1, "door", 3, 0, name="north"),
            box(2, "door", 0, 2),
            box(3, "door", 6, 2),
            box(4, "door", 3, 4),
        ),
    )
    level = recipe(tmp_path, TURNING, top="walls = 'separate'", rooms=6).generate(1)
    art, opened = level_art(level), door_mask(level)
    assert all(each.shown for each in art.layers)
    for placed in level.rooms:
        for cell, door in {(3, 0): (3, 0), (3, 1): (3, 0), (0, 2): (0, 2), (3, 4): (3, 4)}.items():
            at, is_open = (
                where(placed, cell, (7, 5))[::-1],
                opened[where(placed, door, (7, 5))[::-1]],
            )
            shown = tuple(tiles(art, name)[at] for name in ("Sealed doors", "Arches", "Walls"))
            assert shown == ((0, ARCH, 0) if is_open else (BARS, 0, WALL * (cell == door)))
    for thing, holder in things(art):
        [(x, y)] = cells_under(thing, holder, art)
        assert thing.visible == opened[y, x] == (not thing.properties)


def test_the_art_for_a_sealed_door_lies_over_its_wall_wherever_it_was_drawn(tmp_path):
    bars = layer("Sealed", "___x___\n_______\nx_____x\n_______\n___x___", gids={"x": BARS})
    room(
        tmp_path / "room.tmx", layers=[bars, layer("Walls", CROSS, "#"), layer("Roof", CROSS, "t")]
    )
    art = level_art(recipe(tmp_path).generate(1))
    assert [each.name for each in art.layers] == ["Walls", "Sealed", "Roof"]


def test_objects_turn_with_their_room_and_references_stay_within_it(tmp_path):
    link = '<properties><property name="opens" type="object" value="7"/></properties>'
    patrol = (
        f'<object id="9" name="patrol" x="12" y="12"><polyline points="0,0 {2 * SIZE},0"/></object>'
    )
    room(
        tmp_path / "room.tmx",
        CROSS,
        objects(box(7, "vault", 1, 3, 2), box(3, "lever", 5, 1, inside=link), patrol),
    )
    level = recipe(tmp_path, TURNING, rooms=12).generate(2)
    art = level_art(level)
    by_id = {thing.id: (thing, holder) for thing, holder in things(art)}
    assert len(by_id) == 3 * len(level.rooms)

    def cells(id):
        return set(cells_under(*by_id[id], art))

    levers = {min(cells(id)): thing for id, (thing, _) in by_id.items() if thing.kind == "lever"}
    ends = {(o.x + o.points[1][0], o.y + o.points[1][1]) for o, _ in things(art) if o.points}
    for placed in level.rooms:
        lever = levers[where(placed, (5, 1), (7, 5))]
        assert cells(lever.properties[0].value) == {where(placed, (x, 3), (7, 5)) for x in (1, 2)}
        assert tuple((at + 0.5) * SIZE for at in where(placed, (3, 1), (7, 5))) in ends


def test_rooms_with_other_tilesets_and_layers_merge_and_keep_their_order(tmp_path):
    stone, moss = tileset(tmp_path), tileset(tmp_path, "moss")
    walls, roof = layer("Walls", CROSS, "#"), layer("Roof", CROSS, gids={"#": 3})
    room(tmp_path / "a.tmx", layers=[walls, roof], tilesets={1: stone})
    room(
        tmp_path / "b.tmx",
        layers=[layer("Under", CROSS, gids={".": 12}), walls, roof],
        tilesets={1: moss, 11: stone},
    )
    level = recipe(tmp_path, top="walls = 'separate'", rooms=8).generate(1)
    art = level_art(level)
    assert [each.name for each in art.layers] == ["Under", "Walls", "Roof"]
    assert sorted(each.name for each in art.tilesets) == ["moss", "stone"]
    for placed in level.rooms:
        owner, id = art.tile(int(tiles(art, "Walls")[placed.y, placed.x]))
        assert (owner.name, id) == ({"a": "stone", "b": "moss"}[placed.template], 0)
    assert {
        (art.tile(gid)[0].name, art.tile(gid)[1]) for gid in set(tiles(art, "Under").flat) if gid
    } == {("stone", 1)}


def test_layers_whose_properties_disagree_stay_apart(tmp_path):
    for name, damage in ("a", 1), ("b", 2):
        room(
            tmp_path / f"{name}.tmx", CROSS, layer("Mist", CROSS, inside=properties(damage=damage))
        )
    art = level_art(recipe(tmp_path, rooms=8).generate(1))
    assert sorted(each.properties[0].value for each in art.layers if each.name == "Mist") == [1, 2]


def test_art_beyond_a_rooms_walls_never_covers_another_room(tmp_path):
    lawn = "\n".join(["t" * 11, *(f"tt{row.strip()}tt" for row in SHUT.split()), "t" * 11])
    room(tmp_path / "room.tmx", lawn, layers=[layer("Walls", lawn, "#"), layer("Lawn", lawn, "t")])
    level = recipe(tmp_path, TURNING + "doors = 'anywhere'", rooms=8).generate(1)
    art = level_art(level)
    assert np.array_equal(tiles(art, "Walls") > 0, level.tiles == 1)
    assert tiles(art, "Lawn").any()
    assert not tiles(art, "Lawn")[level.tiles > 0].any()


def test_text_rooms_among_drawn_ones_get_built_in_tiles_of_the_same_size(tmp_path):
    room(tmp_path / "room.tmx")
    plain = "[room.plain]\nmin = 2\nmap = '''\n##+##\n+...+\n##+##\n'''"
    level = recipe(tmp_path, plain, top="walls = 'separate'", rooms=6).generate(1)
    art = level_art(level)
    painted = np.zeros(level.tiles.shape, bool)
    for placed in level.rooms:
        painted[placed.y :, placed.x :][: placed.height, : placed.width] = (
            placed.template == "plain"
        )
    assert np.array_equal(tiles(art, "terrain") > 0, painted)
    assert {each.tile_width for each in art.tilesets} == {SIZE}


@pytest.mark.parametrize(
    "layout",
    ["[grid]\nrooms = 6", "[arena]\nblocks = [2, 2]"],
)
def test_other_layouts_have_art_on_all_their_tiles(tmp_path, layout):
    for name, marks in (
        ("room", ""),
        ("spawn", properties(role="spawn") + objects(box(1, "start", 2, 2), box(2, "start", 4, 2))),
    ):
        room(tmp_path / f"{name}.tmx", CROSS, marks)
    (tmp_path / "recipe.toml").write_text(f"include = ['*.tmx']\n{layout}")
    level = latchwork.load(tmp_path / "recipe.toml").generate(1)
    art = level_art(level)
    assert np.array_equal(
        np.any([each.cells for each in art.layers if isinstance(each, TileLayer)], 0),
        level.tiles > 0,
    )
    assert np.array_equal(tiles(art, "Tiles") == FLOOR, level.tiles == 2)


def test_a_random_tile_looks_like_what_it_became(tmp_path):
    text = CROSS.replace("#.....#", "#t...t#")
    room(tmp_path / "room.tmx", text)
    keys = "[mapping.tiles]\n'stone:2' = { choose = { '#' = 1, '.' = 1 } }"
    level = recipe(tmp_path, keys).generate(1)
    walls = tiles(level_art(level), "Walls")
    assert np.array_equal(walls, np.where(level.tiles == 1, WALL, 0))


def test_the_wall_under_a_door_tile_goes_where_it_opens_and_the_tile_where_it_is_sealed(tmp_path):
    doors = layer("Doors", "___+___\n_______\n+_____+\n_______\n___+___")
    room(tmp_path / "room.tmx", SHUT, doors)
    level = recipe(tmp_path, TURNING, top="walls = 'separate'").generate(1)
    art = level_art(level)
    assert np.array_equal(tiles(art, "Walls") > 0, level.tiles == 1)
    assert np.array_equal(tiles(art, "Tiles") == FLOOR, level.tiles == 2)
    assert np.array_equal(tiles(art, "Doors") > 0, door_mask(level))


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize(
    ("north", "keys"),
    [
        ([(0, 0, 7, 1)], "doors = 'anywhere'\ndoor_width = 2"),
        ([(0, 0, 2, 1), (5, 0, 2, 1)], ""),
    ],
    ids=["cut", "sealed"],
)
def test_collision_rectangles_cover_just_the_levels_walls(tmp_path, walls, north, keys):
    sides = [(0, 1, 1, 3), (6, 1, 1, 3), *north, *((x, 4, w, h) for x, _, w, h in north)]
    shapes = objects(*(box(id, "", *side) for id, side in enumerate(sides, 1)), name="Collisions")
    room(tmp_path / "room.tmx", SHUT, layers=[shapes])
    level = recipe(tmp_path, TURNING + keys, top=f"walls = '{walls}'").generate(1)
    art, covered = level_art(level), np.zeros(level.tiles.shape, bool)
    for thing, holder in things(art):
        for x, y in cells_under(thing, holder, art):
            covered[y, x] = True
    assert np.array_equal(covered, level.tiles == 1)
    assert len({thing.id for thing, _ in things(art)}) == len(things(art))
