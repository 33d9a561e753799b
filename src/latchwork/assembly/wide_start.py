"""The start of a wide top-view body, which is the body's top left tile."""

from msgspec import structs

from latchwork.errors import Failure, Setback
from latchwork.geometry import Point
from latchwork.layouts.arrangement import Arrangement
from latchwork.movement.top_body import positions_on, square


def with_wide_start(arrangement: Arrangement) -> Arrangement:
    """The start moves up and left as little as it must, so that the body covers the old one.

    Layouts choose it in the room as drawn, and a turn changes which corner is the top left.
    """
    start = arrangement.start
    variant = arrangement.rooms[start.room].variant
    terrain, width = variant.rules.legend.terrain, variant.rules.movement.square
    things = (arrangement.goal, *arrangement.things)
    taken = {(thing.x, thing.y) for thing in things if thing.room == start.room}
    taken.update((spot.x, spot.y) for spot in variant.fixtures)
    ends = {(x, y) for room, x, y in arrangement.portal_ends() if room == start.room}

    def is_free(tile: Point) -> bool:
        x, y = tile
        is_inside = 0 <= x < variant.width and 0 <= y < variant.height
        return is_inside and terrain[variant.tiles[y, x]].is_plain and tile not in ends

    fitting = [
        position
        for position in positions_on((start.x, start.y), width)
        if position not in taken and all(map(is_free, square(position, width)))
    ]
    if not fitting:
        raise Setback(Failure("assembly.cannot_stand", [variant.template.name], kind="start"))
    x, y = fitting[0]
    return structs.replace(arrangement, start=structs.replace(start, x=x, y=y))
