"""The recipe's `[grow]`."""

from math import isqrt
from typing import Annotated

from msgspec import Meta, Struct

from latchwork.kit import Variant
from latchwork.layouts.floors import FloorKeys
from latchwork.layouts.layout import RoomCount
from latchwork.placement.spatial_index import Bounds
from latchwork.planning.structure import SpecialRooms
from latchwork.tables import Name, Share


class SpecialPath(Struct, frozen=True, kw_only=True):
    """An optional branch made of the rooms of one `role`, begun once `after` rooms stand.

    `size` is its least and most rooms, and `name` is its role unless given.
    """

    role: Name
    after: RoomCount = 1
    size: tuple[RoomCount, RoomCount] | None = None
    name: Name | None = None

    def size_within(self, core_rooms: int, paths: int) -> tuple[int, int]:
        """By default a path is more than a room or two, and much less than the level."""
        if self.size:
            return self.size
        least = max(1, min(3, (core_rooms - self.after) // paths, core_rooms // (2 * paths)))
        return least, max(least, min(core_rooms // max(5, 2 * paths), 2 * isqrt(core_rooms)))


class Grow(FloorKeys, Struct, frozen=True, kw_only=True):
    """Grow a tree of rooms from the start, then add the goal and cap the exits with loot."""

    core_rooms: Annotated[
        RoomCount, Meta(description="Grown rooms, the start among them; goal and loot come on top.")
    ] = 20
    compactness: Annotated[
        Share, Meta(description="How strongly growth favours rooms near the start.")
    ] = 0.5
    paths: Annotated[
        tuple[SpecialPath, ...], Meta(max_length=1000, description="Optional special branches.")
    ] = ()
    special: SpecialRooms = {}
    loot_share: Annotated[
        Share, Meta(description="The share of the exits left open that get a loot room.")
    ] = 1.0
    loop_chance: Annotated[
        Share, Meta(description="The chance of joining two doors that happen to meet.")
    ] = 0.0
    bounds: Annotated[
        Bounds | None, Meta(description="The most tiles that the level may be wide and high.")
    ] = None

    def roles(self) -> tuple[str, ...]:
        return ("start", "goal", "loot", *(path.role for path in self.paths), *self.special)

    def has_space_for(self, variant: Variant) -> bool:
        """Whether a room is, by itself, within the bounds."""
        bounds = self.bounds
        return bounds is None or (variant.width <= bounds[0] and variant.height <= bounds[1])
