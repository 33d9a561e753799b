"""The one prover, for plans, generated levels and hand-made maps. docs/proof.md has the method."""

from collections import defaultdict
from collections.abc import Collection, Container
from functools import partial

from msgspec import structs

from latchwork.graphs import DisjointSets
from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.expert import expert_then_plain, on_own_places
from latchwork.logic.must_have import MustHave
from latchwork.logic.network import Network, Step, Verdict, named_by
from latchwork.logic.plays import losing_play, winning_play
from latchwork.logic.regions import Regions, both_ways, regions
from latchwork.logic.requirements import ALWAYS
from latchwork.logic.search import PlaySearch
from latchwork.logic.state_graph import StateGraph
from latchwork.logic.traps import find_trap

BUDGET = 20_000_000
SOUND = Verdict(True, True, ())
UNDECIDED = Verdict(None, None, None)


def prove(network: Network, budget: int = BUDGET) -> Verdict:
    """Whether some play wins, whether any play gets stuck, and which places no play reaches.

    The answers are exact, or None where the budget ran out. The search for what can be reached and
    the search for traps each get the whole budget. If no play wins, the trap has no steps.
    An expert can find more traps, but wins nothing and reaches nothing for the plain player.
    """
    plain = _verdict(network, budget)
    if not (network.expert and plain.softlock_free):
        return plain
    both = _verdict(expert_then_plain(network), budget)
    if both.softlock_free is not False:
        return structs.replace(plain, softlock_free=both.softlock_free)
    return Verdict(
        True, False, plain.unreachable, lambda: on_own_places(network, both.trap or ()), True
    )


def _verdict(network: Network, budget: int) -> Verdict:
    separate = _unmergeable(network)
    joined = DisjointSets(network.size)
    unmerged = joined.join_all(network.joins, separate)
    if joined.count == 2 and _walks_to_goal(network, unmerged):
        return SOUND
    merged = regions(joined, [*network.arcs, *both_ways(unmerged)], separate)
    if verdict := _single_region_verdict(network, merged):
        return verdict
    work = Budget(budget)
    try:
        graph = StateGraph(network, merged, work)
        must_have = MustHave(graph, work)
    except BudgetSpent:
        return UNDECIDED
    finishable, unreachable = _reachability(graph, must_have, work)
    if finishable is False:
        return Verdict(False, False, unreachable, build_trap=list)
    try:
        trap = find_trap(graph, must_have, Budget(budget))
    except BudgetSpent:
        return Verdict(finishable, None, unreachable)
    if trap is None:
        return Verdict(True, True, unreachable)
    play = partial(losing_play, graph, must_have, trap, Budget(budget // 4))
    return Verdict(finishable, False, unreachable, play)


def walkthrough(network: Network, budget: int = BUDGET) -> list[Step] | None:
    """A winning play with no needless detour, if one is found within the budget."""
    work = Budget(budget)
    try:
        graph, must_have = prepare(network, work)
        cannot_win = must_have.at[graph.goal] < 0
        node = None if cannot_win else PlaySearch(graph, must_have, work).find(graph.goal)
    except BudgetSpent:
        return None
    return winning_play(graph, node, Budget(budget // 4)) if node else None


def skippable(network: Network) -> Network:
    """The network in which the player may walk around every item.

    Items move to a new place beside their own, numbered from `network.size` up.
    """
    moved = dict(enumerate(network.gives, network.size))
    return structs.replace(
        network,
        size=network.size + len(moved),
        joins=[*network.joins, *((p, beside) for beside, p in moved.items() if p != network.goal)],
        gives={beside: network.gives[place] for beside, place in moved.items()},
        spots={
            beside: network.spots[place]
            for beside, place in moved.items()
            if place in network.spots
        },
    )


def prepare(network: Network, budget: Budget) -> tuple[StateGraph, MustHave]:
    """A network's state graph, and the certain facts on it."""
    separate = _unmergeable(network)
    joined = DisjointSets(network.size)
    unmerged = joined.join_all(network.joins, separate)
    graph = StateGraph(
        network, regions(joined, [*network.arcs, *both_ways(unmerged)], separate), budget
    )
    return graph, MustHave(graph, budget)


def _unmergeable(network: Network) -> Container[int]:
    """The places that change the game when entered, and so must not merge with others."""
    if not (network.gives and network.arcs):
        return (network.goal,)
    names = named_by(network.arcs)
    pickups = {place for place, items in network.gives.items() if not names.isdisjoint(items)}
    return pickups - {network.start} | {network.goal}


def _walks_to_goal(network: Network, unmerged: list[tuple[int, int]]) -> bool:
    """Whether the goal is a free step from all the other places, which are one region."""
    goal = network.goal
    for a, b in unmerged:
        if a != b and goal in (a, b):
            return network.start != goal
    for arc in network.arcs:
        if arc.target == goal != arc.source and arc.needs is ALWAYS and not arc.key_cost:
            return network.start != goal
    return False


def _single_region_verdict(network: Network, merged: Regions) -> Verdict | None:
    """The verdict if the player can leave the first region only by winning; else None."""
    first, last = merged.of[network.start], merged.of[network.goal]
    arcs = merged.leaving.get(first, ())
    if not arcs or first == last:
        return None
    for arc in arcs:
        if arc.needs is not ALWAYS or arc.key_cost or merged.of[arc.target] != last:
            return None
    unreachable = [
        place for place, region in enumerate(merged.of) if region != first and region != last
    ]
    return Verdict(True, True, unreachable)


def _reachability(
    graph: StateGraph, must_have: MustHave, budget: Budget
) -> tuple[bool | None, Collection[int] | None]:
    """Whether the goal can be reached, and the places that cannot."""
    unseen = defaultdict(list)
    for vertex, (region, _) in enumerate(graph.vertices):
        if must_have.at[vertex] >= 0:
            unseen[region].append(vertex)
    wanted = {vertex for vertices in unseen.values() for vertex in vertices}
    reached = set()
    try:
        for node in PlaySearch(graph, must_have, budget).nodes(wanted):
            for vertex in wanted.intersection([*node.newly_merged, *node.reach]):
                region, _ = graph.vertices[vertex]
                reached.add(region)
                wanted.difference_update(unseen[region])
    except BudgetSpent:
        finishable = None if graph.goal in wanted else graph.network.goal in reached
        return finishable, None
    regions_of = graph.regions.of
    if reached.issuperset(regions_of):
        return True, ()
    unreachable = tuple(place for place, region in enumerate(regions_of) if region not in reached)
    return graph.network.goal in reached, unreachable
