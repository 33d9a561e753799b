"""The clearing route: a short walk that brings every mob into sight and ends at the goal.

The search is breadth-first over tiles and sets of mobs seen. All the tiles that share a set move
at once, as a bitboard. It is exact until too many sets are alive; then the fullest go on.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, reduce
from operator import or_

from latchwork.errors import BadInput
from latchwork.geometry import Point
from latchwork.level.model import Level, require_level
from latchwork.level.sight import Sight
from latchwork.level.walkable_bits import Moves, WalkableBits, step_back, stepped
from latchwork.logic.requirements import may_be_met
from latchwork.movement.terrain import solid_in

MAX_ROUTE_TILES = 250_000
MAX_ROUTE_MOBS = 1000
_SETS_KEPT = 12

Front = dict[int, int]
"""For each set of mobs, a bit for each, the tiles on which the player has just seen that set."""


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
    return _Search(level, mobs).route()


class _Search:
    def __init__(self, level: Level, mobs: list[Point]) -> None:
        footing = WalkableBits(level)
        self._board = board = footing.board
        self._start, self._goal = (board.bit(e.x, e.y) for e in (level.start, level.goal))
        self._moves = _moves(level, footing)
        sight = Sight(solid_in(level.tiles, level.terrain))
        windows = map(sight.around, mobs)
        self._views = [
            (1 << n, board.of(seen) << y * board.stride + x)
            for n, ((x, y), seen) in enumerate(windows)
        ]
        self._all = (1 << len(mobs)) - 1
        self._in_view = cache(self._mobs_in_view)
        self._lookouts = cache(self._tiles_with_news)

    def route(self) -> list[Point] | None:
        fronts = [self._split(0, self._start)]
        visited = dict(fronts[0])
        while fronts[-1]:
            ahead: Front = {}
            for seen, tiles in fronts[-1].items():
                tiles = stepped(tiles, self._moves)
                if tiles & self._goal and seen == self._all:
                    return self._traced(fronts)
                for now_seen, part in self._split(seen, tiles & ~self._goal).items():
                    if fresh := part & ~visited.get(now_seen, 0):
                        visited[now_seen] = visited.get(now_seen, 0) | fresh
                        ahead[now_seen] = ahead.get(now_seen, 0) | fresh
            if len(ahead) > _SETS_KEPT:
                fullest = sorted(ahead, key=int.bit_count, reverse=True)[:_SETS_KEPT]
                ahead = {seen: ahead[seen] for seen in fullest}
            fronts.append(ahead)
        return None

    def _split(self, seen: int, tiles: int) -> Front:
        """Tiles sorted by the set that has been seen on reaching them."""
        news = tiles & self._lookouts(seen)
        parts = {seen: tiles ^ news}
        while news:
            tile = news & -news
            news ^= tile
            now_seen = seen | self._in_view(tile.bit_length() - 1)
            parts[now_seen] = parts.get(now_seen, 0) | tile
        return parts

    def _mobs_in_view(self, index: int) -> int:
        return sum([mob for mob, view in self._views if view >> index & 1])

    def _tiles_with_news(self, seen: int) -> int:
        """The tiles from which some mob outside a set can be seen."""
        return reduce(or_, [view for mob, view in self._views if not mob & seen], 0)

    def _traced(self, fronts: list[Front]) -> list[Point]:
        """The route, followed back from the goal."""
        tile, seen, route = self._goal, self._all, [self._goal]
        for front in reversed(fronts):
            in_view = 0 if tile == self._goal else self._in_view(tile.bit_length() - 1)
            tile, seen = next(self._sources(front, tile, seen, in_view))
            route.append(tile)
        return [self._board.point(tile) for tile in reversed(route)]

    def _sources(
        self, front: Mapping[int, int], tile: int, seen: int, in_view: int
    ) -> Iterator[tuple[int, int]]:
        for before, tiles in front.items():
            if before | in_view == seen and (source := step_back(tile, self._moves, tiles)):
                yield source, before


def _moves(level: Level, footing: WalkableBits) -> Moves:
    items = (entity.name for entity in level.entities if entity.kind == "item")
    held, moves = Counter([*level.has, *level.switches, *items]), dict[int, int]()
    for needs, shift, able in footing.crossings(footing.grounds):
        if may_be_met(needs, held):
            moves[shift] = moves.get(shift, 0) | able
    return moves
