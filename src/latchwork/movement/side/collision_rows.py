"""What the tiles of a side-view map are to a body: what blocks it, bears it and asks of it.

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
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.side.requirement_masks import RequirementBits, RequirementMask
from latchwork.movement.terrain import OUTSIDE, Terrain

Rows = list[int]
Contact = int
"""The features that a body touches, as one bit for each."""


class Feature(NamedTuple):
    """One of these: terrain that needs something, an arrow, a door, or a stop.

    Terrain that `is_hazard` kills those who lack what it needs. All else only keeps them out.
    """

    needs: Requirement = ALWAYS
    way: Direction | None = None
    gate: OpenDoor | None = None
    stop: Point | None = None
    is_hazard: bool = False

    def asks(self, step: Direction) -> Requirement:
        """What a body needs that comes into touch with this by a step."""
        if self.gate:
            return self.gate.forward if step is self.gate.facing else self.gate.back
        return self.needs if self.way in (None, step) else NEVER

    def may_bar(self, step: Direction) -> bool:
        return self.asks(step) != ALWAYS or bool(self.gate and self.gate.key_cost)


class Crossing(NamedTuple):
    """What one step takes. After a step that `halts`, the prover has something to decide."""

    price: RequirementMask = 0
    key_costs: tuple[KeyCost, ...] = ()
    halts: bool = False


FREE = Crossing()


class CollisionRows:
    """A map's tiles as rows. `stops` are the tiles on which something happens when touched."""

    def __init__(
        self,
        tiles: NDArray[np.uint8] | NDArray[np.uint16],
        terrain: Sequence[Terrain],
        gates: Sequence[OpenDoor] = (),
        stops: Sequence[Point] = (),
    ) -> None:
        self.height, self.width = tiles.shape
        self._tiles = tiles
        self.open = self._rows_of([kind.walkable for kind in terrain])
        self.ladders = self._rows_of([kind.walkable and kind.ladder for kind in terrain])
        self.platforms = self._rows_of([kind.platform and not kind.ladder for kind in terrain])
        self.features: list[Feature] = []
        self.contacts: list[dict[Contact, int]] = [{0: row} if row else {} for row in self.open]
        """For each row, its open tiles, sorted by the features that they have."""
        bearing = self._rows_of([_bears(kind, number) for number, kind in enumerate(terrain)])
        self.hazards = self._rows_of([kind.is_hazard for kind in terrain])
        self.deadly = self._rows_of([kind.deadly or n == OUTSIDE for n, kind in enumerate(terrain)])
        self.footholds = [
            bearing[y + 1] & ~self.hazards[y + 1] | self.ladders[y] for y in range(self.height)
        ] + [0]
        """Where anybody's feet are borne, by the tile below or by a ladder."""
        self.requirement_bits = RequirementBits()
        self._add_terrain(terrain)
        for gate in gates:
            self._add(Feature(gate=gate), rows_with(gate.tiles))
        self.stop_contacts = {
            tile: self._add(Feature(stop=tile), rows_with([tile])) for tile in dict.fromkeys(stops)
        }
        self.stops: Contact = sum(self.stop_contacts.values())
        self.arrows: Contact = sum(1 << i for i, f in enumerate(self.features) if f.way)
        self.bars: Contact = sum(
            1 << i for i, f in enumerate(self.features) if any(map(f.may_bar, DIRECTIONS))
        )
        """The features that may keep a body out."""
        self.supports: list[dict[RequirementMask, int]] = [{} for _ in self.footholds]
        """For each row, where only those who meet a price are borne: on a hazard's top."""
        self._add_supports(bearing)
        self._crossings: dict[tuple[Contact, Direction, Contact], Crossing | None] = {}

    def crossing(self, here: Contact, step: Direction, there: Contact) -> Crossing | None:
        """What a step takes from one contact to another, or None if it cannot be made."""
        if not here | there:
            return FREE
        if (here, step, there) not in self._crossings:
            self._crossings[here, step, there] = self._crossing(here, step, there)
        return self._crossings[here, step, there]

    def change(self, here: Contact, there: Contact) -> Crossing | None:
        """What a change of body takes. A body that grows touches things as if it stepped up."""
        return self.crossing(0, NORTH, there & ~here)

    def support(self, y: int, row: int) -> RequirementMask | None:
        """What it takes to stand on some tiles of one ledge, or None if nobody can."""
        if row & self.footholds[y]:
            return 0
        return next((price for price, tops in self.supports[y].items() if row & tops), None)

    def survival(self, contact: Contact) -> RequirementMask:
        """What it takes to stay alive while touching these features."""
        features = (self.features[i] for i in indexes(contact))
        return sum({self.requirement_bits.price(f.needs) for f in features if f.is_hazard})

    def is_on_rock(self, x: int, y: int) -> bool:
        """Whether a tile lies on solid ground, so that a body must stand there to touch it."""
        return bool((self.footholds[y] & ~self.open[y + 1]) >> x & 1)

    def touched(self, contact: Contact) -> list[Point]:
        """The stops in a contact."""
        return [stop for i in indexes(contact & self.stops) if (stop := self.features[i].stop)]

    def _crossing(self, here: Contact, step: Direction, there: Contact) -> Crossing | None:
        asking = [self.features[i] for i in indexes(there & ~here | here & self.arrows)]
        price = 0
        for needs in (feature.asks(step) for feature in asking):
            if needs == NEVER:
                return None
            price |= self.requirement_bits.price(needs)
        key_costs = tuple(f.gate.key_cost for f in asking if f.gate and f.gate.key_cost)
        return Crossing(price, key_costs, bool(key_costs or there & self.stops))

    def _add_terrain(self, terrain: Sequence[Terrain]) -> None:
        present = np.bincount(self._tiles.ravel(), minlength=len(terrain))
        kinds: dict[Feature, list[int]] = {}
        for number, kind in enumerate(terrain):
            gated = Feature(needs=parse(kind.needs or ""), is_hazard=kind.is_hazard)
            for feature in (gated, Feature(way=kind.way)):
                if present[number] and kind.walkable and (feature.way or feature.needs != ALWAYS):
                    kinds.setdefault(feature, []).append(number)
        for feature, numbers in kinds.items():
            rows = self._rows_of([number in numbers for number in range(len(terrain))])
            self._add(feature, {y: row for y, row in enumerate(rows) if row})

    def _add(self, feature: Feature, rows: dict[int, int]) -> Contact:
        contact = 1 << len(self.features)
        self.features.append(feature)
        # What might not let a body down through it is a lid, which bears the body.
        is_lid = feature.may_bar(SOUTH) and not (feature.is_hazard or feature.way)
        for y, row in rows.items():
            self.contacts[y] = overlaid(self.contacts[y], {0: ~row, contact: row})
            if is_lid and y:
                self.footholds[y - 1] |= row & self.open[y] & ~rows.get(y - 1, 0)
        return contact

    def _add_supports(self, bearing: Rows) -> None:
        for y in range(self.height - 1):
            if tops := bearing[y + 1] & self.hazards[y + 1] & ~self.footholds[y]:
                supports = self.supports[y]
                for contact, row in self.contacts[y + 1].items():
                    if row & tops:
                        price = self.survival(contact)
                        supports[price] = supports.get(price, 0) | row & tops

    def _rows_of(self, chosen: Sequence[bool]) -> Rows:
        if not any(chosen):
            return [0] * (self.height + 1)
        mask: Mask = np.array(chosen)[self._tiles]
        packed = np.packbits(mask, axis=1, bitorder="little")
        data, size = packed.tobytes(), packed.shape[1]
        return [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data) + 1, size)]


def _bears(kind: Terrain, number: int) -> bool:
    has_top = kind.solid or kind.platform or kind.ladder or kind.way not in (None, SOUTH)
    return has_top and not kind.deadly and number != OUTSIDE


def overlaid(first: dict[Contact, int], second: dict[Contact, int]) -> dict[Contact, int]:
    """The columns that are in both, sorted by all that either has them touch."""
    both: dict[Contact, int] = {}
    for contact, row in first.items():
        for other, other_row in second.items():
            if shared := row & other_row:
                both[contact | other] = both.get(contact | other, 0) | shared
    return both


def rows_with(tiles: Sequence[Point]) -> dict[int, int]:
    rows: dict[int, int] = {}
    for x, y in tiles:
        rows[y] = rows.get(y, 0) | 1 << x
    return rows
