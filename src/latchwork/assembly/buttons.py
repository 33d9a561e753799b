"""Gives each use of a room its own buttons.

A button that was drawn in an editor refers to the doors that it opens, so it does not open
those of the room's twins. Rooms are arranged as if it did, and the level is then proven again.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from latchwork.errors import Failure, Setback
from latchwork.geometry import Mask
from latchwork.kit.chunks import chunk_key
from latchwork.layouts.arrangement import Link
from latchwork.level import Level
from latchwork.level.model import map_input_of
from latchwork.level.parts import Door, PlacedChunk, PlacedRoom
from latchwork.level.soundness import out_of_reach, targets
from latchwork.logic.prover import prove
from latchwork.logic.requirements import Requirement, all_of, parse, parts_of, rewritten
from latchwork.movement import nav_graph
from latchwork.movement.terrain import MAX_TERRAINS


class Twin(NamedTuple):
    """A further use of a room or chunk: its tiles, and the new names of its buttons."""

    room: int
    tiles: Mask
    names: Mapping[str, str]

    def renamed(self, needs: str | None) -> Requirement:
        return rewritten(
            parse(needs or ""),
            lambda term: replace(term, name=self.names.get(term.name, term.name)),
        )


def twins_with_buttons(level: Level) -> Iterator[Twin]:
    buttons = level.art.buttons if level.art else {}
    if not buttons:
        return
    uses: Counter[str] = Counter()
    parts: list[tuple[str, int, PlacedRoom | PlacedChunk]] = [
        *((room.template, room.id, room) for room in level.rooms),
        *((chunk_key(chunk.name, chunk.number), chunk.room, chunk) for chunk in level.chunks),
    ]
    for name, room, box in parts:
        uses[name] += 1
        if uses[name] > 1 and name in buttons:
            tiles = np.zeros(level.tiles.shape, np.bool_)
            tiles[box.y : box.y + box.height, box.x : box.x + box.width] = True
            names = {button: f"{button}_use_{uses[name]}" for button in buttons[name]}
            yield Twin(room, tiles & (level.room_ids == room), names)


def with_own_buttons(level: Level, twins: Sequence[Twin], links: Sequence[Link]) -> Level:
    """Raises `Setback` unless the level is still sound."""
    tiles, terrain, entities = level.tiles.copy(), list(level.terrain), list(level.entities)
    failure = Failure("assembly.own_button", sorted({level.rooms[t.room].template for t in twins}))
    for twin in twins:
        for number in np.unique(tiles[twin.tiles]).tolist():
            kind = terrain[number]
            if (needs := twin.renamed(kind.needs)) != parse(kind.needs or ""):
                if len(terrain) == MAX_TERRAINS:
                    raise Setback(failure)
                tiles[twin.tiles & (tiles == number)] = len(terrain)
                terrain.append(replace(kind, needs=str(needs)))
        entities = [
            replace(e, name=twin.names[e.name])
            if e.name in twin.names and twin.tiles[e.y, e.x]
            else e
            for e in entities
        ]
    tiles.flags.writeable = False
    added = [name for twin in twins for name in twin.names.values()]
    level = replace(
        level,
        tiles=tiles,
        terrain=tuple(terrain),
        entities=tuple(entities),
        doors=tuple(_door(*pair, twins) for pair in zip(level.doors, links, strict=False)),
        switches=tuple(sorted([*level.switches, *added])),
        once=tuple(sorted([*level.once, *added])),
    )
    if not _is_sound(level):
        raise Setback(failure)
    return level


def _door(door: Door, link: Link, twins: Sequence[Twin]) -> Door:
    drawn: list[Requirement] = []
    own: list[Requirement] = []
    for room, lock in (link.a, link.door_a.lock), (link.b, link.door_b.lock):
        if lock:
            drawn += parts_of(needs := parse(lock.needs or ""))
            own.append(next((t.renamed(lock.needs) for t in twins if t.room == room), needs))

    def renamed(text: str) -> str:
        return str(all_of(*(part for part in parts_of(parse(text)) if part not in drawn), *own))

    return replace(door, forward=renamed(door.forward), back=renamed(door.back)) if own else door


def _is_sound(level: Level) -> bool:
    map_input = map_input_of(level)
    assert map_input
    graph = nav_graph(map_input)
    verdict = prove(graph.network)
    if not (verdict.finishable and verdict.softlock_free) or verdict.unreachable is None:
        return False
    wanted = targets(level.walkable, level.rooms, level.doors, level.entities)
    return not any(out_of_reach(graph, verdict.unreachable, wanted))
