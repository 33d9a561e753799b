"""Playing state by state: the fallback for when the branching in `traps` takes too long.

If items are interchangeable, as when any six of twelve doors will do, there are more branches than
states. For a small game, all states are listed. A large game is played at random, which proves
something only if the player gets stuck.
"""

from collections import defaultdict

from latchwork.chance import Chance
from latchwork.graphs import reached
from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts
from latchwork.logic.state_graph import START, StateGraph, Transition

GameState = tuple[int, Facts]
CameFrom = dict[GameState, tuple[GameState, Transition] | None]
"""The state and the move by which each state was first entered."""
MOST_GAINS = 64
STATE_COST = 16  # a state that is stored costs memory as well as time


def is_small(graph: StateGraph) -> bool:
    """Whether there are few enough items and doors to try listing the states."""
    return graph.fact_index.size - len(graph.fact_index.rules) <= MOST_GAINS


def nearest_trap(graph: StateGraph, budget: Budget) -> list[Transition] | None:
    """The fewest moves after which the game cannot be won; None if no play gets stuck."""
    states = [(START, graph.initial)]
    came_from: CameFrom = {states[0]: None}
    sources: dict[GameState, list[GameState]] = defaultdict(list)
    for state in states:
        vertex, facts = state
        budget.spend(STATE_COST + len(graph.moves[vertex]))
        for move in graph.moves[vertex]:
            if move.possible(facts):
                after = move.target, facts | move.gains
                sources[after].append(state)
                if after not in came_from:
                    came_from[after] = state, move
                    states.append(after)
    alive = reached([state for state in states if state[0] == graph.goal], sources.__getitem__)
    return next((_moves_to(state, came_from) for state in states if state not in alive), None)


def random_trap(graph: StateGraph, budget: Budget) -> list[Transition]:
    """Moves that end stuck, by a random player who prefers doors. Only the budget stops it."""
    chance = Chance("careless")
    while True:
        state = START, graph.initial
        came_from: CameFrom = {state: None}
        gaining, winning = _in_reach(graph, state, came_from, budget)
        while gaining:
            facts = state[1]
            paying = [move for move in gaining if move.door & ~facts]
            move = chance.pick(paying or gaining)
            state = move.target, facts | move.gains
            came_from[state] = (move.source, facts), move
            gaining, winning = _in_reach(graph, state, came_from, budget)
        if not winning:
            return _moves_to(state, came_from)


def _in_reach(
    graph: StateGraph, state: GameState, came_from: CameFrom, budget: Budget
) -> tuple[list[Transition], bool]:
    """The gaining moves that can be reached with no other gain, and whether the goal can."""
    todo, facts, gaining = [state[0]], state[1], []
    for vertex in todo:
        budget.spend(STATE_COST + len(graph.moves[vertex]))
        for move in graph.moves[vertex]:
            if move.possible(facts):
                if move.gains & ~facts:
                    gaining.append(move)
                elif (move.target, facts) not in came_from:
                    came_from[move.target, facts] = (vertex, facts), move
                    todo.append(move.target)
    return gaining, graph.goal in todo


def _moves_to(state: GameState, came_from: CameFrom) -> list[Transition]:
    moves = []
    while step := came_from[state]:
        state, move = step
        moves.append(move)
    return moves[::-1]
