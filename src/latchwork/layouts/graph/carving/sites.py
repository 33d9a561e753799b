"""Where a new room may lie, so that short corridors can join it to its hosts."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice
from math import isqrt

from latchwork.chance import Chance
from latchwork.geometry import Point
from latchwork.layouts.graph.attach_room import Aim, RoomAttacher
from latchwork.layouts.graph.candidates import RoomShape
from latchwork.layouts.graph.carving.brush import Brush
from latchwork.layouts.graph.carving.door_pairs import DoorPair, Site, cheapest_pair
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import HostJoin, PlacementStep
from latchwork.layouts.graph.ports import Port

_SITES_TRIED = 3
_DRAWS, _DRAWS_ON_A_LOOP, _DRAWS_TO_CLOSE, _STRAY_DRAWS = 3, 6, 16, 8
_WEAK_PULL, _STRONG_PULL = 0.5, 2
"""What each tile by which a room misses its aim costs, in tiles of corridor."""
_LONG_WAY_ROUND, _LARGE_BRANCH = 4, 8
_USUAL_DETOUR = 4
"""By how many tiles a corridor is longer than the gap between the boxes of its rooms."""
_SLACK_FOR_A_FAILURE = 4
_WORK_TO_DRAW = 3


def site_of(room: Placement) -> Site:
    return Site(room.shape, room.x, room.y)


class SiteFinder:
    """A corridor may be `slack` tiles longer than it must. `spread` lengthens those of branches."""

    def __init__(
        self, brush: Brush, layout: PartialLayout, chance: Chance, slack: int, spread: int
    ) -> None:
        self._brush, self._layout, self._chance = brush, layout, chance
        self._slack, self._spread = slack, spread
        self._toward = RoomAttacher(layout, chance).toward

    def sites(self, step: PlacementStep, shapes: Sequence[RoomShape], aim: Aim) -> Iterator[Site]:
        """Free places for a room. On a loop, those with short corridors and near the aim."""
        aims = self._aims(step, aim) if shapes else ()
        drawn = (self._draw(step, self._chance.pick(shapes), each) for each in aims)
        sites = filter(None, drawn)
        if step.on_loop:
            return islice(self._cheapest_first(step, sites, aim), _SITES_TRIED)
        return (site for site in sites if self._layout.obstacles(*site, ()) == [])

    def door_pair(self, join: HostJoin, site: Site, used: Sequence[Port] = ()) -> DoorPair | None:
        host = self._layout.rooms[join.host]
        exits = host.free(join.host_end).ports
        entrances = site.shape.port_sets[join.end].without(used).ports
        self._layout.work += _WORK_TO_DRAW + len(exits) * len(entrances) // 4
        return cheapest_pair(self._brush, site_of(host), exits, site, entrances, self.tile_in(site))

    def tile_in(self, site: Site) -> Point:
        variant, below = site.shape.spaced, self._chance.below
        return site.x + below(variant.width), site.y + below(variant.height)

    def _cheapest_first(
        self, step: PlacementStep, sites: Iterable[Site], aim: Aim
    ) -> Iterator[Site]:
        """A site is judged by its box, and only the best is then judged by its space and doors."""
        layout, pull = self._layout, _STRONG_PULL if self._may_drift(step) else _WEAK_PULL
        queue: list[tuple[float, int, Site, float | None]] = []
        for number, site in enumerate(dict.fromkeys(sites)):
            shape, x, y = site
            x, y = x + shape.half_x, y + shape.half_y
            guess = off_aim = pull * (abs(x - aim.x) + abs(y - aim.y))
            for join in step.joins:
                host = layout.rooms[join.host]
                across = abs(x - host.middle_x) - shape.half_x - host.shape.half_x
                down = abs(y - host.middle_y) - shape.half_y - host.shape.half_y
                guess += max(across, 0) + max(down, 0) + _USUAL_DETOUR
            heappush(queue, (guess, number, site, off_aim))
        while queue:
            _, number, site, cost = heappop(queue)
            if cost is None:
                yield site
            elif layout.obstacles(*site, ()) == []:
                for join in step.joins:
                    if not (pair := self.door_pair(join, site)):
                        break
                    cost += pair.cost
                else:
                    heappush(queue, (cost, number, site, None))

    def _aims(self, step: PlacementStep, aim: Aim) -> Iterator[Aim]:
        """One for each draw. The sketch may be wrong, so any direction is tried in the end."""
        layout, fraction = self._layout, self._chance.fraction
        on_a_loop = _DRAWS_TO_CLOSE if len(step.joins) > 1 else _DRAWS_ON_A_LOOP
        yield from [aim] * (on_a_loop if step.on_loop else _DRAWS)
        if layout.failures or (not step.on_loop and step.subtree_size < _LARGE_BRANCH):
            host, reach = layout.rooms[step.joins[0].host], layout.table.room_distance
            for _ in range(_STRAY_DRAWS):
                dx, dy = reach * (2 * fraction() - 1), reach * (2 * fraction() - 1)
                yield Aim(host.middle_x + dx, host.middle_y + dy, aim.jitter, is_strict=False)

    def _draw(self, step: PlacementStep, shape: RoomShape, aim: Aim) -> Site | None:
        """A place by one of the hosts, whether it is free or not."""
        layout, chance = self._layout, self._chance
        join = chance.pick(step.joins)
        host = layout.rooms[join.host]
        layout.work += _WORK_TO_DRAW
        if not (ports := self._toward(aim, host, host.free(join.host_end))):
            return None
        port, length = ports[0], self._length(step)
        facing = [p for p in shape.port_sets[join.end].ports if p.side is port.side.opposite]
        if facing and (chance.below(2) or not (step.on_loop or layout.failures)):
            x, y = self._in_line(host, port, shape, chance.pick(facing), length)
        else:
            x, y = self._toward_aim(step, host, shape, aim, length)
        return Site(shape, *layout.floor.moved_in(shape.spaced, x, y))

    def _in_line(
        self, host: Placement, port: Port, shape: RoomShape, entrance: Port, length: int
    ) -> Point:
        """Where a straight corridor leads from a host's port to one that faces it."""
        brush, below = self._brush, self._chance.below
        start, end = brush.mouth(port, host.x, host.y), brush.mouth(entrance, 0, 0)
        slide = below(port.slide + 1) - below(entrance.slide + 1)
        ahead = max(length - brush.depth(port), 0)
        x = start.x - end.x + ahead * port.step[0] + slide * port.along[0]
        return x, start.y - end.y + ahead * port.step[1] + slide * port.along[1]

    def _toward_aim(
        self, step: PlacementStep, host: Placement, shape: RoomShape, aim: Aim, length: int
    ) -> Point:
        """Roughly in the direction of the aim, with space for a corridor between the two rooms."""
        gap, fraction = length + self._brush.walls, self._chance.fraction
        across = host.shape.half_x + shape.half_x + gap
        down = host.shape.half_y + shape.half_y + gap
        dx = aim.x - host.middle_x + across * (fraction() - 0.5)
        dy = aim.y - host.middle_y + down * (fraction() - 0.5)
        too_far = max(abs(dx) / across, abs(dy) / down) or 1
        if too_far > 1 and (self._may_drift(step) or len(step.joins) > 1):
            too_far = 1 + (too_far - 1) * fraction()  # It goes part of the way.
        x, y = host.middle_x + dx / too_far, host.middle_y + dy / too_far
        return round(x - shape.half_x), round(y - shape.half_y)

    def _may_drift(self, step: PlacementStep) -> bool:
        """Whether short corridors may lead a loop too far from its sketch to close.

        A guide that is no host, and is not the loop's end, is the other end of a portal.
        """
        has_portal = len(step.guides) > len(step.hosts) + bool(step.ahead)
        return len(step.ahead) > _LONG_WAY_ROUND or has_portal or self._layout.failures > 0

    def _length(self, step: PlacementStep) -> int:
        """For a straight corridor. Failures, and large branches in a crowd, make it longer."""
        brush, layout = self._brush, self._layout
        rooms = 0 if step.on_loop else (isqrt(step.subtree_size) - 1) * self._spread
        least = min(brush.shortest + rooms * layout.table.longest_side // 2, brush.most)
        slack = min(self._slack + _SLACK_FOR_A_FAILURE * layout.failures, brush.most - least)
        return least + self._chance.below(slack + 1)
