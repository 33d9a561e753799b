"""A room's outline, as one polygon."""

from itertools import groupby

from latchwork.geometry import Mask, Point, edge_loops


def outline_of(mask: Mask) -> tuple[Point, ...]:
    """The corners of some tiles, clockwise from the first in reading order.

    A hole, or a piece that lies apart, is joined to the first corner by a line that is followed
    there and back. So the polygon holds exactly the tiles.
    """
    outer, *others = ([corner for corner, _ in loop] for loop in edge_loops(mask))
    corners = [*outer]
    for loop in others:
        bend = loop[0][0], outer[0][1]
        corners += (outer[0], bend, *loop, loop[0], bend)
    return tuple(corner for corner, _ in groupby(corners))
