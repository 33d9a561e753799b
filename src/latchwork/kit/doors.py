"""Where a room can be opened, and which door fits which."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby

import numpy as np

from latchwork.errors import Fault
from latchwork.geometry import (
    DIRECTIONS,
    OPPOSITE,
    STEP,
    Direction,
    Mask,
    Point,
    Tiles,
    Transform,
    blocks,
    box_around,
    grown,
    points,
    shifted,
)
from latchwork.kit.details import Details
from latchwork.kit.drawing import TextMap
from latchwork.kit.rules import Rules
from latchwork.kit.symbol import PLAIN_DOOR, Passage
from latchwork.logic.requirements import parse
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.terrain import Terrain

_OTHER_END: dict[Passage, Passage] = {"both": "both", "in": "out", "out": "in"}


class Doorway:
    """A place in a room's wall where a door can be opened.

    (x, y) is its first tile on the outline, counting right or down. A doorway of a room with doors
    anywhere may `slide` that many tiles further along the wall:

        #++####   width 2, slide 3
        #.....#

    `index` is its number among the room's doorways, the same in every variant. Two doorways
    join when the `fit` of one is the `mate` of the other. One that is drawn has the `details`
    of its entry in the legend, and its `lock`.
    """

    # Slots keep the layouts' inner loops fast beside a `cached_property`, which needs the dict.
    __slots__ = (
        "__dict__", "_reaching", "along", "bit", "depth", "details", "fit", "index", "kind",
        "lock", "mate", "passage", "side", "slide", "tiles", "width", "x", "y"
    )  # fmt: skip

    def __init__(
        self,
        index: int,
        side: Direction,
        tiles: tuple[Point, ...],
        kind: str = PLAIN_DOOR,
        passage: Passage = "both",
        slide: int = 0,
        details: Details | None = None,
        lock: Terrain | None = None,
    ) -> None:
        self.index, self.side, self.tiles = index, side, tiles
        self.kind, self.passage, self.slide = kind, passage, slide
        self.details, self.lock = details, lock
        dx, dy = STEP[side]
        self.along: Point = (abs(dy), abs(dx))
        outer = set(tiles) - {(x - dx, y - dy) for x, y in tiles}
        self.x, self.y = min(outer)
        self.width = len(outer)
        self.depth = len(tiles) // self.width
        self._reaching: dict[int, tuple[Point, ...]] = {}
        self.bit = 1 << index
        self.fit, self.mate = self.fit_facing(side), self.mate_facing(OPPOSITE[side])

    def fit_facing(self, side: Direction) -> str:
        return f"{side} {self.width} {self.passage} {self.kind}"

    def mate_facing(self, side: Direction) -> str:
        return f"{side} {self.width} {_OTHER_END[self.passage]} {self.kind}"

    @cached_property
    def openings(self) -> tuple["Doorway", ...]:
        """This doorway fixed at each position that it can slide to."""
        if not self.slide:
            return (self,)
        return tuple(
            Doorway(self.index, self.side, self._slid(by), self.kind, self.passage)
            for by in range(self.slide + 1)
        )

    def reaching(self, beyond: int) -> tuple[Point, ...]:
        """The tiles of a whole door: its own, and `beyond` more rows outside the room."""
        if beyond not in self._reaching:
            (dx, dy), (along_x, along_y) = STEP[self.side], self.along
            self._reaching[beyond] = self.tiles + tuple(
                (self.x + row * dx + lane * along_x, self.y + row * dy + lane * along_y)
                for row in range(1, beyond + 1)
                for lane in range(self.width)
            )
        return self._reaching[beyond]

    def opened(self, *, shut: bool = False) -> OpenDoor:
        """The door as its room's graph sees it. One that stays `shut` has no tiles."""
        needs = parse((self.lock and self.lock.needs) or "")
        return OpenDoor(() if shut else self.tiles, self.side, needs, needs)

    @property
    def capacity(self) -> int:
        """How many doors it can hold, with wall between them."""
        return 1 + self.slide // (self.width + 1)

    def has_lane(self, tiles: Tiles, terrain: Sequence[Terrain]) -> bool:
        """Whether walkable ground lies straight behind one of its tiles, in its room's `tiles`."""
        dx, dy = STEP[self.side]
        return any(terrain[tiles[y - dy, x - dx]].walkable for x, y in self.tiles)

    def transformed(self, transform: Transform, width: int, height: int) -> "Doorway":
        # A transform may reverse the wall, so that the last position becomes the first.
        ends = (self.tiles, self._slid(self.slide)) if self.slide else (self.tiles,)
        tiles = min(tuple(sorted(transform.point(t, width, height) for t in end)) for end in ends)
        side = transform.direction(self.side)
        same = self.kind, self.passage, self.slide, self.details, self.lock
        return Doorway(self.index, side, tiles, *same)

    def _slid(self, by: int) -> tuple[Point, ...]:
        return tuple((x + by * self.along[0], y + by * self.along[1]) for x, y in self.tiles)

    def __str__(self) -> str:
        kind = "" if self.kind == PLAIN_DOOR else f" {self.kind!r}"
        passage = "" if self.passage == "both" else f", passage {self.passage}"
        return f"{self.side}{kind} door ({self.width} wide{passage})"


class PortalDoorway(Doorway):
    """The tile of a room on which a portal ends. It is none of the room's `doors`."""

    __slots__ = ()

    def __init__(self, tile: Point) -> None:
        super().__init__(0, DIRECTIONS[0], (tile,))
        self.index, self.bit = -1, 0

    def __str__(self) -> str:
        return f"portal at {self.x, self.y}"


