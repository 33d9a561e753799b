"""Whether a written plan makes a sound level, which gives the player more freedom than a plan.

In a room, an item can be walked round, and so can the goal.
"""

from collections.abc import Iterator

from msgspec import structs

from latchwork.errors import Impossible, OutOfBudget
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.logic.network import Arc, KeyCost, Network, Verdict
from latchwork.logic.prover import prove
from latchwork.logic.requirements import ALWAYS, NEVER, terms
from latchwork.phrases import listing

_STEPS_TOLD = 12


def check_soundness(undirected: UndirectedPlan) -> None:
    """Raise `Impossible`, naming the nodes, unless a level that follows the plan can be proven."""
    _check_switches(undirected)
    network = _as_built(undirected, skipping=True)
    verdict = prove(network)
    if verdict.softlock_free is False:
        raise Impossible(f"plan: {_unsoundness(undirected, verdict)}")
    if verdict.softlock_free is None or verdict.unreachable is None:
        raise OutOfBudget("plan: it could be neither proven sound nor shown to be unsound")
    lost = frozenset(verdict.unreachable)
    if nodes := [node for node in range(len(undirected.names)) if node in lost]:
        raise Impossible(f"plan: no play reaches {undirected.named(nodes)}, and every room must be")
    for door, passage in enumerate(undirected.passages, len(undirected.names)):
        if door in lost:
            raise Impossible(
                f"plan: no play opens the door between {undirected.named(passage[:2])}"
            )


def _check_switches(undirected: UndirectedPlan) -> None:
    plan = undirected.plan
    idle = set(plan.switches) - {node.toggles for node in plan.nodes}
    for edge in plan.edges if idle else ():
        if names := [repr(term.name) for term in terms(edge.requirement) if term.name in idle]:
            raise Impossible(
                f"plan: the way from {edge.source!r} to {edge.target!r} depends on the switch "
                f"{listing(names)}, which no node toggles"
            )


def _unsoundness(undirected: UndirectedPlan, as_built: Verdict) -> str:
    written = prove(undirected.plan.network)
    if written.finishable is False:
        return f"no play reaches the goal, {undirected.plan.goal!r}"
    if written.softlock_free is False:
        return f"the player can get stuck{_play(undirected, written)}"
    thorough = prove(_as_built(undirected, skipping=False))
    if thorough.softlock_free is False:
        return f"a player who walks past the goal can get stuck{_play(undirected, thorough)}"
    pickups = dict(
        enumerate(_pickups(undirected), len(undirected.names) + len(undirected.passages))
    )
    visited = {undirected.start, *(step.to for step in as_built.trap or ())}
    skipped = (
        f"{item!r} in {undirected.names[node]!r}"
        for nook, (node, item) in pickups.items()
        if node in visited and nook not in visited
    )
    return (
        f"it is safe only if no pickup is skipped, and in a room any can be: a player who leaves "
        f"{listing(dict.fromkeys(skipped)) or 'one'} can get stuck{_play(undirected, as_built)}"
    )


def _play(undirected: UndirectedPlan, verdict: Verdict) -> str:
    names = [undirected.plan.start]
    for step in verdict.trap or ():
        if step.to < len(undirected.names) and undirected.names[step.to] != names[-1]:
            names.append(undirected.names[step.to])
    if len(names) > _STEPS_TOLD:
        names[1 : 2 - _STEPS_TOLD] = ["…"]
    return f" in {names[-1]!r}, after {' → '.join(names)}" if verdict.trap else ""


def _pickups(undirected: UndirectedPlan) -> Iterator[tuple[int, str]]:
    return ((n, item) for n, node in enumerate(undirected.plan.nodes) for item in node.gives)


def _as_built(undirected: UndirectedPlan, *, skipping: bool) -> Network:
    """Places for the nodes, then for the doors, the items if `skipping`, and the goal's tile."""
    joins, arcs, size = list[tuple[int, int]](), list[Arc](), len(undirected.names)
    for door, (a, b, forward, back, spends) in enumerate(undirected.passages, size):
        key_cost = KeyCost(str(door), spends) if spends else None
        for node, needs in ((a, forward), (b, back)):
            if needs is ALWAYS and not key_cost:
                joins.append((node, door))
            else:
                arcs += [Arc(door, node)] + [Arc(node, door, needs, key_cost)] * (
                    needs is not NEVER
                )
    size += len(undirected.passages)
    network = undirected.plan.network
    if skipping:
        nooks = dict(enumerate(_pickups(undirected), size))
        joins += ((node, nook) for nook, (node, _) in nooks.items())
        network = structs.replace(network, gives={n: (item,) for n, (_, item) in nooks.items()})
        size += len(nooks)
    arcs.append(Arc(undirected.goal, size))
    return structs.replace(network, size=size + 1, goal=size, joins=joins, arcs=arcs)
