"""A room of a growing level, and what it belongs to."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from latchwork.kit import Doorway
from latchwork.layouts.arrangement import Placed
from latchwork.layouts.grow.areas import GrowingArea
from latchwork.layouts.grow.entries import RoomEntry
from latchwork.placement.spatial_index import Occupied, floor_at, within_floor


class GrowingPath(Struct, eq=False):
    """A special path as it grows: it has `size` rooms, and stops at `target`."""

    name: str
    role: str
    target: int
    size: int = 0


class GrownRoom(Struct, eq=False, gc=False):
    """A room of the growing level, joined by its `entrance` to the doorway `via` of its parent.

    `used` has a bit for each exit that is opened, and `blocked` for each that faces another room.
    `reserved` are dead ends that hold space on its required exits, and `displaced` are those of
    its parent that it made needless. After a replacement, `new_doors` has the doorway that stands
    for each of the old room's. No loop may bring it nearer the start than `least_depth`.
    The first room of a lower floor is reached by stairs, so its `via` is `ANY_TILE`.
    """

    entry: RoomEntry
    x: int
    y: int
    role: str
    depth: int
    parent: int
    via: Doorway
    entrance: Doorway
    space: Occupied
    position: tuple[int, int]
    path: GrowingPath | None = None
    area: GrowingArea | None = None
    least_depth: int = 0
    number: int = 0
    used: int = 0
    blocked: int = 0
    reserved: "dict[Doorway, GrownRoom] | None" = None
    displaced: "Sequence[GrownRoom]" = ()
    new_doors: dict[Doorway, Doorway] | None = None

    def placed(self) -> Placed:
        path = self.path.name if self.path else None
        area = self.area.name if self.area else None
        place, floor = (self.entry.variant, within_floor(self.x), self.y), floor_at(self.x)
        return Placed(*place, self.role, self.depth, path, None, None, area, None, floor)


class Meeting(NamedTuple):
    """Two exits that face each other, each fixed at one of its openings."""

    a: GrownRoom
    door_a: Doorway
    b: GrownRoom
    door_b: Doorway
