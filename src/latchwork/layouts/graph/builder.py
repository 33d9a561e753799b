"""Finding a place for one node's room, and for the corridors that lead to it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import sqrt

from latchwork.chance import Chance
from latchwork.layouts.floor import Plot
from latchwork.layouts.graph.jobs import Job
from latchwork.layouts.graph.ports import Port
from latchwork.layouts.graph.reach import Chain, Reach, Stands
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.layouts.graph.troupe import Menu, Piece
from latchwork.layouts.graph.yard import Seat, Yard

Aim = tuple[float, float]
Tie = tuple[Seat, Stands, int]
"""A room that stands, where others can stand for it, and the way by which they are to join it."""

_OFFERS_AT_A_DOOR = 3
_TESTS_TO_SPROUT = 24
_TESTS_TO_FIT = 24
_GOOD = 0.6
_SPARE = 3


class Builder:
    """`blockers` gathers the rooms that were all that stood in the way of some try."""

    def __init__(self, yard: Yard, reach: Reach, chance: Chance) -> None:
        self._yard, self._deck, self._reach, self._chance = yard, yard.deck, reach, chance
        self.blockers: list[list[Plot]] = []

    def found(self, node: int, menu: Menu) -> Seat | None:
        """The first room of all."""
        for offer in self._deck.offers(menu):
            if offer.pieces:
                return self._yard.add(self._chance.pick(offer.pieces), 0, 0, node, menu)
        return None

    def branch(
        self, job: Job, menu: Menu, corridors: Sequence[Menu], aim: Aim, whim: float
    ) -> Seat | None:
        """A room that joins one host, through a corridor from each of these menus."""
        node, join = job.step.node, job.joins[0]
        for _ in range(4 if corridors else 1):
            seat: Seat | None = self._yard.rooms[join.host]
            way = join.host_way
            for corridor in corridors:
                seat = seat and self._sprout(node, seat, way, corridor, 0, aim, whim)
                way = 1
            if seat := seat and self._sprout(node, seat, way, menu, join.way, aim, whim):
                return seat
            self._yard.clear(node)
            whim += 1
        return None

    def span(
        self, job: Job, menu: Menu, corridors: Sequence[Sequence[Menu]], aim: Aim, *, leading: bool
    ) -> Seat | None:
        """A room that joins every host, through its corridors, and can still close its loop."""
        yard, node, toward = self._yard, job.step.node, self._reach.toward
        ties, joined = list[Tie](), list[Seat]()
        for join, chain in zip(job.joins, corridors, strict=True):
            host = yard.rooms[join.host]
            ties.append(
                (host, toward((CORRIDOR,) * len(chain), host.free(join.host_way)), join.way)
            )
            if not chain:
                joined.append(host)
        if lead := job.lead if leading else None:
            end = yard.rooms[lead.end]
            ties.append((end, toward(lead.chain, end.free(lead.end_way)), lead.way))
        for piece, x, y in self._places(menu, ties, joined, aim):
            seat = yard.add(piece, x, y, node, menu)
            if all(
                self._connect(seat, join.way, yard.rooms[join.host], join.host_way, chain)
                for join, chain in zip(job.joins, corridors, strict=True)
            ) and (
                not lead
                or self._leads_on(seat, lead.way, yard.rooms[lead.end], lead.end_way, lead.chain)
            ):
                return seat
            yard.clear(node)
        return None

    def _leads_on(self, seat: Seat, way: int, end: Seat, end_way: int, chain: Chain) -> bool:
        bits, least = self._reach.toward(chain, end.free(end_way))[seat.free(way)]
        bit = (seat.y - end.y) * self._reach.stride + seat.x - end.x - least
        return bit >= 0 and bool(bits >> bit & 1)

    def _sprout(
        self, node: int, host: Seat, host_way: int, menu: Menu, way: int, aim: Aim, whim: float
    ) -> Seat | None:
        yard, chance, joined = self._yard, self._chance, [host]
        tests = _TESTS_TO_SPROUT
        for port in self._ports_toward(host, host_way, aim, whim):
            out_x, out_y, (ax, ay) = host.x + port.out_x, host.y + port.out_y, port.along
            for offer in islice(self._deck.offers(menu.having(way, port.mate)), _OFFERS_AT_A_DOOR):
                entries = offer.entries(way, port.mate)
                for number in range(min(len(entries) + bool(port.slide), 2) if entries else 0):
                    piece, entry = chance.pick(entries)
                    x, y = out_x - entry.x, out_y - entry.y
                    if slack := port.slide + entry.slide:
                        by = chance.below(slack + 1) - entry.slide
                        if not number:
                            wanted = aim[0] - x - piece.half_x if ax else aim[1] - y - piece.half_y
                            by = (by + max(-entry.slide, min(port.slide, int(wanted)))) // 2
                        x, y = x + by * ax, y + by * ay
                    plots = yard.obstacles(piece, x, y, joined)
                    if plots:
                        self.blockers.append(plots)
                    elif plots is not None:
                        seat = yard.add(piece, x, y, node, menu)
                        yard.join(seat, entry, host, port)
                        return seat
                    tests -= 1
            if tests <= 0:
                break
        return None

    def _ports_toward(self, host: Seat, way: int, aim: Aim, whim: float) -> list[Port]:
        """The host's free ports, those that face the aim first."""
        ports = host.free(way).ports
        if len(ports) == 1:
            return list(ports)
        piece, bits = host.piece, self._chance.bits
        dx, dy = aim[0] - host.x - piece.half_x, aim[1] - host.y - piece.half_y
        noise = whim * sqrt(dx * dx + dy * dy) / 2**32 + 2**-32
        return sorted(ports, key=lambda p: noise * bits() - p.step[0] * dx - p.step[1] * dy)

    def _connect(
        self, seat: Seat, way: int, host: Seat, host_way: int, chain: Sequence[Menu]
    ) -> bool:
        """Join two rooms that stand, directly or through a corridor from each of these menus."""
        yard, node = self._yard, seat.node
        own, hosts = seat.free(way), host.free(host_way)
        if not chain:
            ports = own.meeting(hosts, host.x - seat.x, host.y - seat.y)
            if ports and yard.seats[node][-1] is host:
                yard.join(host, ports[1], seat, ports[0])
            elif ports:
                yard.join(seat, ports[0], host, ports[1])
            return bool(ports)
        rest, toward, kept = chain[1:], self._reach.toward, len(yard.seats[node])
        ties = [(host, toward((), hosts), 0), (seat, toward((CORRIDOR,) * len(rest), own), 1)]
        places = self._places(chain[0], ties, [host] if rest else [host, seat], None)
        for piece, x, y in islice(places, 2):
            corridor = yard.add(piece, x, y, node, chain[0])
            if self._connect(corridor, 0, host, host_way, ()) and self._connect(
                seat, way, corridor, 1, rest
            ):
                return True
            yard.clear(node, kept)
        return False

    def _places(
        self, menu: Menu, ties: list[Tie], joined: list[Seat], aim: Aim | None
    ) -> Iterator[tuple[Piece, int, int]]:
        """Free places that meet every tie. Those far from the aim wait while others are sought."""
        yard, tests, put_off = self._yard, _TESTS_TO_FIT, list[tuple[float, int, Piece, int, int]]()
        good = (_GOOD * yard.pitch) ** 2

        def ranked() -> Iterator[tuple[Piece, int, int]]:
            spare = 0
            for piece, spots in self._meeting(menu, ties):
                if aim is None:
                    for x, y in self._chance.sample(spots, 3):
                        yield piece, x, y
                    continue
                ax, ay = aim[0] - piece.half_x, aim[1] - piece.half_y
                scored = sorted(
                    [((x - ax) * (x - ax) + (y - ay) * (y - ay), x, y) for x, y in spots]
                )
                for miss, x, y in scored[:: len(scored) // 4 + 1]:
                    if miss <= good:
                        yield piece, x, y
                    else:
                        put_off.append((miss, len(put_off), piece, x, y))
                spare += 1
                if spare % _SPARE == 0 and put_off:
                    put_off.sort(key=lambda p: p[0])
                    for _, _, piece, x, y in put_off[:3]:
                        yield piece, x, y
                    put_off[:3] = []
            put_off.sort(key=lambda p: p[0])
            for _, _, piece, x, y in put_off:
                yield piece, x, y

        for piece, x, y in islice(ranked(), tests):
            plots = yard.obstacles(piece, x, y, joined)
            if plots:
                self.blockers.append(plots)
            elif plots is not None:
                yield piece, x, y

    def _meeting(
        self, menu: Menu, ties: list[Tie]
    ) -> Iterator[tuple[Piece, list[tuple[int, int]]]]:
        """Each piece that can meet every tie, and where."""
        (host, stands, way), *others = ties
        stride, longest = self._reach.stride, self._reach.longest
        shifts = []
        for seat, its_stands, its_way in others:
            if abs(seat.x - host.x) > longest or abs(seat.y - host.y) > longest:
                return
            shifts.append((its_stands, its_way, (seat.y - host.y) * stride + seat.x - host.x))
        middle = stride // 2
        for offer in self._deck.offers(menu):
            pieces = offer.pieces
            self._yard.work += 1 + len(pieces) // 4
            first = self._chance.below(len(pieces)) if len(pieces) > 1 else 0
            for piece in pieces[first:] + pieces[:first]:
                rims = piece.rims
                bits, least = stands[rims[way]]
                for its_stands, its_way, by in shifts:
                    its_bits, its_least = its_stands[rims[its_way]]
                    by += its_least - least
                    bits &= its_bits << by if by >= 0 else its_bits >> -by
                    if not bits:
                        break
                else:
                    spots = []
                    while bits:
                        bit = bits.bit_length() - 1
                        bits ^= 1 << bit
                        y, x = divmod(least + bit + middle, stride)
                        spots.append((host.x + x - middle, host.y + y))
                    yield piece, spots
