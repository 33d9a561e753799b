"""Whether a written plan makes a sound level, which gives the player more freedom than a plan.

In a room, an item can be walked round, and so can the goal.
"""

from collections.abc import Iterator

from msgspec import structs

from latchwork.errors import Impossible, OutOfBudget
from latchwork.layouts.graph.blueprint import Blueprint
from latchwork.logic.network import Arc, Network, Toll, Verdict
from latchwork.logic.prover import prove
from latchwork.logic.requirements import ALWAYS, NEVER, terms
from latchwork.phrases import listing

_STEPS_TOLD = 12


def check_soundness(blueprint: Blueprint) -> None:
    """Raise `Impossible`, naming the nodes, unless a level that follows the plan can be proven."""
    _check_switches(blueprint)
    network = _as_built(blueprint, skipping=True)
    verdict = prove(network)
    if verdict.softlock_free is False:
        raise Impossible(f"plan: {_unsoundness(blueprint, verdict)}")
    if verdict.softlock_free is None or verdict.unreachable is None:
        raise OutOfBudget("plan: it could be neither proven sound nor shown to be unsound")
    lost = frozenset(verdict.unreachable)
    if nodes := [node for node in range(len(blueprint.names)) if node in lost]:
        raise Impossible(f"plan: no play reaches {blueprint.named(nodes)}, and every room must be")
    for door, passage in enumerate(blueprint.passages, len(blueprint.names)):
        if door in lost:
            raise Impossible(f"plan: no play opens the door between {blueprint.named(passage[:2])}")


def _check_switches(blueprint: Blueprint) -> None:
    plan = blueprint.plan
    idle = set(plan.switches) - {node.toggles for node in plan.nodes}
    for edge in plan.edges if idle else ():
        if names := [repr(term.name) for term in terms(edge.requirement) if term.name in idle]:
            raise Impossible(
                f"plan: the way from {edge.source!r} to {edge.target!r} depends on the switch "
                f"{listing(names)}, which no node toggles"
            )


def _unsoundness(blueprint: Blueprint, as_built: Verdict) -> str:
    written = prove(blueprint.plan.network)
    if written.finishable is False:
        return f"no play reaches the goal, {blueprint.plan.goal!r}"
    if written.softlock_free is False:
        return f"the player can get stuck{_play(blueprint, written)}"
    thorough = prove(_as_built(blueprint, skipping=False))
    if thorough.softlock_free is False:
        return f"a player who walks past the goal can get stuck{_play(blueprint, thorough)}"
    pickups = dict(enumerate(_pickups(blueprint), len(blueprint.names) + len(blueprint.passages)))
    visited = {blueprint.start, *(step.to for step in as_built.trap or ())}
    skipped = (
        f"{item!r} in {blueprint.names[node]!r}"
        for nook, (node, item) in pickups.items()
        if node in visited and nook not in visited
    )
    return (
        f"it is safe only if no pickup is skipped, and in a room any can be: a player who leaves "
        f"{listing(dict.fromkeys(skipped)) or 'one'} can get stuck{_play(blueprint, as_built)}"
    )


def _play(blueprint: Blueprint, verdict: Verdict) -> str:
    names = [blueprint.plan.start]
    for step in verdict.trap or ():
        if step.to < len(blueprint.names) and blueprint.names[step.to] != names[-1]:
            names.append(blueprint.names[step.to])
    if len(names) > _STEPS_TOLD:
        names[1 : 2 - _STEPS_TOLD] = ["…"]
    return f" in {names[-1]!r}, after {' → '.join(names)}" if verdict.trap else ""


def _pickups(blueprint: Blueprint) -> Iterator[tuple[int, str]]:
    return ((n, item) for n, node in enumerate(blueprint.plan.nodes) for item in node.gives)


def _as_built(blueprint: Blueprint, *, skipping: bool) -> Network:
    """Places for the nodes, then for the doors, the items if `skipping`, and the goal's tile."""
    joins, arcs, size = list[tuple[int, int]](), list[Arc](), len(blueprint.names)
    for door, (a, b, forward, back, spends) in enumerate(blueprint.passages, size):
        toll = Toll(str(door), spends) if spends else None
        for node, needs in ((a, forward), (b, back)):
            if needs is ALWAYS and not toll:
                joins.append((node, door))
            else:
                arcs += [Arc(door, node)] + [Arc(node, door, needs, toll)] * (needs is not NEVER)
    size += len(blueprint.passages)
    network = blueprint.plan.network
    if skipping:
        nooks = dict(enumerate(_pickups(blueprint), size))
        joins += ((node, nook) for nook, (node, _) in nooks.items())
        network = structs.replace(network, gives={n: (item,) for n, (_, item) in nooks.items()})
        size += len(nooks)
    arcs.append(Arc(blueprint.goal, size))
    return structs.replace(network, size=size + 1, goal=size, joins=joins, arcs=arcs)
