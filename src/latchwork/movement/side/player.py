"""One move at a time, tile by tile: for playing a level, and for showing a play."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from heapq import heappop, heappush
from typing import NamedTuple, TypeVar

from latchwork.geometry import EAST, NORTH, SOUTH, STEP, WEST, Point
from latchwork.logic.network import Toll
from latchwork.movement.scene import Scene
from latchwork.movement.side.land import Crossing
from latchwork.movement.side.perches import Perches, Way
from latchwork.movement.side.phases import SPRINGING, STANDING
from latchwork.movement.side.prices import Price
from latchwork.movement.side.setting import charted
from latchwork.movement.side.shapes import Shape
from latchwork.movement.side.sweep import Sweep

T = TypeVar("T")
Moment = tuple[int, int, int]
"""A position and a phase."""


class Move(NamedTuple):
    """A step, a jump or a fall, up to the next foothold or the goal.

    `tiles` are those that the feet pass. `height` is that of the body used. `touches` are the tiles
    of the items, switches and goal touched on the way, and `opens` the doors paid for.
    """

    tiles: tuple[Point, ...]
    height: int
    touches: tuple[Point, ...] = ()
    opens: tuple[Toll, ...] = ()


def single_steps(sweep: Sweep, x: int, y: int, phase: int) -> Iterator[tuple[Moment, Crossing]]:
    """The steps from one position, by the tables that a sweep follows. A landing is STANDING."""
    space, now = sweep.space, sweep.phases.table[phase]
    for step in (EAST, WEST, SOUTH, NORTH):
        after = now.after(step)
        able = after and (step is not NORTH or sweep.lift(y) >> x & 1)
        if able and (crossing := space.crossing(x, y, step)):
            to_x, to_y = x + STEP[step][0], y + STEP[step][1]
            lands = space.footholds[to_y] >> to_x & 1
            yield (to_x, to_y, STANDING if lands else sweep.phases.alike(after)), crossing
            if after == SPRINGING and space.land.ladders[to_y] >> to_x & 1 and not crossing.halts:
                yield (to_x, to_y, after), crossing


class Player:
    """The moves of a side-view scene."""

    def __init__(self, scene: Scene) -> None:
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
        found: dict[object, Move] = {}
        for shape, outfits in perches.outfits.items():
            contact = perches.spaces[shape.height].contact(x, y)
            if contact is not None and now in (None, contact) and any(map(pays, outfits)):
                for move in self._moves(shape, at, pays, held, opened):
                    end = move.tiles[-1], frozenset(move.touches), frozenset(move.opens)
                    if end not in found or len(move.tiles) < len(found[end].tiles):
                        found[end] = move
        useful = (m for m in found.values() if m.tiles[-1] != at or m.touches or m.opens)
        return sorted(useful, key=lambda move: len(move.tiles))

    def _moves(
        self,
        shape: Shape,
        at: Point,
        pays: Callable[[Price], bool],
        held: Mapping[str, int],
        opened: Collection[str],
    ) -> Iterator[Move]:
        sweep, land = self._perches.sweeps[shape], self._perches.land
        space = sweep.space
        first = STANDING if space.footholds[at[1]] >> at[0] & 1 else sweep.phases.dropping
        todo = [((*at, first), Move((), shape.height))]
        seen: set[object] = set()
        for moment, (tiles, height, touches, opens) in todo:
            for (x, y, phase), crossing in single_steps(sweep, *moment):
                move = Move((*tiles, (x, y)), height, touches, opens)
                if crossing.halts:
                    touched = land.touched(space.contact(x, y) or 0)
                    due = [toll for toll in crossing.tolls if toll.door not in opened]
                    move = Move(move.tiles, height, _joined(touches, touched), _joined(opens, due))
                    spent = Counter(toll.spends for toll in move.opens)
                    if any(held.get(item, 0) < number for item, number in spent.items()):
                        continue
                if pays(crossing.price) and (key := (x, y, phase, *move[2:])) not in seen:
                    seen.add(key)
                    if phase == STANDING or self._scene.goal in move.touches:
                        yield move
                    else:
                        todo.append(((x, y, phase), move))


def _joined(first: tuple[T, ...], second: list[T]) -> tuple[T, ...]:
    return (*dict.fromkeys([*first, *second]),)


def affords(perches: Perches, held: Mapping[str, int]) -> Callable[[Price], bool]:
    """A test of whether a player who holds these things meets a price."""
    return lambda price: not price or perches.land.tariff.needs((price,)).met(held)


def hop_tiles(
    perches: Perches,
    at: Point,
    source: int,
    way: Way,
    pays: Callable[[Price], bool],
) -> list[Point]:
    """A short way from a position on one perch to another perch, by walking and then one move."""
    perch, (target, tolls) = perches.all[source], way
    end = perches.all[target]
    left, right = (end.row & -end.row).bit_length() - 1, end.row.bit_length() - 1
    sweeps = [perches.sweeps[t.shape] for t in perches.takeoffs(perch) if any(map(pays, t.prices))]
    heap = [(0, 0, body, (*at, perch.phase)) for body in range(len(sweeps))]
    came_from: dict[tuple[int, Moment], Moment | None] = {entry[2:]: None for entry in heap}
    while heap:
        _, cost, body, moment = heappop(heap)
        sweep = sweeps[body]
        for (x, y, phase), crossing in single_steps(sweep, *moment):
            if not pays(crossing.price) or crossing.tolls not in ((), tolls):
                continue
            if crossing.halts or phase == STANDING:
                reached = perches.at(x, y, sweep.shape, phase)
                if (reached, crossing.tolls) == way:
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
