"""Rooms as games draw them: with open sides, under the sky, or two tiles long."""

from pathlib import Path

import numpy as np
import pytest

import latchwork
from latchwork.formats.editor_checks import designers_symbols
from latchwork.formats.editors import read_drawings
from latchwork.movement.terrain import OUTSIDE, WALL
from tests.formats.ldtk.projects import project, saved
from tests.tiled_files import CROSS, GIDS, box, layer, objects, read_as, recipe, room, rows

FAULTS = Path(__file__).parents[1] / "faults" / "editors"
SIDE = "[movement]\nview = 'side'\n"
HALF_WALLED = """
    ###.###
    #......
    .......
    #......
    #......
"""
FIELD = """
    .......
    .......
    ...#...
    .......
    .......
"""
HILL = """
    .........
    .........
    .........
    .........
    .........
    ....#....
    #########
"""
HALL = """
    #########
    #.......#
    #.......#
    #.......#
    .........
    .........
    #########
"""
LAYOUTS = {
    "grow": "[grow]\ncore_rooms = 5",
    "grid": "[grid]\nsize = [5, 5]\nrooms = 4",
    "graph": """[graph]
        [plan]
        start = "a"
        goal = "c"
        nodes = ["a", "b", "c"]
        edges = [{ between = ["a", "b"] }, { between = ["b", "c"] }]""",
}


def read(folder, text, *more, keys="", **options):
    room(folder / "room.tmx", text, *more, **options)
    return read_as(recipe(folder, keys))


def warnings(folder, keys=""):
    return "\n".join(fault.message for fault in recipe(folder, keys).faults)


def load(folder, text):
    (folder / "r.toml").write_text(text)
    return latchwork.load(folder / "r.toml")


def assert_sound_and_drawn_so(loaded, level, folder):
    """The level is closed and proven, and the designer's walls lie just where its own do."""
    assert latchwork.check(level).sound
    latchwork.save(level, folder / "out" / "level.tmx")
    [drawing] = read_drawings(folder / "out" / "level.tmx")
    walls = designers_symbols(drawing, loaded.stages[0].settings).solid()
    assert np.array_equal(
        walls[level.tiles != OUTSIDE], level.tiles[level.tiles != OUTSIDE] == WALL
    )


def test_a_side_with_no_wall_is_walled_up_but_for_a_door_like_the_one_across(tmp_path):
    assert read(tmp_path, HALF_WALLED) == rows("###+###\n#.....#\n+.....+\n#.....#\n###+###")
    assert "since the room has no wall there; it is walled up" in warnings(tmp_path)


def test_an_open_side_takes_the_size_of_the_kits_doors_or_else_door_width(tmp_path):
    assert read(tmp_path, FIELD)[0] == "###+###"
    room(tmp_path / "wide.tmx", "##...##\n#.....#\n#.....#\n##...##")
    assert read(tmp_path, FIELD)[0] == "##+++##"
    assert read(tmp_path, FIELD, keys="[room.room]\ndoor_width = 2")[0] == "##++###"
    assert "+" not in "".join(read(tmp_path, FIELD, keys="[mapping]\ngaps = 'walls'"))


def test_one_missing_wall_is_one_door_unless_only_narrower_ones_face_it(tmp_path):
    shut = "#######\n#......\n#......\n#......\n#######"
    assert [row[-1] for row in read(tmp_path, shut)] == [*"#+++#"]
    room(tmp_path / "cross.tmx", CROSS)
    assert [row[-1] for row in read(tmp_path, shut)] == [*"##+##"]


def test_painted_floor_beyond_the_last_wall_is_part_of_the_room(tmp_path):
    text = "####___\n#....._\n#....._\n#....._\n_______"
    assert read(tmp_path, text.replace("####__", "####..")) == rows(
        "######\n#....+\n#....#\n##+###"
    )


@pytest.mark.parametrize("marks", [[], [box(1, "door", 3, 4)], [box(1, "door", 0, 0)]])
def test_a_gap_at_a_corner_is_walled_up_with_a_warning(tmp_path, marks):
    text = "..#####\n......#\n#.....#\n#.....#\n###.###"
    wanted = rows("#######\n#.....#\n#.....#\n#.....#\n###+###")
    assert read(tmp_path, text, objects(*marks)) == wanted
    assert "(0, 0) cannot be a door, since it is not in a straight wall" in warnings(tmp_path)


def test_a_gap_that_leads_into_a_wall_is_walled_up(tmp_path):
    text = "###.###\n#.###.#\n#.....#\n#.....#\n###.###"
    assert read(tmp_path, text)[0] == "#######"
    assert "since it leads into a wall" in warnings(tmp_path)


def test_a_door_that_is_marked_on_an_open_side_is_as_wide_as_its_mark(tmp_path):
    marks = objects(box(1, "door", 6, 1, 1, 2), box(2, "door", 0, 2), box(3, "door", 3, 0))
    assert read(tmp_path, HALF_WALLED, marks) == rows("###+###\n#.....+\n+.....+\n#.....#\n#######")


