"""The measures of a level, against a search of every tile and state."""

from itertools import pairwise

import pytest
from msgspec.structs import replace

import latchwork
from latchwork.level import route as routes
from latchwork.level.measures import measure
from latchwork.level.route import winning_route
from tests import brute
from tests.blocks import HOMES, arena, block, mobs, of_kind
from tests.kits import box, grown

LOCKS = {"abilities": ["rope"], "keys": 2, "switches": 1, "one_way": 1}


def flips(game, states):
    return states | {new for old in states for new in game.moves(old) if new[0] == old[0]}


def steps(game, states):
    return flips(game, {new for old in states for new in game.moves(old) if new[0] != old[0]})


def fewest_steps(level):
    game = brute.Game(level, tile_by_tile=True)
    count, front, seen = 0, {game.first}, {game.first}
    while game.goal not in {state[0] for state in front}:
        count, front = count + 1, steps(game, front) - seen
        seen |= front
    return count


def is_playable(level, route):
    game = brute.Game(level, tile_by_tile=True)
    states = {game.first}
    for tile in route[1:]:
        states = {state for state in steps(game, states) if state[0] == tile}
    return bool(states) and route[0] == game.first[0] and route[-1] == game.goal


@pytest.mark.parametrize(
    "recipe",
    [
        lambda: arena(count=3, second_spawn=1),
        lambda: arena(count=3, second_spawn=1, keys={"movement": {"diagonal": True}}),
        lambda: grown({"hall": box()}, {"progression": LOCKS}, core_rooms=14, loop_chance=0.5),
        lambda: grown({"hall": box(), "chute": box(middle=">", turn=True)}, {"walls": "separate"}),
    ],
)
def test_the_route_can_be_played_and_no_play_is_shorter(recipe):
    for level in map(recipe().generate, range(10)):
        route = winning_route(level)
        assert is_playable(level, route)
        assert measure(level).route == len(route) - 1 == fewest_steps(level)


def test_past_its_limit_the_route_is_the_provers_play(monkeypatch):
    monkeypatch.setattr(routes, "MAX_EXACT_STATES", 1)
    level = grown({"hall": box()}, {"progression": LOCKS}, core_rooms=14, loop_chance=0.5).generate(
        1
    )
    assert is_playable(level, winning_route(level))


def test_a_side_view_route_runs_from_the_start_to_the_goal():
    level = latchwork.load("caverns").generate(1)
    route, measures = winning_route(level), measure(level)
    assert route[0] == (level.start.x, level.start.y)
    assert all(level.walkable[y, x] for x, y in route)
    assert 0 < measures.optional < 1 < measures.route


def test_a_key_off_the_way_means_backtracking_and_a_tree_without_one_has_none():
    plain = grown({"hall": box()}, loop_chance=0).generate(3)
    measures = measure(plain)
    passed = brute.depths(plain)[plain.goal.room] + 1
    assert (measures.loops, measures.backtracking) == (0, 0)
    assert measures.optional == round(1 - passed / len(plain.rooms), 4)
    ends = [room for door in plain.doors for room in door.rooms]
    assert measures.dead_ends == sum(ends.count(r) == 1 for r in set(ends) - {plain.start.room})
    plan = {
        "start": "hub",
        "goal": "end",
        "nodes": ["hub", "end", {"id": "shed", "gives": ["rope"]}],
        "edges": [{"between": ["hub", "shed"]}, {"between": ["hub", "end"], "needs": "rope"}],
    }
    level = latchwork.Recipe(room={"hall": box()}, graph={}, plan=plan).generate(1)
    route, hub = winning_route(level), level.rooms[level.start.room]
    inside = [hub.x < x < hub.x + 6 and hub.y < y < hub.y + 6 for x, y in route]
    assert sum(not a and b for a, b in pairwise(inside)) == 1
    # The second stay, and the door by which it ends.
    assert measure(level).backtracking == sum(inside[inside.index(False) :]) + 1
    assert measure(level).optional == 0


def test_blocks_are_joined_where_floor_crosses_their_seam():
    rooms = {"home": block("spawn", at=HOMES), "lawn": block(m=mobs(1))}
    measures = measure(arena(rooms).generate(1))
    assert measures[:4] == (6, 26, 18, 6 * 64)
    assert (measures.loops, measures.dead_ends, measures.nearest_mob) == (2, 0, None)
    recipe = arena(rooms | {"alley": block("dead", walls="ns")}, dead=1, second_spawn=0)
    for level in map(recipe.generate, range(12)):
        [alley] = [room for room in level.rooms if room.role == "dead"]
        is_middle = alley.cell[0] == 1
        ends = 0 if is_middle else 2 - (level.rooms[level.start.room].cell[0] == alley.cell[0])
        assert (measure(level).loops, measure(level).dead_ends) == (1, ends)


def test_the_nearest_mob_is_counted_in_steps():
    for level in map(arena(count=4).generate, range(10)):
        targets = {(mob.x, mob.y) for mob in of_kind(level, "mob")}
        near, count = {(level.start.x, level.start.y)}, 0
        while not near & targets:
            around = {(x + dx, y + dy) for x, y in near for dx, dy in brute.STEP.values()}
            near, count = {(x, y) for x, y in around if level.walkable[y, x]}, count + 1
        assert (measure(level).nearest_mob, measure(level).mobs) == (count, 4)


def test_a_level_whose_start_was_moved_into_a_wall_has_no_route():
    level = grown({"cross": box()}).generate(1)
    corner = {"x": level.rooms[0].x, "y": level.rooms[0].y}
    entities = (replace(e, **corner) if e.kind == "start" else e for e in level.entities)
    assert measure(replace(level, entities=tuple(entities))).route is None
