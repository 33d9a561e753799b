"""Whether a written plan can become a sound level.

A level gives more freedom than a plan: in a room, the player can walk round an item or the goal.
"""

from msgspec import structs

from latchwork.errors import Failure, Impossible, OutOfBudget
from latchwork.layouts.graph.plan_floors import with_floors
from latchwork.layouts.graph.planarity import crossing_nodes
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.layouts.graph.written_demand import WrittenDemand, awaits_objectives
from latchwork.layouts.layout import Demand
from latchwork.logic.network import Arc, KeyCost, Network, Verdict
from latchwork.logic.plan_template import DrawnPlan
from latchwork.logic.prover import prove
from latchwork.logic.requirements import ALWAYS, NEVER, terms
from latchwork.phrases import listing

_STEPS_SHOWN = 12


def check_plan(undirected: UndirectedPlan) -> None:
    """Raise `Impossible`, naming the nodes, unless a level that follows the plan can be proven."""
    _check_switches(undirected)
    verdict = prove(_as_built(undirected, skipping=True))
    if verdict.softlock_free is False:
        raise Impossible(_why_unsound(undirected, verdict))
    if verdict.softlock_free is None or verdict.unreachable is None:
        raise OutOfBudget("plan: it could be neither proven sound nor shown to be unsound")
    unreachable, size = frozenset(verdict.unreachable), len(undirected.names)
    if nodes := [node for node in range(size) if node in unreachable]:
        raise Impossible(Failure("graph.node_not_reached", nodes=undirected.named(nodes)))
    for door, passage in enumerate(undirected.all_passages, size):
        if door in unreachable:
            raise Impossible(Failure("graph.door_not_opened", nodes=undirected.named(passage[:2])))
    _check_planar(undirected)


def checked_draw(drawn: DrawnPlan, demand: Demand) -> UndirectedPlan:
    """Raises as `check_plan` does. A plan that awaits its objectives is proven only with them."""
    floors = demand.floors if isinstance(demand, WrittenDemand) else None
    undirected = UndirectedPlan(with_floors(drawn.plan, floors))
    if not awaits_objectives(drawn.plan, demand):
        check_plan(undirected)
    else:
        undirected.check_joined()
        _check_planar(undirected)
    return undirected


def _check_planar(undirected: UndirectedPlan) -> None:
    if nodes := crossing_nodes(undirected.pairs):
        raise Impossible(Failure("graph.not_planar", nodes=undirected.named(nodes)))


def _check_switches(undirected: UndirectedPlan) -> None:
    plan = undirected.plan
    idle = set(plan.switches) - {node.toggles for node in plan.nodes}
    for edge in plan.edges if idle else ():
        if names := [repr(term.name) for term in terms(edge.requirement) if term.name in idle]:
            facts = {"source": edge.source, "target": edge.target, "switches": listing(names)}
            raise Impossible(Failure("graph.idle_switch", (), **facts))


def _why_unsound(undirected: UndirectedPlan, as_built: Verdict) -> Failure:
    written = prove(undirected.plan.network)
    if written.finishable is False:
        return Failure("graph.goal_not_reached", goal=undirected.plan.goal)
    if written.softlock_free is False:
        return Failure("graph.softlock", play=_play(undirected, written))
    thorough = prove(_as_built(undirected, skipping=False))
    if thorough.softlock_free is False:
        return Failure("graph.softlock_past_goal", play=_play(undirected, thorough))
    visited = {undirected.start, *(step.to for step in as_built.trap or ())}
    skipped = (
        f"{item!r} in {undirected.names[node]!r}"
        for place, (node, item) in _pickups(undirected).items()
        if node in visited and place not in visited
    )
    items = listing(dict.fromkeys(skipped)) or "one"
    return Failure("graph.softlock_by_skipping", items=items, play=_play(undirected, as_built))


def _play(undirected: UndirectedPlan, verdict: Verdict) -> Failure | str:
    if not verdict.trap:
        return ""
    names = [undirected.plan.start]
    for step in verdict.trap:
        if step.to < len(undirected.names) and undirected.names[step.to] != names[-1]:
            names.append(undirected.names[step.to])
    if len(names) > _STEPS_SHOWN:
        names[1 : 2 - _STEPS_SHOWN] = ["…"]
    return Failure("graph.play", last=names[-1], route=" → ".join(names))


def _pickups(undirected: UndirectedPlan) -> dict[int, tuple[int, str]]:
    """The node and the name of each item, by its place in the network of `_as_built`."""
    given = ((n, item) for n, node in enumerate(undirected.plan.nodes) for item in node.gives)
    return dict(enumerate(given, len(undirected.names) + len(undirected.all_passages)))


def _as_built(undirected: UndirectedPlan, *, skipping: bool) -> Network:
    """Places for the nodes, then for the doors, the items if `skipping`, and the goal's tile."""
    joins, arcs, size = list[tuple[int, int]](), list[Arc](), len(undirected.names)
    for door, (a, b, forward, back, spends) in enumerate(undirected.all_passages, size):
        key_cost = KeyCost(str(door), spends) if spends else None
        for node, needs in ((a, forward), (b, back)):
            if needs is ALWAYS and not key_cost:
                joins.append((node, door))
                continue
            arcs.append(Arc(door, node))
            if needs is not NEVER:
                arcs.append(Arc(node, door, needs, key_cost))
    size += len(undirected.all_passages)
    network = undirected.plan.network
    if skipping:
        pickups = _pickups(undirected)
        joins += ((node, place) for place, (node, _) in pickups.items())
        gives = {place: (item,) for place, (_, item) in pickups.items()}
        network = structs.replace(network, gives=gives)
        size += len(pickups)
    arcs.append(Arc(undirected.goal, size))
    return structs.replace(network, size=size + 1, goal=size, joins=joins, arcs=arcs)
