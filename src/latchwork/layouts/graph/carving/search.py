"""The search where corridors are carved. A room needs only to lie within reach of its hosts."""

from collections.abc import Iterable, Iterator, Sequence
from math import isqrt

from latchwork.geometry import Point
from latchwork.kit import Template
from latchwork.layouts.arrangement import Arrangement, Link, Placed, link
from latchwork.layouts.graph.attach_room import Aim
from latchwork.layouts.graph.candidates import RoomShape
from latchwork.layouts.graph.carving.brush import Mouth
from latchwork.layouts.graph.carving.digger import Carving, Corridor, Digger
from latchwork.layouts.graph.carving.door_pairs import DoorPair, Site, cheapest_pair
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import HostJoin, PlacementStep, PlacementSteps
from latchwork.layouts.graph.ports import Port
from latchwork.layouts.graph.search import LayoutSearch
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.layouts.graph.stress_layout import Sketch
from latchwork.layouts.graph.to_arrangement import doorway, to_arrangement
from latchwork.layouts.layout import Action, Attempt
from latchwork.placement.spatial_index import within_floor

_MOST_WORK, _PLACES_TRIED = 100, 3
_PLACES_ON_A_LOOP, _PLACES_TO_CLOSE = 3, 8
_SLACK = 4
"""By how many tiles a corridor may be longer than it must, until there are failures."""
_WEAK_PULL, _STRONG_PULL = 0.5, 2
"""What each tile by which a room misses its aim costs, in tiles of corridor."""
_LONG_WAY_ROUND, _LARGE_BRANCH, _STRAY_PLACES = 4, 8, 8
_STRETCHES = 4
"""Attempts take turns at this many distances between rooms."""