def test_the_sky_is_part_of_a_room_and_its_doors_are_on_the_ground(tmp_path):
    wanted = """
        #########
        #.......#
        #.......#
        #.......#
        +.......+
        +...#...+
        #########
    """
    assert read(tmp_path, HILL, keys=SIDE, layers=[layer("Ground", HILL, "#")]) == rows(wanted)
    flat = HILL.replace("....#....", ".........")
    assert read(tmp_path, flat, keys=SIDE, layers=[layer("Ground", flat, "#")])[5] == "+.......+"


def test_the_sky_is_closed_with_the_commonest_wall_and_not_with_a_slope(tmp_path):
    text = "\n".join([*["." * 9] * 5, "..t.j.b..", "####aaatj"])
    room(tmp_path / "room.tmx", text, layers=[layer("Walls", text, "#tjba")])
    latchwork.save(recipe(tmp_path, SIDE).generate(1), tmp_path / "out" / "level.tmx")
    walls = read_drawings(tmp_path / "out" / "level.tmx")[0].layers[0].cells
    assert set(walls[0].tolist()) == {GIDS["#"]}


def test_art_that_lies_beside_a_hill_is_not_copied_along_an_open_side(tmp_path):
    text = "\n".join([*["." * 15] * 4, *["......#t......."] * 6, "#" * 15])
    room(tmp_path / "room.tmx", text, layers=[layer("Walls", text, "#"), layer("Art", text, "t")])
    level = recipe(tmp_path, SIDE + "jump = 7", top="walls = 'separate'").generate(1)
    latchwork.save(level, tmp_path / "out" / "level.tmx")
    art = read_drawings(tmp_path / "out" / "level.tmx")[0].layers[1].cells
    assert not art[:3].any()


def test_the_margin_above_a_roof_is_no_sky(tmp_path):
    text = "\n".join(["_" * 9] * 3 + rows(HALL))
    assert read(tmp_path, text, keys=SIDE)[:2] == ["#########", "#.......#"]


def test_the_sky_does_not_fail_a_room_whose_doors_are_marked(tmp_path):
    yard = HALL.replace("#########", "#.......#", 1)
    marks = objects(box(1, "door", 0, 4, 1, 2), box(2, "door", 8, 4, 1, 2))
    assert read(tmp_path, yard, marks, keys=SIDE) == rows(HALL.replace(".........", "+.......+"))


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("view", "drawn"), [("", [HALF_WALLED, FIELD]), (SIDE, [HILL, HALL])], ids=["top", "side"]
)
def test_open_rooms_make_closed_levels_whose_art_agrees(tmp_path, view, drawn, layout, walls):
    for number, text in enumerate(drawn):
        room(tmp_path / f"r{number}.tmx", text)
    keys = f"include = ['*.tmx']\nwalls = '{walls}'\nroom_defaults.mirror = true\n"
    loaded = load(tmp_path, keys + view + LAYOUTS[layout])
    assert_sound_and_drawn_so(loaded, loaded.generate(1), tmp_path)


@pytest.mark.parametrize("text", [HALF_WALLED, FIELD])
def test_an_open_ldtk_level_is_walled_up_in_its_intgrid(tmp_path, text):
    saved(project({"Open": text}), tmp_path / "rooms.ldtk")
    loaded = recipe(tmp_path, top="walls = 'separate'", include="rooms.ldtk")
    level = loaded.generate(1)
    latchwork.save(level, tmp_path / "level.ldtk")
    for placed, drawing in zip(level.rooms, read_drawings(tmp_path / "level.ldtk"), strict=True):
        tiles = level.tiles[placed.y :, placed.x :][: placed.height, : placed.width]
        walls = designers_symbols(drawing, loaded.stages[0].settings).solid()
        assert np.array_equal(walls, tiles == WALL)


def test_a_passage_two_tiles_long_is_a_usable_room(tmp_path):
    loaded = latchwork.load(FAULTS / "short-passage" / "r.toml").overridden({"room.link.min": 1})
    assert not loaded.faults
    level = loaded.generate(1)
    assert "link" in {placed.template for placed in level.rooms}
    assert_sound_and_drawn_so(loaded, level, tmp_path)


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("view", ["", SIDE, "[movement]\nwidth = 2\n"])
def test_a_short_passage_has_both_its_doors_open_and_may_be_locked(tmp_path, view, walls):
    room(tmp_path / "hall.tmx", HALL)
    room(tmp_path / "link.tmx", "##\n..\n..\n##")
    keys = f"{view}[room.link]\nmin = 2\n[progression]\nkeys = 1"
    loaded = recipe(tmp_path, keys, top=f"walls = '{walls}'", rooms=7)
    for seed in range(3):
        level = loaded.generate(seed)
        for placed in (each for each in level.rooms if each.template == "link"):
            assert sum(placed.id in door.rooms for door in level.doors) == 2
        assert_sound_and_drawn_so(loaded, level, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "#......\n#......\n.......\n#......\n#......",
        ".......\n.......\n...#...\n.###...\n.##....",
        ".......\n...###.\n.......\n..###..\n.......",
    ],
)
def test_a_room_whose_walls_enclose_nothing_is_as_large_as_its_map(tmp_path, text):
    assert list(map(len, read(tmp_path, text, layers=[layer("Walls", text, "#")]))) == [7] * 5
