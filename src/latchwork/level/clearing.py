"""The clearing route: a short walk that brings every mob into sight and ends at the goal.

It is a `tile_search` whose state is the set of mobs seen, a bit for each. The search is exact
until a frontier has too many states. Then only those with the most mobs are kept.
"""

from collections import Counter
from collections.abc import Iterable
from functools import reduce
from operator import or_

from latchwork.bitsets import each
from latchwork.errors import BadInput
from latchwork.geometry import Point
from latchwork.level.model import Level, require_level
from latchwork.level.sight import Sight
from latchwork.level.tile_search import StepRules, TileFrontier, shortest_route
from latchwork.level.walkable_bits import WalkableBits
from latchwork.logic.requirements import may_be_met
from latchwork.movement.terrain import solid_in

MAX_ROUTE_TILES = 250_000
MAX_ROUTE_MOBS = 1000
_STATES_KEPT = 12


def clearing_route(level: Level) -> list[Point] | None:
    """The tiles of the route from the start on, so that it takes `len(route) - 1` steps.

    It can always be walked, but among many mobs there may be a shorter one. Doors count as open,
    and every item as held. `None` means that no route was found. For top view only.
    """
    require_level(level, "clearing_route")
    if level.movement.view != "top":
        raise BadInput("a clearing route is for top view only")
    mobs = [(entity.x, entity.y) for entity in level.entities if entity.kind == "mob"]
    if level.tiles.size > MAX_ROUTE_TILES or len(mobs) > MAX_ROUTE_MOBS:
        limits = f"{MAX_ROUTE_TILES:,} tiles and {MAX_ROUTE_MOBS:,} mobs"
        raise BadInput(f"this level is past the limit of a clearing route, {limits}")
    return _ClearingSearch(level, mobs).route()


class _ClearingSearch:
    def __init__(self, level: Level, mobs: list[Point]) -> None:
        walkable = WalkableBits(level)
        self._bitboard = bitboard = walkable.bitboard
        self._start = bitboard.bit(level.start.x, level.start.y)
        self._goal = walkable.covering(bitboard.bit(level.goal.x, level.goal.y))
        self._moves = _open_moves(level, walkable)
        sight = Sight(solid_in(level.tiles, level.terrain))
        self._views = [
            (1 << number, bitboard.of(window) << bitboard.shift(*corner))
            for number, (corner, window) in enumerate(map(sight.around, mobs))
        ]
        """Each mob's bit, and the tiles from which it can be seen."""
        self._all_mobs = (1 << len(mobs)) - 1
        self._seen_from: dict[int, int] = {}

    def route(self) -> list[Point] | None:
        first = dict(self._change(0, self._start))
        route = shortest_route(first, self._rules_in, self._change, _most_seen)
        return list(map(self._bitboard.point, route)) if route else None

    def _rules_in(self, seen: int) -> StepRules:
        if seen == self._all_mobs:
            return StepRules(self._moves, 0, self._goal)
        new_views = [view for mob, view in self._views if not mob & seen]
        # Entering the goal too early ends the game. As a trigger, it leads to no state.
        return StepRules(self._moves, reduce(or_, new_views, self._goal), 0)

    def _change(self, seen: int, tiles: int) -> Iterable[tuple[int, int]]:
        """Tiles grouped by the mobs that have been seen on reaching them."""
        groups: TileFrontier = {}
        for tile in each(tiles):
            if not tile & self._goal:
                after = seen | self._mobs_in_view(tile)
                groups[after] = groups.get(after, 0) | tile
        return groups.items()

    def _mobs_in_view(self, tile: int) -> int:
        index = tile.bit_length()  # A smaller key than the bit itself.
        if index not in self._seen_from:
            self._seen_from[index] = sum([mob for mob, view in self._views if view & tile])
        return self._seen_from[index]


def _most_seen(frontier: TileFrontier) -> TileFrontier:
    if len(frontier) <= _STATES_KEPT:
        return frontier
    best = sorted(frontier, key=int.bit_count, reverse=True)[:_STATES_KEPT]
    return {seen: frontier[seen] for seen in best}


def _open_moves(level: Level, walkable: WalkableBits) -> dict[int, int]:
    """The steps of a player who holds every item, with every door open."""
    items = (entity.name for entity in level.entities if entity.kind == "item")
    held = Counter([*level.has, *level.switches, *items])
    moves: dict[int, int] = {}
    for needs, shift, able in walkable.crossings(walkable.grounds):
        if may_be_met(needs, held):
            moves[shift] = moves.get(shift, 0) | able
    for trip, shift, able in walkable.trips():
        if may_be_met(trip.needs, held):
            moves[shift] = moves.get(shift, 0) | able
    return moves
