"""A room, read and checked once, and the variants of it that layouts place."""

import sys
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from latchwork.errors import Fault
from latchwork.geometry import Bitboard, Mask, Point, Transform, transforms
from latchwork.kit.assumed_roll import assume_chunks
from latchwork.kit.details import NO_DETAILS, Details
from latchwork.kit.doors import Doorway, drawn_doors, free_doors, is_short
from latchwork.kit.drawing import TextMap
from latchwork.kit.footprint import Footprint
from latchwork.kit.guarded_doors import doors_in_front
from latchwork.kit.held import Held
from latchwork.kit.legend import UNKNOWN, Meaning
from latchwork.kit.outline import outline_of
from latchwork.kit.own_tiles import OwnTiles
from latchwork.kit.patches import Patch, Roll, most_marked, most_open, roll_of, tiles_of
from latchwork.kit.room import ORDINARY, Room
from latchwork.kit.room_graph.contents import (
    RoomContents,
    RoomFeature,
    rolls_share_regions,
    spots_by_kind,
)
from latchwork.kit.room_graph.merged_regions import MergedRegions
from latchwork.kit.room_graph.portal_tiles import PortalTiles
from latchwork.kit.room_graph.routes import Routes
from latchwork.kit.rules import Rules
from latchwork.kit.side_doors import floor_level_doors
from latchwork.movement.terrain import USUAL_HEIGHT
from latchwork.tables.user_data import data_text

UNLIMITED = sys.maxsize
_ROLES_ON_ROUTE = (ORDINARY, "start", "goal", "corridor")
"""The roles of the rooms that a layout uses for the way from the start to the goal."""
_CACHED_TILES = 32_768
"""How many tiles are kept, over all the rolls of one variant's random tiles."""
_CACHED_CHUNK_ROLLS = 8
"""Rooms with chunks have too many rolls for most to come again."""


