"""Placing every node in turn, and taking rooms down again where one finds no place."""

from collections.abc import Iterable
from heapq import heappop, heappush
from math import isqrt

from latchwork.layouts.graph.finishing import doorway, placed
from latchwork.layouts.graph.jobs import Job, Jobs
from latchwork.layouts.graph.quotas import OWN_ROOM
from latchwork.layouts.graph.reach import Reach
from latchwork.layouts.graph.settings import CORRIDOR, MOST_CORRIDORS
from latchwork.layouts.graph.sketch import Sketch
from latchwork.layouts.graph.spanning import Spanning
from latchwork.layouts.graph.sprouting import Aim, Sprouting
from latchwork.layouts.graph.troupe import Roster
from latchwork.layouts.graph.wrecking import Wrecker
from latchwork.layouts.graph.yard import Seat, Yard
from latchwork.layouts.layout import Action, Attempt

_WORK_TO_TRY = 3
_STRIKES_BEFORE_CORRIDORS, _STRIKES_OFF_A_LOOP, _STRIKES_FOR_ONE_MORE = 12, 48, 3
_STRIKES_KEPT_TO_AIM = 3
_LOOSEN, _STRAY = 0.5, 0.3
"""The chances, after that, of taking any door; and then of aiming almost anywhere."""
_JITTER, _WIDE_JITTER, _WHIM_OF_A_LEAF = 0.3, 5.0, 3.0
"""In rooms."""
_HEAVY = 3
"""A branch of so many nodes keeps to its aim."""
_ATTEMPTS_UNSPREAD = 4


