"""The data for the overlays that the page cannot compute from the rooms alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from latchwork.checking.tiles import TileSubject
from latchwork.formats.requirement_data import requirement_data
from latchwork.geometry import Point, blocks, points
from latchwork.graphs import distances, shortest_path
from latchwork.level import Level
from latchwork.logic.finding_order import opening_rounds
from latchwork.logic.requirements import named_in, parse
from latchwork.studio.drawing import JsonObject

NEVER = -1


def opening_order(level: Level, subject: TileSubject) -> NDArray[np.int32]:
    """For each tile, the round in which it opens, counted from 0 without gaps; or `NEVER`."""
    rounds = opening_rounds(subject.network)
    rounds_by_tile = np.full(level.tiles.shape, NEVER, np.int32)
    for x, y in points(level.walkable):
        known = [rounds[place] for place in subject.graph.places((x, y)) if place in rounds]
        rounds_by_tile[y, x] = min(known, default=NEVER)
    if level.movement.view == "side":
        # Air belongs with the ground below it.
        for y in range(level.height - 2, -1, -1):
            is_air = level.walkable[y] & (rounds_by_tile[y] == NEVER)
            rounds_by_tile[y, is_air] = rounds_by_tile[y + 1, is_air]
    used = np.unique(rounds_by_tile[rounds_by_tile != NEVER])
    return np.where(
        rounds_by_tile == NEVER, rounds_by_tile, np.searchsorted(used, rounds_by_tile)
    ).astype(np.int32)


def main_path(level: Level) -> list[int]:
    """A way from the start to the goal through the fewest rooms, ignoring locks.

    It lists places in `level.passages`, so a door's is its id.
    """
    doors, start = _onward(level), level.start.room
    rooms = shortest_path(start, level.goal.room, doors.__getitem__) or []
    return [doors[here][there] for here, there in pairwise([start, *rooms])]


def walks(level: Level) -> dict[int, int]:
    """The fewest doors to walk through to each room, where one-way doors make it exceed `depth`."""
    found = distances(level.start.room, _onward(level).__getitem__)
    deep = (room for room in level.rooms if room.depth is not None and room.id in found)
    return {room.id: found[room.id] for room in deep if found[room.id] != room.depth}


def _onward(level: Level) -> dict[int, dict[int, int]]:
    """For each room, the rooms that a player can go on to, each with its passage."""
    doors: dict[int, dict[int, int]] = defaultdict(dict)
    for number, door in enumerate(level.passages):
        for (here, there), needs in (door.rooms, door.forward), (door.rooms[::-1], door.back):
            if needs != "never":
                doors[here].setdefault(there, number)
    return doors


def gates(level: Level) -> Iterator[JsonObject]:
    """Each door, end of a portal and patch of terrain that some switch opens or shuts."""
    switches = {entity.name for entity in level.entities if entity.kind == "switch"}
    if not switches:
        return
    ways: list[tuple[Sequence[Point], str, str | None]] = []
    for door in level.doors:
        ways += ((door.tiles, text, door.spends) for text in sorted({door.forward, door.back}))
    for portal in level.portals:
        ways += (([end.tile], end.forward, portal.spends) for end in portal.ends)
    for index, kind in enumerate(level.terrain):
        if kind.needs and switches & named_in(kind.needs):
            ways += ((patch, kind.needs, kind.spends) for patch in blocks(level.tiles == index))
    for tiles, text, spends in ways:
        if read := sorted(switches & named_in(text)):
            needs = {"text": str(parse(text)), "needs": requirement_data(text), "spends": spends}
            yield {"tiles": tiles, "switches": read} | needs
