"""A room that serves as `loot` always has a place for loot."""

from collections.abc import Iterator, Sequence

from latchwork.errors import Setback
from latchwork.layouts.markers import LOOT, has_own_loot_marker
from latchwork.layouts.site import Site
from latchwork.level import Entity


def loot_markers(site: Site, markers: Sequence[Entity]) -> Iterator[Entity]:
    """An item marker on free floor, for each loot room that has no item or marker in reach."""
    empty = {room.id for room in site.rooms if room.role == LOOT}
    if not empty:
        return
    placed = site.arrangement.rooms
    empty.difference_update(thing.room for thing in site.pickups if thing.kind == "item")
    for marker in markers:
        if marker.room in empty and (
            marker.name == "item"
            or has_own_loot_marker(placed[marker.room].variant.template, marker.name)
        ):
            empty.remove(marker.room)
    things = {(thing.room, thing.x, thing.y) for thing in site.things} if empty else set()
    for number in sorted(empty):
        room, variant = site.rooms[number], placed[number].variant
        marked = {(spot.x, spot.y) for spot in variant.markers}
        for x, y in map(variant.locate, variant.template.routes().free_floor):
            if (x, y) not in marked and (number, x, y) not in things and site.reaches(number, x, y):
                yield Entity("marker", "item", room.x + x, room.y + y, number)
                break
        else:
            raise Setback(f"{room.template} had no free floor for loot", room=room.template)
