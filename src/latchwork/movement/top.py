"""The moves of a top-down game, and the regions that they divide a map into."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Protocol

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from latchwork.geometry import ALL_STEPS, STEP, STRAIGHT_STEPS, Mask, Point, Tiles
from latchwork.graphs import DisjointSets
from latchwork.logic.network import Arc, KeyCost, arc_through
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement, all_of, parse
from latchwork.movement.drawn_locks import drawn_locks
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.terrain import BASIC_TERRAIN, FLOOR, WALL, Movement, Terrain
from latchwork.movement.top_body import kinds_under, positions_on

NOWHERE = -1


class Ground(Struct, frozen=True):
    """What matters about a tile, or all those under a wide body, to a player who steps there."""

    needs: Requirement = ALWAYS
    way: Point | None = None
    doors: tuple[OpenDoor, ...] = ()

    @staticmethod
    def of(terrain: Terrain) -> "Ground":
        return Ground(parse(terrain.needs or ""), STEP[terrain.way] if terrain.way else None)

    @staticmethod
    def together(parts: Sequence["Ground"]) -> "Ground | None":
        """The ground under a body that covers them all; None if their arrows disagree."""
        ways = {part.way for part in parts if part.way}
        doors = {id(door): door for part in parts for door in part.doors}
        needs = all_of(*(part.needs for part in parts))
        return None if len(ways) > 1 else Ground(needs, min(ways, default=None), (*doors.values(),))

    @property
    def key_costs(self) -> list[KeyCost]:
        return [door.key_cost for door in self.doors if door.key_cost]


PLAIN = Ground()


def steps(movement: Movement) -> tuple[Point, ...]:
    """The steps that a player may take. A diagonal one may pass between two corners."""
    return ALL_STEPS if movement.diagonal else STRAIGHT_STEPS


def crossing(here: Ground, step: Point, there: Ground) -> Requirement:
    """What one step needs. This is the whole rule of top-down movement."""
    if here.way not in (None, step) or there.way not in (None, step):
        return NEVER
    needs = there.needs
    for door in there.doors:
        if door not in here.doors:
            dx, dy = STEP[door.facing]
            needs = all_of(needs, door.forward if dx * step[0] + dy * step[1] > 0 else door.back)
    return needs


def arcs_between(a: int, here: Ground, step: Point, b: int, there: Ground) -> Iterator[Arc]:
    """The arcs, in both directions, between two places that touch."""
    back = (-step[0], -step[1])
    for source, target, needs, ground in (
        (a, b, crossing(here, step, there), there),
        (b, a, crossing(there, back, here), here),
    ):
        if needs is not NEVER:
            yield arc_through(source, target, needs, ground.key_costs)


class Threshold(Struct, frozen=True):
    """What a door touches in one room: each place, with the step from it onto the door.

    `plain` is the place if there is just one and it is plain floor, or else NOWHERE.
    """

    contacts: tuple[tuple[int, Point], ...]
    plain: int


class HasTiles(Protocol):
    tiles: tuple[Point, ...]


class Thresholds(dict[HasTiles, Threshold]):
    """What each door touches, computed when first used."""

    def __init__(self, threshold: Callable[[Sequence[Point]], Threshold]) -> None:
        self._threshold = threshold

    def __missing__(self, door: HasTiles) -> Threshold:
        found = self[door] = self._threshold(door.tiles)
        return found


class RegionMap:
    """Tiles divided into regions, within which the player moves freely. Each region is a place.

    Touching tiles of equal ground are one region. A one-way tile is a region of its own, and so is
    each of the `event_tiles`, on which something happens, such as the goal.

    For a wide body it is the positions that are divided, by the kinds of tile that each covers.
    """

    __slots__ = ("_steps", "arcs", "grounds", "place", "size", "thresholds", "width")

    def __init__(
        self,
        tiles: Tiles,
        terrain: Sequence[Terrain],
        movement: Movement,
        event_tiles: Iterable[Point] = (),
        doors: Iterable[OpenDoor] = (),
    ) -> None:
        self._steps, self.width = steps(movement), movement.square
        self.thresholds = Thresholds(self.threshold)
        kinds, ground_of_kind = _tile_kinds(tiles, terrain, doors)
        if self.width > 1:
            kinds, ground_of_kind, alone = _positions(
                kinds, ground_of_kind, event_tiles, self.width
            )
        else:
            alone = np.array([ground.way is not None for ground in ground_of_kind])[kinds]
            for x, y in event_tiles:
                alone[y, x] = True
        self.place, place_kinds, borders = _label(kinds, alone, self._steps)
        self.grounds = grounds = [ground_of_kind[kind] for kind in place_kinds]
        self.size = len(grounds)
        found = (arcs_between(a, grounds[a], step, b, grounds[b]) for a, step, b in borders)
        self.arcs = list(dict.fromkeys(arc for arcs in found for arc in arcs))

    def place_at(self, x: int, y: int) -> int:
        height, width = self.place.shape
        return int(self.place.item(y, x)) if 0 <= x < width and 0 <= y < height else NOWHERE

    def places(self, tile: Point) -> Sequence[int]:
        """The places in which the body covers a tile, those on plain floor first."""
        if self.width == 1:
            place = self.place_at(*tile)
            return () if place == NOWHERE else (place,)
        found = {self.place_at(*position) for position in positions_on(tile, self.width)}
        return sorted(found - {NOWHERE}, key=lambda place: (self.grounds[place] != PLAIN, place))

    def threshold(self, door: Sequence[Point]) -> Threshold:
        """What a door would touch if its tiles, which are wall here, were opened."""
        contacts = {
            (place, step): None
            for position, step in self._approaches(door)
            if (place := self.place_at(*position)) != NOWHERE
        }
        touched = [*{place for place, _ in contacts}]
        is_plain = len(touched) == 1 and self.grounds[touched[0]] == PLAIN
        return Threshold(tuple(contacts), touched[0] if is_plain else NOWHERE)

    def _approaches(self, door: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
        """Each position and step that put the body's whole leading edge on some tiles."""
        width = self.width
        for x, y in door:
            for dx, dy in self._steps if width == 1 else STRAIGHT_STEPS:
                if width == 1 or (x + abs(dy) * (width - 1), y + abs(dx) * (width - 1)) in door:
                    yield (x - max(dx, dx * width), y - max(dy, dy * width)), (dx, dy)

    def door_arcs(
        self, door: OpenDoor, threshold: Threshold, door_place: int, base: int
    ) -> list[Arc]:
        """The arcs between a door's place and this map's places, numbered from `base`."""
        doorway = Ground(doors=(door,))
        return [
            arc
            for place, step in threshold.contacts
            for arc in arcs_between(base + place, self.grounds[place], step, door_place, doorway)
        ]


