"""Where in a room the end of a portal may lie."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from latchwork.geometry import STEP, Point
from latchwork.kit.doors import Doorway
from latchwork.kit.room_graph.contents import RoomContents
from latchwork.kit.room_graph.merged_regions import MergedRegions
from latchwork.movement.top_body import square

RING = ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0))
"""The steps to the tiles around one, in walking order."""


class PortalTiles:
    """The `free` floor of the room's main region: the one that has the most doorways."""

    def __init__(self, room: RoomContents, regions: MergedRegions) -> None:
        self._room, self._regions = room, regions
        doors = Counter(regions.door_places[door] for door in room.doors)
        floor = regions.floor
        self._region = max(floor, key=lambda each: (doors[each], len(floor[each])), default=-1)
        self._random = {tile for tile, _ in room.random_tiles}
        self._sure = {*floor.get(self._region, ()), *regions.item_markers.get(self._region, ())}
        self._sure -= self._random
        taken = {(spot.x, spot.y) for spot in room.markers} | self._random
        taken.update(mouths(door for door in room.doors if not door.slide))
        self._body = room.rules.movement.square
        own = (tile for tile in floor.get(self._region, ()) if tile not in taken)
        if self._body > 1:
            own = (tile for tile in own if self._sure.issuperset(square(tile, self._body)))
        self.free = dict.fromkeys(own)

    def lie_behind(self, door: Doorway) -> bool:
        """Whether a player who comes in by a doorway can walk to them and back, with no item."""
        return self._regions.door_places[door] == self._region

    def drawn(self, kind: str) -> list[Point]:
        """The tiles that the legend marks for a kind of portal."""
        spots = self._room.portal_spots
        return [(s.x, s.y) for s in spots if s.name == kind and (s.x, s.y) in self.free]

    @cached_property
    def for_pits(self) -> dict[Point, None]:
        """The tiles that the player can walk round, so that a pit there cuts nothing off."""
        return dict.fromkeys(filter(self.can_walk_round, self.free))

    def can_walk_round(self, tile: Point) -> bool:
        """Whether the tiles around it are one stretch of plain floor, and else solid wall."""
        if (body := self._body) > 1:
            return self._sure.issuperset(square((tile[0] - body, tile[1] - body), 2 * body + 1))
        ring = [(tile[0] + dx, tile[1] + dy) for dx, dy in RING]
        terrain, tiles = self._room.rules.legend.terrain, self._room.tiles
        others = [each for each in ring if each not in self._sure]
        if any(terrain[tiles[y, x]].walkable or (x, y) in self._random for x, y in others):
            return False
        is_floor = [each in self._sure for each in ring]
        return sum(a != b for a, b in pairwise([*is_floor, is_floor[0]])) <= 2


def mouths(doors: Iterable[Doorway]) -> set[Point]:
    """The tiles straight behind some doors."""
    return {(x - STEP[d.side][0], y - STEP[d.side][1]) for d in doors for x, y in d.tiles}
