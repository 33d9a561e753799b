"""Hand-made maps with portals, as text and from the editors."""

import pytest

from latchwork import BadInput, Recipe, check
from tests import tiled_files
from tests.formats.ldtk import projects
from tests.kits import CROSS

LEGEND = """
[legend]
1 = { portal = "pipe" }
2 = { portal = "pipe" }
L = { portal = "gate", needs = "lamp" }
A = { portal = "chute", to = "a" }
O = { portal = "pit", to = "a" }
a = { portal = "chute" }
T = { portal = "toll", spends = "coin" }
k = { item = "lamp" }
c = { item = "coin" }
"""
SIDE = '[movement]\nview = "side"\nheight = 1\n'


@pytest.fixture(params=["top", "side"])
def checked(request, tmp_path):
    (tmp_path / "legend.toml").write_text(LEGEND + SIDE * (request.param == "side"))
    return lambda row: check(corridor(row), legend=tmp_path / "legend.toml")


def corridor(row):
    return "\n".join(["#" * len(row), row, "#" * len(row)])


def test_a_character_that_is_drawn_twice_joins_its_tiles(checked):
    report = checked("#@.1#2.1#2.G#")
    assert report.sound
    assert "at (3, 1): take the pipe to (7, 1)\n  2. at (5, 1): take the pipe to (9, 1)" in str(
        report
    )
    assert {"to": [7, 1]} in report.walkthrough


def test_a_locked_portal_needs_its_item_and_is_the_nearest_miss_without_it(checked):
    assert checked("#k@.L#L.G#").sound
    assert "the gate at (3, 1) needs `lamp`" in str(checked("#@.L#L.1#1.G#k#"))


def test_a_portal_that_spends_is_paid_for_once(checked):
    report = checked("#G.L#LT.@c#kT#")
    assert report.sound
    assert str(report).count("pay one coin for portal 1") == 1
    assert "the toll at (3, 1) takes one coin" in str(checked("#@.T#T.G#"))


def test_a_one_way_portal_can_trap(checked):
    report = checked("#G@.A#a..#")
    assert (report.finishable, report.softlock_free) == (True, False)
    assert "take the chute to (6, 1)" in str(report)
    assert checked("#G@1A#a.1#").sound
    assert "opens only from its other side" in str(checked("#@.a#A.G#"))


def test_a_pit_cannot_be_walked_over(checked):
    assert checked("#a@.A.G#").sound
    assert "the pit at (4, 1) always takes the player to (1, 1)" in str(checked("#a@.O.G#"))


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("#@1.G#", r"the pipe '1' has 1 end, at \(2, 1\)"),
        ("#@1.1.1G#", r"has 3 ends, at \(2, 1\), \(4, 1\) and \(6, 1\)"),
        ("#@A.G#", r"the chute at \(2, 1\) leads `to` 'a', which is not drawn"),
        ("#@AaaG#", r"which is drawn at \(3, 1\) and \(4, 1\)"),
    ],
)
def test_ends_that_do_not_match_are_refused_with_their_places(checked, row, words):
    with pytest.raises(BadInput, match=words) as error:
        checked(row)
    assert error.value.faults[0].row == 2


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"portal": "pit", "to": "?"}, "no character or label"),
        ({"portal": "pit", "to": "P"}, "names another character"),
        ({"portal": "pit", "forced": True}, "is one-way"),
        ({"to": "."}, "are for a portal"),
        ({"portal": "pit", "item": "key"}, "holds one"),
        ({"portal": "pit", "solid": True}, "nobody could reach"),
        ({"portal": "pipe"}, "in a room, a portal is one of"),
        ({"portal": "stairs", "needs": "key"}, "hand-made map"),
    ],
)
def test_a_faulty_entry_is_refused(entry, words):
    with pytest.raises(BadInput, match=words):
        Recipe(room={"a": {"map": CROSS.replace(".", "P", 1)}}, legend={"P": entry}, grow={})


def tiled(folder, *things, keys=""):
    ends = tiled_files.box(1, "start", 1, 1), tiled_files.box(2, "goal", 9, 1)
    boxes = (
        tiled_files.box(id, kind, x, 1, name=name, inside=inside)
        for id, (kind, x, name, inside) in enumerate(things, 3)
    )
    tiled_files.room(
        folder / "map.tmx", corridor("#..#...#..#"), tiled_files.objects(*ends, *boxes)
    )
    (folder / "legend.toml").write_text(LEGEND + keys)
    return check(folder / "map.tmx", legend=folder / "legend.toml")


def test_tiled_objects_are_paired_by_their_names_or_by_the_mapping(tmp_path):
    pipes = [
        ("Pipe", x, name, "")
        for x, name in zip((2, 4, 6, 8), ["blue"] * 2 + ["red"] * 2, strict=True)
    ]
    assert tiled(tmp_path, *pipes).sound
    tubes = [(name, x, "", "") for _, x, name, _ in pipes]
    assert tiled(tmp_path, *tubes, keys='[mapping.objects]\nblue = "1"\nred = "2"').sound
    with pytest.raises(BadInput, match="'red' has 1 end"):
        tiled(tmp_path, *pipes[:3])


def test_a_tiled_object_may_point_to_another_and_need_something(tmp_path):
    def warp(more=""):
        to = '<property name="portal" value="warp"/><property name="to" type="object" value="4"/>'
        ends = ("", 2, "", f"<properties>{to}{more}</properties>"), ("Pipe", 8, "", "")
        return tiled(tmp_path, *ends)

    assert "take the warp to (8, 1)" in str(warp())
    assert "the warp at (2, 1) needs `lamp`" in str(warp('<property name="needs" value="lamp"/>'))


def test_ldtk_entities_are_paired_by_their_kind(tmp_path):
    drawn = "#########\n#@.C#C.L#\n#########"
    projects.saved(projects.project({"map": drawn}), tmp_path / "map.ldtk")
    mapping = '[mapping.objects]\nCrate = "1"\nPulley = "G"'
    (tmp_path / "legend.toml").write_text(LEGEND + mapping)
    report = check(tmp_path / "map.ldtk", legend=tmp_path / "legend.toml")
    assert "at (3, 1): take the pipe to (5, 1)" in str(report)
