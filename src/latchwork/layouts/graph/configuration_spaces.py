"""Where one room can lie so that a given chain of rooms could join it to another.

The answers are exact about doors and optimistic about space, since the rooms in between might
overlap. They are built from tables, made once for a kit, of how far each chain can carry a door.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import product

from latchwork.kit import Template
from latchwork.kit.footprint import Footprint
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.offsets import Offsets, Rings, rectangle, union
from latchwork.layouts.graph.ports import Port, PortSet
from latchwork.layouts.graph.settings import CORRIDOR, MOST_CORRIDORS

Chain = tuple[str, ...]
"""The roles of the rooms in between, counted from the room that is placed already."""
_Crossings = dict[tuple[str, str, int, int], list[int]]
"""By the fit of the door in, the mate of the door out, and the slack across and down: how far it
is from one door to the other."""
_Slack = tuple[int, int, int, int]
"""A rectangle of offsets: its slack across and down, and its top left."""
_InnerBox = tuple[int, int, int, int]
"""Left, top, width and height."""

_LONGEST_IN_ROOMS = 6
_MOST_BITS_KEPT, _BITS_TO_KEEP_ONE = 400_000_000, 1_500
_WORK_FOR_A_NEW_ANSWER = 3
_MOST_TABLE_WORK = 1_500_000_000
_BOXES_OF_A_ROOM = 3
_RADII = 0.1, 0.2, 0.35, 0.5, 0.7, 1.2
"""In rooms."""


class ConfigurationSpace(dict[PortSet, Offsets]):
    """For each port set, where its room's top left can be, from that of the room that it meets."""

    def __init__(
        self, doors: dict[str, Offsets], spaces: "ConfigurationSpaces", met: Footprint
    ) -> None:
        self._doors, self._spaces, self._met = doors, spaces, met
        self._swept: dict[tuple[str, int], Offsets] = {}
        spaces.kept += sum(offsets.bits.bit_length() for offsets in doors.values())

    def __missing__(self, ports: PortSet) -> Offsets:
        spaces, found = self._spaces, []
        for port in ports.ports:
            if doors := self._doors.get(port.fit):
                step = spaces.step_along(port)
                last_tile = port.y * spaces.stride + port.x + port.slide * step
                if not (swept := self._swept.get((port.fit, port.slide))):
                    swept = self._swept[port.fit, port.slide] = doors.swept(step, port.slide)
                    spaces.kept += swept.bits.bit_length()
                found.append(swept.moved(-last_tile))
        self[ports] = offsets = union(found).without(spaces.overlaps(self._met, ports.footprint))
        spaces.kept += offsets.bits.bit_length() + _BITS_TO_KEEP_ONE
        return offsets


