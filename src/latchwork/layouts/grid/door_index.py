"""The candidates for cells, indexed by their doors so that a cell's choices are a few ANDs away.

A set of cell rooms is an integer with one bit for each, and so is a set of joints.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from latchwork.bitsets import each, indexes
from latchwork.kit import ORDINARY, Held, Template
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.grid.cell_rooms import CellRoom, Joint, cell_rooms
from latchwork.layouts.grid.ports import Ports, Shape, is_stairs, side_of
from latchwork.placement.candidates import Candidates
from latchwork.placement.slot import Slot
from latchwork.placement.weighted_choice import WeightedChoice

_KEPT = 4096


class DoorIndex:
    """The cell rooms that serve `roles`, for a player who holds `held`."""

    def __init__(
        self, candidates: Candidates, roles: Iterable[str], ports: Ports, held: Held
    ) -> None:
        self.candidates, self.ports, self.held = candidates, ports, held
        pools = {role: candidates.rooms(Slot(role)) for role in roles}
        templates = dict.fromkeys(template for pool in pools.values() for template in pool)
        self.rooms = [room for template in templates for room in cell_rooms(template, ports, held)]
        self.of_template: defaultdict[Template, int] = defaultdict(int)
        self.of_shape: defaultdict[Shape, int] = defaultdict(int)
        self.one_way: defaultdict[int | None, int] = defaultdict(int)
        """For each port, the rooms that have no way back from it."""
        for number, room in enumerate(self.rooms):
            room.bit = 1 << number
            self.of_template[room.template] |= room.bit
            self.of_shape[room.shape] |= room.bit
            self.one_way[room.one_way_port] |= room.bit
        self.of_role = {role: self._of(pool) for role, pool in pools.items()}
        self.with_min = {role: [t for t in pool if t.min] for role, pool in pools.items()}
        self.ordinary = self.of_role[ORDINARY]
        self.starts, self.goals = self.of_role["start"], self.of_role["goal"]
        self.between = self.where(lambda room: room.template.role not in ("start", "goal"))
        self.final = self.where(lambda room: room.is_final)
        self.two_way = self.one_way[None] & ~self.final
        self.has_one_way = len(self.one_way) > 1
        self.with_max = self.where(lambda room: room.template.max < UNLIMITED)
        self.plentiful = self.ordinary & ~self.with_max

        self.having: list[dict[int, int]] = [{} for _ in ports.cell]
        """For each port and joint, the rooms that can make it."""
        self.with_door = [0] * len(ports.cell)
        """For each port, the rooms that can make any joint."""
        self.toward: defaultdict[int | None, int] = defaultdict(int)
        """The joints that are one-way toward each side; and under `None`, the two-way ones."""
        self._index_joints()
        self._index_stairs()
        two_way_joints = {*each(self.toward[None])}
        facing = (
            {joint for port in ports.every if side_of(port) == side for joint in self.having[port]}
            for side in ports.sides
        )
        self.is_uniform = all(len(own) <= 1 and own <= two_way_joints for own in facing)
        """Whether any two doors that face each other join, so that no cell constrains another."""
        self._required = [
            (room.bit, sum(1 << port for port in room.cell_doors))
            for room in self.rooms
            if room.template.required
        ]
        self.with_ports = lru_cache(_KEPT)(self._with_ports)
        self.dead_ends = self.where(lambda room: 1 in self._door_counts(room))
        self.through = self.where(lambda room: max(self._door_counts(room), default=0) > 1)

        at_depth = {
            depth: self._of(
                {t for r in pools for t in candidates.rooms(Slot(r, depth=(depth, depth)))}
            )
            for depth in candidates.depth_bands
        }
        self.at_depth = lru_cache(_KEPT)(lambda depth: at_depth[candidates.band(depth)])
        self.has_depths = len(at_depth) > 1
        self.is_plain = not self.has_depths and all(r.bit & self.two_way for r in self.rooms)
        """Whether a cell's sides alone say which rooms suit it."""
        self.fills_any_cell = (
            self.is_plain
            and self.is_uniform
            and not ports.has_large_rooms
            and all(self.with_ports(sides) & self.ordinary for sides in range(1, 16))
        )
        """Whether no cell can be such that only a special room fits it."""
        self.in_area = cache(self._in_area)
        self.options = lru_cache(_KEPT)(self._options)
        self.entrances = lru_cache(_KEPT)(self._entrances)
        self.beside = lru_cache(_KEPT)(self._beside)

    def where(self, suits: Callable[[CellRoom], object]) -> int:
        return sum(room.bit for room in self.rooms if suits(room))

    def listed(self, rooms: int) -> list[CellRoom]:
        return [self.rooms[index] for index in indexes(rooms)]

    def _in_area(self, area: str | None) -> int:
        """The rooms that may lie in an area, or outside all areas."""
        slots = (Slot(role, area=area) for role in self.of_role)
        return self._of({room for slot in slots for room in self.candidates.rooms(slot)})

    def shapes(self, rooms: int) -> frozenset[Shape]:
        return frozenset(shape for shape, own in self.of_shape.items() if own & rooms)

    def side_sets(self, role: str) -> int:
        """For how many sets of sides a role has a room."""
        return sum(bool(self.with_ports(sides) & self.of_role[role]) for sides in range(16))

    def _of(self, templates: Iterable[Template]) -> int:
        return sum(self.of_template[template] for template in templates)

    def _options(self, rooms: int, pool: int = 0) -> WeightedChoice[CellRoom]:
        """Some rooms to draw from. Those of the `pool` keep their turns for other cells."""
        return WeightedChoice(self.listed(rooms), [room.template for room in self.listed(pool)])

    def _entrances(self, rooms: int, side: int | None) -> list[tuple[int, int]]:
        """The ports on a side, or one of each cell, and those of the rooms that can begin there."""
        ports = self.ports
        if side is None:
            cells = range(0, len(ports.shape), 8)
            found = [(port, self.of_shape[ports.shape[port]]) for port in cells]
        else:
            found = [(port, self.with_door[port]) for port in ports.every if side_of(port) == side]
        return [(port, own & rooms) for port, own in found if own & rooms]

    def _beside(self, rooms: int, port: int, back: int, joints: int) -> int:
        """The rooms whose port `back` can meet a port of any of these, by one of the `joints`."""
        found = 0
        for joint, having in self.having[port].items():
            if joint & joints and having & rooms:
                found |= self.having[back].get(joint, 0)
        return found

    def _index_joints(self) -> None:
        walls = [(room, port) for room in self.rooms for port in sorted(room.cell_doors)]
        joints = dict.fromkeys(joint for room, port in walls for joint in room.own_joints(port))
        for number, joint in enumerate(joints):
            bit, ways = 1 << number, {door.toward for door in joint}
            self.toward[ways.pop() if len(ways) == 1 else None] |= bit
            makers = [(room, port) for room, port in walls if _can_make(room, port, joint)]
            sides = {side_of(port) for _, port in makers}
            for room, port in makers:
                if side_of(port) ^ 2 in sides:
                    self._add_joint(room, port, bit)
                    room.doorways[port][bit] = tuple(room.cell_doors[port][door] for door in joint)

    def _index_stairs(self) -> None:
        """Stairs are one more joint, which any room with a way back can make in any cell."""
        bit = sum(self.toward.values()) + 1
        self.toward[None] |= bit
        for room in self.listed(self.two_way):
            for port in filter(is_stairs, self.ports.of_shape[room.shape]):
                self._add_joint(room, port, bit)
                room.doorways[port][bit] = (room.doors[0].openings[0],)

    def _add_joint(self, room: CellRoom, port: int, joint: int) -> None:
        self.having[port][joint] = self.having[port].get(joint, 0) | room.bit
        self.with_door[port] |= room.bit
        room.joints[port] |= joint

    def _with_ports(self, ports: int) -> int:
        """The rooms that can have doors at a set of ports, and at no others."""
        rooms = (1 << len(self.rooms)) - 1
        for port in indexes(ports):
            rooms &= self.with_door[port]
        return rooms & ~sum(bit for bit, required in self._required if required & ~ports)

    def _door_counts(self, room: CellRoom) -> range:
        """At how many ports a room can have doors."""
        most = sum(bool(room.joints[port]) for port in room.cell_doors)
        return range(len(room.cell_doors) if room.template.required else 1, most + 1)


def _can_make(room: CellRoom, port: int, joint: Joint) -> bool:
    doors = room.cell_doors[port]
    return all(door in doors for door in joint) and (
        not room.template.required or len(doors) == len(joint)
    )
