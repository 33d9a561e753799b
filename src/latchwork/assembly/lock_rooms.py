"""The rooms to blame for a lock that does not work."""

from latchwork.assembly.tile_map import TileMap
from latchwork.layouts.arrangement import Link, Placed
from latchwork.logic.network import named_by
from latchwork.logic.requirements import names_of


def lock_rooms(tile_map: TileMap, *names: str) -> list[str]:
    """The rooms that could be at fault when the locks of some items do not work as planned.

    They are the rooms that draw one of the items, or whose terrain needs one. If there are none,
    they are the rooms beside the doors that need one.
    """
    arrangement = tile_map.arrangement
    rooms = [
        number
        for number, room in enumerate(arrangement.rooms)
        if any(spot.name in names for spot in room.variant.fixtures)
        or not named_by_terrain(room).isdisjoint(names)
    ]
    for link in () if rooms else arrangement.links:
        if not named_by_door(link).isdisjoint(names):
            rooms += link.a, link.b
    return tile_map.names_of(*rooms)


def named_by_terrain(room: Placed) -> set[str]:
    """The items and switches that some route inside a room needs."""
    return named_by(room.variant.template.routes().inside.arcs)


def named_by_door(link: Link) -> frozenset[str]:
    """The items and switches that a door needs, in either direction."""
    return names_of(link.forward) | names_of(link.back)
