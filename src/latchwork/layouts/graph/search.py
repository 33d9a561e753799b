"""Placing every node in turn, and removing rooms again where one finds no place."""

from collections.abc import Iterable
from heapq import heappop, heappush
from math import isqrt

from latchwork.kit import Template
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.graph.attach_room import Aim, RoomAttacher
from latchwork.layouts.graph.backtracking import Backtracker
from latchwork.layouts.graph.close_loop import LoopCloser
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.door_record import DoorRecord
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import PlacementStep, PlacementSteps
from latchwork.layouts.graph.portal_rooms import PortalRooms
from latchwork.layouts.graph.settings import CORRIDOR, MOST_CORRIDORS
from latchwork.layouts.graph.stress_layout import Sketch
from latchwork.layouts.graph.to_arrangement import doorway, placed, to_arrangement
from latchwork.layouts.layout import Action, Attempt
from latchwork.placement.spatial_index import FLOOR_STRIDE

_WORK_TO_TRY = 3
_TRIES_TO_LINE_UP = 2
_FAILURES_BEFORE_CORRIDORS, _FAILURES_OFF_A_LOOP, _FAILURES_FOR_ONE_MORE = 12, 48, 3
_FAILURES_WITH_STRICT_AIM = 4
_LOOSEN, _STRAY = 0.5, 0.3
"""The chances, after those failures, of taking any door; and then of aiming almost anywhere."""
_SCATTER, _WIDE_SCATTER = 0.45, 5.0
"""In rooms: how far the aim of a node on a loop is moved at random."""
_JITTER, _JITTER_OF_A_LEAF = 0.3, 3.0
_LARGE_BRANCH = 3
"""A branch of this many nodes keeps to its aim."""
_ATTEMPTS_BEFORE_SPREADING = 4
_LONGEST_WALK_CHARGED = 16


