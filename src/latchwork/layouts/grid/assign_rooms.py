"""Giving each cell of a grown tree its role and its room.

Cells go by their number in the tree, and all the cells of a large room count as one.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property

from latchwork.bitsets import indexes
from latchwork.errors import Failure, Setback
from latchwork.geometry import DIRECTIONS
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.grid.cell_rooms import CellRoom
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.ports import is_stairs, side_of
from latchwork.layouts.grid.tree import Grown
from latchwork.phrases import listing
from latchwork.placement.picker import Picker


class Assignment:
    """Each cell's `room` and `role`, and the rooms that it may still get.

    Whenever a cell's choices narrow, so do its neighbours'. On a tree that is enough: every
    choice that is left belongs to some filling in which all doors meet. If the level `has_loops`,
    any two cells that touch may come to be joined.
    """

    def __init__(
        self,
        index: DoorIndex,
        grown: Grown,
        picker: Picker,
        areas: Mapping[int, str],
        *,
        has_loops: bool,
    ) -> None:
        tree, self.start, self.goal, self.depth = grown[:4]
        self.index, self.tree, self.areas, self._has_loops = index, tree, areas, has_loops
        self.picker, self.state, self.chance = picker, picker.state, picker.chance
        self._limited_to, self._zones = dict(grown.limited_to), grown.zones
        self.role = [ORDINARY] * len(tree.cell)
        self.role[self.start], self.role[self.goal] = "start", "goal"
        self.room: dict[int, CellRoom] = {}
        self.used_up = 0
        """The rooms that have reached their `max`."""
        for cell in range(1, len(tree.cell)) if self.state.records_doors else ():
            self.state.join(cell, tree.parent[cell])
        self._choices = self._first_choices()
        self._narrow(range(len(tree.cell)))

    @cached_property
    def route(self) -> dict[int, int]:
        return self.tree.route(self.start, self.goal)

    def suiting(self, cell: int, ports: int, depth: int) -> int:
        """The rooms of any role that a cell could get, if it had these doors and this depth."""
        index = self.index
        rooms = index.two_way
        if cell == self.goal:
            rooms |= index.final
        elif index.has_one_way and cell in self.route:
            rooms |= index.one_way[self.route[cell]]
        if self.areas:
            rooms &= index.in_area(self.areas.get(cell))
        if self._limited_to:
            rooms &= self._limited_to.get(cell, -1)
        return rooms & index.with_ports(ports) & index.at_depth(depth)

    def may_join(self, cell: int, other: int) -> bool:
        """Whether a further door between two cells breaks no rule, and gets round no lock."""
        zones = self._zones
        return (not zones or zones[cell] == zones[other]) and self.state.allows_door(cell, other)

    def joints(self, cell: int, port: int, other: int, back: int) -> int:
        """The joints that a door of the tree may be: one-way only toward the goal."""
        toward = self.index.toward
        if self.route.get(cell) == port:
            return toward[None] | toward[side_of(port)]
        if self.route.get(other) == back:
            return toward[None] | toward[side_of(back)]
        return toward[None]

    def assign_role(self, role: str, count: int, cells: list[int]) -> list[int]:
        """Give a role to some of `cells`, and return those.

        If it has rooms of its own, they get them at once, those with a `min` first.
        """
        index = self.index
        if index.candidates.kit.of_role(role):
            chosen = self._fill_with_role(role, count, cells)
        else:
            chosen = self.chance.sample(cells, count)
        for cell in chosen:
            self.role[cell] = role
        return chosen

    def _fill_with_role(self, role: str, count: int, cells: list[int]) -> list[int]:
        index, choices = self.index, self._choices
        wanted = [*self._minimums(role), *[index.of_role[role]] * count][:count]
        doubtful = () if index.fills_any_cell else cells
        urgent = [cell for cell in doubtful if not choices[cell] & index.ordinary]
        return self._find_cells(role, wanted, cells, urgent)

    def limit_ways_to(self, role: str, rooms: int) -> None:
        """Give the cells on the way to a role's rooms only some rooms, where any of those fit."""
        for home in (cell for cell, own in enumerate(self.role) if own == role):
            for cell in self.tree.route(self.start, home):
                if cell not in self.room and self._choices[cell] & rooms & self.index.plentiful:
                    self._choices[cell] &= rooms
                    self._limited_to[cell] = self._limited_to.get(cell, -1) & rooms

    def fill(self) -> None:
        """Give an ordinary room to each cell that has none, each after its parent."""
        index, choices = self.index, self._choices
        cells = [cell for cell in range(len(choices)) if cell not in self.room]
        if not index.is_uniform:
            for cell in cells:
                choices[cell] &= index.ordinary
            self._narrow(cells)
        if index.candidates.limited:
            self._place_limited(self.chance.shuffled(cells))
            cells = [cell for cell in cells if cell not in self.room]
        has_large_rooms = index.ports.has_large_rooms
        for cell in cells:
            rooms, pool = choices[cell] & index.ordinary, index.plentiful
            if index.has_depths:
                pool &= index.at_depth(self.depth[cell])
            if self.areas:
                pool &= index.in_area(self.areas.get(cell))
            if has_large_rooms:
                pool &= index.of_shape[index.ports.shape[self.tree.back[cell]]]
            self._fill(cell, rooms & pool or rooms, pool)

    def beside(self, cell: int) -> list[Template]:
        """The rooms that a cell is or may be joined to, its parent's first."""
        tree, rooms = self.tree, self.room
        parent = tree.parent[cell]
        found = [rooms[parent].template] if cell and parent in rooms else []
        if self._has_loops:
            here, number_at = tree.cell[cell], tree.number_at.get
            for _, step in tree.exits[cell]:
                if (other := number_at(here + step, -1)) != parent and other in rooms:
                    found.append(rooms[other].template)
        elif self.index.candidates.limited or cell in rooms:
            found += [rooms[other].template for other in tree.joined(cell) if other in rooms]
        return found

    def put(self, cell: int, room: CellRoom) -> None:
        """Fill a cell, or fill it again."""
        old, self.room[cell] = self.room.get(cell), room
        if self.index.candidates.limited:
            template, of_template = room.template, self.index.of_template
            self.state.put(cell, template)
            if old:
                self.used_up &= ~of_template[old.template]
            if not self.state.has_uses_left(template):
                self.used_up |= of_template[template]

    def _minimums(self, role: str) -> list[int]:
        """A role's rooms, once for each use that their `min` asks for."""
        of_template = self.index.of_template
        return [of_template[t] for t in self.index.with_min[role] for _ in range(t.min)]

    def _place_limited(self, cells: list[int]) -> None:
        """Rooms with a `min` or a `max` go first, to random cells, or they would cluster."""
        index, choices = self.index, self._choices
        cells.sort(key=lambda cell: (choices[cell] & index.ordinary).bit_count())
        urgent = [cell for cell in cells if not choices[cell] & index.plentiful]
        self._find_cells(ORDINARY, self._minimums(ORDINARY), cells[:], urgent)
        for cell in cells:
            rooms = choices[cell] & index.ordinary
            if cell in self.room:
                continue
            if not rooms & index.plentiful:
                self._fill(cell, rooms)
            elif rooms & index.with_max & ~self.used_up:
                drawn = index.options(rooms & ~self.used_up).draw(self.chance)
                template = drawn.template
                is_free = template not in self.beside(cell) and self.state.allows(template, cell)
                if drawn.bit & index.with_max and is_free:
                    self._settle(cell, drawn)

    def _find_cells(
        self, role: str, wanted: list[int], cells: list[int], urgent: list[int]
    ) -> list[int]:
        """Fill a cell from each set of rooms that is `wanted`: an `urgent` one, or else any.

        The list of cells is shuffled only as far as it is read.
        """
        filled: list[int] = []
        seen = last = 0
        for rooms in wanted:
            if rooms != last:
                seen, last = 0, rooms
            cell = next((c for c in urgent if self._open_to(c, rooms)), None) if urgent else None
            while cell is None and seen < len(cells):
                drawn = seen + self.chance.below(len(cells) - seen)
                cells[seen], cells[drawn] = cells[drawn], cells[seen]
                cell = cells[seen] if self._open_to(cells[seen], rooms) else None
                seen += 1
            if cell is None:
                names = [room.template.name for room in self.index.listed(rooms)]
                what = "" if role == ORDINARY else f"the {role} room, "
                raise Setback(Failure("grid.no_cell", names, what=what))
            self._fill(cell, self._open_to(cell, rooms))
            filled.append(cell)
        return filled

    def _first_choices(self) -> list[int]:
        index, tree = self.index, self.tree
        if index.is_plain and not (self.areas or self._limited_to):
            choices = list(map(index.with_ports, tree.ports))
        else:
            choices = list(map(self.suiting, range(len(tree.cell)), tree.ports, self.depth))
        ends = choices[self.start] & index.starts, choices[self.goal] & index.goals
        choices = [rooms & index.between for rooms in choices]
        choices[self.start], choices[self.goal] = ends
        return choices

    def _fill(self, cell: int, rooms: int, pool: int = 0) -> None:
        room = self.picker.pick(self.index.options(rooms, pool), cell, self.beside(cell))
        if room is None:
            raise self._unfilled(cell)
        self._settle(cell, room)

    def _settle(self, cell: int, room: CellRoom) -> None:
        used_up = self.used_up
        self.put(cell, room)
        if self.index.is_uniform:
            return
        choices, narrowed = self._choices, [cell]
        choices[cell] = room.bit
        if self.used_up != used_up:
            for other, old in enumerate(choices):
                if old & self.used_up and other not in self.room:
                    choices[other] &= ~self.used_up
                    narrowed.append(other)
        self._narrow(narrowed)

    def _open_to(self, cell: int, rooms: int) -> int:
        """Those of some rooms that an empty cell can get, even if no neighbour is special."""
        if cell in self.room:
            return 0
        index, choices = self.index, self._choices
        rooms &= choices[cell] & ~self.used_up
        if rooms and not index.is_uniform:
            for port, other, back in self.tree.neighbours(cell):
                likely = choices[other] & index.ordinary or choices[other]
                rooms &= index.beside(likely, back, port, self.joints(cell, port, other, back))
        if rooms and self.state.records_doors:
            rooms = sum(r.bit for r in index.listed(rooms) if self.state.allows(r.template, cell))
        return rooms

    def _narrow(self, changed: Iterable[int]) -> None:
        """Take from each cell the choices that no choice of a neighbour fits."""
        if self.index.is_uniform:
            return
        choices, beside, todo = self._choices, self.index.beside, list(changed)
        while todo:
            cell = todo.pop()
            if not choices[cell]:
                raise self._unfilled(cell)
            for port, other, back in self.tree.neighbours(cell):
                joints = self.joints(cell, port, other, back)
                left = choices[other] & beside(choices[cell], port, back, joints)
                if left != choices[other]:
                    choices[other] = left
                    todo.append(other)

    def _unfilled(self, cell: int) -> Setback:
        ports = indexes(self.tree.ports[cell])
        sides = listing("onto stairs" if is_stairs(p) else DIRECTIONS[side_of(p)] for p in ports)
        rooms = [template.name for template in self.index.candidates.of_role(self.role[cell])]
        limits = {
            "had reached their `max`": [t.name for t, n in self.state.uses.items() if n == t.max],
            "must be `apart`": [t.name for t in self.index.candidates.limited if t.apart > 1],
        }
        told = "".join(f" These {why}: {listing(names)}." for why, names in limits.items() if names)
        return Setback(
            Failure("grid.cell_unfilled", rooms, sides=sides),
            Failure("grid.cell_depth", depth=self.depth[cell], limits=told),
            len(self.tree.cell) + len(self.room),
        )
