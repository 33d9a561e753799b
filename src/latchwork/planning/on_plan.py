"""`[progression]` and `[[area]]`, put on a written plan."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.kit import ORDINARY
from latchwork.logic.network import Arc
from latchwork.logic.plan import Edge, Plan
from latchwork.logic.requirements import ALWAYS, NEVER, Has, all_of
from latchwork.planning.place_graph import DoorLock, Objectives, PlaceGraph, RoomLabel
from latchwork.planning.planner import THINGS_IN_A_NODE, objectives_for
from latchwork.planning.wishes import Wishes

Passages = dict[tuple[int, int], list[Edge]]
"""The edges between each two nodes. At least one leads from the first node to the second."""


def with_objectives(plan: Plan, wishes: Wishes, chance: Chance) -> Plan:
    """The plan with more locks, items and switches. All that it says itself is kept.

    Raises `Setback` if this try found no place for something. The planner takes the plan's own
    items to be found in time, so the result must still be proven.
    """
    passages = _passages(plan)
    graph = _place_graph(plan, passages)
    objectives = objectives_for(graph, wishes, chance)
    edges = [
        edge
        for door, (pair, own) in enumerate(passages.items())
        for edge in _locked(own, plan.nodes[pair[0]].id, objectives.locks.get(door), door)
    ]
    spent = (edge.spends for edge in edges if edge.spends)
    switches = (name for _, name in objectives.switches)
    return structs.replace(
        _with_things(plan, objectives),
        edges=edges,
        consumable=list(dict.fromkeys([*plan.consumable, *spent])),
        switches=list(dict.fromkeys([*plan.switches, *switches])),
    )


def _passages(plan: Plan) -> Passages:
    passages: Passages = defaultdict(list)
    for edge in plan.edges:
        a, b = plan.numbers[edge.source], plan.numbers[edge.target]
        passages[(b, a) if (b, a) in passages else (a, b)].append(edge)
    return passages


def _is_free(edges: Sequence[Edge]) -> bool:
    both_ways = len({edge.source for edge in edges}) == 2
    return both_ways and all(edge.requirement is ALWAYS and not edge.spends for edge in edges)


def _place_graph(plan: Plan, passages: Passages) -> PlaceGraph:
    """Passage `n` is door `n`. One that is not free leads to a place of its own, and on by arcs."""
    numbers, nodes = plan.numbers, plan.nodes
    # The goal is a place inside its node, since a player can walk round it.
    rooms, goal = [*range(len(nodes)), numbers[plan.goal]], len(nodes)
    doors, arcs = [], [Arc(numbers[plan.goal], goal)]
    for (a, b), edges in passages.items():
        if _is_free(edges):
            doors.append((a, b))
            continue
        middle = len(rooms)
        rooms.append(b)
        doors.append((a, middle))
        for edge in edges:
            needs = all_of(edge.requirement, Has(edge.spends) if edge.spends else ALWAYS)
            ends = (middle, b) if numbers[edge.source] == a else (b, middle)
            arcs.append(Arc(*ends, needs))
    holds = [max(THINGS_IN_A_NODE - len(node.gives), 0) for node in nodes]
    holds[numbers[plan.goal]] = 0
    roles = {numbers[plan.start]: "start", numbers[plan.goal]: "goal"}
    return PlaceGraph(
        start=numbers[plan.start],
        goal=goal,
        holds=[*holds, THINGS_IN_A_NODE, *[0] * (len(rooms) - goal - 1)],
        doors=doors,
        arcs=arcs,
        gives={
            place: [*node.gives, *filter(None, [node.toggles])]
            for place, node in enumerate(nodes)
            if node.gives or node.toggles
        },
        labels=[
            RoomLabel(n, nodes[n].role or roles.get(n, ORDINARY), nodes[n].area) for n in rooms
        ],
        is_written=True,
    )


def _locked(edges: list[Edge], first: str, lock: DoorLock | None, door: int) -> Iterator[Edge]:
    """A passage's edges with a lock added, whose `forward` is from the node `first`."""
    if lock is None:
        yield from edges
        return
    for edge in edges:
        added = lock.forward if edge.source == first else lock.back
        if (added is NEVER and not _is_free(edges)) or (lock.spends and edge.spends):
            raise Setback(Failure("planning.edge_is_taken", a=edge.source, b=edge.target))
        if added is not NEVER:
            needs = edge.needs if added is ALWAYS else str(all_of(edge.requirement, added))
            paid = {"spends": lock.spends, "door": f"planned_{door}"} if lock.spends else {}
            yield structs.replace(edge, needs=needs, **paid)


def _with_things(plan: Plan, objectives: Objectives) -> Plan:
    nodes = list(plan.nodes)
    for place, item in objectives.items:
        place = place if place < len(nodes) else plan.numbers[plan.goal]
        nodes[place] = structs.replace(nodes[place], gives=(*nodes[place].gives, item))
    for place, switch in objectives.switches:
        if nodes[place].toggles:
            raise Setback(Failure("planning.node_has_switch", node=nodes[place].id, name=switch))
        nodes[place] = structs.replace(nodes[place], toggles=switch)
    switches = dict.fromkeys([*plan.switches, *(name for _, name in objectives.switches)])
    return structs.replace(plan, nodes=nodes, switches=list(switches))
