"""Placing the rooms that portals join. Those of stairs and pits lie one above the other."""

from collections.abc import Sequence

from latchwork.chance import Chance
from latchwork.geometry import Point
from latchwork.kit import Template, Variant
from latchwork.layouts.graph.attach_room import Aim
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import PlacementStep
from latchwork.layouts.graph.undirected_plan import PlanPortal, UndirectedPlan
from latchwork.layouts.portal_ends import stacked_offset, stacked_tiles
from latchwork.placement.spatial_index import FLOOR_STRIDE, within_floor

_ROOMS_TRIED, _PLACES_TRIED = 4, 4
_WORK_TO_LINE_UP = 3
_FAILURES_BEFORE_GATES = 6


class PortalRooms:
    """`missed` has the nodes that were placed, but whose portals then did not line up."""

    def __init__(self, undirected: UndirectedPlan, layout: PartialLayout, chance: Chance) -> None:
        self._undirected, self._layout, self._chance = undirected, layout, chance
        self.missed: set[int] = set()

    def land(self, step: PlacementStep, aim: Aim, beside: Sequence[Template]) -> Placement | None:
        """A room that only a portal joins to those that are placed."""
        layout, node, chance = self._layout, step.node, self._chance
        portal = next(p for p in self._undirected.portals_at[node] if step.hosts[0] in (p.a, p.b))
        for number, candidate in enumerate(layout.choices(step.options, node, beside)):
            if number >= _ROOMS_TRIED + layout.failures:
                break
            if not candidate.shapes:
                continue
            shape = chance.pick(candidate.shapes)
            variant, x, y = chance.pick(shape.variants), aim.x - shape.half_x, aim.y - shape.half_y
            drawn = (
                self._place(portal, node, variant, (int(x), int(y))) for _ in range(_PLACES_TRIED)
            )
            for place in sorted(filter(None, drawn), key=lambda p: abs(p[0] - x) + abs(p[1] - y)):
                if layout.obstacles(shape, *place, ()) == []:
                    placement = layout.add(shape, *place, node, node)
                    placement.variant = variant
                    if layout.leaves_doors_clear(placement):
                        return placement
                    layout.clear(node)
        return None

    def line_up(self, room: Placement) -> bool:
        """Whether each of a new room's portals can have a tile, given the rooms placed so far."""
        self._layout.work += _WORK_TO_LINE_UP
        if not (does := self._lines_up(room)):
            self.missed.add(room.node)
        return does

    def _lines_up(self, room: Placement) -> bool:
        portals, rooms = self._undirected.portals_at[room.node], self._layout.rooms
        variant = self._variant(room)
        tiles, hub = variant.portal_tiles, variant.doors[room.shape.candidate.fitting.hub]
        # Tiles behind a gate may be out of reach, so they wait until all else has failed.
        if not tiles.lie_behind(hub) and self._layout.failures < _FAILURES_BEFORE_GATES:
            return False
        for portal in portals:
            a, b = (room if end == room.node else rooms.get(end) for end in (portal.a, portal.b))
            if a and b and portal.via != "teleporter":
                offset = within_floor(b.x - a.x), b.y - a.y
                if not any(stacked_tiles(portal.via, self._variant(a), self._variant(b), *offset)):
                    return False
            elif portal.via == "pit" and a is room and not tiles.for_pits:
                return False
        return len(tiles.free) >= len(portals)

    def _place(self, portal: PlanPortal, node: int, variant: Variant, aimed: Point) -> Point | None:
        layout, chance, floors = self._layout, self._chance, self._undirected.floors
        if portal.via == "teleporter":
            reach = int(layout.table.room_distance) * (2 + layout.failures) // 2
            dx, dy = (chance.below(2 * reach + 1) - reach for _ in range(2))
            return aimed[0] + dx, aimed[1] + dy
        host, sign = (
            (layout.rooms[portal.a], 1) if node == portal.b else (layout.rooms[portal.b], -1)
        )
        first, second = (self._variant(host), variant)[::sign]
        if not (offset := stacked_offset(portal.via, first, second, chance)):
            return None
        x = within_floor(host.x) + floors[node] * FLOOR_STRIDE
        return x + sign * offset[0], host.y + sign * offset[1]

    def _variant(self, room: Placement) -> Variant:
        """Variants of one shape differ inside, so a room that has a portal keeps to one."""
        room.variant = room.variant or self._chance.pick(room.shape.variants)
        return room.variant
