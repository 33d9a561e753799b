"""The one prover, for plans, generated levels and hand-made maps. docs/proof.md has the method."""

from collections import defaultdict
from collections.abc import Collection, Container
from functools import partial

from msgspec import structs

from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.must_have import MustHave
from latchwork.logic.network import Arc, Network, Step, Verdict, named_by
from latchwork.logic.plays import losing_play, winning_play
from latchwork.logic.regions import join_up, regions
from latchwork.logic.requirements import ALWAYS
from latchwork.logic.search import PlaySearch
from latchwork.logic.state_graph import StateGraph
from latchwork.logic.traps import find_trap

BUDGET = 20_000_000
SOUND = Verdict(True, True, ())
UNDECIDED = Verdict(None, None, None)


def prove(network: Network, budget: int = BUDGET) -> Verdict:
    """Whether some play wins, whether any play gets stuck, and which places no play reaches.

    The answers are exact, or None where the budget ran out. What can be reached and who gets
    stuck each have the whole budget. If no play wins, the trap is the play of no steps.
    """
    apart = _apart(network)
    parents, pieces, rest = join_up(network, apart)
    if pieces == 2 and _walks_to_goal(network, rest):
        return SOUND
    merged = regions(parents, [*network.arcs, *rest], apart)
    home, end = merged.of[network.start], merged.of[network.goal]
    ways = merged.leaving.get(home, ())
    is_plain = (
        arc.needs is ALWAYS and not arc.key_cost and merged.of[arc.target] == end for arc in ways
    )
    if ways and home != end and all(is_plain):
        # The player roams one region and can leave it only by winning.
        return Verdict(
            True, True, [p for p, at in enumerate(merged.of) if at != home and at != end]
        )
    try:
        board = StateGraph(network, merged, effort := Budget(budget))
        guarantees = MustHave(board, effort)
    except BudgetSpent:
        return UNDECIDED
    finishable, unreachable = _survey(board, guarantees, effort)
    if finishable is False:
        return Verdict(False, False, unreachable, list)
    try:
        trap = find_trap(board, guarantees, Budget(budget))
    except BudgetSpent:
        return Verdict(finishable, None, unreachable)
    if trap is None:
        return Verdict(True, True, unreachable)
    play = partial(losing_play, board, guarantees, trap, Budget(budget // 4))
    return Verdict(finishable, False, unreachable, play)


def walkthrough(network: Network, budget: int = BUDGET) -> list[Step] | None:
    """A winning play with no needless errand, if one is found within the budget."""
    try:
        board, guarantees = prepare(network, effort := Budget(budget))
        hopeless = guarantees.at[board.goal] < 0
        camp = None if hopeless else PlaySearch(board, guarantees, effort).find(board.goal)
    except BudgetSpent:
        return None
    return winning_play(board, camp, Budget(budget // 4)) if camp else None


def skippable(network: Network) -> Network:
    """The network in which the player may walk round every pickup.

    Each moves to a new place beside its own, numbered from `network.size` up.
    """
    nooks = dict(enumerate(network.gives, network.size))
    return structs.replace(
        network,
        size=network.size + len(nooks),
        joins=[*network.joins, *((p, nook) for nook, p in nooks.items() if p != network.goal)],
        gives={nook: network.gives[place] for nook, place in nooks.items()},
        spots={
            nook: network.spots[place] for nook, place in nooks.items() if place in network.spots
        },
    )


def prepare(network: Network, effort: Budget) -> tuple[StateGraph, MustHave]:
    """A network's board, and what is guaranteed on it."""
    apart = _apart(network)
    parents, _, rest = join_up(network, apart)
    board = StateGraph(network, regions(parents, [*network.arcs, *rest], apart), effort)
    return board, MustHave(board, effort)


def _apart(network: Network) -> Container[int]:
    """The places that change the game when entered, and so merge with no other."""
    if not (network.gives and network.arcs):
        return (network.goal,)
    names = named_by(network.arcs)
    pickups = {place for place, items in network.gives.items() if not names.isdisjoint(items)}
    return pickups - {network.start} | {network.goal}


def _walks_to_goal(network: Network, goal_joins: list[Arc]) -> bool:
    """Whether the goal is a free step from all the other places, given that those are one."""
    goal = network.goal
    for arc in (*goal_joins, *network.arcs):
        if arc.target == goal != arc.source and arc.needs is ALWAYS and not arc.key_cost:
            return network.start != goal
    return False


def _survey(
    board: StateGraph, guarantees: MustHave, effort: Budget
) -> tuple[bool | None, Collection[int] | None]:
    """Whether the goal can be reached, and the places that cannot."""
    unseen = defaultdict(list)
    for position, (region, _) in enumerate(board.positions):
        if guarantees.at[position] >= 0:
            unseen[region].append(position)
    wanted = {position for positions in unseen.values() for position in positions}
    reached = set()
    try:
        for camp in PlaySearch(board, guarantees, effort).camps(wanted):
            for position in wanted.intersection([*camp.fetched_from, *camp.reach]):
                reached.add(region := board.positions[position][0])
                wanted.difference_update(unseen[region])
    except BudgetSpent:
        return None if board.goal in wanted else board.network.goal in reached, None
    regions_of = board.regions.of
    lost = () if reached.issuperset(regions_of) else enumerate(regions_of)
    unreachable = tuple(place for place, region in lost if region not in reached)
    return board.network.goal in reached, unreachable
