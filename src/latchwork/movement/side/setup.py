"""A scene, made ready for the moves."""

from collections import Counter
from collections.abc import Iterator, Sequence

from latchwork.errors import Fault
from latchwork.geometry import Point
from latchwork.logic.requirements import ALWAYS, parse
from latchwork.movement.map_input import MapInput
from latchwork.movement.side.bodies import BodySize, bare_shape, shapes
from latchwork.movement.side.collision_rows import CollisionRows
from latchwork.movement.side.nav_nodes import NavNodes
from latchwork.movement.terrain import Terrain


def charted(scene: MapInput, stops: Sequence[Point], sights: Sequence[Point] = ()) -> NavNodes:
    """A scene's perches, none of them explored yet."""
    locked = [g for g in scene.gates if g.key_cost or (g.forward, g.back) != (ALWAYS, ALWAYS)]
    return NavNodes(
        CollisionRows(scene.tiles, scene.terrain, locked, stops), scene.movement, sights
    )


def first_stance(scene: MapInput) -> tuple[Point, BodySize] | None:
    """Where the feet are as the game begins, and in which body: the first that fits, if any does.

    Under a ceiling, it is the head that is on the start's tile.
    """
    x, top = scene.start
    clear = [_is_safe(scene.terrain[number], scene) for number in scene.tiles[:, x].tolist()]
    for shape, outfits in shapes(scene.movement).items():
        if any(set(outfit) <= set(scene.has) for outfit in outfits):
            for y in range(max(top, shape.height - 1), min(top + shape.height, len(clear))):
                if all(clear[y + 1 - shape.height : y + 1]):
                    return (x, y), shape
    return None


def start_faults(scene: MapInput) -> Iterator[Fault]:
    if first_stance(scene) is None:
        x, y = scene.start
        kind, height = scene.terrain[scene.tiles[y, x]], bare_shape(scene.movement).height
        if kind.is_hazard and not _is_safe(kind, scene):
            yield Fault(f"the start at {scene.start} is in {kind.name}, which needs {kind.needs}")
        else:
            yield Fault(f"the start at {scene.start} has no room for a body {height} tiles tall")


def _is_safe(kind: Terrain, scene: MapInput) -> bool:
    """Whether a player can begin the game in this terrain."""
    return parse(kind.needs or "").met(Counter(scene.has)) if kind.is_hazard else kind.walkable
