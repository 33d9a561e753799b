"""The moves through one side-view room, before it is known what lies beyond its doors.

A door in a wall is passed on foot. A door in a floor or ceiling is passed in mid-air, so the two
rooms share the work. The lower room must bring the feet up to the upper room's floor, which is
assumed to be as thick as its own ceiling. The upper room may rely on that, and on one sideways
step. A body that drops in from above may have fallen any distance, so it also gets only one step.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from latchwork.bitsets import indexes
from latchwork.geometry import EAST, NORTH, SOUTH, WEST, Point, Tiles
from latchwork.movement.map_input import OpenDoor, RoomInside
from latchwork.movement.side.already_covered import Pruning
from latchwork.movement.side.bodies import base_body, body_sizes
from latchwork.movement.side.collision_rows import CollisionRows, rows_with
from latchwork.movement.side.hatches import rungs
from latchwork.movement.side.known_cuts import known_cuts
from latchwork.movement.side.move_graph import MoveGraph
from latchwork.movement.side.nav_nodes import NavNode, NavNodes, Takeoff
from latchwork.movement.side.phases import STANDING
from latchwork.movement.side.region_map import SideRegionMap
from latchwork.movement.side.requirement_masks import NO_NEEDS
from latchwork.movement.side.room_cut import Outlet, RoomCut
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL, Movement, Terrain

_LADDER = Terrain("rung", ladder=True)


class _DoorStub(NamedTuple):
    """A few tiles that replace the room on the other side of a door.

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
    event_tiles: Sequence[Point] = (),
    query_tiles: Sequence[Point] = (),
    *,
    shared: bool = True,
) -> RoomInside:
    """The places and arcs of a room whose doors are drawn shut. Any of them may be opened.

    A door with no tiles is known to stay shut, and its place leads nowhere.
    """
    known = known_cuts(_CHARTERS[shared], terrain, movement)
    outlets = [Outlet(*min(d.tiles), *max(d.tiles), d.facing) if d.tiles else None for d in doors]
    opened = (*sorted(filter(None, outlets)),)
    tiles = known.alike.take(tiles)
    if known.is_narrow:  # A tile on solid ground is known by its ledge.
        query_tiles = [(x, y) for x, y in query_tiles if WALL not in tiles[y + 1 : y + 2, x]]
    spots = (*sorted({*event_tiles}),), (*sorted({*query_tiles}),)
    [found] = known.charts([RoomCut(tiles.tobytes(), tiles.shape[1], opened, *spots)])
    inside, numbers = found.chart, found.outlets
    spare = count(inside.size)
    places = [numbers[opened.index(outlet)] if outlet else next(spare) for outlet in outlets]
    return RoomInside(
        next(spare),
        inside.arcs,
        places,
        lambda tile: inside.places((found.column(tile[0]), tile[1])),
        lambda tile: inside.stands((found.column(tile[0]), tile[1])),
    )


def _insides(
    cuts: Sequence[RoomCut], terrain: Sequence[Terrain], movement: Movement, *, shared: bool
) -> Iterator[RoomInside]:
    return (_RoomWithStubs(cut, terrain, movement, shared).inside() for cut in cuts)


_CHARTERS = {shared: partial(_insides, shared=shared) for shared in (False, True)}


