"""Putting `[progression]` and `[[area]]` on a written plan."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from latchwork.chance import Chance
from latchwork.errors import Failure, Impossible, Setback
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.feasibility import no_room
from latchwork.layouts.graph.room_requests import RoomRequest
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.layouts.layout import Attempt, Demand
from latchwork.logic.plan import Plan
from latchwork.phrases import listing
from latchwork.placement.area_rule import AreaRule
from latchwork.placement.slot import ANY_AREA, Slot
from latchwork.planning.area_placement import only_copies, place_areas
from latchwork.planning.on_plan import with_objectives

_TRIES = 8
_PLANNING_WORK = 20
"""For each node."""


class PlanDirector:
    """A plan whose nodes name their areas keeps those. On any other, the areas are placed."""

    def __init__(self, demand: Demand, areas: AreaRule) -> None:
        self._wishes, self._areas = demand.wishes, areas

    def check(self, undirected: UndirectedPlan, table: CandidateTable) -> None:
        """Raise `Impossible` if counting shows that a plan has no space, or a node no room."""
        nodes = undirected.plan.nodes
        self._wishes.progression.check_fit(len(nodes), len(undirected.all_passages))
        for failure in self._unmet_wishes(undirected):
            raise Impossible(failure)
        if self._areas.in_order:
            self._areas.check_possible(len(nodes), len(nodes))
        sizes = Counter(node.area for node in nodes if node.area)
        for area in self._areas.in_order if sizes else ():
            if not area.rooms[0] <= sizes[area.name] <= area.rooms[1]:
                facts = {"nodes": sizes[area.name], "size": list(area.rooms)}
                raise Impossible(Failure("graph.area_as_written", (), area=area.name, **facts))
        for number, node in enumerate(nodes):
            ends, where = tuple(undirected.ends[number]), node.area if sizes else ANY_AREA
            slot = Slot(undirected.role(number), node.tags, None, len(ends), where)
            if not table.candidates.rooms(slot):
                raise no_room(f"the node {node.id!r}", RoomRequest(slot, ends), table)

    def directed(self, plan: Plan, attempt: Attempt) -> Plan:
        """The plan with areas and objectives, still unproven. Raises `Setback` after some tries."""
        chance = attempt.chance.fork("objectives")
        for _ in range(_TRIES - 1):
            attempt.budget -= _PLANNING_WORK * len(plan.nodes)
            with suppress(Setback):
                return self._try(plan, chance)
        return self._try(plan, chance)

    def _unmet_wishes(self, undirected: UndirectedPlan) -> Iterator[Failure]:
        """What the plan's own shape, roles and items rule out."""
        wishes, plan = self._wishes, undirected.plan
        if len(undirected.pairs) < len(plan.nodes):
            for names in wishes.progression.either:
                yield Failure("planning.no_loop", names=listing(map(repr, names)))
        roles = [*map(undirected.role, range(len(plan.nodes)))]
        for name, role in wishes.found_in.items():
            if role not in roles and name in wishes.listed:
                yield Failure("planning.no_home", key=wishes.key_of(name), name=name)
        has_areas = any(node.area for node in plan.nodes)
        for name, number in only_copies(plan).items():
            node, areas = plan.nodes[number], wishes.held_by.get(name)
            is_outside = areas and has_areas and node.area not in areas
            if is_outside or wishes.found_in.get(name, roles[number]) != roles[number]:
                facts = {"key": wishes.key_of(name), "node": node.id, "name": name}
                yield Failure("graph.given_elsewhere", (), **facts)

    def _try(self, plan: Plan, chance: Chance) -> Plan:
        areas = self._areas
        if areas.in_order and not any(node.area for node in plan.nodes):
            plan = place_areas(plan, areas.in_order, areas.may_lie_in, chance)
        return with_objectives(plan, self._wishes, chance)
