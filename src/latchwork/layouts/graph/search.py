"""Placing every node in turn, and taking rooms down again where one finds no place."""

from collections.abc import Iterable
from heapq import heappop, heappush
from math import isqrt

from latchwork.layouts.graph.attach_room import Aim, RoomAttacher
from latchwork.layouts.graph.backtracking import Backtracker
from latchwork.layouts.graph.candidates import CandidateList
from latchwork.layouts.graph.close_loop import LoopCloser
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.placement_steps import PlacementStep, PlacementSteps
from latchwork.layouts.graph.preassignment import OWN_ROOM
from latchwork.layouts.graph.settings import CORRIDOR, MOST_CORRIDORS
from latchwork.layouts.graph.stress_layout import Sketch
from latchwork.layouts.graph.to_arrangement import doorway, placed
from latchwork.layouts.layout import Action, Attempt

_WORK_TO_TRY = 3
_FAILURES_BEFORE_CORRIDORS, _FAILURES_OFF_A_LOOP, _FAILURES_FOR_ONE_MORE = 12, 48, 3
_FAILURES_KEPT_TO_AIM = 3
_LOOSEN, _STRAY = 0.5, 0.3
"""The chances, after that, of taking any door; and then of aiming almost anywhere."""
_JITTER, _WIDE_JITTER, _WHIM_OF_A_LEAF = 0.3, 5.0, 3.0
"""In rooms."""
_HEAVY = 3
"""A branch of so many nodes keeps to its aim."""
_ATTEMPTS_UNSPREAD = 4


