"""The cells that hold rooms, and the doors that growth put between them."""

from latchwork.layouts.grid.cell_rooms import DEAD_ENDS
from latchwork.layouts.grid.mask import SHUT, CellArray


class CellTree:
    """Rooms are numbered as they were grown, so that each comes after its parent.

    For each room there is its `cell`, its `parent`, the side that faces `back` to that parent,
    and the set of `sides` that have doors.
    """

    def __init__(self, outline: CellArray) -> None:
        self.outline, self.steps = outline, outline.steps
        self.ground = bytearray(outline.ground)
        self.ground[outline.centre] = SHUT
        self.cell, self.parent, self.back, self.sides = [outline.centre], [0], [0], [0]
        self.room_at = {outline.centre: 0}

    def attach(self, parent: int, side: int) -> bool:
        """Grow a room on one side of another, which here always succeeds."""
        cell, back = self.cell[parent] + self.steps[side], side ^ 2
        self.ground[cell] = SHUT
        self.room_at[cell] = len(self.cell)
        self.cell.append(cell)
        self.parent.append(parent)
        self.back.append(back)
        self.sides.append(DEAD_ENDS[back])
        self.sides[parent] |= DEAD_ENDS[side]
        return True

    def detach(self, ground: int) -> None:
        """Take away the latest room, and leave its cell as `ground`."""
        cell = self.cell.pop()
        self.ground[cell] = ground
        del self.room_at[cell], self.sides[-1]
        self.sides[self.parent.pop()] ^= 1 << (self.back.pop() ^ 2)

    def neighbours(self, room: int) -> list[tuple[int, int]]:
        """Each side that has a door, with the room beyond it."""
        cell, sides = self.cell[room], self.sides[room]
        return [
            (s, self.room_at[cell + step]) for s, step in enumerate(self.steps) if sides >> s & 1
        ]

    def outer_dead_ends(self) -> list[int]:
        """The dead ends in the outermost rows and columns; or else those that end their own."""
        stride, cells = self.outline.stride, self.cell
        ends = [room for room, sides in enumerate(self.sides) if sides in DEAD_ENDS]
        columns = [cell % stride for cell in cells]
        sides, rows = (min(columns), max(columns)), (min(cells) // stride, max(cells) // stride)
        outermost = [
            room for room in ends if columns[room] in sides or cells[room] // stride in rows
        ]
        return outermost or [room for room in ends if self._sees_outside(cells[room])]

    def _sees_outside(self, cell: int) -> bool:
        """Whether no room lies beyond a cell in one of the four directions."""
        stride, size = self.outline.stride, len(self.ground)
        left = cell - cell % stride
        lines = zip(self.steps, (-1, left + stride, size, left - 1), strict=True)
        return any(
            self.room_at.keys().isdisjoint(range(cell + step, end, step)) for step, end in lines
        )

    def distances(self, source: int) -> list[int]:
        """The doors between one room and each of the others."""
        parents = self.parent
        distance = [-1] * len(parents)
        for doors, room in enumerate(self._to_centre(source)):
            distance[room] = doors
        for room in range(len(parents)):
            if distance[room] < 0:
                distance[room] = distance[parents[room]] + 1
        return distance

    def route(self, start: int, goal: int) -> dict[int, int]:
        """For each room on the way from one to another, the side by which to leave it."""
        up, down = self._to_centre(start), self._to_centre(goal)
        while up and down and up[-1] == down[-1]:
            del up[-1], down[-1]
        return {room: self.back[room] for room in up} | {
            self.parent[room]: self.back[room] ^ 2 for room in down
        }

    def _to_centre(self, room: int) -> list[int]:
        rooms = [room]
        while room:
            rooms.append(room := self.parent[room])
        return rooms
