"""The exact proof: for each candidate, find a play that is stuck there, or show that none is.

This is branch and bound. A search node is an upper bound on a stuck play's facts, and the fast
proof gives a lower bound. While the difference matters, one fact is picked and the search
branches: either the play has that fact, or it never gains it.
"""

from collections.abc import Iterator
from itertools import chain

from latchwork.bitsets import each
from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts
from latchwork.logic.flood import Flood
from latchwork.logic.must_have import MustHave
from latchwork.logic.plays import minimal_moves, moves_to
from latchwork.logic.safety import FactBounds, Safety, SoftlockCandidate
from latchwork.logic.search import PlaySearch, SearchNode
from latchwork.logic.state_graph import StateGraph, Transition
from latchwork.logic.states import is_small, nearest_trap, random_trap

START_SHARE, FIRST_SHARE, STATES_SHARE, RANDOM_SHARE = 4, 32, 2, 4
"""Each of these attempts gets 1/N of the budget that is left."""


def find_trap(graph: StateGraph, must_have: MustHave, budget: Budget) -> list[Transition] | None:
    """Moves after which the game cannot be won; None if no play gets stuck."""
    safety = Safety(graph, must_have, budget)
    hard: list[SoftlockCandidate] = []
    # Each candidate first gets a small share, so that a hard one does not hide an easy trap.
    for candidate in safety.candidates():
        hard.append(candidate)
        with budget.share(FIRST_SHARE if candidate.entry else START_SHARE):
            if (moves := _trap_at(safety, candidate)) is not None:
                return moves
            hard.pop()
        if hard == [candidate]:  # The first that is hard: another method may find it easy.
            small = is_small(graph)
            with budget.share(STATES_SHARE if small else RANDOM_SHARE):
                return nearest_trap(graph, budget) if small else random_trap(graph, budget)
    traps = (_trap_at(safety, candidate) for candidate in hard)
    return next((moves for moves in traps if moves is not None), None)


def _trap_at(safety: Safety, candidate: SoftlockCandidate) -> list[Transition] | None:
    graph, budget, vertex = safety.graph, safety.budget, candidate.vertex
    # Each case: the facts that it has, those that it bans, and its search if that has begun.
    cases: list[tuple[Facts, MustHave, Iterator[SearchNode] | None]] = [(0, safety.must_have, None)]
    tried_minimal = candidate.entry is None
    while cases:
        had, must_have, nodes = cases.pop()
        if not safety.bounds(candidate, must_have, had):
            continue
        nodes = nodes or PlaySearch(graph, must_have, budget).nodes([vertex])
        if not (found := _next_node(safety, candidate, must_have, had, nodes)):
            continue
        node, fact = found
        if not fact:
            return moves_to(graph, node, vertex)
        if not tried_minimal:  # Most traps catch a player who skips every item.
            tried_minimal = True
            moves, facts = minimal_moves(graph, node, vertex, budget)
            with budget.share(4):
                if PlaySearch(graph, safety.must_have, budget).is_lost(vertex, facts):
                    return moves
        cases.append((had | fact, must_have, chain([node], nodes)))
        cases.append((had, MustHave(graph, budget, must_have.banned | fact), None))
    if candidate.entry is None:
        safety.mark_safe(vertex)
    return None


def _next_node(
    safety: Safety,
    candidate: SoftlockCandidate,
    must_have: MustHave,
    had: Facts,
    nodes: Iterator[SearchNode],
) -> tuple[SearchNode, Facts] | None:
    """The next node that may cover a stuck play, and the fact to branch on: 0 if it is stuck."""
    graph = safety.graph
    for node in nodes:
        certain = had | (node.facts & graph.doors & ~node.free_doors)
        if node.reaches(candidate.vertex):
            bounds = safety.bounds(candidate, must_have, certain, node.facts | graph.rules)
            if bounds:
                return node, _deciding_fact(bounds.flood, node.facts)
        if len(node.choices) > 1:
            _prune_choices(node, safety.bounds(candidate, must_have, certain))
    return None


def _prune_choices(node: SearchNode, bounds: FactBounds | None) -> None:
    """Keep the choices that a stuck play could make. Try forced and wasteful ones first."""
    if bounds is None:
        node.choices = []
        return
    node.choices = [move for move in node.choices if not move.gains & ~bounds.possible]
    likely = node.facts | bounds.flood.facts | bounds.wasteful
    node.choices.sort(key=lambda move: not move.door & ~likely)


def _deciding_fact(flood: Flood, most: Facts) -> Facts:
    """A fact of `most` that could take the flood further; 0 if even all of them would not."""
    for move in flood.blocked:
        if move.possible(most):
            if move.rule and not move.rule.met(flood.facts):
                helpful = move.rule.copies
            else:
                keys = sum(key_pool.keys for key_pool in move.key_pools)
                helpful = move.door & most & ~flood.facts or keys
            uncertain = helpful & most & ~flood.facts
            assert uncertain, "the flood makes every move that needs only certain facts"
            return next(each(uncertain))
    return 0
