"""Questions about a proven map that several promises ask."""

from collections.abc import Collection, Sequence

from msgspec import structs

from latchwork.assembly.level_graph import LevelGraph
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Failure, Setback
from latchwork.geometry import points
from latchwork.layouts.arrangement import Thing
from latchwork.logic.budget import BudgetSpent
from latchwork.logic.network import KeyCost, Network
from latchwork.logic.prover import can_reach
from latchwork.logic.requirements import NEVER
from latchwork.movement.terrain import walkable_in


def rooms_of(tile_map: TileMap, *roles: str) -> set[int]:
    """The rooms that serve these roles. The start's and the goal's may have a second role."""
    ends = tile_map.arrangement.start, tile_map.arrangement.goal
    rooms = {room.id for room in tile_map.rooms if room.role in roles}
    return rooms.union(end.room for end in ends if end.kind in roles)


def rooms_in(tile_map: TileMap, area: str) -> set[int]:
    return {room.id for room in tile_map.rooms if room.area == area}


def key_doors(tile_map: TileMap) -> list[KeyCost]:
    links = enumerate(tile_map.arrangement.links)
    return [KeyCost(str(number), link.spends) for number, link in links if link.spends]


def places_of(tile_map: TileMap, thing: Thing) -> Sequence[int]:
    return tile_map.graph.places(thing.room, thing.x, thing.y)


def places_inside(tile_map: TileMap, number: int) -> Collection[int]:
    """The places from which the player stands on a room's own floor."""
    graph = tile_map.graph
    if isinstance(graph, LevelGraph):
        return graph.places_of(number)
    room, terrain = tile_map.rooms[number], tile_map.kit.legend.terrain
    floor = walkable_in(tile_map.arrangement.rooms[number].variant.tiles, terrain)
    if tile_map.kit.movement.view == "side":
        box = tile_map.tiles[room.y : room.y + room.height, room.x : room.x + room.width]
        floor[:-1] &= ~walkable_in(box, terrain)[1:]
    return {place for x, y in points(floor) for place in graph.places(number, x, y)}


def with_doors_shut(tile_map: TileMap, rooms: Collection[int]) -> TileMap:
    """The same map, in which these rooms cannot be entered or left."""
    links = [
        structs.replace(link, forward=NEVER, back=NEVER, spends=None)
        if link.a in rooms or link.b in rooms
        else link
        for link in tile_map.arrangement.links
    ]
    return tile_map.with_locks(links)


def has_way_to(network: Network, places: Collection[int], without: Collection[str] = ()) -> bool:
    """Whether some real play gets to one of the places without some items."""
    try:
        return can_reach(network, places, without)
    except BudgetSpent:
        raise Setback(Failure("assembly.undecided")) from None


def can_win(network: Network, without: Collection[str] = ()) -> bool:
    return has_way_to(network, [network.goal], without)
