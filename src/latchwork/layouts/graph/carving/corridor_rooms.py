"""A carved corridor as a room, so that all later steps treat it as they do any other."""

from copy import copy
from functools import lru_cache

import numpy as np

from latchwork.geometry import Bitboard, Box, Direction, Point
from latchwork.kit import Doorway, Kit, Room, Source, Template, Variant
from latchwork.kit.drawing import TextMap
from latchwork.kit.legend import Meaning
from latchwork.kit.symbol import is_plain_ladder
from latchwork.layouts.graph.carving.brush import Brush
from latchwork.layouts.graph.carving.route import Route, enclosing, padded
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL

_NAME = "carved"
_KEPT_ROOMS = 1024
_Boxes = tuple[Box, ...]


class CorridorRooms:
    """Short corridors recur, so the latest ones are kept."""

    def __init__(self, kit: Kit, brush: Brush) -> None:
        self._rules, self._brush = kit.rules, brush
        self._name, taken = _NAME, {template.name for template in kit.templates}
        while self._name in taken:  # Art and the rooms' rules go by name.
            self._name += "_"
        # A recipe may give the built-in characters other meanings.
        self._legend = legend = copy(kit.legend)
        ladder = next((n for n, kind in enumerate(legend.terrain) if is_plain_ladder(kind)), FLOOR)
        terrain = {" ": OUTSIDE, "#": WALL, ".": FLOOR, "H": ladder}
        legend.meanings = {char: Meaning(number) for char, number in terrain.items()}
        self._variant = lru_cache(_KEPT_ROOMS)(self._draw)

    def of(self, route: Route) -> tuple[Variant, int, int]:
        """The room and its top left. Its two doorways are at the route's start and end."""
        left, top, _, _ = padded(enclosing(route.floor), 1)
        floor, ladders = (
            tuple([(x - left, y - top, w, h) for x, y, w, h in boxes])
            for boxes in (route.floor, route.ladders)
        )
        doors = []
        for mouth in route.start, route.end:
            port, (x, y, _, _) = mouth.port, self._brush.front(mouth)
            x, y = x - left - port.step[0], y - top - port.step[1]
            tiles = [(x + n * port.along[0], y + n * port.along[1]) for n in range(port.width)]
            doors.append((port.side.opposite, tuple(tiles)))
        return self._variant(floor, ladders, tuple(doors)), left, top

    def rectangle(self, width: int, height: int) -> Variant:
        """Some floor with a wall around it."""
        return self._variant(((1, 1, width, height),), (), ())

    def _draw(
        self, floor: _Boxes, ladders: _Boxes, doors: tuple[tuple[Direction, tuple[Point, ...]], ...]
    ) -> Variant:
        walls = [padded(box, 1) for box in floor]
        _, _, width, height = enclosing(walls)
        page = np.full((height, width + 1), b" ")
        page[:, -1] = b"\n"
        for char, boxes in (b"#", walls), (b".", floor), (b"H", ladders):
            for x, y, w, h in boxes:
                page[y : y + h, x : x + w] = char
        text = page.tobytes().decode()
        drawing = TextMap(text, self._legend, Source(), self._name, max(width, height))
        template = Template(Room(role=CORRIDOR), drawing, (), self._rules, Bitboard(width))
        template.doors = [Doorway(number, *door) for number, door in enumerate(doors)]
        return template.drawn
