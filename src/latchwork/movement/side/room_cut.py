"""Some rooms cut out of a level, with as little of their surroundings as their moves depend on."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from msgspec import structs

from latchwork.geometry import NORTH, SOUTH, Mask, Point
from latchwork.movement.map_input import MapInput, OpenDoor, RoomOutlines
from latchwork.movement.side.bodies import BodySize, body_sizes
from latchwork.movement.side.clearances import ABOVE
from latchwork.movement.side.nav_nodes import NavNodes
from latchwork.movement.side.room_moves import DoorTiles, RoomTiles
from latchwork.movement.terrain import OUTSIDE, walkable_in


class RoomCut:
    """`owners` are the rooms and the doors between them. The `outer` doors lead to other rooms."""

    def __init__(
        self, outlines: RoomOutlines, nodes: NavNodes, owners: list[int], outer: list[int]
    ) -> None:
        self._nodes, self._outer = nodes, outer
        self._inner = [owner - outlines.count for owner in owners if owner >= outlines.count]
        kept = [*owners, *(outlines.count + door for door in outer)]
        lefts, tops, rights, bottoms = zip(*(outlines.boxes[owner] for owner in kept), strict=True)
        self.left, self.top = max(min(lefts) - 1, 0), max(min(tops) - 1, 0)
        self._box = np.s_[self.top : max(bottoms) + 1, self.left : max(rights) + 1]
        is_own, is_kept = np.zeros((2, len(outlines.boxes) + 1), bool)
        is_own[owners] = is_kept[kept] = True
        owner = outlines.owner[self._box]
        self._own, self._kept = is_own[owner], is_kept[owner]

    def tiles(self, map_input: MapInput, events: list[Point], queries: list[Point]) -> RoomTiles:
        tiles, doors = map_input.tiles[self._box], map_input.doors
        is_open = walkable_in(tiles, map_input.terrain)
        shown, openings = self._kept | (_around(self._kept) & ~is_open), []
        for door in (doors[number] for number in self._outer):
            opening = self._moved(door.tiles)
            if door.facing in (NORTH, SOUTH):
                # A step asks about the roof two rows up, so the row over a hatch counts as hatch.
                above = ((x, y - 1) for x, y in opening)
                opening += tuple((x, y) for x, y in above if is_open[y, x] > self._kept[y, x])
            for x, y in opening:
                shown[y, x] = True
            openings.append(DoorTiles(opening, self._springs_near(door.tiles)))
        # The lock of an outer door in a wall changes nothing inside the room.
        hatches = [number for number in self._outer if doors[number].facing in (NORTH, SOUTH)]
        locked = [doors[number] for number in (*self._inner, *hatches) if doors[number].is_locked]
        return RoomTiles(
            np.where(shown, tiles, OUTSIDE).astype(np.uint8).tobytes(),
            tiles.shape[1],
            tuple(map_input.terrain),
            tuple(openings),
            self._moved(events),
            tuple(structs.replace(door, tiles=self._moved(door.tiles)) for door in locked),
            self._moved(queries),
            tuple((body, (*items,)) for body, items in body_sizes(map_input.movement).items()),
            map_input.movement,
        )

    def hides_a_roof(self, door: OpenDoor) -> bool:
        """Whether a roof beyond a door in a wall is lower than the door's, and may end a jump."""
        reach = max(body.reach for body in self._nodes.item_choices)
        for space, (x, y) in product(self._nodes.spaces.values(), door.tiles):
            if door.facing not in (NORTH, SOUTH) and space.clear[ABOVE][y] >> x & 1:
                roofs = space.fits[y] & ~space.clear[ABOVE][y] & _columns_near(x, reach)
                inside = np.flatnonzero(self._kept[y - self.top]).tolist()
                if roofs & ~sum(1 << (self.left + column) for column in inside):
                    return True
        return False

    def nearest_ledge(self, tile: Point) -> int | None:
        """The nearest ledge in the cut on which the base body stands and touches no feature."""
        [(x, y)] = self._moved([tile])
        ledge_at = next(iter(self._nodes.ledge_at.values()))[self._box]
        ys, xs = np.nonzero(self._own & (ledge_at >= 0))
        order = (abs(xs - x) + abs(ys - y)).argsort(kind="stable")
        ledges: list[int] = ledge_at[ys[order], xs[order]].tolist()
        return next((ledge for ledge in ledges if not self._nodes.all[ledge].contact), None)

    def _moved(self, tiles: Sequence[Point]) -> tuple[Point, ...]:
        return tuple((x - self.left, y - self.top) for x, y in tiles)

    def _springs_near(self, tiles: Sequence[Point]) -> frozenset[int]:
        """The strengths of the springs whose jumps may touch some tiles before they fall."""
        springs, found = self._nodes.collision.springs, set()
        plain = {BodySize(*body[:3]) for body in self._nodes.item_choices}
        for (strength, rows), body, (x, y) in product(springs.items(), plain, tiles):
            columns = _columns_near(x, self._nodes.phases(body).max_drift(1))
            if any(row & columns for row in rows[max(y - 1, 0) : y + strength + body.height]):
                found.add(strength)
        return frozenset(found)


def _columns_near(x: int, distance: int) -> int:
    width = 2 * distance + 1
    return ((1 << width) - 1) << x >> distance


def _around(mask: Mask) -> Mask:
    """A mask with the eight neighbours of each of its tiles."""
    wide = mask.copy()
    wide[:, 1:] |= mask[:, :-1]
    wide[:, :-1] |= mask[:, 1:]
    found = wide.copy()
    found[1:] |= wide[:-1]
    found[:-1] |= wide[1:]
    return found
