"""Where the rooms lie, and the doors that growth put between them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from latchwork.graphs import neighbours
from latchwork.layouts.grid.mask import FREE, SHUT, CellArray, Exit
from latchwork.layouts.grid.ports import DEAD_ENDS, DOWN, side_of
from latchwork.planning.rooted_tree import RootedTree

Neighbour = tuple[int, int, int]
"""A port of one room, the room beyond it, and that room's port."""


class CellTree:
    """Rooms are numbered as they were grown, so that each comes after its parent.

    For each number there is the index in the array of its first `cell`, its `parent`, the port that
    faces `back` to that parent, and the set of `ports` that have doors. The root's `back` is any
    port of its shape.
    """

    def __init__(self, array: CellArray) -> None:
        self.array, self.steps, self._stride = array, array.steps, array.stride
        self.status = bytearray(array.status)
        self.cell: list[int] = []
        self.parent: list[int] = []
        self.back: list[int] = []
        self.ports: list[int] = []
        self.exits: list[list[Exit]] = []
        """For each room, those in its walls and those at which it has stairs."""
        self.number_at: dict[int, int] = {}
        self._first_port: dict[int, int] = {}
        """For each cell of a large room, the first of its port numbers."""

    def fits(self, at: int, port: int) -> bool:
        """Whether a shape has space, if the cell of one of its ports lies on a free cell."""
        status = self.status
        # The shut border ends the test before it can leave the array.
        for offset in self.array.rest[port]:  # noqa: SIM110 (`all` takes three times as long)
            if not status[at + offset]:
                return False
        return True

    def put(self, at: int, port: int, parent: int = 0) -> None:
        """Add a room that `fits`, with no door yet."""
        first = at - self.array.offsets[port]
        for offset, first_port in self.array.covered[port]:
            self.status[first + offset] = SHUT
            self.number_at[first + offset] = len(self.cell)
            self._first_port[first + offset] = first_port
        self.cell.append(first)
        self.parent.append(parent)
        self.back.append(port)
        self.ports.append(0)
        self.exits.append(self.array.exits[port])

    def attach(self, parent: int, port: int, back: int | None = None) -> bool:
        """Grow a room at a port of another, which here always succeeds.

        It is of one cell, unless its own port is given.
        """
        at = self.cell[parent] + self.steps[port]
        if back is None:
            back = port ^ 2
            self.status[at] = SHUT
            self.number_at[at] = len(self.cell)
            self.cell.append(at)
            self.parent.append(parent)
            self.back.append(back)
            self.ports.append(1 << back)
            self.exits.append(self.array.exits[back])
        else:
            self.put(at, back, parent)
            self.ports[-1] = 1 << back
        self.ports[parent] |= 1 << port
        if port & DOWN:
            for room, own in (parent, port), (-1, back):
                self.exits[room] = [*self.exits[room], (own, self.steps[own])]
        return True

    def detach(self, status: int = FREE) -> None:
        """Take away the latest room, and give its cells their old status."""
        port = self.facing(-1, self.back[-1])
        first, parent, back = self.cell.pop(), self.parent.pop(), self.back.pop()
        for offset, _ in self.array.covered[back]:
            self.status[first + offset] = status
            del self.number_at[first + offset]
        del self.ports[-1], self.exits[-1]
        if port & DOWN:
            del self.exits[parent][-1]
        self.ports[parent] ^= 1 << port

    def cells_of(self, room: int) -> list[int]:
        return [self.cell[room] + offset for offset, _ in self.array.covered[self.back[room]]]

    def facing(self, room: int, port: int) -> int:
        """The port that meets one of a room's."""
        return self._first_port.get(self.cell[room] + self.steps[port], 0) + (side_of(port) ^ 2)

    def joined(self, room: int) -> list[int]:
        """The rooms to which one has a door, or stairs."""
        at, ports, number_at = self.cell[room], self.ports[room], self.number_at
        return [number_at[at + step] for port, step in self.exits[room] if ports >> port & 1]

    def neighbours(self, room: int) -> list[Neighbour]:
        """The same, with their ports."""
        at, ports, first_port = self.cell[room], self.ports[room], self._first_port.get
        return [
            (port, self.number_at[at + step], first_port(at + step, 0) + (side_of(port) ^ 2))
            for port, step in self.exits[room]
            if ports >> port & 1
        ]

    def touching(self, room: int) -> list[tuple[int, int]]:
        """Each port beyond which lies a room that is not joined to this one, with that room."""
        at, ports, number_at = self.cell[room], self.ports[room], self.number_at
        joined = self.joined(room) if self.array.has_large_rooms else ()
        return [
            (port, number_at[at + step])
            for port, step in self.exits[room]
            if not ports >> port & 1
            and at + step in number_at
            and number_at[at + step] not in joined
        ]

    def rooted(self, start: int, goal: int) -> RootedTree:
        doors = zip(range(1, len(self.cell)), self.parent[1:], strict=True)
        return RootedTree(neighbours(len(self.cell), doors), start, goal)

    def outer_dead_ends(self) -> list[int]:
        """The dead ends in the outermost rows and columns; or else those that end their own."""
        stride, cells = self._stride, self.cell
        ends = [cell for cell, ports in enumerate(self.ports) if ports in DEAD_ENDS]
        column = [at % stride for at in cells]
        columns, rows = (min(column), max(column)), (min(cells) // stride, max(cells) // stride)
        outermost = [end for end in ends if column[end] in columns or cells[end] // stride in rows]
        return outermost or [end for end in ends if self._sees_outside(cells[end])]

    def distances(self, source: int) -> list[int]:
        """The doors between one room and each of the others."""
        parents = self.parent
        distance = [-1] * len(parents)
        for doors, cell in enumerate(self._to_root(source)):
            distance[cell] = doors
        for cell in range(len(parents)):
            if distance[cell] < 0:
                distance[cell] = distance[parents[cell]] + 1
        return distance

    def route(self, start: int, goal: int) -> dict[int, int]:
        """For each room on the way from one to another, the port by which to leave it."""
        up, down = self._to_root(start), self._to_root(goal)
        while up and down and up[-1] == down[-1]:
            del up[-1], down[-1]
        inward = {cell: self.back[cell] for cell in up}
        return inward | {self.parent[cell]: self.facing(cell, self.back[cell]) for cell in down}

    def _sees_outside(self, at: int) -> bool:
        """Whether no room lies beyond a cell in one of the four directions."""
        left = at - at % self._stride
        ends = -1, left + self._stride, len(self.status), left - 1
        lines = (range(at + step, end, step) for step, end in zip(self.steps, ends, strict=False))
        return any(map(self.number_at.keys().isdisjoint, lines))

    def _to_root(self, cell: int) -> list[int]:
        cells = [cell]
        while cell:
            cell = self.parent[cell]
            cells.append(cell)
        return cells


class Grown(NamedTuple):
    """A tree with its ends and each room's `depth`.

    Some rooms were grown for `roles` or in `areas`, and have the shapes that those need.
    """

    tree: CellTree
    start: int
    goal: int
    depth: list[int]
    roles: Mapping[int, str] = {}
    areas: Mapping[int, str] = {}
    limited_to: Mapping[int, int] = {}
    """For some cells, the only rooms that they may get."""
    zones: Sequence[int] = ()
    """If terrain locks were laid: how many lie before each cell. No loop may get round one."""
