"""The `graph` layout, stage by stage."""

from collections import Counter
from collections.abc import Iterator

from latchwork.chance import Chance
from latchwork.errors import Fault, Impossible, Setback
from latchwork.kit import ORDINARY, Kit
from latchwork.kit.lint import never_used
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.graph.candidates import NodeCandidates
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.failure_report import setback
from latchwork.layouts.graph.feasibility import why_unused
from latchwork.layouts.graph.lattice_fallback import TiledSearch, draw_tile
from latchwork.layouts.graph.partial_layout import PartialLayout
from latchwork.layouts.graph.plan_source import FixedPlan, LayoutTask, RandomPlan, StepBuilder
from latchwork.layouts.graph.preassignment import has_quotas, promises
from latchwork.layouts.graph.readying import make_ready
from latchwork.layouts.graph.room_picker import RoomPicker
from latchwork.layouts.graph.search import LayoutSearch
from latchwork.layouts.graph.settings import CORRIDOR, MOST_CORRIDORS, Graph
from latchwork.layouts.graph.to_arrangement import finish
from latchwork.layouts.layout import Attempt, Demand, Layout
from latchwork.placement.markers import LOOT

_LEAST_BUDGET, _BUDGET_FOR_A_NODE = 400_000, 2_000
_LEAST_PATIENCE, _PATIENCE_FOR_A_NODE = 1_000, 40
_UNDRAWN_ATTEMPTS = 3
_FLAWED_PLANS = 200


class GraphLayout(Layout):
    name = "graph"
    exact = True
    locks_itself = True

    def __init__(self, settings: Graph, kit: Kit, demand: Demand) -> None:
        super().__init__(kit, demand)
        if settings.corridors == "always" and not kit.of_role(CORRIDOR):
            raise Impossible(f'graph.corridors is "always", but no room has the role {CORRIDOR!r}')
        self.settings, self._has_quotas = settings, has_quotas(kit)
        self._candidates = NodeCandidates(kit, settings)
        self._reach = ConfigurationSpaces(self._candidates)
        builder = StepBuilder(settings, self._candidates, self._reach, is_written=bool(demand.plan))
        self._source = (
            FixedPlan(demand.plan, builder) if demand.plan else RandomPlan(demand, builder)
        )
        if isinstance(self._source, FixedPlan):
            if self._has_quotas:
                promises(kit, self._source.jobs, Chance("quotas"))
            make_ready(self._source, self._reach)
        self.budget = _LEAST_BUDGET + _BUDGET_FOR_A_NODE * self._source.nodes
        self._count_rooms()

    def arrange(self, attempt: Attempt) -> Arrangement:
        try:
            task = self._source.task(attempt)
            search = self._search(task, attempt)
        except Impossible as flaw:
            # It is a flaw of this attempt's plan alone, since a written one has been checked.
            attempt.budget -= self.budget // _FLAWED_PLANS
            raise Setback(f"in a plan that was made, {flaw.args[0]}") from None
        # A search ends soon or never, so most are cut short: 1, 1, 2, 2, 1, 1, 4, 4 and so on.
        turn = attempt.number // 2 + 1
        patience = (_LEAST_PATIENCE + _PATIENCE_FOR_A_NODE * self._source.nodes) * (turn & -turn)
        solved = search.run(attempt.budget, patience * (3 if task.cells else 1))
        attempt.budget -= search.work
        if not solved:
            drawn = attempt.number >= _UNDRAWN_ATTEMPTS or attempt.budget < self.budget // 2
            raise setback(search, self.settings, drawn=drawn)
        return finish(task.jobs, search.layout, attempt.chance)

    def lint(self) -> Iterator[Fault]:
        if not isinstance(self._source, FixedPlan):
            return
        jobs = self._source.jobs
        candidate_lists = [
            *jobs.candidate_lists,
            *(join.corridors for job in jobs.order for join in job.joins),
        ]
        used = {
            template
            for candidate_list in set(candidate_lists)
            if candidate_list
            for template in candidate_list.of_template
        }
        used |= self._source.gates.templates()
        roles = {*self.settings.roles(), *(part.role for part in jobs.parts), ORDINARY}
        for template in self.kit.templates:
            if template.weight and template not in used and template.role in roles:
                why = why_unused(template, jobs, self._candidates)
                yield never_used(template, why)

    def _search(self, task: LayoutTask, attempt: Attempt) -> LayoutSearch:
        (jobs, sketch, cells), bounds = task, self.settings.bounds
        promised = promises(self.kit, jobs, attempt.chance) if self._has_quotas else {}
        picker = RoomPicker(promised, self.demand.needs, attempt, thrifty=bool(bounds))
        layout = PartialLayout(self._candidates, bounds, len(jobs.order), picker)
        if cells and (tile := draw_tile(jobs, self._candidates, layout)):
            return TiledSearch(jobs, cells, tile, layout, self._reach, attempt)
        return LayoutSearch(jobs, sketch, layout, self._reach, attempt)

    def _count_rooms(self) -> None:
        nodes = self._source.nodes
        if isinstance(self._source, FixedPlan):
            roles = Counter(part.role for part in self._source.jobs.parts)
            passages = len(self._source.jobs.undirected.passages)
        else:
            roles = Counter({"start": 1, "goal": 1, ORDINARY: nodes - 2})
            roles[LOOT] = nodes - 2 if self.kit.of_role(LOOT) else 0
            passages = nodes - 1 + (self.settings.loops or 0)
        each = {"never": 0, "always": 1, "as-needed": MOST_CORRIDORS}[self.settings.corridors]
        corridors = passages * each if self.kit.of_role(CORRIDOR) else 0
        roles[CORRIDOR] += corridors
        self.most_rooms = nodes + corridors
        self.most_by_role = {
            role: roles[role] for role in (ORDINARY, *self.settings.roles(), *roles)
        }
