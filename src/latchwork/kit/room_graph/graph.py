"""The places in one room, and the arcs between them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

from latchwork.geometry import Point, Tiles
from latchwork.kit.doors import Doorway, PortalDoorway, is_short
from latchwork.kit.rules import Rules
from latchwork.logic.network import Arc
from latchwork.movement.map_input import OpenDoor, RoomInside
from latchwork.movement.top import NOWHERE, PLAIN, Ground, RegionMap, arcs_between


class DoorPlaces(dict[Doorway, int]):
    """For each opening, the one plain region that lies straight behind it, or else `NOWHERE`."""

    def __init__(self, region_map: RegionMap) -> None:
        self._region_map = region_map

    def __missing__(self, door: Doorway) -> int:
        if isinstance(door, PortalDoorway):
            return self._region_map.place_at(door.x, door.y)
        threshold = self._region_map.thresholds[door]
        out_x, out_y = door.side.step
        # A door that sticks out of a thick wall can also be stepped on from the side.
        is_straight = all(dx * out_x + dy * out_y > 0 for _, (dx, dy) in threshold.contacts)
        place = self[door] = threshold.plain if is_straight else NOWHERE
        return place


class RoomRegionMap(RegionMap):
    """A room's top-view regions while its doors are shut."""

    __slots__ = ("door_places",)

    def __init__(self, tiles: Tiles, rules: Rules, event_tiles: Sequence[Point]) -> None:
        super().__init__(tiles, rules.legend.terrain, rules.movement, event_tiles)
        self.door_places = DoorPlaces(self)


class RoomGraph:
    """The graph of a room whose `doors` are wall in its `tiles`. A door with no tiles stays shut.

    Something happens on each of the `event_tiles`, so each is a place of its own. The
    `query_tiles` are other tiles, perhaps in mid-air, that callers will ask about.
    """

    def __init__(
        self,
        tiles: Tiles,
        rules: Rules,
        doors: Sequence[OpenDoor],
        event_tiles: Sequence[Point] = (),
        query_tiles: Sequence[Point] = (),
    ) -> None:
        self._tiles, self._rules, self._doors = tiles, rules, doors
        self._event_tiles, self._query_tiles = event_tiles, query_tiles

    @cached_property
    def region_map(self) -> RoomRegionMap:
        return RoomRegionMap(self._tiles, self._rules, self._event_tiles)

    @cached_property
    def inside(self) -> RoomInside:
        """The places and arcs in the recipe's view, with a place for each doorway."""
        return self._side_view() if self._rules.movement.view == "side" else self._top_view()

    def _top_view(self) -> RoomInside:
        region_map = self.region_map
        door_places = range(region_map.size, region_map.size + len(self._doors))
        arcs = list(region_map.arcs)
        for place, door in zip(door_places, self._doors, strict=True):
            arcs += region_map.door_arcs(door, region_map.threshold(door.tiles), place, 0)
        if is_short(self._tiles):
            arcs += self._back_to_back(door_places)

        def stands(tile: Point) -> bool:
            return any(region_map.grounds[place] == PLAIN for place in region_map.places(tile))

        alike = region_map.place if region_map.width == 1 else None
        return RoomInside(door_places.stop, arcs, door_places, region_map.places, stands, alike)

    def _back_to_back(self, places: range) -> Iterator[Arc]:
        """The steps from one door straight onto another."""
        for (a, near), (b, far) in combinations(zip(places, self._doors, strict=True), 2):
            dx, dy = step = far.facing.step
            if any((x + dx, y + dy) in far.tiles for x, y in near.tiles):
                yield from arcs_between(a, Ground(doors=(near,)), step, b, Ground(doors=(far,)))

    def _side_view(self) -> RoomInside:
        from latchwork.movement.side import side_inside  # Top-view recipes need not load it.

        rules = self._rules
        return side_inside(
            self._tiles,
            rules.legend.terrain,
            rules.movement,
            self._doors,
            self._event_tiles,
            self._query_tiles,
            shared=rules.shared,
        )
