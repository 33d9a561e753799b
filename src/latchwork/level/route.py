"""The winning route: the shortest play that wins a level, with the keys and switches it needs.

It is a `tile_search` whose states are `PlayerState`s, numbered as they are found.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from latchwork.geometry import Point
from latchwork.level.model import Level, map_input_of
from latchwork.level.room_grid import tiles_of
from latchwork.level.tile_search import StepRules, TileFrontier, shortest_route
from latchwork.level.walkable_bits import WalkableBits
from latchwork.logic.network import KeyCost
from latchwork.logic.player_state import ItemCopy, PlayerState
from latchwork.logic.prover import walkthrough
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement, names_of, parse
from latchwork.movement import nav_graph
from latchwork.movement.drawn_locks import drawn_locks
from latchwork.movement.map_input import MapInput, OpenDoor
from latchwork.movement.top import PLAIN, Ground

MAX_EXACT_TILES = 250_000
MAX_EXACT_STATES = 100
MAX_EXACT_EVENTS = 24
"""With more items, key doors and switches, the states nearly always pass their limit anyway."""
_MAX_STORED_BITS = 1 << 29
"""For all the frontiers together. They are kept so that the route can be traced back."""


def winning_route(level: Level, walkable: WalkableBits | None = None) -> list[Point] | None:
    """The tiles of a winning play from the start on, so that it takes `len(route) - 1` steps.

    It is the shortest, except in side view and past the limits above. There it is the prover's
    play, which makes no needless detour but may be longer. `None` if there is neither.
    """
    can_search = level.movement.view == "top" and level.tiles.size <= MAX_EXACT_TILES
    if can_search and (route := _RouteSearch(level, walkable or WalkableBits(level)).route()):
        return route
    if not (map_input := map_input_of(level)):
        return None
    moves = _moves_by_room(level, map_input) if level.movement.view == "side" else None
    if moves is None:
        graph = nav_graph(map_input)
        if (play := walkthrough(graph.network)) is None:
            return None
        moves = graph.trace(play)
    return [map_input.start, *(tile for tile in moves if not isinstance(tile, str))]


def _moves_by_room(level: Level, map_input: MapInput) -> list[Point | str] | None:
    """A side-view win from the rooms' own moves, which earlier levels have mostly worked out."""
    # Top-view recipes need not load these.
    from latchwork.movement.side.joined_cuts import RoomBox, joined_cuts, lies_in
    from latchwork.movement.side.joined_route import joined_route

    boxes = [
        RoomBox(room.x, room.y, room.width, room.height, tiles_of(room) if room.corners else None)
        for room in level.rooms
    ]
    rooms = map_input, boxes, [door.rooms for door in level.doors]
    joined = joined_cuts(*rooms) if lies_in(*rooms) else None
    play = walkthrough(joined.network) if joined else None
    return joined_route(joined, play) if joined and play else None


class _Event(NamedTuple):
    """Tiles that change the player's state, with the arguments for `PlayerState.step`."""

    tiles: int
    doors: tuple[KeyCost, ...] = ()
    items: tuple[ItemCopy, ...] = ()
    flip: str | None = None
    is_optional: bool = False


