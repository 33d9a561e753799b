"""The candidates for cells, indexed by their doors so that a cell's choices are a few ANDs away.

A set of cell rooms is an integer with one bit for each, and so is a set of joints.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, reduce
from operator import or_

from latchwork.bitsets import each, indexes
from latchwork.kit import ORDINARY, Held, Template
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.grid.cell_rooms import DEAD_ENDS, SIDES, CellRoom, Joint, cell_rooms
from latchwork.placement.candidates import Candidates
from latchwork.placement.slot import Slot
from latchwork.placement.weighted_choice import WeightedChoice

_KEPT = 4096


class DoorIndex:
    """The cell rooms that serve `roles`, for a player who holds `held`."""

    def __init__(
        self, candidates: Candidates, roles: Iterable[str], size: tuple[int, int], held: Held
    ) -> None:
        self.candidates, self.held = candidates, held
        pools = {role: candidates.rooms(Slot(role)) for role in roles}
        templates = dict.fromkeys(template for pool in pools.values() for template in pool)
        self.rooms = [room for template in templates for room in cell_rooms(template, size, held)]
        self.of_template: defaultdict[Template, int] = defaultdict(int)
        for number, room in enumerate(self.rooms):
            room.bit = 1 << number
            self.of_template[room.template] |= room.bit
        self.of_role = {role: self._of(pool) for role, pool in pools.items()}
        self.with_min = {role: [t for t in pool if t.min] for role, pool in pools.items()}
        self.ordinary = self.of_role[ORDINARY]
        self.starts, self.goals = self.of_role["start"], self.of_role["goal"]
        self.between = self.where(lambda room: room.template.role not in ("start", "goal"))
        self.two_way = self.where(lambda room: room.one_way_side is None and not room.is_final)
        self.one_way = [sum(r.bit for r in self.rooms if r.one_way_side == side) for side in SIDES]
        """For each side, the rooms that have no way back from it."""
        self.final = self.where(lambda room: room.is_final)
        self.with_max = self.where(lambda room: room.template.max < UNLIMITED)
        self.plentiful = self.ordinary & ~self.with_max

        self.having: list[dict[int, int]] = [{} for _ in SIDES]
        """For each side and joint, the rooms that can make it."""
        self.toward: defaultdict[int | None, int] = defaultdict(int)
        """The joints that are one-way toward each side; and under `None`, the two-way ones."""
        self._index_joints()
        two_way_joints = {*each(self.toward[None])}
        self.is_uniform = all(len(h) <= 1 and h.keys() <= two_way_joints for h in self.having)
        """Whether any two doors that face each other join, so that no cell constrains another."""
        self.with_sides = [self._with_sides(sides) for sides in range(16)]
        """For each set of sides, the rooms that can have doors on those and on no others."""
        self.dead_ends = reduce(or_, (self.with_sides[sides] for sides in DEAD_ENDS))
        self.through = reduce(or_, (r for s, r in enumerate(self.with_sides) if s.bit_count() > 1))

        self._at_depth = {
            depth: self._of(
                {t for r in pools for t in candidates.rooms(Slot(r, depth=(depth, depth)))}
            )
            for depth in candidates.depth_bands
        }
        self.has_depths = len(self._at_depth) > 1
        self.is_plain = not self.has_depths and all(r.bit & self.two_way for r in self.rooms)
        """Whether a cell's sides alone say which rooms suit it."""
        self.fills_any_cell = (
            self.is_plain
            and self.is_uniform
            and all(r & self.ordinary for r in self.with_sides[1:])
        )
        """Whether no cell can be such that only a special room fits it."""
        self.in_area = cache(self._in_area)
        self.options = lru_cache(_KEPT)(self._options)
        self.beside = lru_cache(_KEPT)(self._beside)

    def where(self, suits: Callable[[CellRoom], object]) -> int:
        return sum(room.bit for room in self.rooms if suits(room))

    def listed(self, rooms: int) -> list[CellRoom]:
        return [self.rooms[index] for index in indexes(rooms)]

    def at_depth(self, depth: int) -> int:
        return self._at_depth[self.candidates.band(depth)]

    def _in_area(self, area: str | None) -> int:
        """The rooms that may lie in an area, or outside all areas."""
        slots = (Slot(role, area=area) for role in self.of_role)
        return self._of({room for slot in slots for room in self.candidates.rooms(slot)})

    def shapes_of(self, role: str) -> int:
        """For how many sets of sides a role has a room."""
        return sum(bool(rooms & self.of_role[role]) for rooms in self.with_sides)

    def _of(self, templates: Iterable[Template]) -> int:
        return sum(self.of_template[template] for template in templates)

    def _options(self, rooms: int, pool: int = 0) -> WeightedChoice[CellRoom]:
        """Some rooms to draw from. Those of the `pool` keep their turns for other cells."""
        return WeightedChoice(self.listed(rooms), [room.template for room in self.listed(pool)])

    def _beside(self, rooms: int, side: int, joints: int) -> int:
        """The rooms that can lie on one side of any of these, joined by one of the `joints`."""
        found = 0
        for joint, having in self.having[side].items():
            if joint & joints and having & rooms:
                found |= self.having[side ^ 2][joint]
        return found

    def _index_joints(self) -> None:
        joints = dict.fromkeys(j for r in self.rooms for side in SIDES for j in r.own_joints(side))
        makers = {(side, joint): self._makers(side, joint) for joint in joints for side in SIDES}
        for number, joint in enumerate(joints):
            bit, ways = 1 << number, {door.toward for door in joint}
            self.toward[ways.pop() if len(ways) == 1 else None] |= bit
            for side in SIDES:
                if not (makers[side, joint] and makers[side ^ 2, joint]):
                    continue
                self.having[side][bit] = sum(room.bit for room in makers[side, joint])
                for room in makers[side, joint]:
                    room.joints[side] |= bit
                    room.doorways[side][bit] = tuple(room.cell_doors[side][door] for door in joint)

    def _makers(self, side: int, joint: Joint) -> Sequence[CellRoom]:
        return [
            room
            for room in self.rooms
            if all(door in room.cell_doors[side] for door in joint)
            and (not room.template.required or len(room.cell_doors[side]) == len(joint))
        ]

    def _with_sides(self, sides: int) -> int:
        def suits(room: CellRoom, side: int) -> bool:
            if sides >> side & 1:
                return bool(room.joints[side])
            return not (room.template.required and room.cell_doors[side])

        return self.where(lambda room: all(suits(room, side) for side in SIDES))
