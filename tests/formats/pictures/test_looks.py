"""What is drawn for each part of a level."""

from msgspec.structs import replace

from latchwork.formats.pictures import palette
from latchwork.formats.pictures.emblems import emblems
from latchwork.formats.pictures.looks import Looks
from tests.formats.drawn_levels import door, drawn, keep


def locks(**rules):
    level = replace(keep(), doors=(door((8, 3), **rules),))
    return {(sign.label, sign.character): sign.spots for sign in Looks.of(level).locks}


def test_interlocking_rooms_keep_their_own_floors():
    level = drawn(
        """
        #############
        #@..#...#...#
        #...+...#...#
        #...#####...#
        #...........#
        #########...#
        #.......#.G.#
        #.......##+##
        #...........#
        #############
        """,
        rooms=[(0, 0, 13, 8, "room"), (4, 0, 5, 4, "loot"), (0, 5, 13, 5, "shop")],
        doors=[door((4, 2)), door((10, 7), facing="south")],
    )
    owners = Looks.of(level).owners
    assert (owners[1:3, 5:8] == 1).all()
    assert (owners[1:7, 9:12] == 0).all()
    assert (owners[6:9, 1:8] == 2).all()


def test_blocks_with_no_wall_between_them_keep_their_own_floors():
    level = drawn("######\n#@..G#\n######", rooms=[(1, 1, 2, 1, "spawn"), (3, 1, 2, 1, "room")])
    assert Looks.of(level).owners[1, 1:5].tolist() == [0, 0, 1, 1]


def test_every_role_and_path_has_its_own_floor():
    rooms = [(0, 0, 4, 3, f"role{n}") for n in range(42)] + [(0, 0, 4, 3, r) for r in palette.ROLES]
    room_groups = Looks.of(drawn("####\n#@G#\n####", rooms)).room_groups
    assert len({(group.colour, group.inlay) for group in room_groups}) == len(rooms)


def test_keys_differ_in_both_colour_and_shape_as_long_as_they_can():
    def keys(count):
        doors = tuple(door((1, 1), forward=f"k{n}") for n in range(count))
        return emblems(drawn("####\n#@G#\n####", doors=doors, terrain=keep().terrain[:3])).values()

    assert len({key.colour for key in keys(7)}) == len({key.character for key in keys(7)}) == 7
    assert len(set(keys(56))) == 56


def test_a_key_named_for_a_colour_has_it_to_itself():
    colours = {name: emblem.colour for name, emblem in emblems(keep()).items()}
    assert colours.pop("red") == palette.KEYS["red"]
    assert palette.KEYS["red"] not in colours.values()


def test_a_lock_matches_its_key():
    looks = Looks.of(keep())
    signs = {sign.label: (sign.colour, sign.character) for sign in looks.locks + looks.entities}
    assert signs["spends key"] == signs["key"] != signs["bow"]
    assert signs["needs bow"] == signs["bow"]
    assert signs["needs not red"] == signs["red switch"]


def test_an_arrow_points_the_way_that_is_open():
    assert locks() == {}
    assert locks(back="never") == {("one way", "→"): [(8, 3)]}
    assert locks(forward="never", back="always") == {("one way", "←"): [(8, 3)]}


def test_a_lock_that_holds_one_way_hangs_on_that_side():
    found = locks(forward="always", back="bow")
    [(x, y)] = found["needs bow", "●"]
    assert x > 9
    assert y == 3
    assert ("one way", "→") in found
