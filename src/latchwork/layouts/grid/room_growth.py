"""Adding rooms to a tree that grows from the start, each with a shape that some room can fill."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from math import ceil
from operator import attrgetter

from latchwork.kit import ORDINARY, Template
from latchwork.layouts.grid.parts import Part
from latchwork.layouts.grid.ports import side_of
from latchwork.layouts.grid.shape_constraints import ConstrainedGrowth, ShapeConstraints
from latchwork.layouts.grid.terrain_locks import LockedWay
from latchwork.layouts.grid.tree import CellTree
from latchwork.placement.picker import Picker

_EAGERNESS = 3
"""How many times sooner than it must a room with a `min` is tried, since it may find no space."""
_TEMPLATE = attrgetter("template")


class RoomGrowth(ConstrainedGrowth):
    """Each room's `part` and `depth`, the `roles` that some were grown for, and the rooms `left`.

    A level has at least the first number of `rooms`, and is expected to have the second.
    A shape is drawn by drawing a room, so that weights and limits count. The rooms are chosen
    afresh afterwards. If the kit `is_plain`, any cell can be filled, and nothing need be drawn.
    """

    def __init__(
        self,
        shapes: ShapeConstraints,
        tree: CellTree,
        left: Mapping[Part, int],
        rooms: tuple[int, int],
        picker: Picker,
        *,
        is_plain: bool,
    ) -> None:
        super().__init__(shapes, tree, sum(left.values()), picker.chance)
        self._index, self._picker, self._state = shapes.index, picker, picker.state
        self.left, self.is_plain = Counter(left), is_plain
        (least, self._expected), array = rooms, tree.array
        spare = array.cells_a_floor - array.smallest_room * ceil(least / array.floors)
        self._spare_cells = [max(spare, 0)] * array.floors
        """What large rooms may take on each floor, and still leave a place for every room."""
        self._more_cells, self._has_minimums = array.more_cells, bool(self._state.missing())
        self.part: list[Part] = []
        self.depth: list[int] = []
        self.roles: dict[int, str] = {}
        self.locked_way: LockedWay | None = None
        self._drawn: dict[int, Template] = {}
        self.work = 0

    def begin(self, at: int, part: Part) -> bool:
        """Put the start over a cell."""
        rooms = self._suiting("start", 0, part, on_route=True)
        entrances = self._entrances(rooms, at, part, None, None)
        for template, fitting, port in self._placements(rooms, entrances, []):
            self.tree.put(at, port)
            self.fitting[0] = fitting
            self._record(0, part, "start", template)
            return True
        return False

    def add(
        self, parent: int, port: int, part: Part, role: str = ORDINARY, *, on_route: bool = False
    ) -> bool:
        """Grow a room at a port of another. It may still need more doors: see `make_fillable`."""
        tree, index, depth = self.tree, self._index, self.depth[parent] + 1
        at = tree.cell[parent] + tree.steps[port]
        if not (tree.status[at] and self.left[part]) or len(self.part) == self._most_cells:
            return False
        self.work += 2
        if self.is_plain:
            if not parent and not index.with_ports(tree.ports[0] | 1 << port) & self.fitting[0]:
                return False
            if role == "goal" and not index.with_ports(1 << (port ^ 2)) & index.goals:
                return False
            tree.attach(parent, port)
            self._record(depth, part, role)
            return True
        side, child, way = side_of(port), len(self.part), self.locked_way
        leaving = self._leaving(parent, port) if on_route else -1
        if not self.fitting[parent] & leaving & index.with_door[port]:
            return False
        rooms = self._suiting(role, depth, part, on_route=on_route)
        entered_at = way.entered_at(child) if way and role != "goal" else None
        if way and on_route and child in way.locks:
            rooms &= way.crossings[child].rooms
        if not (entrances := self._entrances(rooms, at, part, side ^ 2, entered_at)):
            return False
        one_way = index.toward[side] if on_route else 0
        self._state.join(child, parent)
        for template, fitting, back in self._placements(rooms, entrances, [self._drawn[parent]]):
            if self.join(parent, port, fitting, back, one_way, leaving):
                self._record(depth, part, role, template)
                return True
        self._state.remove(child)
        return False

    def may_go_on(self, room: int, port: int) -> bool:
        """Whether the way to the goal could leave a room at a port."""
        if self.is_plain:
            return True
        return bool(self.fitting[room] & self._leaving(room, port) & self._index.with_door[port])

    def attach(self, parent: int, port: int, forced: int = 0) -> bool:
        """Grow an ordinary room in its parent's part, and any more that required doors call for."""
        return self.add(parent, port, self.part[parent]) and (
            self.is_plain or self._completed(len(self.part) - 1, forced)
        )

    def make_fillable(self, cell: int, forced: int = 0) -> bool:
        return self.is_plain or super().make_fillable(cell, forced)

    def detach(self) -> None:
        if self.is_plain:
            self.tree.detach()
        else:
            self._spare_cells[self.part[-1].floor] += self._more_cells[self.tree.back[-1]]
            super().detach()
        self.left[self.part.pop()] += 1
        del self.depth[-1]
        self.roles.pop(len(self.part), None)
        self._state.remove(len(self.part))

    def _record(self, depth: int, part: Part, role: str, drawn: Template | None = None) -> None:
        if role != ORDINARY:
            self.roles[len(self.part)] = role
        if drawn:
            self._spare_cells[part.floor] -= self._more_cells[self.tree.back[-1]]
            self._drawn[len(self.part)] = drawn
            self._state.put(len(self.part), drawn)
        self.left[part] -= 1
        self.part.append(part)
        self.depth.append(depth)

    def _suiting(self, role: str, depth: int, part: Part, *, on_route: bool) -> int:
        index = self._index
        rooms = index.of_role[role] & index.at_depth(depth) & index.in_area(part.area)
        if role == "goal":
            return rooms & (index.two_way | index.final) & index.dead_ends
        return rooms & (~index.final if on_route else index.two_way)

    def _leaving(self, room: int, port: int) -> int:
        """The rooms that the way to the goal can leave at a port."""
        rooms, way = self._index.two_way | self._index.one_way[port], self.locked_way
        return rooms & way.left_at(room, self.tree.back[room], port) if way else rooms

    def _entrances(
        self,
        rooms: int,
        at: int,
        part: Part,
        side: int | None,
        entered_at: Mapping[int, int] | None,
    ) -> dict[int, int]:
        """The ports, on one side or any, with which a shape can cover a cell; and their rooms."""
        fits, spare, found = self.tree.fits, self._spare_cells[part.floor], {}
        for port, own in self._index.entrances(rooms, side):
            if entered_at is not None:
                own &= entered_at[port]
            if own and self._more_cells[port] <= spare and fits(at, port):
                found[port] = own
        self.work += 2
        return found

    def _placements(
        self, rooms: int, entrances: Mapping[int, int], beside: list[Template]
    ) -> Iterator[tuple[Template, int, int]]:
        """Each room that has one of the entrances. The first is in turn.

        It is given as the room that was drawn, all that have its shape, and that port.
        """
        index = self._index
        overdue = self._overdue(rooms) if self._has_minimums else ()
        turns = self._picker.every(index.options(rooms), len(self.part), beside)
        for template in chain(overdue, map(_TEMPLATE, turns)):
            self.work += 1
            own = index.of_template[template]
            ports = [port for port, fitting in entrances.items() if fitting & own]
            for port in self._chance.shuffled(ports) if len(ports) > 1 else ports:
                yield template, entrances[port] & (own if template.min else -1), port

    def _overdue(self, rooms: int) -> list[Template]:
        """Now and then, the rooms that are below their `min`. Always, once few rooms are left."""
        state, at = self._state, len(self.part)
        own = (t for t in state.missing() if rooms & self._index.of_template[t])
        missing = [template for template in own if state.allows(template, at)]
        uses = sum(template.min - state.uses[template] for template in missing)
        is_role = any(template.role != ORDINARY for template in missing)
        share = _EAGERNESS * uses / max(self._expected - at, 1)
        return missing if missing and (is_role or self._chance.happens(share)) else []
