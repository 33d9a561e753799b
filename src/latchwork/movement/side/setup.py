"""The nodes of a whole map, and where the player starts on it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from latchwork.errors import Fault
from latchwork.geometry import Point
from latchwork.logic.requirements import ALWAYS, parse
from latchwork.movement.map_input import MapInput
from latchwork.movement.side.bodies import BodySize, base_body, body_sizes
from latchwork.movement.side.collision_rows import CollisionRows
from latchwork.movement.side.nav_nodes import NavNodes
from latchwork.movement.terrain import Terrain


def build_nodes(
    map_input: MapInput, event_tiles: Sequence[Point], query_tiles: Sequence[Point] = ()
) -> NavNodes:
    """The nodes of a map. A door that needs nothing is plain floor."""
    locked = [d for d in map_input.doors if d.key_cost or (d.forward, d.back) != (ALWAYS, ALWAYS)]
    collision = CollisionRows(map_input.tiles, map_input.terrain, locked, event_tiles)
    return NavNodes(collision, map_input.movement, query_tiles)


def start_position(map_input: MapInput) -> tuple[Point, BodySize] | None:
    """Where the feet are as the game begins, and in which body: the first that fits, if any does.

    Under a ceiling, the head is on the start's tile.
    """
    x, top = map_input.start
    column = map_input.tiles[:, x].tolist()
    clear = [_is_safe(map_input.terrain[number], map_input) for number in column]
    for body, item_sets in body_sizes(map_input.movement).items():
        if any(set(items) <= set(map_input.has) for items in item_sets):
            for y in range(max(top, body.height - 1), min(top + body.height, len(clear))):
                if all(clear[y + 1 - body.height : y + 1]):
                    return (x, y), body
    return None


def start_faults(map_input: MapInput) -> Iterator[Fault]:
    """The reason why the player cannot begin, if there is one."""
    if start_position(map_input) is not None:
        return
    x, y = start = map_input.start
    kind = map_input.terrain[map_input.tiles[y, x]]
    if kind.is_hazard and not _is_safe(kind, map_input):
        yield Fault(f"the start at {start} is in {kind.name}, which needs {kind.needs}")
    else:
        height = base_body(map_input.movement).height
        yield Fault(f"the start at {start} has no room for a body {height} tiles tall")


def _is_safe(kind: Terrain, map_input: MapInput) -> bool:
    """Whether a player can begin the game in this terrain."""
    return parse(kind.needs or "").met(Counter(map_input.has)) if kind.is_hazard else kind.walkable
