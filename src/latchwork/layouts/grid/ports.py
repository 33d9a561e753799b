"""The shapes of rooms, in cells, and the ports at which they meet.

A port is one side of one cell of one shape. Sides are numbered clockwise from north, and then come
down and up, so that `side ^ 2` is always the opposite one. Each cell of each shape has eight port
numbers, so a port also says which shape it is of. A set of ports has a bit for each.

    one cell       two cells
       0            8   16
     3 o 1       11 o───o 17
       2            10  18
"""

from collections.abc import Iterable

from latchwork.errors import BadInput, Fault
from latchwork.geometry import DIRECTIONS, STRAIGHT_STEPS, Point, points
from latchwork.graphs import distances
from latchwork.kit import Doorway, Template, Variant

SIDES = range(4)
DOWN, UP = 4, 6
DEAD_ENDS = (1, 2, 4, 8)
"""The sets of one side."""
MAX_CELLS_A_ROOM = 100

Shape = tuple[Point, ...]
"""Cells in reading order, counted from the top left of the box round them."""
ONE_CELL: Shape = ((0, 0),)


def side_of(port: int) -> int:
    return port & 7


def is_stairs(port: int) -> bool:
    return bool(port & DOWN)


class Ports:
    """The shapes that some rooms have on a grid whose one-cell rooms are `size` tiles."""

    def __init__(
        self, templates: Iterable[Template], size: tuple[int, int], shared: bool, floors: int
    ) -> None:
        self._size, self._shared = size, shared
        self.pitch = size[0] - shared, size[1] - shared
        """The tiles from one cell to the next."""
        self.sides = (*SIDES, DOWN, UP) if floors > 1 else tuple(SIDES)
        self.shape_of: dict[Variant, Shape] = {}
        if faults := [fault for template in templates if (fault := self._add(template))]:
            raise BadInput(*faults)
        self.first: dict[Shape, int] = {}
        """The first port number of each shape. Ports 0 to 7 are those of one cell."""
        self.of_shape: dict[Shape, list[int]] = {}
        """The ports that lead out of each shape."""
        self.shape: list[Shape] = []
        self.cell: list[Point] = []
        for shape in dict.fromkeys([ONE_CELL, *self.shape_of.values()]):
            self._number(shape)
        self.every = [port for ports in self.of_shape.values() for port in ports]
        self.has_large_rooms = len(self.first) > 1

    def of_door(self, door: Doorway, shape: Shape) -> int | None:
        """`None` if it does not touch the next cell, as in a notch, or lies across two cells."""
        side = DIRECTIONS.index(door.side)
        along, across = (1, 0) if side & 1 else (0, 1)
        tile, cell = (door.x, door.y), [0, 0]
        edge = (self._size[across] - 1) * (sum(door.side.step) > 0)
        cell[across], notch = divmod(tile[across] - edge, self.pitch[across])
        cell[along], offset = divmod(tile[along], self.pitch[along])
        own = cell[0], cell[1]
        if notch or own not in shape or not 0 < offset < self._size[along] - door.width:
            return None
        port = self.first[shape] + 8 * shape.index(own) + side
        return port if port in self.of_shape[shape] else None

    def _number(self, shape: Shape) -> None:
        self.first[shape], self.of_shape[shape] = len(self.cell), []
        for x, y in shape:
            beyond = {side: (x + dx, y + dy) for side, (dx, dy) in enumerate(STRAIGHT_STEPS)}
            outward = (side for side in self.sides if beyond.get(side) not in shape)
            self.of_shape[shape] += [len(self.cell) + side for side in outward]
            self.cell += [(x, y)] * 8
            self.shape += [shape] * 8

    def _add(self, template: Template) -> Fault | None:
        """Record the shape of each variant that is a whole number of cells wide and high."""
        drawing, (width, height) = template.drawing, self._size
        shapes = {v: shape for v in template.variants if (shape := self._cells(v))}
        if not shapes:
            widths, heights = (
                ", ".join(str(n * pitch + self._shared) for n in (1, 2, 3)) for pitch in self.pitch
            )
            return drawing.fault(
                f"it is {drawing.width}×{drawing.height}, but with grid.cell = [{width}, {height}]"
                f" a room is {widths}… tiles wide and {heights}… tiles high"
            )
        shape = next(iter(shapes.values()))
        if len(shape) > MAX_CELLS_A_ROOM:
            limit = f"past the limit of {MAX_CELLS_A_ROOM}"
            return drawing.fault(f"it covers {len(shape)} cells, {limit}")
        if len(cell_distances(shape, shape[0])) < len(shape):
            return drawing.fault("the cells that it covers are not joined along their sides")
        self.shape_of |= shapes
        return None

    def _cells(self, variant: Variant) -> Shape:
        """A room covers each cell in which it has a tile, besides the walls that cells share."""
        (width, height), wall, mask = self.pitch, self._shared, variant.mask
        columns, more_x = divmod(variant.width - wall, width)
        rows, more_y = divmod(variant.height - wall, height)
        if more_x or more_y:
            return ()
        if mask is None or rows == columns == 1:
            return tuple((x, y) for y in range(rows) for x in range(columns))
        inner = mask[wall:, wall:].reshape(rows, height, columns, width)
        covered = inner[:, : height - wall, :, : width - wall].sum(axis=(1, 3)) > 0
        return tuple(points(covered))


def cell_distances(shape: Shape, first: Point) -> dict[Point, int]:
    """The steps inside a shape from one cell to each that is joined to it, nearest first."""
    cells = set(shape)

    def beside(cell: Point) -> Iterable[Point]:
        around = ((cell[0] + dx, cell[1] + dy) for dx, dy in STRAIGHT_STEPS)
        return filter(cells.__contains__, around)

    return distances(first, beside)
