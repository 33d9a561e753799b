"""Where a player can go: terrain, and the one set of moves."""

from collections.abc import Sequence

from latchwork.geometry import Point, Tiles
from latchwork.movement.map_input import MapInput, NavGraph, OpenDoor, RoomInside
from latchwork.movement.terrain import Movement, Terrain
from latchwork.movement.top_nav_graph import TopNavGraph, top_inside


def nav_graph(scene: MapInput) -> NavGraph:
    """Chart a whole map."""
    if scene.movement.view == "side":
        from latchwork.movement.side import SideNavGraph

        return SideNavGraph(scene)
    return TopNavGraph(scene)


def inside(
    tiles: Tiles,
    terrain: Sequence[Terrain],
    movement: Movement,
    doors: Sequence[OpenDoor],
    stops: Sequence[Point] = (),
    sights: Sequence[Point] = (),
    *,
    shared: bool = True,
) -> RoomInside:
    """Chart one room. Its doors are wall in `tiles`, and face outward.

    Each of the `stops` is a tile on which something happens, and must be told from its neighbours.
    `sights` are as in a scene, and `shared` tells whether neighbours overlap by their walls.
    """
    if movement.view == "side":
        from latchwork.movement.side import side_inside

        return side_inside(tiles, terrain, movement, doors, stops, sights, shared=shared)
    return top_inside(tiles, terrain, movement, doors, stops)
