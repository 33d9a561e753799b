"""From a search node's history to a short list of moves, and from moves to steps on places."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter

from latchwork.graphs import shortest_path
from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.facts import Facts
from latchwork.logic.must_have import MustHave
from latchwork.logic.network import Step
from latchwork.logic.requirements import ALWAYS
from latchwork.logic.search import PlaySearch, SearchNode
from latchwork.logic.state_graph import START, StateGraph, Transition


def winning_play(graph: StateGraph, node: SearchNode, budget: Budget) -> list[Step]:
    """A play to the goal with no needless detour."""
    return _steps(graph, minimal_moves(graph, node, graph.goal, budget)[0])


def losing_play(
    graph: StateGraph, must_have: MustHave, moves: list[Transition], budget: Budget
) -> list[Step]:
    """Shorten losing moves as far as the budget allows. The last step is the one that loses."""
    search = PlaySearch(graph, must_have, budget)

    @cache
    def is_lost(vertex: int, facts: Facts) -> bool:
        try:
            return search.is_lost(vertex, facts)
        except BudgetSpent:
            return False

    def until_lost(moves: list[Transition]) -> list[Transition]:
        states, length = _states(graph, moves), len(moves)
        for move, (vertex, facts) in zip(reversed(moves), reversed(states[:-1]), strict=True):
            returns = (back for back in graph.moves[move.target] if back.target == vertex)
            harmless = not move.door & ~facts and any(back.is_open(facts) for back in returns)
            if not (harmless or is_lost(vertex, facts)):
                break
            length -= 1
        return moves[:length]

    return _steps(graph, until_lost(_shortened(graph, until_lost(moves), is_lost, budget)))


def minimal_moves(
    graph: StateGraph, node: SearchNode, end: int, budget: Budget
) -> tuple[list[Transition], Facts]:
    """Moves to a vertex in a node's reach that skip all they can, and the facts gained."""
    moves = _shortened(graph, moves_to(graph, node, end), lambda vertex, facts: True, budget)
    return moves, _states(graph, moves)[-1][1]


def moves_to(graph: StateGraph, node: SearchNode, end: int) -> list[Transition]:
    """The moves that visit each useful subgoal of a node's history, and then go to `end`."""
    subgoals: list[int | Transition] = [end]
    history = node.history
    while history:
        subgoals.append(history.subgoal)
        history = history.before
    moves: list[Transition] = []
    vertex, facts = START, graph.initial
    for subgoal in reversed(subgoals):
        if isinstance(subgoal, int) and subgoal != end and _is_needless(graph, subgoal, facts):
            continue
        target = subgoal.source if isinstance(subgoal, Transition) else subgoal
        leg = _route(graph, vertex, target, facts, node.facts, None)
        assert leg is not None, "the search went this way"
        for move in [*leg, subgoal] if isinstance(subgoal, Transition) else leg:
            moves.append(move)
            vertex, facts = move.target, facts | move.gains
    return moves


def _is_needless(graph: StateGraph, vertex: int, facts: Facts) -> bool:
    """Whether the player already has enough of every item that a vertex gives."""
    fact_index, (region, on) = graph.fact_index, graph.vertices[vertex]
    return all(
        item not in fact_index.key_pools
        and all(r.met(facts) for r in fact_index.thresholds.get(item, ()))
        for item in (*graph.network.gives.get(region, ()), *on.intersection(graph.levers))
    )


def _shortened(
    graph: StateGraph, moves: list[Transition], suits: Callable[[int, Facts], bool], budget: Budget
) -> list[Transition]:
    """Drop each gain, last first, if the play still works without it and its end `suits`."""
    states = _states(graph, moves)
    end, most = states[-1]
    gaining = [turn for turn, move in enumerate(moves) if move.gains & ~states[turn][1]]
    starts = [0, *(turn + 1 for turn in gaining)]
    # The play is always: the first moves unchanged, then a link, then the rest, which is final.
    link, rest = moves[starts[-1] :], list[Transition]()
    for start, turn in zip(reversed(starts[:-1]), reversed(gaining), strict=True):
        vertex, facts = states[start]
        try:
            bypass = _route(graph, vertex, rest[0].source if rest else end, facts, most, budget)
            budget.spend(len(rest))
        except BudgetSpent:
            return [*moves[: turn + 1], *link, *rest]
        after = None if bypass is None else _played(facts, bypass + rest)
        if bypass is not None and after is not None and suits(end, after):
            link = bypass
        else:
            link, rest = moves[start:turn], [moves[turn], *link, *rest]
    return link + rest


def _states(graph: StateGraph, moves: list[Transition]) -> list[tuple[int, Facts]]:
    """The vertex and the facts before each move, and after the last."""
    facts = graph.initial
    states = [(START, facts)]
    for move in moves:
        facts |= move.gains
        states.append((move.target, facts))
    return states


def _played(facts: Facts, moves: Iterable[Transition]) -> Facts | None:
    """The facts after some moves; None if one of them cannot be made."""
    for move in moves:
        if move.rule and not move.possible(facts):
            return None
        facts |= move.gains
    return facts


def _route(
    graph: StateGraph, source: int, target: int, facts: Facts, most: Facts, budget: Budget | None
) -> list[Transition] | None:
    """The fewest moves between two vertices that pay for nothing and gain only from `most`."""
    forbidden = ~most
    entered = {source}

    def onward(vertex: int) -> Iterator[Transition]:
        for move in graph.moves[vertex]:
            if move.target not in entered and not move.gains & forbidden and move.is_open(facts):
                entered.add(move.target)
                yield move

    route = shortest_path(source, target, onward, attrgetter("target"))
    if budget:
        budget.spend(2 * len(entered))
    return route


def _steps(graph: StateGraph, moves: Sequence[Transition]) -> list[Step]:
    """Moves as steps: the walks within each region, the switches flipped, the doors paid for."""
    network, region = graph.network, graph.regions.of
    free = [
        (arc.source, arc.target) for arc in network.arcs if arc.needs is ALWAYS and not arc.key_cost
    ]
    onward = defaultdict(list)
    for a, b in (*network.joins, *((b, a) for a, b in network.joins), *free):
        if region[a] == region[b]:
            onward[a].append(b)
    steps: list[Step] = []
    place, facts, on = network.start, 0, set[str]()
    for move in moves:
        for switch in sorted(move.chosen & (move.on ^ on)):
            switch_place = graph.switch_places[region[place]][switch]
            steps += [*_walk(onward, place, switch_place), Step(switch_place, toggle=switch)]
            place, on = switch_place, on ^ {switch}
        arc, doors = move.arc, graph.fact_index.doors
        if arc.source == arc.target and not arc.key_cost:  # The move was only a flip.
            continue
        paid = [door for door, _ in arc.key_costs if not doors[door] & facts]
        step = Step(arc.target, paid[0], None, tuple(paid[1:])) if paid else Step(arc.target)
        steps += [*_walk(onward, place, arc.source), step]
        place, facts = arc.target, facts | move.door
    return steps


def _walk(onward: Mapping[int, list[int]], source: int, target: int) -> Iterator[Step]:
    path = shortest_path(source, target, onward.__getitem__)
    assert path is not None, "the places of a region lead to each other"
    return map(Step, path)
