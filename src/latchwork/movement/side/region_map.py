"""Perches merged into as few places as the prover needs to tell apart."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from latchwork.geometry import Point
from latchwork.graphs import reached
from latchwork.logic.network import Arc, KeyCost
from latchwork.logic.requirements import (
    ALWAYS,
    NEVER,
    Has,
    Off,
    Requirement,
    any_of,
    rewritten,
)
from latchwork.movement.side.nav_nodes import Hops, NavNodes, Way
from latchwork.movement.side.phases import STANDING
from latchwork.movement.side.requirement_masks import (
    NO_NEEDS,
    MaskChoices,
    RequirementMask,
    cheapest,
)


class _Entry(NamedTuple):
    """A way into a moment in the air, for a player who has what it takes to come down alive."""

    place: int
    key_costs: tuple[KeyCost, ...]
    price: RequirementMask


class SideRegionMap:
    """The places of the perches that have been explored, and the arcs between them.

    Ledges that lead freely to each other are one place, unless they touch a stop. So are moments
    in the air that touch the same stops and lead to the same places. The perches that are `named`
    keep the places given, which are below `size`. The `start` has a place whatever becomes of it.
    """

    def __init__(
        self,
        perches: NavNodes,
        named: Mapping[int, int],
        size: int,
        items: Mapping[Point, str],
        switches: Mapping[Point, str],
        start: int | None = None,
    ) -> None:
        self.perches, self._land = perches, perches.land
        self._items, self._switches = items, switches
        self.place = dict(named)
        """The place of each perch, but for moments in the air from which there is no landing."""
        self.size = size
        self.exits: dict[int, Hops] = {}
        """The hops from each place, to places."""
        self.copies: dict[int, int] = {}
        """For each place that is a moment with a door paid for in advance, that moment's own."""
        self._entries: dict[int, list[_Entry]] = {}
        ledges = [n for n in perches.hops if not perches.all[n].shape and n not in named]
        self._place_ledges(ledges)
        self._place_moments([n for n in perches.hops if perches.all[n].shape and n not in named])
        for number in (*named, *ledges):
            place = self.place[number]
            self._add_exits(self.exits.setdefault(place, {}), number, place)
        if start is not None and start not in self.place:
            self.place[start] = self.new_place()
            self.exits[self.place[start]] = {}
        self._keep_reached_moments([*named, *ledges, *([] if start is None else [start])])
        self.touched: dict[Point, dict[int, None]] = {}
        """The places from which each stop, and each sight off the ground, is touched."""
        self._detours: dict[tuple[int, Way, MaskChoices], int] = {}
        """The place at which sights are touched, on a way from a place that takes something."""
        self._note_touches()

    def new_place(self) -> int:
        self.size += 1
        return self.size - 1

    def arcs(self) -> Iterator[Arc]:
        for place, exits in self.exits.items():
            for way, prices in exits.items():
                yield from self._arcs_along(place, way, prices)
        for (place, (target, key_costs), prices), detour in self._detours.items():
            yield from self._arcs_along(place, (detour, key_costs), prices)
            yield Arc(detour, target)

    def _arcs_along(self, place: int, way: Way, prices: MaskChoices) -> Iterator[Arc]:
        (target, key_costs), source, needs = way, place, self._land.requirement_bits.needs(prices)
        for key_cost in key_costs[:-1]:
            # An arc pays one key_cost, so a move through two doors is a row of arcs. One who cannot
            # pay for both never set off.
            between = self.new_place()
            yield Arc(source, between, needs, key_cost)
            yield Arc(between, place)
            source = between
        yield Arc(source, target, needs, key_costs[-1] if key_costs else None)

    def places(self, tile: Point, within: int) -> list[int]:
        """The places from which a body touches a tile.

        That is known for stops, for sights, and for tiles that a standing body covers. Any other
        tile counts as the ground, if that is `within` so many rows of plain air.
        """
        x, top = tile
        if tile in self.perches.glances:
            return [*self.touched.get(tile, ())]
        if found := [*dict.fromkeys([*self.touched.get(tile, ()), *self._standing_by(tile)])]:
            return found
        for y in range(top, min(top + within, self._land.height)):
            if not self._land.contacts[y].get(0, 0) >> x & 1:
                break
            if self._land.support(y, 1 << x) is not None:
                return self._standing_by((x, y))
        return []

    def _standing_by(self, tile: Point) -> list[int]:
        """The places of the ledges from which a body touches a tile."""
        x, top = tile
        perches, found = self.perches, []
        for height, space in perches.spaces.items():
            shape = next(shape for shape in perches.sweeps if shape.height == height)
            for y in range(top, min(top + height, self._land.height)):
                if space.fits[y] >> x & 1 and self._land.support(y, 1 << x) is not None:
                    found.append(perches.at(x, y, shape, STANDING))
        return [*dict.fromkeys(self.place[number] for number in found if number in self.place)]

    def _note_touches(self) -> None:
        every, land = self.perches.all, self._land
        contacts = {place: every[number].contact for number, place in self.place.items()}
        for place in self.exits:
            for tile in land.touched(contacts.get(self.copies.get(place, place), 0)):
                self.touched.setdefault(tile, {})[place] = None
        for (number, tile), ends in self.perches.glanced.items():
            place = self.place.get(number, -1)
            if place in self.exits:
                for way, prices in self._survivals(place, ends).items():
                    self.touched.setdefault(tile, {})[self._detour(place, way, prices)] = None

    def _survivals(self, place: int, ends: Mapping[Way | None, MaskChoices]) -> Hops:
        """What it takes to touch a sight and live. That changes nothing, and so is a way back to
        the same place, unless a door must be paid for."""
        back = place, ()
        ways: Hops = {back: ends.get(None, ())}
        halts = {way: prices for way, prices in ends.items() if way}
        for way, prices in self._exits_by(halts):
            if not way[1]:
                ways[back] = cheapest(ways[back], prices)
            else:
                both = [a | b for a in prices for b in self.exits[place].get(way, ())]
                ways[way] = cheapest(ways.get(way, ()), both)
        if ways[back] == NO_NEEDS:
            return {back: NO_NEEDS}
        return {way: prices for way, prices in ways.items() if prices}

    def _detour(self, place: int, way: Way, prices: MaskChoices) -> int:
        if prices == NO_NEEDS and not way[1]:
            return place
        if (place, way, prices) not in self._detours:
            self._detours[place, way, prices] = self.new_place()
        return self._detours[place, way, prices]

    def _place_ledges(self, ledges: list[int]) -> None:
        places: dict[int, int] = {}
        for number in ledges:
            leader = self.perches.regions.get(number, number)
            if leader not in places:
                places[leader] = self.new_place()
            self.place[number] = places[leader]

    def _place_moments(self, moments: list[int]) -> None:
        """Work back from the latest, since a moment is known by where it leads."""
        every, stops = self.perches.all, self._land.stops
        twins: dict[object, int] = {}
        touches: dict[int, int] = {}
        glancing = {number for number, _ in self.perches.glanced}

        for number in sorted(moments, key=lambda moment: every[moment].phase, reverse=True):
            touched = every[number].contact & stops
            exits: Hops = {}
            self._add_exits(exits, number, -1)
            for (target, key_costs), prices in [*exits.items()]:
                # Going on freely, still touching the same things, is no new event.
                if touches.get(target) == touched and prices == NO_NEEDS and not key_costs:
                    del exits[target, key_costs]
                    for way, onward in self.exits[target].items():
                        exits[way] = cheapest(exits.get(way, ()), onward)
            if exits:
                ways = frozenset((way, frozenset(prices)) for way, prices in exits.items())
                likeness = number if number in glancing else (touched, ways)
                place = self.place[number] = twins.setdefault(likeness, self.size)
                if place == self.size:
                    self.exits[self.new_place()] = exits
                    self._entries[place] = [*self._ways_in(place, self._land.touched(touched))]
                    if number not in glancing:
                        touches[place] = touched

    def _ways_in(self, place: int, touched: list[Point]) -> Iterator[_Entry]:
        """No requirement can ask for a key. So where only a key door might save the player, they
        pay for it first, and come to a copy of the moment that leads through that door alone."""
        exits, price = self.exits[place], self._land.requirement_bits.price
        found = {self._items.get(tile) for tile in touched}
        tolled = [way for way in exits if any(key_cost.spends not in found for key_cost in way[1])]
        guard = self._guard({way: exits[way] for way in exits if way not in tolled}, touched)
        if guard != NEVER:
            yield _Entry(place, (), price(guard))
        for target, key_costs in tolled if guard != ALWAYS else ():
            copy = self.new_place()
            self.copies[copy], self.exits[copy] = place, {(target, ()): exits[target, key_costs]}
            yield _Entry(copy, key_costs, price(self._guard(self.exits[copy], touched)))

    def _guard(self, exits: Hops, touched: list[Point]) -> Requirement:
        """What it takes to come down alive from a moment in the air. No route goes without."""
        needs = any_of(*map(self._land.requirement_bits.needs, exits.values()))
        for tile in touched:
            if name := self._switches.get(tile):
                needs = any_of(_given(needs, name, on=True), _given(needs, name, on=False))
            elif name := self._items.get(tile):
                needs = _given(needs, name, on=True)
        return needs

    def _add_exits(self, exits: Hops, number: int, place: int) -> None:
        for way, prices in self._exits_by(self.perches.hops[number], place):
            exits[way] = cheapest(exits.get(way, ()), prices)

    def _exits_by(self, hops: Hops, home: int = -1) -> Iterator[tuple[Way, list[RequirementMask]]]:
        """Hops to perches as ways to places other than `home`, for those who will live."""
        for (perch, key_costs), prices in hops.items():
            target = self.place.get(perch, home)
            if target != home:
                for entry, due, guard in self._entries.get(target, [(target, (), 0)]):
                    yield (entry, key_costs + due), [price | guard for price in prices]

    def _keep_reached_moments(self, grounded: list[int]) -> None:
        exits, places = self.exits, (self.place[number] for number in grounded)
        kept = reached(places, lambda place: [target for target, _ in exits[place]])
        self.exits = {place: ways for place, ways in exits.items() if place in kept}


def _given(needs: Requirement, name: str, *, on: bool) -> Requirement:
    """What is left of a requirement for a player who gains an item, or sets a switch."""

    def left(term: Has | Off) -> Requirement:
        if term.name != name:
            return term
        if isinstance(term, Has) and term.count > 1:
            return Has(name, term.count - 1)
        return ALWAYS if on == isinstance(term, Has) else NEVER

    return rewritten(needs, left)
