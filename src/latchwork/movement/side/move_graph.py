"""The moves between the nodes of a side-view map."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

import numpy as np

from latchwork.bitsets import indexes
from latchwork.geometry import Point
from latchwork.graphs import strong_components
from latchwork.movement.side.batches import MoveOrigin, SweepBatch, sweep_all
from latchwork.movement.side.bodies import BodySize
from latchwork.movement.side.collision_rows import Contact
from latchwork.movement.side.nav_nodes import Exits, NavNode, NavNodes, NodeExit, Takeoff, add_exit
from latchwork.movement.side.phases import phases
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


class MoveGraph:
    """The exits of the nodes. No move leaves a node for which `is_end` is true.

    The base body goes first. Ledges that it joins in both directions are one region. The other
    bodies then start from a *group* at once: the ledges of one region in one row. Only the group's
    representative lists those moves.
    """

    def __init__(self, nodes: NavNodes, is_end: Callable[[NavNode], bool]) -> None:
        self.nodes, self._is_end = nodes, is_end
        self.exits: dict[int, Exits] = {}
        """The exits of the nodes that `explore` has reached."""
        self.touches: dict[tuple[int, Point], Outcomes] = {}
        """For a node and a query tile in mid-air, how a move that touches the tile can end."""
        self.regions: dict[int, int] = {}
        """For each ledge that touches no event tile, the ledge that stands for its region."""
        self._region_of = np.arange(nodes.ledge_count + 1)
        """The same as an array. Its last entry serves for every node that is not a ledge."""
        self.groups: dict[int, list[int]] = {}
        """For each ledge, the members of its group. The first is the representative."""
        ledges = [n for n in range(nodes.ledge_count) if not is_end(nodes.all[n])]
        self._known = self._base_exits(ledges)
        self._add_exits(self._known, self._item_takeoffs(self._form_groups(ledges)))

    def add_virtual_nodes(self, takeoffs: Iterable[Iterable[Takeoff]]) -> list[int]:
        """For each set of takeoffs, a node that is on no tile and from which they are made."""
        added = {self.nodes.add_virtual(): some for some in takeoffs}
        self._add_exits(self._known, added)
        return [*added]

    def explore(self, origins: Iterable[int]) -> None:
        """Fill `exits` with the origins and all that they lead to."""
        todo = [*origins]
        while todo:
            in_midair: dict[int, list[Takeoff]] = {}
            while todo:
                number = todo.pop()
                if number in self.exits:
                    continue
                self.exits[number] = exits = self._known.setdefault(number, {})
                todo += [target for target, _ in exits]
                node = self.nodes.all[number]
                if node.body:
                    in_midair[number] = [] if self._is_end(node) else self.nodes.takeoffs(node)
                    for tile in self._touched(node.body, node.y, node.row):
                        self._note_touch(number, tile, None, NO_NEEDS)
            self._add_exits(self._known, in_midair)
            todo = [target for number in in_midair for target, _ in self.exits[number]]

    def separate_exits(self, group: Collection[int], lowest: int) -> dict[int, Exits]:
        """The exits that each member of a group has itself. None is left out down to a row."""
        found = {number: self._body_changes(number) for number in group}
        takeoffs = {number: self.nodes.takeoffs(self.nodes.all[number]) for number in group}
        highest = min(self.nodes.all[number].y for number in group)
        self._add_exits(found, takeoffs, max(lowest - highest, 0))
        return found

    def _base_exits(self, ledges: list[int]) -> dict[int, Exits]:
        """The exits by a change of body, and by the moves of the body that needs no item."""
        nodes = self.nodes
        exits = {number: self._body_changes(number) for number in ledges}
        body = next(iter(nodes.item_choices))
        contacts, origins = nodes.spaces[body.height].contacts, []
        for number in ledges:
            y, row, contact, phase, _ = node = nodes.all[number]
            if row & contacts[y].get(contact, 0) and not nodes.survival_mask(node):
                origins.append(MoveOrigin(number, y, {phase: row}, {body: NO_NEEDS}))
        self._follow(exits, origins)
        return exits

    def _body_changes(self, number: int) -> Exits:
        exits: Exits = {}
        if number in self.nodes.changeable:
            node = self.nodes.all[number]
            for body, way, choices in self.nodes.body_changes(number):
                add_exit(exits, way, choices)
                for tile in self._touched(body, node.y, node.row):
                    self._note_touch(number, tile, way, choices)
        return exits

    def _form_groups(self, ledges: list[int]) -> Iterable[list[int]]:
        """Find the regions, and list the ledges that share a region and a row."""
        nodes, events = self.nodes.all, self.nodes.collision.events
        free: dict[int, list[int]] = {n: [] for n in ledges if not nodes[n].contact & events}
        for number, targets in free.items():
            for (target, key_costs), choices in self._known[number].items():
                if choices == NO_NEEDS and not key_costs and target in free:
                    targets.append(target)
        self.regions = strong_components(free)
        self._region_of[[*self.regions]] = [*self.regions.values()]
        groups: dict[tuple[int, int], list[int]] = {}
        for number in ledges:
            key = self.regions.get(number, number), nodes[number].y
            self.groups[number] = group = groups.setdefault(key, [])
            group.append(number)
        return groups.values()

    def _item_takeoffs(self, groups: Iterable[list[int]]) -> Takeoffs:
        """For each representative, the takeoffs of its whole group that need something."""
        found = {}
        for group in groups:
            rows: dict[Contact, int] = {}
            for number in group:
                y, row, contact, _, _ = self.nodes.all[number]
                rows[contact] = rows.get(contact, 0) | row
            found[group[0]] = [
                takeoff
                for contact, row in rows.items()
                for takeoff in self.nodes.takeoffs(NavNode(y, row, contact))
                if takeoff.choices != NO_NEEDS
            ]
        return found

    def _add_exits(self, exits: dict[int, Exits], takeoffs: Takeoffs, exact_drop: int = 0) -> None:
        """Add the moves from some takeoffs. Bodies of one height share a lane where they can."""
        origins: dict[tuple[int, ...], MoveOrigin] = {}
        for number, own in takeoffs.items():
            exits.setdefault(number, {})
            for body, choices, y, row, phase in own:
                ground = y - phases(body.jump, body.reach)[phase].drop if phase else y
                key = number, body.height, ground, row, phase
                if (origin := origins.get(key)) is None:
                    origins[key] = MoveOrigin(number, ground, {phase: row}, {body: choices})
                else:
                    known = origin.bodies.get(body)
                    origin.bodies[body] = cheapest(known, choices) if known else choices
        self._follow(exits, [*origins.values()], exact_drop)

    def _follow(
        self, exits: dict[int, Exits], origins: list[MoveOrigin], exact_drop: int = 0
    ) -> None:
        """Add the moves from some origins to `exits`, and note the query tiles that they touch."""
        risky: list[MoveOrigin] = []
        for batch in sweep_all(self.nodes.spaces, origins, exact_drop):
            self._add_landings(exits, batch)
            for lane, (x, y), way, choices in self._interruptions(batch):
                number = batch.origins[lane].node
                add_exit(exits[number], way, choices)
                for tile in self._touched(batch.body, y, 1 << x):
                    self._note_touch(number, tile, way, choices)
            self._note_safe_touches(batch)
            risky += self._risky_touches(batch)
        self._follow_after_touches(exits, risky)

    def _add_landings(self, exits: dict[int, Exits], batch: SweepBatch) -> None:
        """Add an exit for each ledge that a sweep landed on, outside the region that it left."""
        body, origins, sweep = batch
        ledge_at, count = self.nodes.ledge_at[body.height], self.nodes.ledge_count
        homes = self._region_of[[min(origin.node, count) for origin in origins]]
        for mask, rows in sweep.landings.items():
            lanes, xs, ys = sweep.lanes.positions(rows)
            targets = ledge_at[ys, xs]
            leaves = self._region_of[targets] != homes[lanes]
            lanes, targets = np.divmod(np.unique((lanes * count + targets)[leaves]), count)
            for lane, target in zip(lanes.tolist(), targets.tolist(), strict=True):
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

    def _note_safe_touches(self, batch: SweepBatch) -> None:
        body, origins, sweep = batch
        for mask, rows in sweep.safe_touches.items():
            lanes, xs, ys = (numbers.tolist() for numbers in sweep.lanes.positions(rows))
            seen = set()
            for lane, x, y in zip(lanes, xs, ys, strict=True):
                number, _, _, bodies, _ = origins[lane]
                # One ledge is enough to record what its region touches.
                key = self.regions.get(number, number), x, y, bodies[body]
                if key not in seen:
                    seen.add(key)
                    for tile in self._touched(body, y, 1 << x):
                        self._note_touch(key[0], tile, None, also_needing(bodies[body], mask))

    def _risky_touches(self, batch: SweepBatch) -> Iterator[MoveOrigin]:
        """The moves that touch a query tile and may not land, as they are at that tile."""
        body, origins, sweep = batch
        found: dict[tuple[int, Point, RequirementMask], PhaseRows] = {}
        for lane, mask, y, row, phase in sweep.risky_touches:
            for tile in self._touched(body, y, row):
                found.setdefault((lane, tile, mask), {})[phase] = 1 << tile[0]
        for (lane, tile, mask), rows in found.items():
            number, y, _, bodies, _ = origins[lane]
            choices = also_needing(bodies[body], mask)
            known = self.touches.get((self.regions.get(number, number), tile), {}).get(None, ())
            if cheapest(known, choices) != known:
                yield MoveOrigin(number, y, rows, {body: choices}, tile)

    def _follow_after_touches(self, exits: dict[int, Exits], touches: list[MoveOrigin]) -> None:
        """Note how each move can end after it has touched a query tile."""
        for batch in sweep_all(self.nodes.spaces, touches):
            body, origins, sweep = batch
            for mask, rows in sweep.landings.items():
                for lane in np.unique(sweep.lanes.positions(rows).lanes).tolist():
                    origin = origins[lane]
                    choices = also_needing(origin.bodies[body], mask)
                    self._note_touch(origin.node, origin.touched, None, choices)
            for lane, _, way, choices in self._interruptions(batch):
                origin = origins[lane]
                self._note_touch(origin.node, origin.touched, way, choices)
                # The first sweep left this exit out if it came to the same tiles sooner.
                add_exit(exits[origin.node], way, choices)

    def _touched(self, body: BodySize, y: int, row: int) -> Iterator[Point]:
        return self.nodes.midair_touches.touched(body.height, y, row)

    def _note_touch(
        self, number: int, tile: Point, way: NodeExit | None, choices: MaskChoices
    ) -> None:
        outcomes = self.touches.setdefault((number, tile), {})
        outcomes[way] = cheapest(outcomes.get(way, ()), choices)
