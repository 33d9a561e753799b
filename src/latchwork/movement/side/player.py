"""One move at a time, tile by tile, for playing a level by hand."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple, TypeVar

from latchwork.geometry import EAST, NORTH, SOUTH, STEP, WEST, Point
from latchwork.logic.network import KeyCost
from latchwork.movement.map_input import MapInput, Trip
from latchwork.movement.side.bodies import BodySize
from latchwork.movement.side.collision_rows import Crossing
from latchwork.movement.side.nav_nodes import NavNodes, lands
from latchwork.movement.side.phases import STANDING, phases
from latchwork.movement.side.portals import PortalMoves
from latchwork.movement.side.requirement_masks import RequirementMask
from latchwork.movement.side.setup import build_nodes
from latchwork.movement.side.space import Space

T = TypeVar("T")
BodyState = tuple[int, int, int]
"""A position and a phase."""


class Move(NamedTuple):
    """A step, a jump or a fall, up to the next foothold, the goal or a portal's end.

    `tiles` are those that the feet pass. `height` is that of the body used. `touches` are the tiles
    of the items, switches and goal touched on the way, and `opens` the keys used. If the body
    only grows to touch something, `tiles` holds just its own tile.
    """

    tiles: tuple[Point, ...]
    height: int
    touches: tuple[Point, ...] = ()
    opens: tuple[KeyCost, ...] = ()


def single_steps(
    space: Space, body: BodySize, x: int, y: int, phase: int
) -> Iterator[tuple[BodyState, Crossing]]:
    """The steps from one position, by the tables that a sweep follows. A landing is STANDING."""
    collision, steps = space.collision, phases(body.jump, body.reach)[phase].steps
    for direction in (EAST, WEST, SOUTH, NORTH):
        next_phases = [after for after, able in space.steps(y, steps, direction) if able >> x & 1]
        crossing = space.crossing(x, y, direction) if next_phases else None
        if crossing is None:
            continue
        dx, dy = STEP[direction]
        to_x, to_y = x + dx, y + dy
        if (support := collision.support_mask(to_y, 1 << to_x)) is not None:
            yield (to_x, to_y, STANDING), crossing._replace(mask=crossing.mask | support)
        for after in next_phases:
            if not lands(space, to_x, to_y, after):
                yield (to_x, to_y, after), crossing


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

    def moves(
        self,
        at: Point,
        held: Mapping[str, int],
        height: int | None = None,
        opened: Collection[str] = (),
    ) -> list[Move]:
        """The shortest move for each landing tile and each set of things touched; shortest first.

        `held` counts the items, and the switches that are on, as the move begins. `height` is that
        of the body now, and `opened` names the doors that are already unlocked.
        """
        nodes, (x, y) = self._nodes, at
        meets = mask_test(nodes, held)
        now = nodes.spaces[height].contact(x, y) if height else None
        if not meets(nodes.collision.survival_mask(now or 0)):
            return []
        if (now or 0) & self._portals.forced:
            return []
        found: dict[object, Move] = {}
        for body, choices in nodes.item_choices.items():
            contact = nodes.spaces[body.height].contact(x, y)
            if contact is None or not any(map(meets, choices)):
                continue
            change = nodes.collision.change(contact if now is None else now, contact)
            for move in self._moves(body, at, change, held, opened) if change else ():
                end = move.tiles[-1], frozenset(move.touches), frozenset(move.opens)
                if end not in found or len(move.tiles) < len(found[end].tiles):
                    found[end] = move
        useful = (m for m in found.values() if m.tiles[-1] != at or m.touches or m.opens)
        return sorted(useful, key=lambda move: len(move.tiles))

    def trips(self, at: Point, height: int) -> Iterator[tuple[Point, Trip]]:
        """The trips that a body can begin where it is, each with the tile where its feet arrive."""
        contact = self._nodes.spaces[height].contact(*at)
        return self._portals.trips(contact or 0, height)

    def survives(self, at: Point, held: Mapping[str, int], height: int) -> bool:
        """Whether a player who holds these things can stay in, or on, the terrain at a tile."""
        collision, (x, y) = self._nodes.collision, at
        space = self._nodes.spaces.get(height)
        contact = space.contact(x, y) if space else None
        to_be_in = collision.survival_mask(contact or 0)
        to_stand = collision.support_mask(y, 1 << x) or 0
        return mask_test(self._nodes, held)(to_be_in | to_stand)

    def _moves(
        self,
        body: BodySize,
        at: Point,
        change: Crossing,
        held: Mapping[str, int],
        opened: Collection[str],
    ) -> Iterator[Move]:
        """The moves in one body, after the `change` to it."""
        space, collision = self._nodes.spaces[body.height], self._nodes.collision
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

        if not (begun := crossed(Move((), body.height), *at, change)):
            return
        support = collision.support_mask(at[1], 1 << at[0])
        stands = support is not None and meets(support)
        if stands and change.interrupts:
            yield begun._replace(tiles=(at,))
        todo = [((*at, STANDING if stands else phases(body.jump, body.reach).dropping), begun)]
        seen: set[object] = set()
        for state, before in todo:
            for (x, y, phase), crossing in single_steps(space, body, *state):
                move = crossed(before._replace(tiles=(*before.tiles, (x, y))), x, y, crossing)
                if move is None or (key := (x, y, phase, move.touches, move.opens)) in seen:
                    continue
                seen.add(key)
                ends = crossing.interrupts and (space.contact(x, y) or 0) & self._portals.ends
                is_over = phase == STANDING or self._input.goal in move.touches
                if is_over or ends:
                    yield move
                if not (is_over or ends & self._portals.forced):
                    todo.append(((x, y, phase), move))


def _joined(first: tuple[T, ...], second: list[T]) -> tuple[T, ...]:
    return (*dict.fromkeys([*first, *second]),)


def mask_test(nodes: NavNodes, held: Mapping[str, int]) -> Callable[[RequirementMask], bool]:
    """A test of whether a player who holds these things meets a mask."""
    return lambda mask: not mask or nodes.collision.requirement_bits.needs((mask,)).met(held)
