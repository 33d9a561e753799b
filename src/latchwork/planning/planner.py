"""The planner's second step, objectives on any graph; and both steps together as a plan."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import BadInput, Failure, Fault, OutOfBudget, Setback
from latchwork.graphs import distances, neighbours
from latchwork.kit import ORDINARY
from latchwork.logic.network import Arc
from latchwork.logic.plan import Plan
from latchwork.planning.alternatives import open_alternatives
from latchwork.planning.directions import Directions
from latchwork.planning.door_locks import DoorLocks
from latchwork.planning.edges import PlaceEdges
from latchwork.planning.item_placement import ItemPlacement
from latchwork.planning.lattice import Lattice, grow_lattice
from latchwork.planning.legs import Legs
from latchwork.planning.lock_order import draw_lock_order
from latchwork.planning.one_way import OneWayPassages
from latchwork.planning.pacing import Pacing
from latchwork.planning.place_graph import Objectives, PlaceGraph, RoomLabel, as_plan
from latchwork.planning.progression import Progression
from latchwork.planning.structure import Structure
from latchwork.planning.ties import tied_doors
from latchwork.planning.wishes import Wishes
from latchwork.planning.zoning import cut_zones

THINGS_IN_A_NODE = 3
ATTEMPTS = 200
_SMALL_PLAN = 15
_KEY_CHOICE = 0.9
"""The share of levels with two keys or more in which one locks a side area, to give a choice."""


def plan_objectives(
    graph: PlaceGraph,
    progression: Progression,
    has: Collection[str],
    chance: Chance,
    structure: Structure | None = None,
) -> Objectives:
    """Locks, items and switches for a graph, such that no play gets stuck, whatever it skips.

    Raises `Setback`, with the cause, if a few tries found no place for something.
    """
    return objectives_for(graph, Wishes(progression, structure or Structure(), has), chance)


def objectives_for(graph: PlaceGraph, wishes: Wishes, chance: Chance) -> Objectives:
    """The same, for a caller who plans many graphs with the same wishes."""
    # Good pacing takes space that a cramped level lacks, so the last try does without it.
    tries, codes = [*[True] * (3 if wishes.is_directed else 1), False], set()
    while True:
        try:
            return _objectives(graph, wishes, chance, paced=tries.pop(0))
        except Setback as setback:
            codes.add(setback.code)
            if setback.is_final or not tries:
                setback.is_final |= wishes.is_directed and len(codes) == 1
                raise


def _objectives(graph: PlaceGraph, wishes: Wishes, chance: Chance, *, paced: bool) -> Objectives:
    directions = Directions(graph, wishes)
    legs = _legs(directions, chance, paced=paced)
    pacing = Pacing(legs.edges)
    zones = cut_zones(legs, pacing, chance, paced=paced)
    placement = ItemPlacement(zones, pacing, chance)
    placement.place_all()
    doors = DoorLocks(placement, chance)
    doors.lock_ways_in()
    OneWayPassages(doors).add_all()
    doors.add_switch_doors()
    return Objectives(doors.locks, doors.walled, legs.stock.items, legs.stock.switches)


def _legs(directions: Directions, chance: Chance, *, paced: bool) -> Legs:
    """An order of locks, and the routes along it. Keys that do not fit get no zone."""
    alternatives = open_alternatives(directions, chance)
    keys = directions.progression.keys
    keys -= paced and keys > 1 and chance.happens(_KEY_CHOICE)
    locks = draw_lock_order(directions, alternatives, keys, chance)
    tied = tied_doors(directions) if paced else []
    legs = Legs(PlaceEdges(directions, locks, tied), chance)
    if surplus := legs.surplus_keys():
        locks = [lock for zone, lock in enumerate(locks) if zone not in surplus]
        legs = Legs(PlaceEdges(directions, locks, tied), chance)
    return legs


def check_depths(structure: Structure, rooms: Iterable[tuple[str, int]]) -> None:
    """Raise `Setback` if a new door has put a special room at a depth that it may not have."""
    for role, depth in rooms:
        if role in structure.special and not structure.special[role].suits_depth(depth):
            raise Setback(Failure("planning.loop_changes_depth", what=f"the {role!r} room"))


def plan_lattice(lattice: Lattice, wishes: Wishes, chance: Chance) -> Plan:
    """Objectives on a lattice, as a plan with the same nodes in the same order.

    It has every edge, and those `spare_edges` that `either` needs.
    """
    size, edges = len(lattice.cells), [*lattice.edges, *lattice.spare_edges]
    progression = wishes.progression
    progression.check_fit(size, len(edges))
    ends = {lattice.start: "start", lattice.goal: "goal"}
    roles = {**ends, **lattice.roles}
    graph = PlaceGraph(
        start=lattice.start,
        goal=lattice.goal,
        holds=[THINGS_IN_A_NODE] * size,
        doors=edges,
        spare=range(len(lattice.edges), len(edges)),
        arcs=[Arc(a, b) for a, b in lattice.drops],
        labels=[RoomLabel(n, roles.get(n, ORDINARY), lattice.areas.get(n)) for n in range(size)],
    )
    objectives = objectives_for(graph, wishes, chance)
    at_start = {name for place, name in objectives.items if place == lattice.start}
    at_start.difference_update(progression.found_in)
    # Another lattice is cheap, and a large one can nearly always do better.
    if size > _SMALL_PLAN and at_start.intersection(progression.either_items):
        raise Setback(Failure("planning.ways_part_at_start"))
    if lattice.spare_edges:
        opened = (edge for door, edge in enumerate(edges) if door not in objectives.walled)
        depths = distances(lattice.start, neighbours(size, [*opened, *lattice.drops]).__getitem__)
        rooms = ((role, depths[node]) for node, role in lattice.roles.items())
        check_depths(wishes.structure, rooms)
    names = {node: ends.get(node, f"room_{node}") for node in range(size)}
    plan = as_plan(graph, objectives, names, tuple(wishes.has))
    if not (lattice.roles or lattice.areas):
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
    wishes, causes = Wishes(progression, Structure(), has), Counter[str]()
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
            return lattice, plan_lattice(lattice, wishes, chance)
        except Setback as setback:
            causes[setback.cause] += 1
    commonest = causes.most_common()
    raise OutOfBudget(f"no plan in {ATTEMPTS} attempts: {commonest[0][0]}", commonest)