class _RouteSearch:
    def __init__(self, level: Level, walkable: WalkableBits) -> None:
        self._level, self._bitboard = level, walkable.bitboard
        self._covering = walkable.covering
        self._goal = self._covering(self._bitboard.bit(level.goal.x, level.goal.y))
        self._sets_left = _MAX_STORED_BITS // level.tiles.size
        self._states = [PlayerState(level.has, once=frozenset(level.once))]
        self._numbers = {self._states[0]: 0}
        self._pending: dict[int, list[_Event]] = {}
        """For each state that was moved from, the events that can still happen."""
        self._events: list[_Event] = []
        self._free_moves: dict[int, int] = {}
        self._locked_moves: list[tuple[Requirement, int, int, KeyCost | None]] = []
        for needs, shift, able in walkable.crossings(self._with_doors(walkable.grounds)):
            free = able if needs is ALWAYS else 0
            self._free_moves[shift] = self._free_moves.get(shift, 0) | free
            if needs is not ALWAYS and needs is not NEVER:
                self._locked_moves.append((needs, shift, able, None))
        for lock in drawn_locks(level.tiles, level.terrain):
            self._add_key_door(self._bitboard.of_points(lock.tiles), lock.key_cost)
        self._add_trips(walkable)
        if self._locked_moves or self._events:
            self._add_items_and_switches()

    def route(self) -> list[Point] | None:
        if len(self._events) > MAX_EXACT_EVENTS:
            return None
        start = self._bitboard.bit(self._level.start.x, self._level.start.y)
        if start & self._goal:
            return [self._bitboard.point(start)]
        self._rules_in(0)
        first = dict(self._change(0, start))  # A wide body may begin on some item.
        route = shortest_route(first, self._rules_in, self._change, self._within_limits)
        return list(map(self._bitboard.point, route)) if route else None

    def _with_doors(self, grounds: dict[Ground, int]) -> dict[Ground, int]:
        """Add one ground for all the doors with the same rules, and an event for each key door."""
        locked: dict[Ground, int] = {}
        for number, door in enumerate(self._level.doors):
            if door.spends or door.forward != "always" or door.back != "always":
                tiles = self._bitboard.of_points(door.tiles)
                rules = OpenDoor((), door.facing, parse(door.forward), parse(door.back))
                ground = Ground(doors=(rules,))
                locked[ground] = locked.get(ground, 0) | tiles
                self._add_key_door(
                    tiles, KeyCost(str(number), door.spends) if door.spends else None
                )
        if not locked:
            return grounds
        return grounds | locked | {PLAIN: grounds[PLAIN] & ~sum(locked.values())}

    def _add_key_door(self, tiles: int, key_cost: KeyCost | None) -> None:
        if key_cost:
            self._events.append(_Event(self._covering(tiles), doors=(key_cost,)))

    def _add_trips(self, walkable: WalkableBits) -> None:
        """A portal that spends is paid for, if the player likes, on stepping onto an end."""
        paid_at: Counter[KeyCost] = Counter()
        for (_, needs, portal), shift, able in walkable.trips():
            self._free_moves.setdefault(shift, 0)
            if needs is ALWAYS and not portal.key_cost:
                self._free_moves[shift] |= able
            else:
                self._locked_moves.append((needs, shift, able, portal.key_cost))
            if portal.key_cost:
                paid_at[portal.key_cost] |= able
        self._events += (_Event(at, (cost,), is_optional=True) for cost, at in paid_at.items())

    def _add_items_and_switches(self) -> None:
        """Only those that some rule or door names can matter."""
        named = {name for needs, *_ in self._locked_moves for name in names_of(needs)}
        named.update(door.spends for event in self._events for door in event.doors)
        switches: Counter[str] = Counter()
        for number, entity in enumerate(self._level.entities):
            if entity.name in named:
                tile = self._covering(self._bitboard.bit(entity.x, entity.y))
                if entity.kind == "item":
                    self._events.append(_Event(tile, items=((number, entity.name),)))
                elif entity.kind == "switch":
                    switches[entity.name] |= tile
        self._events += (
            _Event(tiles, flip=name, is_optional=True) for name, tiles in switches.items()
        )

    def _rules_in(self, number: int) -> StepRules:
        state, moves = self._states[number], self._free_moves.copy()
        held = state.held() if self._locked_moves else {}
        for needs, shift, able, key_cost in self._locked_moves:
            if needs.met(held) and (not key_cost or key_cost in state.opened):
                moves[shift] |= able
        self._pending[number] = [
            event
            for event in self._events
            if state.opened.isdisjoint(event.doors) and state.taken.isdisjoint(event.items)
        ]
        triggers = 0
        for event in self._pending[number]:
            triggers |= event.tiles
        goal = self._goal & ~triggers
        # A wide body may touch the goal and a lock together.
        for _, part in self._change(number, self._goal & triggers):
            goal |= part
        return StepRules(moves, triggers, goal)

    def _change(self, number: int, tiles: int) -> Iterator[tuple[int, int]]:
        """A wide body may meet several events in one step. Doors come first."""
        parts = [(number, tiles)]
        for event_tiles, doors, items, flip, is_optional in self._pending[number]:
            if tiles & event_tiles:
                met = [(state, part & event_tiles) for state, part in parts if part & event_tiles]
                if not is_optional:
                    parts = [(state, part & ~event_tiles) for state, part in parts]
                for state, part in met:
                    if after := self._states[state].step(doors, items, flip):
                        parts.append((self._number_of(after), part))
        return ((state, part) for state, part in parts if part)

    def _number_of(self, state: PlayerState) -> int:
        number = self._numbers.setdefault(state, len(self._states))
        if number == len(self._states):
            self._states.append(state)
        return number

    def _within_limits(self, frontier: TileFrontier) -> TileFrontier:
        """The whole frontier, or nothing: a route that is found must be the shortest."""
        self._sets_left -= len(frontier)
        is_within = len(self._pending) <= MAX_EXACT_STATES and self._sets_left > 0
        return frontier if is_within else {}
