"""The nearest miss in side view, found by proving the map again with small changes."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from msgspec import structs

from latchwork.checking.misses import Miss, nearest_to, rule_between
from latchwork.errors import BadInput
from latchwork.geometry import Mask, Point, points, shifted
from latchwork.logic.prover import BUDGET, prove, walkthrough
from latchwork.logic.requirements import ALWAYS
from latchwork.movement import nav_graph
from latchwork.movement.map_input import MapInput, NavGraph
from latchwork.movement.side.bodies import base_body
from latchwork.movement.terrain import WALL, Body, solid_in, walkable_in
from latchwork.phrases import quantity

_LARGEST_CHANGE = 4
_MOST_TILES = 20_000
_WINDOW = 60
"""Of a larger map, only the tiles this near to the player's furthest one are tried."""
_PROOF_BUDGET = BUDGET // 20
_BodyKey = Literal["jump", "reach", "height", "coyote"]
_AnyBody = TypeVar("_AnyBody", bound=Body)


class _Trial(NamedTuple):
    """A map with one of the body's numbers changed `by` some tiles; with no `key`, unlocked."""

    key: _BodyKey | None
    by: int
    map_input: MapInput
    standing: Mask


def standing_tiles(
    map_input: MapInput, graph: NavGraph, unreachable: Collection[int], among: Mask | bool = True
) -> Mask:
    """The tiles on which some play stands, with the goal if it is reached."""
    tiles, terrain, lost = map_input.tiles, map_input.terrain, frozenset(unreachable)
    bears = np.array([t.solid or t.platform or t.ladder or t.firm or t.lift for t in terrain])
    holds = np.array([bool(t.liquid or t.spring) for t in terrain])[tiles]
    ground = walkable_in(tiles, terrain) & (shifted(bears[tiles], 0, 1) | holds) & among
    standing: Mask = np.zeros_like(ground)
    for x, y in (*points(ground), map_input.goal):
        standing[y, x] = not lost.issuperset(graph.places((x, y)))
    return standing


def side_miss(
    map_input: MapInput, graph: NavGraph, unreachable: Collection[int], standing: Mask
) -> Miss | None:
    """The least change that gets the player nearer to the goal, and where it first helps."""
    goal, inside = map_input.goal, np.ones_like(standing)
    if map_input.tiles.size > _MOST_TILES:
        lost = frozenset(unreachable)
        found = [
            name for at, name in map_input.items.items() if not lost.issuperset(graph.places(at))
        ]
        map_input, inside = _window(map_input, nearest_to(goal, standing), found)
    trials: list[_Trial] = []

    def distance(tiles: Mask) -> int:
        x, y = nearest_to(goal, tiles)
        return abs(x - goal[0]) + abs(y - goal[1])

    for by in range(1, _LARGEST_CHANGE + 1):
        trials += _trials(map_input, by, inside)
        best = min(trials, key=lambda trial: distance(trial.standing), default=None)
        if best and distance(best.standing) < distance(standing):
            break
    else:
        return None
    if not (move := _first_new_move(best, nearest_to(goal, best.standing), standing)):
        return None
    # A smaller change may make that move too, and then fail further on.
    x, y = move[-1]
    least = next(trial for trial in trials if trial.standing[y, x])
    return _described(map_input, least if least.by < best.by else best, move)


def _window(map_input: MapInput, start: Point, found: Sequence[str]) -> tuple[MapInput, Mask]:
    """The map walled in round a new start, for a player who holds what could be `found`."""
    x, y = start
    inside = np.zeros(map_input.tiles.shape, bool)
    inside[max(y - _WINDOW, 0) : y + _WINDOW, max(x - _WINDOW, 0) : x + _WINDOW] = True
    tiles = np.where(inside, map_input.tiles, np.uint8(WALL))
    held = [*map_input.has, *found]
    return structs.replace(map_input, tiles=tiles, start=start, has=held), inside


def _trials(map_input: MapInput, by: int, inside: Mask) -> Iterator[_Trial]:
    for key, changed in _changes(map_input, by):
        try:
            graph = nav_graph(changed)
        except BadInput:  # The changed body is past a limit.
            continue
        if (unreachable := prove(graph.network, _PROOF_BUDGET).unreachable) is None:
            continue
        if (standing := standing_tiles(changed, graph, unreachable, inside)).any():
            yield _Trial(key, by, changed, standing)


