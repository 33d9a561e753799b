"""Portals in the nav graphs of both views, against the brute-force judges."""

import os
import random
from collections import Counter, deque

import pytest
from msgspec import structs

from latchwork.geometry import points
from latchwork.level.hand_made import level_of
from latchwork.level.route import winning_route
from latchwork.logic.network import KeyCost
from latchwork.logic.prover import prove, walkthrough
from latchwork.logic.requirements import NEVER, parse
from latchwork.movement import nav_graph
from latchwork.movement.map_input import OpenPortal
from latchwork.movement.terrain import FLOOR, Movement
from latchwork.studio.play import Game
from tests import brute
from tests.movement.side.maps import agreed_verdict, input_of, random_map, verdict
from tests.simulator import Simulator
from tests.studio.pilot import search

MAPS = int(os.environ.get("LATCHWORK_SIDE_MAPS", "60"))
TWO_CAVES = """
    ###########
    #....#....#
    #....#....#
    #....#...G#
    #@...#.x..#
    ###########"""


def maps_with_portals(count):
    seed = 0
    while count:
        drawing, options = random_map(seed := seed + 1)
        if "G" not in drawing:
            continue
        scene, chance = input_of(drawing, **options), random.Random(seed)
        taken = {scene.start, scene.goal, *(tile for door in scene.doors for tile in door.tiles)}
        free = [tile for tile in points(scene.tiles == FLOOR) if tile not in taken]
        if (
            len(free) < 6
            or any(scene.start in d.tiles for d in scene.doors)
            or not Simulator(scene).first()
        ):
            continue
        ends, portals = chance.sample(free, 6), []
        for n in range(chance.randint(1, 3)):
            rules = (parse(chance.choice(["", "", "", "missiles", "never"])) for _ in "fb")
            cost = chance.choice([None, None, KeyCost(f"portal {n}", "key")])
            portals.append(
                OpenPortal(*ends[2 * n : 2 * n + 2], *rules, cost, chance.random() < 0.3)
            )
        count -= 1
        yield structs.replace(scene, portals=portals)


def test_side_view_agrees_with_the_simulator():
    verdicts = Counter(map(agreed_verdict, maps_with_portals(MAPS // 4)))
    assert len(verdicts) == 3


def test_top_view_agrees_with_brute_force_and_its_plays_are_legal():
    for scene in maps_with_portals(MAPS):
        scene = structs.replace(scene, movement=Movement())
        graph = nav_graph(scene)
        proof = prove(graph.network)
        game = brute.Game(structs.replace(level_of(scene), consumable=("key",)), tile_by_tile=True)
        reached, finishable, softlock_free = game.play_all()
        assert (proof.finishable, proof.softlock_free) == (finishable, finishable and softlock_free)
        assert set(points(graph.covered(proof.unreachable))) == reached
        states = {game.first}
        for move in graph.trace(walkthrough(graph.network)) if finishable else ():
            after = {(state, then) for state in states for then in game.moves(state)}
            states = {b for a, b in after if b[0] == move or a[3] ^ b[3] == {move}}
            assert states


def test_a_body_is_let_go_at_an_end_in_the_ceiling():
    assert verdict(TWO_CAVES) == "unwinnable"
    assert verdict(TWO_CAVES, portals=[OpenPortal((3, 4), (9, 1), back=NEVER)]) == "safe"


def test_an_end_over_a_deadly_fall_is_a_trap():
    portals = [OpenPortal((3, 4), (9, 4)), OpenPortal((2, 4), (7, 1), back=NEVER)]
    assert verdict(TWO_CAVES, portals=portals, reach=0, jump=0) == "trap"


def test_the_route_is_the_shortest_play():
    for scene in maps_with_portals(MAPS):
        level = level_of(structs.replace(scene, movement=Movement()))
        game = brute.Game(structs.replace(level, consumable=("key",)), tile_by_tile=True)
        steps, todo = {game.first: 0}, deque([game.first])
        while todo and (state := todo.popleft())[0] != scene.goal:
            for after in game.moves(state):
                is_step = after[0] != state[0]
                if steps[state] + is_step < steps.get(after, 1000):
                    steps[after] = steps[state] + is_step
                    (todo.append if is_step else todo.appendleft)(after)
        route = winning_route(level)
        assert (route and len(route) - 1) == (steps[state] if state[0] == scene.goal else None)


@pytest.mark.parametrize("view", ["top", "side"])
def test_play_by_hand_can_win_exactly_where_the_proof_can(view):
    for scene in maps_with_portals(MAPS // 3):
        scene = structs.replace(scene, movement=Movement()) if view == "top" else scene
        game = Game(scene)
        won = search(game, game.start, lambda state: state.won) is not None
        assert won == prove(nav_graph(scene).network).finishable
