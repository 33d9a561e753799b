"""Each further move on drawn maps. `verdict` also asks the simulator, and replays the plays."""

from collections import Counter

import pytest

from latchwork.logic.prover import prove
from latchwork.movement import nav_graph
from latchwork.movement.side.bodies import body_sizes
from latchwork.movement.terrain import Body
from latchwork.studio.play import Game
from tests.movement.side.maps import input_of, random_moves_map, verdict
from tests.movement.side.test_agreement import MAPS
from tests.simulator import Simulator


def wins(drawing, **numbers):
    return prove(nav_graph(input_of(drawing, bodies={}, **numbers)).network).finishable


def gap(tiles, headroom=9):
    air = ["." * (tiles + 6)] * (headroom + 1)
    return "\n".join([*air, f"@..{'.' * tiles}..G", f"###{'x' * tiles}###"])


def cliff(rows, foot="."):
    face = ["...##"] * (rows - 1)
    return "\n".join([*["....."] * 3, "....G", *face, f"@.{foot}##", "#####"])


@pytest.mark.parametrize(
    ("numbers", "widest"),
    [
        ({}, 4),
        ({"coyote": True}, 4),
        ({"width": 3}, 6),
        ({"dash": 3}, 8),
        ({"air_jumps": 1}, 8),
        ({"air_jumps": 1, "dash": 2}, 11),
    ],
)
def test_the_widest_gap_is_that_of_the_manual(numbers, widest):
    assert wins(gap(widest), **numbers)
    assert not wins(gap(widest + 1), **numbers)


def test_under_a_low_roof_the_widest_gap_is_the_dash():
    assert wins(gap(3, headroom=0), dash=3)
    assert not wins(gap(4, headroom=0), dash=3)


@pytest.mark.parametrize("air_jumps", [1, 2])
def test_each_air_jump_adds_the_height_of_a_jump(air_jumps):
    highest = 3 * (air_jumps + 1)
    assert wins(cliff(highest), air_jumps=air_jumps)
    assert not wins(cliff(highest + 1), air_jumps=air_jumps)


def test_a_spring_gives_its_own_height():
    assert wins(cliff(5, foot="!"))
    assert not wins(cliff(6, foot="!"))


def test_a_dash_cannot_be_cut_short_but_a_wall_ends_it():
    hole = "@.....\n#xx.xx\n###G##"
    numbers = {"height": 1, "reach": 0, "bodies": {}}
    assert verdict(hole, dash=2, **numbers) == "safe"
    assert verdict(hole, dash=5, **numbers) == "unwinnable"
    assert verdict("@...#\n#xx.#\n###G#", dash=5, **numbers) == "safe"


SHAFT = """
    ......
    .....G
    {0}..{0}##
    {0}..{0}##
    {0}..{0}##
    {0}..{0}##
    {0}..{0}##
    {0}@.{0}##
    ######"""


def test_wall_jumps_climb_a_shaft_unless_its_walls_are_deadly():
    assert verdict(SHAFT.format("#"), bodies={}) == "unwinnable"
    assert verdict(SHAFT.format("#"), bodies={}, wall_jump=True) == "safe"
    assert verdict(SHAFT.format("X"), bodies={}, wall_jump=True) == "unwinnable"


def test_a_wall_that_leads_only_to_death_is_no_trap_and_its_loot_is_out_of_reach():
    drawing = """
        G.@..
        ###.X
        XXX.X
        XXX.X
        XXX.X
        XXX.#
        XXXo#
        XXXxX"""
    assert verdict(drawing, height=1, jump=1, bodies={}, wall_jump=True) == "safe"


def test_a_wall_gives_back_no_dash():
    drawing = """
        XXXXX.....G
        XXXXX.Xxxx#
        XXXXX.#XXXX
        @.....#XXXX
        #xxxxxXXXXX"""
    numbers = {"height": 1, "reach": 2, "wall_jump": True, "dash": 5}
    assert wins(drawing.replace("#xxxxx", "######"), **numbers)
    assert not wins(drawing, **numbers)


@pytest.mark.parametrize(("rows", "result"), [(3, "safe"), (4, "unwinnable")])
def test_a_fall_of_more_than_max_fall_rows_kills(rows, result):
    drawing = "\n".join(["@.#", *["#.#"] * (rows - 1), "#.G", "###"])
    assert verdict(drawing, height=1, max_fall=3, bodies={}) == result


def test_a_liquid_breaks_any_fall():
    drawing = "\n".join(["@.#", *["#.#"] * 8, "#WG", "###"])
    assert verdict(drawing, height=1, max_fall=2, bodies={}) == "safe"


@pytest.mark.parametrize(("bank", "result"), [(2, "safe"), (3, "unwinnable")])
def test_a_body_swims_up_and_jumps_from_the_surface(bank, result):
    drawing = "\n".join(["...", "..G", *["..#"] * (bank - 1), *["WW#"] * 5, "@W#", "###"])
    assert verdict(drawing, height=1, jump=2, bodies={}) == result


def test_a_lift_carries_a_body_that_cannot_jump_up_and_along():
    drawing = """
        .......G
        .TTTTTT#
        .Txxxxx#
        @T######
        ########"""
    assert verdict(drawing, height=1, jump=0, reach=0, bodies={}) == "safe"
    assert not wins(drawing.replace("T", "."), height=1, jump=0, reach=0)


def test_with_wrap_a_jump_leaves_by_one_side_and_comes_in_at_the_other():
    drawing = """
        ....#....
        ....#....
        ....#....
        ....#....
        ..@.#.G..
        xx#####xx"""
    assert verdict(drawing, height=1, bodies={}) == "unwinnable"
    assert verdict(drawing, height=1, bodies={}, wrap=True) == "safe"


def test_a_wide_body_needs_an_item_to_get_down_a_narrow_hole():
    drawing = "@...c\n##.##\n##G##\n#####"
    numbers = {"height": 1, "width": 2}
    assert verdict(drawing, bodies={}, **numbers) == "unwinnable"
    assert verdict(drawing, bodies={"cat": Body(width=1)}, **numbers) == "safe"


def test_in_play_by_hand_a_body_holds_a_wall_and_climbs_on_from_there():
    game = Game(input_of(SHAFT.format("#"), bodies={}, wall_jump=True))
    on_wall = min((c for c in game.turn(game.start).choices if c.uses), key=lambda c: c.after.at[1])
    assert on_wall.uses == ("wall_jump",)
    turn = game.turn(on_wall.after)
    assert {"up", "down"} <= {choice.key for choice in turn.choices}
    assert min(choice.after.at[1] for choice in turn.choices) < on_wall.after.at[1] - 1


def test_random_maps_with_further_moves_get_the_simulators_verdict():
    verdicts = Counter()
    for seed in range(MAPS // 2):
        drawing, options = random_moves_map(seed)
        bodies = body_sizes(input_of(drawing + "G", **options).movement, expert=True)
        if sum(body.legs for body in bodies) > MAPS // 6:
            continue  # The simulator would take seconds. A long run includes these.
        if "G" in drawing and Simulator(input_of(drawing, **options)).first():
            verdicts[verdict(drawing, **options)] += 1
    assert min(verdicts["safe"], verdicts["unwinnable"]) > MAPS // 30
