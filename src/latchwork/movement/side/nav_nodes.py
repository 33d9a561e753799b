"""The perches of a side-view map, and the hops from each to the next."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from latchwork.bitsets import indexes
from latchwork.geometry import Point
from latchwork.graphs import strong_components
from latchwork.logic.network import KeyCost
from latchwork.logic.requirements import Has
from latchwork.movement.side.bodies import BodySize, shapes
from latchwork.movement.side.collision_rows import CollisionRows, Contact
from latchwork.movement.side.midair_touches import MidairTouches
from latchwork.movement.side.phases import SPRINGING, STANDING
from latchwork.movement.side.requirement_masks import (
    NO_NEEDS,
    MaskChoices,
    RequirementMask,
    cheapest,
)
from latchwork.movement.side.space import Space
from latchwork.movement.side.sweep import Sweep
from latchwork.movement.terrain import Movement


class NavNode(NamedTuple):
    """Where a move can end, as positions in row `y`.

    Most are ledges: stretches along which the body walks freely, in any shape that touches the same
    things. The others are single moments in the air, at which something is touched or paid for.
    """

    y: int
    row: int
    contact: Contact
    phase: int = STANDING
    shape: BodySize | None = None


Way = tuple[int, tuple[KeyCost, ...]]
"""Where a hop leads, and the key_costs that it pays."""
Hops = dict[Way, MaskChoices]
Ledges = tuple[list[int], list[int]]
"""The first columns and the numbers of ledges, from left to right."""


class Takeoff(NamedTuple):
    """Positions in a row from which a body moves, and what it takes to be there in that body."""

    shape: BodySize
    prices: MaskChoices
    y: int
    row: int
    phase: int


class NavNodes:
    """Perches are numbered as they are found. `hops` holds those that have been reached."""

    def __init__(
        self, land: CollisionRows, movement: Movement, sights: Iterable[Point] = ()
    ) -> None:
        self.land, self.glances = land, MidairTouches(land, sights)
        bodies = shapes(movement)
        self.spaces = {h: Space(land, h) for h in dict.fromkeys(shape.height for shape in bodies)}
        near = {height: self.glances.near(height) for height in self.spaces}
        self.sweeps = {s: Sweep(self.spaces[s.height], s, near[s.height]) for s in bodies}
        self.outfits: dict[BodySize, MaskChoices] = {
            shape: tuple(
                sum(land.requirement_bits.price(Has(item)) for item in outfit) for outfit in outfits
            )
            for shape, outfits in bodies.items()
        }
        self.all: list[NavNode] = []
        self.hops: dict[int, Hops] = {}
        self.glanced: dict[tuple[int, Point], dict[Way | None, MaskChoices]] = {}
        """For a perch and a sight, what it takes to touch the sight and then to land, under None,
        or to come to each halt."""
        self.regions: dict[int, int] = {}
        """For each ledge that touches no stop, one of those to which it is freely joined."""
        self.captains: dict[int, int] = {}
        """For each ledge, the one in its region and row that lists the hops which take items."""
        self._numbers: dict[NavNode, int] = {}
        self.ledges: dict[int, list[Ledges]] = {height: [] for height in self.spaces}
        """For each height of body, the ledges of each row."""
        for y in range(land.height):
            self._cut(y)

    def at(self, x: int, y: int, shape: BodySize, phase: int) -> int:
        """The perch of a body that has come to a position at which it fits."""
        space = self.spaces[shape.height]
        passes = phase == SPRINGING and self.land.ladders[y] >> x & 1
        if phase == STANDING or (space.footholds[y] >> x & 1 and not passes):
            columns, numbers = self.ledges[shape.height][y]
            return numbers[bisect(columns, x) - 1]
        return self.number(NavNode(y, 1 << x, space.contact(x, y) or 0, phase, shape))

    def number(self, perch: NavNode) -> int:
        number = self._numbers.setdefault(perch, len(self.all))
        if number == len(self.all):
            self.all.append(perch)
        return number

    def add_outpost(self, takeoffs: Iterable[Takeoff] = ()) -> int:
        """A perch that is on no tile, from which these takeoffs can be made."""
        number = self.number(NavNode(-1 - len(self.all), 0, 0))
        self.hops[number] = self.hops_of(number, takeoffs)
        return number

    def explore(self, origins: Iterable[int], ends: Callable[[NavNode], bool]) -> None:
        """Find the hops from all that the origins lead to. No move leaves a perch that `ends`.

        The bare body goes first. Ledges that it joins both ways are one region, so the other
        bodies can set off from all of a region's ledges in a row at once.
        """
        todo = [*origins]
        while todo:
            ledges = []
            while todo:
                if (number := todo.pop()) in self.hops:
                    continue
                perch = self.all[number]
                takeoffs = [] if ends(perch) else self.takeoffs(perch)
                if perch.shape:
                    for tile in self.glances.touched(perch.shape.height, perch.y, perch.row):
                        self.glanced[number, tile] = {None: NO_NEEDS}
                elif takeoffs:
                    ledges.append(number)
                bare = [
                    takeoff for takeoff in takeoffs if perch.shape or takeoff.prices == NO_NEEDS
                ]
                changes = self.changes(number) if takeoffs else {}
                self.hops[number] = hops = self.hops_of(number, bare, changes)
                todo += [target for target, _ in hops]
            for crew in self._crews(ledges):
                todo += self._set_off(crew)

    def takeoffs(self, perch: NavNode) -> list[Takeoff]:
        y, row, contact, phase, shape = perch
        due = self._survival(perch)
        if shape:
            return [Takeoff(shape, (due,), y, row, phase)]
        return [
            Takeoff(shape, _with(outfits, due), y, fitting, phase)
            for shape, outfits in self.outfits.items()
            if (fitting := row & self.spaces[shape.height].contacts[y].get(contact, 0))
        ]

    def changes(self, number: int) -> Hops:
        """The hops that a body makes without moving, as it changes to touch other things."""
        y, row, here, _, body = perch = self.all[number]
        hops: Hops = {}
        x = row.bit_length() - 1
        for shape, outfits in self.outfits.items() if not body and len(self.spaces) > 1 else ():
            there = self.spaces[shape.height].contact(x, y)
            if there is not None and there != here and (change := self.land.change(here, there)):
                way = self.at(x, y, shape, STANDING), change.key_costs
                prices = _with(outfits, change.price | self._survival(perch))
                hops[way] = cheapest(hops.get(way, ()), prices)
                for tile in self.glances.touched(shape.height, y, row):
                    self._note(number, tile, prices, way)
        return hops

    def hops_of(self, number: int, takeoffs: Iterable[Takeoff], known: Hops | None = None) -> Hops:
        """The hops that these takeoffs from a perch make, added to those that are `known`."""
        hops = {} if known is None else known
        home = self.regions.get(number, number)
        for shape, outfits, y, row, phase in takeoffs:
            sweep = self.sweeps[shape]
            sweep.run(y, row, phase)
            arrivals = self._arrivals(sweep, home)
            if sweep.sightings or sweep.halts:
                arrivals |= dict.fromkeys(self._glance(number, outfits, sweep))
            for price, way in arrivals:
                prices = hops.get(way)
                if prices != NO_NEEDS:
                    more = _with(outfits, price)
                    hops[way] = cheapest(prices, more) if prices else more
        return hops

    def _survival(self, perch: NavNode) -> RequirementMask:
        """What it takes to stay alive on a perch. That was paid on the way in, but at a stop a
        switch may have been flipped since. A player who would die of that cannot move on."""
        y, row, contact, _, shape = perch
        if not contact & self.land.stops:
            return 0
        return self.land.survival(contact) | (0 if shape else self.land.support(y, row) or 0)

    def _glance(
        self, number: int, outfits: MaskChoices, sweep: Sweep
    ) -> list[tuple[RequirementMask, Way]]:
        """Note the sights that a sweep touched, and where the body can go on to from each.

        Returns the halts that come after a sight. The sweep may have left those out, if it came
        to the same tiles sooner by another way.
        """
        halts = []

        def note(tile: Point, price: RequirementMask, way: Way | None = None) -> None:
            self._note(number, tile, _with(outfits, price), way)

        for price, key_costs, y, row, phase in sweep.halts:
            for tile in self.glances.touched(sweep.shape.height, y, row):
                note(tile, price, (self.at(tile[0], y, sweep.shape, phase), key_costs))
        for (tile, paid), air in self.glances.during(sweep).items():
            if self.glanced.get((number, tile), {}).get(None) == NO_NEEDS:
                continue
            if sweep.drops_safely(air):
                note(tile, paid)
                continue
            sweep.resume(paid, air)
            for price, _ in sweep.landings:
                note(tile, price)
            for price, way in self._halts(sweep):
                note(tile, price, way)
                halts.append((price, way))
        return halts

    def _note(self, number: int, tile: Point, prices: MaskChoices, way: Way | None) -> None:
        ends = self.glanced.setdefault((number, tile), {})
        ends[way] = cheapest(ends.get(way, ()), prices)

    def _crews(self, ledges: list[int]) -> Iterable[list[int]]:
        """Sort new ledges into regions, and list those that share a region and a row."""
        plain = {n for n in ledges if not self.all[n].contact & self.land.stops}
        free = {
            number: [
                target
                for (target, key_costs), prices in self.hops[number].items()
                if prices == NO_NEEDS and not key_costs and target in plain
            ]
            for number in ledges
            if number in plain
        }
        self.regions |= strong_components(free)
        crews: dict[tuple[int, int], list[int]] = {}
        for number in ledges:
            crew = crews.setdefault((self.regions.get(number, number), self.all[number].y), [])
            crew.append(number)
            self.captains[number] = crew[0]
        return crews.values()

    def _set_off(self, crew: list[int]) -> list[int]:
        """Give the first of a crew the hops that take items, and tell where its hops lead."""
        rows: dict[Contact, int] = {}
        for number in crew:
            y, row, contact, _, _ = self.all[number]
            rows[contact] = rows.get(contact, 0) | row
        takeoffs = [
            takeoff
            for contact, row in rows.items()
            for takeoff in self.takeoffs(NavNode(y, row, contact))
            if takeoff.prices != NO_NEEDS
        ]
        return [target for target, _ in self.hops_of(crew[0], takeoffs, self.hops[crew[0]])]

    def _arrivals(self, sweep: Sweep, home: int) -> dict[tuple[RequirementMask, Way], None]:
        """Where a sweep ended, other than in the region that it left."""
        arrivals: dict[tuple[RequirementMask, Way], None] = {}
        ledges, region_of = self.ledges[sweep.shape.height], self.regions.get
        for (price, y), row in sweep.landings.items():
            columns, numbers = ledges[y]
            while row:
                index = bisect(columns, row.bit_length() - 1) - 1
                row &= (1 << columns[index]) - 1
                if region_of(target := numbers[index], target) != home:
                    arrivals[price, (target, ())] = None
        if sweep.halts:
            arrivals |= dict.fromkeys(self._halts(sweep))
        return arrivals

    def _halts(self, sweep: Sweep) -> Iterator[tuple[RequirementMask, Way]]:
        for price, key_costs, y, row, phase in sweep.halts:
            for x in indexes(row):
                yield price, (self.at(x, y, sweep.shape, phase), key_costs)

    def _cut(self, y: int) -> None:
        """Cut a row's footholds wherever a body of any height comes to touch something else."""
        grounds = (self.land.footholds[y], *self.land.supports[y].values())
        parts: dict[tuple[Contact | None, ...], int] = {(n,): row for n, row in enumerate(grounds)}
        for space in self.spaces.values():
            choices = [*space.contacts[y].items(), (None, ~space.fits[y])]
            parts = {
                (*contacts, contact): shared
                for contacts, row in parts.items()
                for contact, fitting in choices
                if (shared := row & fitting)
            }
        stretches = sorted(
            (stretch, contacts)
            for (_, *contacts), row in parts.items()
            for stretch in _stretches(row, any((c or 0) & self.land.arrows for c in contacts))
        )
        ledges: list[Ledges] = [([], []) for _ in self.spaces]
        for stretch, contacts in stretches:
            for (columns, numbers), contact in zip(ledges, contacts, strict=True):
                if contact is not None:
                    columns.append((stretch & -stretch).bit_length() - 1)
                    numbers.append(self.number(NavNode(y, stretch, contact)))
        for rows, row_ledges in zip(self.ledges.values(), ledges, strict=True):
            rows.append(row_ledges)


def _with(prices: MaskChoices, due: RequirementMask) -> MaskChoices:
    return cheapest((), [price | due for price in prices]) if due else prices


def _stretches(row: int, singly: bool) -> Iterator[int]:
    while row:
        lowest = row & -row
        # Adding the lowest bit carries through its stretch, and so clears it.
        stretch = lowest if singly else row & ~(row + lowest)
        yield stretch
        row ^= stretch
