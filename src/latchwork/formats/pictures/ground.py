"""Walls, floors and terrain, lit from the top left."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from latchwork.formats.pictures import icons, palette
from latchwork.formats.pictures.looks import Looks
from latchwork.formats.pictures.marks import Colour, Mark, Texture, TileFill
from latchwork.formats.pictures.palette import INK, WHITE
from latchwork.formats.pictures.room_groups import area_tiles, door_tiles, floor_colour, wall_colour
from latchwork.formats.pictures.surfaces import Surface
from latchwork.geometry import STRAIGHT_STEPS, Mask, shifted
from latchwork.level.model import Level
from latchwork.level.room_grid import NO_ROOM
from latchwork.movement.terrain import OUTSIDE, WALL


def flat_ground(level: Level, looks: Looks) -> Iterator[Mark]:
    """One colour to a tile, for tiles too small to show more."""
    yield TileFill(level.tiles != OUTSIDE, wall_colour(level))
    for area in looks.areas:
        yield TileFill(area_tiles(level, area)[1], area.wall)
    yield from _floors(level, looks)
    for index, surface in looks.surfaces.items():
        yield TileFill(level.tiles == index, surface.colour)
    for label, colour in {sign.label: sign.colour for sign in looks.doors}.items():
        yield TileFill(door_tiles(level, label), colour)


def fine_ground(level: Level, looks: Looks) -> Iterator[Mark]:
    built, wall, inside = level.tiles != OUTSIDE, level.tiles == WALL, level.tiles > WALL
    side_view = level.movement.view == "side"
    yield TileFill(built, INK.faded(0.45), -0.1, 0, 0.45, 0.55)
    yield TileFill.grown(built, INK, 0.14)
    walls = list(_walls(level, looks))
    yield from (TileFill(part.whole, part.top) for part in walls)
    for part in walls:
        yield TileFill(part.inside, part.rim, -0.18, -0.18 if side_view else -0.58, 0.18, 0.18)
    yield from _floors(level, looks)
    yield Texture(inside, icons.BRICKS if side_view else icons.FLAGSTONE)
    for group in looks.room_groups:
        if group.inlay:
            yield Texture(np.isin(looks.owners, group.rooms), group.inlay)
    yield from _seams(level, looks)
    yield from _terrain(level, looks, side_view)

    yield from _shadows(wall, inside)
    lone = np.all([shifted(inside, *step) for step in STRAIGHT_STEPS], axis=0)
    yield from (TileFill(wall & lone & part.whole, part.rim) for part in walls)
    if side_view:
        yield TileFill(wall & shifted(level.walkable, 0, -1), palette.FOOTHOLD, bottom=-0.72)
    else:
        for part in walls:
            yield TileFill(wall & shifted(part.inside, 0, 1), part.face, top=0.58)


class _Walls(NamedTuple):
    """The walls of some part of a level, and their colours."""

    inside: Mask
    whole: Mask
    top: Colour
    rim: Colour
    face: Colour


def _walls(level: Level, looks: Looks) -> Iterator[_Walls]:
    """Those of the whole level, and then those of each area."""
    top = wall_colour(level)
    rim, face = palette.WALL_RIM, palette.WALL_FACE
    if top != palette.WALL:
        rim, face = top.toward(WHITE, 0.25), top.toward(INK, 0.45)
    yield _Walls(level.tiles > WALL, level.tiles != OUTSIDE, top, rim, face)
    for area in looks.areas:
        yield _Walls(*area_tiles(level, area), area.wall, area.colour, area.wall.toward(INK, 0.45))


def area_borders(level: Level, looks: Looks) -> Iterator[TileFill]:
    """A band round each area, for a level whose walls are the designer's own art."""
    for area in looks.areas:
        yield TileFill.grown(area_tiles(level, area)[1], area.colour, 0.5)


def _shadows(wall: Mask, inside: Mask) -> Iterator[TileFill]:
    below, beside, beyond = (inside & shifted(wall, *step) for step in ((0, -1), (-1, 0), (-1, -1)))
    shade = INK.faded(0.17)
    yield TileFill(below, shade, bottom=-0.64)
    yield TileFill(beside, shade, right=-0.74)
    yield TileFill(beyond & ~below & ~beside, shade, right=-0.74, bottom=-0.64)


def _floors(level: Level, looks: Looks) -> Iterator[TileFill]:
    floor = floor_colour(level)
    yield TileFill(level.tiles > WALL, floor)
    tinted: dict[Colour, list[int]] = {}
    for group in looks.room_groups:
        tinted.setdefault(group.colour, []).extend(group.rooms)
    for colour, rooms in tinted.items():
        if colour != floor:
            yield TileFill(np.isin(looks.owners, rooms), colour)


def _seams(level: Level, looks: Looks) -> Iterator[TileFill]:
    """Lines where rooms meet with neither wall nor door between them, as an arena's blocks do."""
    floor = (looks.owners != NO_ROOM) & ~door_tiles(level)
    west, north = (
        floor & shifted(floor, *step) & (looks.owners != shifted(looks.owners, *step))
        for step in ((-1, 0), (0, -1))
    )
    yield TileFill(west, INK.faded(0.3), right=-0.92)
    yield TileFill(north, INK.faded(0.3), bottom=-0.92)


def _terrain(level: Level, looks: Looks, side_view: bool) -> Iterator[Mark]:
    """Props come last, and one with water on most sides stands in the water."""
    props = [index for index, look in looks.surfaces.items() if look.relief == "prop"]
    solid_props = np.isin(level.tiles, props) & ~level.walkable
    for index in sorted(looks.surfaces, key=lambda index: index in props):
        surface, tiles = looks.surfaces[index], level.tiles == index
        if surface.relief == "sunk":
            sides = np.sum([shifted(tiles, *step) for step in STRAIGHT_STEPS], 0, np.uint8)
            tiles |= solid_props & (sides > 2)
        yield from _surface(tiles, surface, side_view)


def _surface(tiles: Mask, surface: Surface, side_view: bool) -> Iterator[Mark]:
    colour = surface.colour
    match surface.relief:
        case "flat":
            yield TileFill(tiles, colour)
        case "sunk" if side_view:
            yield TileFill(tiles, colour.toward(WHITE, 0.5))
            yield TileFill(tiles, colour, top=0.14)
        case "sunk":
            yield TileFill(tiles, colour.toward(INK, 0.45))
            yield TileFill(tiles, colour, 0.1, 0.28, -0.08, -0.08)
        case "raised":
            yield TileFill(tiles, icons.SHADE, 0.2, 0.2, 0.14, 0.16)
            yield TileFill.grown(tiles, colour.toward(INK, 0.65), -0.04)
            yield TileFill(tiles, colour.toward(WHITE, 0.35), 0.12, 0.12, -0.12, -0.3)
            yield TileFill(tiles, colour, 0.2, 0.2, -0.12, -0.3)
    if surface.texture:
        yield Texture(tiles, surface.texture)
