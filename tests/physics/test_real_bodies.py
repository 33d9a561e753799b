"""The model against a real body. tests/physics/trials.py is the long run."""

from math import ceil, sqrt

import pytest
from msgspec import structs

from latchwork.logic.prover import prove
from latchwork.movement import nav_graph
from latchwork.movement.side import Player, flight, timing
from latchwork.movement.side.phases import phases
from tests.movement.side.maps import input_of, verdict
from tests.physics import compare
from tests.physics.body import EXTRAS, HIGHEST, Body
from tests.physics.compare import body_wins, every_move, winning_play, with_one_body
from tests.physics.trials import map_moves, world_moves
from tests.simulated_map import Numbers


def failed(moves):
    return [move for move in moves if move.failed_by]


def winning_bodies(drawing, **numbers):
    map_input = with_one_body(input_of(drawing), Numbers(**numbers), ())
    return [extra for extra in EXTRAS if body_wins(map_input, Body(Numbers(**numbers), extra))]


def gap(width, depth=0, headroom=9):
    """The goal is too far from the edge to be touched in the air."""
    rows = ["." * (width + 13)] * (headroom + 2 + depth) + ["#" + "x" * width + "#" * 12]
    rows[headroom + 2 : -1] = [f"#{row[1:]}" for row in rows[headroom + 2 : -1]]
    rows[headroom + 1] = "@" + rows[headroom + 1][1:]
    rows[-2] = rows[-2][:-1] + "G"
    return "\n".join(rows)


@pytest.mark.parametrize("depth", [0, 1, 4, 8])
def test_the_body_jumps_as_far_as_the_manuals_formula(depth):
    widest = ceil(0.75 + 4 / 2 * (1 + sqrt(1 + depth / 4))) - 1
    assert HIGHEST in winning_bodies(gap(widest, depth))
    assert HIGHEST not in winning_bodies(gap(widest + 1, depth))


def wall(height):
    return "\n".join([*["...."] * 3, "...G", *[".###"] * (height - 1), "@###", "####"])


@pytest.mark.parametrize(
    ("drawing", "enough", "too_little"),
    [
        (wall(4), {"jump": 4}, {"jump": 3}),
        (wall(6), {"air_jumps": 1}, {}),
        (wall(12), {"wall_jump": True}, {"air_jumps": 1}),
        (gap(8), {"dash": 3}, {"dash": 1}),
        (gap(1, depth=6), {"max_fall": 5}, {"max_fall": 4}),
        ("....\n.##.\n@..G\n####", {"height": 1}, {"height": 2}),
        ("@....\n##.##\n.....\n..G..\n#####", {"height": 1}, {"height": 1, "width": 2}),
    ],
)
def test_the_body_needs_each_of_its_numbers(drawing, enough, too_little):
    assert len(winning_bodies(drawing, **enough)) == len(EXTRAS)
    assert not winning_bodies(drawing, **too_little)


def test_real_bodies_make_the_moves_of_random_maps():
    moves = [move for seed in range(0, 60, 3) for move in map_moves(seed)]
    assert len(moves) > 60
    assert not failed(moves)


@pytest.mark.parametrize("seed", [2, 3])
def test_real_bodies_make_the_winning_play_of_a_generated_world(seed):
    moves = world_moves(seed)
    assert len(moves) > 10
    assert not failed(moves)


def test_a_model_that_jumps_a_tile_too_far_is_caught(monkeypatch):
    map_input = input_of(gap(5), bodies={})
    monkeypatch.setattr(flight, "timing", lambda jump, reach, _: timing.Timing(jump, reach + 1))
    phases.cache_clear()
    try:
        assert failed(every_move(with_one_body(map_input, Numbers(), ()), Numbers()))
    finally:
        phases.cache_clear()


def test_a_winning_play_that_counts_on_too_much_reach_is_caught(monkeypatch):
    map_input = input_of(gap(5), reach=5)
    assert not failed(winning_play(map_input))
    monkeypatch.setattr(compare, "Body", lambda _, extra: Body(Numbers(reach=4), extra))
    assert failed(winning_play(map_input))


ROOF_TWO_COLUMNS_BACK = """
    #.#.....#
    #...#####
    #G......#
    ##......#
    #....@..#
    #xxxx#xx#"""
ROOF_OVER_THE_TOP_ROW = """
    ..#.####
    ...#....
    ..G.....
    ..#.....
    ........
    ....#...
    ........
    ...#.@..
    xxx#####"""
ROOF_ON_THE_WAY_DOWN = """
    ..........
    ..........
    ..........
    ......###.
    ..........
    ..........
    ..........
    .....x....
    ........G.
    ..x.....#x
    .@xxx.....
    x#xxxxxxxx"""
SPIKES_AS_WIDE_AS_THE_HOP = """
    ......
    ......
    ....@.
    ...x#.
    ...x#.
    ..Gx#.
    ######"""


@pytest.mark.parametrize(
    ("drawing", "numbers"),
    [
        (ROOF_TWO_COLUMNS_BACK, Numbers(jump=2, reach=7)),
        (ROOF_OVER_THE_TOP_ROW, Numbers(height=1, jump=5, reach=7, max_fall=2)),
        (ROOF_ON_THE_WAY_DOWN, Numbers(jump=5, reach=8)),
        (SPIKES_AS_WIDE_AS_THE_HOP, Numbers(jump=0, reach=1)),
    ],
    ids=[
        "roof two columns back",
        "roof over the top row",
        "roof on the way down",
        "spikes as wide as the hop",
    ],
)
def test_the_model_has_no_move_that_only_a_lower_jump_can_make(drawing, numbers):
    map_input = with_one_body(input_of(drawing), numbers, ())
    moves = Player(structs.replace(map_input, goal=(0, -1))).moves(map_input.start, {})
    assert map_input.goal not in [move.tiles[-1] for move in moves]
    assert not failed(every_move(map_input, numbers))


@pytest.mark.parametrize("rock", "MK")
def test_a_start_with_the_head_in_firm_terrain_has_no_room(rock):
    drawing = f"{rock * 3}\n@.G\n###"
    assert prove(nav_graph(input_of(drawing)).network).finishable is False


def test_a_switch_is_not_flipped_with_the_head_in_a_block_that_it_shuts():
    assert verdict("..BBBBB..\n@.r...R.G\n#########") == "unwinnable"
    assert verdict("..BB.....\n@...r.R.G\n#########") == "safe"
