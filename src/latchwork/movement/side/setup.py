"""The nodes of a whole map, and where the player starts on it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from latchwork.errors import Fault
from latchwork.geometry import Point
from latchwork.logic.requirements import names_of, parse
from latchwork.movement.map_input import MapInput
from latchwork.movement.side.bodies import BodySize, base_body, body_sizes
from latchwork.movement.side.collision_rows import CollisionRows
from latchwork.movement.side.nav_nodes import NavNodes
from latchwork.movement.terrain import Terrain


def build_nodes(
    map_input: MapInput,
    event_tiles: Sequence[Point],
    query_tiles: Sequence[Point] = (),
    *,
    expert: bool = False,
) -> NavNodes:
    """The nodes of a map. A door that needs nothing is plain floor."""
    locked = [door for door in map_input.doors if door.is_locked]
    collision = CollisionRows(
        map_input.tiles, map_input.terrain, locked, event_tiles, wrap=map_input.movement.wrap
    )
    return NavNodes(collision, map_input.movement, query_tiles, expert=expert)


def needed_items(map_input: MapInput) -> dict[Point, str]:
    """The items that make a difference to where the player can go."""
    passages, terrain = map_input.passages, map_input.terrain
    rules = {parse(kind.needs) for kind in terrain if kind.needs}
    rules.update(needs for way in passages for needs in (way.forward, way.back))
    names = {name for needs in rules for name in names_of(needs)}
    names.update(map_input.movement.with_items, (kind.spends for kind in terrain if kind.spends))
    names.update(way.key_cost.spends for way in passages if way.key_cost)
    return {tile: name for tile, name in map_input.items.items() if name in names}


def start_position(map_input: MapInput) -> tuple[Point, BodySize] | None:
    """Where the feet are as the game begins, and in which body: the first that fits, if any does.

    Under a ceiling, the head is on the start's tile. A wide body moves left to fit.
    """
    (right, top), (rows, columns) = map_input.start, map_input.tiles.shape
    is_safe = np.array([_is_safe(kind, map_input) for kind in map_input.terrain])
    for body, item_sets in body_sizes(map_input.movement).items():
        if any(set(items) <= set(map_input.has) for items in item_sets):
            ys = range(max(top, body.height - 1), min(top + body.height, rows))
            for y, x in product(ys, range(right, right - body.width, -1)):
                across = range(x, x + body.width)
                tiles = map_input.tiles[y + 1 - body.height : y + 1].take(across, 1, mode="wrap")
                is_inside = map_input.movement.wrap or 0 <= x <= columns - body.width
                if is_inside and is_safe[tiles].all():
                    return (x % columns, y), body
    return None


def start_faults(map_input: MapInput) -> Iterator[Fault]:
    """The reason why the player cannot begin, if there is one."""
    if start_position(map_input) is not None:
        return
    x, y = start = map_input.start
    kind = map_input.terrain[map_input.tiles[y, x]]
    if kind.needs and not _is_safe(kind, map_input):
        yield Fault(f"the start at {start} is in {kind.name}, which needs {kind.needs}")
    else:
        height, width = base_body(map_input.movement).shape
        size = f"{height} tiles tall" + f" and {width} wide" * (width > 1)
        yield Fault(f"the start at {start} has no room for a body {size}")


def _is_safe(kind: Terrain, map_input: MapInput) -> bool:
    """Whether a player can begin the game in this terrain."""
    is_open = kind.walkable and not kind.spends
    return is_open and parse(kind.needs or "").met(Counter(map_input.has))
