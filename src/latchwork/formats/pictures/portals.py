"""Floors and portals. Both ends of a portal have its colour and its id."""

from collections.abc import Iterator
from itertools import product
from math import ceil

import numpy as np

from latchwork.formats.pictures import icons, palette
from latchwork.formats.pictures.marks import Colour, Figure, Icon, Label, TileFill
from latchwork.formats.pictures.palette import INK, WHITE
from latchwork.formats.pictures.shapes import Outline, box, circle, moved, path
from latchwork.formats.pictures.signs import Sign
from latchwork.formats.text_map import portal_character
from latchwork.geometry import Point
from latchwork.level.model import Level
from latchwork.level.parts import Portal
from latchwork.movement.terrain import OUTSIDE

_LEAST_LABELLED = 60
"""A floor that is fewer pixels across has no room for its name."""
_STEPS = path(-3, 3, -3, 1, -1, 1, -1, -1, 1, -1, 1, -3, 3, -3, 3, 3)
_UP = moved((Figure(_STEPS, WHITE),), scale=0.09)
_DOWN = (_UP[0]._replace(points=tuple((-x, y) for x, y in _UP[0].points), fill=INK),)
_HOLE = (Figure(circle(0.3), INK),)
_RINGS = (Figure(circle(0.31), WHITE), Figure(circle(0.22), INK), Figure(circle(0.11), WHITE))
_DIGITS: tuple[Outline, ...] = tuple(
    tuple(((int(key) - 1) % 2 * 0.14 - 0.07, (int(key) - 1) // 2 * 0.13 - 0.13) for key in keys)
    for keys in (
        "12651",
        "26",
        "124356",
        "1243465",
        "13426",
        "213465",
        "215643",
        "126",
        "3126534",
        "431265",
    )
)
"""A line through the points of a grid, numbered 1 2 / 3 4 / 5 6. Icons can hold no text."""


def portal_signs(level: Level) -> list[Sign]:
    signs = []
    for portal in level.portals:
        colour = Colour.named(portal.colour, palette.SPARE[portal.id % len(palette.SPARE)])
        character = portal_character(portal)
        for side, tile in enumerate(portal.tiles):
            label, symbol = _look(level, portal, side)
            icon = (*_plate(colour), *symbol, *moved(_number(portal.id), 0.5, 0.46))
            sample = (*_plate(palette.STONE), *symbol)
            signs.append(Sign(label, icon, [tile], 1.6, True, character, colour, sample))
    return signs


def _look(level: Level, portal: Portal, side: int) -> tuple[str, Icon]:
    end, kind = portal.ends[side], portal.kind
    if end.forward == "never" and end.back != "never":
        return "one-way arrival", icons.CROSS
    if kind == "stairs" and level.floors:
        # Lower floors lie further right.
        return ("stairs down", _DOWN) if end.tile == min(portal.tiles) else ("stairs up", _UP)
    return kind, {"pit": _HOLE, "stairs": _UP}.get(kind, _RINGS)


def _plate(colour: Colour) -> Icon:
    square = box(-0.34, -0.34, 0.34, 0.34)
    return tuple(
        Figure(square, ink, ink, width) for ink, width in ((INK, 0.3), (WHITE, 0.2), (colour, 0.1))
    )


def _number(number: int) -> Icon:
    digits = str(number)
    half = 0.12 * (len(digits) - 1)
    pill = path(-half - 0.01, 0, half + 0.01, 0)
    icon = [Figure(pill, None, INK, 0.6), Figure(pill, None, WHITE, 0.52)]
    for place, digit in enumerate(digits):
        line = tuple((x * (digit != "1"), y) for x, y in _DIGITS[int(digit)])
        icon += moved((Figure(line, None, INK, 0.07),), x=0.24 * place - half)
    return tuple(icon)


def floor_grounds(level: Level) -> Iterator[TileFill]:
    """A paler sheet under each floor, against which the same place can be found on the next."""
    if level.floors:
        mask = np.zeros(level.tiles.shape, bool)
        for floor in level.floors:
            mask[floor.area] = True
        yield TileFill.grown(mask, palette.NIGHT.toward(palette.WALL, 0.3), 0.5)


def floor_names(level: Level, tile: float, origin: Point) -> Iterator[Label]:
    """Above each floor, or in its emptiest corner if the picture has no margin."""
    for number, floor in enumerate(level.floors):
        x, y = round(origin[0] + floor.x * tile), round(origin[1] + floor.y * tile)
        if origin[1]:
            yield Label(f"Floor {number}", x, round(y - tile / 2) - 8, 20, palette.TEXT)
        elif (width := floor.width * tile) >= _LEAST_LABELLED:
            size = round(min(width / 10, 28))
            across, down = ceil(4 * size / tile), ceil(1.5 * size / tile)
            built = level.tiles[floor.area] != OUTSIDE
            corners = product((0, floor.width - across), (0, max(floor.height - down, 0)))
            left, top = min(corners, key=lambda at: built[at[1] :, at[0] :][:down, :across].sum())
            x, y = x + round(left * tile) + size // 4, y + round(top * tile) + size
            yield Label(f"Floor {number}", x + 1, y + 1, size, INK)
            yield Label(f"Floor {number}", x, y, size, WHITE)
