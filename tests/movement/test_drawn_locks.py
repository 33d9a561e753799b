"""Locks that are drawn on a map, switches that work once, and a wide body."""

from collections import Counter
from itertools import pairwise
from operator import itemgetter
from random import Random

import pytest

from latchwork import Recipe, check
from latchwork.checking.maps import map_subject
from latchwork.errors import BadInput
from latchwork.geometry import points
from latchwork.level.hand_made import level_of
from latchwork.level.route import winning_route
from latchwork.logic.prover import prove
from latchwork.movement import nav_graph
from latchwork.recipe.settings import Settings
from latchwork.studio.play import Game
from latchwork.tables import read_table
from tests import brute
from tests.kits import CROSS
from tests.movement.side import maps as side
from tests.simulator import Simulator

LEGEND = {
    "L": {"spends": "key"},
    "M": {"terrain": "moat", "spends": "coin", "needs": "fins"},
    "D": {"door": "plain", "spends": "key"},
    "k": {"item": "key"},
    "c": {"item": "coin"},
    "f": {"item": "fins"},
    "~": {"terrain": "water", "needs": "fins"},
    "s": {"switch": "red", "once": True},
    "t": {"switch": "blue"},
    "R": {"terrain": "gate", "needs": "red"},
    "r": {"terrain": "bars", "needs": "not red"},
    "b": {"terrain": "grate", "needs": "not blue"},
    "x": {"terrain": "spikes", "deadly": True},
    "P": {"portal": "pad"},
}


def subject(drawn, **keys):
    return map_subject(drawn, read_table({"legend": LEGEND, **keys}, Settings), None)


def checked(drawn, **keys):
    return check(drawn, legend=Recipe(legend=LEGEND, room={"a": {"map": CROSS}}, grow={}, **keys))


def verdict(drawn, **keys):
    report = checked(drawn, **keys)
    return report.finishable, report.softlock_free


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ("@k.LL.G\n...LL..", (True, True)),
        ("@k.L.L.G\n...L.L..", (False, False)),
        ("@k.D.G\n...D..", (True, True)),
        ("@..D.G\n...D..", (False, False)),
        (".L@kL.G\n.L..L..", (True, False)),
        ("@.s.rG\n....r.", (True, False)),
        ("@.t.bG\n....b.", (True, True)),
        ("@r.s.RG\n.r...R.", (True, True)),
    ],
)
def test_each_patch_is_paid_for_once_and_a_switch_may_work_once(drawn, expected):
    assert verdict(drawn) == expected


def test_a_wasted_key_is_told_by_the_tile_of_its_lock():
    report = checked(".L@kL.G\n.L..L..")
    assert report.cause.startswith("Paying for door at (1, 0) loses the game.")


@pytest.mark.parametrize(("has", "expected"), [(0, (False, False)), (1, (True, True))])
def test_in_side_view_a_lock_is_a_wall_until_it_is_paid_for(has, expected):
    drawn = "#######\n#..L..#\n#@.L.G#\n#######"
    assert verdict(drawn, movement={"view": "side"}, has=["key"] * has) == expected


@pytest.mark.parametrize(("has", "is_safe"), [(["key"], True), (["key", "coin"], False)])
def test_one_fall_through_two_key_doors_pays_for_both_or_neither(has, is_safe):
    drawn = """
        ##########
        #GK.@.####
        #####.####
        #####.KO.#
        #####.KO.#
        #####.KO.#
        #####.KO.#
        #####.KO.#
        #####.KO.#
        #####.KO.#
        #####.KO.#
        #####xxx##
    """
    scene = side.input_of(drawn, has=has, height=1, jump=1, bodies={})
    network = nav_graph(scene).network
    assert any(arc.further_costs for arc in network.arcs)
    assert (
        prove(network).softlock_free == Simulator(scene).play_everything().softlock_free == is_safe
    )


