"""Where a player can go: terrain, and the one set of moves."""

from collections.abc import Sequence

from latchwork.geometry import Point, Tiles
from latchwork.movement.map_input import MapInput, NavGraph, OpenDoor, RoomInside
from latchwork.movement.terrain import Movement, Terrain
from latchwork.movement.top_nav_graph import TopNavGraph, top_inside


def nav_graph(map_input: MapInput) -> NavGraph:
    """The places and arcs of a whole map."""
    if map_input.movement.view == "side":
        from latchwork.movement.side import SideNavGraph

        return SideNavGraph(map_input)
    return TopNavGraph(map_input)


def inside(
    tiles: Tiles,
    terrain: Sequence[Terrain],
    movement: Movement,
    doors: Sequence[OpenDoor],
    event_tiles: Sequence[Point] = (),
    query_tiles: Sequence[Point] = (),
    *,
    shared: bool = True,
) -> RoomInside:
    """The places and arcs of one room. Its doors are wall in `tiles`, and face outward.

    Something happens on each of the `event_tiles`, so each is kept apart from its neighbours.
    `query_tiles` are as in `MapInput`. `shared` is true if neighbouring rooms share their walls.
    """
    if movement.view == "side":
        from latchwork.movement.side import side_inside

        return side_inside(tiles, terrain, movement, doors, event_tiles, query_tiles, shared=shared)
    return top_inside(tiles, terrain, movement, doors, event_tiles)
