"""Settling random tiles and chunks, without taking from a room what its layout counted on."""

from collections.abc import Callable, Sequence

from msgspec import structs

from latchwork.assembly.promises import TooEarly
from latchwork.chance import Chance
from latchwork.furnish.chunk_markers import ChunkMarkers
from latchwork.furnish.room_roller import RoomRoller
from latchwork.furnish.room_ways import PORTAL, RoomWays, inventories
from latchwork.furnish.table_filler import TableFiller
from latchwork.kit import Doorway, Variant
from latchwork.kit.patches import roll_of
from latchwork.layouts import Arrangement, Demand, Thing


def settle_patches(
    arrangement: Arrangement,
    demand: Demand,
    chance: Chance,
    too_early: TooEarly | None = None,
    fillers: Sequence[TableFiller] = (),
    charge: Callable[[int], None] | None = None,
) -> Arrangement:
    """Rooms are rolled again one by one: a large level would never come right all at once.

    Chunks bring the markers that the `fillers` of `[populate]` need, and things may move within
    them. `charge` is given the number of tiles that were searched to settle chunks.
    """
    rooms, things = list(arrangement.rooms), _things(arrangement)
    doors: list[list[Doorway]] = []
    rollers: dict[int, RoomRoller] = {}
    markers = ChunkMarkers(fillers, arrangement.rooms, things)
    for number, room in enumerate(rooms):
        template = room.variant.template
        if not template.patches:
            continue
        has_things = number in things and not _are_out_of_the_way(things[number], room.variant)
        is_plain = not (too_early or has_things or (template.has_chunks and markers.needed))
        if room.sealed or (is_plain and template.rolls_share_regions):
            roll = roll_of(template.patches, lambda patch: patch.pieces.drawn(chance))
            rooms[number] = structs.replace(room, variant=room.variant.settled(roll))
            continue
        doors = doors or _open_doors(arrangement)
        held = inventories(demand, template)
        ways = RoomWays(room.variant, doors[number], things.get(number, ()), held)
        rollers[number] = RoomRoller(number, ways, chance, too_early)
        rollers[number].roll(markers.least_in(number))
    markers.enrich(rollers, chance)
    moved: dict[Thing, Thing] = {}
    for number, roller in rollers.items():
        rooms[number] = structs.replace(rooms[number], variant=roller.best.variant)
        moved.update(zip(things.get(number, ()), roller.best.things, strict=True))
    if charge:
        charge(sum(roller.ways.tiles_searched for roller in rollers.values()))
    start, goal, *others = (
        moved.get(thing, thing)
        for thing in (arrangement.start, arrangement.goal, *arrangement.things)
    )
    return structs.replace(arrangement, rooms=rooms, start=start, goal=goal, things=others)


def _are_out_of_the_way(things: Sequence[Thing], variant: Variant) -> bool:
    """Whether none of them bars a way, as the goal does, and none lies on what is to be rolled."""
    tiles = {(thing.x, thing.y) for thing in things}
    is_plain = not variant.template.has_chunks and all(thing.kind != "goal" for thing in things)
    return is_plain and tiles.isdisjoint(tile for tile, _ in variant.random_tiles)


def _things(arrangement: Arrangement) -> dict[int, list[Thing]]:
    things: dict[int, list[Thing]] = {}
    for thing in (arrangement.start, arrangement.goal, *arrangement.things):
        things.setdefault(thing.room, []).append(thing)
    for end in arrangement.portal_ends():  # As at the start, the player may appear there.
        things.setdefault(end[0], []).append(Thing("start", PORTAL, *end))
    return things


def _open_doors(arrangement: Arrangement) -> list[list[Doorway]]:
    doors: list[list[Doorway]] = [[] for _ in arrangement.rooms]
    for link in (link for link in arrangement.links if not link.via):
        doors[link.a].append(link.door_a)
        doors[link.b].append(link.door_b)
    return doors
