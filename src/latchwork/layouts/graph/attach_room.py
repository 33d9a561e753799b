"""Placing a room that has only one neighbour to meet: at one of its doors, wherever is free."""

from collections.abc import Sequence
from itertools import islice
from math import sqrt

from msgspec import Struct, structs

from latchwork.chance import Chance
from latchwork.geometry import Point
from latchwork.layouts.graph.candidates import CandidateList, RoomShape
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import PlacementStep
from latchwork.layouts.graph.ports import Port

_OFFERS_AT_A_DOOR = 3
_SLIDES = 3
_MOST_WORK = 24
_TRIES_WITH_CORRIDORS = 4
_FACING = 0.2
"""The least cosine of the angle between a door and the aim, if the aim is to be kept to."""


class Aim(Struct, frozen=True, gc=False):
    """Where a room's middle should lie, how much luck may turn it aside, and whether it is better
    to fail than to miss by far."""

    x: float
    y: float
    jitter_share: float
    is_strict: bool


class RoomAttacher:
    def __init__(self, layout: PartialLayout, chance: Chance) -> None:
        self._layout, self._chance = layout, chance

    def first(self, node: int, candidate_list: CandidateList) -> Placement | None:
        """The first room of all."""
        for offer in self._layout.picker.offers(candidate_list):
            if offer.pieces:
                return self._layout.add(self._chance.pick(offer.pieces), 0, 0, node, candidate_list)
        return None

    def branch(
        self,
        job: PlacementStep,
        candidate_list: CandidateList,
        corridors: Sequence[CandidateList],
        aim: Aim,
    ) -> Placement | None:
        """A room that joins its one host, through a corridor from each of these candidate_lists."""
        node, (host, host_way, way, *_) = job.step.node, job.joins[0]
        if not corridors:
            return self._sprout(node, self._layout.rooms[host], host_way, candidate_list, way, aim)
        for _ in range(_TRIES_WITH_CORRIDORS):
            placement: Placement | None = self._layout.rooms[host]
            for number, corridor in enumerate(corridors):
                placement = placement and self._sprout(
                    node, placement, 1 if number else host_way, corridor, 0, aim
                )
            if placement := placement and self._sprout(
                node, placement, 1, candidate_list, way, aim
            ):
                return placement
            self._layout.clear(node)
            aim = structs.replace(aim, jitter_share=aim.jitter_share + 1)
        return None

    def _sprout(
        self,
        node: int,
        host: Placement,
        host_way: int,
        candidate_list: CandidateList,
        way: int,
        aim: Aim,
    ) -> Placement | None:
        layout = self._layout
        limit, kept = layout.work + _MOST_WORK, len(layout.placements[node])
        for port in self._ports_toward(host, host_way, aim):
            for offer in islice(
                layout.picker.offers(candidate_list.having(way, port.mate)), _OFFERS_AT_A_DOOR
            ):
                if entries := offer.entries(way, port.mate):
                    piece, entry = self._chance.pick(entries)
                    if at := self._against(host, port, piece, entry, aim):
                        placement = layout.add(piece, *at, node, candidate_list)
                        layout.join(placement, entry, host, port)
                        if layout.leaves_doors_clear(placement):
                            return placement
                        layout.clear(node, kept)
            if layout.work > limit:
                break
        return None

    def _ports_toward(self, host: Placement, way: int, aim: Aim) -> Sequence[Port]:
        """The host's free ports, those that face the aim first."""
        ports = host.free(way).ports
        if len(ports) == 1:
            return ports
        dx, dy, bits = aim.x - host.middle_x, aim.y - host.middle_y, self._chance.bits
        length = sqrt(dx * dx + dy * dy)
        noise = (aim.jitter_share * length + 0.01) / 2**32
        ranked = sorted(ports, key=lambda p: noise * bits() - p.step[0] * dx - p.step[1] * dy)
        if aim.is_strict:
            least = _FACING * length
            return [p for p in ranked if p.step[0] * dx + p.step[1] * dy > least] or ranked
        return ranked

    def _against(
        self, host: Placement, port: Port, piece: RoomShape, entry: Port, aim: Aim
    ) -> Point | None:
        """A free place where two ports meet. A room that can slide is slid off what it hits."""
        x, y = host.x + port.out_x - entry.x, host.y + port.out_y - entry.y
        least, most, obstacles, joined = -entry.slide, port.slide, self._layout.obstacles, (host,)
        if least == most:
            return (x, y) if obstacles(piece, x, y, joined) == [] else None
        (ax, ay), footprint = port.along, piece.ground.footprint
        wanted = int(aim.x - x - piece.half_x if ax else aim.y - y - piece.half_y)
        by = (least + self._chance.below(most - least + 1) + max(least, min(most, wanted))) // 2
        for _ in range(_SLIDES):
            plots = obstacles(piece, x + by * ax, y + by * ay, joined)
            if plots is None:
                by = least + self._chance.below(most - least + 1)
                continue
            if not plots:
                return x + by * ax, y + by * ay
            if ax:
                before = min([plot.x for plot in plots]) - footprint.span_x - x
                after = max([plot.right for plot in plots]) - x
            else:
                before = min([plot.y for plot in plots]) - footprint.span_y - y
                after = max([plot.bottom for plot in plots]) - y
            if before >= least and (after > most or by - before < after - by):
                by = most = before
            elif after <= most:
                by = least = after
            else:
                break
        return None