class LayoutSearch:
    """`furthest` is the most rooms that were placed at a failure, and `stuck` the failed node."""

    def __init__(
        self,
        steps: PlacementSteps,
        sketch: Sketch,
        layout: PartialLayout,
        spaces: ConfigurationSpaces,
        attempt: Attempt,
    ) -> None:
        self.steps, self.layout, self.chance = steps, layout, attempt.chance
        self._spaces, self._watch = spaces, attempt.watch
        self._attempt = attempt.number
        # Only every other attempt spreads, since `bounds` or a corridor's `max` may forbid it.
        late = attempt.number - _ATTEMPTS_BEFORE_SPREADING
        spreads = late >= 0 and late % 2 == 0 and steps.skeleton.is_crowded
        self._spread = late + 1 if spreads else 0
        self._attacher = RoomAttacher(layout, attempt.chance)
        self.portals = PortalRooms(steps.undirected, layout, attempt.chance)
        self._floors, distance = steps.undirected.floors, layout.table.room_distance
        self._sketch = [
            (x * distance + floor * FLOOR_STRIDE, y * distance)
            for (x, y), floor in zip(sketch, self._floors, strict=True)
        ]
        self.closer = LoopCloser(layout, spaces, attempt.chance)
        self.backtracker = Backtracker(steps, layout, attempt.chance)
        self._doors = DoorRecord(steps, layout.state) if layout.state.records_doors else None
        # Each try costs more within bounds, and where `apart` must look at the rooms around.
        self._cost = 2 if layout.table.bounds else 1
        if self._doors:
            apart = max(room.apart for room in layout.table.candidates.limited)
            self._cost += 1 + min(apart, len(steps.order), _LONGEST_WALK_CHARGED) // 4
        self._todo = list(range(len(steps.order)))
        self.furthest: dict[int, Placement] = {}
        self.stuck = steps.order[0].node

    @property
    def work(self) -> int:
        return self.layout.work * self._cost + self.closer.lookups * self._spaces.lookup_work

    def run(self, budget: int, patience: int) -> bool:
        """Place every node, unless the budget is spent, or `patience` work brings no progress."""
        limit = patience
        order, todo, layout = self.steps.order, self._todo, self.layout
        while todo:
            step = order[heappop(todo)]
            while step.node not in layout.rooms and not self._place(step):
                if len(layout.rooms) > len(self.furthest):
                    self.furthest, self.stuck = dict(layout.rooms), step.node
                    limit = layout.work + patience
                if layout.work > limit or self.work > budget:
                    return False
                if not self.make_way(step):
                    heappush(todo, self.steps.turn[step.node])
                    break
        return True

    def arrangement(self) -> Arrangement:
        return to_arrangement(self.steps, self.layout, self.chance)

    def make_way(self, step: PlacementStep) -> bool:
        """Remove rooms for a node that has failed. True if it should try again at once."""
        blockers = self.backtracker.blockers(step)
        self.remove(blockers or self.backtracker.supports(step))
        return bool(blockers)

    def keep(self, placement: Placement) -> None:
        self.layout.rooms[placement.node] = placement
        if self._watch:
            self._report("place", placement.node)

    def remove(self, nodes: Iterable[int]) -> None:
        layout = self.layout
        for node in sorted(nodes, key=self.steps.turn.__getitem__, reverse=True):
            if self._watch:
                self._report("undo", node)
            layout.picker.put_back(layout.rooms.pop(node).shape.template)
            layout.clear(node)
            heappush(self._todo, self.steps.turn[node])
            if self._doors:
                self._doors.reset(self.steps.of(node))

    def beside(self, step: PlacementStep) -> list[Template]:
        """The rooms that a node will be joined to, as far as they are known."""
        layout = self.layout
        rooms = [layout.rooms[host].shape.template for host in step.hosts]
        if layout.preassigned:
            neighbours = self.steps.undirected.neighbours[step.node]
            rooms += filter(None, map(layout.preassigned.get, neighbours))
        return rooms

    def _place(self, step: PlacementStep) -> bool:
        layout, before = self.layout, self.layout.work
        layout.work += _WORK_TO_TRY
        layout.blockers.clear()
        layout.failures = self.backtracker.failures.get(step.ear, 0)
        beside = self.beside(step)
        if step.node in self.steps.undirected.portals_at:
            placement = self._with_portals(step, beside)
        else:
            placement = self._room(step, beside)
        self.backtracker.note(step, layout.work - before, failed=not placement)
        if placement:
            self.keep(placement)
        else:
            layout.blame_rivals(step.options, step.node)
            if self._doors:
                self._doors.reset(step)
        return placement is not None

    def _room(self, step: PlacementStep, beside: list[Template]) -> Placement | None:
        if step.joins:
            return self._joined(step, beside)
        if not step.hosts:
            return self._attacher.first(step, beside, self._floors[step.node] * FLOOR_STRIDE)
        return self.portals.land(step, self._aim(step, self.layout.failures), beside)

    def _with_portals(self, step: PlacementStep, beside: list[Template]) -> Placement | None:
        for _ in range(_TRIES_TO_LINE_UP):
            placement = self._room(step, beside)
            if not placement or self.portals.line_up(placement):
                return placement
            self.keep(placement)
            self.remove([step.node])
        return None

    def _joined(self, step: PlacementStep, beside: list[Template]) -> Placement | None:
        failures = self.layout.failures
        if failures and step.on_loop and step.options.may_need_twins:
            beside = []
        corridors, aim = self._least_corridors(step), self._aim(step, failures)
        spare = self._spare_corridors(step, failures) if failures else 0
        if self._spread and not step.on_loop:
            # Carry a large branch away from its host, to where its rooms will have space.
            self._lengthen(step, corridors, (isqrt(step.subtree_size) - 1) * self._spread // 2)
        if len(corridors) == 1 and (spare or not step.target):
            # On a loop, corridors are best left to the passage that closes it.
            if spare and self.chance.below(MOST_CORRIDORS) < spare - 2 * step.on_loop:
                self._lengthen(step, corridors, 1 + self.chance.below(spare + 1) // 2)
            return self._attacher.attach(step, corridors[0], aim, beside)
        target = None if spare else step.target
        placement = self.closer.place(step, corridors, aim, beside, target)
        for _ in range(spare):
            if not placement and self._lengthen(step, corridors):
                placement = self.closer.place(step, corridors, aim, beside, None)
        return placement

    def _least_corridors(self, step: PlacementStep) -> list[int]:
        """The number of corridors that each join must have."""
        counts, layout = [*step.least_corridors], self.layout
        if layout.preassigned:
            for number in range(len(counts)):
                if (step.node, number, 0) in layout.preassigned:
                    counts[number] = 1
        if self._doors:
            self._doors.set_corridors(step, counts)
            # Where `apart` forbids every room, corridors put more doors between its uses.
            preassigned = layout.preassigned.get(step.node)
            rooms = [preassigned] if preassigned else step.options.of_room
            for _ in range(MOST_CORRIDORS * len(counts) * layout.table.has_corridors):
                layout.work += _WORK_TO_TRY
                if any(layout.state.allows(room, step.node) for room in rooms):
                    break
                self._lengthen(step, counts)
        return counts

    def _spare_corridors(self, step: PlacementStep, failures: int) -> int:
        """How many corridors may be added. None are, until going without has failed often."""
        over = failures - (_FAILURES_BEFORE_CORRIDORS if step.on_loop else _FAILURES_OFF_A_LOOP)
        if over < 0 or not any(join.adds_from <= self._attempt for join in step.joins):
            return 0
        return min(MOST_CORRIDORS, 1 + over // _FAILURES_FOR_ONE_MORE)

    def _lengthen(self, step: PlacementStep, corridors: list[int], times: int = 1) -> bool:
        """Try some times to add a corridor to a random join. True if one was added."""
        before = sum(corridors)
        for _ in range(min(times, MOST_CORRIDORS)):
            number = self.chance.below(len(corridors))
            longer = corridors[number] + 1
            may_grow = step.joins[number].adds_from <= self._attempt and longer <= MOST_CORRIDORS
            if may_grow and self._spaces.knows((CORRIDOR,) * longer):
                corridors[number] = longer
        if self._doors:
            self._doors.set_corridors(step, corridors)
        return sum(corridors) > before

    def _aim(self, step: PlacementStep, failures: int) -> Aim:
        """Where the sketch puts a node, as seen from the rooms that it must join.

        Small branches may go anywhere. A node that fails often trusts the sketch less.
        """
        sketch, rooms, chance = self._sketch, self.layout.rooms, self.chance
        x, y = sketch[step.node]
        for other, share in step.guides:
            room, (its_x, its_y) = rooms[other], sketch[other]
            x += share * (room.middle_x - its_x)
            y += share * (room.middle_y - its_y)
        scatter = _SCATTER if step.on_loop else 0.0
        is_strict = len(step.hosts) == 1 and (step.on_loop or step.subtree_size >= _LARGE_BRANCH)
        if failures >= _FAILURES_WITH_STRICT_AIM and chance.happens(_LOOSEN):
            is_strict = False
            scatter = _WIDE_SCATTER if chance.happens(_STRAY) else scatter
        if scatter:
            scatter *= self.layout.table.room_distance
            x += scatter * (chance.fraction() - 0.5)
            y += scatter * (chance.fraction() - 0.5)
        jitter = _JITTER if step.on_loop else _JITTER + _JITTER_OF_A_LEAF / (1 + step.subtree_size)
        return Aim(x, y, jitter, is_strict)

    def _report(self, action: Action, node: int) -> None:
        assert self._watch
        for placement in self.layout.placements[node]:
            variant, door = placement.shape.variants[0], None
            if placement.used and action == "place":
                door = doorway(variant, placement.used[0])
            self._watch(action, placed(self.steps, placement, variant), door)
