"""The doors of a filled grid: the tree's own, and the loops that are added by chance."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping

from latchwork.bitsets import each
from latchwork.errors import Failure, Setback
from latchwork.layouts.grid.assign_rooms import Assignment

GridDoor = tuple[int, int, int, int, int]
"""A cell and its port, the cell beyond and its port, and their joint."""


class GridDoors:
    """`joined` lists the doors and stairs.

    A room that lacks a door for a loop is replaced by one that has it.
    """

    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._index, self._tree = assignment, assignment.index, assignment.tree
        parents, backs, rooms = self._tree.parent, self._tree.back, assignment.room
        self.joined: list[GridDoor] = []
        self._loops: dict[tuple[int, int], int] = {}
        has_large_rooms = self._index.ports.has_large_rooms
        for cell in range(1, len(rooms)):
            parent, back = parents[cell], backs[cell]
            port = self._tree.facing(cell, back) if has_large_rooms else back ^ 2
            joint = rooms[cell].joints[back]
            if not self._index.is_uniform:
                joint &= rooms[parent].joints[port] & assignment.joints(cell, back, parent, port)
                joint = self._one_of(joint)
            self.joined.append((parent, port, cell, back, joint))

    def add_door(self, cell: int, other: int) -> bool:
        """Join two cells that touch, if some rooms can have that door."""
        ports = (port for port, each in self._tree.touching(cell) if each == other)
        return any(self._loop(cell, port, other, self._assignment.depth[other]) for port in ports)

    def spare(self, closed: Container[int]) -> Iterator[GridDoor]:
        """The two-way doors that could still be opened with no change of room, as in `joined`."""
        assignment, two_way = self._assignment, self._index.toward[None]
        rooms = assignment.room
        free = {c for c, room in rooms.items() if not room.template.required and c not in closed}
        for cell in sorted(free):
            offered = set()
            for port, other in self._tree.touching(cell):
                back = self._tree.facing(cell, port)
                joints = rooms[cell].joints[port] & rooms[other].joints[back] & two_way
                is_new = cell < other and other in free and other not in offered
                if joints and is_new and assignment.may_join(cell, other):
                    offered.add(other)
                    yield cell, port, other, back, self._one_of(joints)

    def add_loops(
        self, loop_chance: float, least_depths: Mapping[int, int], closed: Container[int]
    ) -> None:
        """Join neighbours by chance, but not the `closed` cells, and keep some at `least_depths`.

        Cells are visited outward from the start, so each has its final depth when a loop from it
        is tried. The loop is refused only if it would bring the far cell too near. Large rooms may
        meet at several ports, but get only one door between them.
        """
        assignment, tree = self._assignment, self._tree
        cells, ports, depth = tree.cell, tree.ports, assignment.depth
        least, happens = self._least_depths(least_depths), assignment.chance.happens
        number_at, exits, may_meet_twice = (
            tree.number_at.get,
            tree.exits,
            tree.array.has_large_rooms,
        )
        unvisited, unseen = [True] * len(cells), [True] * len(cells)
        unseen[assignment.start] = False
        queue = [assignment.start]
        for cell in queue:
            here, further = cells[cell], depth[cell] + 1
            unvisited[cell] = False
            for port, step in exits[cell]:
                if not unvisited[other := number_at(here + step, cell)]:
                    continue
                is_open = ports[cell] >> port & 1 or (
                    happens(loop_chance)
                    and further >= least.get(other, 0)
                    and cell not in closed
                    and other not in closed
                    and not (may_meet_twice and other in tree.joined(cell))
                    and self._loop(cell, port, other, further if unseen[other] else depth[other])
                )
                if is_open and unseen[other]:
                    if self._index.has_depths and further != depth[other]:
                        self._bring_nearer(other, further)
                    unseen[other], depth[other] = False, further
                    queue.append(other)

    def replacements(self, cell: int, depth: int, new_ports: int = 0) -> int:
        """The rooms that a cell could get, with the doors that it has and a set of ports more."""
        assignment, index = self._assignment, self._index
        rooms = index.of_template[assignment.room[cell].template]
        if not assignment.state.is_needed(cell):
            rooms |= index.of_role[assignment.role[cell]] & ~assignment.used_up
        rooms &= assignment.suiting(cell, self._tree.ports[cell] | new_ports, depth)
        for port, other, _ in () if index.is_uniform else self._tree.neighbours(cell):
            rooms &= index.having[port][self._joint(cell, port, other)]
        return rooms

    def replace(self, cell: int, rooms: int) -> bool:
        """Draw a cell's room again, from among its replacements."""
        assignment = self._assignment
        options, beside = self._index.options(rooms), assignment.beside(cell)
        if room := assignment.picker.substitute(options, cell, beside):
            assignment.put(cell, room)
        return room is not None

    def _joint(self, cell: int, port: int, other: int) -> int:
        """The joint of a door. That of the tree is listed with the later of its cells."""
        return self._loops.get((cell, port)) or self.joined[max(cell, other) - 1][-1]

    def _one_of(self, joints: int) -> int:
        return self._assignment.chance.pick([*each(joints)]) if joints.bit_count() > 1 else joints

    def _loop(self, cell: int, port: int, other: int, other_depth: int) -> bool:
        state, rooms = self._assignment.state, self._assignment.room
        if not self._assignment.may_join(cell, other):
            return False
        state.join(cell, other)
        here, there = rooms[cell], rooms[other]
        back = self._tree.facing(cell, port)
        joints = here.joints[port] & there.joints[back]
        is_fixed = here.template.required or there.template.required
        if is_fixed or not joints or other_depth < there.template.min_depth:
            joints = self._replace_for_door(cell, port, other, other_depth)
        if not joints:
            state.unjoin(cell, other)
            return False
        self._tree.ports[cell] |= 1 << port
        self._tree.ports[other] |= 1 << back
        self._loops[cell, port] = self._loops[other, back] = joint = self._one_of(joints)
        self.joined.append((cell, port, other, back, joint))
        return True

    def _replace_for_door(self, cell: int, port: int, other: int, other_depth: int) -> int:
        """Change either room for one with a door to the other, and give that door's joint."""
        assignment, having = self._assignment, self._index.having
        back = self._tree.facing(cell, port)
        old = assignment.room[cell]
        near = self.replacements(cell, assignment.depth[cell], 1 << port)
        for joint in assignment.chance.shuffled([j for j, r in having[port].items() if r & near]):
            if not self.replacements(other, other_depth, 1 << back) & having[back].get(joint, 0):
                continue
            fitting = near & having[port][joint]
            if old.bit & fitting or self.replace(cell, fitting):
                # That may have taken the last use of the room which the other cell was to get.
                far = self.replacements(other, other_depth, 1 << back) & having[back][joint]
                if assignment.room[other].bit & far or self.replace(other, far):
                    return joint
                assignment.put(cell, old)
        return 0

    def _bring_nearer(self, cell: int, depth: int) -> None:
        at_depth, template = self._index.at_depth, self._assignment.room[cell].template
        is_changed = at_depth(depth) != at_depth(self._assignment.depth[cell])
        if is_changed and not self.replace(cell, self.replacements(cell, depth)):
            raise Setback(Failure("grid.loop_too_near", [template.name]))

    def _least_depths(self, given: Mapping[int, int]) -> dict[int, int]:
        """How near the start each cell may come, for its own sake and for the cells beyond it."""
        assignment = self._assignment
        by_depth: defaultdict[int, list[int]] = defaultdict(list)
        for cell, depth in given.items():
            by_depth[depth].append(cell)
        for cell, room in assignment.room.items() if self._index.has_depths else ():
            if room.template.min_depth:
                by_depth[self._least_depth(cell)].append(cell)
        least: dict[int, int] = {}
        for depth in range(max(by_depth), 1, -1):
            for cell in by_depth[depth]:
                if cell not in least:
                    least[cell] = depth
                    by_depth[depth - 1] += self._tree.joined(cell)
        return least

    def _least_depth(self, cell: int) -> int:
        """The least depth at which a cell could still get some room."""
        template = self._assignment.room[cell].template
        least = template.min_depth
        for depth in reversed([] if template.min else self._index.candidates.depth_bands):
            if depth < least:
                if not self.replacements(cell, depth) & ~self._index.with_max:
                    break
                least = depth
        return least