class ConfigurationSpaces:
    def __init__(self, table: CandidateTable) -> None:
        self._table = table
        self.longest = _LONGEST_IN_ROOMS * (table.longest_side + 1)
        """No offset is further than this, across or down."""
        corridors = MOST_CORRIDORS * (self._side(CORRIDOR) + 1) if table.has_corridors else 0
        from_a_host = min(self.longest, table.longest_side + corridors)
        self.stride = max(2 * from_a_host, self.longest + table.longest_side) + 2
        """The offsets from a host fit in a row. Those through other rooms may run over into the
        next, which only adds places that fail later."""
        self.kept = 0
        """The bits that answers take up. They are forgotten when that is too many."""
        variants = sum(len(room.transforms) for room in table.kit.templates if room.weight)
        bits = variants * variants * (table.longest_side * self.stride + _BITS_TO_KEEP_ONE)
        self.lookup_work = _WORK_FOR_A_NEW_ANSWER * max(0, bits - _MOST_BITS_KEPT) // (bits + 1)
        """The work of a look-up, where answers are too many to keep. It depends on the kit and not
        on what is kept, or a seed's level would depend on the seeds before it."""
        self._answers: dict[tuple[Chain, PortSet], ConfigurationSpace] = {}
        self._overlaps: dict[tuple[Footprint, Footprint], Offsets] = {}
        self._by_chain: dict[tuple[Chain, str], dict[str, Offsets]] = {}
        self._crossings: dict[str, _Crossings] = {}
        self._rooms_crossing: dict[str, dict[tuple[str, str, int], list[Template]]] = {}
        self._known: dict[Chain, bool] = {}
        self._boxes = cache(self._largest_boxes)

    def knows(self, chain: Chain) -> bool:
        """Whether a chain is short enough, and its rooms few enough, to have a table."""
        if chain not in self._known:
            sides = [self._side(role) for role in chain]
            width = 2 * sum(sides[:-1])
            work = len(chain) and width * self.stride * self._count(chain[-1])
            is_short = sum(sides) + self._table.longest_side < self.longest
            self._known[chain] = is_short and work <= _MOST_TABLE_WORK
        return self._known[chain]

    def toward(self, chain: Chain, ports: PortSet) -> ConfigurationSpace:
        space = self._answers.get((chain, ports))
        if self.kept > _MOST_BITS_KEPT:
            self._answers, self._overlaps, self.kept = {}, {}, 0
        if space is None:
            found = defaultdict(list)
            for port in ports.ports:
                outside = port.out_y * self.stride + port.out_x
                for fit, offsets in self._chain_doors(chain, port.mate).items():
                    found[fit].append(
                        offsets.swept(self.step_along(port), port.slide).moved(outside)
                    )
            doors = {fit: union(sets) for fit, sets in found.items()}
            space = self._answers[chain, ports] = ConfigurationSpace(doors, self, ports.footprint)
        return space

    def bridging(
        self, role: str, first: PortSet, second: PortSet, dx: int, dy: int
    ) -> list[Template] | None:
        """The only rooms of a role that could join two others, the second (dx, dy) from the first.

        `None` if a door of those two slides, since very many rooms could then.
        """
        if any(port.slide for port in (*first.ports, *second.ports)):
            return None
        self._crossings_of(role)
        found = [room for room in self._table.pool(role) if room.anywhere]
        for a, b in product(first.ports, second.ports):
            move = (dy + b.y - a.out_y) * self.stride + dx + b.x - a.out_x
            found += self._rooms_crossing[role].get((a.mate, b.fit, move), ())
        return found

    def overlaps(self, placed: Footprint, new: Footprint) -> Offsets:
        """Offsets at which a new room surely overlaps a placed one."""
        if (placed, new) not in self._overlaps:
            found = []
            for x, y, width, height in self._boxes(placed):
                for u, v, across, down in self._boxes(new):
                    left, top = x - u - across + 1, y - v - down + 1
                    size = width + across - 1, height + down - 1
                    found.append(rectangle(left, top, *size, self.stride))
            self._overlaps[placed, new] = offsets = union(found)
            self.kept += offsets.bits.bit_length() + _BITS_TO_KEEP_ONE
        return self._overlaps[placed, new]

    def step_along(self, port: Port) -> int:
        return 1 if port.along[0] else self.stride

    @cached_property
    def rings(self) -> Rings:
        return Rings([int(radius * self._table.room_distance) for radius in _RADII], self.stride)

    def _largest_boxes(self, footprint: Footprint) -> list[_InnerBox]:
        """A few rectangles that lie within a room, less any wall that they can share."""
        if footprint.boxy:
            return [(0, 0, footprint.span_x, footprint.span_y)]
        shared, whole, stride = self._table.kit.rules.shared, footprint.whole, footprint.stride
        rows = [
            whole >> (y * stride) & ((1 << stride) - 1) for y in range(footprint.span_y + shared)
        ]
        boxes: dict[_InnerBox, None] = {}
        for y, row in enumerate(rows):
            # Adding its lowest bit to a row clears its first run of tiles.
            run = row & ~(row + (row & -row))
            top = next((n + 1 for n in reversed(range(y)) if run & ~rows[n]), 0)
            end = next((n for n in range(y, len(rows)) if run & ~rows[n]), len(rows))
            width, height = run.bit_count(), end - top
            if min(width, height) >= 3:
                boxes[run.bit_length() - width, top, width - shared, height - shared] = None
        return sorted(boxes, key=lambda box: -box[2] * box[3])[:_BOXES_OF_A_ROOM]

    def _chain_doors(self, chain: Chain, first: str) -> dict[str, Offsets]:
        """Where a door of each fit can meet a chain that begins with a door of fit `first`."""
        if not chain:
            return {first: Offsets(1)}
        if (chain, first) not in self._by_chain:
            before, alike = self._chain_doors(chain[:-1], first), defaultdict(list)
            for (fit, mate, across, down), moves in self._crossings_of(chain[-1]).items():
                if fit in before:
                    moved = union(map(before[fit].moved, moves))
                    alike[mate, down].append(moved.swept(1, across))
            found = defaultdict(list)
            for (mate, down), sets in alike.items():
                found[mate].append(union(sets).swept(self.stride, down))
            self._by_chain[chain, first] = {fit: union(sets) for fit, sets in found.items()}
        return self._by_chain[chain, first]

    def _crossings_of(self, role: str) -> _Crossings:
        if role not in self._crossings:
            slacks = defaultdict(set)
            rooms = self._rooms_crossing[role] = defaultdict(list)
            for room in self._table.pool(role):
                for ports in dict.fromkeys(map(self._table.ports, room.variants)):
                    for a, b in product(ports.ports, repeat=2):
                        if a is not b or a.slide:
                            _, _, dx, dy = slack = _slack(a, b)
                            slacks[a.fit, b.mate].add(slack)
                            rooms[a.fit, b.mate, dy * self.stride + dx].append(room)
            crossings = self._crossings[role] = defaultdict(list)
            for (fit, mate), found in slacks.items():
                for across, down, dx, dy in outermost(found):
                    crossings[fit, mate, across, down].append(dy * self.stride + dx)
        return self._crossings[role]

    def _side(self, role: str) -> int:
        rooms = self._table.pool(role)
        return max((max(room.drawing.width, room.drawing.height) for room in rooms), default=0)

    def _count(self, role: str) -> int:
        return sum(len(room.transforms) * len(room.doors) ** 2 for room in self._table.pool(role))


def _slack(way_in: Port, way_out: Port) -> _Slack:
    """The offsets from a door in one port to the door that meets another port of the room."""
    in_x, in_y = way_in.slide * way_in.along[0], way_in.slide * way_in.along[1]
    out_x, out_y = way_out.slide * way_out.along[0], way_out.slide * way_out.along[1]
    dx, dy = way_out.out_x - way_in.x - in_x, way_out.out_y - way_in.y - in_y
    return in_x + out_x, in_y + out_y, dx, dy


def outermost(slacks: Iterable[_Slack]) -> Iterator[_Slack]:
    """Those that lie inside no other. Of many rooms with doors anywhere, few add anything."""
    wide: list[tuple[int, int, int, int]] = []
    for across, down, x, y in sorted(slacks, reverse=True):
        far_x, far_y = x + across, y + down
        for left, top, right, bottom in wide:
            if far_x <= right and far_y <= bottom and left <= x and top <= y:
                break
        else:
            wide += [(x, y, far_x, far_y)] if across or down else []
            yield across, down, x, y
