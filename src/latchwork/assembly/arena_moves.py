"""The items of `[movement.with]` in an arena, which has no doors for the planner to work with."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from msgspec import structs

from latchwork.assembly.tile_map import TileMap
from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.geometry import points
from latchwork.kit import Held, Kit
from latchwork.layouts.arrangement import Arrangement, Thing
from latchwork.movement.terrain import FLOOR

_NEAREST = 16
"""How many of the first free tiles are chosen from."""


def with_move_items(
    kit: Kit, arrangement: Arrangement, has: Held, names: Sequence[str], chance: Chance
) -> Arrangement:
    """The arena as it is, if it is sound without the items; or else with them near the start."""
    tile_map = TileMap(kit, arrangement, has, exact=False)
    with suppress(Setback):
        return tile_map.proven().arrangement
    spots = chance.sample(islice(_free_spots(tile_map), _NEAREST + len(names)), len(names))
    if len(spots) < len(names):
        rooms = tile_map.names_of(arrangement.start.room)
        raise Setback(Failure("assembly.no_free_tile", rooms, name=names[-1]))
    items = (Thing("item", name, *spot) for name, spot in zip(names, spots, strict=True))
    return structs.replace(arrangement, things=[*arrangement.things, *items])


def _free_spots(tile_map: TileMap) -> Iterator[tuple[int, int, int]]:
    """Each empty floor tile that can be reached, with its block. The start's block comes first."""
    arrangement = tile_map.arrangement
    for block in sorted(tile_map.rooms, key=lambda room: room.depth or 0):
        variant = arrangement.rooms[block.id].variant
        taken = {(thing.x, thing.y) for thing in tile_map.things if thing.room == block.id}
        taken.update((spot.x, spot.y) for spot in variant.markers)
        taken.update(tile for tile, _ in variant.random_tiles)
        for x, y in points(variant.tiles == FLOOR):
            if (x, y) not in taken and tile_map.reaches(block.id, x, y):
                yield block.id, x, y