def side_map_with_locks(seed):
    drawn, options = side.random_map(seed)
    random = Random(seed)
    drawn = "".join(
        random.choice("KKKOk") if c == "." and random.random() < 0.06 else c for c in drawn
    )
    options["gates"] = ()
    options["has"] = (*options["has"], *["key"] * random.randint(0, 2))
    return side.input_of(drawn, **options) if "G" in drawn else None


def test_random_side_view_maps_with_locks_get_the_simulators_verdict():
    maps = filter(None, map(side_map_with_locks, range(12)))
    assert len({side.agreed_verdict(each) for each in maps if Simulator(each).first()}) == 3


def test_a_wide_body_is_told_where_it_does_not_fit():
    drawn = "@..#...\n......G\n...#..."
    assert verdict(drawn) == (True, True)
    report = checked(drawn, movement={"width": 2})
    assert "the way at (3, 1) is too narrow for a body 2 tiles wide" in str(report)
    with pytest.raises(BadInput, match=r"the start at \(0, 1\) has no room for a body 2 tiles"):
        checked("...G\n@...", movement={"width": 2})


def random_map(random, width):
    columns, rows = random.randint(4, 6) * width + 1, random.randint(2, 3) * width + 1
    grid = [["."] * columns for _ in range(rows)]
    for char in random.choices("###LLLM~Rrb>v", k=random.randint(2, 6)):
        x, y, length = random.randrange(columns), random.randrange(rows), random.choice([1, 2, 9])
        for row in grid[y * (length < 9) : y + length]:
            row[x] = char
    free = [(x, y) for x in range(width, columns) for y in range(rows)]
    for char, (x, y) in zip(
        ["G", *random.choices("kkkcfst", k=5)], random.sample(free, 6), strict=True
    ):
        grid[y][x] = char
    corners = [(0, 0)]
    if random.random() < 0.2:
        corners += [(width, rows - width), (columns - width, 0)]
    for char, (x, y) in zip("@PP", corners, strict=False):
        for row in grid[y : y + width]:
            row[x : x + width] = ("G" if old == "G" else "." for old in row[x : x + width])
        grid[y][x] = char
    drawn = "\n".join(map("".join, grid))
    return drawn if "G" in drawn else random_map(random, width)


def shortest_win(game):
    """The fewest steps of a win. A flip is no step."""
    frontier, seen, steps = [game.first], {game.first}, 0
    while frontier:
        ahead = []
        for state in frontier:
            if game.goal in game.under[state[0]]:
                return steps
            for after in game.moves(state):
                if after[0] != state[0]:
                    ahead.append(after)
                elif after not in seen:
                    seen.add(after)
                    frontier.append(after)
        frontier = list(set(ahead) - seen)
        seen.update(frontier)
        steps += 1
    return None


def assert_agrees(seed):
    random = Random(seed)
    width = random.choice([1, 2, 2, 3])
    drawn = random_map(random, width)
    keys = {"movement": {"width": width, "diagonal": random.random() < 0.3}}
    scene, report = subject(drawn, **keys).map_input, checked(drawn, **keys)
    level = level_of(scene)
    game = brute.Game(level, tile_by_tile=True)
    reached, *answers = game.play_all()
    assert [report.finishable, report.softlock_free] == answers, seed
    assert set(points(level.reachable)) == reached, seed
    if report.finishable:
        assert len(winning_route(level)) - 1 == shortest_win(game), seed
    player = Game(scene)
    for name, steps in filter(itemgetter(1), report.steps.items()):
        choices = player.follow(report.subject.poses(steps))
        states = [player.start, *(choice.after for choice in choices)]
        assert states[-1].won == (name == "walkthrough"), seed
        for before, after in pairwise(states):
            assert after in [choice.after for choice in player.turn(before).choices], seed
    return tuple(answers)


def test_random_maps_get_the_answers_of_brute_force_and_plays_that_the_studio_allows():
    kinds = Counter(map(assert_agrees, range(70)))
    assert len(kinds) == 3
    assert min(kinds.values()) > 5
