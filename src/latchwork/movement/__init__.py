"""Where a player can go: terrain, and the one set of moves."""

from collections.abc import Sequence

from latchwork.geometry import Point, Tiles
from latchwork.movement.map_input import MapInput, NavGraph, OpenDoor, RoomInside
from latchwork.movement.terrain import Movement, Terrain
from latchwork.movement.top_nav_graph import TopNavGraph, top_inside


def nav_graph(map_input: MapInput) -> NavGraph:
    """The places and arcs of a whole map."""
    if map_input.movement.view == "side":
        from latchwork.movement.side import SideNavGraph  # Top-view recipes need not load it.

        return SideNavGraph(map_input)
    return TopNavGraph(map_input)