class CarvingSearch(LayoutSearch):
    def __init__(
        self,
        carving: Carving,
        steps: PlacementSteps,
        sketch: Sketch,
        layout: PartialLayout,
        spaces: ConfigurationSpaces,
        attempt: Attempt,
    ) -> None:
        self._brush = brush = carving.brush
        self._rooms, self._digger = carving.rooms, Digger(carving, layout)
        # Later attempts leave more space for corridors to pass between rooms.
        lane = brush.height + 1 + 2 * brush.gap
        self._slack = min(_SLACK + attempt.number % _STRETCHES * lane, brush.most - brush.shortest)
        scale = (
            1 + (brush.shortest + brush.walls + 1 + self._slack / 2) / layout.table.room_distance
        )
        super().__init__(
            steps, [(x * scale, y * scale) for x, y in sketch], layout, spaces, attempt
        )

    def remove(self, nodes: Iterable[int]) -> None:
        super().remove(nodes := list(nodes))
        for node in nodes:
            self._digger.fill_in(node)

    def arrangement(self) -> Arrangement:
        return to_arrangement(self.steps, self.layout, self.chance, self._add_corridors)

    def _add_corridors(self, rooms: list[Placed]) -> list[Link]:
        """Add the corridors after the nodes' rooms, and give the doors."""
        links = []
        for node, corridors in enumerate(self._digger.corridors):
            for corridor in corridors:
                placed, route = self._placed(node, corridor), corridor.route
                ends = (corridor.host, route.start), (node, route.end)
                for (room, mouth), own in zip(ends, placed.variant.doors, strict=True):
                    door = doorway(rooms[room].variant, mouth.port).openings[mouth.slide]
                    links.append(link(room, door, len(rooms), own))
                rooms.append(placed)
        return links

    def _placed(self, node: int, corridor: Corridor) -> Placed:
        area, its_area = (self.steps.requests[n].slot.area for n in (node, corridor.host))
        variant, x, y = self._rooms.of(corridor.route)
        area, floor = area if area == its_area else None, self._floors[node]
        return Placed(variant, within_floor(x), y, CORRIDOR, area=area, floor=floor, carved=True)

    def _report(self, action: Action, node: int) -> None:
        assert self._watch
        for corridor in self._digger.corridors[node]:
            self._watch(action, self._placed(node, corridor), None)
        super()._report(action, node)

    def _joined(self, step: PlacementStep, beside: list[Template]) -> Placement | None:
        layout, node = self.layout, step.node
        layout.failures = failures = self.backtracker.failures.get(step.ear, 0)
        aim, limit = self._aim(step, failures), layout.work + _MOST_WORK * len(step.joins)
        for candidate in layout.choices(step.options, node, beside):
            for shape, x, y in self._sites(step, candidate.shapes, aim) if candidate.shapes else ():
                room = layout.add(shape, x, y, node, node)
                if all(self._join(join, room) for join in step.joins) and self._leaves_doors(step):
                    return room
                self._digger.fill_in(node)
                layout.clear(node)
            if layout.work > limit:
                break
        return None

    def _leaves_doors(self, step: PlacementStep) -> bool:
        """Looking ahead pays only where doors are easily blocked."""
        layout = self.layout
        if not (step.on_loop or layout.failures or layout.table.spacing):
            return True
        rooms = (layout.placements[node][0] for node in (step.node, *step.hosts))
        return all(map(self._digger.has_doors_left, rooms))

    def _join(self, join: HostJoin, room: Placement) -> bool:
        host = self.layout.rooms[join.host]
        if not (best := self._door_pair(join, _site_of(room), room.used)):
            return False
        starts, ends = [best.start], [best.end]
        if self.layout.failures:
            starts += self._mouths(host, join.host_end)
            ends += self._mouths(room, join.end)
        return self._digger.dig(host, room, starts, ends)

    def _mouths(self, room: Placement, end: int) -> Iterator[Mouth]:
        """One at each free port. A door that slides is at a random place."""
        for port in room.free(end).ports:
            yield self._brush.mouth(port, room.x, room.y, self._tile_in(_site_of(room)))

    def _tile_in(self, site: Site) -> Point:
        shape, x, y = site
        return x + self.chance.below(shape.spaced.width), y + self.chance.below(shape.spaced.height)

    def _sites(self, step: PlacementStep, shapes: Sequence[RoomShape], aim: Aim) -> Iterator[Site]:
        """Free places for a room. On a loop, those with short corridors and near the aim."""
        drawn = (self._site(step, self.chance.pick(shapes), each) for each in self._aims(step, aim))
        free = (site for site in drawn if site and self.layout.obstacles(*site, ()) == [])
        if not step.on_loop:
            yield from free
            return
        costs, pull = {}, _STRONG_PULL if self._is_drifting(step) else _WEAK_PULL
        for site in free:
            shape, x, y = site
            cost = pull * (abs(x + shape.half_x - aim.x) + abs(y + shape.half_y - aim.y))
            for join in step.joins:
                if not (pair := self._door_pair(join, site)):
                    break
                cost += pair.cost
            else:
                costs[site] = cost
        yield from sorted(costs, key=costs.__getitem__)[:_PLACES_TRIED]

    def _aims(self, step: PlacementStep, aim: Aim) -> Iterator[Aim]:
        """One for each try. The sketch may be wrong, so any direction is tried in the end."""
        tries = _PLACES_TRIED
        if step.on_loop:
            tries *= _PLACES_TO_CLOSE if len(step.joins) > 1 else _PLACES_ON_A_LOOP
        yield from [aim] * tries
        if self.layout.failures or (not step.on_loop and step.subtree_size < _LARGE_BRANCH):
            host, reach = self.layout.rooms[step.joins[0].host], self.layout.table.room_distance
            for _ in range(_STRAY_PLACES):
                dx, dy = (reach * (2 * self.chance.fraction() - 1) for _ in "xy")
                yield Aim(host.middle_x + dx, host.middle_y + dy, aim.jitter, is_strict=False)

    def _site(self, step: PlacementStep, shape: RoomShape, aim: Aim) -> Site | None:
        """A place by one of the hosts: in line with one of its doors, or else toward the aim."""
        brush, chance, layout = self._brush, self.chance, self.layout
        join = chance.pick(step.joins)
        host = layout.rooms[join.host]
        layout.work += 3
        if not (ports := self._attacher.toward(aim, host, host.free(join.host_end))):
            return None
        port, length = ports[0], self._length(step)
        facing = [p for p in shape.port_sets[join.end].ports if p.side is port.side.opposite]
        if facing and (chance.below(2) or not (step.on_loop or layout.failures)):
            entrance = chance.pick(facing)
            start, end = brush.mouth(port, host.x, host.y), brush.mouth(entrance, 0, 0)
            slide = chance.below(port.slide + 1) - chance.below(entrance.slide + 1)
            ahead = max(length - brush.depth(port), 0)
            x = start.x - end.x + ahead * port.step[0] + slide * port.along[0]
            return Site(shape, x, start.y - end.y + ahead * port.step[1] + slide * port.along[1])
        # The distances between the two middles at which the rooms are just far enough apart.
        across = host.shape.half_x + shape.half_x + length + brush.walls
        down = host.shape.half_y + shape.half_y + length + brush.walls
        dx = aim.x - host.middle_x + across * (chance.fraction() - 0.5)
        dy = aim.y - host.middle_y + down * (chance.fraction() - 0.5)
        scale = max(abs(dx) / across, abs(dy) / down) or 1
        if scale > 1 and (self._is_drifting(step) or len(step.joins) > 1):
            scale = 1 + (scale - 1) * chance.fraction()  # Part of the way to an aim that is far.
        x, y = host.middle_x + dx / scale - shape.half_x, host.middle_y + dy / scale - shape.half_y
        return Site(shape, round(x), round(y))

    def _is_drifting(self, step: PlacementStep) -> bool:
        """Whether the shortest corridors may lead a loop too far from its sketch to close."""
        is_long = len(step.ahead) > _LONG_WAY_ROUND
        return is_long or self.layout.failures > 0 or step.node in self.steps.undirected.portals_at

    def _length(self, step: PlacementStep) -> int:
        """For a straight corridor. Failures, and large branches in a crowd, make it longer."""
        brush = self._brush
        slack = self._slack + self.layout.failures
        carried = (
            (isqrt(step.subtree_size) - 1) * self._spread * self.layout.table.longest_side // 2
        )
        least = min(brush.shortest + carried * (not step.on_loop), brush.most)
        return least + self.chance.below(min(slack, brush.most - least) + 1)

    def _door_pair(self, join: HostJoin, site: Site, used: Sequence[Port] = ()) -> DoorPair | None:
        host = self.layout.rooms[join.host]
        exits = host.free(join.host_end).ports
        entrances = site.shape.port_sets[join.end].without(used).ports
        self.layout.work += 3 + len(exits) * len(entrances) // 4
        toward = self._tile_in(site)
        return cheapest_pair(self._brush, _site_of(host), exits, site, entrances, toward)


def _site_of(room: Placement) -> Site:
    return Site(room.shape, room.x, room.y)
