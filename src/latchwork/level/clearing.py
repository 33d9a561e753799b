"""The clearing route: a short walk that brings every mob into sight and ends at the goal.

The search is breadth-first over tiles and sets of mobs seen. All the tiles that share a set move
at once, as a bitboard. It is exact until too many sets are alive; then the fullest go on.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, reduce
from operator import or_

import numpy as np

from latchwork.errors import BadInput
from latchwork.geometry import Bitboard, Point
from latchwork.level.model import Level
from latchwork.level.sight import Sight
from latchwork.movement.top import PLAIN, Ground, crossing, steps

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
    if level.movement.view != "top":
        raise BadInput("a clearing route is for top view only")
    mobs = [(entity.x, entity.y) for entity in level.entities if entity.kind == "mob"]
    if level.tiles.size > MAX_ROUTE_TILES or len(mobs) > MAX_ROUTE_MOBS:
        limits = f"{MAX_ROUTE_TILES:,} tiles and {MAX_ROUTE_MOBS:,} mobs"
        raise BadInput(f"this level is past the limit of a clearing route, {limits}")
    return _Search(level, mobs).route()


class _Search:
    def __init__(self, level: Level, mobs: list[Point]) -> None:
        self._board = board = Bitboard(level.width + 1)
        self._start, self._goal = (board.bit(e.x, e.y) for e in (level.start, level.goal))
        self._moves = _moves(level, board)
        sight = Sight(np.array([kind.solid for kind in level.terrain])[level.tiles])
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
                tiles = self._stepped(tiles)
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

    def _stepped(self, tiles: int) -> int:
        moved = 0
        for shift, able in self._moves:
            moved |= (tiles & able) << shift if shift > 0 else (tiles & able) >> -shift
        return moved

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
        rows_and_columns = (divmod(bit.bit_length() - 1, self._board.stride) for bit in route)
        return [(x, y) for y, x in rows_and_columns][::-1]

    def _sources(
        self, front: Mapping[int, int], tile: int, seen: int, in_view: int
    ) -> Iterator[tuple[int, int]]:
        for before, tiles in front.items():
            if before | in_view == seen:
                for shift, able in self._moves:
                    if source := (tile >> shift if shift > 0 else tile << -shift) & able & tiles:
                        yield source, before


def _moves(level: Level, board: Bitboard) -> list[tuple[int, int]]:
    """For each step, its shift on the board and the tiles from which it can be taken."""
    held = Counter(
        [*level.has, *level.switches, *(e.name for e in level.entities if e.kind == "item")]
    )
    grounds = [Ground.of(kind) if kind.walkable else None for kind in level.terrain]
    tiles_of = {
        ground: board.of(np.array([other == ground for other in grounds])[level.tiles])
        for ground in dict.fromkeys(
            [PLAIN, *(grounds[kind] for kind in set(level.tiles.tobytes()))]
        )
        if ground
    }
    moves = []
    for step in steps(level.movement):
        shift, able = step[1] * board.stride + step[0], 0
        for here, sources in tiles_of.items():
            for there, targets in tiles_of.items():
                needs = crossing(here, step, there)
                if needs.met(held) or needs.met({}):
                    able |= sources & (targets >> shift if shift > 0 else targets << -shift)
        moves.append((shift, able))
    return moves
