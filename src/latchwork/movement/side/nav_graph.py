"""A whole side-view map as a network for the prover."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec import structs

from latchwork.bitsets import indexes
from latchwork.geometry import NORTH, SOUTH, Mask, Point, points
from latchwork.logic.expert import with_expert
from latchwork.logic.network import Network, Step
from latchwork.logic.prover import prove
from latchwork.movement.map_input import MapInput, Pose
from latchwork.movement.pickups import with_pickups
from latchwork.movement.side.already_covered import Pruning
from latchwork.movement.side.bodies import EXPERT, base_body
from latchwork.movement.side.move_graph import MoveGraph
from latchwork.movement.side.nav_nodes import Exits
from latchwork.movement.side.portals import PortalMoves
from latchwork.movement.side.region_map import SideRegionMap
from latchwork.movement.side.requirement_masks import NO_NEEDS
from latchwork.movement.side.setup import build_nodes, needed_items, start_position
from latchwork.movement.side.trace import Tracer
from latchwork.movement.terrain import walkable_in

_GOAL, _UNREACHED = 0, 1
"""The second place stands for all the ground that the start does not lead to."""


class SideNavGraph:
    """Only what the start may lead to gets places of its own."""

    def __init__(self, map_input: MapInput) -> None:
        self._input = map_input
        self._items, switches = needed_items(map_input), map_input.switches
        event_tiles = dict.fromkeys(
            [map_input.goal, *self._items, *switches, *map_input.portal_ends]
        )
        query_tiles = [tile for tile in _asked_about(map_input) if tile not in event_tiles]
        self._nodes = build_nodes(map_input, [*event_tiles], query_tiles, expert=True)
        self._portals = PortalMoves(self._nodes, map_input.portals)
        self._first_tiles: list[Point] = []
        """The tiles that the body covers as the game begins."""
        if position := start_position(map_input):
            (x, y), body = position
            self._first = Pose((x, y), body.shape)
            self._first_tiles = self._nodes.collision.covers((x, y), body.shape)
            self._start = self._nodes.at(x, y, body, self._nodes.phases(body).dropping)
        else:
            self._first, self._start = Pose(map_input.start), self._nodes.add_virtual()
        self._region_map = region_map = self._explore()
        arcs = [*region_map.arcs()]
        start = region_map.place[self._start]
        network = Network(
            region_map.size, start, _GOAL, arcs=arcs, has=map_input.has, once=map_input.once
        )
        self.network = with_pickups(network, region_map.touched, self._items, switches)
        if map_input.movement.expert:
            nodes = self._nodes.ledge_count
            rests = (place for number, place in region_map.place.items() if number < nodes)
            self.network = with_expert(self.network, EXPERT, rests)

    def _explore(self) -> SideRegionMap:
        """Every node that touches the goal leads on to one virtual node, the goal's place."""
        nodes = self._nodes
        goal = nodes.collision.event_contacts[self._input.goal]
        ends = goal | self._portals.forced

        def trips(number: int) -> Exits:
            return {} if nodes.all[number].contact & goal else self._portals.exits(number)

        graph = MoveGraph(nodes, lambda node: bool(node.contact & ends), Pruning(), trips)
        graph.add_base_moves()
        graph.add_item_moves()
        end = nodes.add_virtual()
        graph.explore([end, self._start])
        for number, exits in graph.exits.items():
            if nodes.all[number].contact & goal:
                exits[end, ()] = NO_NEEDS
        fixed, first_free = {end: _GOAL}, _UNREACHED + 1
        switches = self._input.switches
        return SideRegionMap(graph, fixed, first_free, self._items, switches, self._start)

    def places(self, tile: Point) -> Sequence[int]:
        touched_at_start = tile in self._first_tiles and tile in self._nodes.midair_touches
        if touched_at_start or tile == self._input.start:
            return [self.network.start]
        return self._region_map.tile_places.at(tile, self._jump_height) or [_UNREACHED]

    @cached_property
    def _jump_height(self) -> int:
        """The rows above the ground that the base body can touch."""
        body = base_body(self._input.movement)
        return body.height + body.jump

    def covered(self, lost: Collection[int]) -> Mask:
        """The tiles that the body overlaps while it stands, or in a move that it survives.

        `lost` are the places that no play reaches. They do not say what a player holds in the
        others, so the tiles off the ground get a second proof, as query tiles. If that proof is
        undecided, those tiles are left out.
        """
        map_input, lost = self._input, frozenset(lost)
        mask = np.zeros(map_input.tiles.shape, bool)
        for number, place in self._region_map.place.items():
            node = self._nodes.all[number]
            if node.row and not node.body and place not in lost:
                mask[node.y, [*indexes(node.row)]] = True
        for x, y in self._first_tiles:
            mask[y, x] = True
        query_tiles = points(walkable_in(map_input.tiles, map_input.terrain) & ~mask)
        plain = structs.replace(map_input.movement, expert=None)
        queried = SideNavGraph(structs.replace(map_input, query_tiles=query_tiles, movement=plain))
        if (unreachable := prove(queried.network).unreachable) is not None:
            lost = frozenset(unreachable)
            for (x, y), places in queried._region_map.touched.items():
                mask[y, x] |= not lost.issuperset(places)
        return mask

    def poses(self, play: Sequence[Step]) -> list[Pose | str]:
        """As `trace`, with the body that makes each step, and each change of body on the spot."""
        tracer = Tracer(
            self._region_map, self._portals, self._start, self._first, self._input.has, self._items
        )
        return [self._first, *tracer.follow(play, _GOAL)]

    def trace(self, play: Sequence[Step]) -> list[Point | str]:
        moves, at = list[Point | str](), self._input.start
        for step in self.poses(play):
            if isinstance(step, str):
                moves.append(step)
            elif step.at != at:
                moves.append(at := step.at)
        return moves


def _asked_about(map_input: MapInput) -> Iterator[Point]:
    """The tiles that may be off the ground, and that the proof must find reachable or not."""
    yield from map_input.items
    yield from map_input.query_tiles
    for door in map_input.doors:
        if door.facing in (NORTH, SOUTH):
            yield from door.tiles
