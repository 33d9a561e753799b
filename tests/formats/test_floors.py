"""Floors and portals in a finished level, and in each format."""

import json
from xml.etree import ElementTree

import pytest
from rich.console import Console

import latchwork
from latchwork import BadInput, check
from latchwork.filters.columns import level_values
from latchwork.formats.level_json import level_json
from latchwork.formats.terminal import TerminalMap
from tests import brute
from tests.formats.ldtk import judge
from tests.towers import ROWS, tower, with_portal


def saved(folder, ending, level=None):
    latchwork.save(level or tower(), path := folder / f"tower.{ending}")
    return path


def test_a_level_gives_each_floors_tiles_and_says_who_may_take_a_portal():
    level = tower()
    assert (level.floor(1) == level.tiles[:, 20:]).all()
    with pytest.raises(BadInput, match="no floor 2: this level has floors 0 to 1"):
        level.floor(2)
    stairs, pit, _, paid = level.portals
    assert [stairs.passable(), stairs.passable(["boots"]), pit.passable(forward=False)] == [0, 1, 0]
    assert [paid.passable(), paid.passable({"key": 1}), paid.passable(opened=True)] == [0, 1, 1]
    assert level.reachable[4, 34]
    assert not with_portal(1, forward="never").reachable[4, 34]
    assert level.room_at(34, 4).floor == 1


def test_measures_follow_portals():
    measures = latchwork.measure(tower())
    assert (measures.route, measures.loops, measures.dead_ends, measures.nearest_mob) == (
        40,
        1,
        1,
        5,
    )
    assert level_values(tower(), ["floors", "portals"]) == {"floors": 2, "portals": 4}
    assert (23, 4) in latchwork.clearing_route(tower())


def test_json_keeps_it_all_and_warns_off_a_reader_that_knows_no_portals(tmp_path):
    stored = json.loads(level_json(tower()))
    assert (stored["version"], [room["floor"] for room in stored["rooms"]]) == (2, [0, 0, 1, 1, 1])
    assert json.loads(level_json(tower(portals=())))["version"] == 1
    assert latchwork.load(saved(tmp_path, "json")) == tower()
    assert check(tower()).sound
    assert not brute.faults(tower())


@pytest.mark.parametrize(
    ("part", "change", "words"),
    [
        ("portals", {"to": [99, 0]}, r"portals\[0\].to: it does not lie on the map"),
        ("portals", {"to": [3, 4]}, "the same tile"),
        ("portals", {"rooms": [0, 9]}, "no such room"),
        ("portals", {"forward": "a and"}, r"portals\[0\]"),
        ("portals", {"id": 4}, "ids count from 0"),
        ("rooms", {"floor": 2}, r"rooms\[0\].floor: there is no floor 2"),
        ("rooms", {"floor": 1}, "not lie within floor 1"),
        ("floors", {"width": 99}, r"floors\[0\]: it does not lie on the map"),
    ],
)
def test_a_damaged_file_is_refused_with_the_key(tmp_path, part, change, words):
    stored = json.loads(level_json(tower()))
    stored[part][0] |= change
    (tmp_path / "bad.json").write_text(json.dumps(stored))
    with pytest.raises(BadInput, match=words):
        latchwork.load(tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("number", "change", "words"),
    [
        (0, {"target": (24, 5)}, "the same place on that floor is (23, 4)"),
        (2, {"kind": "pit"}, "cannot lead from floor 1 to floor 0"),
        (2, {"target": (0, 0)}, "not on walkable ground"),
        (2, {"target": (8, 3)}, "in a door"),
        (2, {"rooms": (3, 1)}, "not in room 1"),
        (2, {"forward": "boots"}, "the player can get stuck"),
    ],
)
def test_check_finds_a_portal_that_is_wrong(number, change, words):
    report = check(with_portal(number, **change))
    assert not report.sound
    assert words in str(report)


@pytest.mark.parametrize("ending", ["tmx", "tmj"])
def test_a_tiled_map_is_proven_again_with_the_same_portals(tmp_path, ending):
    def rules(thing):
        return check(thing).subject.map_input.portals

    assert rules(saved(tmp_path, ending)) == rules(tower())


def test_ldtk_has_an_entity_for_each_end_that_points_to_the_other(tmp_path):
    project = json.loads(saved(tmp_path, "ldtk").read_text())
    assert not list(judge.faults(project, tmp_path))
    assert [judge.fields(level)["floor"] for level in project["levels"]][:5] == [0, 0, 1, 1, 1]
    things = (thing for level in project["levels"] for thing in judge.entities(level))
    ends = {
        thing["iid"]: judge.fields(thing) for thing in things if thing["__identifier"] == "Portal"
    }
    assert (len(ends), sum(end["forced"] for end in ends.values())) == (8, 1)
    assert all(ends[end["other"]["entityIid"]]["back"] == end["forward"] for end in ends.values())


def test_text_and_the_terminal_show_both_ends_as_the_id(tmp_path):
    drawn = "\n".join(ROWS).replace("k", "$").replace("b", "$").replace("#   #..0.", "#   #..0m")
    assert saved(tmp_path, "txt").read_text() == drawn + "\n"
    for colours in (None, "truecolor"):
        console = Console(force_terminal=True, color_system=colours, width=100, record=True)
        console.print(TerminalMap(tower()))
        assert all(word in console.export_text(clear=False) for word in ("Floor 1", "pit"))


def test_a_picture_names_floors_and_kinds_and_keeps_a_kind_as_text(tmp_path):
    level = with_portal(2, kind="<b>&")
    words = {*ElementTree.parse(saved(tmp_path, "svg", level)).getroot().itertext()}
    assert {"Floor 0", "Floor 1", "stairs down", "stairs up", "pit", "spends key"} <= words
    assert any("<b>&" in word for word in words)
