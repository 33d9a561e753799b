"""The one prover, for plans, generated levels and hand-made maps.

Deciding softlocks is as hard as satisfiability, so the cheap cases come first:

1. Places that lead freely to each other are merged, and items that nothing needs are dropped.
   That alone proves a level with no locks and no one-way passages.
2. If the player can always get back to the start, plays differ only in the key doors that they
   have paid for. One walk for each set of doors proves most generated levels (`reversible`).
3. For each region and switch setting (a vertex), `must_have` finds what every player there holds.
4. A stuck player ends up circling in a closed part of the map. A vertex from which those items
   lead to the goal lies in no such part. This settles most safe games (`safety`).
5. For each vertex that is left, an exact search splits cases on the items that a player may have
   skipped, until it has a losing play or has ruled one out (`traps`).
6. If that is hard, a small game has its states listed, and a large one is played at random, which
   may find a trap (`states`).
"""

from collections import defaultdict
from collections.abc import Collection, Container, Sequence
from functools import partial

from msgspec import structs

from latchwork.graphs import DisjointSets
from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.expert import expert_then_plain, on_own_places
from latchwork.logic.must_have import MustHave
from latchwork.logic.network import Network, Step, Verdict, both_ways, named_by, regions
from latchwork.logic.plays import losing_play, winning_play
from latchwork.logic.reversible import reach_if_reversible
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
    if _walks_to_goal(network):
        return SOUND
    if verdict := _single_region_verdict(network):
        return verdict
    if (reach := reach_if_reversible(network, budget)) and reach.always_wins:
        return Verdict(True, True, _outside(network.regions.of, reach.regions))
    work = Budget(budget)
    try:
        graph, must_have = prepare(network, work)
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


def can_reach(network: Network, places: Collection[int], without: Collection[str] = ()) -> bool:
    """Whether some real play gets to one of the places, and uses none of some items.

    This is half the work of a proof. Raises `BudgetSpent`.
    """
    targets = {network.regions.of[place] for place in places}
    if reach := reach_if_reversible(network, BUDGET, without, until=targets):
        return not targets.isdisjoint(reach.regions)
    budget = Budget(BUDGET)
    graph, must_have = prepare(without_items(network, without), budget)
    regions = {graph.regions.of[place] for place in places}
    wanted = {
        vertex
        for vertex, (region, _) in enumerate(graph.vertices)
        if region in regions and must_have.at[vertex] >= 0
    }
    nodes = PlaySearch(graph, must_have, budget).nodes(wanted)
    return any(wanted.intersection([*node.newly_merged, *node.reach]) for node in nodes)


def without_items(network: Network, items: Collection[str]) -> Network:
    """The network in which these items are of no use. A blank name keeps each one's spot."""
    gives = {
        place: ["" if name in items else name for name in names]
        for place, names in network.gives.items()
    }
    has = [name for name in network.has if name not in items]
    return structs.replace(network, gives=gives, has=has)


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
    separate, joined = _unmergeable(network), DisjointSets(network.size)
    arcs = [*network.arcs, *both_ways(joined.join_all(network.joins, separate))]
    graph = StateGraph(network, regions(joined, arcs, separate), budget)
    return graph, MustHave(graph, budget)


def _unmergeable(network: Network) -> Container[int]:
    """The places that change the game when entered, and so must not merge with others."""
    if not (network.gives and network.arcs):
        return (network.goal,)
    names = named_by(network.arcs)
    pickups = {place for place, items in network.gives.items() if not names.isdisjoint(items)}
    return pickups - {network.start} | {network.goal}


def _walks_to_goal(network: Network) -> bool:
    """Whether the goal is a free step from all the other places, which are joined."""
    (joined, to_goal), goal = network.joined, network.goal
    if joined.count != 2 or network.start == goal:
        return False
    for a, b in to_goal:
        if a != b:
            return True
    return any(arc.target == goal != arc.source and arc.is_free for arc in network.arcs)


def _single_region_verdict(network: Network) -> Verdict | None:
    """The verdict if the player can leave the first region only by winning; else None."""
    region_of, leaving = network.regions
    first, goal = region_of[network.start], network.goal
    arcs = leaving.get(first, ())
    if arcs and first != goal and all(arc.target == goal and arc.is_free for arc in arcs):
        return Verdict(True, True, _outside(region_of, (first, goal)))
    return None


def _outside(region_of: Sequence[int], reach: Collection[int]) -> tuple[int, ...]:
    """The places of all other regions."""
    lost = set(region_of).difference(reach)
    return tuple(place for place, region in enumerate(region_of) if region in lost) if lost else ()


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
    return graph.network.goal in reached, _outside(graph.regions.of, reached)