class Template:
    """A room that layouts can use. Its `faults` are those that do not depend on other rooms."""

    def __init__(
        self, room: Room, drawing: TextMap, patches: Sequence[Patch], rules: Rules, board: Bitboard
    ) -> None:
        self.name = drawing.room or ""
        self.drawing, self.rules, self.board = drawing, rules, board
        self.role = room.role or ORDINARY
        self.tags = room.tags or ()
        self.details = Details(data_text(room.data))
        weight = 1.0 if room.weight is None else room.weight
        self.weight = 0.0 if room.max == 0 else weight
        self.min = room.min or 0
        self.max = UNLIMITED if room.max is None else room.max
        self.min_depth, self.max_depth = room.depth or (0, UNLIMITED)
        self.apart = room.apart or 1
        self.has_depth = self.min_depth > 0 or self.max_depth < UNLIMITED
        self.is_limited = self.min > 0 or self.max < UNLIMITED or self.apart > 1
        """Whether one use of it limits where or how often else it is used."""
        self.required = room.doors == "required" or (is_short(drawing.mask) and not rules.blocks)
        self.anywhere = room.doors == "anywhere"
        self.transforms = transforms(turn=bool(room.turn), mirror=bool(room.mirror))
        self.faults: list[Fault] = list(drawing.unknown_characters())
        self.doors: list[Doorway] = []
        """The usable doorways of the room as drawn."""
        self.patches = patches
        """Its random tiles and the places of its chunks."""
        self.has_chunks = any(patch.pieces.name for patch in patches)
        self.assumed = [roll_of([patch], most_open) for patch in patches]
        """For each patch, the roll whose terrain layouts count on."""
        if self.has_chunks:
            self.assumed = assume_chunks(drawing, rules, patches, lambda: self._any_doors(room))
        self.features = drawing.features()
        self.blocked_doors = 0
        if not rules.blocks:
            self._check_outline()
            self.doors, self.blocked_doors = drawn_doors(drawing, self.faults, rules)
            if self.anywhere:
                cut = self._cut(room, self.faults)
                self.doors += doors_in_front(drawing, rules, self.doors, cut)
        self._check_ranges()
        self.faults += drawing.portal_faults()
        self._routes: dict[Held, Routes] = {}

    @cached_property
    def drawn(self) -> "Variant":
        """The variant that is neither mirrored nor turned."""
        return Variant(self, Transform())

    @cached_property
    def variants(self) -> tuple["Variant", ...]:
        """A variant for each transform that makes the room look different."""
        every = (self.drawn, *(Variant(self, transform) for transform in self.transforms[1:]))
        if self.drawing.source.has_art or self.has_chunks:
            return every
        distinct: dict[object, Variant] = {}
        for variant in every:
            distinct.setdefault(variant.look(), variant)
        return tuple(distinct.values())

    @cached_property
    def rolls_share_regions(self) -> bool:
        """Whether every roll of the random tiles leaves the routes through the room the same."""
        return rolls_share_regions(self.drawn)

    @cached_property
    def most_marked(self) -> dict[str, list[Point]]:
        """For each marker, its tiles in the roll that has the most."""
        return most_marked(self.features, self.patches)

    def routes(self, held: Held = ()) -> Routes:
        """Where a player who holds these items can go in the room as drawn."""
        routes = self._routes.get(held)
        if routes is None:
            routes = self._routes[held] = Routes(
                self.drawn,
                held,
                optional_hatches=0 if self.required else self.drawn.hatches,
                is_off_route=self.role not in _ROLES_ON_ROUTE,
            )
        return routes

    @cached_property
    def most_doors(self) -> int:
        return sum(door.capacity for door in self.doors)

    @cached_property
    def area(self) -> int:
        """The tiles that it takes, less the walls that it may share to its right and below."""
        mask = self.drawing.mask
        if self.rules.shared:
            mask = mask[1:, 1:] & mask[:-1, 1:] & mask[1:, :-1] & mask[:-1, :-1]
        return int(mask.sum())

    def suits_depth(self, depth: int) -> bool:
        return self.min_depth <= depth <= self.max_depth

    def _any_doors(self, room: Room) -> list[Doorway]:
        if self.rules.blocks:
            return []
        drawn, _ = drawn_doors(self.drawing, [], self.rules)
        return drawn + self._cut(room, []) if self.anywhere else drawn

    def _cut(self, room: Room, faults: list[Fault]) -> list[Doorway]:
        """The doorways that could be cut where none is drawn."""
        drawing, movement, first = self.drawing, self.rules.movement, len(self.doors)
        if movement.view != "side":
            size, body = room.door_width or movement.square, movement.square
            if size >= body:
                return free_doors(drawing, size, first, body)
            problem = f"door_width = {size} is too narrow for a body {body} tiles wide"
        else:
            size, body = room.door_width or movement.height or USUAL_HEIGHT, self.rules.least_height
            if size >= body:
                return floor_level_doors(drawing, size, first)
            problem = f"door_width = {size} is too low for a body {body} tiles tall"
        if self.doors:  # A room with no door at all is reported as never used.
            faults.append(drawing.fault(problem))
        return []

    def _check_outline(self) -> None:
        drawing, terrain = self.drawing, self.rules.legend.terrain
        open_chars = [
            char
            for char, meaning in drawing.meanings.items()
            if meaning is not UNKNOWN and not terrain[meaning.terrain].solid
        ]
        problem = "a chunk lies inside its room; draw wall or a door on the outline"
        self.faults += drawing.faults(problem, drawing.chunked & ~drawing.inner)[:1]
        remedy = "draw a door with '+'"
        if drawing.source.has_art:
            remedy = 'mark it as a door, or set mapping.gaps = "doors"'
        self.faults += drawing.faults(
            f"floor is open to the outside; close it with wall, or {remedy}",
            drawing.where(*open_chars) & ~drawing.inner & ~drawing.chunked,
        )

    def _check_ranges(self) -> None:
        if self.min > self.max:
            self.faults.append(self.drawing.fault(f"`min` is {self.min}, but `max` is {self.max}"))
        elif self.min and not self.weight:
            self.faults.append(
                self.drawing.fault(f"`min` is {self.min}, but weight = 0 turns it off")
            )
        if self.min_depth > self.max_depth:
            self.faults.append(self.drawing.fault("`depth` is [least, most], in that order"))

    def __repr__(self) -> str:
        return f"<Template {self.name}>"


