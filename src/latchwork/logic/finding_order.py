"""The order in which things can be found."""

from collections import defaultdict
from collections.abc import Container, Iterator

from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.facts import Facts
from latchwork.logic.must_have import MustHave
from latchwork.logic.network import Network
from latchwork.logic.prover import BUDGET, prepare
from latchwork.logic.state_graph import START, StateGraph


def opening_rounds(network: Network, budget: int = BUDGET) -> dict[int, int]:
    """The round in which each place opens; or nothing, if the budget runs out.

    A round uses the items and switches of the rounds before it. A place behind N key doors needs
    N keys. Keys that are spent elsewhere by choice do not count, so a play may need more rounds.
    """
    work, rounds = Budget(budget), dict[int, int]()
    try:
        graph, must_have = prepare(network, work)
        for number, regions in enumerate(_regions_by_round(graph, must_have, work)):
            for region in regions:
                rounds.setdefault(region, number)
    except BudgetSpent:
        return {}
    return {place: rounds[of] for place, of in enumerate(graph.regions.of) if of in rounds}


def _regions_by_round(graph: StateGraph, must_have: MustHave, work: Budget) -> Iterator[set[int]]:
    """A flood in which each way remembers the key doors that it has paid for."""
    facts, switches = graph.had, set(graph.levers)  # A lever acts through its fact.
    ways: dict[int, list[Facts]] = defaultdict(list, {START: [0]})
    entered, blocked = [START], [(move, 0) for move in graph.moves[START]]
    while True:
        todo, blocked = blocked, []
        for move, paid in todo:
            work.spend(1 + len(ways[move.target]))
            doors = (paid | must_have.after_move(move)) & graph.doors
            if any(not known & ~doors for known in ways[move.target]):
                continue
            if move.on <= switches and move.possible(facts | (doors & ~move.door)):
                ways[move.target].append(doors)
                entered.append(move.target)
                todo += ((onward, doors) for onward in graph.moves[move.target])
            else:
                blocked.append((move, paid))
        if not entered:
            return
        yield (regions := {graph.vertices[vertex][0] for vertex in entered})
        for vertex in entered:
            facts |= graph.initial | graph.gives[vertex]
        switches.update(name for region in regions for name in graph.switch_places.get(region, ()))
        entered = []


def finding_order(
    network: Network, unreachable: Container[int] = (), budget: int = BUDGET
) -> list[list[str]]:
    """The items and switches, by the round in which each is first reached."""
    rounds = opening_rounds(network, budget)
    places = [*network.gives, *network.toggles]
    reached = (place for place in places if place in rounds and place not in unreachable)
    found: dict[int, list[str]] = defaultdict(list)
    listed = set()
    for place in sorted(reached, key=rounds.__getitem__):
        things = network.items_at(place)
        if switch := network.toggles.get(place):
            things[switch] = switch
        for key, name in things.items():
            if key not in listed:
                listed.add(key)
                found[rounds[place]].append(name)
    return list(found.values())
