"""Keeping doors that may be anywhere from being cut behind a room's own gate.

    #########     Gated terrain `g` guards the hoard `b`. So doors may be cut
    #...#.b.#     in the walls of the left part only.
    #...g...#
    #########

The front of the room is where its drawn doors are, or else its `@`. With neither, it is the part
that holds nothing, or else the largest part, or else the one that holds only `$`.
"""

from collections import defaultdict
from collections.abc import Sequence

from latchwork.geometry import Point, points
from latchwork.graphs import reached
from latchwork.kit.doors import Doorway
from latchwork.kit.drawing import TextMap
from latchwork.kit.legend import Meaning
from latchwork.movement import inside
from latchwork.movement.map_input import OpenDoor, RoomInside
from latchwork.movement.terrain import Movement, walkable_in

_NOT_PRIZES = (None, ("marker", "mob"), ("marker", "start"))
_ITEM_MARKER = ("marker", "item")


def doors_in_front(
    drawing: TextMap, movement: Movement, drawn: Sequence[Doorway], cut: Sequence[Doorway]
) -> list[Doorway]:
    """Those of the `cut` doorways from which no guarded item, switch or marker is free to take."""
    features, terrain = drawing.features(), drawing.legend.terrain
    prizes = {tile for tile, meaning in features if _is_prize(meaning)}
    is_gated = any(terrain[meaning.terrain].needs for meaning in drawing.meanings.values())
    if not (cut and prizes and (is_gated or movement.with_items)):
        return list(cut)
    gates = [OpenDoor(door.tiles, door.side) for door in (*drawn, *cut)]
    room = inside(drawing.tiles, terrain, movement, gates, (), sorted(prizes))
    bare, equipped = _FreeMoves(room, with_items=False), _FreeMoves(room, with_items=True)
    starts = [tile for tile, meaning in features if meaning.holds == ("marker", "start")]
    cut_places = room.doors[len(drawn) :]
    front = room.doors[: len(drawn)] or [place for tile in starts for place in room.places(tile)]
    if not front:
        floor = set(points(walkable_in(drawing.tiles, terrain)))
        special = {t for t, meaning in features if t in prizes and meaning.holds != _ITEM_MARKER}
        ranks = {
            door: (
                not bare.tiles([door], prizes),
                len(bare.tiles([door], floor)),
                not bare.tiles([door], special),
            )
            for door in cut_places
            if equipped.tiles([door], prizes)
        }
        front = [door for door, rank in ranks.items() if rank == max(ranks.values())]
    guarded = equipped.tiles(front, prizes) - bare.tiles(front, prizes)
    kept = (
        door
        for door, place in zip(cut, cut_places, strict=True)
        if not bare.tiles([place], guarded)
    )
    return [
        Doorway(index, door.side, door.tiles, slide=door.slide)
        for index, door in enumerate(kept, len(drawn))
    ]


def _is_prize(meaning: Meaning) -> bool:
    return any(option.holds not in _NOT_PRIZES for option in meaning.options or [meaning])


class _FreeMoves:
    """Where a player can go who has every item, or none."""

    def __init__(self, room: RoomInside, *, with_items: bool) -> None:
        self._room = room
        self._onward: defaultdict[int, list[int]] = defaultdict(list)
        for arc in room.arcs:
            if (with_items or arc.needs.met({})) and arc.target not in room.doors:
                self._onward[arc.source].append(arc.target)

    def tiles(self, sources: Sequence[int], among: set[Point]) -> set[Point]:
        places = reached(sources, self._onward.__getitem__)
        return {tile for tile in among if not places.isdisjoint(self._room.places(tile))}