class Search:
    """`furthest` is the most rooms that stood at a failure, and `stuck` the node that failed."""

    def __init__(
        self, jobs: Jobs, sketch: Sketch, yard: Yard, reach: Reach, attempt: Attempt
    ) -> None:
        self.jobs, self.yard, self.chance = jobs, yard, attempt.chance
        self._sketch, self._reach, self._watch = sketch, reach, attempt.watch
        self._attempt = attempt.number
        # Every other attempt goes without, since `bounds` or a corridor's `max` may forbid it.
        late = attempt.number - _ATTEMPTS_UNSPREAD
        self._boldness = late + 1 if late >= 0 and late % 2 == 0 and jobs.skeleton.is_crowded else 0
        self._sprouting = Sprouting(yard, attempt.chance)
        self.spanning = Spanning(yard, reach, attempt.chance)
        self.wrecker = Wrecker(jobs, yard, attempt.chance)
        self._todo = list(range(len(jobs.order)))
        self.furthest: dict[int, Seat] = {}
        self.stuck = jobs.order[0].step.node

    @property
    def work(self) -> int:
        return self.yard.work + self.spanning.lookups * self._reach.price

    def run(self, budget: int, patience: int) -> bool:
        """Whether every node was placed within the budget, and never `patience` without a gain."""
        limit = patience
        order, todo, yard = self.jobs.order, self._todo, self.yard
        while todo:
            job = order[heappop(todo)]
            while job.step.node not in yard.rooms and not self._place(job):
                if len(yard.rooms) > len(self.furthest):
                    self.furthest, self.stuck = dict(yard.rooms), job.step.node
                    limit = yard.work + patience
                if yard.work > limit or self.work > budget:
                    return False
                if not self.make_way(job):
                    heappush(todo, self.jobs.turn[job.step.node])
                    break
        return True

    def make_way(self, job: Job) -> bool:
        """Take rooms down for a node that has failed. True if it should try again at once."""
        blockers = self.wrecker.blockers(job)
        self.take_down(blockers or self.wrecker.supports(job))
        return bool(blockers)

    def roster_of(self, node: int) -> Roster:
        roster, promised = self.jobs.rosters[node], self.yard.deck.promised.get((node, OWN_ROOM))
        return roster.promising(promised) if promised else roster

    def settle(self, seat: Seat) -> None:
        self.yard.rooms[seat.node] = seat
        if self._watch:
            self._tell("place", seat.node)

    def take_down(self, nodes: Iterable[int]) -> None:
        for node in sorted(nodes, key=self.jobs.turn.__getitem__, reverse=True):
            if self._watch:
                self._tell("undo", node)
            del self.yard.rooms[node]
            self.yard.clear(node)
            heappush(self._todo, self.jobs.turn[node])

    def _place(self, job: Job) -> bool:
        yard, node, before = self.yard, job.step.node, self.yard.work
        yard.work += _WORK_TO_TRY
        yard.blockers.clear()
        due = yard.deck.deal(roster := self.roster_of(node))
        seat = self._seat(job, roster) if job.joins else self._sprouting.first(node, roster)
        if not seat or seat.piece.template is not due:
            yard.deck.owe(due)
        self.wrecker.note(job, yard.work - before, failed=not seat)
        if seat:
            self.settle(seat)
        else:
            yard.blame_rivals(roster)
        return bool(seat)

    def _seat(self, job: Job, roster: Roster) -> Seat | None:
        strikes = self.wrecker.strikes.get(job.step.ear, 0)
        corridors, aim = self._corridors(job), self._aim(job, strikes)
        spare = self._spare_corridors(job, strikes) if strikes else 0
        if self._boldness and not job.step.looped:
            self._spread(job, corridors)
        if len(corridors) == 1 and (spare or not job.lead):
            # On a loop, corridors are best left to the passage that closes it.
            if spare and self.chance.below(MOST_CORRIDORS) < spare - 2 * job.step.looped:
                for _ in range(1 + self.chance.below(spare + 1) // 2):
                    self._lengthen(job, corridors)
            return self._sprouting.branch(job, roster, corridors[0], aim)
        seat = self.spanning.span(job, roster, corridors, aim, None if spare else job.lead)
        for _ in range(spare):
            if not seat and self._lengthen(job, corridors):
                seat = self.spanning.span(job, roster, corridors, aim, None)
        return seat

    def _corridors(self, job: Job) -> list[list[Roster]]:
        """The corridors that each join must have."""
        chains: list[list[Roster]] = []
        promised = self.yard.deck.promised
        for number, join in enumerate(job.joins):
            if join.corridors and (template := promised.get((job.step.node, number))):
                chains.append([join.corridors.promising(template)])
            else:
                chains.append([join.corridors] if join.corridors and join.least else [])
        return chains

    def _spare_corridors(self, job: Job, strikes: int) -> int:
        """How many corridors may be added. None are, until going without has failed often."""
        if not any(join.adds_from <= self._attempt for join in job.joins):
            return 0
        over = strikes - (_STRIKES_BEFORE_CORRIDORS if job.step.looped else _STRIKES_OFF_A_LOOP)
        return min(MOST_CORRIDORS, max(0, 1 + over // _STRIKES_FOR_ONE_MORE))

    def _spread(self, job: Job, corridors: list[list[Roster]]) -> None:
        """Carry a heavy branch away from its host, to where its rooms will have space."""
        for _ in range(min(MOST_CORRIDORS, (isqrt(job.step.heft) - 1) * self._boldness // 2)):
            self._lengthen(job, corridors)

    def _lengthen(self, job: Job, corridors: list[list[Roster]]) -> bool:
        number = self.chance.below(len(corridors))
        join, chain = job.joins[number], corridors[number]
        may_grow = join.adds_from <= self._attempt and len(chain) < MOST_CORRIDORS
        if join.corridors and may_grow and self._reach.knows((CORRIDOR,) * (len(chain) + 1)):
            chain.append(join.corridors)
            return True
        return False

    def _aim(self, job: Job, strikes: int) -> Aim:
        """Where the sketch puts a node, as seen from the rooms that it is to join.

        Light branches may go where they like. A node that fails often trusts the sketch less.
        """
        sketch, pitch, step, chance = self._sketch, self.yard.pitch, job.step, self.chance
        (own_x, own_y), x, y, total = sketch[step.node], 0.0, 0.0, 0.0
        for number, other in enumerate(self.jobs.needs[step.node]):
            weight = 1.0 if number < len(step.hosts) else 1 / len(step.ahead)
            seat, (its_x, its_y) = self.yard.rooms[other], sketch[other]
            x += weight * (seat.middle_x + (own_x - its_x) * pitch)
            y += weight * (seat.middle_y + (own_y - its_y) * pitch)
            total += weight
        x, y, jitter = x / total, y / total, 2 * _JITTER * step.looped
        is_strict = len(step.hosts) == 1 and (step.looped or step.heft >= _HEAVY)
        if strikes >= _STRIKES_KEPT_TO_AIM and chance.happens(_LOOSEN):
            is_strict = False
            jitter = _WIDE_JITTER if chance.happens(_STRAY) else jitter
        if jitter:
            x += jitter * pitch * (chance.fraction() - 0.5)
            y += jitter * pitch * (chance.fraction() - 0.5)
        whim = _JITTER if step.looped else _JITTER + _WHIM_OF_A_LEAF / (1 + step.heft)
        return Aim(x, y, whim, is_strict)

    def _tell(self, action: Action, node: int) -> None:
        for seat in self.yard.seats[node]:
            variant = seat.piece.variants[0]
            door = doorway(variant, seat.used[0]) if seat.used and action == "place" else None
            if self._watch:
                self._watch(action, placed(self.jobs, self.yard, seat, variant), door)
