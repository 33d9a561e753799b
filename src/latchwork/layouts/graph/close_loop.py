"""Placing a room that must meet several others, now or through rooms that are yet to come."""

from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter

from latchwork.chance import Chance
from latchwork.geometry import Point
from latchwork.layouts.graph.attach_room import Aim
from latchwork.layouts.graph.candidates import CandidateList, RoomShape
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpace, ConfigurationSpaces
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import LoopTarget, PlacementStep
from latchwork.layouts.graph.settings import CORRIDOR

Tie = tuple[Placement, ConfigurationSpace, int]
"""A room that stands, where others can stand for it, and the way by which they are to join it."""
Corridors = Sequence[Sequence[CandidateList]]
"""For each of a job's joins, a candidate_list for each of its corridors."""
_Place = tuple[RoomShape, int, int]

_FEW_OFFERS, _MOST_OFFERS = 8, 48
_MOST_PLACES = 24
_PLACES_FOR_A_PIECE = 4
_PIECES_COMPARED = 3
_CORRIDORS_TRIED = 2
_NEAR, _FAR = 0.6, 1.0
"""How far from the aim, in rooms, a place is taken at once; and a strict aim may be missed."""


class LoopCloser:
    def __init__(self, layout: PartialLayout, reach: ConfigurationSpaces, chance: Chance) -> None:
        self._layout, self._reach, self._chance = layout, reach, chance
        self.lookups = 0

    def span(
        self,
        job: PlacementStep,
        candidate_list: CandidateList,
        corridors: Corridors,
        aim: Aim,
        lead: LoopTarget | None,
    ) -> Placement | None:
        """A room that joins every host, through its corridors, and can still follow the lead."""
        layout, node, toward = self._layout, job.step.node, self._reach.toward
        ties: list[Tie] = []
        joined: list[Placement] = []
        for join, chain in zip(job.joins, corridors, strict=True):
            host = layout.rooms[join.host]
            ties.append(
                (host, toward((CORRIDOR,) * len(chain), host.free(join.host_way)), join.way)
            )
            if not chain:
                joined.append(host)
        if len(candidate_list.choices) > _FEW_OFFERS and len(joined) == len(ties) > 1:
            candidate_list = self._bridging(job, candidate_list)
        if lead:
            end = layout.rooms[lead.end]
            ties.append((end, toward(lead.chain, end.free(lead.end_way)), lead.way))
        for piece, x, y in islice(self._nearest_first(candidate_list, ties, aim), _MOST_PLACES):
            if layout.obstacles(piece, x, y, joined) == []:
                placement = layout.add(piece, x, y, node, candidate_list)
                if (
                    self.connect(job, placement, corridors)
                    and (not lead or self._leads_on(placement, lead))
                    and layout.leaves_doors_clear(placement)
                ):
                    return placement
                layout.clear(node)
        return None

    def connect(self, job: PlacementStep, placement: Placement, corridors: Corridors) -> bool:
        """Open the doors between a room that has just been added and its hosts."""
        for join, chain in zip(job.joins, corridors, strict=True):
            if not self._bridge(
                self._layout.rooms[join.host], join.host_way, placement, join.way, chain
            ):
                return False
        return True

    def _bridging(self, job: PlacementStep, candidate_list: CandidateList) -> CandidateList:
        """A long candidate_list cut down, by one look-up, to the rooms whose doors are far enough apart."""
        (a, rim), (b, other) = (
            (host := self._layout.rooms[join.host], host.free(join.host_way))
            for join in job.joins[:2]
        )
        templates = self._reach.bridging(
            candidate_list.choices[0].part.role, rim, other, b.x - a.x, b.y - a.y
        )
        return candidate_list if templates is None else candidate_list.among(templates)

    def _leads_on(self, placement: Placement, lead: LoopTarget) -> bool:
        """Whether the lead can be followed with the doors that are left."""
        if placement.piece.rims[lead.way].all_slide:
            return True
        end = self._layout.rooms[lead.end]
        bits, least = self._reach.toward(lead.chain, end.free(lead.end_way))[
            placement.free(lead.way)
        ]
        bit = (placement.y - end.y) * self._reach.stride + placement.x - end.x - least
        return bit >= 0 and bool(bits >> bit & 1)

    def _bridge(
        self,
        host: Placement,
        host_way: int,
        placement: Placement,
        way: int,
        chain: Sequence[CandidateList],
    ) -> bool:
        """Join two rooms that stand, directly or through a corridor from each of these candidate_lists."""
        layout, node = self._layout, placement.node
        own, hosts = placement.free(way), host.free(host_way)
        if not chain:
            if ports := own.meeting(hosts, host.x - placement.x, host.y - placement.y):
                layout.join(placement, ports[0], host, ports[1])
            return bool(ports)
        rest, toward, kept = chain[1:], self._reach.toward, len(layout.placements[node])
        ties = [(host, toward((), hosts), 0), (placement, toward((CORRIDOR,) * len(rest), own), 1)]
        places = (
            (piece, x, y)
            for piece, spots in self._meeting(chain[0], ties)
            for x, y in self._chance.sample(spots, _PLACES_FOR_A_PIECE)
        )
        joined = [host] if rest else [host, placement]
        free = (p for p in islice(places, _MOST_PLACES) if layout.obstacles(*p, joined) == [])
        for place in islice(free, _CORRIDORS_TRIED):
            corridor = layout.add(*place, node, chain[0])
            if self._bridge(host, host_way, corridor, 0, ()) and self._bridge(
                corridor, 1, placement, way, rest
            ):
                return True
            layout.clear(node, kept)
        return False

    def _nearest_first(
        self, candidate_list: CandidateList, ties: list[Tie], aim: Aim
    ) -> Iterator[_Place]:
        """Places that meet every tie. Those far from the aim wait while better ones are sought."""
        pitch = self._layout.pitch
        waiting: list[tuple[float, _Place]] = []
        near, far = _NEAR * _NEAR * pitch * pitch, _FAR * _FAR * pitch * pitch
        for count, (piece, spots) in enumerate(self._meeting(candidate_list, ties), 1):
            left, top = aim.x - piece.half_x, aim.y - piece.half_y
            ranked = [((x - left) * (x - left) + (y - top) * (y - top), x, y) for x, y in spots]
            ranked.sort()
            # Places that lie side by side mostly fail together.
            for miss, x, y in ranked[:: len(ranked) // _PLACES_FOR_A_PIECE + 1]:
                if miss <= near:
                    yield piece, x, y
                elif miss <= far or not aim.is_strict:
                    waiting.append((miss, (piece, x, y)))
            if count % _PIECES_COMPARED == 0:
                waiting.sort(key=itemgetter(0))
                yield from (place for _, place in waiting[:_PIECES_COMPARED])
                del waiting[:_PIECES_COMPARED]
        yield from (place for _, place in sorted(waiting, key=itemgetter(0)))

    def _meeting(
        self, candidate_list: CandidateList, ties: list[Tie]
    ) -> Iterator[tuple[RoomShape, list[Point]]]:
        """Each piece that can meet every tie, and where."""
        (host, stands, way), others, reach = ties[0], [], self._reach
        for placement, its_stands, its_way in ties[1:]:
            dx, dy = placement.x - host.x, placement.y - host.y
            if abs(dx) > reach.longest or abs(dy) > reach.longest:
                return
            others.append((its_stands, its_way, dy * reach.stride + dx))
        for offer in islice(self._layout.picker.offers(candidate_list), _MOST_OFFERS):
            pieces = offer.pieces
            self._layout.work += 1 + len(pieces) // 4
            self.lookups += len(pieces) * len(ties)
            if len(pieces) > 1:
                first = self._chance.below(len(pieces))
                pieces = pieces[first:] + pieces[:first]
            for piece in pieces:
                rims = piece.rims
                bits, least = stands[rims[way]]
                for its_stands, its_way, by in others:
                    its_bits, its_least = its_stands[rims[its_way]]
                    by += its_least - least
                    bits &= its_bits << by if by >= 0 else its_bits >> -by
                    if not bits:
                        break
                else:
                    yield piece, reach.points(bits, least, host.x, host.y)
