"""What the tiles of a side-view map are to a body: what blocks, carries or harms it.

Each row of tiles is held as one integer, in which bit x stands for column x. A shift then takes
a step from every tile of a row at once. Lists of rows end in an empty one, which serves both for
the row above the map and for the row below it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from latchwork.bitsets import indexes
from latchwork.geometry import DIRECTIONS, NORTH, SOUTH, Direction, Mask, Point
from latchwork.logic.network import KeyCost
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement, parse
from latchwork.movement.drawn_locks import drawn_locks
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.side.requirement_masks import RequirementBits, RequirementMask
from latchwork.movement.terrain import OUTSIDE, Terrain

Rows = list[int]
Contact = int
"""The features that a body touches, as one bit for each."""


class Feature(NamedTuple):
    """One of these: terrain that needs something, an arrow, a door, or an event tile.

    Terrain that `is_hazard` kills a player who lacks what it needs. Other features only block.
    """

    needs: Requirement = ALWAYS
    way: Direction | None = None
    door: OpenDoor | None = None
    event_tile: Point | None = None
    is_hazard: bool = False

    def needs_for(self, step: Direction) -> Requirement:
        """What a body needs to step into contact with this."""
        if self.door:
            return self.door.forward if step is self.door.facing else self.door.back
        return self.needs if self.way in (None, step) else NEVER

    def may_block(self, step: Direction) -> bool:
        return self.needs_for(step) != ALWAYS or bool(self.door and self.door.key_cost)


class Crossing(NamedTuple):
    """What one step needs. After a step that `interrupts`, the prover has something to decide."""

    mask: RequirementMask = 0
    key_costs: tuple[KeyCost, ...] = ()
    interrupts: bool = False


FREE = Crossing()


class CollisionRows:
    """A map's tiles as rows. Something happens when one of the `event_tiles` is touched.

    If the map is part of a level, its `outlets` are the doors to the rest. A move ends as it
    touches one. Their locks are a floor or a roof like any other, but that last step is free.
    """

    def __init__(
        self,
        tiles: NDArray[np.uint8] | NDArray[np.uint16],
        terrain: Sequence[Terrain],
        doors: Sequence[OpenDoor] = (),
        event_tiles: Sequence[Point] = (),
        *,
        outlets: Sequence[OpenDoor] = (),
        wrap: bool = False,
    ) -> None:
        self.height: int = len(tiles)
        self.width: int = tiles.shape[1]
        self.columns: int = (1 << self.width) - 1
        self.wrap = wrap
        self._tiles = tiles
        self.open = self.rows_of([kind.walkable for kind in terrain])
        self.ladders = self.rows_of([k.walkable and (k.ladder or k.lift) for k in terrain])
        """Where a body can climb, and can pass as it jumps: ladders, and the tracks of lifts."""
        self.platforms = self.rows_of([k.platform and not (k.ladder or k.lift) for k in terrain])
        self.liquids = self.rows_of([kind.liquid for kind in terrain])
        strengths = sorted({kind.spring for kind in terrain if kind.spring})
        springs = {n: self.rows_of([kind.spring == n for kind in terrain]) for n in strengths}
        self.springs = {strength: rows for strength, rows in springs.items() if any(rows)}
        holding = self.rows_of([*map(_holds, terrain)])
        self.features: list[Feature] = []
        self.contacts: list[dict[Contact, int]] = [{0: row} if row else {} for row in self.open]
        """For each row, its open tiles, grouped by the features that they have."""
        standable = self.rows_of([_has_top(kind, n) for n, kind in enumerate(terrain)])
        self.hazards = self.rows_of([kind.is_hazard for kind in terrain])
        self.deadly = self.rows_of([kind.deadly or n == OUTSIDE for n, kind in enumerate(terrain)])
        self.footholds = [
            (standable[y + 1] & ~self.hazards[y + 1]) | holding[y] for y in range(self.height)
        ] + [0]
        """Where every player can stand: on the tile below, or in one that holds the body."""
        self.requirement_bits = RequirementBits()
        self._add_terrain(terrain)
        for door in (*drawn_locks(tiles, terrain), *doors):
            self._add(Feature(door=door), rows_with(door.tiles))
        self.outlet_contacts = [self._add(Feature(door=p), rows_with(p.tiles)) for p in outlets]
        self.outlets: Contact = sum(self.outlet_contacts)
        self.event_contacts = {
            tile: self._add(Feature(event_tile=tile), rows_with([tile]))
            for tile in dict.fromkeys(event_tiles)
        }
        self.events: Contact = sum(self.event_contacts.values())
        self.arrows: Contact = sum(1 << i for i, f in enumerate(self.features) if f.way)
        self.obstacles: Contact = sum(
            1 << i for i, f in enumerate(self.features) if any(map(f.may_block, DIRECTIONS))
        )
        """The features that may keep a body out."""
        self.supports: list[dict[RequirementMask, int]] = [{} for _ in self.footholds]
        """For each row, the tops of hazards, where only a player who meets a mask can stand."""
        self._add_supports(standable)
        self._crossings: dict[tuple[Contact, Direction, Contact], Crossing | None] = {}

    def slid(self, row: int, dx: int) -> int:
        """A row moved east by some columns, or west. With `wrap`, it comes in at the other side."""
        if not self.wrap:
            return row << dx if dx >= 0 else row >> -dx
        twice: int = (row & self.columns) << (dx % self.width)
        return (twice | twice >> self.width) & self.columns

    def beside(self, row: int) -> int:
        return self.slid(row, 1) | self.slid(row, -1) if self.wrap else row << 1 | row >> 1

    def widened(self, row: int, width: int) -> int:
        """The positions at which a body of some width overlaps one of these columns."""
        found = row
        for dx in range(1, width):
            found |= self.slid(row, -dx)
        return found

    def column(self, x: int) -> int:
        """The column for an x that may have passed a side of the map."""
        return x % self.width if self.wrap else x

    def covers(self, feet: Point, shape: tuple[int, int]) -> list[Point]:
        """The tiles of a body of some height and width."""
        (x, y), (height, width) = feet, shape
        return [(self.column(x + dx), y - up) for up in range(height) for dx in range(width)]

    def crossing(self, here: Contact, step: Direction, there: Contact) -> Crossing | None:
        """What a step needs from one contact to another, or None if it cannot be made."""
        if not (here | there) & ~self.outlets:
            return FREE
        if (here, step, there) not in self._crossings:
            self._crossings[here, step, there] = self._crossing(here, step, there)
        return self._crossings[here, step, there]

    def change(self, here: Contact, there: Contact) -> Crossing | None:
        """What a change of body needs. A body that grows touches things as if it stepped up."""
        return self.crossing(0, NORTH, there & ~here)

    def survival_mask(self, contact: Contact) -> RequirementMask:
        """What is needed to be among these features: neither killed, nor shut in firm terrain."""
        features = (self.features[i] for i in indexes(contact))
        return sum({self.requirement_bits.mask(f.needs) for f in features})

    def on_solid_ground(self, y: int) -> int:
        """The tiles of a row that lie on solid ground: a body must stand there to touch them."""
        return self.footholds[y] & ~self.open[y + 1]

    def touched(self, contact: Contact) -> list[Point]:
        """The event tiles in a contact."""
        features = (self.features[i] for i in indexes(contact & self.events))
        return [feature.event_tile for feature in features if feature.event_tile]

    def _crossing(self, here: Contact, step: Direction, there: Contact) -> Crossing | None:
        # An arrow also controls the step that leaves it.
        involved = (there & ~here & ~self.outlets) | (here & self.arrows)
        features = [self.features[i] for i in indexes(involved)]
        mask = 0
        for needs in (feature.needs_for(step) for feature in features):
            if needs == NEVER:
                return None
            mask |= self.requirement_bits.mask(needs)
        key_costs = tuple(f.door.key_cost for f in features if f.door and f.door.key_cost)
        return Crossing(mask, key_costs, bool(key_costs or there & self.events))

    def _add_terrain(self, terrain: Sequence[Terrain]) -> None:
        present = np.bincount(self._tiles.ravel(), minlength=len(terrain))
        kinds: dict[Feature, list[int]] = {}
        for number, kind in enumerate(terrain):
            gated = Feature(needs=parse(kind.needs or ""), is_hazard=kind.is_hazard)
            for feature in (gated, Feature(way=kind.way)):
                if present[number] and kind.walkable and (feature.way or feature.needs != ALWAYS):
                    kinds.setdefault(feature, []).append(number)
        for feature, numbers in kinds.items():
            rows = self.rows_of([number in numbers for number in range(len(terrain))])
            self._add(feature, {y: row for y, row in enumerate(rows) if row})

    def _add(self, feature: Feature, rows: dict[int, int]) -> Contact:
        contact = 1 << len(self.features)
        self.features.append(feature)
        # A body stands on top of anything that might not let it down through.
        carries = feature.may_block(SOUTH) and not (feature.is_hazard or feature.way)
        for y, row in rows.items():
            self.contacts[y] = overlaid(self.contacts[y], {0: ~row, contact: row})
            if carries and y:
                self.footholds[y - 1] |= row & self.open[y] & ~rows.get(y - 1, 0)
        return contact

    def _add_supports(self, standable: Rows) -> None:
        for y in range(self.height - 1):
            if tops := standable[y + 1] & self.hazards[y + 1] & ~self.footholds[y]:
                supports = self.supports[y]
                for contact, row in self.contacts[y + 1].items():
                    if row & tops:
                        mask = self.survival_mask(contact)
                        supports[mask] = supports.get(mask, 0) | (row & tops)

    def rows_of(self, chosen: Sequence[bool]) -> Rows:
        if not any(chosen):
            return [0] * (self.height + 1)
        mask: Mask = np.array(chosen)[self._tiles]
        packed = np.packbits(mask, axis=1, bitorder="little")
        data, size = packed.tobytes(), packed.shape[1]
        return [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data) + 1, size)]


def _holds(kind: Terrain) -> bool:
    return kind.walkable and bool(kind.ladder or kind.liquid or kind.spring)


def _has_top(kind: Terrain, number: int) -> bool:
    is_built = kind.solid or kind.platform or kind.ladder or kind.lift
    has_top = is_built or kind.way not in (None, SOUTH)
    return has_top and not kind.deadly and number != OUTSIDE


def overlaid(first: dict[Contact, int], second: dict[Contact, int]) -> dict[Contact, int]:
    """The columns that are in both, grouped by the features that they have in either."""
    both: dict[Contact, int] = {}
    for contact, row in first.items():
        for other, other_row in second.items():
            if shared := row & other_row:
                both[contact | other] = both.get(contact | other, 0) | shared
    return both


def rows_with(tiles: Sequence[Point]) -> dict[int, int]:
    """Some tiles as rows, by y."""
    rows: dict[int, int] = {}
    for x, y in tiles:
        rows[y] = rows.get(y, 0) | 1 << x
    return rows
