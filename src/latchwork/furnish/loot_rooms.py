"""Places for loot besides the free markers: in each `loot` room, and under a `treasure`."""

from collections.abc import Sequence

from msgspec import structs

from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Failure, Setback
from latchwork.kit import Routes
from latchwork.level import Entity
from latchwork.placement.markers import LOOT, has_own_loot_marker
from latchwork.planning.progression import TREASURE


def loot_markers(tile_map: TileMap, markers: Sequence[Entity]) -> list[Entity]:
    """An item marker on free floor, for each loot room that has no item or marker in reach."""
    empty = {room.id for room in tile_map.rooms if room.role == LOOT}
    if not empty:
        return []
    placed = tile_map.arrangement.rooms
    empty.difference_update(thing.room for thing in tile_map.pickups if thing.kind == "item")
    for marker in markers:
        if marker.room in empty and (
            marker.name == "item"
            or has_own_loot_marker(placed[marker.room].variant.template, marker.name)
        ):
            empty.remove(marker.room)
    return [_marker_on_floor(tile_map, number) for number in sorted(empty)]


def markers_under_treasure(tile_map: TileMap) -> list[Entity]:
    """Each `$` on which the planner put a `treasure` that opens nothing."""
    rooms, things = tile_map.arrangement.rooms, tile_map.arrangement.things
    return [
        structs.replace(tile_map.entity(thing), kind="marker", name="item")
        for thing in (things if TREASURE not in tile_map.named() else ())
        if thing.name == TREASURE and (thing.x, thing.y) in rooms[thing.room].variant.marked("item")
    ]


def _marker_on_floor(tile_map: TileMap, number: int) -> Entity:
    room, variant = tile_map.rooms[number], tile_map.arrangement.rooms[number].variant
    taken = {(spot.x, spot.y) for spot in variant.markers}
    taken.update((thing.x, thing.y) for thing in tile_map.things if thing.room == number)
    drawn = map(variant.locate, variant.template.routes().free_floor())
    for x, y in Routes(variant, ()).free_floor() if variant.template.has_chunks else drawn:
        if (x, y) not in taken and tile_map.reaches(number, x, y):
            return Entity("marker", "item", room.x + x, room.y + y, number)
    raise Setback(Failure("furnish.no_floor_for_loot", [room.template]))
