"""Turns the results of sweeps into exits of nodes, and into touches of query tiles."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial

import numpy as np

from latchwork.bitsets import indexes
from latchwork.geometry import Point
from latchwork.movement.side.already_covered import Pruning
from latchwork.movement.side.batches import MoveOrigin, SweepBatch, sweep_all
from latchwork.movement.side.bodies import BodySize
from latchwork.movement.side.nav_nodes import Exits, NavNodes, NodeExit, Takeoff, add_exit
from latchwork.movement.side.requirement_masks import (
    NO_NEEDS,
    MaskChoices,
    RequirementMask,
    also_needing,
    cheapest,
)
from latchwork.movement.side.sweep import PhaseRows

Takeoffs = Mapping[int, Iterable[Takeoff]]
"""The takeoffs of each of some nodes."""
Outcomes = dict[NodeExit | None, MaskChoices]
"""What is needed to touch a query tile and then to land, under None, or to take an exit."""


class MoveFinder:
    """Adds moves to the `exits` that it is given. A move within one region is left out."""

    def __init__(self, nodes: NavNodes) -> None:
        self.nodes = nodes
        self.touches: dict[tuple[int, Point], Outcomes] = {}
        """For a node and a query tile in mid-air, how a move that touches the tile can end."""
        self._regions: Mapping[int, int] = {}
        self._region_of = np.arange(nodes.ledge_count + 1)
        """The regions as an array. Its last entry serves for every node that is not a ledge."""

    def set_regions(self, regions: Mapping[int, int]) -> None:
        self._regions = regions
        self._region_of[[*regions]] = [*regions.values()]

    def body_changes(self, number: int) -> Exits:
        """The exits of a ledge by a change of body."""
        exits: Exits = {}
        if number in self.nodes.changeable:
            node = self.nodes.all[number]
            for body, way, choices in self.nodes.body_changes(number):
                add_exit(exits, way, choices)
                for tile in self._touched(body, node.y, node.row):
                    self.note_touch(number, tile, way, choices)
        return exits

    def note_midair_node(self, number: int, body: BodySize) -> None:
        """Note the query tiles that a body touches while it is on a node in mid-air."""
        node = self.nodes.all[number]
        for tile in self._touched(body, node.y, node.row):
            self.note_touch(number, tile, None, NO_NEEDS)

    def add_takeoffs(self, exits: dict[int, Exits], takeoffs: Takeoffs, pruning: Pruning) -> None:
        """Add the moves from some takeoffs."""
        for number in takeoffs:
            exits.setdefault(number, {})
        self.add_moves(exits, self.origins(takeoffs), pruning)

    def origins(self, takeoffs: Takeoffs) -> list[MoveOrigin]:
        """Bodies of one shape share a lane where they can."""
        origins: dict[object, MoveOrigin] = {}
        for number, own in takeoffs.items():
            for body, choices, y, row, phase in own:
                ground = y - self.nodes.phases(body)[phase].drop if phase else y
                key = number, body.shape, ground, row, phase
                if (origin := origins.get(key)) is None:
                    origins[key] = MoveOrigin(number, ground, {phase: row}, {body: choices})
                else:
                    known = origin.bodies.get(body)
                    origin.bodies[body] = cheapest(known, choices) if known else choices
        return [*origins.values()]

    def add_moves(
        self, exits: dict[int, Exits], origins: list[MoveOrigin], pruning: Pruning
    ) -> None:
        """Add the moves from some origins to `exits`, and note the query tiles that they touch."""
        risky: list[MoveOrigin] = []
        for batch in sweep_all(self.nodes.spaces, origins, pruning):
            self._add_landings(exits, batch)
            for lane, (x, y), way, choices in self._interruptions(batch):
                number = batch.origins[lane].node
                add_exit(exits[number], way, choices)
                for tile in self._touched(batch.body, y, 1 << x):
                    self.note_touch(number, tile, way, choices)
            self._note_safe_touches(batch)
            risky += self._risky_touches(batch)
        self._follow_after_touches(exits, risky, pruning)

    def _add_landings(self, exits: dict[int, Exits], batch: SweepBatch) -> None:
        """Add an exit for each ledge that a sweep landed on, outside the region that it left."""
        body, origins, sweep = batch
        ledge_at, count = self.nodes.ledge_at[body.shape], self.nodes.ledge_count
        homes = self._region_of[[min(origin.node, count) for origin in origins]]
        for mask, rows in sweep.landings.items():
            lanes, xs, ys = sweep.lanes.positions(rows)
            targets = ledge_at[ys, xs]
            leaves = self._region_of[targets] != homes[lanes]
            pairs = (lanes * count + targets)[leaves]
            for pair in dict.fromkeys(pairs.tolist()):
                lane, target = divmod(pair, count)
                number, _, _, bodies, _ = origins[lane]
                way = target, ()
                known = exits[number].get(way)
                if known != NO_NEEDS:
                    choices = also_needing(bodies[body], mask) if mask else bodies[body]
                    exits[number][way] = cheapest(known, choices) if known else choices

    def _interruptions(
        self, batch: SweepBatch
    ) -> Iterator[tuple[int, Point, NodeExit, MaskChoices]]:
        """Each interrupted move: its lane, where it ends, the exit, and what it needs."""
        for lane, mask, key_costs, y, row, phase in batch.sweep.interruptions:
            choices = also_needing(batch.origins[lane].bodies[batch.body], mask)
            for x in indexes(row):
                yield lane, (x, y), (self.nodes.at(x, y, batch.body, phase), key_costs), choices
        if batch.sweep.walls:
            yield from self._wall_holds(batch)
        yield from self._departures(batch)

    def _departures(self, batch: SweepBatch) -> Iterator[tuple[int, Point, NodeExit, MaskChoices]]:
        """The moves that end at an outlet."""
        body, origins, sweep = batch
        node_at = cache(partial(self.nodes.at_outlet, shape=body.shape))
        for mask, rows in sweep.departures.items():
            lanes, xs, ys = (numbers.tolist() for numbers in sweep.lanes.positions(rows))
            for lane, x, y in zip(lanes, xs, ys, strict=True):
                choices = also_needing(origins[lane].bodies[body], mask)
                yield lane, (x, y), (node_at(x, y), ()), choices

    def _wall_holds(self, batch: SweepBatch) -> Iterator[tuple[int, Point, NodeExit, MaskChoices]]:
        """The moves that end on a wall: one for each node that they leave and stretch of wall."""
        body, origins, sweep = batch
        feet = self.nodes.spaces[body.shape].wall_feet
        first_lanes: dict[object, int] = {}
        keys = ((origin.node, origin.touched, origin.bodies.get(body)) for origin in origins)
        alike = np.array([first_lanes.setdefault(key, lane) for lane, key in enumerate(keys)])
        for phase, masks in sweep.walls.items():
            node_at = cache(partial(self.nodes.at, body=body, phase=phase))
            for mask, rows in masks.items():
                lanes, xs, ys = sweep.lanes.positions(rows)
                codes = alike[lanes].astype(np.int64) * feet.size + feet[ys, xs] * len(feet[0]) + xs
                _, firsts = np.unique(codes, return_index=True)
                for lane, x, y in np.array([lanes, xs, ys]).T[firsts].tolist():
                    choices = also_needing(origins[lane].bodies[body], mask)
                    yield lane, (x, y), (node_at(x, y), ()), choices

    def _note_safe_touches(self, batch: SweepBatch) -> None:
        body, origins, sweep = batch
        for mask, rows in sweep.safe_touches.items():
            lanes, xs, ys = (numbers.tolist() for numbers in sweep.lanes.positions(rows))
            seen = set()
            for lane, x, y in zip(lanes, xs, ys, strict=True):
                number, _, _, bodies, _ = origins[lane]
                # One ledge is enough to record what its region touches.
                key = self._regions.get(number, number), x, y, bodies[body]
                if key not in seen:
                    seen.add(key)
                    for tile in self._touched(body, y, 1 << x):
                        self.note_touch(key[0], tile, None, also_needing(bodies[body], mask))

    def _risky_touches(self, batch: SweepBatch) -> Iterator[MoveOrigin]:
        """The moves that touch a query tile and may not land, as they are at that tile."""
        body, origins, sweep = batch
        widened, phases = self.nodes.collision.widened, self.nodes.phases(body)
        found: dict[tuple[int, int, Point, RequirementMask], PhaseRows] = {}
        for lane, mask, y, row, phase in sweep.risky_touches:
            for tile in self._touched(body, y, row):
                rows = found.setdefault((lane, y - phases[phase].drop, tile, mask), {})
                rows[phase] = rows.get(phase, 0) | row & widened(1 << tile[0], body.width)
        for (lane, y, tile, mask), rows in found.items():
            number, _, _, bodies, _ = origins[lane]
            choices = also_needing(bodies[body], mask)
            known = self.touches.get((self._regions.get(number, number), tile), {}).get(None, ())
            if cheapest(known, choices) != known:
                yield MoveOrigin(number, y, rows, {body: choices}, tile)

    def _follow_after_touches(
        self, exits: dict[int, Exits], touches: list[MoveOrigin], pruning: Pruning
    ) -> None:
        """Note how each move can end after it has touched a query tile."""
        for batch in sweep_all(self.nodes.spaces, touches, pruning):
            body, origins, sweep = batch
            for mask, rows in sweep.landings.items():
                for lane in np.unique(sweep.lanes.positions(rows).lanes).tolist():
                    origin = origins[lane]
                    choices = also_needing(origin.bodies[body], mask)
                    self.note_touch(origin.node, origin.touched, None, choices)
            for lane, _, way, choices in self._interruptions(batch):
                origin = origins[lane]
                self.note_touch(origin.node, origin.touched, way, choices)
                # The first sweep left this exit out if it came to the same tiles sooner.
                add_exit(exits[origin.node], way, choices)

    def _touched(self, body: BodySize, y: int, row: int) -> Iterator[Point]:
        return self.nodes.midair_touches.touched(body.shape, y, row)

    def note_touch(
        self, number: int, tile: Point, way: NodeExit | None, choices: MaskChoices
    ) -> None:
        outcomes = self.touches.setdefault((number, tile), {})
        outcomes[way] = cheapest(outcomes.get(way, ()), choices)
