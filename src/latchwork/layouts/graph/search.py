"""Placing every node, and taking rooms down again where one finds no place."""

from collections import Counter
from collections.abc import Sequence
from heapq import heappop, heappush

from latchwork.layouts.graph.builder import Aim, Builder
from latchwork.layouts.graph.finishing import doorway, placed
from latchwork.layouts.graph.jobs import Job, Jobs
from latchwork.layouts.graph.quotas import OWN_ROOM
from latchwork.layouts.graph.reach import Reach
from latchwork.layouts.graph.sketch import Sketch
from latchwork.layouts.graph.troupe import Menu
from latchwork.layouts.graph.yard import Seat, Yard
from latchwork.layouts.layout import Action, Attempt

_PATIENCE = 12
_MOST_CORRIDORS = 6
ALLOW = 3
WHIM = 3.0
PB = 0.5
ABS = 0.0
JIT = 0.3
UP = 0.6


class Search:
    """`strikes` counts each node's or loop's failures. `furthest` is the most rooms that stood at
    a failure, and `stuck` the node that failed then.
    """

    def __init__(
        self, jobs: Jobs, sketch: Sketch, yard: Yard, reach: Reach, attempt: Attempt
    ) -> None:
        self._jobs, self._sketch, self._yard, self._pitch = jobs, sketch, yard, yard.pitch
        self._deck, self._chance, self._watch = yard.deck, attempt.chance, attempt.watch
        self._builder = Builder(yard, reach, attempt.chance)
        self._todo = list(range(len(jobs.order)))
        self.strikes = Counter[int]()
        self.furthest: dict[int, Seat] = {}
        self.stuck = jobs.order[0].step.node

    def run(self, budget: int) -> bool:
        """Whether every node was placed within so much work."""
        order, todo, yard = self._jobs.order, self._todo, self._yard
        while todo:
            job = order[heappop(todo)]
            while not self._place(job):
                if len(yard.rooms) > len(self.furthest):
                    self.furthest, self.stuck = dict(yard.rooms), job.step.node
                if yard.work > budget:
                    return False
                if not self._make_way(job):
                    heappush(todo, self._jobs.turn[job.step.node])
                    break
        return True

    def menu_of(self, node: int) -> Menu:
        menu, promised = self._jobs.menus[node], self._deck.promised.get((node, OWN_ROOM))
        return menu.promising(promised) if promised else menu

    def _place(self, job: Job) -> bool:
        node, builder = job.step.node, self._builder
        menu = self.menu_of(node)
        builder.blockers.clear()
        self._yard.work += 3
        due = self._deck.deal(menu)
        seat = self._seat(job, menu) if job.joins else builder.found(node, menu)
        if not seat or seat.piece.template is not due:
            self._deck.owe(due)
        if seat:
            self._yard.rooms[node] = seat
            if self._watch:
                self._tell("place", node)
        return bool(seat)

    def _tell(self, action: Action, node: int) -> None:
        for seat in self._yard.seats[node]:
            variant = seat.piece.variants[0]
            door = doorway(variant, seat.used[0]) if seat.used else None
            if self._watch:
                self._watch(action, placed(self._jobs, self._yard, seat, variant), door)

    def _corridors(self, job: Job) -> list[list[Menu]]:
        """The corridors that each join must have."""
        chains = []
        for number, join in enumerate(job.joins):
            if join.corridors and (promised := self._deck.promised.get((job.step.node, number))):
                chains.append([join.corridors.promising(promised)])
            else:
                chains.append([join.corridors] if join.corridors and join.least else [])
        return chains

    def _seat(self, job: Job, menu: Menu) -> Seat | None:
        builder, joins, strikes = self._builder, job.joins, self.strikes[job.loop]
        chains = self._corridors(job)
        spare = 0
        if joins[-1].may_add:
            patience = _PATIENCE if job.step.looped else 3 * _PATIENCE
            spare = min(_MOST_CORRIDORS, max(0, (strikes - patience + 3) // 3))
        aim = self._aim(job)
        if len(joins) == 1 and (spare or not job.lead):
            whim = WHIM / (1 + job.step.heft) + JIT if not job.step.looped else JIT
            if (
                spare
                and joins[0].corridors
                and self._chance.below(_MOST_CORRIDORS) < spare - job.step.looped * 2
            ):
                chains[0] += [joins[0].corridors] * (1 + self._chance.below(spare + 1) // 2)
            return builder.branch(job, menu, chains[0], aim, whim)
        for _ in range(spare + 1):
            if seat := builder.span(job, menu, chains, aim, leading=not spare):
                return seat
            if not spare:
                break
            number = self._chance.below(len(joins))
            if more := joins[number].corridors:
                chains[number].append(more)
        return None

    def _aim(self, job: Job) -> Aim:
        """Where the sketch puts a node's middle, as seen from the rooms that it is to join."""
        sketch, pitch, rooms, step = self._sketch, self._pitch, self._yard.rooms, job.step
        x, y = sketch[step.node]
        sum_x = sum_y = total = 0.0
        for number, other in enumerate(self._jobs.needs[step.node]):
            weight = 1.0 if number < len(step.hosts) else 1 / len(step.ahead)
            at_x, at_y = rooms[other].middle()
            sum_x += weight * (at_x + (x - sketch[other][0]) * pitch)
            sum_y += weight * (at_y + (y - sketch[other][1]) * pitch)
            total += weight
        if ABS:
            root = self._jobs.order[0].step.node
            at_x, at_y = rooms[root].middle()
            sum_x += ABS * (at_x + (x - sketch[root][0]) * pitch)
            sum_y += ABS * (at_y + (y - sketch[root][1]) * pitch)
            total += ABS
        if step.looped:
            j = pitch * JIT * 2
            return sum_x / total + j * (self._chance.fraction() - 0.5), sum_y / total + j * (
                self._chance.fraction() - 0.5
            )
        return sum_x / total, sum_y / total

    def _make_way(self, job: Job) -> bool:
        """Take down what blocks a node, or else some of what it hangs on. True for the former."""
        node, chance, jobs = job.step.node, self._chance, self._jobs
        self.strikes[job.loop] += 1
        strikes = self.strikes[job.loop]
        allowance = ALLOW * (strikes & -strikes)
        needs = jobs.needs[node]
        if self._builder.blockers and chance.happens(PB):
            best = None
            for owners in chance.sample(
                dict.fromkeys(tuple([p.owner for p in ps]) for ps in self._builder.blockers), 4
            ):
                doomed = self._falling(owners, allowance if best is None else len(best) - 1)
                if doomed and node not in doomed and not any(n in doomed for n in needs):
                    best = doomed
            if best:
                self._take_down(best)
                return True
        if not needs:
            return False
        victim = chance.pick(job.step.hosts) if strikes % 4 == 0 else needs[0]
        if self._builder.blockers and chance.happens(0.25):
            victim = chance.pick(chance.pick(self._builder.blockers)).owner
        doomed = self._falling([victim], allowance) if victim != node else None
        if (
            doomed is None
            and strikes % 2 == 0
            and (
                jobs.order[jobs.turn[needs[0]]].loop == job.loop
                or (not job.step.looped and not jobs.order[jobs.turn[needs[0]]].step.looped)
            )
        ):
            doomed = self._falling([needs[0]], 1 << 30)
        while doomed and jobs.needs[victim] and chance.happens(UP if strikes % 4 else 0.9):
            victim = (
                chance.pick(jobs.needs[victim]) if chance.happens(0.3) else jobs.needs[victim][0]
            )
            more = self._falling([victim], allowance)
            if not more:
                break
            doomed = {**doomed, **more}
        if doomed:
            self._take_down(doomed)
        return False

    def _falling(self, nodes: Sequence[int], most: int) -> dict[int, None] | None:
        """These nodes and all that stand on them, unless that is more than `most`."""
        rooms, bears = self._yard.rooms, self._jobs.bears
        falling, queue = dict.fromkeys(nodes), list(nodes)
        for node in queue:
            if len(falling) > most:
                return None
            for other in bears[node]:
                if other in rooms and other not in falling:
                    falling[other] = None
                    queue.append(other)
        return falling

    def _take_down(self, nodes: dict[int, None]) -> None:
        turn = self._jobs.turn
        for node in sorted(nodes, key=turn.__getitem__, reverse=True):
            if self._watch:
                self._tell("undo", node)
            self._deck.owe(self._yard.rooms.pop(node).piece.template)
            self._yard.clear(node)
            heappush(self._todo, turn[node])
