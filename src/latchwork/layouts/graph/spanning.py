"""Placing a room that must meet several others, now or through rooms that are yet to come."""

from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter

from latchwork.chance import Chance
from latchwork.geometry import Point
from latchwork.layouts.graph.jobs import Job, Lead
from latchwork.layouts.graph.reach import Reach, Stands
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.layouts.graph.sprouting import Aim
from latchwork.layouts.graph.troupe import Piece, Roster
from latchwork.layouts.graph.yard import Seat, Yard

Tie = tuple[Seat, Stands, int]
"""A room that stands, where others can stand for it, and the way by which they are to join it."""
Corridors = Sequence[Sequence[Roster]]
"""For each of a job's joins, a roster for each of its corridors."""
_Place = tuple[Piece, int, int]

_FEW_OFFERS, _MOST_OFFERS = 8, 48
_MOST_PLACES = 24
_PLACES_FOR_A_PIECE = 4
_PIECES_COMPARED = 3
_CORRIDORS_TRIED = 2
_NEAR, _FAR = 0.6, 1.0
"""How far from the aim, in rooms, a place is taken at once; and a strict aim may be missed."""


class Spanning:
    def __init__(self, yard: Yard, reach: Reach, chance: Chance) -> None:
        self._yard, self._reach, self._chance = yard, reach, chance
        self.lookups = 0

    def span(
        self, job: Job, roster: Roster, corridors: Corridors, aim: Aim, lead: Lead | None
    ) -> Seat | None:
        """A room that joins every host, through its corridors, and can still follow the lead."""
        yard, node, toward = self._yard, job.step.node, self._reach.toward
        ties: list[Tie] = []
        joined: list[Seat] = []
        for join, chain in zip(job.joins, corridors, strict=True):
            host = yard.rooms[join.host]
            ties.append(
                (host, toward((CORRIDOR,) * len(chain), host.free(join.host_way)), join.way)
            )
            if not chain:
                joined.append(host)
        if len(roster.choices) > _FEW_OFFERS and len(joined) == len(ties) > 1:
            roster = self._bridging(job, roster)
        if lead:
            end = yard.rooms[lead.end]
            ties.append((end, toward(lead.chain, end.free(lead.end_way)), lead.way))
        for piece, x, y in islice(self._nearest_first(roster, ties, aim), _MOST_PLACES):
            if yard.obstacles(piece, x, y, joined) == []:
                seat = yard.add(piece, x, y, node, roster)
                if (
                    self.connect(job, seat, corridors)
                    and (not lead or self._leads_on(seat, lead))
                    and yard.leaves_doors_clear(seat)
                ):
                    return seat
                yard.clear(node)
        return None

    def connect(self, job: Job, seat: Seat, corridors: Corridors) -> bool:
        """Open the doors between a room that has just been added and its hosts."""
        for join, chain in zip(job.joins, corridors, strict=True):
            if not self._bridge(self._yard.rooms[join.host], join.host_way, seat, join.way, chain):
                return False
        return True

    def _bridging(self, job: Job, roster: Roster) -> Roster:
        """A long roster cut down, by one look-up, to the rooms whose doors are far enough apart."""
        (a, rim), (b, other) = (
            (host := self._yard.rooms[join.host], host.free(join.host_way))
            for join in job.joins[:2]
        )
        templates = self._reach.bridging(
            roster.choices[0].part.role, rim, other, b.x - a.x, b.y - a.y
        )
        return roster if templates is None else roster.among(templates)

    def _leads_on(self, seat: Seat, lead: Lead) -> bool:
        """Whether the lead can be followed with the doors that are left."""
        if seat.piece.rims[lead.way].all_slide:
            return True
        end = self._yard.rooms[lead.end]
        bits, least = self._reach.toward(lead.chain, end.free(lead.end_way))[seat.free(lead.way)]
        bit = (seat.y - end.y) * self._reach.stride + seat.x - end.x - least
        return bit >= 0 and bool(bits >> bit & 1)

    def _bridge(
        self, host: Seat, host_way: int, seat: Seat, way: int, chain: Sequence[Roster]
    ) -> bool:
        """Join two rooms that stand, directly or through a corridor from each of these rosters."""
        yard, node = self._yard, seat.node
        own, hosts = seat.free(way), host.free(host_way)
        if not chain:
            if ports := own.meeting(hosts, host.x - seat.x, host.y - seat.y):
                yard.join(seat, ports[0], host, ports[1])
            return bool(ports)
        rest, toward, kept = chain[1:], self._reach.toward, len(yard.seats[node])
        ties = [(host, toward((), hosts), 0), (seat, toward((CORRIDOR,) * len(rest), own), 1)]
        places = (
            (piece, x, y)
            for piece, spots in self._meeting(chain[0], ties)
            for x, y in self._chance.sample(spots, _PLACES_FOR_A_PIECE)
        )
        joined = [host] if rest else [host, seat]
        free = (p for p in islice(places, _MOST_PLACES) if yard.obstacles(*p, joined) == [])
        for place in islice(free, _CORRIDORS_TRIED):
            corridor = yard.add(*place, node, chain[0])
            if self._bridge(host, host_way, corridor, 0, ()) and self._bridge(
                corridor, 1, seat, way, rest
            ):
                return True
            yard.clear(node, kept)
        return False

    def _nearest_first(self, roster: Roster, ties: list[Tie], aim: Aim) -> Iterator[_Place]:
        """Places that meet every tie. Those far from the aim wait while better ones are sought."""
        pitch = self._yard.pitch
        waiting: list[tuple[float, _Place]] = []
        near, far = _NEAR * _NEAR * pitch * pitch, _FAR * _FAR * pitch * pitch
        for count, (piece, spots) in enumerate(self._meeting(roster, ties), 1):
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

    def _meeting(self, roster: Roster, ties: list[Tie]) -> Iterator[tuple[Piece, list[Point]]]:
        """Each piece that can meet every tie, and where."""
        (host, stands, way), others, reach = ties[0], [], self._reach
        for seat, its_stands, its_way in ties[1:]:
            dx, dy = seat.x - host.x, seat.y - host.y
            if abs(dx) > reach.longest or abs(dy) > reach.longest:
                return
            others.append((its_stands, its_way, dy * reach.stride + dx))
        for offer in islice(self._yard.deck.offers(roster), _MOST_OFFERS):
            pieces = offer.pieces
            self._yard.work += 1 + len(pieces) // 4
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
