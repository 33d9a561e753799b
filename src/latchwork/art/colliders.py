"""Walls that are drawn as rectangles, which a game collides with, follow their doors too."""

from collections.abc import Iterator

from msgspec.structs import replace

from latchwork.art.drawing import Drawing, Object, ObjectLayer
from latchwork.art.objects import cells_under
from latchwork.geometry import STRAIGHT_STEPS, Point


def rebuilt(
    layer: ObjectLayer,
    walls: tuple[int, ...],
    sealed: frozenset[Point],
    cut: frozenset[Point],
    drawing: Drawing,
) -> ObjectLayer:
    """A layer whose `walls`, given by id, cover the `sealed` cells and leave the `cut` ones."""
    (left, top), width, height = layer.total_offset, drawing.tile_width, drawing.tile_height
    objects, unsealed, ids = [], set(sealed), set(walls)
    for thing in layer.objects:
        if thing.id not in ids:
            objects.append(thing)
            continue

        def on(cell: Point, like: Object = thing) -> Object:
            x, y = cell[0] * width - left, cell[1] * height - top
            box = replace(like, id=0, shape="rectangle", points=(), rotation=0)
            return replace(box, x=x, y=y, width=width, height=height)

        cells, pieces = cells_under(thing, layer, drawing), [thing]
        if thing.shape == "rectangle" and not thing.rotation:
            for hole in map(on, sorted(cut.intersection(cells))):
                pieces = [part for piece in pieces for part in _around(hole, piece)]
        # References to a wall lead to its first piece.
        objects += [replace(piece, id=0) if n else piece for n, piece in enumerate(pieces)]
        reached = list(cells)
        for x, y in reached:
            beside = [(x + dx, y + dy) for dx, dy in STRAIGHT_STEPS if (x + dx, y + dy) in unsealed]
            unsealed.difference_update(beside)
            reached += beside
            objects += map(on, beside)
    return replace(layer, objects=tuple(objects))


def _around(hole: Object, box: Object) -> Iterator[Object]:
    """What is left of a box: the parts beside a hole, and those above and below it."""
    right, bottom = box.x + box.width, box.y + box.height
    near, far = max(box.x, hole.x), min(right, hole.x + hole.width)
    above, below = max(box.y, hole.y), min(bottom, hole.y + hole.height)
    if near >= far or above >= below:
        yield box
        return
    for x0, y0, x1, y1 in (
        (box.x, box.y, near, bottom),
        (far, box.y, right, bottom),
        (near, box.y, far, above),
        (near, below, far, bottom),
    ):
        if x0 < x1 and y0 < y1:
            yield replace(box, x=x0, y=y0, width=x1 - x0, height=y1 - y0)
