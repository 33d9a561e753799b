"""The cells that hold rooms, and the doors that growth put between them."""

from latchwork.graphs import neighbours
from latchwork.layouts.grid.cell_rooms import DEAD_ENDS
from latchwork.layouts.grid.mask import SHUT, CellArray
from latchwork.planning.rooted_tree import RootedTree


class CellTree:
    """Cells are numbered as they were grown, so that each comes after its parent.

    For each number there is the `cell`'s index in the array, its `parent`, the side that faces
    `back` to that parent, and the set of `sides` that have doors.
    """

    def __init__(self, array: CellArray) -> None:
        self.steps, self._stride = array.steps, array.stride
        self.status = bytearray(array.status)
        self.status[array.centre] = SHUT
        self.cell, self.parent, self.back, self.sides = [array.centre], [0], [0], [0]
        self.number_at = {array.centre: 0}

    def attach(self, parent: int, side: int) -> bool:
        """Grow a cell on one side of another, which here always succeeds."""
        at, back = self.cell[parent] + self.steps[side], side ^ 2
        self.status[at] = SHUT
        self.number_at[at] = len(self.cell)
        self.cell.append(at)
        self.parent.append(parent)
        self.back.append(back)
        self.sides.append(DEAD_ENDS[back])
        self.sides[parent] |= DEAD_ENDS[side]
        return True

    def detach(self, status: int) -> None:
        """Take away the latest cell, and give it its old status."""
        at, parent, back = self.cell.pop(), self.parent.pop(), self.back.pop()
        self.status[at] = status
        del self.number_at[at], self.sides[-1]
        self.sides[parent] ^= DEAD_ENDS[back ^ 2]

    def neighbours(self, cell: int) -> list[tuple[int, int]]:
        """Each side that has a door, with the cell beyond it."""
        at, sides, steps = self.cell[cell], self.sides[cell], enumerate(self.steps)
        return [(side, self.number_at[at + step]) for side, step in steps if sides >> side & 1]

    def touching(self, cell: int) -> list[tuple[int, int]]:
        """Each side that has a cell beyond it but no door, with that cell."""
        at, sides, number_at = self.cell[cell], self.sides[cell], self.number_at
        shut = ((side, at + step) for side, step in enumerate(self.steps) if not sides >> side & 1)
        return [(side, number_at[beyond]) for side, beyond in shut if beyond in number_at]

    def rooted(self, start: int, goal: int) -> RootedTree:
        doors = zip(range(1, len(self.cell)), self.parent[1:], strict=True)
        return RootedTree(neighbours(len(self.cell), doors), start, goal)

    def outer_dead_ends(self) -> list[int]:
        """The dead ends in the outermost rows and columns; or else those that end their own."""
        stride, cells = self._stride, self.cell
        ends = [cell for cell, sides in enumerate(self.sides) if sides in DEAD_ENDS]
        column = [at % stride for at in cells]
        columns, rows = (min(column), max(column)), (min(cells) // stride, max(cells) // stride)
        outermost = [end for end in ends if column[end] in columns or cells[end] // stride in rows]
        return outermost or [end for end in ends if self._sees_outside(cells[end])]

    def distances(self, source: int) -> list[int]:
        """The doors between one cell and each of the others."""
        parents = self.parent
        distance = [-1] * len(parents)
        for doors, cell in enumerate(self._to_centre(source)):
            distance[cell] = doors
        for cell in range(len(parents)):
            if distance[cell] < 0:
                distance[cell] = distance[parents[cell]] + 1
        return distance

    def route(self, start: int, goal: int) -> dict[int, int]:
        """For each cell on the way from one to another, the side by which to leave it."""
        up, down = self._to_centre(start), self._to_centre(goal)
        while up and down and up[-1] == down[-1]:
            del up[-1], down[-1]
        inward = {cell: self.back[cell] for cell in up}
        return inward | {self.parent[cell]: self.back[cell] ^ 2 for cell in down}

    def _sees_outside(self, at: int) -> bool:
        """Whether no room lies beyond a cell in one of the four directions."""
        left = at - at % self._stride
        ends = -1, left + self._stride, len(self.status), left - 1
        lines = (range(at + step, end, step) for step, end in zip(self.steps, ends, strict=True))
        return any(map(self.number_at.keys().isdisjoint, lines))

    def _to_centre(self, cell: int) -> list[int]:
        cells = [cell]
        while cell:
            cell = self.parent[cell]
            cells.append(cell)
        return cells
