"""Plays: from the search's trail to a short list of moves, and from those to steps on places."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate

from latchwork.graphs import shortest_path
from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.facts import Facts
from latchwork.logic.must_have import MustHave
from latchwork.logic.network import Step
from latchwork.logic.requirements import ALWAYS
from latchwork.logic.search import PlaySearch, SearchNode
from latchwork.logic.state_graph import START, StateGraph, Transition


def winning_play(board: StateGraph, camp: SearchNode, effort: Budget) -> list[Step]:
    """A play to the goal that runs no errand for nothing."""
    return _steps(board, laziest(board, camp, board.goal, effort)[0])


def losing_play(
    board: StateGraph, guarantees: MustHave, moves: list[Transition], effort: Budget
) -> list[Step]:
    """Cut losing moves down to a short play that ends with its fatal step, as effort allows."""
    search = PlaySearch(board, guarantees, effort)

    @cache
    def lost(position: int, facts: Facts) -> bool:
        try:
            return search.lost(position, facts)
        except BudgetSpent:
            return False

    def until_lost(moves: list[Transition]) -> list[Transition]:
        states, length = _states(board, moves), len(moves)
        for move, (position, facts) in zip(reversed(moves), reversed(states[:-1]), strict=True):
            returns = (back for back in board.moves[move.target] if back.target == position)
            harmless = not move.door & ~facts and any(back.open(facts) for back in returns)
            if not (harmless or lost(position, facts)):
                break
            length -= 1
        return moves[:length]

    return _steps(board, until_lost(_shortened(board, until_lost(moves), lost, effort)))


def laziest(
    board: StateGraph, camp: SearchNode, end: int, effort: Budget
) -> tuple[list[Transition], Facts]:
    """Moves to a position in a camp's reach that skip all they can, and the facts gained."""
    moves = _shortened(board, followed(board, camp, end), lambda position, facts: True, effort)
    return moves, _states(board, moves)[-1][1]


def followed(board: StateGraph, camp: SearchNode, end: int) -> list[Transition]:
    """The moves that run each errand of a camp that can matter, and then go to the end."""
    errands: list[int | Transition] = [end]
    trail = camp.trail
    while trail:
        errands.append(trail.errand)
        trail = trail.before
    moves: list[Transition] = []
    position, facts = START, board.first
    for errand in reversed(errands):
        if (
            errand != end
            and not isinstance(errand, Transition)
            and _is_surplus(board, errand, facts)
        ):
            continue
        target = errand.source if isinstance(errand, Transition) else errand
        leg = _route(board, position, target, facts, camp.facts, None)
        assert leg is not None, "the search went this way"
        for move in [*leg, errand] if isinstance(errand, Transition) else leg:
            moves.append(move)
            position, facts = move.target, facts | move.gains
    return moves


def _is_surplus(board: StateGraph, position: int, facts: Facts) -> bool:
    """Whether a position gives only items of which the player has all that any rule asks."""
    ledger = board.ledger
    return all(
        item not in ledger.purses and all(r.met(facts) for r in ledger.thresholds.get(item, ()))
        for item in board.network.gives[board.positions[position][0]]
    )


def _shortened(
    board: StateGraph, moves: list[Transition], suits: Callable[[int, Facts], bool], effort: Budget
) -> list[Transition]:
    """Drop, last first, each gain without which the play still goes through and `suits`."""
    states = _states(board, moves)
    end, most = states[-1]
    gainful = [turn for turn, move in enumerate(moves) if move.gains & ~states[turn][1]]
    starts = [0, *(turn + 1 for turn in gainful)]
    # The play is always: the first moves as they were, a link, and the rest, which is settled.
    link, rest = moves[starts[-1] :], list[Transition]()
    for start, turn in zip(reversed(starts[:-1]), reversed(gainful), strict=True):
        position, facts = states[start]
        try:
            bypass = _route(board, position, rest[0].source if rest else end, facts, most, effort)
            effort.spend(len(rest))
        except BudgetSpent:
            return [*moves[: turn + 1], *link, *rest]
        after = None if bypass is None else _played(facts, bypass + rest)
        if bypass is not None and after is not None and suits(end, after):
            link = bypass
        else:
            link, rest = moves[start:turn], [moves[turn], *link, *rest]
    return link + rest


def _states(board: StateGraph, moves: list[Transition]) -> list[tuple[int, Facts]]:
    """The position and the facts before each move, and after the last."""
    first = START, board.first
    return list(
        accumulate(moves, lambda was, move: (move.target, was[1] | move.gains), initial=first)
    )


def _played(facts: Facts, moves: Iterable[Transition]) -> Facts | None:
    for move in moves:
        if move.rule and not move.possible(facts):
            return None
        facts |= move.gains
    return facts


def _route(
    board: StateGraph, source: int, target: int, facts: Facts, most: Facts, effort: Budget | None
) -> list[Transition] | None:
    """The fewest moves between two positions that pay for nothing and gain only from `most`."""
    came: dict[int, Transition | None] = {source: None}
    todo, barred = [source], ~most
    for move in (move for position in todo for move in board.moves[position]):
        if target in came:
            break
        if move.target not in came and not move.gains & barred and move.open(facts):
            came[move.target] = move
            todo.append(move.target)
    if effort:
        effort.spend(2 * len(todo))
    if target not in came:
        return None
    route = []
    while last := came[target]:
        route.append(last)
        target = last.source
    return route[::-1]


def _steps(board: StateGraph, moves: Sequence[Transition]) -> list[Step]:
    """Spell moves out: the walks within each region, the switches flipped, the doors paid for."""
    network, region = board.network, board.regions.of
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
            lever = board.levers[region[place]][switch]
            steps += [*_walk(onward, place, lever), Step(lever, toggle=switch)]
            place, on = lever, on ^ {switch}
        opens = move.arc.key_cost.door if move.arc.key_cost and not move.door & facts else None
        steps += [*_walk(onward, place, move.arc.source), Step(move.arc.target, opens)]
        place, facts = move.arc.target, facts | move.door
    return steps


def _walk(onward: Mapping[int, list[int]], source: int, target: int) -> Iterator[Step]:
    path = shortest_path(source, target, onward.__getitem__)
    assert path is not None, "the places of a region lead to each other"
    return map(Step, path)