portal_end = cache(PortalDoorway)
"""One object for each tile, since rooms remember what lies behind each doorway."""


def drawn_doors(drawing: TextMap, faults: list[Fault], rules: Rules) -> tuple[list[Doorway], int]:
    """The usable doors that a map shows, and how many more are blocked. Adds to `faults`."""
    body, square = rules.least_height, rules.movement.square
    doors: list[Doorway] = []
    blocked = 0
    for block in openings(drawing.doors(), drawing.mask):
        x, y = block[0]
        meaning = drawing.meanings[drawing.rows[y][x]]
        side = _side(drawing, block)
        if isinstance(side, Fault):
            faults.append(side)
            continue
        kind = meaning.door or PLAIN_DOOR
        door = Doorway(
            len(doors), side, block, kind, meaning.passage, 0, meaning.details, meaning.lock
        )
        behind = drawing.meaning_at(x - STEP[side][0], y - STEP[side][1])
        is_passage = is_short(drawing.mask) and behind.door
        if not (is_passage or door.has_lane(drawing.tiles, drawing.legend.terrain)):
            problem = "is blocked: no lane through it leads to floor"
        elif STEP[side][0] and door.width < body:
            problem = f"is too low for a body {body} tiles tall"
        elif door.width < square:
            problem = f"is too narrow for a body {square} tiles wide"
        else:
            doors.append(door)
            continue
        blocked += 1
        faults.append(drawing.fault(f"the {door} {problem}", block[0], warning=True))
    return doors, blocked


def is_short(room: Mask | Tiles) -> bool:
    """Whether a room is two tiles long. Its doors stand back to back, with no floor between."""
    return int(min(room.shape)) == 2


def openings(cells: Mask, room: Mask) -> Iterator[tuple[Point, ...]]:
    """Each group of some cells that touch. In a room two tiles long, each end has its own."""
    short = [axis for axis in (0, 1) if np.count_nonzero(room.any(axis)) == 2]
    for block in blocks(cells):
        ends: dict[int, list[Point]] = {}
        for cell in block:
            ends.setdefault(cell[short[0]] if short else 0, []).append(cell)
        yield from map(tuple, ends.values())


def free_doors(drawing: TextMap, width: int, first_index: int, depth: int = 1) -> list[Doorway]:
    """A sliding doorway for each straight outer wall with `depth` rows of plain floor behind."""
    meanings = drawing.meanings.items()
    wall = drawing.mask & ~grown(drawing.doors())
    # The goal ends the game, so it may not stand in a doorway. Nor may a portal.
    kept = [char for char, meaning in meanings if meaning.holds == _GOAL_MARKER]
    kept += drawing.legend.portals
    floor = drawing.where(
        *(char for char, meaning in meanings if meaning.is_clear and char not in kept)
    )
    doors: list[Doorway] = []
    for side in DIRECTIONS:
        dx, dy = STEP[side]
        cuttable = wall & ~shifted(drawing.mask, dx, dy)
        behind = floor
        for _ in range(depth):
            behind = shifted(behind, -dx, -dy)
            cuttable &= behind
        for stretch in _stretches(cuttable, upright=bool(dx)):
            if len(stretch) >= width:
                index, slide = first_index + len(doors), len(stretch) - width
                doors.append(Doorway(index, side, tuple(stretch[:width]), slide=slide))
    return doors


_GOAL_MARKER = ("marker", "goal")


def _stretches(mask: Mask, *, upright: bool) -> Iterator[list[Point]]:
    """The unbroken lines of true cells, running down if `upright` and else to the right."""
    cells = sorted(points(mask)) if upright else points(mask)
    along = int(upright)

    def line_of(numbered: tuple[int, Point]) -> tuple[int, int]:
        """Along an unbroken line, the position and the number rise together."""
        number, cell = numbered
        return cell[1 - along], cell[along] - number

    for _, line in groupby(enumerate(cells), line_of):
        yield [cell for _, cell in line]


def _side(drawing: TextMap, block: tuple[Point, ...]) -> Direction | Fault:
    """The side that a block of door tiles faces, or why it is no door."""
    _, _, width, height = box_around(block)
    if len({drawing.rows[y][x] for x, y in block}) > 1:
        problem = "two kinds of door touch; leave wall between them"
    elif side := door_side(drawing.mask, block):
        return side
    elif len(block) != width * height:
        problem = "a door is a rectangle of door tiles"
    elif all(drawing.inner[y, x] for x, y in block):
        problem = "this door does not touch the room's outline"
    else:
        problem = "a door lies in a straight wall, with wall at both its ends"
    return drawing.fault(problem, block[0])


def door_side(room: Mask, block: Sequence[Point]) -> Direction | None:
    """The side that some tiles face, if they are a rectangle in a straight wall."""
    left, top, width, height = box_around(block)
    if len(block) != width * height:
        return None
    # The block with one tile around it, in which exactly one edge must be outside the room.
    around = np.pad(room, 1)[top : top + height + 2, left : left + width + 2]
    edges = zip(DIRECTIONS, (around[0], around[:, -1], around[-1], around[:, 0]), strict=True)
    outside = np.count_nonzero(~around)
    facing = (s for s, edge in edges if not edge[1:-1].any() and np.count_nonzero(~edge) == outside)
    return next(facing, None)
