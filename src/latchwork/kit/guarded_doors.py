"""Keeping doors that may be anywhere from being cut behind a room's own gate.

    #########     Gated terrain `g` guards the hoard `b`. So doors may be cut
    #...#.b.#     in the walls of the left part only.
    #...g...#
    #########

The front of the room is where its drawn doors are, or else its `@`. With neither, it is the part
that holds nothing, or else the largest part, or else the one that holds only `$`.
"""

from collections.abc import Sequence

from latchwork.geometry import Point, points
from latchwork.kit.doors import Doorway
from latchwork.kit.drawing import TextMap
from latchwork.kit.legend import Meaning
from latchwork.kit.room_graph.graph import RoomGraph
from latchwork.kit.room_graph.reach import RoomReach
from latchwork.kit.rules import Rules
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.terrain import walkable_in

_START_MARKER = ("marker", "start")
_ITEM_MARKER = ("marker", "item")
_NOT_PRIZES = (None, ("marker", "mob"), _START_MARKER)


def doors_in_front(
    drawing: TextMap, rules: Rules, drawn: Sequence[Doorway], cut: Sequence[Doorway]
) -> list[Doorway]:
    """Those of the `cut` doorways from which no guarded item, switch or marker is free to take."""
    features, terrain = drawing.features(), drawing.legend.terrain
    prizes = {tile for tile, meaning in features if _is_prize(meaning)}
    is_gated = any(
        terrain[m.terrain].needs or terrain[m.terrain].spends for m in drawing.meanings.values()
    )
    if not (cut and prizes and (is_gated or rules.movement.with_items)):
        return list(cut)
    doors = [OpenDoor(door.tiles, door.side) for door in (*drawn, *cut)]
    room = RoomGraph(drawing.tiles, rules, doors, query_tiles=sorted(prizes)).inside
    bare, equipped = RoomReach(room, (), has_keys=False), RoomReach(room, None)
    cut_places = room.doors[len(drawn) :]
    starts = [tile for tile, meaning in features if meaning.holds == _START_MARKER]
    front = room.doors[: len(drawn)] or [place for tile in starts for place in room.places(tile)]
    if not front:
        useful = [door for door in cut_places if _reached(equipped, [door], prizes)]
        front = _likeliest_front(drawing, bare, useful, prizes)
    guarded = _reached(equipped, front, prizes) - _reached(bare, front, prizes)
    kept = (
        door
        for door, place in zip(cut, cut_places, strict=True)
        if not _reached(bare, [place], guarded)
    )
    return [
        Doorway(index, door.side, door.tiles, slide=door.slide)
        for index, door in enumerate(kept, len(drawn))
    ]


def _likeliest_front(
    drawing: TextMap, bare: RoomReach, doors: Sequence[int], prizes: set[Point]
) -> list[int]:
    """Of the places of some doors, those in the front of a room that has no drawn door or `@`."""
    floor = set(points(walkable_in(drawing.tiles, drawing.legend.terrain)))
    special = prizes - {tile for tile, m in drawing.features() if m.holds == _ITEM_MARKER}
    ranks = {
        door: (
            not _reached(bare, [door], prizes),
            len(_reached(bare, [door], floor)),
            not _reached(bare, [door], special),
        )
        for door in doors
    }
    return [door for door, rank in ranks.items() if rank == max(ranks.values())]


def _is_prize(meaning: Meaning) -> bool:
    return any(option.holds not in _NOT_PRIZES for option in meaning.outcomes)


def _reached(reach: RoomReach, sources: Sequence[int], tiles: set[Point]) -> set[Point]:
    places = reach.ahead(sources)
    return {tile for tile in tiles if reach.touches(places, tile)}