def _changes(map_input: MapInput, by: int) -> Iterator[tuple[_BodyKey | None, MapInput]]:
    if by == 1 and (map_input.doors or any(t.needs or t.way for t in map_input.terrain)):
        terrain = [structs.replace(t, needs=None, way=None) for t in map_input.terrain]
        doors = [
            structs.replace(door, forward=ALWAYS, back=ALWAYS, key_cost=None)
            for door in map_input.doors
        ]
        yield None, structs.replace(map_input, terrain=terrain, doors=doors)
    movement, bare = map_input.movement, base_body(map_input.movement)
    if by == 1 and not bare.coyote:
        with_coyote = structs.replace(movement, coyote=True, expert=None)
        yield "coyote", structs.replace(map_input, movement=with_coyote)
    keys: list[_BodyKey] = ["jump", "reach", "height"] if by < bare.height else ["jump", "reach"]
    for key in keys:
        with_items = {item: _changed(body, key, by) for item, body in movement.with_items.items()}
        settled = structs.replace(
            movement, with_items=with_items, expert=None, **{key: getattr(bare, key)}
        )
        yield key, structs.replace(map_input, movement=_changed(settled, key, by))


def _changed(body: _AnyBody, key: _BodyKey, by: int) -> _AnyBody:
    """A body that jumps higher or further, or is less tall, if it sets that number at all."""
    if (old := getattr(body, key)) is None:
        return body
    return structs.replace(body, **{key: max(old - by, 1) if key == "height" else old + by})


def _first_new_move(trial: _Trial, target: Point, standing: Mask) -> list[Point] | None:
    """On a trial's way to a target, the tiles from the last old ground to the first new ground."""
    graph = nav_graph(structs.replace(trial.map_input, goal=target))
    play = graph.trace(walkthrough(graph.network, _PROOF_BUDGET) or ())
    move = [trial.map_input.start]
    for x, y in [*(tile for tile in play if not isinstance(tile, str)), target]:
        move = [(x, y)] if standing[y, x] else [*move, (x, y)]
        if trial.standing[y, x] and not standing[y, x]:
            return move
    return None


def _described(map_input: MapInput, trial: _Trial, move: Sequence[Point]) -> Miss | None:
    start, end = move[0], move[-1]
    if trial.key is None:
        height = base_body(map_input.movement).height
        steps = [
            ((x, y - up), (to_x, to_y - up))
            for (x, y), (to_x, to_y) in pairwise(move)
            for up in range(min(height, y + 1, to_y + 1))
        ]
        rule = next(filter(None, (rule_between(map_input, *step) for step in steps)), None)
        return rule and structs.replace(rule, start=start)
    if trial.key == "coyote":
        problem = f"the jump from {start} to {end} must begin just after leaving the ledge"
        return Miss("coyote", move[1], start, f"{problem}; `coyote = true` allows that")
    tiles, at = quantity(trial.by, "tile"), end
    if trial.key == "height":
        at, problem = move[1], f"the passage after {start} is {tiles} too low"
    elif trial.key == "reach":
        problem = f"the gap from {start} to {end} is {tiles} too wide"
    elif wall := _wall_under(map_input, move):
        at, problem = wall, f"the wall at x = {wall[0]} is {tiles} too high"
    else:
        problem = f"the way from {start} to {end} is {tiles} too high"
    change = f"{trial.by} {'less' if trial.key == 'height' else 'more'} `{trial.key}`"
    message = f"{problem}; with {change} the player gets to {end}"
    return Miss(trial.key, at, start, message, trial.by)


def _wall_under(map_input: MapInput, move: Sequence[Point]) -> Point | None:
    """The top of the highest wall that a move passes over, if it rises from the move's start."""
    solid, start_y = solid_in(map_input.tiles, map_input.terrain), move[0][1]
    tops = [(x, y + 1) for x, y in move if y < start_y and solid[y + 1 : start_y + 1, x].all()]
    return min(tops, key=lambda top: top[1], default=None)
