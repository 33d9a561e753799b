"""Nodes merged into as few places as the prover must tell apart."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from latchwork.geometry import Point
from latchwork.graphs import reached, strong_components
from latchwork.logic.network import Arc, KeyCost, arc_through
from latchwork.logic.requirements import (
    ALWAYS,
    NEVER,
    Requirement,
    any_of,
)
from latchwork.movement.side.landing import masks_to_land, remaining
from latchwork.movement.side.move_finder import Outcomes
from latchwork.movement.side.move_graph import MoveGraph
from latchwork.movement.side.nav_nodes import Exits, NodeExit, add_exit
from latchwork.movement.side.phases import ON_WALL
from latchwork.movement.side.requirement_masks import (
    NO_NEEDS,
    MaskChoices,
    RequirementMask,
)
from latchwork.movement.side.tile_places import TilePlaces


class _MidairEntry(NamedTuple):
    """A way into a place in mid-air, for a player who has what is needed to land alive."""

    place: int
    key_costs: tuple[KeyCost, ...]
    mask: RequirementMask


class SideRegionMap:
    """The places of the nodes that have been explored, and the arcs between them.

    A region of ledges is one place, and so is each ledge that touches an event tile. Nodes in
    mid-air share a place if they touch the same event tiles and lead to the same places. The
    `fixed` nodes keep the places given, which are below `size`. The `start` always has a place.
    """

    def __init__(
        self,
        graph: MoveGraph,
        fixed: Mapping[int, int],
        size: int,
        items: Mapping[Point, str],
        switches: Mapping[Point, str],
        start: int | None = None,
    ) -> None:
        self.graph, nodes = graph, graph.nodes
        self._nodes, self._collision = nodes, nodes.collision
        self._items, self._switches = items, switches
        self.place = dict(fixed)
        """The place of each node, except for nodes in mid-air from which no move lands."""
        self.size = size
        self.exits: dict[int, Exits] = {}
        """The exits of each place. They lead to places."""
        self.copies: dict[int, int] = {}
        """The original of each place in mid-air that was copied to use a key in advance."""
        self._entries: dict[int, list[_MidairEntry]] = {}
        ledges = [n for n in graph.exits if not nodes.all[n].body and n not in fixed]
        self._place_ledges(ledges)
        in_midair = [n for n in graph.exits if nodes.all[n].body and n not in fixed]
        walls = self._place_walls(in_midair)
        self._place_midair_nodes([n for n in in_midair if nodes.all[n].phase != ON_WALL])
        for number in (*fixed, *ledges, *walls):
            place = self.place[number]
            self._add_exits(self.exits.setdefault(place, {}), number, place)
        if start is not None and start not in self.place:
            self.place[start] = self.new_place()
            self.exits[self.place[start]] = {}
        self._drop_unreached_midair([*fixed, *ledges, *([] if start is None else [start])])
        self.touched: dict[Point, dict[int, None]] = {}
        """The places from which each event tile, and each query tile in mid-air, is touched."""
        self._detours: dict[tuple[int, NodeExit, MaskChoices], int] = {}
        """For an exit that needs something, the place where it touches query tiles."""
        self._note_touches()
        self.tile_places = TilePlaces(nodes, self.place, self.touched)

    def new_place(self) -> int:
        self.size += 1
        return self.size - 1

    def arcs(self) -> Iterator[Arc]:
        for place, exits in self.exits.items():
            for way, choices in exits.items():
                yield from self._arcs_along(place, way, choices)
        for (place, (target, key_costs), choices), detour in self._detours.items():
            yield from self._arcs_along(place, (detour, key_costs), choices)
            yield Arc(detour, target)

    def _arcs_along(self, place: int, way: NodeExit, choices: MaskChoices) -> Iterator[Arc]:
        target, key_costs = way
        needs = self._collision.requirement_bits.needs(choices)
        yield arc_through(place, target, needs, key_costs)

    def _note_touches(self) -> None:
        nodes, collision = self._nodes.all, self._collision
        contacts = {place: nodes[number].contact for number, place in self.place.items()}
        for place in self.exits:
            for tile in collision.touched(contacts.get(self.copies.get(place, place), 0)):
                self.touched.setdefault(tile, {})[place] = None
        for (number, tile), ends in self.graph.finder.touches.items():
            place = self.place.get(number, -1)
            if place in self.exits:
                for way, choices in self._safe_exits(place, ends).items():
                    self.touched.setdefault(tile, {})[self._detour(place, way, choices)] = None

    def _safe_exits(self, place: int, ends: Outcomes) -> Exits:
        """What is needed to touch a query tile and stay alive.

        The touch changes nothing, so it leads back to the same place, unless a key is used.
        """
        back = place, ()
        ways: Exits = {back: ends.get(None, ())}
        interrupted = {way: choices for way, choices in ends.items() if way}
        for way, choices in self._exits_by(interrupted):
            _, key_costs = way
            if not key_costs:
                add_exit(ways, back, choices)
            else:
                both = [a | b for a in choices for b in self.exits[place].get(way, ())]
                add_exit(ways, way, both)
        if ways[back] == NO_NEEDS:
            return {back: NO_NEEDS}
        return {way: choices for way, choices in ways.items() if choices}

    def _detour(self, place: int, way: NodeExit, choices: MaskChoices) -> int:
        if choices == NO_NEEDS and not way[1]:
            return place
        if (place, way, choices) not in self._detours:
            self._detours[place, way, choices] = self.new_place()
        return self._detours[place, way, choices]

    def _place_ledges(self, ledges: list[int]) -> None:
        places: dict[int, int] = {}
        for number in ledges:
            leader = self.graph.regions.get(number, number)
            if leader not in places:
                places[leader] = self.new_place()
            self.place[number] = places[leader]

    def _place_walls(self, in_midair: list[int]) -> list[int]:
        """Give places to the walls from which a player can land, and list those.

        Walls that lead freely to each other are one place.
        """
        nodes, exits, events = self._nodes.all, self.graph.exits, self._collision.events
        if not (walls := [n for n in in_midair if nodes[n].phase == ON_WALL]):
            return []
        to_land = masks_to_land(self.graph, in_midair, self._items, self._switches)
        walls = [n for n in walls if to_land[n]]
        free: dict[int, list[int]] = {n: [] for n in walls if not nodes[n].contact & events}
        for number, targets in free.items():
            ways = exits[number].items()
            targets += (n for (n, keys), c in ways if n in free and c == NO_NEEDS and not keys)
        leaders, places = strong_components(free), dict[int, int]()
        for number in walls:
            if (leader := leaders.get(number, number)) not in places:
                places[leader] = place = self.new_place()
                self._entries[place] = [_MidairEntry(place, (), mask) for mask in to_land[number]]
            self.place[number] = places[leader]
        return walls

    def _place_midair_nodes(self, numbers: list[int]) -> None:
        """Work back from the latest phase, since a node's place depends on where it leads."""
        nodes, events = self._nodes.all, self._collision.events
        place_by_key: dict[object, int] = {}
        touches: dict[int, int] = {}
        touching_queries = {number for number, _ in self.graph.finder.touches}
        for number in sorted(numbers, key=lambda n: nodes[n].phase, reverse=True):
            touched = nodes[number].contact & events
            exits: Exits = {}
            self._add_exits(exits, number, -1)
            for (target, key_costs), choices in [*exits.items()]:
                # Going on freely, still touching the same things, is not a new event.
                if touches.get(target) == touched and choices == NO_NEEDS and not key_costs:
                    del exits[target, key_costs]
                    for way, onward in self.exits[target].items():
                        add_exit(exits, way, onward)
            if exits:
                ways = frozenset((way, frozenset(choices)) for way, choices in exits.items())
                key = number if number in touching_queries else (touched, ways)
                place = self.place[number] = place_by_key.setdefault(key, self.size)
                if place == self.size:
                    self.exits[self.new_place()] = exits
                    self._entries[place] = [
                        *self._entries_of(place, self._collision.touched(touched))
                    ]
                    if number not in touching_queries:
                        touches[place] = touched

    def _entries_of(self, place: int, touched: list[Point]) -> Iterator[_MidairEntry]:
        """The ways into a place in mid-air.

        No requirement can ask for a key. So if only a key door can save the player, they use the
        key first, and enter a copy of the place that leads only through that door.
        """
        exits, mask_of = self.exits[place], self._collision.requirement_bits.mask
        found = {self._items.get(tile) for tile in touched}
        locked = [way for way in exits if any(key_cost.spends not in found for key_cost in way[1])]
        unlocked = {way: exits[way] for way in exits if way not in locked}
        to_land = self._needed_to_land(unlocked, touched)
        if to_land != NEVER:
            yield _MidairEntry(place, (), mask_of(to_land))
        for target, key_costs in locked if to_land != ALWAYS else ():
            copy = self.new_place()
            self.copies[copy], self.exits[copy] = place, {(target, ()): exits[target, key_costs]}
            through_door = self._needed_to_land(self.exits[copy], touched)
            yield _MidairEntry(copy, key_costs, mask_of(through_door))

    def _needed_to_land(self, exits: Exits, touched: list[Point]) -> Requirement:
        """What is needed to land alive from a place in mid-air. No play enters without it."""
        needs = any_of(*map(self._collision.requirement_bits.needs, exits.values()))
        for tile in touched:
            if name := self._switches.get(tile):
                needs = any_of(remaining(needs, name, on=True), remaining(needs, name, on=False))
            elif name := self._items.get(tile):
                needs = remaining(needs, name, on=True)
        return needs

    def _add_exits(self, exits: Exits, number: int, place: int) -> None:
        for way, choices in self._exits_by(self.graph.exits[number], place):
            add_exit(exits, way, choices)

    def _exits_by(
        self, moves: Exits, home: int = -1
    ) -> Iterator[tuple[NodeExit, list[RequirementMask]]]:
        """Exits to nodes as exits to places other than `home`, for players who will survive."""
        for (node, key_costs), choices in moves.items():
            target = self.place.get(node, home)
            if target != home:
                for entry, in_advance, to_land in self._entries.get(target, [(target, (), 0)]):
                    yield (entry, key_costs + in_advance), [mask | to_land for mask in choices]

    def _drop_unreached_midair(self, grounded: list[int]) -> None:
        exits, places = self.exits, (self.place[number] for number in grounded)
        kept = reached(places, lambda place: [target for target, _ in exits[place]])
        self.exits = {place: ways for place, ways in exits.items() if place in kept}
