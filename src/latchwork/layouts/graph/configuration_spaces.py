"""Where one room can lie so that a given chain of rooms could join it to another.

The answers are exact about doors and optimistic about space, since the rooms in between might
overlap. They are built from tables, made once for a kit, of how far each chain can carry a door.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from latchwork.geometry import Point
from latchwork.kit import Template
from latchwork.kit.footprint import Footprint
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.ports import PortSet

Chain = tuple[str, ...]
"""The roles of the rooms in between, counted from the room that is placed already."""

_LONGEST_IN_ROOMS = 6
_MOST_BITS_KEPT, _BITS_TO_KEEP_ONE = 400_000_000, 1_500
_WORK_FOR_A_NEW_ANSWER = 3
_MOST_SIFTED = 256
_FEW_PLACES, _MESHES = 5, (3, 7)
_MOST_TABLE_WORK = 1_500_000_000


class Offsets(NamedTuple):
    """A set of offsets. (x, y) is the number `y * stride + x`, and bit 0 space for `least`."""

    bits: int = 0
    least: int = 0

    def moved(self, by: int) -> "Offsets":
        return Offsets(self.bits, self.least + by)

    def has(self, offset: int) -> bool:
        return offset >= self.least and bool(self.bits >> (offset - self.least) & 1)

    def smeared(self, step: int, times: int) -> "Offsets":
        """These offsets, and each of them moved by `step` up to so many times."""
        bits, done = self.bits, 0
        while done < times:
            leap = min(done + 1, times - done)
            bits |= bits << leap * step
            done += leap
        return Offsets(bits, self.least)


def union(sets: Iterable[Offsets]) -> Offsets:
    sets = [offsets for offsets in sets if offsets.bits]
    bits, least = 0, min([offsets.least for offsets in sets], default=0)
    for offsets in sets:
        bits |= offsets.bits << offsets.least - least
    return Offsets(bits, least)


def _points(bits: int, least: int, stride: int, x: int, y: int) -> list[Point]:
    x, least, found = x - stride // 2, least + stride // 2, []
    while bits:
        bits ^= 1 << (bit := bits.bit_length() - 1)
        bit += least
        found.append((x + bit % stride, y + bit // stride))
    return found


class ConfigurationSpace(dict[PortSet, Offsets]):
    """For each port_set, where its room's top left can be, from that of the room that is to be met."""

    def __init__(
        self, doors: dict[str, Offsets], spaces: "ConfigurationSpaces", touched: Footprint | None
    ) -> None:
        self._doors, self._spaces, self._touched = doors, spaces, touched
        self._stride = spaces.stride
        spaces.kept += sum(offsets.bits.bit_length() for offsets in doors.values())

    def __missing__(self, port_set: PortSet) -> Offsets:
        found = []
        for port in port_set.ports:
            if doors := self._doors.get(port.fit):
                step = 1 if port.along[0] else self._stride
                back = port.y * self._stride + port.x + port.slide * step
                found.append(doors.smeared(step, port.slide).moved(-back))
        self[port_set] = offsets = self._clear_of(union(found), port_set.footprint)
        self._spaces.kept += offsets.bits.bit_length() + _BITS_TO_KEEP_ONE
        return offsets

    def _clear_of(self, offsets: Offsets, footprint: Footprint) -> Offsets:
        """Less those at which two small rooms would overlap, as half do for an L or a T."""
        (bits, least), touched = offsets, self._touched
        if touched and not (touched.boxy and footprint.boxy) and bits.bit_count() <= _MOST_SIFTED:
            for dx, dy in _points(bits, least, self._stride, 0, 0):
                bits ^= touched.overlaps(footprint, dx, dy) << dy * self._stride + dx - least
        return Offsets(bits, least)


_Crossings = dict[tuple[str, str, int, int], list[int]]
"""By the fit of the door in, the mate of the door out, and the slack across and down: how far it
is from one door to the other."""
_Spread = tuple[int, int, int, int]
"""A rectangle of offsets: its slack across and down, and its top left."""


def outermost(spreads: Iterable[_Spread]) -> Iterator[_Spread]:
    """Those that lie inside no other. Of many rooms with doors anywhere, few add anything."""
    wide: list[tuple[int, int, int, int]] = []
    for across, down, x, y in sorted(spreads, reverse=True):
        far_x, far_y = x + across, y + down
        for left, top, right, bottom in wide:
            if far_x <= right and far_y <= bottom and left <= x and top <= y:
                break
        else:
            wide += [(x, y, far_x, far_y)] if across or down else []
            yield across, down, x, y


