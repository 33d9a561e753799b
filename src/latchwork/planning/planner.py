"""The planner's second step, objectives on any graph; and both steps together as a plan."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import BadInput, Fault, OutOfBudget, Setback
from latchwork.logic.plan import Plan
from latchwork.planning.door_locks import DoorLocks
from latchwork.planning.item_placement import ItemPlacement
from latchwork.planning.lattice import Lattice, grow_lattice
from latchwork.planning.place_graph import Objectives, PlaceGraph, as_plan
from latchwork.planning.progression import Progression
from latchwork.planning.structure import Structure
from latchwork.planning.zoning import cut_zones

THINGS_IN_A_NODE = 3
ATTEMPTS = 200


def plan_objectives(
    graph: PlaceGraph, progression: Progression, has: Collection[str], chance: Chance
) -> Objectives:
    """Locks, items and switches for a graph, such that no play gets stuck, whatever it skips.

    Raises `Setback`, with the cause, if this try found no place for something.
    """
    progression = progression.beyond(has)
    zones = cut_zones(graph, progression, has, chance)
    placement = ItemPlacement(zones, chance)
    placement.place_openers(progression.backtracking)
    placement.place_extras(progression, has)
    doors = DoorLocks(zones, placement, progression, chance)
    doors.lock_all()
    return Objectives(doors.locks, doors.walled, placement.items, placement.switches)


def plan_lattice(
    lattice: Lattice,
    progression: Progression,
    has: Sequence[str],
    chance: Chance,
    structure: Structure,
) -> Plan:
    """Objectives on a lattice, as a plan with the same nodes in the same order, and every edge."""
    size = len(lattice.cells)
    progression.beyond(has).check_fit(size, len(lattice.edges))
    holds = [THINGS_IN_A_NODE] * size
    graph = PlaceGraph(start=lattice.start, goal=lattice.goal, holds=holds, doors=lattice.edges)
    objectives = plan_objectives(graph, progression, has, chance)
    names = {node: f"room_{node}" for node in range(size)}
    names[graph.start], names[graph.goal] = "start", "goal"
    plan = as_plan(graph, objectives, names, has)
    if not (structure.areas or structure.special):
        return plan
    nodes = [
        structs.replace(node, role=lattice.roles.get(number), area=lattice.areas.get(number))
        for number, node in enumerate(plan.nodes)
    ]
    return structs.replace(plan, nodes=nodes)


def make_plan(
    rooms: int,
    loops: int,
    progression: Progression,
    has: Sequence[str],
    chance: Chance,
    *,
    doors: int = 4,
    start_doors: int | None = None,
) -> tuple[Lattice, Plan]:
    """A plan of `rooms` nodes and `loops` cycles, and the lattice that it was grown on.

    >>> _, plan = make_plan(12, 1, Progression(abilities=("bow",)), (), Chance("example"))
    >>> len(plan.nodes), [node.gives for node in plan.nodes if node.gives]
    (12, [('bow',)])
    """
    if faults := [Fault(cause, key=key) for key, cause in progression.faults(has)]:
        raise BadInput(*faults)
    if progression.by_terrain:
        cause = "a plan that is made before its rooms has no terrain; this is for [grid] and [grow]"
        raise BadInput(Fault(cause, key="progression.by_terrain"))
    causes = Counter[str]()
    for _ in range(ATTEMPTS):
        try:
            lattice = grow_lattice(
                rooms,
                loops,
                chance,
                doors=doors,
                start_doors=start_doors,
                linearity=progression.linearity,
            )
            return lattice, plan_lattice(lattice, progression, has, chance, Structure())
        except Setback as setback:
            causes[setback.cause] += 1
    commonest = causes.most_common()
    raise OutOfBudget(f"no plan in {ATTEMPTS} attempts: {commonest[0][0]}", commonest)
