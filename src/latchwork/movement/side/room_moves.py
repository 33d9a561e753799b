"""The moves of every body in one room, worked out once for all the levels that have that room.

A room's *ports* are its open doors, and its event tiles if they are touched in mid-air. A move that
touches no port is *sure*: it is the same in every level. Any other move is cut where it touches
one. Its parts are only *possible*, since a body is assumed to come through a door in any state.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import chain, permutations
from operator import and_
from typing import NamedTuple

import numpy as np

from latchwork.geometry import Point
from latchwork.logic.requirements import Requirement
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.side.already_covered import Pruning
from latchwork.movement.side.bodies import BodySize, ItemSet, Shape
from latchwork.movement.side.collision_rows import CollisionRows, Contact
from latchwork.movement.side.move_graph import MoveGraph
from latchwork.movement.side.nav_nodes import NavNodes, Takeoff
from latchwork.movement.side.requirement_masks import NO_NEEDS, MaskChoices, cheapest
from latchwork.movement.terrain import Movement, Terrain

_ROOMS_KEPT = 2048


class Ledge(NamedTuple):
    """A ledge, named by a position at which a body of some shape stands on it."""

    shape: Shape
    x: int
    y: int


class Touch(NamedTuple):
    """A query tile, as the end of a move that touches it."""

    x: int
    y: int


class DoorTiles(NamedTuple):
    """`springs` are the strengths of those that may send a body through the tiles."""

    tiles: tuple[Point, ...]
    springs: frozenset[int]


class RoomMove(NamedTuple):
    """An end that is a number is a port, doors first. Each of the `choices` is needed whole."""

    source: Ledge | int
    target: Ledge | Touch | int
    choices: tuple[tuple[Requirement, ...], ...]
    is_sure: bool


@dataclass(frozen=True)
class RoomTiles:
    """All that the moves in a room depend on. The `bodies` stand for `movement` in comparisons."""

    tiles: bytes
    width: int
    terrain: tuple[Terrain, ...]
    doors: tuple[DoorTiles, ...]
    event_tiles: tuple[Point, ...]
    locked: tuple[OpenDoor, ...]
    query_tiles: tuple[Point, ...]
    bodies: tuple[tuple[BodySize, tuple[ItemSet, ...]], ...]
    movement: Movement = field(compare=False)


@lru_cache(maxsize=_ROOMS_KEPT)
def room_moves(room: RoomTiles) -> list[RoomMove]:
    return [*_RoomGraph(room).moves()]


class _RoomGraph:
    def __init__(self, room: RoomTiles) -> None:
        tiles = np.frombuffer(room.tiles, np.uint8).reshape(-1, room.width)
        ports = [*(door.tiles for door in room.doors), *([tile] for tile in room.event_tiles)]
        self._collision = collision = CollisionRows(
            tiles, room.terrain, room.locked, [*chain(*ports)]
        )
        for strength in sorted({strength for door in room.doors for strength in door.springs}):
            collision.springs.setdefault(strength, [0] * (collision.height + 1))
        self._nodes = nodes = NavNodes(collision, room.movement, room.query_tiles)
        self._ports = [sum(map(collision.event_contacts.__getitem__, port)) for port in ports]
        self._doors = sum(self._ports[: len(room.doors)])
        self._graph = MoveGraph(nodes, lambda node: bool(node.contact & self._doors), Pruning())
        entering = map(self._entering, room.doors, self._ports)
        self._door_nodes = self._graph.add_virtual_nodes(entering)
        self._graph.explore([*range(nodes.ledge_count), *self._door_nodes])

    def moves(self) -> Iterator[RoomMove]:
        sources: dict[Ledge | int, list[int]] = {
            door: [number] for door, number in enumerate(self._door_nodes)
        }
        for number in self._graph.exits:
            node, ports = self._nodes.all[number], self._ports_at(number)
            if node.body:
                yield from (RoomMove(a, b, ((),), False) for a, b in permutations(ports, 2))
            if node.row and not node.contact & self._doors:
                for source in ports if node.body else [self._ledge(number)]:
                    sources.setdefault(source, []).append(number)
        for source, starts in sources.items():
            yield from self._moves_from(source, starts)

    def _entering(self, door: DoorTiles, touching: Contact) -> Iterator[Takeoff]:
        """Every body at every position that touches a door, in each phase that it might be in."""
        nodes, springs = self._nodes, (0, *door.springs)
        for node in nodes.all[: nodes.ledge_count]:
            yield from nodes.takeoffs(node) if node.contact & touching else ()
        for body, choices in nodes.item_choices.items():
            phases = nodes.phases(body)
            able = [
                phase for phase in phases.most_able if phases[phase].state.leg.spring in springs
            ]
            for y, contacts in enumerate(nodes.spaces[body.shape].contacts):
                if row := sum(row for contact, row in contacts.items() if contact & touching):
                    yield from (Takeoff(body, choices, y, row, phase) for phase in able)

    def _moves_from(self, source: Ledge | int, starts: list[int]) -> Iterator[RoomMove]:
        found: dict[tuple[Ledge | Touch | int, bool], MaskChoices] = {}

        def add(target: Ledge | Touch | int, choices: MaskChoices, *, is_sure: bool) -> None:
            key = target, is_sure and isinstance(source, Ledge)
            found[key] = cheapest(found.get(key, ()), choices)

        passed, ends = self._followed(starts)
        for number, choices in ends.items():
            node = self._nodes.all[number]
            if node.body or node.contact & self._doors:
                for port in self._ports_at(number):
                    add(port, choices, is_sure=False)
            else:
                add(self._ledge(number), choices, is_sure=True)
        for (number, tile), outcomes in self._graph.finder.touches.items():
            for way, more in outcomes.items() if number in passed else ():
                add(Touch(*tile), _both(passed[number], more), is_sure=way is None)
        parts = self._collision.requirement_bits.parts
        for (target, is_sure), choices in found.items():
            if target != source:
                yield RoomMove(source, target, (*map(parts, choices),), is_sure)

    def _followed(self, starts: list[int]) -> tuple[dict[int, MaskChoices], dict[int, MaskChoices]]:
        """What moves from some nodes need: to get to the nodes that they pass, and to their ends.

        They pass walls, and the event tiles that they touched from the start.
        """
        nodes, others = self._nodes.all, self._collision.events
        others &= ~reduce(and_, (nodes[number].contact for number in starts))
        passed, ends = dict.fromkeys(starts, NO_NEEDS), dict[int, MaskChoices]()
        todo = starts.copy()
        for number in todo:
            for (target, _), choices in self._graph.exits[number].items():
                found = (
                    passed if nodes[target].body and not nodes[target].contact & others else ends
                )
                known = found.get(target, ())
                found[target] = cheapest(known, _both(passed[number], choices))
                if found is passed and found[target] != known:
                    todo.append(target)
        return passed, ends

    def _ports_at(self, number: int) -> list[int]:
        contact = self._nodes.all[number].contact
        return [port for port, contacts in enumerate(self._ports) if contact & contacts]

    def _ledge(self, number: int) -> Ledge:
        """The ledge that stands for a ledge's region."""
        number = self._graph.regions.get(number, number)
        node = self._nodes.all[number]
        x, ledges = node.row.bit_length() - 1, self._nodes.ledge_at.items()
        return next(Ledge(shape, x, node.y) for shape, at in ledges if at[node.y, x] == number)


def _both(first: MaskChoices, second: MaskChoices) -> MaskChoices:
    return cheapest((), [a | b for a in first for b in second])