class LayoutSearch:
    """`furthest` is the most rooms that stood at a failure, and `stuck` the node that failed."""

    def __init__(
        self,
        jobs: PlacementSteps,
        sketch: Sketch,
        layout: PartialLayout,
        reach: ConfigurationSpaces,
        attempt: Attempt,
    ) -> None:
        self.jobs, self.layout, self.chance = jobs, layout, attempt.chance
        self._sketch, self._reach, self._watch = sketch, reach, attempt.watch
        self._attempt = attempt.number
        # Every other attempt goes without, since `bounds` or a corridor's `max` may forbid it.
        late = attempt.number - _ATTEMPTS_UNSPREAD
        self._spread_factor = (
            late + 1 if late >= 0 and late % 2 == 0 and jobs.skeleton.is_crowded else 0
        )
        self._attacher = RoomAttacher(layout, attempt.chance)
        self.closer = LoopCloser(layout, reach, attempt.chance)
        self.backtracker = Backtracker(jobs, layout, attempt.chance)
        self._todo = list(range(len(jobs.order)))
        self.furthest: dict[int, Placement] = {}
        self.stuck = jobs.order[0].step.node

    @property
    def work(self) -> int:
        return self.layout.work + self.closer.lookups * self._reach.price

    def run(self, budget: int, patience: int) -> bool:
        """Whether every node was placed within the budget, and never `patience` without a gain."""
        limit = patience
        order, todo, layout = self.jobs.order, self._todo, self.layout
        while todo:
            job = order[heappop(todo)]
            while job.step.node not in layout.rooms and not self._place(job):
                if len(layout.rooms) > len(self.furthest):
                    self.furthest, self.stuck = dict(layout.rooms), job.step.node
                    limit = layout.work + patience
                if layout.work > limit or self.work > budget:
                    return False
                if not self.make_way(job):
                    heappush(todo, self.jobs.turn[job.step.node])
                    break
        return True

    def make_way(self, job: PlacementStep) -> bool:
        """Take rooms down for a node that has failed. True if it should try again at once."""
        blockers = self.backtracker.blockers(job)
        self.take_down(blockers or self.backtracker.supports(job))
        return bool(blockers)

    def candidate_list_of(self, node: int) -> CandidateList:
        candidate_list, promised = (
            self.jobs.candidate_lists[node],
            self.layout.picker.promised.get((node, OWN_ROOM)),
        )
        return candidate_list.promising(promised) if promised else candidate_list

    def settle(self, placement: Placement) -> None:
        self.layout.rooms[placement.node] = placement
        if self._watch:
            self._tell("place", placement.node)

    def take_down(self, nodes: Iterable[int]) -> None:
        for node in sorted(nodes, key=self.jobs.turn.__getitem__, reverse=True):
            if self._watch:
                self._tell("undo", node)
            del self.layout.rooms[node]
            self.layout.clear(node)
            heappush(self._todo, self.jobs.turn[node])

    def _place(self, job: PlacementStep) -> bool:
        layout, node, before = self.layout, job.step.node, self.layout.work
        layout.work += _WORK_TO_TRY
        layout.blockers.clear()
        due = layout.picker.deal(candidate_list := self.candidate_list_of(node))
        placement = (
            self._placement(job, candidate_list)
            if job.joins
            else self._attacher.first(node, candidate_list)
        )
        if not placement or placement.piece.template is not due:
            layout.picker.owe(due)
        self.backtracker.note(job, layout.work - before, failed=not placement)
        if placement:
            self.settle(placement)
        else:
            layout.blame_rivals(candidate_list)
        return bool(placement)

    def _placement(self, job: PlacementStep, candidate_list: CandidateList) -> Placement | None:
        failures = self.backtracker.failures.get(job.step.ear, 0)
        corridors, aim = self._corridors(job), self._aim(job, failures)
        spare = self._spare_corridors(job, failures) if failures else 0
        if self._spread_factor and not job.step.looped:
            self._spread(job, corridors)
        if len(corridors) == 1 and (spare or not job.lead):
            # On a loop, corridors are best left to the passage that closes it.
            if spare and self.chance.below(MOST_CORRIDORS) < spare - 2 * job.step.looped:
                for _ in range(1 + self.chance.below(spare + 1) // 2):
                    self._lengthen(job, corridors)
            return self._attacher.branch(job, candidate_list, corridors[0], aim)
        placement = self.closer.span(
            job, candidate_list, corridors, aim, None if spare else job.lead
        )
        for _ in range(spare):
            if not placement and self._lengthen(job, corridors):
                placement = self.closer.span(job, candidate_list, corridors, aim, None)
        return placement

    def _corridors(self, job: PlacementStep) -> list[list[CandidateList]]:
        """The corridors that each join must have."""
        chains: list[list[CandidateList]] = []
        promised = self.layout.picker.promised
        for number, join in enumerate(job.joins):
            if join.corridors and (template := promised.get((job.step.node, number))):
                chains.append([join.corridors.promising(template)])
            else:
                chains.append([join.corridors] if join.corridors and join.least else [])
        return chains

    def _spare_corridors(self, job: PlacementStep, failures: int) -> int:
        """How many corridors may be added. None are, until going without has failed often."""
        if not any(join.adds_from <= self._attempt for join in job.joins):
            return 0
        over = failures - (_FAILURES_BEFORE_CORRIDORS if job.step.looped else _FAILURES_OFF_A_LOOP)
        return min(MOST_CORRIDORS, max(0, 1 + over // _FAILURES_FOR_ONE_MORE))

    def _spread(self, job: PlacementStep, corridors: list[list[CandidateList]]) -> None:
        """Carry a heavy branch away from its host, to where its rooms will have space."""
        for _ in range(
            min(MOST_CORRIDORS, (isqrt(job.step.subtree_size) - 1) * self._spread_factor // 2)
        ):
            self._lengthen(job, corridors)

    def _lengthen(self, job: PlacementStep, corridors: list[list[CandidateList]]) -> bool:
        number = self.chance.below(len(corridors))
        join, chain = job.joins[number], corridors[number]
        may_grow = join.adds_from <= self._attempt and len(chain) < MOST_CORRIDORS
        if join.corridors and may_grow and self._reach.knows((CORRIDOR,) * (len(chain) + 1)):
            chain.append(join.corridors)
            return True
        return False

    def _aim(self, job: PlacementStep, failures: int) -> Aim:
        """Where the sketch puts a node, as seen from the rooms that it is to join.

        Light branches may go where they like. A node that fails often trusts the sketch less.
        """
        sketch, pitch, step, chance = self._sketch, self.layout.pitch, job.step, self.chance
        (own_x, own_y), x, y, total = sketch[step.node], 0.0, 0.0, 0.0
        for number, other in enumerate(self.jobs.needs[step.node]):
            weight = 1.0 if number < len(step.hosts) else 1 / len(step.ahead)
            placement, (its_x, its_y) = self.layout.rooms[other], sketch[other]
            x += weight * (placement.middle_x + (own_x - its_x) * pitch)
            y += weight * (placement.middle_y + (own_y - its_y) * pitch)
            total += weight
        x, y, jitter = x / total, y / total, 2 * _JITTER * step.looped
        is_strict = len(step.hosts) == 1 and (step.looped or step.subtree_size >= _HEAVY)
        if failures >= _FAILURES_KEPT_TO_AIM and chance.happens(_LOOSEN):
            is_strict = False
            jitter = _WIDE_JITTER if chance.happens(_STRAY) else jitter
        if jitter:
            x += jitter * pitch * (chance.fraction() - 0.5)
            y += jitter * pitch * (chance.fraction() - 0.5)
        jitter_share = (
            _JITTER if step.looped else _JITTER + _WHIM_OF_A_LEAF / (1 + step.subtree_size)
        )
        return Aim(x, y, jitter_share, is_strict)

    def _tell(self, action: Action, node: int) -> None:
        for placement in self.layout.placements[node]:
            variant = placement.piece.variants[0]
            door = (
                doorway(variant, placement.used[0])
                if placement.used and action == "place"
                else None
            )
            if self._watch:
                self._watch(action, placed(self.jobs, self.layout, placement, variant), door)
