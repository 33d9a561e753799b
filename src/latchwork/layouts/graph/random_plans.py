"""A new plan for each seed, of a shape that the kit's rooms have the doors for."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import Impossible
from latchwork.geometry import Point
from latchwork.kit import ORDINARY
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.planned_slots import MOST_PASSAGES, PlannedSlots
from latchwork.layouts.layout import Demand
from latchwork.logic.plan import Plan
from latchwork.placement.markers import LOOT
from latchwork.planning.lattice import check_lattice
from latchwork.planning.planner import make_plan

_PLANS_OF_A_SHAPE = 4


class RandomPlans:
    """Making one raises `Impossible` if no plan of the size asked for could be laid out."""

    def __init__(self, table: CandidateTable, demand: Demand) -> None:
        self._kit, self._demand = table.kit, demand
        self.slots = slots = PlannedSlots(table, demand)
        self.rooms, self.loops = slots.rooms, slots.loops
        slots.check_rooms()
        most, at_start = slots.most_doors(ORDINARY), slots.most_doors("start")
        check_lattice(self.rooms, self.loops, most, at_start)
        demand.progression.beyond(demand.has).check_fit(self.rooms, slots.passages)
        slots.check_doors()
        self._shapes = [(most, at_start)]
        """The most doors of any node, and of the start."""
        for doors in range(min(most, MOST_PASSAGES) - 1, 1, -1):
            with suppress(Impossible):
                check_lattice(self.rooms, self.loops, doors, 1)
                self._shapes.append((doors, 1))

    def draw(self, chance: Chance, number: int = 0) -> tuple[Plan, Sequence[Point]]:
        """A plan, and for each node a cell of a lattice in which no passages cross.

        Some of a seed's later plans branch less, in case the rooms with many doors are scarce.
        """
        doors, start_doors = self._shapes[number // _PLANS_OF_A_SHAPE % len(self._shapes)]
        lattice, plan = make_plan(
            self.rooms,
            self.loops,
            self._demand.progression,
            self._demand.has,
            chance,
            doors=doors,
            start_doors=start_doors,
        )
        if self._kit.of_role(LOOT):
            passages = Counter(node for edge in lattice.edges for node in edge)
            others = (n for n in range(self.rooms) if n not in (lattice.start, lattice.goal))
            plan = self._with_loot(plan, [node for node in others if passages[node] == 1])
        return plan, lattice.cells

    def _with_loot(self, plan: Plan, dead_ends: list[int]) -> Plan:
        """Loot rooms for the dead ends that hold an item, as far as `min` and `max` allow."""
        rooms, nodes = self.slots.usable(LOOT), list(plan.nodes)
        dead_ends.sort(key=lambda number: not nodes[number].gives)
        holding = sum(bool(nodes[number].gives) for number in dead_ends)
        least, most = sum(room.min for room in rooms), sum(room.max for room in rooms)
        for number in dead_ends[: min(max(holding, least), most)]:
            nodes[number] = structs.replace(nodes[number], role=LOOT)
        return structs.replace(plan, nodes=nodes)
