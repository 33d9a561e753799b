"""The chunks that a room is taken to have until it is settled: those that open the most ways.

The emptiest chunk is often not that one. From the side, a ladder or a bridge opens more than air.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from latchwork.chance import Chance
from latchwork.geometry import Point, Tiles
from latchwork.kit.doors import Doorway
from latchwork.kit.drawing import TextMap
from latchwork.kit.legend import Meaning
from latchwork.kit.patches import Patch, Roll, most_open, roll_of, tiles_of
from latchwork.kit.room_graph.graph import RoomGraph
from latchwork.kit.room_graph.reach import RoomReach
from latchwork.kit.rules import Rules
from latchwork.movement.map_input import OpenDoor

_TILES_TRIED = 50_000
"""Over all the rolls that are tried for one room."""
_RANDOM_ROLLS = 24


def assume_chunks(
    drawing: TextMap,
    rules: Rules,
    patches: Sequence[Patch],
    find_doors: Callable[[], Sequence[Doorway]],
) -> list[Roll]:
    """A roll for each patch. The drawing gets its terrain, as if each tile were a random tile."""
    possible = {
        (left + x, top + y): meanings
        for pieces, left, top in patches
        if pieces.name
        for (x, y), meanings in pieces.possible.items()
    }

    def show(tiles: Iterable[tuple[Point, Meaning]]) -> None:
        drawing.fill({at: Meaning.one_of(possible[at], own) for at, own in tiles if at in possible})

    # A door counts if any chunk leaves it free.
    show((at, min(meanings, key=rules.legend.obstruction)) for at, meanings in possible.items())
    rolls = _best_rolls(drawing, rules, find_doors(), patches)
    show(tiles_of(tuple(chain(*rolls))))
    return rolls


def _best_rolls(
    drawing: TextMap, rules: Rules, doors: Sequence[Doorway], patches: Sequence[Patch]
) -> list[Roll]:
    """It starts from the most open, and keeps each change that helps."""
    best = [roll_of([patch], most_open) for patch in patches]
    spots = [tile for tile, meaning in drawing.features() if meaning.holds]

    def faults(rolls: Sequence[Roll]) -> list[int]:
        tiles = drawing.tiles.copy()
        for (x, y), meaning in tiles_of(tuple(chain(*rolls))):
            tiles[y, x] = meaning.terrain
        return _missing_ways(tiles, rules, doors, spots)

    fewest = faults(best) if doors else []
    for change in islice(_changes(patches), max(_TILES_TRIED // drawing.tiles.size, 8)):
        if not any(fewest):
            break
        rolls = [change.get(number, roll) for number, roll in enumerate(best)]
        if rolls != best and (found := faults(rolls)) < fewest:
            best, fewest = rolls, found
    return best


def _changes(patches: Sequence[Patch]) -> Iterator[dict[int, Roll]]:
    """Each chunk of each patch; and then all patches at once, as a way may need several."""
    chunked = {number: patch for number, patch in enumerate(patches) if patch.pieces.name}
    for number, patch in chunked.items():
        for piece in patch.pieces.all:
            yield {number: roll_of([patch], most_open, {patch: piece})}
    if len(chunked) > 1 or any(patch.pieces.depth > 1 for patch in patches):
        chance = Chance("assumed")
        for _ in range(_RANDOM_ROLLS):
            yield {
                number: roll_of([patch], lambda inner: chance.pick(inner.pieces.all))
                for number, patch in chunked.items()
            }


def _missing_ways(
    tiles: Tiles, rules: Rules, doors: Sequence[Doorway], spots: Sequence[Point]
) -> list[int]:
    """Counts of the traps, and of the doors and spots out of reach: with all items, then none."""
    open_doors = [OpenDoor(door.tiles, door.side) for door in doors]
    inside, counts = RoomGraph(tiles, rules, open_doors, query_tiles=spots).inside, []
    for reach in RoomReach(inside, None), RoomReach(inside, ()):
        reached = [reach.ahead([door]) for door in inside.doors]
        counts += [
            sum(not reach.all_lead_to(places, inside.doors) for places in reached),
            sum(len(reach.doorways - places) for places in reached),
            sum(not reach.touches(places, spot) for places in reached for spot in spots),
        ]
    return counts
