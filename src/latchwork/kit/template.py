"""A room, read and checked once, with its variants."""

import sys
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from latchwork.errors import Fault
from latchwork.geometry import Bitboard, Transform, transforms
from latchwork.kit.doors import Doorway, drawn_doors, free_doors
from latchwork.kit.drawing import TextMap
from latchwork.kit.guarded import doors_in_front
from latchwork.kit.legend import UNKNOWN, Legend
from latchwork.kit.room import ORDINARY, Room
from latchwork.kit.routes import Held, Routes
from latchwork.kit.side_doors import floor_level_doors
from latchwork.kit.variant import Variant, chance_is_harmless
from latchwork.movement.terrain import USUAL_HEIGHT, Movement

UNLIMITED = sys.maxsize


class Rules(NamedTuple):
    """What holds for every room of a kit. `blocks` abut with no walls or doors between them."""

    legend: Legend
    movement: Movement
    shared: bool = True
    blocks: bool = False

    @property
    def least_height(self) -> int:
        """How tall a door in a wall must be to let any of the player's bodies through."""
        if self.movement.view != "side":
            return 1
        heights = [body.height for body in self.movement.with_items.values() if body.height]
        return min([self.movement.height or USUAL_HEIGHT, *heights])


class Template:
    """A room that layouts can use. Its `faults` are those that it has whatever the other rooms."""

    def __init__(self, room: Room, drawing: TextMap, rules: Rules, board: Bitboard) -> None:
        self.name = drawing.room or ""
        self.drawing, self.rules, self.board = drawing, rules, board
        self.role = room.role or ORDINARY
        self.tags = room.tags or ()
        self.weight = 0.0 if room.max == 0 else 1.0 if room.weight is None else room.weight
        self.min = room.min or 0
        self.max = UNLIMITED if room.max is None else room.max
        self.min_depth, self.max_depth = room.depth or (0, UNLIMITED)
        self.apart = room.apart or 1
        self.has_depth = self.min_depth > 0 or self.max_depth < UNLIMITED
        self.is_limited = self.min > 0 or self.max < UNLIMITED or self.apart > 1
        """Whether one use of it has a bearing on the others."""
        self.required = room.doors == "required"
        self.anywhere = room.doors == "anywhere"
        self.transforms = transforms(turn=bool(room.turn), mirror=bool(room.mirror))
        self.features = drawing.features()
        self.faults: list[Fault] = list(drawing.unknown_characters())
        self.doors: list[Doorway] = []
        """The usable doorways of the room as drawn."""
        self.blocked_doors = 0
        if not rules.blocks:
            self._check_outline()
            self.doors, self.blocked_doors = drawn_doors(drawing, self.faults, rules.least_height)
            if self.anywhere:
                self.doors += doors_in_front(drawing, rules.movement, self.doors, self._cut(room))
        self._check_ranges()
        self._routes: dict[Held, Routes] = {}

    @cached_property
    def drawn(self) -> Variant:
        """The variant that is neither mirrored nor turned."""
        return Variant(self, Transform())

    @cached_property
    def variants(self) -> tuple[Variant, ...]:
        """A variant for each transform that makes the room look different."""
        distinct: dict[object, Variant] = {}
        for variant in (self.drawn, *(Variant(self, t) for t in self.transforms[1:])):
            doors = frozenset((door.tiles, door.fit) for door in variant.doors)
            spots = frozenset(variant.markers + variant.fixtures)
            # A random tile might be an arrow, which the tiles do not show yet.
            turned = self.rules.legend.turned(variant.transform)
            chances = frozenset(
                (tile, meaning, tuple(turned[option.terrain] for option in meaning.options))
                for tile, meaning in variant.random_tiles
            )
            look = variant.width, variant.tiles.tobytes(), doors, spots, chances
            distinct.setdefault(variant.transform if self.drawing.source.has_art else look, variant)
        return tuple(distinct.values())

    @cached_property
    def chance_is_harmless(self) -> bool:
        """Whether the random tiles, however they fall, leave the ways through the room the same."""
        return chance_is_harmless(self.drawn)

    def routes(self, held: Held = ()) -> Routes:
        """Where a player who holds these items can go in the room as drawn."""
        routes = self._routes.get(held)
        if routes is None:
            routes = self._routes[held] = Routes(self.drawn, held)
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

    def _cut(self, room: Room) -> list[Doorway]:
        """The doorways that could be cut where none is drawn."""
        drawing, movement, first = self.drawing, self.rules.movement, len(self.doors)
        if movement.view != "side":
            return free_doors(drawing, room.door_width or 1, first)
        tall = room.door_width or movement.height or USUAL_HEIGHT
        if tall >= (body := self.rules.least_height):
            return floor_level_doors(drawing, tall, first)
        if self.doors:  # A room with no door at all is reported as never used.
            problem = f"door_width = {tall} is too low for a body {body} tiles tall"
            self.faults.append(drawing.fault(problem))
        return []

    def _check_outline(self) -> None:
        drawing, terrain = self.drawing, self.rules.legend.terrain
        open_chars = [
            char
            for char, meaning in drawing.meanings.items()
            if meaning is not UNKNOWN and not terrain[meaning.terrain].solid
        ]
        remedy = "draw a door with '+'"
        if drawing.source.has_art:
            remedy = 'mark it as a door, or set mapping.gaps = "doors"'
        self.faults += drawing.faults(
            f"floor is open to the outside; close it with wall, or {remedy}",
            drawing.where(*open_chars) & ~drawing.inner,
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


def depth_bands(templates: Iterable[Template]) -> list[int]:
    """The depths at which the rooms on offer change, from 0 up."""
    limits = {depth for t in templates for depth in (t.min_depth, t.max_depth + 1)}
    return sorted((limits | {0}) - {UNLIMITED + 1})