class ConfigurationSpaces:
    def __init__(self, table: CandidateTable) -> None:
        self._table = table
        self.longest = _LONGEST_IN_ROOMS * (table.longest_side + 1)
        """No offset is further than this, across or down."""
        # A sieve must pass some of each column too, so the stride shares no factor with its mesh.
        self.stride = 2 * (self.longest + table.longest_side) // 21 * 21 + 22
        self.kept = 0
        """The bits that answers take up. They are forgotten when that is too many."""
        port_sets = sum(
            len(template.transforms) for template in table.kit.templates if template.weight
        )
        answers = port_sets * port_sets * (table.longest_side * self.stride + _BITS_TO_KEEP_ONE)
        self.lookup_work = (
            _WORK_FOR_A_NEW_ANSWER * max(0, answers - _MOST_BITS_KEPT) // (answers + 1)
        )
        """The work of a look-up, where answers are too many to keep. It goes by the kit and not
        by what is kept, or a seed's level would depend on the seeds before it."""
        self._answers: dict[tuple[Chain, PortSet], ConfigurationSpace] = {}
        self._by_chain: dict[tuple[Chain, str], dict[str, Offsets]] = {}
        self._crossings: dict[str, _Crossings] = {}
        self._makers: dict[str, dict[tuple[str, str, int], list[Template]]] = {}
        self._known: dict[Chain, bool] = {}

    def knows(self, chain: Chain) -> bool:
        """Whether a chain is short enough, and its rooms few enough, to be tabled."""
        if chain not in self._known:
            sides = [self._side(role) for role in chain]
            width = 2 * sum(sides[:-1])
            work = len(chain) and width * self.stride * self._count(chain[-1])
            self._known[chain] = (
                sum(sides) + self._table.longest_side < self.longest and work <= _MOST_TABLE_WORK
            )
        return self._known[chain]

    def toward(self, chain: Chain, port_set: PortSet) -> ConfigurationSpace:
        if self.kept > _MOST_BITS_KEPT:
            self._answers, self.kept = {}, 0
        space = self._answers.get((chain, port_set))
        if space is None:
            doors = defaultdict(list)
            for port in port_set.ports:
                step = 1 if port.along[0] else self.stride
                out = port.out_y * self.stride + port.out_x
                for fit, offsets in self._chain_doors(chain, port.mate).items():
                    doors[fit].append(offsets.smeared(step, port.slide).moved(out))
            space = ConfigurationSpace(
                {fit: union(sets) for fit, sets in doors.items()},
                self,
                None if chain else port_set.footprint,
            )
            self._answers[chain, port_set] = space
        return space

    def bridging(
        self, role: str, port_set: PortSet, other: PortSet, dx: int, dy: int
    ) -> list[Template] | None:
        """The only rooms of a role that could join two others, the second (dx, dy) from the first.

        `None` if a door of those two slides, when very many could.
        """
        if any(port.slide for port in (*port_set.ports, *other.ports)):
            return None
        self._crossings_of(role)
        makers, found = self._makers[role], [t for t in self._table.pool(role) if t.anywhere]
        for a in port_set.ports:
            for b in other.ports:
                move = (dy + b.y - a.out_y) * self.stride + dx + b.x - a.out_x
                found += makers.get((a.mate, b.fit, move), ())
        return found

    def points(self, bits: int, least: int, x: int, y: int) -> list[Point]:
        """The places that lie at some offsets from (x, y); of many, an even sprinkling."""
        if (count := bits.bit_count()) > _FEW_PLACES:
            sieves = self._sieves[count > 3 * _FEW_PLACES]
            bits = bits & sieves[(least + x + y) % len(sieves)] or bits
        return _points(bits, least, self.stride, x, y)

    @cached_property
    def _sieves(self) -> list[list[int]]:
        """For each mesh, the ways to keep one bit in so many."""
        size = 2 * self.longest * self.stride
        sieves = [(mesh, Offsets(1).smeared(mesh, size // mesh).bits) for mesh in _MESHES]
        return [[sieve << phase for phase in range(mesh)] for mesh, sieve in sieves]

    def _chain_doors(self, chain: Chain, first: str) -> dict[str, Offsets]:
        """Where a door of each fit can meet a chain that begins with a door of fit `first`."""
        if not chain:
            return {first: Offsets(1)}
        if (chain, first) not in self._by_chain:
            before, found = self._chain_doors(chain[:-1], first), defaultdict(list)
            for (fit, mate, across, down), moves in self._crossings_of(chain[-1]).items():
                if fit in before:
                    moved = union(map(before[fit].moved, moves))
                    found[mate].append(moved.smeared(1, across).smeared(self.stride, down))
            self._by_chain[chain, first] = {fit: union(sets) for fit, sets in found.items()}
        return self._by_chain[chain, first]

    def _crossings_of(self, role: str) -> _Crossings:
        if role not in self._crossings:
            table, spreads = self._table, defaultdict(set)
            makers = self._makers[role] = defaultdict(list)
            for template in table.pool(role):
                port_sets = dict.fromkeys(map(table.ports, template.variants))
                for a, b in (
                    (a, b) for port_set in port_sets for a in port_set.ports for b in port_set.ports
                ):
                    if a is not b or a.slide:
                        (ax, ay), (bx, by) = a.along, b.along
                        dx, dy = b.out_x - a.x - a.slide * ax, b.out_y - a.y - a.slide * ay
                        slack = a.slide * ax + b.slide * bx, a.slide * ay + b.slide * by
                        spreads[a.fit, b.mate].add((*slack, dx, dy))
                        makers[a.fit, b.mate, dy * self.stride + dx].append(template)
            crossings = self._crossings[role] = defaultdict(list)
            for (fit, mate), found in spreads.items():
                for across, down, dx, dy in outermost(found):
                    crossings[fit, mate, across, down].append(dy * self.stride + dx)
        return self._crossings[role]

    def _side(self, role: str) -> int:
        pool = self._table.pool(role)
        return max((max(t.drawing.width, t.drawing.height) for t in pool), default=0)

    def _count(self, role: str) -> int:
        return sum(len(t.transforms) * len(t.doors) ** 2 for t in self._table.pool(role))
