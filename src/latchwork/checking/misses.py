"""What stands between the tiles that a player reaches and the goal."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, permutations, takewhile
from typing import Literal

import numpy as np
from msgspec import Struct

from latchwork import graphs
from latchwork.geometry import ALL_STEPS, STRAIGHT_STEPS, Mask, Point, grown, shifted
from latchwork.logic.network import KeyCost
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement
from latchwork.movement.map_input import MapInput
from latchwork.movement.terrain import walkable_in
from latchwork.movement.top import walkable_regions
from latchwork.phrases import quantity

_THICKEST_WALL = 4


class Miss(Struct, frozen=True):
    """What is in the way `at` a tile, for a player on the tile `start`.

    If the `kind` is one of the body's numbers, a change `by` this many tiles gets past.
    """

    kind: Literal[
        "wall", "gate", "arrow", "door", "portal", "jump", "reach", "height", "coyote", "width"
    ]
    at: Point
    start: Point
    message: str
    by: int | None = None


def nearest_to(target: Point, tiles: Mask) -> Point:
    """Of some tiles, the first of those that are the fewest rows and columns from a target."""
    ys, xs = tiles.nonzero()
    best = (np.abs(xs - target[0]) + np.abs(ys - target[1])).argmin()
    return int(xs[best]), int(ys[best])


def barrier(map_input: MapInput, reached: Mask) -> Miss | None:
    """The portal, gate, arrow or door that leads toward the goal; or else the thinnest wall."""
    goal_x, goal_y = goal = map_input.goal
    walkable = walkable_in(map_input.tiles, map_input.terrain)
    parts = walkable_regions(walkable & ~reached, map_input.movement)
    joined: dict[int, list[int]] = defaultdict(list)
    for portal in map_input.portals:
        for (x, y), (to_x, to_y) in permutations((portal.source, portal.target)):
            if not (reached[y, x] or reached[to_y, to_x]):
                joined[parts[y, x]].append(parts[to_y, to_x])
    with_goal = graphs.reached([parts[goal_y, goal_x]], joined.__getitem__)
    beyond = np.isin(parts, [*with_goal]) & walkable & ~reached
    if miss := next(_shut_portals(map_input, reached, beyond), None):
        return miss
    steps = ALL_STEPS if map_input.movement.diagonal else STRAIGHT_STEPS
    if (border := reached & grown(beyond, steps)).any():
        x, y = here = nearest_to(goal, border)
        dx, dy = next(step for step in steps if shifted(beyond, *step)[y, x])
        there = x + dx, y + dy
        return rule_between(map_input, here, there) or _narrow_gap(map_input, here, there)
    for distance in range(2, _THICKEST_WALL + 2):
        for dx, dy in STRAIGHT_STEPS:
            if distance >= walkable.shape[abs(dx)]:
                continue
            facing_wall = reached & ~shifted(walkable, dx, dy)
            if (near := facing_wall & shifted(beyond, dx * distance, dy * distance)).any():
                return _wall(map_input, walkable, nearest_to(goal, near), (dx, dy))
    return next_obstacle(map_input, nearest_to(goal, reached))


def _shut_portals(map_input: MapInput, reached: Mask, beyond: Mask) -> Iterator[Miss]:
    for portal in map_input.portals:
        a, b = portal.source, portal.target
        for here, there, needs in ((a, b, portal.forward), (b, a, portal.back)):
            if reached[here[::-1]] and beyond[there[::-1]]:
                problem = (
                    _why_shut(needs, portal.key_cost) or f"leads to {there}, where no body is safe"
                )
                yield Miss("portal", here, here, f"the {portal.kind} at {here} {problem}")


def _why_shut(needs: Requirement, key_cost: KeyCost | None) -> str | None:
    if needs is NEVER:
        return "opens only from its other side"
    if needs is not ALWAYS:
        return f"needs `{needs}`"
    return key_cost and f"takes one {key_cost.spends}"


def next_obstacle(map_input: MapInput, here: Point) -> Miss | None:
    """What stands on the next tile toward the goal, if anything."""
    (x, y), (goal_x, goal_y) = here, map_input.goal
    walkable, dx, dy = walkable_in(map_input.tiles, map_input.terrain), goal_x - x, goal_y - y
    step = (int(np.sign(dx)), 0) if abs(dx) >= abs(dy) else (0, int(np.sign(dy)))
    if walkable[y + step[1], x + step[0]]:
        return rule_between(map_input, here, (x + step[0], y + step[1]))
    return _wall(map_input, walkable, here, step)


def rule_between(map_input: MapInput, here: Point, there: Point) -> Miss | None:
    """The door or terrain that may forbid a step, if there is any."""
    return next(_rules_between(map_input, here, there), None)


def _rules_between(map_input: MapInput, here: Point, there: Point) -> Iterator[Miss]:
    for door in (door for door in map_input.doors if there in door.tiles):
        dx, dy = door.facing.step
        is_forward = dx * (there[0] - here[0]) + dy * (there[1] - here[1]) > 0
        if problem := _why_shut(door.forward if is_forward else door.back, door.key_cost):
            yield Miss("door", there, here, f"the door at {there} {problem}")
    for portal in map_input.portals:
        if portal.forced and portal.source == here:
            problem = f"always takes the player to {portal.target}"
            yield Miss("portal", here, here, f"the {portal.kind} at {here} {problem}")
    for tile in (there, here):
        terrain = map_input.terrain[map_input.tiles[tile[1], tile[0]]]
        name = f"the {terrain.name} at {tile}"
        if terrain.way and terrain.way.step != (there[0] - here[0], there[1] - here[1]):
            yield Miss("arrow", tile, here, f"{name} leads only {terrain.way}")
        elif terrain.needs and tile == there:
            yield Miss("gate", tile, here, f"{name} needs `{terrain.needs}`")
        elif terrain.spends and tile == there:
            yield Miss("door", tile, here, f"{name} takes one {terrain.spends}")


def _narrow_gap(map_input: MapInput, here: Point, there: Point) -> Miss | None:
    width = map_input.movement.square
    message = f"the way at {there} is too narrow for a body {width} tiles wide"
    return Miss("width", there, here, message) if width > 1 else None


def _wall(map_input: MapInput, walkable: Mask, here: Point, step: Point) -> Miss:
    height, width = walkable.shape

    def is_blocked(tile: Point) -> bool:
        x, y = tile
        return 0 <= x < width and 0 <= y < height and not walkable[y, x]

    ahead = ((here[0] + n * step[0], here[1] + n * step[1]) for n in count(1))
    wall = list(takewhile(is_blocked, ahead))
    x, y = first = wall[0]
    name, thickness = map_input.terrain[map_input.tiles[y, x]].name, quantity(len(wall), "tile")
    return Miss("wall", first, here, f"the {name} at {first} is in the way, {thickness} across")
