"""The `graph` layout, stage by stage."""

from collections.abc import Iterator
from contextlib import suppress

from latchwork.chance import Chance
from latchwork.errors import Fault, Impossible, Setback
from latchwork.kit import Kit
from latchwork.kit.lint import NEVER_USED
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.graph import obstacles
from latchwork.layouts.graph.blueprint import Blueprint
from latchwork.layouts.graph.dead_end import setback
from latchwork.layouts.graph.deck import Deck
from latchwork.layouts.graph.finishing import finish
from latchwork.layouts.graph.gates import Gates, Tunnels
from latchwork.layouts.graph.jobs import Jobs
from latchwork.layouts.graph.parts import Part, Script
from latchwork.layouts.graph.quotas import has_quotas, promises
from latchwork.layouts.graph.reach import Reach
from latchwork.layouts.graph.search import Search
from latchwork.layouts.graph.settings import CORRIDOR, Graph
from latchwork.layouts.graph.sketch import Sketch, Sketchbook, turned
from latchwork.layouts.graph.soundness import check_soundness
from latchwork.layouts.graph.troupe import Troupe
from latchwork.layouts.graph.yard import Yard
from latchwork.layouts.layout import Attempt, Demand, Layout

_WORK_FOR_A_NODE = 300
_ATTEMPTS_AT_A_PLAN = 2
_UNDRAWN_ATTEMPTS = 3
_DRAWS_OF_GATES = 8


class GraphLayout(Layout):
    name = "graph"
    exact = True
    locks_itself = True

    def __init__(self, settings: Graph, kit: Kit, demand: Demand) -> None:
        super().__init__(kit, demand)
        self.settings = settings
        self._troupe, self._script = Troupe(kit, settings), Script(kit)
        self._reach, self._has_quotas = Reach(self._troupe), has_quotas(kit)
        if settings.corridors == "always" and not kit.of_role(CORRIDOR):
            raise Impossible(f'graph.corridors is "always", but no room has the role {CORRIDOR!r}')
        if demand.plan:
            blueprint = Blueprint(demand.plan)
            check_soundness(blueprint)
            obstacles.check_flat(blueprint)
            self._gates = self._gates_of(blueprint)
            self._written = self._gated_jobs(self._gates, Chance("gates"), 0)
            if self._has_quotas:
                promises(kit, self._written, Chance("quotas"))
            self._sketchbook = Sketchbook(blueprint.neighbours)
            nodes = len(blueprint.names)
        else:
            from latchwork.layouts.graph.planned import Plans

            self._plans = Plans(settings, self._troupe, demand)
            nodes = self._plans.rooms
        self.budget = 400_000 + 4_000 * nodes
        if settings.corridors == "never" or not kit.of_role(CORRIDOR):
            self.most_rooms = nodes

    def lint(self) -> Iterator[Fault]:
        if not self.demand.plan:
            return
        jobs = self._written
        menus = [*jobs.menus, *(join.corridors for job in jobs.order for join in job.joins)]
        used = {template for menu in set(menus) if menu for template in menu.of_template}
        used |= self._gates.templates()
        roles = {*self.settings.roles(), *(part.role for part in jobs.parts), "room"}
        for template in self.kit.templates:
            if template.weight and template not in used and template.role in roles:
                why = obstacles.why_unused(template, jobs, self._troupe)
                yield template.drawing.fault(f"{NEVER_USED}: {why}", (0, 0), warning=True)

    def arrange(self, attempt: Attempt) -> Arrangement:
        chance = attempt.chance
        try:
            jobs, sketch = self._commission(attempt)
            promised = promises(self.kit, jobs, chance) if self._has_quotas else {}
        except Impossible as flaw:
            # It is a flaw of this seed's plan alone, since a written one has been checked.
            attempt.budget -= self.budget // 200
            raise Setback(f"in a plan that was made, {flaw.args[0]}") from None
        deck = Deck(chance, promised, self.demand.needs, attempt.number)
        yard = Yard(self._troupe, self.settings.bounds, len(jobs.order), deck)
        search = Search(jobs, turned(sketch, chance), yard, self._reach, attempt)
        # Most searches end soon or never, so most are cut short: 1, 2, 1, 4, 1, 2, 1, 8...
        number = attempt.number + 1
        solved = search.run(
            min(attempt.budget, _WORK_FOR_A_NODE * len(jobs.order) * (number & -number))
        )
        attempt.budget -= yard.work
        if not solved:
            drawn = number > _UNDRAWN_ATTEMPTS or attempt.budget < self.budget // 2
            raise setback(jobs, search, self.settings, drawn=drawn)
        return finish(jobs, yard, chance)

    def _commission(self, attempt: Attempt) -> tuple[Jobs, Sketch]:
        """What is to be built, and roughly where."""
        if self.demand.plan:
            jobs = self._written
            if self._gates.options:
                with suppress(Impossible):
                    jobs = self._gated_jobs(self._gates, attempt.chance, attempt.number)
            return jobs, self._sketchbook.draw(attempt.chance)
        chance = attempt.seeded.fork(f"plan/{attempt.number // _ATTEMPTS_AT_A_PLAN}")
        plan, cells = self._plans.draw(chance)
        attempt.budget -= 20 * len(cells)
        return self._gated_jobs(self._gates_of(Blueprint(plan)), chance, attempt.number), cells

    def _gates_of(self, blueprint: Blueprint) -> Gates:
        parts, corridors = self._script.parts(blueprint), self.settings.corridors != "never"
        return Gates(blueprint, parts, self._troupe, corridors=corridors)

    def _gated_jobs(self, gates: Gates, chance: Chance, attempt: int) -> Jobs:
        """Jobs in which terrain meets the locks that it can, and doors the rest."""
        for _ in range(_DRAWS_OF_GATES if gates.options else 0):
            with suppress(Impossible):
                return self._checked_jobs(*gates.draw(chance, attempt))
        return self._checked_jobs(gates.blueprint, gates.parts, {})

    def _checked_jobs(self, blueprint: Blueprint, parts: list[Part], tunnels: Tunnels) -> Jobs:
        troupe, settings = self._troupe, self.settings
        jobs = Jobs(blueprint, parts, troupe, self._reach, settings, tunnels)
        obstacles.check_casting(jobs, troupe)
        obstacles.check_area((menu.of_template for menu in jobs.menus), settings.bounds)
        obstacles.check_parity(jobs)
        return jobs
