"""A level's picture, described once for every painter: its scale, and its marks in order."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import ceil, floor

from msgspec import structs

from latchwork.art.drawing import Drawing, rgba
from latchwork.errors import BadInput
from latchwork.formats.pictures import legend, palette
from latchwork.formats.pictures.ground import area_borders, fine_ground, flat_ground
from latchwork.formats.pictures.looks import Looks
from latchwork.formats.pictures.marks import Artwork, Colour, Mark, Picture, Stamp, TileFill
from latchwork.formats.pictures.name_tags import name_tags
from latchwork.formats.pictures.portals import floor_grounds, floor_names
from latchwork.formats.pictures.signs import Sign, route_signs
from latchwork.geometry import Point
from latchwork.level.model import Level
from latchwork.movement.terrain import OUTSIDE

# All in pixels.
MAX_SIDE = 4096
MAX_TILE = 128
USUAL_SIDE = 1300
USUAL_TILES = (12, 36)
FINE_TILE = 6
"""Smaller tiles than this get flat colours, and of the icons only the landmarks."""
MARGIN = 48
LEAST_HEIGHT = 560


def with_legend(level: Level, art: Drawing | None = None) -> Picture:
    least, most = USUAL_TILES
    tile = _fitted(level, min(max(USUAL_SIDE // max(level.tiles.shape), least), most))
    looks = named = looks_at(level, tile)
    if art:
        # Pixel art stays crisp only at a whole multiple of its size.
        tile = tile // art.tile_width * art.tile_width or tile
        looks = looks._replace(room_groups=[], surfaces={}, doors=[])
    width, height = ceil(level.width * tile), ceil(level.height * tile)
    left = width + 2 * MARGIN
    panel = legend.panel(level, looks, left, MARGIN, max(height * 6 // 5, LEAST_HEIGHT))
    tallest = max(height, panel.height)
    origin = (MARGIN, MARGIN + (tallest - height) // 2)
    signs = sign_marks(looks, tile, origin, least_size=16)
    tags = name_tags(level, named, tile, origin) if tile >= FINE_TILE else ()
    marks = chain(
        ground_marks(level, looks, tile, art),
        tags,
        signs,
        floor_names(level, tile, origin),
        panel.marks,
    )
    size = left + panel.width + MARGIN, tallest + 2 * MARGIN
    return Picture(": ".join(legend.caption(level)[:2]), *size, palette.NIGHT, origin, tile, marks)


def bare(level: Level, tile: float, play: Sequence[Point], trap: Sequence[Point]) -> Picture:
    if not tile > 0:
        raise BadInput(f"a tile must be more than 0 pixels across, not {tile}")
    for x, y in chain(play, trap):
        if not (0 <= x < level.width and 0 <= y < level.height):
            raise BadInput(f"a play goes to ({x}, {y}), which is off the map")
    tile = _fitted(level, tile)
    looks, routes = looks_at(level, tile), list(route_signs(level, play, trap, tile))
    signs = sign_marks(looks, tile, (0, 0), 7, routes)
    marks = chain(ground_marks(level, looks, tile), signs, floor_names(level, tile, (0, 0)))
    size = ceil(level.width * tile), ceil(level.height * tile)
    return Picture("", *size, palette.NIGHT, (0, 0), tile, marks)


def _fitted(level: Level, tile: float) -> float:
    tile = min(tile, MAX_TILE, MAX_SIDE / max(level.tiles.shape))
    return floor(tile) or tile


def looks_at(level: Level, tile: float) -> Looks:
    return Looks.of(level) if tile >= FINE_TILE else Looks.of(level).coarse()


def ground_marks(
    level: Level, looks: Looks, tile: float, art: Drawing | None = None
) -> Iterator[Mark]:
    yield from floor_grounds(level)
    if art:
        behind = Colour(*rgba(art.background)) if art.background else palette.WALL_FACE
        yield from area_borders(level, looks)
        yield TileFill(level.tiles != OUTSIDE, behind)
        yield Artwork(structs.replace(art, background=None))
    else:
        yield from (fine_ground if tile >= FINE_TILE else flat_ground)(level, looks)


def sign_marks(
    looks: Looks, tile: float, origin: Point, least_size: int, routes: Sequence[Sign] = ()
) -> Iterator[Mark]:
    fine = tile >= FINE_TILE
    minor = [sign for sign in looks.entities if not sign.landmark]
    small = [*looks.doors, *minor] if fine else []
    landmarks = looks.portals + looks.locks
    landmarks += (sign for sign in reversed(looks.entities) if sign.landmark)
    lines, ends = ([sign for sign in routes if sign.landmark == end] for end in (False, True))
    for sign in chain(small, lines, landmarks, ends):
        size = sign.size * tile
        if sign.landmark:
            # Landmarks are drawn larger than small tiles, so that they are easy to find.
            size = max(min(size, max(sign.size * 16, tile * 1.1)), least_size)
        for x, y in sign.spots:
            yield Stamp(sign.icon, origin[0] + (x + 0.5) * tile, origin[1] + (y + 0.5) * tile, size)
