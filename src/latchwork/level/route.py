"""The route: the shortest play that wins a level, with every key and switch that it takes.

The search is breadth-first over tiles and states. A state has a bit for each item taken, door
paid for and switch turned on, and all the tiles that share one move at once, as a bitboard.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from latchwork.geometry import Point
from latchwork.level.map_input import map_input_of
from latchwork.level.model import Level
from latchwork.level.walkable_bits import Moves, WalkableBits, step_back, stepped
from latchwork.logic.prover import walkthrough
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement, parse, terms
from latchwork.movement import nav_graph
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.top import PLAIN, Ground

MAX_EXACT_TILES = 250_000
MAX_EXACT_STATES = 100
MAX_EXACT_EVENTS = 24
"""With more items, key_costs and switches, the states nearly always pass their limit in the end."""
_MOST_BITS = 1 << 29
"""Of the fronts, which are all kept so that the route can be followed back."""

Front = dict[int, int]
"""For each state, the tiles on which the player has just arrived in it."""


def winning_route(level: Level, footing: WalkableBits | None = None) -> list[Point] | None:
    """The tiles of a winning play from the start on, so that it takes `len(route) - 1` steps.

    It is the shortest, except in side view and past the limits above. There it is the prover's
    play, which runs no needless errand but may go a long way round. `None` if there is neither.
    """
    can_search = level.movement.view == "top" and level.tiles.size <= MAX_EXACT_TILES
    if can_search and (route := _Search(level, footing or WalkableBits(level)).route()):
        return route
    if not (scene := map_input_of(level)):
        return None
    charted = nav_graph(scene)
    if (play := walkthrough(charted.network)) is None:
        return None
    return [scene.start, *(tile for tile in charted.trace(play) if not isinstance(tile, str))]


class _Event(NamedTuple):
    """Tiles that change the state: an item `gains` 1 of its name, a key_cost -1, and a switch flips."""

    tiles: int
    name: str
    gains: int
    flips: bool = False


class _State(NamedTuple):
    """`stops` are the events that lie ahead."""

    moves: Moves
    stops: int


class _Search:
    def __init__(self, level: Level, footing: WalkableBits) -> None:
        self._level, self._board = level, footing.board
        self._start = footing.board.bit(level.start.x, level.start.y)
        self._goal = footing.board.bit(level.goal.x, level.goal.y)
        self._free: dict[int, int] = {}
        self._ruled: list[tuple[Requirement, int, int]] = []
        self._events: list[_Event] = []
        self._states: dict[int, _State] = {}
        for needs, shift, able in footing.crossings(self._with_doors(footing.grounds)):
            self._free[shift] = self._free.get(shift, 0) | (able if needs is ALWAYS else 0)
            if needs is not ALWAYS and needs is not NEVER:
                self._ruled.append((needs, shift, able))
        if self._ruled or self._events:
            self._find_pickups()

    def route(self) -> list[Point] | None:
        if len(self._events) > MAX_EXACT_EVENTS:
            return None
        fronts, visited, states = [{0: self._start}], {0: self._start}, self._states
        room_left = _MOST_BITS // self._level.tiles.size
        while fronts[-1] and len(states) <= MAX_EXACT_STATES and room_left > 0:
            ahead: Front = {}
            for state, tiles in fronts[-1].items():
                moves, stops = states.get(state) or self._entered(state)
                moved = stepped(tiles, moves)
                if moved & self._goal:
                    return self._traced(fronts, state)
                for now, part in self._split(state, moved) if moved & stops else ((state, moved),):
                    if fresh := part & ~visited.get(now, 0):
                        visited[now] = visited.get(now, 0) | fresh
                        ahead[now] = ahead.get(now, 0) | fresh
            fronts.append(ahead)
            room_left -= len(ahead)
        return None

    def _with_doors(self, grounds: dict[Ground, int]) -> dict[Ground, int]:
        """Doors that have one rule are one ground. Those that must be paid for are events."""
        gated: dict[Ground, int] = {}
        for door in self._level.doors:
            if door.spends or not door.forward == "always" == door.back:
                tiles = sum(self._board.bit(x, y) for x, y in set(door.tiles))
                ground = Ground(
                    gate=OpenDoor((), door.facing, parse(door.forward), parse(door.back))
                )
                gated[ground] = gated.get(ground, 0) | tiles
                if door.spends:
                    self._events.append(_Event(tiles, door.spends, -1))
        return (
            grounds | gated | {PLAIN: grounds[PLAIN] & ~sum(gated.values())} if gated else grounds
        )

    def _find_pickups(self) -> None:
        """Only what some rule names can matter."""
        named = {term.name for needs, _, _ in self._ruled for term in terms(needs)}
        named.update(event.name for event in self._events)
        levers: Counter[str] = Counter()
        for entity in self._level.entities:
            if entity.kind == "item" and entity.name in named:
                self._events.append(_Event(self._board.bit(entity.x, entity.y), entity.name, 1))
            elif entity.kind == "switch" and entity.name in named:
                levers[entity.name] |= self._board.bit(entity.x, entity.y)
        self._events += (_Event(tiles, name, 1, flips=True) for name, tiles in levers.items())

    def _entered(self, state: int) -> _State:
        moves, stops = self._free.copy(), 0
        held = self._held(state) if self._ruled else {}
        for needs, shift, able in self._ruled:
            if needs.met(held):
                moves[shift] |= able
        for number, event in enumerate(self._events):
            if event.flips or not state >> number & 1:
                stops |= event.tiles
        self._states[state] = known = _State(moves, stops)
        return known

    def _held(self, state: int) -> Counter[str]:
        held = Counter(self._level.has)
        for number, event in enumerate(self._events):
            held[event.name] += event.gains * (state >> number & 1)
        return held

    def _split(self, state: int, tiles: int) -> Iterator[tuple[int, int]]:
        """Tiles that were just stepped on, by the states that the player can then be in."""
        stops = tiles & self._states[state].stops
        yield state, tiles & ~stops
        for number, event in enumerate(self._events):
            if part := stops & event.tiles:
                if event.flips:
                    yield state, part
                if event.gains > 0 or self._held(state)[event.name] > 0:
                    yield state ^ 1 << number, part

    def _traced(self, fronts: list[Front], state: int) -> list[Point]:
        """The route, followed back from the goal."""
        route = [self._goal]
        for front in reversed(fronts):
            tile, state = self._source(front, route[-1], state)
            route.append(tile)
        return [self._board.point(tile) for tile in reversed(route)]

    def _source(self, front: Front, tile: int, state: int) -> tuple[int, int]:
        for before, tiles in front.items():
            # The last front's later states were never moved from.
            moves, stops = self._states.get(before) or ({}, 0)
            leads = (state, tile) in self._split(before, tile) if tile & stops else before == state
            if leads and (source := step_back(tile, moves, tiles)):
                return source, before
        raise AssertionError("the search came this way")
