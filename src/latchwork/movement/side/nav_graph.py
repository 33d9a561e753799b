"""A whole side-view map as a network, and plays on that network as steps over tiles."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np
from msgspec import structs

from latchwork.bitsets import indexes
from latchwork.geometry import NORTH, SOUTH, Mask, Point, points
from latchwork.logic.network import Network, Step
from latchwork.logic.prover import prove
from latchwork.logic.requirements import parse, terms
from latchwork.movement.map_input import MapInput
from latchwork.movement.side.bodies import bare_shape
from latchwork.movement.side.nav_nodes import Hops, Way
from latchwork.movement.side.pickups import with_pickups
from latchwork.movement.side.player import affords, hop_tiles
from latchwork.movement.side.region_map import SideRegionMap
from latchwork.movement.side.requirement_masks import NO_NEEDS, RequirementMask
from latchwork.movement.side.setup import charted, first_stance
from latchwork.movement.terrain import walkable_in

_GOAL, _UNCHARTED = 0, 1
"""The second place stands for all the ground that the start does not lead to."""


class SideNavGraph:
    """Only what the start may lead to is charted."""

    def __init__(self, scene: MapInput) -> None:
        self._scene = scene
        named = {*_named_items(scene)}
        self._items = items = {tile: name for tile, name in scene.items.items() if name in named}
        stops = dict.fromkeys([scene.goal, *items, *scene.switches])
        hatches = [t for gate in scene.gates if gate.facing in (NORTH, SOUTH) for t in gate.tiles]
        sights = [tile for tile in (*scene.items, *scene.sights, *hatches) if tile not in stops]
        self._perches = perches = charted(scene, [*stops], sights)
        self._first_tiles: list[Point] = []
        """The tiles that the body covers as the game begins."""
        if stance := first_stance(scene):
            self._feet, shape = stance
            self._first_tiles = [(self._feet[0], self._feet[1] - up) for up in range(shape.height)]
            self._start = perches.at(*self._feet, shape, perches.sweeps[shape].phases.dropping)
        else:
            self._feet, self._start = scene.start, perches.add_outpost()
        goal = perches.land.stop_contacts[scene.goal]
        perches.explore([self._start], lambda perch: bool(perch.contact & goal))
        end = perches.add_outpost()
        for number, hops in perches.hops.items():
            if perches.all[number].contact & goal:
                hops[end, ()] = NO_NEEDS
        self._chart = chart = SideRegionMap(
            perches, {end: _GOAL}, 2, items, scene.switches, self._start
        )
        arcs = [*chart.arcs()]
        network = Network(chart.size, chart.place[self._start], _GOAL, arcs=arcs, has=scene.has)
        self.network = with_pickups(network, chart.touched, items, scene.switches)

    def places(self, tile: Point) -> Sequence[int]:
        if tile == self._scene.start or (
            tile in self._first_tiles and tile in self._perches.glances
        ):
            return [self.network.start]
        bare = bare_shape(self._scene.movement)
        return self._chart.places(tile, bare.height + bare.jump) or [_UNCHARTED]

    def covered(self, lost: Collection[int]) -> Mask:
        """The tiles that the body overlaps while it stands, or in a move that it survives.

        `lost` are the places that no play reaches. They do not say what a player holds in the
        others, so the tiles off the ground are proven anew, as sights. If that proof is undecided,
        those tiles are left out.
        """
        scene, lost = self._scene, frozenset(lost)
        mask = np.zeros(scene.tiles.shape, bool)
        for number, place in self._chart.place.items():
            perch = self._perches.all[number]
            if perch.row and not perch.shape and place not in lost:
                mask[perch.y, [*indexes(perch.row)]] = True
        for x, y in self._first_tiles:
            mask[y, x] = True
        sights = points(walkable_in(scene.tiles, scene.terrain) & ~mask)
        sighted = SideNavGraph(structs.replace(scene, sights=sights))
        if (unreachable := prove(sighted.network).unreachable) is not None:
            lost = frozenset(unreachable)
            for (x, y), places in sighted._chart.touched.items():
                mask[y, x] |= not lost.issuperset(places)
        return mask

    def trace(self, play: Sequence[Step]) -> list[Point | str]:
        perches, chart = self._perches, self._chart
        at, perch, held = self._feet, self._start, Counter(self._scene.has)
        uncollected, pays = dict(self._items), affords(perches, held)
        traced: list[Point | str] = [] if at == self._scene.start else [at]

        def collect() -> None:
            touched = perches.land.touched(perches.all[perch].contact)
            held.update(uncollected.pop(tile) for tile in touched if tile in uncollected)

        collect()
        opened: set[str | None] = set()
        for step in play:
            opened.add(step.opens)
            if step.toggle:
                held[step.toggle] ^= 1
                traced.append(step.toggle)
            # Some places are only book-keeping, and going to them and back moves nobody.
            elif step.to in chart.exits and step.to != _GOAL:
                for way in self._hops_to(perch, chart.copies.get(step.to, step.to), pays, opened):
                    traced += (tiles := hop_tiles(perches, at, perch, way, pays))
                    at, perch = tiles[-1] if tiles else at, way[0]
                    collect()
        return traced

    def _hops_to(
        self,
        start: int,
        target: int,
        pays: Callable[[RequirementMask], bool],
        opened: set[str | None],
    ) -> list[Way]:
        """The fewest hops across the place of a perch and on into another place."""
        perches, place = self._perches, self._chart.place
        stops = perches.land.stops
        routes: dict[int, list[Way]] = {start: []}
        queue = deque([start])
        while place[perch := queue.popleft()] != target:
            for (after, key_costs), prices in self._hops_from(perch, target).items():
                if after in routes or after not in place or not any(map(pays, prices)):
                    continue
                here, there = perches.all[perch], perches.all[after]
                same_moment = (
                    here.shape and there.shape and not (here.contact ^ there.contact) & stops
                )
                if (place[after] in (place[start], target) or same_moment) and all(
                    key_cost.door in opened for key_cost in key_costs
                ):
                    routes[after] = [*routes[perch], (after, key_costs)]
                    queue.append(after)
        return routes[perch]

    def _hops_from(self, number: int, target: int) -> Hops:
        """A perch's own hops: a captain also lists those of its crew."""
        perches, place = self._perches, self._chart.place
        hops, captain = perches.hops[number], perches.captains.get(number)
        if captain is None:
            return hops
        free = {way: prices for way, prices in hops.items() if prices == NO_NEEDS}
        if any(place.get(after) == target for after, _ in (*hops, *perches.hops[captain])):
            known = perches.changes(number) | free
            return perches.hops_of(number, perches.takeoffs(perches.all[number]), known)
        return free


def _named_items(scene: MapInput) -> Iterator[str]:
    """The items that make a difference to where the player can go."""
    yield from scene.movement.with_items
    rules = [parse(kind.needs or "") for kind in scene.terrain]
    rules += [needs for gate in scene.gates for needs in (gate.forward, gate.back)]
    yield from (term.name for needs in rules for term in terms(needs))
    yield from (gate.key_cost.spends for gate in scene.gates if gate.key_cost)
