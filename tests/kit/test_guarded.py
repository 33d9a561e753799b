"""No door is cut behind terrain that guards something."""

import pytest
from msgspec import structs

from latchwork import Recipe, load
from tests import brute

LEGEND = {"g": {"terrain": "gate", "needs": "pass"}, "b": {"marker": "hoard"}}


def test_the_hoard_is_never_free(faults):
    recipe = load(faults / "gate-pierced.toml")
    for seed in range(40):
        level = recipe.generate(seed)
        [hoard] = [(e.x, e.y) for e in level.entities if e.name == "hoard"]
        assert hoard not in brute.Game(structs.replace(level, has=())).play_all()[0]


def door_columns(rows, **keys):
    room = {"map": "\n".join(rows), "doors": "anywhere"}
    [template] = Recipe(grow={}, legend=LEGEND, room={"a": room}, **keys).stage(1).kit.templates
    assert [door.index for door in template.doors] == list(range(len(template.doors)))
    return {opening.x for door in template.doors for opening in door.openings}


@pytest.mark.parametrize(
    ("row", "columns"),
    [
        ("#..g.b...#", {0, 1, 2}),  # the part that holds nothing is the front
        ("#$.g.b...#", {4, 5, 6, 7, 8, 9}),  # or else the largest
        ("#$@g.b...#", {0, 1, 2}),  # unless there is a start
        ("+$.g.b...#", {0, 1, 2}),  # or a drawn door
        ("#b.g.....+", {4, 5, 6, 7, 8, 9}),
        ("#m.g.....#", {0, 1, 2, 4, 5, 6, 7, 8, 9}),  # nothing is guarded
        ("#$..gg..b#", {0, 1, 2, 3}),  # or the one with no prize of its own
        ("#$..gg..$#", {0, 1, 2, 3, 6, 7, 8, 9}),  # two banks that are alike
    ],
)
def test_doors_are_cut_in_the_front_of_the_room(row, columns):
    plain = "#" + "".join(char if char == "g" else "." for char in row[1:-1]) + "#"
    assert door_columns(["#" * 10, plain, row, plain, "#" * 10]) == columns


def test_a_ledge_that_needs_an_item_guards_too():
    rows = ["########", "#......#", "#.....$#", *["#...####"] * 5, "########"]
    movement = {"view": "side", "with": {"boots": {"jump": 6}}}
    assert door_columns(rows, movement=movement) == {0}