def walkable_regions(floor: Mask, movement: Movement) -> NDArray[np.int32]:
    """A number for each tile of some floor, shared by the tiles that steps can join."""
    tiles = np.where(floor, FLOOR, WALL).astype(np.uint8)
    return RegionMap(tiles, BASIC_TERRAIN, Movement(diagonal=movement.diagonal)).place


def largest_region(floor: Mask, movement: Movement) -> Mask:
    """The largest area of some floor within which the player can walk."""
    regions = walkable_regions(floor, movement)
    largest: Mask = regions == np.bincount(regions[floor]).argmax()
    return largest


def _tile_kinds(
    tiles: Tiles, terrain: Sequence[Terrain], doors: Iterable[OpenDoor]
) -> tuple[NDArray[np.int32], list[Ground]]:
    """Number the tiles so that equal ground gets an equal number, and 0 where nobody can stand."""
    numbers: dict[Ground, int] = {}
    table = [
        numbers.setdefault(Ground.of(kind), len(numbers) + 1) if kind.walkable else 0
        for kind in terrain
    ]
    grounds = [PLAIN, *numbers]
    kinds = np.array(table, np.int32)[tiles]
    for door in (*drawn_locks(tiles, terrain), *doors):
        in_door = {0: 0}
        for x, y in door.tiles:
            below = kinds.item(y, x)
            if below not in in_door:
                in_door[below] = len(grounds)
                grounds.append(structs.replace(grounds[below], doors=(*grounds[below].doors, door)))
            kinds[y, x] = in_door[below]
    return kinds, grounds


