"""One move at a time, tile by tile: for playing a level, and for showing a play."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from heapq import heappop, heappush
from typing import NamedTuple, TypeVar

from latchwork.geometry import EAST, NORTH, SOUTH, STEP, WEST, Point
from latchwork.logic.network import KeyCost
from latchwork.movement.map_input import MapInput
from latchwork.movement.side.bodies import BodySize
from latchwork.movement.side.collision_rows import Crossing
from latchwork.movement.side.nav_nodes import NavNodes, Way
from latchwork.movement.side.phases import SPRINGING, STANDING
from latchwork.movement.side.requirement_masks import RequirementMask
from latchwork.movement.side.setup import charted
from latchwork.movement.side.sweep import Sweep

T = TypeVar("T")
Moment = tuple[int, int, int]
"""A position and a phase."""


class Move(NamedTuple):
    """A step, a jump or a fall, up to the next foothold or the goal.

    `tiles` are those that the feet pass. `height` is that of the body used. `touches` are the tiles
    of the items, switches and goal touched on the way, and `opens` the doors paid for. A body that
    only grows, to touch something, has its own tile alone in `tiles`.
    """

    tiles: tuple[Point, ...]
    height: int
    touches: tuple[Point, ...] = ()
    opens: tuple[KeyCost, ...] = ()


def single_steps(sweep: Sweep, x: int, y: int, phase: int) -> Iterator[tuple[Moment, Crossing]]:
    """The steps from one position, by the tables that a sweep follows. A landing is STANDING."""
    space, land = sweep.space, sweep.space.land
    for step in (EAST, WEST, SOUTH, NORTH):
        afters = [after for after, able in sweep.steps(y, phase, step) if able >> x & 1]
        if afters and (crossing := space.crossing(x, y, step)):
            to_x, to_y = x + STEP[step][0], y + STEP[step][1]
            if (due := land.support(to_y, 1 << to_x)) is not None:
                yield (to_x, to_y, STANDING), crossing._replace(price=crossing.price | due)
            for after in afters:
                passes = after == SPRINGING and land.ladders[to_y] >> to_x & 1
                if passes or not space.footholds[to_y] >> to_x & 1:
                    yield (to_x, to_y, after), crossing


class Player:
    """The moves of a side-view scene."""

    def __init__(self, scene: MapInput) -> None:
        self._scene = scene
        self._perches = charted(scene, [*scene.items, *scene.switches, scene.goal])

    def moves(
        self,
        at: Point,
        held: Mapping[str, int],
        height: int | None = None,
        opened: Collection[str] = (),
    ) -> list[Move]:
        """The shortest move to each place where the body can stand next, and by each set of things
        that it can touch on the way; shortest first.

        `held` counts the items, and the switches that are on, as the move begins. `height` is that
        of the body now, and `opened` names the doors that are paid for.
        """
        perches, (x, y) = self._perches, at
        pays = affords(perches, held)
        now = perches.spaces[height].contact(x, y) if height else None
        if not pays(perches.land.survival(now or 0)):
            return []
        found: dict[object, Move] = {}
        for shape, outfits in perches.outfits.items():
            contact = perches.spaces[shape.height].contact(x, y)
            if contact is None or not any(map(pays, outfits)):
                continue
            change = perches.land.change(contact if now is None else now, contact)
            for move in self._moves(shape, at, change, held, opened) if change else ():
                end = move.tiles[-1], frozenset(move.touches), frozenset(move.opens)
                if end not in found or len(move.tiles) < len(found[end].tiles):
                    found[end] = move
        useful = (m for m in found.values() if m.tiles[-1] != at or m.touches or m.opens)
        return sorted(useful, key=lambda move: len(move.tiles))

    def survives(self, at: Point, held: Mapping[str, int], height: int) -> bool:
        """Whether a player who holds these things can stay in, or on, the terrain at a tile."""
        land, (x, y) = self._perches.land, at
        space = self._perches.spaces.get(height)
        due = land.survival((space and space.contact(x, y)) or 0) | (land.support(y, 1 << x) or 0)
        return affords(self._perches, held)(due)

    def _moves(
        self,
        shape: BodySize,
        at: Point,
        change: Crossing,
        held: Mapping[str, int],
        opened: Collection[str],
    ) -> Iterator[Move]:
        """The moves in one body, after the `change` to it."""
        sweep, land = self._perches.sweeps[shape], self._perches.land
        pays = affords(self._perches, held)

        def crossed(move: Move, x: int, y: int, crossing: Crossing) -> Move | None:
            if crossing.halts:
                touched = land.touched(sweep.space.contact(x, y) or 0)
                due = [key_cost for key_cost in crossing.key_costs if key_cost.door not in opened]
                move = Move(*move[:2], _joined(move.touches, touched), _joined(move.opens, due))
                spent = Counter(key_cost.spends for key_cost in move.opens)
                if any(held.get(item, 0) < number for item, number in spent.items()):
                    return None
            return move if pays(crossing.price) else None

        if not (begun := crossed(Move((), shape.height), *at, change)):
            return
        support = land.support(at[1], 1 << at[0])
        stands = support is not None and pays(support)
        if stands and change.halts:
            yield begun._replace(tiles=(at,))
        todo = [((*at, STANDING if stands else sweep.phases.dropping), begun)]
        seen: set[object] = set()
        for moment, before in todo:
            for (x, y, phase), crossing in single_steps(sweep, *moment):
                move = crossed(before._replace(tiles=(*before.tiles, (x, y))), x, y, crossing)
                if move and (key := (x, y, phase, *move[2:])) not in seen:
                    seen.add(key)
                    if phase == STANDING or self._scene.goal in move.touches:
                        yield move
                    else:
                        todo.append(((x, y, phase), move))


def _joined(first: tuple[T, ...], second: list[T]) -> tuple[T, ...]:
    return (*dict.fromkeys([*first, *second]),)


def affords(perches: NavNodes, held: Mapping[str, int]) -> Callable[[RequirementMask], bool]:
    """A test of whether a player who holds these things meets a price."""
    return lambda price: not price or perches.land.requirement_bits.needs((price,)).met(held)


def hop_tiles(
    perches: NavNodes,
    at: Point,
    source: int,
    way: Way,
    pays: Callable[[RequirementMask], bool],
) -> list[Point]:
    """A short way from a position on one perch to another perch, by walking and then one move.

    It has no tiles if the body only changes, or comes to stand where it is.
    """
    perch, (target, key_costs) = perches.all[source], way
    end = perches.all[target]
    if any(map(pays, perches.changes(source).get(way, ()))):
        return []
    if perch.shape and not (end.shape or key_costs) and end.y == perch.y and end.row & perch.row:
        return []
    left, right = (end.row & -end.row).bit_length() - 1, end.row.bit_length() - 1
    sweeps = [perches.sweeps[t.shape] for t in perches.takeoffs(perch) if any(map(pays, t.prices))]
    heap = [(0, 0, body, (*at, perch.phase)) for body in range(len(sweeps))]
    came_from: dict[tuple[int, Moment], Moment | None] = {entry[2:]: None for entry in heap}
    while heap:
        _, cost, body, moment = heappop(heap)
        sweep = sweeps[body]
        for (x, y, phase), crossing in single_steps(sweep, *moment):
            if not pays(crossing.price) or crossing.key_costs not in ((), key_costs):
                continue
            if crossing.halts or phase == STANDING:
                reached = perches.at(x, y, sweep.shape, phase)
                if (reached, crossing.key_costs) == way:
                    tiles = [(x, y)]
                    while (before := came_from[body, moment]) is not None:
                        tiles.append(moment[:2])
                        moment = before
                    return tiles[::-1]
                if reached != source or crossing.halts:
                    continue
            if (body, (x, y, phase)) not in came_from and y <= max(end.y, perch.y):
                came_from[body, (x, y, phase)] = moment
                # Overrating the distance left keeps the search narrow. Costs count downward, so
                # that of equal moments the furthest on is taken first.
                guess = 2 * (max(left - x, x - right, 0) + abs(end.y - y))
                heappush(heap, (guess - cost, cost - 1, body, (x, y, phase)))
    raise AssertionError(f"the play leaves {at} by a move that the map does not have")
