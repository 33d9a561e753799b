"""A room that serves as `loot` always has a place for loot."""

from collections.abc import Iterator, Sequence

from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Setback
from latchwork.level import Entity
from latchwork.placement.markers import LOOT, has_own_loot_marker


def loot_markers(tile_map: TileMap, markers: Sequence[Entity]) -> Iterator[Entity]:
    """An item marker on free floor, for each loot room that has no item or marker in reach."""
    empty = {room.id for room in tile_map.rooms if room.role == LOOT}
    if not empty:
        return
    placed = tile_map.arrangement.rooms
    empty.difference_update(thing.room for thing in tile_map.pickups if thing.kind == "item")
    for marker in markers:
        if marker.room in empty and (
            marker.name == "item"
            or has_own_loot_marker(placed[marker.room].variant.template, marker.name)
        ):
            empty.remove(marker.room)
    things = {(thing.room, thing.x, thing.y) for thing in tile_map.things} if empty else set()
    for number in sorted(empty):
        room, variant = tile_map.rooms[number], placed[number].variant
        marked = {(spot.x, spot.y) for spot in variant.markers}
        for x, y in map(variant.locate, variant.template.routes().free_floor):
            if (
                (x, y) not in marked
                and (number, x, y) not in things
                and tile_map.reaches(number, x, y)
            ):
                yield Entity("marker", "item", room.x + x, room.y + y, number)
                break
        else:
            raise Setback(f"{room.template} had no free floor for loot", room=room.template)