def _positions(
    kinds: NDArray[np.int32], grounds: list[Ground], event_tiles: Iterable[Point], width: int
) -> tuple[NDArray[np.int32], list[Ground], Mask]:
    """The kind of each position of a wide body, the ground of each kind, and the lone positions."""
    first_event = len(grounds)
    for x, y in event_tiles:
        if kinds[y, x]:
            grounds.append(grounds[kinds[y, x]])
            kinds[y, x] = len(grounds) - 1
    kinds, under = kinds_under(kinds, width)
    merged = [Ground.together([grounds[kind] for kind in sorted(parts)]) for parts in under]
    is_alone = [
        bool(ground and (ground.way or max(parts) >= first_event))
        for ground, parts in zip(merged, under, strict=True)
    ]
    kinds *= np.array([ground is not None for ground in merged])[kinds]
    return kinds, [ground or PLAIN for ground in merged], np.array(is_alone)[kinds]


def _label(
    kinds: NDArray[np.int32], alone: Mask, moves: Sequence[Point]
) -> tuple[NDArray[np.int32], list[int], list[tuple[int, Point, int]]]:
    """Each tile's place, each place's kind of ground, and the steps from one place into another.

    Rows are cut into runs of equal tiles and touching runs are merged, so the work done in Python
    grows with the runs and not with the area.
    """
    height, width = kinds.shape
    stride = width + 1  # A spare column keeps one row's end from touching the next row's start.
    padded = np.zeros((height + 2, stride), np.int32)
    padded[1:-1, :-1] = kinds
    # A lone tile gets a number that no other has.
    lone = alone & (kinds > 0)
    padded[1:-1, :-1][lone] = -1 - np.arange(np.count_nonzero(lone))
    flat = padded.ravel()
    begins = np.concatenate(([True], flat[1:] != flat[:-1]))
    run = begins.cumsum() - 1
    run_kinds, walkable = flat[begins], flat != 0

    joined = DisjointSets(len(run_kinds))
    touching: list[tuple[int, Point, int]] = []
    for step in moves:
        offset = step[1] * stride + step[0]
        if offset < 0:
            continue
        # Two runs first touch where one of them begins.
        meet = walkable[:-offset] & walkable[offset:] & (begins[:-offset] | begins[offset:])
        is_same = flat[:-offset] == flat[offset:]
        same, other = meet & is_same, meet & ~is_same
        joined.join_all(zip(run[:-offset][same].tolist(), run[offset:][same].tolist(), strict=True))
        touching += zip(run[:-offset][other].tolist(), repeat(step), run[offset:][other].tolist())

    # A place is numbered by its first run, which is the leader of all its runs.
    leaders = np.array(joined.leaders())
    is_first = (leaders == np.arange(len(leaders))) & (run_kinds != 0)
    place_of_run = np.where(run_kinds != 0, is_first.cumsum()[leaders] - 1, NOWHERE)
    place = place_of_run.astype(np.int32)[run].reshape(padded.shape)[1:-1, :-1]
    place_kinds = np.zeros(np.count_nonzero(is_first) + 1, np.int32)  # The last takes NOWHERE.
    place_kinds[place] = kinds
    place_of = place_of_run.item
    borders = dict.fromkeys((place_of(a), step, place_of(b)) for a, step, b in touching)
    return place, place_kinds[:-1].tolist(), list(borders)