class Variant(RoomContents):
    """A template after it has been mirrored and turned. Some of its spots have `details`.

    Once its patches are settled, it has their `roll`, and still knows its `unrolled` self.
    """

    __slots__ = (
        "details", "footprint", "mask", "mirror", "roll", "template", "transform", "turn",
        "unrolled",
    )  # fmt: skip
    _FIELDS = RoomContents._FIELDS + __slots__

    def __init__(self, template: Template, transform: Transform) -> None:
        drawing, rules = template.drawing, template.rules
        self.template, self.transform = template, transform
        self.mirror, self.turn = transform
        self.roll: Roll = ()
        self.unrolled = self
        mask, inner = transform.grid(drawing.mask), transform.grid(drawing.inner)
        self.footprint = Footprint(mask, inner, template.board, shared=rules.shared)
        self.mask: Mask | None = None if self.footprint.boxy else mask
        features = [(self.locate(tile), meaning) for tile, meaning in template.features]
        self.details = self._details(features) if rules.legend.has_details else {}
        super().__init__(
            transform.grid(rules.legend.turned(transform)[drawing.tiles]),
            rules,
            [door.transformed(transform, drawing.width, drawing.height) for door in template.doors],
            features,
        )

    @cached_property
    def outline(self) -> tuple[Point, ...]:
        """The corners of its tiles. Every roll of its random tiles shares them."""
        return outline_of(self.transform.grid(self.template.drawing.mask))

    def look(self) -> object:
        """A value that is equal for two variants only if a player cannot tell them apart."""
        doors = frozenset((door.tiles, door.fit, door.details, door.lock) for door in self.doors)
        spots = frozenset(
            [*self.markers, *self.fixtures, *self.portal_spots, *self.details.items()]
        )
        turned = self.rules.legend.turned(self.transform)

        def options(meaning: Meaning) -> tuple[object, ...]:
            """A random tile might be an arrow or face some way, which the tiles do not show yet."""
            return tuple(
                (turned[o.terrain], o.details.transformed(self.transform)) for o in meaning.options
            )

        random_tiles = frozenset((tile, each, options(each)) for tile, each in self.random_tiles)
        return self.width, self.tiles.tobytes(), doors, spots, random_tiles

    def _details(self, features: Iterable[RoomFeature]) -> dict[Point, Details]:
        return {
            tile: meaning.details.transformed(self.transform)
            for tile, meaning in features
            if meaning.details != NO_DETAILS
        }

    def locate(self, tile: Point) -> Point:
        """Where a tile of the room as drawn lies in this variant."""
        drawing = self.template.drawing
        return self.transform.point(tile, drawing.width, drawing.height)

    @cached_property
    def own_tiles(self) -> OwnTiles:
        if self.rules.blocks:
            return self._own_tiles_within(0, None)
        drawing = self.template.drawing
        mask = self.transform.grid(drawing.inner & ~drawing.doors())[1:-1, 1:-1]
        bits = int.from_bytes(np.where(mask, 0xFF, 0).astype(np.uint8).tobytes())
        return self._own_tiles_within(1, None if mask.all() else bits)

    def merged_regions(self, goal: Point | None = None) -> MergedRegions:
        """The room as the planner sees it, with the level's goal on a tile or else without it."""
        if (found := self._merged_regions.get(goal)) is None:
            found = self._merged_regions[goal] = MergedRegions(self, goal)
        return found

    @cached_property
    def portal_tiles(self) -> PortalTiles:
        return PortalTiles(self, self.merged_regions())

    def settled(self, roll: Roll) -> "Variant":
        """This variant after its template's patches have become these pieces."""
        if not (result := self._rolls.get(roll)):
            result = self._settled(roll)
            kept = len(self._rolls)
            if kept * self.tiles.size < _CACHED_TILES and (
                kept < _CACHED_CHUNK_ROLLS or not self.template.has_chunks
            ):
                self._rolls[roll] = result
        return result

    def _settled(self, roll: Roll) -> "Variant":
        turned, places = self.rules.legend.turned(self.transform), self._patch_tiles
        chosen = [(places[tile], meaning) for tile, meaning in tiles_of(roll)]
        result = self._copy()
        result.tiles, result.random_tiles, result.roll = self.tiles.copy(), (), roll
        for (x, y), choice in chosen:
            result.tiles[y, x] = turned[choice.terrain]
        markers, fixtures, portal_spots = spots_by_kind(chosen)
        result.markers += markers
        result.fixtures += fixtures
        result.portal_spots += portal_spots
        if self.rules.legend.has_details:
            result.details = self.details | self._details(chosen)
        if self.mask is not None:
            result.outline = self.outline
        result.own_tiles = result._own_tiles_within(self.own_tiles.edge, self.own_tiles.mask)
        if self.template.rolls_share_regions:
            result.region_map = self.region_map
        return result

    def _own_tiles_within(self, edge: int, mask: int | None) -> OwnTiles:
        area = self.tiles[edge : self.height - edge, edge : self.width - edge]
        floor = np.count_nonzero(self.rules.legend.is_walkable.take(self.tiles))
        return OwnTiles(edge, mask, area.tobytes(), int(floor))

    @cached_property
    def _patch_tiles(self) -> dict[Point, Point]:
        """Where each tile of the template's patches lies in this variant."""
        tiles = (tile for roll in self.template.assumed for tile, _ in tiles_of(roll))
        return {tile: self.locate(tile) for tile in tiles}

    @cached_property
    def known_ways(self) -> dict[object, Any]:
        """What the step that settles chunks has found out about the rolls of this variant."""
        return {}

    @cached_property
    def _rolls(self) -> dict[Roll, "Variant"]:
        return {}

    @cached_property
    def _merged_regions(self) -> dict[Point | None, MergedRegions]:
        return {}

    def __repr__(self) -> str:
        return f"<Variant of {self.template.name}, {self.transform}>"


def room_names(templates: Iterable[Template]) -> list[str]:
    return sorted(template.name for template in templates)


def depth_bands(templates: Iterable[Template]) -> list[int]:
    """The depths at which the rooms that are allowed change, from 0 up."""
    limits = {depth for t in templates for depth in (t.min_depth, t.max_depth + 1)}
    return sorted((limits | {0}) - {UNLIMITED + 1})
