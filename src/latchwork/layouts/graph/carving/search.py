"""The search where corridors are carved. A room needs only to lie within reach of its hosts."""

from collections.abc import Iterable, Iterator
from math import sqrt

from latchwork.kit import Template
from latchwork.layouts.arrangement import Arrangement, Link, Placed, link
from latchwork.layouts.graph.attach_room import Aim
from latchwork.layouts.graph.carving.brush import Mouth
from latchwork.layouts.graph.carving.digger import Carving, Corridor, Digger
from latchwork.layouts.graph.carving.sites import SiteFinder, site_of
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import HostJoin, PlacementStep, PlacementSteps
from latchwork.layouts.graph.search import LayoutSearch
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.layouts.graph.stress_layout import Sketch
from latchwork.layouts.graph.to_arrangement import doorway, to_arrangement
from latchwork.layouts.layout import Action, Attempt
from latchwork.placement.spatial_index import within_floor

_MOST_WORK = 100
"""For each host, after which a node tries no further room."""
_SLACK = 4
"""By how many tiles a corridor may be longer than it must, in the first attempt."""
_SHORT_WAY_ROUND, _FURTHEST_AIM = 7, 1.3
"""In passages."""
_LANE_COUNTS = 4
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
        # Later attempts leave lanes for corridors to pass between rooms; or within bounds, less.
        lanes = attempt.number % _LANE_COUNTS
        slack = _SLACK + lanes * (brush.height + 1 + 2 * brush.gap)
        slack = min(lanes if layout.table.bounds else slack, brush.most - brush.shortest)
        scale = 1 + (brush.shortest + brush.walls + 1 + slack / 2) / layout.table.room_distance
        self._distance = scale * layout.table.room_distance
        wider = [(x * scale, y * scale) for x, y in sketch]
        super().__init__(steps, wider, layout, spaces, attempt)
        spread = attempt.number if steps.skeleton.is_crowded and not layout.table.bounds else 0
        self._finder = SiteFinder(brush, layout, attempt.chance, slack, spread)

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
        aim, limit = self._aim(step, layout.failures), layout.work + _MOST_WORK * len(step.joins)
        for candidate in layout.choices(step.options, node, beside):
            for shape, x, y in self._finder.sites(step, candidate.shapes, aim):
                room = layout.add(shape, x, y, node, node)
                if all(self._join(join, room) for join in step.joins) and self._leaves_doors(step):
                    return room
                self._digger.fill_in(node)
                layout.clear(node)
            if layout.work > limit:
                break
        return None

    def _aim(self, step: PlacementStep, failures: int) -> Aim:
        """The sketch of a large plan may stretch a short loop too far for it to close."""
        aim = super()._aim(step, failures)
        if not 0 < len(step.ahead) <= _SHORT_WAY_ROUND and len(step.joins) == 1:
            return aim
        x, y = aim.x, aim.y
        limits = [(join.host, _FURTHEST_AIM) for join in step.joins]
        for node, passages in [*limits, *((last, len(step.ahead)) for last in step.ahead[-1:])]:
            room = self.layout.rooms[node]
            dx, dy = x - room.middle_x, y - room.middle_y
            too_far = max(1, sqrt(dx * dx + dy * dy) / (passages * self._distance))
            x, y = room.middle_x + dx / too_far, room.middle_y + dy / too_far
        return Aim(x, y, aim.jitter, aim.is_strict)

    def _leaves_doors(self, step: PlacementStep) -> bool:
        """Looking ahead pays only where doors are easily blocked."""
        layout = self.layout
        if not (step.on_loop or layout.failures or layout.table.spacing):
            return True
        rooms = (layout.placements[node][0] for node in (step.node, *step.hosts))
        return all(map(self._digger.has_doors_left, rooms))

    def _join(self, join: HostJoin, room: Placement) -> bool:
        host = self.layout.rooms[join.host]
        if not (best := self._finder.door_pair(join, site_of(room), room.used)):
            return False
        starts, ends = [best.start], [best.end]
        if self.layout.failures:
            starts += self._mouths(host, join.host_end)
            ends += self._mouths(room, join.end)
        return self._digger.dig(host, room, starts, ends)

    def _mouths(self, room: Placement, end: int) -> Iterator[Mouth]:
        """One at each free port. A door that slides is at a random place."""
        for port in room.free(end).ports:
            yield self._brush.mouth(port, room.x, room.y, self._finder.tile_in(site_of(room)))
