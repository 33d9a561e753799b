"""A fresh plan for each seed, of a shape that the kit's rooms have the doors for."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import Impossible
from latchwork.geometry import Point
from latchwork.kit import ORDINARY
from latchwork.layouts.graph.candidates import NodeCandidates
from latchwork.layouts.graph.feasibility import check_area, check_part
from latchwork.layouts.graph.node_requirements import NodeRequirements
from latchwork.layouts.graph.room_matching import capacity
from latchwork.layouts.graph.settings import PLANNED_ROOMS, Graph
from latchwork.layouts.graph.undirected_plan import PassageEnd
from latchwork.layouts.layout import Demand
from latchwork.logic.plan import Plan
from latchwork.placement.markers import LOOT
from latchwork.planning.lattice import check_lattice
from latchwork.planning.planner import make_plan

_PLANS_OF_A_SHAPE = 4


class Plans:
    """Making one raises `Impossible` if no plan of the size asked for could be laid out."""

    def __init__(self, settings: Graph, candidates: NodeCandidates, demand: Demand) -> None:
        self.rooms, self._loops = settings.rooms or PLANNED_ROOMS, settings.loops or 0
        self._kit, self._demand = candidates.kit, demand
        most, at_start = (
            max(map(capacity, candidates.pool(role)), default=0) for role in (ORDINARY, "start")
        )
        goal = NodeRequirements("goal", (PassageEnd(),), held=demand.held, is_goal=True)
        if not any(
            template.min_depth or template.max_depth < self.rooms
            for template in candidates.pool("goal")
        ):
            check_part("the goal", goal, candidates)
        if not candidates.pool("start") or (self.rooms > 2 and not candidates.pool(ORDINARY)):
            check_part(
                "each planned node",
                NodeRequirements(ORDINARY, (PassageEnd(), PassageEnd())),
                candidates,
            )
        check_lattice(self.rooms, self._loops, most, at_start)
        self._shapes = [(most, at_start)]
        for doors in range(min(most, 4) - 1, 1, -1):
            with suppress(Impossible):
                check_lattice(self.rooms, self._loops, doors, 1)
                self._shapes.append((doors, 1))
        demand.progression.beyond(demand.has).check_fit(self.rooms, self.rooms - 1 + self._loops)
        check_area(
            [candidates.pool(ORDINARY) + candidates.pool(LOOT)] * (self.rooms - 2), settings.bounds
        )
        self._check_quotas(settings)

    def draw(self, chance: Chance, number: int = 0) -> tuple[Plan, Sequence[Point]]:
        """A plan, and for each node a cell in which it is known to lie flat.

        Some of a seed's later plans branch less, in case the rooms with many doors are scarce.
        """
        doors, start_doors = self._shapes[number // _PLANS_OF_A_SHAPE % len(self._shapes)]
        lattice, plan = make_plan(
            self.rooms,
            self._loops,
            self._demand.progression,
            self._demand.has,
            chance,
            doors=doors,
            start_doors=start_doors,
        )
        passages = [0] * self.rooms
        for end in (end for edge in lattice.edges for end in edge):
            passages[end] += 1
        passages[lattice.start] = passages[lattice.goal] = 0
        dead_ends = [node for node, count in enumerate(passages) if count == 1]
        return self._with_loot(plan, dead_ends), lattice.cells

    def _with_loot(self, plan: Plan, dead_ends: list[int]) -> Plan:
        """Loot rooms for the dead ends that hold an item, as far as `min` and `max` allow."""
        vaults = self._kit.of_role(LOOT)
        if not vaults:
            return plan
        nodes = list(plan.nodes)
        dead_ends.sort(key=lambda number: not nodes[number].gives)
        holding = sum(bool(nodes[number].gives) for number in dead_ends)
        count = min(max(holding, sum(t.min for t in vaults)), sum(t.max for t in vaults))
        for number in dead_ends[:count]:
            nodes[number] = structs.replace(nodes[number], role=LOOT)
        return structs.replace(plan, nodes=nodes)

    def _check_quotas(self, settings: Graph) -> None:
        kit, rooms = self._kit, self.rooms
        roles = (ORDINARY, "start", "goal", LOOT)
        owed = sum(t.min for role in roles for t in kit.of_role(role))
        allowed = sum(min(t.max, rooms) for role in roles for t in kit.of_role(role))
        if not owed <= rooms <= allowed:
            key, total = ("min", owed) if owed > rooms else ("max", allowed)
            raise Impossible(f"graph.rooms is {rooms}, but the rooms' `{key}` add up to {total}")