class _RoomWithStubs:
    """A room's tiles with a stub at each door, padded above and below to hold the stubs."""

    def __init__(
        self, cut: RoomCut, terrain: Sequence[Terrain], movement: Movement, shared: bool
    ) -> None:
        tiles, event_tiles, query_tiles = cut.grid, cut.event_tiles, cut.query_tiles
        doors = [OpenDoor(outlet.tiles(), outlet.side) for outlet in cut.outlets]
        self._tallest = max(body.height for body in body_sizes(movement))
        self._base, self._doors, self._shared = base_body(movement), doors, shared
        thickest = max((_thickness(d.tiles) for d in doors if d.facing is NORTH), default=0)
        self._top_padding = thickest + self._tallest + 1
        self._tiles = np.pad(tiles.astype(np.uint16), ((self._top_padding, 1), (0, 0)))
        self._terrain = terrain
        self._stubs = [self._open_door(door) for door in doors]
        # Stubs are given as doors, so that ledges are cut at them.
        cuts = [OpenDoor([*stub.beyond, *stub.opening], NORTH) for stub in self._stubs]
        events = [*map(self._padded, event_tiles)]
        collision = CollisionRows(self._tiles, [*terrain, _LADDER], cuts, events)
        self._nodes = NavNodes(collision, movement, [*map(self._padded, query_tiles)])
        self._ends = {
            node: door
            for door, stub in enumerate(self._stubs)
            for node in self._nodes.all
            if self._is_outside(node, stub)
        }
        """The ledges on which a body has left the room, each with its door."""

    def inside(self) -> RoomInside:
        nodes, doors = self._nodes, len(self._doors)
        takeoffs = [[*starts] for starts in map(self._entering, self._doors, self._stubs)]
        for node, door in self._ends.items():
            stub = self._stubs[door]
            _, outside_y = stub.beyond[0]
            if stub.opening and node.y > outside_y:
                takeoffs[door] += nodes.takeoffs(node)
        floor_doors = [n for n, door in enumerate(self._doors) if door.facing is SOUTH]
        takeoffs += [self._on_walled_door(self._stubs[door]) for door in floor_doors]
        # A room is small, so it keeps more of the direct arcs between its doors.
        graph = MoveGraph(nodes, self._ends.__contains__, Pruning(wide=False))
        fixed = {number: place for place, number in enumerate(graph.add_virtual_nodes(takeoffs))}
        graph.add_base_moves()
        if len(nodes.item_choices) == 1 or not self._is_one_region(graph, fixed):
            graph.add_item_moves()
        graph.explore([*range(nodes.ledge_count), *fixed])
        fixed |= {nodes.number(node): door for node, door in self._ends.items()}
        self._region_map = SideRegionMap(graph, fixed, len(takeoffs), {}, {})
        for walled, door in enumerate(floor_doors, doors):
            self._add_walled_trap(door, walled)
        arcs = [*self._region_map.arcs()]
        return RoomInside(self._region_map.size, arcs, range(doors), *self._tile_questions())

    def _is_one_region(self, graph: MoveGraph, entrances: Iterable[int]) -> bool:
        """Whether the base body gets to everything and back, so that no other can add anything."""
        nodes, regions = self._nodes, {*graph.regions.values()}
        if len(regions) != 1:
            return False
        [region], named = regions, graph.regions.get
        free = {
            (named(a, a), named(b, b) if isinstance(b, int) else b)
            for a, b, choices in graph.base_moves()
            if choices == NO_NEEDS
        }
        ledges = [*enumerate(nodes.all[: nodes.ledge_count])]
        events = {
            n: node for n, node in ledges if n not in graph.regions and node not in self._ends
        }
        left_by = {self._ends.get(node) for n, node in ledges if (region, n) in free}
        return (
            left_by.issuperset(range(len(self._doors)))
            and {*nodes.collision.event_contacts.values()} <= {n.contact for n in events.values()}
            and all((region, spot) in free for spot in (*events, *nodes.midair_touches.tiles()))
            and all((number, region) in free for number in (*events, *entrances))
        )

    def _entering(self, door: OpenDoor, stub: _DoorStub) -> Iterator[Takeoff]:
        nodes, on_foot = self._nodes, door.facing in (EAST, WEST)
        [(y, tiles)] = rows_with(stub.entry).items()
        for body, item_choices in nodes.item_choices.items():
            phase = STANDING if on_foot else nodes.phases(body).falling_in
            # It comes in with its front in a wall's door, or with all of its width in a hatch.
            widened = nodes.collision.widened
            entry = widened(tiles, body.width) if on_foot else ~widened(~tiles, body.width)
            for contact, row in nodes.spaces[body.shape].contacts[y].items():
                step = nodes.collision.crossing(0, door.facing.opposite, contact)
                if step and row & entry:
                    choices = tuple(mask | step.mask for mask in item_choices)
                    yield Takeoff(body, choices, y, row & entry, phase)

    def _on_walled_door(self, stub: _DoorStub) -> list[Takeoff]:
        """The moves of a body that stands on a floor door that has been walled up."""
        [(y, entry)] = rows_with(stub.entry).items()
        return self._nodes.takeoffs(NavNode(y, entry, 0))

    def _add_walled_trap(self, door: int, walled: int) -> None:
        """A pit with a door at its bottom is a trap if the door is walled up. Add that trap."""
        exits = self._region_map.exits
        free = [place for (place, _), choices in exits[walled].items() if choices == NO_NEEDS]
        if any(place != door for place in free):
            exits[walled].clear()
            return
        for place, ways in exits.items():
            if place != walled and (door, ()) in ways:
                ways[walled, ()] = ways[door, ()]

    def _tile_questions(self) -> tuple[Callable[[Point], list[int]], Callable[[Point], bool]]:
        """`RoomInside.places` and `stands`. They must not keep this whole object alive."""
        top, doors, height = self._top_padding, len(self._doors), len(self._tiles)
        space, tile_places = self._nodes.spaces[self._base.shape], self._region_map.tile_places
        collision, is_moving = space.collision, [kind.gives_moves for kind in self._terrain]
        moving, floor = collision.rows_of([*is_moving, False]), []
        for y in range(height):
            covered = collision.widened(
                space.contacts[y].get(0, 0) << (space.width - 1), space.width
            )
            # Nothing is put in a liquid, a spring or a lift.
            floor.append(covered & collision.on_solid_ground(y) & ~moving[y])

        def places(tile: Point) -> list[int]:
            return [p for p in tile_places.at((tile[0], tile[1] + top), height) if p >= doors]

        return places, lambda tile: bool(floor[tile[1] + top] >> tile[0] & 1)

    def _padded(self, tile: Point) -> Point:
        return tile[0], tile[1] + self._top_padding

    def _open_door(self, door: OpenDoor) -> _DoorStub:
        tiles = [*map(self._padded, door.tiles)]
        for x, y in tiles:
            self._tiles[y, x] = FLOOR
        columns = sorted({x for x, _ in tiles})
        top, bottom = min(y for _, y in tiles), max(y for _, y in tiles)
        if door.facing in (EAST, WEST):
            outer = columns[-1 if door.facing is EAST else 0]
            self._tiles[bottom + 1, outer] = WALL
            return _DoorStub([(outer, bottom)], [(outer, bottom)])
        if door.facing is SOUTH:
            self._tiles[bottom + 1, columns] = WALL
            return _DoorStub([(x, bottom) for x in columns], [(x, top - 1) for x in columns])
        upper_floor = 0 if self._shared else 1
        level = top - _thickness(tiles) - upper_floor
        head = max(level + 1 - self._tallest, 0)
        shaft = self._tiles[head:top, columns[0] : columns[-1] + 1]
        shaft[shaft == OUTSIDE] = FLOOR
        hatch = [(x, y) for x in columns for y in range(level + 1, bottom + 1)]
        for (x, y), ladder in [*rungs(self._tiles, self._terrain, hatch)]:
            self._tiles[y, x] = ladder
        self._tiles[level, columns] = len(self._terrain)
        return _DoorStub([(x, level) for x in columns], [(x, top) for x in columns], tiles)

    def _is_outside(self, ledge: NavNode, stub: _DoorStub) -> bool:
        """A ledge that is only there while a ceiling door is open counts as part of that door."""
        [(y, beyond)] = rows_with(stub.beyond).items()
        collision = self._nodes.collision
        doors = (collision.features[i].door for i in indexes(ledge.contact))
        in_opening = any(door and stub.beyond[0] in door.tiles for door in doors)
        if not stub.opening:
            return in_opening and ledge.y == y
        if not ledge.row & beyond:
            return False
        if ledge.y in (y - 1, y):
            return True
        on_ladder = bool(collision.ladders[ledge.y] & ledge.row)
        return in_opening and (on_ladder or ledge.y - y <= self._base.jump)


def _thickness(tiles: Sequence[Point]) -> int:
    return len({y for _, y in tiles})
