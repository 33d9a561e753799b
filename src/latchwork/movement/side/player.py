"""One move at a time, tile by tile, for playing a level by hand."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from latchwork.geometry import EAST, NORTH, SOUTH, STEP, WEST, Point
from latchwork.logic.network import KeyCost
from latchwork.movement.map_input import MapInput, Trip
from latchwork.movement.side.bodies import BodySize, Shape
from latchwork.movement.side.clearances import WALL
from latchwork.movement.side.collision_rows import FREE, Crossing
from latchwork.movement.side.flight import AT_WALL, MovesUsed
from latchwork.movement.side.nav_nodes import NavNodes, lands
from latchwork.movement.side.phases import STANDING
from latchwork.movement.side.portals import PortalMoves
from latchwork.movement.side.requirement_masks import RequirementMask
from latchwork.movement.side.setup import build_nodes
from latchwork.movement.side.space import Space

T = TypeVar("T")
BodyState = tuple[int, int, int]
"""A position and a phase."""
_REMEMBERED_STATES = 30_000


class Move(NamedTuple):
    """A step, a jump or a fall, up to the next foothold, a wall, the goal or a portal's end.

    `tiles` are those that the feet pass. `shape` is that of the body used. `touches` are the tiles
    of the items, switches and goal touched on the way, and `opens` the keys used. If the body
    only grows to touch something, `tiles` holds just its own tile.
    """

    tiles: tuple[Point, ...]
    shape: Shape
    touches: tuple[Point, ...] = ()
    opens: tuple[KeyCost, ...] = ()
    uses: tuple[str, ...] = ()
    """Those of "air_jump", "dash", "wall_jump" and "spring" that it is made with."""
    on_wall: MovesUsed | None = None
    """If it ends on a wall, what has been used since the body last stood."""


def single_steps(
    space: Space, body: BodySize, x: int, y: int, phase: int
) -> Iterator[tuple[BodyState, Crossing]]:
    """The steps from one position, by the tables that a sweep follows. A landing is STANDING."""
    collision, entry = space.collision, space.phases(body)[phase]
    steps = entry.steps + entry.branches
    for direction in (EAST, WEST, SOUTH, NORTH):
        next_phases = [after for after, able in space.steps(y, steps, direction) if able >> x & 1]
        crossing = space.crossing(x, y, direction) if next_phases else None
        if crossing is None:
            continue
        dx, dy = STEP[direction]
        to_x, to_y = collision.column(x + dx), y + dy
        if (support := space.support_mask(to_y, 1 << to_x)) is not None:
            yield (to_x, to_y, STANDING), crossing._replace(mask=crossing.mask | support)
        for after in next_phases:
            if not lands(space, to_x, to_y, after):
                yield (to_x, to_y, after), crossing
    for after, able in space.steps(y, entry.branches, None):
        if able >> x & 1:
            yield (x, y, after), FREE


class Player:
    """The moves of a side-view map."""

    def __init__(self, map_input: MapInput) -> None:
        self._input = map_input
        event_tiles = [
            *map_input.items,
            *map_input.switches,
            map_input.goal,
            *map_input.portal_ends,
        ]
        self._nodes = build_nodes(map_input, event_tiles)
        self._portals = PortalMoves(self._nodes, map_input.portals)
        self.covers = self._nodes.collision.covers
        spaces = self._nodes.spaces

        # The jumps from one tile pass through many of the same states as those from the next.
        @lru_cache(_REMEMBERED_STATES)
        def steps(body: BodySize, state: BodyState) -> list[tuple[BodyState, Crossing]]:
            return [*single_steps(spaces[body.shape], body, *state)]

        self._steps = steps

    def moves(
        self,
        at: Point,
        held: Mapping[str, int],
        shape: Shape | None = None,
        opened: Collection[str] = (),
        on_wall: MovesUsed | None = None,
    ) -> list[Move]:
        """The simplest move for each landing tile and each set of things touched; simplest first.

        `held` counts the items, and the switches that are on, as the move begins. `shape` is that
        of the body now, and `opened` names the doors that are already unlocked.
        """
        nodes, (x, y) = self._nodes, at
        meets = mask_test(nodes, held)
        now = nodes.spaces[shape].contact(x, y) if shape else None
        if not meets(nodes.collision.survival_mask(now or 0)):
            return []
        if (now or 0) & self._portals.forced:
            return []
        found: dict[object, Move] = {}
        bodies = [body for body, choices in nodes.item_choices.items() if any(map(meets, choices))]
        for body in bodies:
            contact = nodes.spaces[body.shape].contact(x, y)
            if contact is None or any(other.outdoes(body) for other in bodies):
                continue
            change = nodes.collision.change(contact if now is None else now, contact)
            phase = self._first_phase(body, at, shape or body.shape, meets, on_wall)
            if change is None or phase is None:
                continue
            for move in self._moves(body, (x, y, phase), change, held, opened):
                end = move.tiles[-1], frozenset(move.touches), frozenset(move.opens)
                if end not in found or _effort(move) < _effort(found[end]):
                    found[end] = move
        useful = (m for m in found.values() if m.tiles[-1] != at or m.touches or m.opens)
        return sorted(useful, key=_effort)

    def trips(self, at: Point, shape: Shape) -> Iterator[tuple[Point, Trip]]:
        """The trips that a body can begin where it is, each with the tile where its feet arrive."""
        contact = self._nodes.spaces[shape].contact(*at)
        return self._portals.trips(contact or 0, shape)

    def survives(self, at: Point, held: Mapping[str, int], shape: Shape) -> bool:
        """Whether a player who holds these things can stay in, or on, the terrain at a tile."""
        collision, (x, y) = self._nodes.collision, at
        space = self._nodes.spaces.get(shape)
        contact = space.contact(x, y) if space else None
        to_be_in = collision.survival_mask(contact or 0)
        to_stand = (space.support_mask(y, 1 << x) if space else 0) or 0
        return mask_test(self._nodes, held)(to_be_in | to_stand)

    def _first_phase(
        self,
        body: BodySize,
        at: Point,
        shape: Shape,
        meets: Callable[[RequirementMask], bool],
        on_wall: MovesUsed | None,
    ) -> int | None:
        """How a body begins a move in the place of one with this shape, if it can."""
        space, (x, y) = self._nodes.spaces[body.shape], at
        if on_wall:
            holds = body.wall_jump and body.shape == shape and space.clear[WALL][y] >> x & 1
            return space.phases(body).holding_wall(on_wall) if holds else None
        support = space.support_mask(y, 1 << x)
        if support is not None and meets(support):
            return STANDING
        return space.phases(body).dropping if body.width == shape[1] else None

    def _moves(
        self,
        body: BodySize,
        first: BodyState,
        change: Crossing,
        held: Mapping[str, int],
        opened: Collection[str],
    ) -> Iterator[Move]:
        """The moves in one body, after the `change` to it."""
        space, collision = self._nodes.spaces[body.shape], self._nodes.collision
        meets = mask_test(self._nodes, held)

        def crossed(move: Move, x: int, y: int, crossing: Crossing) -> Move | None:
            if crossing.interrupts:
                touched = collision.touched(space.contact(x, y) or 0)
                locked = [cost for cost in crossing.key_costs if cost.door not in opened]
                touches, opens = _joined(move.touches, touched), _joined(move.opens, locked)
                move = move._replace(touches=touches, opens=opens)
                spent = Counter(key_cost.spends for key_cost in move.opens)
                if any(held.get(item, 0) < number for item, number in spent.items()):
                    return None
            return move if meets(crossing.mask) else None

        if not (begun := crossed(Move((), body.shape), *first[:2], change)):
            return
        if first[2] == STANDING and change.interrupts:
            yield begun._replace(tiles=(first[:2],))
        todo, phases, soonest = [(first, begun)], space.phases(body), dict[object, int]()
        for state, before in todo:
            for (x, y, phase), crossing in self._steps(body, state):
                entry, move = phases[phase], crossed(before, x, y, crossing)
                if move is None:
                    continue
                uses = _joined(move.uses, entry.state.uses)
                key = x, y, entry.group, move.touches, move.opens, frozenset(uses)
                if soonest.get(key, phase + 1) <= phase:
                    continue
                soonest[key] = phase
                tiles = move.tiles if (x, y) == state[:2] else (*move.tiles, (x, y))
                on_wall = entry.state.leg if entry.state.apex == AT_WALL else None
                move = Move(tiles, move.shape, move.touches, move.opens, uses, on_wall)
                ends = crossing.interrupts and (space.contact(x, y) or 0) & self._portals.ends
                is_over = phase == STANDING or on_wall or self._input.goal in move.touches
                if tiles and (is_over or ends):
                    yield move
                if not (is_over or ends & self._portals.forced):
                    todo.append(((x, y, phase), move))


def _effort(move: Move) -> tuple[bool, int, int]:
    return bool(move.on_wall), len(move.uses), len(move.tiles)


def _joined(first: tuple[T, ...], second: list[T]) -> tuple[T, ...]:
    return (*dict.fromkeys([*first, *second]),) if second else first


def mask_test(nodes: NavNodes, held: Mapping[str, int]) -> Callable[[RequirementMask], bool]:
    """A test of whether a player who holds these things meets a mask."""
    return lambda mask: not mask or nodes.collision.requirement_bits.needs((mask,)).met(held)
