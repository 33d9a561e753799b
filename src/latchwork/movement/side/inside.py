"""The ways through one side-view room, before it is known what lies beyond its doors.

A door in a wall is passed on foot. A door in a floor or ceiling is passed in mid-air, so the two
rooms share the work. The lower must bring the feet up level with the upper room's floor, which it
takes to be as thick as its own ceiling; the upper may count on that, and on one step aside. A
body that drops in from above may have fallen any distance, so it too is sure of one step only.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from msgspec import structs

from latchwork.bitsets import indexes
from latchwork.geometry import EAST, NORTH, SOUTH, WEST, Point, Tiles
from latchwork.movement.map_input import OpenDoor, RoomInside
from latchwork.movement.side.bodies import bare_shape, shapes
from latchwork.movement.side.collision_rows import CollisionRows, rows_with
from latchwork.movement.side.hatches import rungs
from latchwork.movement.side.nav_nodes import NavNode, NavNodes, Takeoff
from latchwork.movement.side.phases import STANDING
from latchwork.movement.side.region_map import SideRegionMap
from latchwork.movement.side.requirement_masks import NO_NEEDS
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL, Movement, Terrain

_RUNG = Terrain("rung", ladder=True)


class _Porch(NamedTuple):
    """What stands in for the room on the other side of a door.

    A body has left when its feet are on a tile `beyond`, and it comes in with its feet on a tile
    of the `entry`. `opening` is the hole that a door makes in a ceiling.
    """

    beyond: list[Point]
    entry: list[Point]
    opening: Sequence[Point] = ()


def side_inside(
    tiles: Tiles,
    terrain: Sequence[Terrain],
    movement: Movement,
    doors: Sequence[OpenDoor],
    stops: Sequence[Point] = (),
    sights: Sequence[Point] = (),
    *,
    shared: bool = True,
) -> RoomInside:
    """The ways through a room whose doors are drawn shut, and any of which may be opened.

    A door with no tiles is known to stay shut, and its place leads nowhere.
    """
    opened = [door for door in doors if door.tiles]
    found = _Room(tiles, terrain, movement, opened, stops, sights, shared).inside()
    used, spare = iter(found.doors), count(found.size)
    places = [next(used if door.tiles else spare) for door in doors]
    return structs.replace(found, size=next(spare), doors=places)


class _Room:
    def __init__(
        self,
        tiles: Tiles,
        terrain: Sequence[Terrain],
        movement: Movement,
        doors: Sequence[OpenDoor],
        stops: Sequence[Point],
        sights: Sequence[Point],
        shared: bool,
    ) -> None:
        self._tallest = max(shape.height for shape in shapes(movement))
        self._bare, self._doors, self._shared = bare_shape(movement), doors, shared
        thickest = max((_thickness(d.tiles) for d in doors if d.facing is NORTH), default=0)
        self._sky = thickest + self._tallest + 1
        self._tiles = np.pad(tiles.astype(np.uint16), ((self._sky, 1), (0, 0)))
        self._terrain = terrain
        self._porches = [self._opened(door) for door in doors]
        # Porches are features of the land so that ledges are cut at them.
        gates = [OpenDoor([*porch.beyond, *porch.opening], NORTH) for porch in self._porches]
        land = CollisionRows(self._tiles, [*terrain, _RUNG], gates, [*map(self._lowered, stops)])
        self._perches = NavNodes(land, movement, [*map(self._lowered, sights)])
        self._ends = {
            perch: door
            for door, porch in enumerate(self._porches)
            for perch in self._perches.all
            if self._has_left(perch, porch)
        }

    def inside(self) -> RoomInside:
        perches, doors = self._perches, len(self._doors)
        origins = [*range(len(perches.all))]
        takeoffs = [[*starts] for starts in map(self._coming_in, self._doors, self._porches)]
        for perch, door in self._ends.items():
            if self._porches[door].opening and perch.y > self._porches[door].beyond[0][1]:
                takeoffs[door] += perches.takeoffs(perch)
        floor_doors = [n for n, door in enumerate(self._doors) if door.facing is SOUTH]
        takeoffs += [self._on_lid(self._porches[door]) for door in floor_doors]
        named = {perches.add_outpost(starts): place for place, starts in enumerate(takeoffs)}
        origins += [target for outpost in named for target, _ in perches.hops[outpost]]
        perches.explore(origins, self._ends.__contains__)
        named |= {perches.number(perch): door for perch, door in self._ends.items()}
        self._chart = SideRegionMap(perches, named, len(takeoffs), {}, {})
        for lid, door in enumerate(floor_doors, doors):
            self._shut(door, lid)
        arcs = [*self._chart.arcs()]
        return RoomInside(self._chart.size, arcs, range(doors), self._places, self._stands)

    def _coming_in(self, door: OpenDoor, porch: _Porch) -> Iterator[Takeoff]:
        perches, on_foot = self._perches, door.facing in (EAST, WEST)
        [(y, entry)] = rows_with(porch.entry).items()
        for shape, outfits in perches.outfits.items():
            phase = STANDING if on_foot else perches.sweeps[shape].phases.plunging
            for contact, row in perches.spaces[shape.height].contacts[y].items():
                step = perches.land.crossing(0, door.facing.opposite, contact)
                if step and row & entry:
                    prices = tuple(outfit | step.price for outfit in outfits)
                    yield Takeoff(shape, prices, y, row & entry, phase)

    def _on_lid(self, porch: _Porch) -> list[Takeoff]:
        """The moves of a body that stands on a floor door which has been walled up."""
        [(y, entry)] = rows_with(porch.entry).items()
        return self._perches.takeoffs(NavNode(y, entry, 0))

    def _shut(self, door: int, lid: int) -> None:
        """A well with a door at its bottom is a trap if the door is walled up. Show that."""
        exits = self._chart.exits
        if any(place != door and prices == NO_NEEDS for (place, _), prices in exits[lid].items()):
            exits[lid].clear()
            return
        for place, ways in exits.items():
            if place != lid and (door, ()) in ways:
                ways[lid, ()] = ways[door, ()]

    def _places(self, tile: Point) -> Sequence[int]:
        places = self._chart.places(self._lowered(tile), within=len(self._tiles))
        return [place for place in places if place >= len(self._doors)]

    def _stands(self, tile: Point) -> bool:
        x, y = self._lowered(tile)
        space = self._perches.spaces[self._bare.height]
        return space.land.is_on_rock(x, y) and space.contact(x, y) == 0

    def _lowered(self, tile: Point) -> Point:
        return tile[0], tile[1] + self._sky

    def _opened(self, door: OpenDoor) -> _Porch:
        tiles = [*map(self._lowered, door.tiles)]
        for x, y in tiles:
            self._tiles[y, x] = FLOOR
        columns = sorted({x for x, _ in tiles})
        top, bottom = min(y for _, y in tiles), max(y for _, y in tiles)
        if door.facing in (EAST, WEST):
            outer = columns[-1 if door.facing is EAST else 0]
            self._tiles[bottom + 1, outer] = WALL
            return _Porch([(outer, bottom)], [(outer, bottom)])
        if door.facing is SOUTH:
            self._tiles[bottom + 1, columns] = WALL
            return _Porch([(x, bottom) for x in columns], [(x, top - 1) for x in columns])
        level = top - _thickness(tiles) - (not self._shared)
        chimney = self._tiles[max(level + 1 - self._tallest, 0) : top, columns[0] : columns[-1] + 1]
        chimney[chimney == OUTSIDE] = FLOOR
        hatch = [(x, y) for x in columns for y in range(level + 1, bottom + 1)]
        for (x, y), ladder in [*rungs(self._tiles, self._terrain, hatch)]:
            self._tiles[y, x] = ladder
        self._tiles[level, columns] = len(self._terrain)
        return _Porch([(x, level) for x in columns], [(x, top) for x in columns], tiles)

    def _has_left(self, ledge: NavNode, porch: _Porch) -> bool:
        """A ledge that is only there while a ceiling door is open counts as part of that door."""
        [(y, beyond)] = rows_with(porch.beyond).items()
        if not ledge.row & beyond:
            return False
        land = self._perches.land
        gates = (land.features[i].gate for i in indexes(ledge.contact))
        in_opening = bool(porch.opening) and any(g and porch.beyond[0] in g.tiles for g in gates)
        leads_up = ledge.y - y <= self._bare.jump or land.ladders[ledge.y] & ledge.row
        return y - bool(porch.opening) <= ledge.y <= y or (in_opening and bool(leads_up))


def _thickness(tiles: Sequence[Point]) -> int:
    return len({y for _, y in tiles})
