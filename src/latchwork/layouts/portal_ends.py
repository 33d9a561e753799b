"""Choosing the tiles of portals. The ends of stairs and pits lie one above the other."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.geometry import Point
from latchwork.kit import Doorway, Variant
from latchwork.kit.doors import portal_end
from latchwork.kit.room_graph.portal_tiles import RING, mouths
from latchwork.layouts.arrangement import Arrangement, Link


def stacked_tiles(kind: str, first: Variant, second: Variant, dx: int, dy: int) -> Iterator[Point]:
    """The tiles of a room from which stairs or a pit can lead to another, at an offset from it."""
    if -second.width < dx < first.width and -second.height < dy < first.height:
        there = second.portal_tiles.free
        yield from ((x, y) for x, y in _sources(kind, first) if (x - dx, y - dy) in there)


def stacked_offset(kind: str, first: Variant, second: Variant, chance: Chance) -> Point | None:
    """An offset of the second room at which there is such a tile: a drawn one, if it can be."""
    here = first.portal_tiles.drawn(kind) or [*_sources(kind, first)]
    there = second.portal_tiles.drawn(kind) or [*second.portal_tiles.free]
    if not (here and there):
        return None
    (x, y), (its_x, its_y) = chance.pick(here), chance.pick(there)
    return x - its_x, y - its_y


def _sources(kind: str, room: Variant) -> Collection[Point]:
    return room.portal_tiles.for_pits if kind == "pit" else room.portal_tiles.free


class PortalEnds:
    """The tiles of one arrangement that a portal can still have."""

    def __init__(self, arrangement: Arrangement, chance: Chance) -> None:
        self._rooms, self._chance = arrangement.rooms, chance
        self._taken: defaultdict[int, set[Point]] = defaultdict(set)
        self._blocking: defaultdict[int, set[Point]] = defaultdict(set)
        """The tiles that the player cannot walk across: the goal and the pits."""
        self._doors: defaultdict[int, list[Doorway]] = defaultdict(list)
        for thing in (arrangement.start, arrangement.goal, *arrangement.things):
            self._taken[thing.room].add((thing.x, thing.y))
        self._blocking[arrangement.goal.room].add((arrangement.goal.x, arrangement.goal.y))
        for link in (*arrangement.links, *arrangement.spare_links):
            if not link.via:
                self._doors[link.a].append(link.door_a)
                self._doors[link.b].append(link.door_b)

    def fixed(self, link: Link) -> Link:
        """A portal with its tiles, which are then taken. Raises `Setback` if it has none."""
        if not (found := self.with_tiles(link)):
            names = sorted({self._rooms[n].variant.template.name for n in (link.a, link.b)})
            raise Setback(Failure("assembly.no_tile_for_portal", names, kind=link.via))
        self._take(found)
        return found

    def has_way_in(self, room: int) -> bool:
        """Whether some open door of a room leads to its tiles with no gate or drop between."""
        tiles, doors = self._rooms[room].variant.portal_tiles, self._doors[room]
        return not doors or any(map(tiles.lie_behind, doors))

    def with_tiles(self, link: Link) -> Link | None:
        """Tiles that are drawn for its kind come first, and then free floor."""
        kind, a, b = link.via or "", self._rooms[link.a], self._rooms[link.b]
        drawn_a, drawn_b = (room.variant.portal_tiles.drawn(kind) for room in (a, b))
        if kind == "teleporter":
            here = self._open(link.a, drawn_a) or self._open(link.a, a.variant.portal_tiles.free)
            there = self._open(link.b, drawn_b) or self._open(link.b, b.variant.portal_tiles.free)
            if not (here and there):
                return None
            source, target = self._chance.pick(here), self._chance.pick(there)
        else:
            dx, dy = b.x - a.x, b.y - a.y
            if not (tiles := self._stacked(link, dx, dy)):
                return None
            drawn = {*drawn_a}, {(x + dx, y + dy) for x, y in drawn_b}
            for best in drawn[0] | drawn[1], drawn[0] & drawn[1]:
                tiles = sorted(best.intersection(tiles)) or tiles
            source = self._chance.pick(tiles)
            target = source[0] - dx, source[1] - dy
        return structs.replace(link, door_a=portal_end(source), door_b=portal_end(target))

    def _take(self, link: Link) -> None:
        self._taken[link.a].update(link.door_a.tiles)
        self._taken[link.b].update(link.door_b.tiles)
        if link.via == "pit":
            self._blocking[link.a].update(link.door_a.tiles)

    def _stacked(self, link: Link, dx: int, dy: int) -> list[Point]:
        first, second = self._rooms[link.a].variant, self._rooms[link.b].variant
        taken = self._unusable(link.a) | {(x + dx, y + dy) for x, y in self._unusable(link.b)}
        if link.via == "pit":
            taken |= {(x + i, y + j) for x, y in self._blocking[link.a] for i, j in RING}
        tiles = stacked_tiles(link.via or "", first, second, dx, dy)
        return [tile for tile in tiles if tile not in taken]

    def _open(self, room: int, tiles: Collection[Point]) -> list[Point]:
        taken = self._unusable(room) if tiles else ()
        return [tile for tile in tiles if tile not in taken]

    def _unusable(self, room: int) -> set[Point]:
        return self._taken[room] | mouths(self._doors[room])
