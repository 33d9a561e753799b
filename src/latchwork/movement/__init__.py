"""Where a player can go: terrain, and the moves of each view."""

from latchwork.movement.map_input import MapInput, NavGraph
from latchwork.movement.top_nav_graph import TopNavGraph


def nav_graph(map_input: MapInput) -> NavGraph:
    """The places and arcs of a whole map."""
    if map_input.movement.view == "side":
        from latchwork.movement.side import SideNavGraph  # Top-view recipes need not load it.

        return SideNavGraph(map_input)
    return TopNavGraph(map_input)
