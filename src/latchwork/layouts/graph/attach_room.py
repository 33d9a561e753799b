"""Placing a room that has only one neighbour to meet: at one of its doors, wherever is free."""

from collections.abc import Iterator, Sequence
from math import sqrt

from msgspec import Struct

from latchwork.chance import Chance
from latchwork.geometry import Point
from latchwork.kit import Template
from latchwork.layouts.graph.candidates import Candidate, RoomShape
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import GraphPosition, PlacementStep
from latchwork.layouts.graph.ports import Port, PortSet

_DOORS_OF_A_HUB, _PLAY = 2, 8
_SLIDES = 3
_MOST_WORK, _MOST_WORK_WITH_CORRIDORS = 24, 72
_FACING = 0.2
"""The least cosine of the angle between a door and a strict aim."""


class Aim(Struct, frozen=True, gc=False):
    """Where a room's middle should lie, and how far chance may turn it aside.

    If it `is_strict`, it is better to fail than to miss by far.
    """

    x: float
    y: float
    jitter: float
    is_strict: bool


class RoomAttacher:
    def __init__(self, layout: PartialLayout, chance: Chance) -> None:
        self._layout, self._chance = layout, chance

    def first(self, step: PlacementStep, beside: Sequence[Template], x: int) -> Placement | None:
        """The first room of all."""
        for candidate in self._layout.choices(step.options, step.node, beside):
            if candidate.shapes:
                shape = self._chance.pick(candidate.shapes)
                return self._layout.add(shape, x, 0, step.node, step.node)
        return None

    def attach(
        self, step: PlacementStep, corridors: int, aim: Aim, beside: Sequence[Template]
    ) -> Placement | None:
        """A room that joins its one host, through a number of corridors."""
        join = step.joins[0]
        host = self._layout.rooms[join.host]
        if not corridors:
            return self._room(step, host, join.host_end, aim, beside)
        limit = self._layout.work + _MOST_WORK_WITH_CORRIDORS
        for last in self._corridors(step, host, 0, corridors, aim, limit):
            if placement := self._room(step, last, 1, aim, beside):
                return placement
        return None

    def _room(
        self, step: PlacementStep, host: Placement, end: int, aim: Aim, beside: Sequence[Template]
    ) -> Placement | None:
        layout, node, own_end = self._layout, step.node, step.joins[0].end
        free, limit = host.free(end), layout.work + _MOST_WORK
        ports = self.toward(aim, host, free)
        if layout.failures and layout.table.clearance is not None:
            ports = layout.clear_ports(host, ports)
            if not ports:
                return None
        for candidate in layout.choices(step.options.meeting(own_end, free), node, beside):
            if layout.work > limit:
                break
            for port in ports:
                if placement := self._at_port(candidate, own_end, node, node, host, port, aim):
                    return placement
        return None

    def _corridors(
        self, step: PlacementStep, host: Placement, number: int, count: int, aim: Aim, limit: int
    ) -> Iterator[Placement]:
        """Lay corridors from `number` on in one way after another, and give the last of each."""
        layout, node, join = self._layout, step.node, step.joins[0]
        assert join.corridors
        free, at = host.free(1 if number else join.host_end), (node, 0, number)
        ports = self.toward(aim, host, free)
        for candidate in layout.choices(join.corridors.meeting(0, free), at):
            for port in ports:
                if layout.work > limit:
                    return
                if corridor := self._at_port(candidate, 0, node, at, host, port, aim):
                    if number + 1 == count:
                        yield corridor
                    else:
                        yield from self._corridors(step, corridor, number + 1, count, aim, limit)
                    layout.clear(node, number)

    def toward(self, aim: Aim, host: Placement, free: PortSet) -> Sequence[Port]:
        """The host's free ports, with those that face the aim first."""
        ports = free.ports
        if len(ports) == 1:
            return ports
        dx, dy, bits = aim.x - host.middle_x, aim.y - host.middle_y, self._chance.bits
        length = sqrt(dx * dx + dy * dy)
        if aim.is_strict:
            least = _FACING * length
            facing = [port for port in ports if port.step[0] * dx + port.step[1] * dy > least]
            if len(facing) == 1:
                return facing
            ports = tuple(facing) or ports
        noise = (aim.jitter * length + 0.01) / 2**32
        return sorted(ports, key=lambda p: noise * bits() - p.step[0] * dx - p.step[1] * dy)

    def _at_port(
        self,
        candidate: Candidate,
        end: int,
        node: int,
        at: GraphPosition,
        host: Placement,
        port: Port,
        aim: Aim,
    ) -> Placement | None:
        layout, entrances = self._layout, candidate.entrances(end, port.mate)
        if not entrances:
            return None
        shape, entrance = self._chance.pick(entrances)
        place = self._free_place(host, port, shape, entrance, aim)
        if place is None:
            return None
        placement = layout.add(shape, *place, node, at)
        layout.join(placement, entrance, host, port)
        if layout.leaves_doors_clear(placement):
            return placement
        layout.clear(node, len(layout.placements[node]) - 1)
        return None

    def _free_place(
        self, host: Placement, port: Port, shape: RoomShape, entrance: Port, aim: Aim
    ) -> Point | None:
        """A free place where two ports meet. A room that can slide is slid off what it hits."""
        x, y = host.x + port.out_x - entrance.x, host.y + port.out_y - entrance.y
        least, most = port.slides(entrance)
        if least > most:
            self._layout.work += 1
            return None
        obstacles, joined = self._layout.obstacles, (host,)
        if least == most:
            x, y = x + least * port.along[0], y + least * port.along[1]
            return (x, y) if obstacles(shape, x, y, joined) == [] else None
        (along_x, along_y), footprint = port.along, shape.spaced.footprint
        aimed = int(aim.x - x - shape.half_x if along_x else aim.y - y - shape.half_y)
        if len(host.shape.port_sets) - len(host.used) >= _DOORS_OF_A_HUB:
            # Near an end of the wall, it leaves the most space for the host's other neighbours.
            play = self._chance.below((most - least) // _PLAY + 1)
            slide = least + play if aimed - least < most - aimed else most - play
        else:
            aimed = least if aimed < least else most if aimed > most else aimed
            slide = (aimed + least + self._chance.below(most - least + 1)) // 2
        for _ in range(_SLIDES):
            hit = obstacles(shape, x + slide * along_x, y + slide * along_y, joined)
            if hit is None:
                slide = least + self._chance.below(most - least + 1)
                continue
            if not hit:
                return x + slide * along_x, y + slide * along_y
            if along_x:
                before = min([other.x for other in hit]) - footprint.span_x - x
                after = max([other.right for other in hit]) - x
            else:
                before = min([other.y for other in hit]) - footprint.span_y - y
                after = max([other.bottom for other in hit]) - y
            if before >= least and (after > most or slide - before < after - slide):
                slide = most = before
            elif after <= most:
                slide = least = after
            else:
                break
        return None
