"""What is needed between a room's doors and markers, and how layouts use that."""

import json
from pathlib import Path

import pytest

import latchwork
from latchwork.checking.levels import level_subject
from latchwork.kit.room_graph.needs import MOST_CHOICES
from latchwork.logic.prover import prove
from tests.movement.side.worlds import LEGEND, ROOMS, judge, recipe, wins_without


def needs(drawing, **keys):
    """The room's table. Doors are lettered in reading order, and markers numbered."""
    rooms = latchwork.check(recipe({"it": drawing, "hub": ROOMS["ladder"]}, grow={}, **keys)).rooms
    return rooms[1].needs


def test_a_crawlway_needs_the_cat_both_ways_and_a_wall_the_boots():
    assert needs(ROOMS["crawlway"]) == {
        "A": {"B": "cat", "1": "always"},
        "B": {"A": "cat", "1": "cat"},
    }
    assert needs(ROOMS["wall"])["B"] == {"A": "boots", "1": "boots"}


def test_a_ceiling_door_is_free_to_drop_from_and_may_take_an_item_to_reach():
    table = needs(ROOMS["skylight"])
    assert (table["A"]["B"], table["B"]["A"]) == ("always", "boots")


def test_separate_walls_make_a_ceiling_door_one_tile_higher():
    assert needs(ROOMS["planks"])["B"]["A"] == "always"
    assert needs(ROOMS["planks"], walls="separate")["B"]["A"] == "boots"


def test_either_of_two_items_may_do():
    both = ROOMS["wall"].replace("+.$..#...+", "+.$......+")
    assert set(needs(both)["A"]["B"].split(" or ")) == {"cat", "boots"}


def test_a_marker_in_mid_air_needs_the_jump_that_touches_it():
    hall = """
        #######
        #..$..#
        #.....#
        #...$.#
        #.....#
        #.....#
        +.....#
        +.....#
        #######"""
    assert needs(hall) == {"A": {"1": "boots", "2": "always"}}


def test_a_well_with_a_door_at_its_bottom_is_a_trap_since_the_door_may_be_walled_up():
    well = """
        #######
        +.....+
        +.....+
        ##..###
        ##..###
        ##..###
        ##..###
        ##..###
        ##..###
        ##++###"""
    well = recipe({**ROOMS, "well": well}, grow={}).stage(1).kit.templates[-1]
    assert not well.routes(("cat", "boots")).visits[0].safe


@pytest.mark.parametrize("walls", ["shared", "separate"])
def test_a_ladder_goes_on_through_a_hatch_for_a_body_that_cannot_jump(walls):
    shaft = """
        ##+##
        #.H.#
        #.H.#
        #.H.#
        ##+##"""
    movement = {"view": "side", "jump": 0, "reach": 0}
    level = recipe(
        {"shaft": shaft}, grow={"core_rooms": 3}, movement=movement, walls=walls
    ).generate(1)
    assert all(level.terrain[level.tiles[y, x]].ladder for d in level.doors for x, y in d.tiles)
    judge(level)


def test_doors_anywhere_are_cut_at_floor_level_and_as_tall_as_the_body():
    terraces = """
        #######
        #.....#
        #.....#
        #..H###
        #..H..#
        #..H..#
        #######"""
    made = recipe({"it": {"map": terraces, "doors": "anywhere"}}, grow={"core_rooms": 5})
    [template] = made.stage(1).kit.templates
    assert sorted(door.tiles for door in template.doors) == [
        ((0, 4), (0, 5)),
        ((6, 1), (6, 2)),
        ((6, 4), (6, 5)),
    ]
    judge(made.generate(1))


def test_an_item_is_placed_when_the_rooms_happen_to_need_it_and_only_then():
    gated = {"hall": ROOMS["spikes"], "crawlway": {"map": ROOMS["crawlway"], "min": 1}}
    for rooms, wanted in ((gated, ["cat"]), ({"hall": ROOMS["spikes"]}, [])):
        level = recipe(rooms, grow={"core_rooms": 6}).generate(2)
        assert [e.name for e in level.entities if e.kind == "item"] == wanted
        judge(level)
        assert not any(wins_without(level, item) for item in wanted)


def test_a_room_that_no_play_enters_is_not_let_through():
    """A level's network leaves such ground out, and the proof must still miss it."""
    subject = level_subject(recipe({"hall": ROOMS["spikes"]}, grow={"core_rooms": 2}).generate(1))
    assert set(subject.graph.places((0, 0))) <= set(prove(subject.network).unreachable) != set()


@pytest.mark.parametrize("lanes", [MOST_CHOICES, MOST_CHOICES + 1])
def test_the_table_lists_a_limited_number_of_choices(lanes):
    signs = "abcdefghijklnopqr"[:lanes]
    legend = LEGEND | {sign: {"terrain": sign, "needs": f"key_{sign}"} for sign in signs}
    rows = [row for sign in signs for row in (f"#H{sign}H#", "#H#H#")]
    drawing = "\n".join(["#####", *rows, "+H#H+", "#####"])
    table = needs(drawing, legend=legend, movement={"view": "side", "height": 1})
    assert len(table["A"]["B"].split(" or ")) == MOST_CHOICES


def test_check_shows_each_room_as_a_table_and_a_picture(command):
    status, shown, _ = command("check", "caverns", "-o", "rooms.png")
    assert status == 0
    assert (
        """
thorn_crawl:
    #############
    #############
    #############
    #..#######..#
    A...#####...B
    +...........+
    +.1......_2_+
    ####xxxxx####
    #############
    _ from A, dash
    from \\ to     A west door   B east door   1 item slot   2 item slot
    A west door   -             dash          free          dash
    B east door   dash          -             dash          free
"""
        in shown
    )
    assert Path("rooms.png").read_bytes().startswith(b"\x89PNG")
    rooms = json.loads(command("check", "caverns", "--json")[1])["rooms"]
    chimney = next(room for room in rooms if room["room"] == "chimney")["needs"]
    assert (chimney["A"]["B"], chimney["B"]["A"]) == ("always", "wall_jump")
