"""The clearing route, against a search of every tile and every set of mobs."""

from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from random import Random

import numpy as np
import pytest
from msgspec import structs

import latchwork
from latchwork import BadInput, Entity, Movement, clearing_route
from latchwork.kit import Legend, Source
from latchwork.kit.drawing import TextMap
from tests import brute
from tests.blocks import arena, of_kind

KINDS = {"@": "start", "G": "goal", "m": "mob"}


def drawn(text, **movement):
    drawing = TextMap(text, Legend({}), Source())
    spots = [(c, x, y) for y, row in enumerate(drawing.rows) for x, c in enumerate(row)]
    entities = tuple(Entity(KINDS[c], c, x, y, 0) for c, x, y in spots if c in KINDS)
    parts = {"tiles": drawing.tiles, "terrain": drawing.legend.terrain, "entities": entities}
    return structs.replace(arena().generate(1), movement=Movement(**movement), **parts)


@cache
def touched(dx, dy):
    """The tiles that the line from (0, 0) touches: it is tested wherever it crosses an edge."""
    moments = {Fraction(2 * n + 1, 2 * abs(d)) for d in (dx, dy) for n in range(abs(d))}
    near = [
        [(-((-t * d + Fraction(1, 2)) // 1), (t * d + Fraction(1, 2)) // 1) for d in (dx, dy)]
        for t in moments
    ]
    return {tile for xs, ys in near for tile in product(xs, ys)}


def in_view(level):
    solid = np.array([kind.solid for kind in level.terrain])[level.tiles]
    mobs = [(mob.x, mob.y) for mob in of_kind(level, "mob")]

    @cache
    def seen(x, y):
        hidden = (
            m for m in mobs if any(solid[y + b, x + a] for a, b in touched(m[0] - x, m[1] - y))
        )
        return frozenset(mobs).difference(hidden)

    return seen, frozenset(mobs)


def shortest(level):
    game, (seen, every) = brute.Game(level, tile_by_tile=True), in_view(level)
    queue = [(game.first, seen(*game.first[0]))]
    steps = {queue[0]: 0}
    for state, known in queue:
        for after in game.moves(state):
            if after[0] == game.goal:
                if known == every:
                    return steps[state, known] + 1
            elif (fresh := (after, known | seen(*after[0]))) not in steps:
                steps[fresh] = steps[state, known] + 1
                queue.append(fresh)
    return None


def assert_clears(level, route):
    game, (seen, every) = brute.Game(level, tile_by_tile=True), in_view(level)
    assert (route[0], route[-1]) == (game.first[0], game.goal)
    for here, there in pairwise(route):
        assert there in [state[0] for state in game.moves((here, *game.first[1:]))]
    assert frozenset().union(*(seen(*tile) for tile in route[:-1])) == every


def test_it_goes_just_far_enough_to_see_round_a_corner():
    level = drawn("""
        #######
        #G@...#
        #####.#
        #m....#
        #######
    """)
    assert clearing_route(level)[:7] == [(2, 1), (3, 1), (4, 1), (5, 1), (5, 2), (5, 3), (5, 2)]
    assert len(clearing_route(level)) == 12


def test_there_is_none_if_a_mob_can_be_seen_only_from_behind_the_goal():
    assert clearing_route(drawn("#####\n#@G.#\n###.#\n###m#\n#####")) is None


def test_it_is_the_shortest_on_small_maps_with_arrows_and_diagonal_steps():
    found = 0
    for seed in range(60):
        random = Random(seed)
        tiles = random.sample([*"@Gmmmm^v<>", *"#" * 10, *"." * 34], 54)
        rows = ["#" + "".join(tiles[n : n + 9]) + "#" for n in range(0, 54, 9)]
        level = drawn("\n".join(["#" * 11, *rows, "#" * 11]), diagonal=seed % 3 == 0)
        route = clearing_route(level)
        assert (route and len(route) - 1) == shortest(level), seed
        if route:
            assert_clears(level, route)
            found += 1
    assert found > 30


def test_in_a_crowd_it_can_still_be_walked():
    recipe = latchwork.load("arena")
    for seed in range(3):
        level = recipe.generate(seed, stage=40)
        assert_clears(level, clearing_route(level))


def test_side_view_has_none():
    with pytest.raises(BadInput, match="top view only"):
        clearing_route(drawn("####\n#@G#\n####", view="side"))
