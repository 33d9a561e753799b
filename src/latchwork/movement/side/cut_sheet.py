"""Some cuts laid side by side on one map, since a sweep of many costs little more than of one."""

from collections.abc import Iterable, Sequence

import numpy as np

from latchwork.geometry import Point
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.side.already_covered import Pruning
from latchwork.movement.side.collision_rows import CollisionRows, Contact
from latchwork.movement.side.move_graph import MoveGraph
from latchwork.movement.side.nav_nodes import NavNodes
from latchwork.movement.side.outlet_checks import OutletChecks
from latchwork.movement.side.requirement_masks import MaskChoices, cheapest
from latchwork.movement.side.room_cut import RoomCut
from latchwork.movement.terrain import OUTSIDE, Movement, Terrain, walkable_in


class SheetCut:
    """One cut on a sheet, with its tiles counted as on that.

    Its outlets are its first places. Each region is a place, and so is each ledge at an event tile.
    """

    def __init__(self, cut: RoomCut, corner: Point, columns: slice) -> None:
        self.cut, self.corner, self.columns = cut, corner, columns
        self.locks = [OpenDoor(self.moved(lock.tiles), *lock[1:]) for lock in cut.locks]
        self.outlets: dict[Contact, int] = {}
        self.unfit: tuple[int, ...] = ()
        """The outlets at which it is not what the cut beyond assumes."""
        self.is_closed = True
        self.places: dict[int, int] = {}
        """The place of each of its ledges."""
        self.size = len(cut.outlets)
        self.regions: set[int] = set()
        self.at_goal: set[int] = set()
        self.event_places: dict[Point, int] = {}
        """For an event tile, a place at which no other is touched."""
        self.query_tiles: list[Point] = []
        """Those that are not on solid ground."""
        self.base_moves: dict[tuple[int, int | Point], MaskChoices] = {}
        """What the base body needs to get from a place to another, or to a query tile."""

    def moved(self, tiles: Iterable[Point]) -> list[Point]:
        return [(x + self.corner[0], y + self.corner[1]) for x, y in tiles]


class CutSheet:
    """The `graph` has the base body's moves."""

    def __init__(
        self, cuts: Sequence[RoomCut], terrain: Sequence[Terrain], movement: Movement
    ) -> None:
        self._lay_out(cuts)
        self.is_open = walkable_in(self._tiles, terrain)
        locks = [lock for on in self.cuts for lock in on.locks]
        outlets = [outlet.as_door(*on.corner) for on in self.cuts for outlet in on.cut.outlets]
        events = [tile for on in self.cuts for tile in on.moved(on.cut.event_tiles)]
        collision = CollisionRows(self._tiles, terrain, locks, events, outlets=outlets)
        for rows in sorted({rows for cut in cuts for way in cut.outlets for rows in way.springs}):
            collision.springs.setdefault(rows, [0] * (collision.height + 1))
        queries = [tile for on in self.cuts for tile in on.moved(on.cut.query_tiles)]
        self._nodes = nodes = NavNodes(collision, movement, queries, expert=True)
        self._check(terrain, outlets)
        goals = (on.moved([on.cut.goal])[0] for on in self.cuts if on.cut.goal)
        self._goals = sum(collision.event_contacts[tile] for tile in goals)
        ends = self._goals, self._goals | collision.outlets
        self.graph = MoveGraph(nodes, lambda n: bool(n.contact & ends[bool(n.body)]), Pruning())
        if any(on.is_closed and not on.unfit for on in self.cuts):
            self.graph.add_base_moves()
            self._number_places()
            self._note_base_moves()

    def _lay_out(self, cuts: Sequence[RoomCut]) -> None:
        """There is a column of nothing after each."""
        grids = [cut.with_outlets() for cut in cuts]
        size = max(len(grid) for grid, _ in grids), sum(grid.shape[1] + 1 for grid, _ in grids)
        self._tiles = np.full(size, OUTSIDE, np.uint8)
        self.cuts: list[SheetCut] = []
        self._cut_at: list[SheetCut] = []
        for cut, (grid, (dx, dy)) in zip(cuts, grids, strict=True):
            left, (height, width) = len(self._cut_at), grid.shape
            self._tiles[:height, left : left + width] = grid
            self.cuts.append(SheetCut(cut, (left + dx, dy), slice(left, left + width)))
            self._cut_at += [self.cuts[-1]] * (width + 1)

    def _check(self, terrain: Sequence[Terrain], outlets: Sequence[OpenDoor]) -> None:
        gaps = self.is_open.copy()
        for x, y in (tile for outlet in outlets for tile in outlet.tiles):
            gaps[y, x] = False
        known = self._tiles != OUTSIDE
        gaps[1:-1, 1:-1] &= ~(
            known[:-2, 1:-1] & known[2:, 1:-1] & known[1:-1, :-2] & known[1:-1, 2:]
        )
        for x in gaps.nonzero()[1].tolist():
            self._cut_at[x].is_closed = False
        checks = OutletChecks(self._tiles, terrain, self._nodes)
        contacts = iter(self._nodes.collision.outlet_contacts)
        for on in self.cuts:
            for number, outlet in enumerate(on.cut.outlets):
                on.outlets[contact := next(contacts)] = number
                if not checks.is_fit(outlet, on.corner, contact):
                    on.unfit += (number,)

    def _number_places(self) -> None:
        nodes, regions, places = self._nodes, self.graph.regions, dict[int, int]()
        for number, (_, row, contact, _, _) in enumerate(nodes.all[: nodes.ledge_count]):
            on, leader = self._cut_at[row.bit_length() - 1], regions.get(number, number)
            if contact in on.outlets:
                places[leader] = on.outlets[contact]
            elif leader not in places:
                places[leader], on.size = on.size, on.size + 1
            on.places[number] = place = places[leader]
            if number in regions:
                on.regions.add(place)
            elif len(touched := nodes.collision.touched(contact)) == 1:
                on.event_places.setdefault(touched[0], place)
            if contact & self._goals:
                on.at_goal.add(place)
        for tile in nodes.midair_touches.tiles():
            self._cut_at[tile[0]].query_tiles.append(tile)

    def _note_base_moves(self) -> None:
        cut_of = {ledge: on for on in self.cuts for ledge in on.places}
        for ledge, end, choices in self.graph.base_moves():
            on = cut_of[ledge]
            source, target = on.places[ledge], on.places.get(end) if isinstance(end, int) else end
            if target is not None and target != source:
                known = on.base_moves.get((source, target), ())
                on.base_moves[source, target] = cheapest(known, choices)
