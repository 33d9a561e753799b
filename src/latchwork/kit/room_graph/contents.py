"""What a room contains, and the graphs that have been made from it."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

from msgspec import structs

from latchwork.geometry import Point, Tiles
from latchwork.kit.doors import Doorway
from latchwork.kit.legend import Meaning
from latchwork.kit.room_graph.graph import RoomGraph, RoomRegionMap
from latchwork.kit.rules import Rules
from latchwork.kit.symbol import SpotKind
from latchwork.movement.terrain import WALL
from latchwork.movement.top import NOWHERE, RegionMap, steps

_CACHED_GRAPHS = 256

RoomFeature = tuple[Point, Meaning]
"""A tile that has a marker, an item or a switch, or that is random."""


class RoomSpot(NamedTuple):
    """A marker, a spot for a portal, or an item or switch that is drawn in the room."""

    kind: SpotKind
    name: str
    x: int
    y: int


class RoomContents:
    """A room's tiles, doorways and spots. Its doors are drawn shut.

    `fixtures` are its items and switches. A portal may be put on one of its `portal_spots`, which
    are named by kind. Its `random_tiles` show their most open option.
    """

    # Slots keep the layouts' inner loops fast. `cached_property` needs the dict.
    _FIELDS: ClassVar[tuple[str, ...]] = (
        "doors", "fixtures", "height", "markers", "portal_spots", "random_tiles", "rules",
        "shut_hatches", "tiles", "width",
    )  # fmt: skip
    __slots__ = ("__dict__", "_graphs", "_with_shut", *_FIELDS)

    def __init__(
        self, tiles: Tiles, rules: Rules, doors: Sequence[Doorway], features: Sequence[RoomFeature]
    ) -> None:
        self.tiles, self.rules, self.doors = tiles, rules, tuple(doors)
        self.height, self.width = tiles.shape
        self.random_tiles = tuple(feature for feature in features if feature[1].options)
        self.markers, self.fixtures, self.portal_spots = spots_by_kind(features)
        self.shut_hatches = 0
        """The bits of the hatches that are known to be walled up."""
        self._graphs: dict[tuple[Point, ...], RoomGraph] = {}
        self._with_shut: dict[int, Self] = {}

    def marked(self, name: str) -> list[Point]:
        """The tiles that have a marker of one name."""
        return [(spot.x, spot.y) for spot in self.markers if spot.name == name]

    def graph(self, event_tiles: tuple[Point, ...] = ()) -> RoomGraph:
        """The room's graph, when the goal, an item or a switch lies on each of `event_tiles`."""
        graph = self._graphs.get(event_tiles)
        if graph is None:
            if len(self._graphs) >= _CACHED_GRAPHS:
                self._graphs.clear()
            shut = self.shut_hatches
            graph = self._graphs[event_tiles] = RoomGraph(
                self.tiles,
                self.rules,
                [door.opened(shut=bool(door.bit & shut)) for door in self.doors],
                [*event_tiles, *((spot.x, spot.y) for spot in self.fixtures)],
                [(spot.x, spot.y) for spot in self.markers if spot.name != "start"],
            )
        return graph

    @cached_property
    def region_map(self) -> RoomRegionMap:
        """The room's top-view regions, with nothing in it but what is drawn.

        They are for a body of one tile, since a wider one also stands across the room's edge.
        """
        if (movement := self.rules.movement).square > 1:
            narrow = self.rules._replace(movement=structs.replace(movement, width=None))
            return RoomRegionMap(self.tiles, narrow, ())
        return self.graph().region_map

    @cached_property
    def hatches(self) -> int:
        """The bits of the side-view doorways in floor and ceiling. Opening one changes the room."""
        is_side_view = self.rules.movement.view == "side"
        return sum(door.bit for door in self.doors if is_side_view and not door.side.step[0])

    def with_shut(self, hatches: int) -> Self:
        """This room with some of its `hatches` walled up."""
        if hatches == self.shut_hatches:
            return self
        if hatches not in self._with_shut:
            self._with_shut[hatches] = result = self._copy()
            result.shut_hatches = hatches
        return self._with_shut[hatches]

    def with_doors(self, doors: Sequence[Doorway]) -> Self:
        """This room with these openings, and wall at all its other doorways."""
        result = self._copy()
        result.doors = tuple(doors)
        return result

    def _copy(self) -> Self:
        """The same room with empty caches."""
        other = object.__new__(type(self))
        for name in self._FIELDS:
            setattr(other, name, getattr(self, name))
        other._graphs, other._with_shut = {}, {}
        return other


def spots_by_kind(features: Sequence[RoomFeature]) -> tuple[tuple[RoomSpot, ...], ...]:
    """The markers, the fixtures and the spots for portals."""
    spots = [RoomSpot(*meaning.holds, *tile) for tile, meaning in features if meaning.holds]
    return (
        tuple(spot for spot in spots if spot.kind == "marker"),
        tuple(spot for spot in spots if spot.kind in ("item", "switch")),
        tuple(spot for spot in spots if spot.kind == "portal"),
    )


def rolls_share_regions(room: RoomContents) -> bool:
    """Whether each random tile adds or removes only itself, so one region map serves every roll.

    That is true of a tile that is plain floor or solid, and lies in the open: beside one region
    that is always there, beside no door, and not on the edge of a block.
    """
    rules, terrain = room.rules, room.rules.legend.terrain
    if rules.movement.view != "top" or rules.movement.square > 1:
        return False
    sometimes_solid = []
    for tile, meaning in room.random_tiles:
        kinds = [terrain[option.terrain] for option in meaning.options]
        has_special_floor = any(kind.walkable and not kind.is_plain for kind in kinds)
        if has_special_floor or any(option.pickup for option in meaning.options):
            return False
        if len({kind.walkable for kind in kinds}) > 1:
            sometimes_solid.append(tile)
    most_closed = room.tiles.copy()
    for x, y in sometimes_solid:
        if rules.blocks and not (0 < x < room.width - 1 and 0 < y < room.height - 1):
            return False
        most_closed[y, x] = WALL
    worst = RegionMap(most_closed, terrain, rules.movement, [(s.x, s.y) for s in room.fixtures])
    door_tiles = {tile for door in room.doors for tile in door.tiles}
    return worst.size == room.region_map.size and all(
        worst.threshold(((x, y),)).plain != NOWHERE
        and door_tiles.isdisjoint((x + dx, y + dy) for dx, dy in steps(rules.movement))
        for x, y in sometimes_solid
    )
