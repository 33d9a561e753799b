"""The size of carved corridors, and where one meets a door."""

from functools import cache

from msgspec import Struct

from latchwork.errors import Failure, Impossible
from latchwork.geometry import Box, Point
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.ports import Port
from latchwork.movement.terrain import USUAL_HEIGHT


class Mouth(Struct, frozen=True, gc=False):
    """One end of a corridor: a room's port, how far its door has slid, and the brush's place."""

    port: Port
    slide: int
    x: int
    y: int


class Brush:
    """A corridor's floor is what this rectangle covers on its way from one mouth to the other.

    A corridor is from `least` to `most` tiles long. Its floor keeps `own_gap` tiles away from
    the two rooms that it joins, and `gap` tiles away from all else.
    """

    def __init__(self, table: CandidateTable) -> None:
        settings, movement = table.settings, table.kit.movement
        self.is_side_view = movement.view == "side"
        self.width = self.height = settings.corridor_width or max(
            body.width or 1 for body in (movement, *movement.with_items.values())
        )
        if self.is_side_view:
            bodies = (body.height or 0 for body in movement.with_items.values())
            self.height = max(self.height, movement.height or USUAL_HEIGHT, *bodies)
        self.least, self.most = settings.lengths(table.longest_side)
        self.own_gap = int(not table.kit.rules.shared)
        self.gap = max(settings.spacing, self.own_gap)
        self._offset = cache(self._offset_from)
        self.walls = 2 * self.own_gap
        """By how much the space between two rooms exceeds the straight corridor in it."""
        self.shortest = max(self.least, self.width, settings.spacing - 1 - self.walls)
        """The length of the shortest straight corridor."""
        if self.shortest > self.most:
            key, value = ("spacing", settings.spacing)
            if self.shortest == self.width:
                key, value = "corridor_width", self.width
            facts = {"key": key, "value": value, "needed": self.shortest, "most": self.most}
            raise Impossible(Failure("graph.carved_too_short", (), **facts))

    def depth(self, port: Port) -> int:
        """Its size in the direction that a port faces."""
        return self.width if port.step[0] else self.height

    def mouth(self, port: Port, x: int, y: int, toward: Point | None = None) -> Mouth:
        """At a port of the room at (x, y). A door that slides goes `toward` a point."""
        dx, dy = self._offset(port)
        x, y = x + dx, y + dy
        if not (port.slide and toward):
            return Mouth(port, 0, x, y)
        slide = toward[0] - x if port.along[0] else toward[1] - y
        slide = 0 if slide < 0 else port.slide if slide > port.slide else slide
        return Mouth(port, slide, x + slide * port.along[0], y + slide * port.along[1])

    def front(self, mouth: Mouth, depth: int = 1) -> Box:
        """The tiles straight in front of a door. They are dug even if the brush is narrower."""
        port, (dx, dy) = mouth.port, self._offset(mouth.port)
        (step_x, step_y), x, y = port.step, mouth.x - dx + port.out_x, mouth.y - dy + port.out_y
        if step_x:
            return x + (1 if step_x > 0 else -depth), y, depth, port.width
        return x, y + (1 if step_y > 0 else -depth), port.width, depth

    def floor_at(self, mouth: Mouth) -> Box:
        """What is dug for a door. Above and below a side-view room, a body must fit in."""
        is_hatch = self.is_side_view and not mouth.port.step[0]
        return self.front(mouth, self.height if is_hatch else 1)

    def _offset_from(self, port: Port) -> tuple[int, int]:
        """The brush is centred on a door. In a side-view wall, their floors are level."""
        step_x, step_y = port.step
        if step_y:
            across = (port.width - self.width) // 2
            return port.out_x + across, port.out_y + (1 if step_y > 0 else -self.height)
        spare = port.width - self.height
        down = spare if self.is_side_view else spare // 2
        return port.out_x + (1 if step_x > 0 else -self.width), port.out_y + down
