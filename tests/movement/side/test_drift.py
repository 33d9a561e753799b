"""How far moves drift, against the closed formulas for a body under gravity.

A real body is 0.75 wide, so it leaves an edge with its front 0.75 over the next tile. Distances
count the columns from the one that it left to the one that it lands on.
"""

from math import ceil, sqrt

import numpy as np
import pytest

import latchwork
from latchwork.movement.side import Player
from tests.movement.side.maps import input_of
from tests.movement.side.worlds import ROOMS, recipe

BODIES = [(0, 0), (0, 3), (1, 1), (1, 6), (2, 6), (3, 0), (3, 4), (3, 9), (5, 2), (6, 4), (8, 13)]
DEPTHS = [1, 2, 3, 5, 9, 16, 30]
WIDTH = 40


def heights(jump):
    return np.linspace(max(jump, 0.01), jump + 1, 41)


def fall(jump, reach, depth):
    """The least run during a fall from rest."""
    return min(reach / 2 * sqrt(depth / peak) for peak in heights(jump))


def flight(jump, reach, roof, depth):
    """The least run in a jump that can rise `roof` tiles, until it is `depth` below its start."""
    return min(
        reach / 2 * (1 - sqrt(1 - top / peak) + sqrt((top + depth) / peak))
        for peak in heights(jump)
        for top in [min(roof, peak)]
    )


def columns(run, overhang=0.75):
    return ceil(round(overhang + run, 9))


def furthest(rows, jump, reach):
    """The furthest column that a move from `@` comes to in the last of these rows.

    A floor is put a row lower, so that no move ends before it has taken its last step.
    """
    rows = [row.ljust(WIDTH, row[-1]) for row in [*rows, "#."]]
    drawing = "\n".join([*rows, "#" * WIDTH, "G"])
    map_input = input_of(drawing, height=1, jump=jump, reach=reach, bodies={})
    ends = [move.tiles[-1] for move in Player(map_input).moves(map_input.start, {})]
    return max((x for x, y in ends if y == len(rows) - 1), default=0)


@pytest.mark.parametrize(("jump", "reach"), BODIES)
def test_a_walk_off_an_edge_drifts_just_as_far_as_the_slowest_real_body(jump, reach):
    for depth in DEPTHS:
        # The roof leaves no room to jump.
        rows = ["#", "@.", *["#."] * depth]
        assert furthest(rows, jump, reach) == columns(fall(jump, reach, depth)), depth


@pytest.mark.parametrize(("jump", "reach"), BODIES)
def test_a_full_jump_drifts_just_as_far_as_the_slowest_real_body(jump, reach):
    for depth in [0, *DEPTHS]:
        rows = [*["."] * (jump + 1), "@.", *["#."] * depth]
        assert furthest(rows, jump, reach) == columns(flight(jump, reach, 99, depth)), depth


@pytest.mark.parametrize(("jump", "reach"), BODIES)
def test_a_jump_under_a_roof_drifts_no_further_than_a_body_that_hits_its_head(jump, reach):
    for room in range(1, jump + 1):
        for depth in (0, 2, 16):
            found = furthest([*["."] * room, "@.", *["#."] * depth], jump, reach)
            assert found <= columns(flight(jump, reach, room + 0.25, depth)), (room, depth)
            assert found >= columns(flight(jump, reach, room + 0.25, 0)), (room, depth)


@pytest.mark.parametrize(("jump", "reach"), BODIES)
def test_a_ledge_is_taken_from_no_further_than_a_real_body_can(jump, reach):
    for rise in range(1, jump + 1):
        most = columns(flight(jump, reach, 99, -rise))
        for away in (most, most + 1):
            rows = [*["." * (away + 1)] * (jump + 2), *["." * away + "#"] * (rise - 1)]
            drawing = "\n".join([*rows, "@".ljust(away, ".") + "#", "#".ljust(away, "x") + "#G"])
            map_input = input_of(drawing, height=1, jump=jump, reach=reach, bodies={})
            ends = {move.tiles[-1] for move in Player(map_input).moves(map_input.start, {})}
            assert ((away, jump + 1) in ends) == (away == most), (rise, away)


@pytest.mark.parametrize(("jump", "reach"), BODIES)
def test_a_body_that_drops_out_of_a_shaft_is_fast_and_has_saved_no_steps(jump, reach):
    for shaft in (1, 4, 20):
        for depth in (1, 3, 12):
            rows = ["@.#", *["#.#"] * shaft, *["#."] * depth]
            run = fall(jump, reach, shaft + depth) - fall(jump, reach, shaft + 0.75)
            assert furthest(rows, jump, reach) <= 1 + max(columns(run, 0), 1), (shaft, depth)
            assert furthest(rows, jump, reach) >= columns(run, 0), (shaft, depth)


@pytest.mark.parametrize(("jump", "reach"), BODIES)
def test_a_drop_from_the_foot_of_a_ladder_has_no_head_start(jump, reach):
    for depth in DEPTHS:
        rows = [row.ljust(WIDTH, row[-1]) for row in ["@#", "H#", *["."] * (depth + 1), "#"]]
        map_input = input_of("\n".join([*rows, "G"]), height=1, jump=jump, reach=reach, bodies={})
        found = max(move.tiles[-1][0] for move in Player(map_input).moves((0, 1), {}))
        run = fall(jump, reach, depth) - fall(jump, reach, 0.75)
        assert columns(run, -0.25) - 1 <= found <= columns(run, 0), depth


def test_a_body_that_comes_in_through_a_ceiling_is_not_counted_on_to_steer():
    def door_is_reached(spikes):
        floor = "#" + ("x" * spikes).ljust(8, ".") + "+"
        rows = ["#+########", *["#........#"] * 12, "#........+", floor, "##########"]
        rooms = {"it": "\n".join(rows), "hub": ROOMS["ladder"]}
        return latchwork.check(recipe(rooms, grow={})).rooms[1].needs["A"]["B"] == "always"

    assert door_is_reached(0)
    assert not door_is_reached(2)
