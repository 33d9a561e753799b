import pytest

import latchwork
from latchwork import BadInput, Recipe, load
from tests import brute
from tests.kits import box


def recipe(drawing, legend=None, **keys):
    rooms = {"hall": box(), "odd": {"map": drawing, **keys}}
    return Recipe(room=rooms, legend=legend or {}, grow={})


@pytest.mark.parametrize(
    ("drawing", "row", "column", "words"),
    [
        ("##+##\n#.x.#\n#####", 2, 3, "unknown character 'x'"),
        ("##+##\n#.g.#\n#####", 2, 3, "did you mean 'G'"),
        ("##+##\n#.\t.#\n#####", 2, 3, "tab"),
        ("##+##\n#....\n#####", 2, 5, "open to the outside"),
        ("##+##\n#...#\n####", 2, 4, "open to the outside"),
        ("##+##\n#...#\n#.+.#\n#...#\n#####", 3, 3, "does not touch the room's outline"),
        ("+####\n#...#\n##+##", 1, 1, "wall at both its ends"),
        ("#++##\n#+..#\n#...#\n#####", 1, 2, "rectangle"),
        ("#+B##\n#...#\n#####", 1, 2, "two kinds of door touch"),
    ],
)
def test_a_fault_in_a_map_is_an_error_at_its_tile(drawing, row, column, words):
    with pytest.raises(BadInput) as error:
        recipe(drawing, {"B": {"door": "boss"}})
    [fault] = [fault for fault in error.value.faults if not fault.warning]
    assert (fault.room, fault.row, fault.column) == ("odd", row, column)
    assert words in fault.message


def test_a_fault_draws_its_spot():
    with pytest.raises(BadInput) as error:
        recipe("##+##\n#.x.#\n#####")
    drawing = ["    1 | ##+##", "    2 | #.x.#", "      |   ^", "    3 | #####"]
    assert str(error.value).splitlines()[1:] == drawing


@pytest.mark.parametrize(
    ("drawing", "keys", "words"),
    [
        ("#++##\n#...#\n##+##", {}, "(2 wide) has no partner"),
        ("##+##\n#.#.#\n#...#\n##+##", {}, "north door (1 wide) is blocked"),
        ("##+##\n#...#\n#####\n#...#\n##+##", {}, "is cut off from the north door"),
        ("#####\n#...#\n#####", {}, "never be used: it has no usable door"),
        ("##+##\n#...#\n##v##\n##.##\n#####", {}, "can get stuck"),
        ("##+##\n#.#.#\n#...#\n##+##", {"doors": "required"}, "required, and one is blocked"),
        ("#####\n#####\n##.##\n#####\n#####", {"doors": "anywhere"}, "floor just behind it"),
        ("##+##\n#...#\n#####", {"role": "lot"}, "did you mean 'loot'"),
        ("##+##\n#...#\n#####", {"depth": [50, 60]}, "never be used"),
        ("##+##\n#...#\n#####\n##$##\n#####", {}, "no door leads to the marker 'item'"),
        ("##+##\n#...#\n#####\n##@##\n#####", {}, "no door can be reached from this start"),
    ],
)
def test_what_only_makes_a_room_less_useful_is_a_warning(drawing, keys, words):
    loaded = recipe(drawing, **keys)
    assert [f for f in loaded.faults if f.room == "odd" and f.warning and words in f.message]
    assert latchwork.check(loaded.generate(1))


def test_terrain_may_name_a_switch_that_is_planned():
    rooms = {"hall": box(middle="%")}
    legend = {"%": {"terrain": "bars", "needs": "not red"}}
    level = Recipe(room=rooms, legend=legend, grow={}, progression={"switches": ["red"]}).generate(
        1
    )
    assert (level.switches, brute.faults(level)) == (("red",), [])


def test_a_sound_kit_has_no_warnings():
    assert recipe("##+##\n#...#\n#.>.#\n#...#\n##+##", turn=True).faults == ()


def test_all_faults_are_reported_at_once():
    rooms = {
        "a": {"map": "##+##\n#.x.#\n#####", "wieght": 2},
        "b": {"map": "##+##\n#....\n#####"},
        "c": {"map": "#++##\n#...#\n#####"},
    }
    with pytest.raises(BadInput) as error:
        Recipe(room=rooms, grow={"core_rooms": "many"})
    for words in ("'weight'", "grow.core_rooms", "'x'", "open to the outside", "no partner"):
        assert words in str(error.value)


@pytest.mark.parametrize(
    ("char", "symbol", "words"),
    [
        ("ab", {"marker": "x"}, "one visible character"),
        ("x", {"door": "a", "solid": True}, "a door is written"),
        ("x", {"choose": {"y": 1}}, "not in the legend"),
        ("x", {"choose": {"+": 1}}, "never random"),
        ("x", {"choose": {".": 0}}, "above 0"),
        ("x", {"needs": "boat"}, "name the terrain"),
        ("x", {"terrain": "floor", "needs": "boat"}, "built in"),
        ("x", {"terrain": "sea", "needs": "boat and"}, "expected a name"),
        ("x", {"terrain": "sea", "needs": "not boat"}, "`not` is for switches"),
        ("x", {"item": "bow", "solid": True}, "nobody could reach"),
        ("x", {"item": "bow", "marker": "plinth"}, "holds one"),
    ],
)
def test_a_faulty_legend_entry_is_named(char, symbol, words):
    with pytest.raises(BadInput, match=f'legend."{char}".*{words}'):
        recipe(box()["map"], {char: symbol})


def never_used(loaded):
    return {fault.room for fault in loaded.faults if fault.code == "room.never_used"}


def test_an_unlikely_role_is_not_suggested():
    [fault] = recipe("##+##\n#...#\n#####", role="boss").faults
    assert fault.code == "room.never_used" and "did you mean" not in fault.message


def test_a_pit_that_can_be_the_goal_room_is_not_called_unused(faults):
    loaded = load(faults / "never-used.toml")
    [fault] = loaded.faults
    assert "unless this is the goal room" in fault.message and not never_used(loaded)
    assert "pit" in {room.template for seed in range(8) for room in loaded.generate(seed).rooms}


def test_a_start_room_whose_item_lies_before_a_drop_is_not_called_unused():
    drawing = "#####\n#@.c#\n##v##\n#...#\n##+##"
    loaded = recipe(drawing, {"c": {"item": "coin"}}, role="start")
    assert not never_used(loaded)
    assert loaded.generate(1).rooms[0].template == "odd"
