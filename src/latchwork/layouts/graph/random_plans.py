"""A new plan for each seed, of a shape that the kit's rooms have the doors for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import Impossible, Setback
from latchwork.geometry import Point
from latchwork.kit import ORDINARY
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.planned_slots import MOST_PASSAGES, PlannedSlots
from latchwork.layouts.layout import Attempt, Demand
from latchwork.logic.plan import Plan
from latchwork.placement.area_rule import AreaRule
from latchwork.placement.level_rules import far_enough
from latchwork.placement.markers import LOOT
from latchwork.placement.slot import Slot
from latchwork.planning.directed_lattice import (
    LatticeSize,
    RoomLimits,
    directed_lattice,
    rooms_for_loops,
)
from latchwork.planning.lattice import Lattice
from latchwork.planning.planner import plan_lattice
from latchwork.planning.special_placement import placing_work
from latchwork.planning.stacked_lattice import on_floors, with_further_portals
from latchwork.planning.structure import Structure
from latchwork.planning.wishes import Wishes

_PLANS_OF_A_SHAPE = 4
_TRIES = 20
_PLANNING_WORK = 20
"""For each node."""


class RandomPlans:
    """Making one raises `Impossible` if no plan of the size asked for could be laid out."""

    def __init__(self, table: CandidateTable, demand: Demand) -> None:
        self._kit, self._demand, self._table = table.kit, demand, table
        self.slots = slots = PlannedSlots(table, demand)
        self.rooms, self.loops = slots.rooms, slots.loops
        self._structure = _in_passages(demand.structure, table.doors_in_a_passage)
        self._structure.check_lattice_doors()
        self._wishes = Wishes(demand.progression, self._structure, demand.has)
        self._areas = areas = AreaRule(table.kit, demand.structure.areas, demand.progression)
        if areas.in_order:
            areas.check_possible(self.rooms, self.rooms)
        self._limits = RoomLimits(areas.in_order, areas.may_lie_in, self._has_doors)
        slots.check_rooms()
        most, at_start = slots.most_doors(ORDINARY), slots.most_doors("start")
        wanted = demand.structure, slots.special.most, demand.progression
        grown = self.rooms - rooms_for_loops(self.rooms, *wanted)[0]
        self._portals, floors = table.settings.portals.kinds(), table.settings.floors or 1
        size = LatticeSize(self.rooms, self.loops, most, at_start, floors)
        size._replace(rooms=grown).check()
        self._wishes.progression.check_fit(
            self.rooms, slots.passages + floors - 1 + len(self._portals)
        )
        slots.check_doors()
        self._sizes = [size]
        for doors in range(min(most, MOST_PASSAGES) - 1, 1, -1):
            with suppress(Impossible):
                size._replace(rooms=grown, doors=doors, start_doors=1).check()
                self._sizes.append(size._replace(doors=doors, start_doors=1))

    def draw(self, number: int, attempt: Attempt) -> tuple[Plan, Sequence[Point]]:
        """A plan, and for each node a cell of a lattice in which no passages cross.

        Some of a seed's later plans branch less, in case the rooms with many doors are scarce.
        Raises `Setback` if a few tries give none. Their work is charged to the `attempt`.
        """
        size = self._sizes[number // _PLANS_OF_A_SHAPE % len(self._sizes)]
        chance = attempt.seeded.fork(f"plan/{number}")
        counts = self.slots.special.counts(attempt.seeded)
        work = (_PLANNING_WORK + len(self._portals)) * self.rooms
        if counts or self._structure.areas:
            work += placing_work(self._structure, counts, self.rooms)
        for _ in range(_TRIES - 1):
            attempt.budget -= work
            with suppress(Setback):
                return self._plan(size, counts, chance)
        return self._plan(size, counts, chance)

    def _plan(
        self, size: LatticeSize, counts: Mapping[str, int], chance: Chance
    ) -> tuple[Plan, Sequence[Point]]:
        progression, structure = self._demand.progression, self._structure
        lattice = directed_lattice(size, structure, counts, progression, self._limits, chance)
        if self._portals:
            least_depths = partial(self._least_depths, lattice)
            lattice = with_further_portals(lattice, self._portals, least_depths, chance)
        names_loot = LOOT in (
            *progression.locks,
            *progression.found_in.values(),
            *progression.never_in,
        )
        if names_loot:  # The planner must then know the loot rooms, and not choose them.
            dead_ends = chance.shuffled(self._dead_ends(lattice))
            loot = dict.fromkeys(dead_ends[: self._loot_count((len(dead_ends) + 1) // 2)], LOOT)
            lattice = structs.replace(lattice, roles={**lattice.roles, **loot})
        plan = plan_lattice(lattice, self._wishes, chance)
        if self._kit.of_role(LOOT) and not names_loot:
            plan = self._with_loot(plan, self._dead_ends(lattice))
        plan = _with_door_kinds(plan, structure)
        return (
            on_floors(plan, lattice) if size.floors > 1 or self._portals else (plan, lattice.cells)
        )

    def _least_depths(self, lattice: Lattice, of_goal: int) -> dict[int, int]:
        least = {n: self._structure.special[role].least_depth for n, role in lattice.roles.items()}
        asked = min(room.min_depth for room in self.slots.usable("goal"))
        return least | {lattice.goal: max(far_enough(of_goal), asked)}

    def _has_doors(self, role: str, doors: int) -> bool:
        return bool(self._table.candidates.rooms(Slot(role, exits=doors)))

    def _dead_ends(self, lattice: Lattice) -> list[int]:
        """Those that may have a loot room."""
        edges = (*lattice.edges, *lattice.spare_edges, *lattice.drops)
        passages = Counter(node for edge in edges for node in edge)
        taken = {lattice.start, lattice.goal, *lattice.roles}
        nodes = (node for node in range(self.rooms) if passages[node] == 1 and node not in taken)
        return [n for n in nodes if self._areas.may_lie_in(LOOT, (), lattice.areas.get(n))]

    def _loot_count(self, wanted: int) -> int:
        """As near to a number of loot rooms as their `min` and `max` allow."""
        if not self._kit.of_role(LOOT):
            return wanted
        rooms = self.slots.usable(LOOT)
        return min(max(wanted, sum(room.min for room in rooms)), sum(room.max for room in rooms))

    def _with_loot(self, plan: Plan, dead_ends: list[int]) -> Plan:
        """Loot rooms for the dead ends that hold an item."""
        nodes = list(plan.nodes)
        dead_ends.sort(key=lambda number: not nodes[number].gives)
        holding = sum(bool(nodes[number].gives) for number in dead_ends)
        for number in dead_ends[: self._loot_count(holding)]:
            nodes[number] = structs.replace(nodes[number], role=LOOT)
        return structs.replace(plan, nodes=nodes)


def _in_passages(structure: Structure, doors: int) -> Structure:
    """The same with each `depth` counted in passages, which have N doors each."""
    special = {
        role: structs.replace(rule, depth=(-(-rule.depth[0] // doors), rule.depth[1] // doors))
        for role, rule in structure.special.items()
        if rule.depth
    }
    return Structure(structure.areas, {**structure.special, **special})


def _with_door_kinds(plan: Plan, structure: Structure) -> Plan:
    kinds = {role: rule.door for role, rule in structure.special.items() if rule.door}
    if not kinds:
        return plan
    edges = []
    for edge in plan.edges:
        roles = (plan.node(name).role or "" for name in (edge.source, edge.target))
        kind = next((kinds[role] for role in roles if role in kinds), None)
        edges.append(structs.replace(edge, kind=kind))
    return structs.replace(plan, edges=edges)
