"""Playing state by state, for when splitting cases proves hard.

Where items are interchangeable, as when any six of twelve doors will do, there are more cases than
states. A small game has all its states listed. A large one is played carelessly, which proves
nothing unless the player does get stuck.
"""

from collections import defaultdict

from latchwork.chance import Chance
from latchwork.graphs import reached
from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts
from latchwork.logic.state_graph import START, StateGraph, Transition

State = tuple[int, Facts]
Came = dict[State, tuple[State, Transition] | None]
"""The state and the move by which each state was first entered."""
MOST_GAINS = 64
STATE_COST = 16  # a state that is stored costs memory as well as time


def is_small(board: StateGraph) -> bool:
    """Whether there are so few tokens and doors that the states might be listed."""
    return board.ledger.size - len(board.ledger.rules) <= MOST_GAINS


def nearest_trap(board: StateGraph, effort: Budget) -> list[Transition] | None:
    """The fewest moves after which the game cannot be won; None if no play gets stuck."""
    states = [(START, board.first)]
    came: Came = {states[0]: None}
    sources: dict[State, list[State]] = defaultdict(list)
    for state in states:
        position, facts = state
        effort.spend(STATE_COST + len(board.moves[position]))
        for move in board.moves[position]:
            if move.possible(facts):
                after = move.target, facts | move.gains
                sources[after].append(state)
                if after not in came:
                    came[after] = state, move
                    states.append(after)
    alive = reached([state for state in states if state[0] == board.goal], sources.__getitem__)
    return next((_moves_to(state, came) for state in states if state not in alive), None)


def careless_trap(board: StateGraph, effort: Budget) -> list[Transition]:
    """Moves that end stuck, by a player who likes to spend keys. Only the budget ends the tries."""
    chance = Chance("careless")
    while True:
        came: Came = {(state := (START, board.first)): None}
        gainful, winning = _in_reach(board, state, came, effort)
        while gainful:
            facts = state[1]
            move = chance.pick([move for move in gainful if move.door & ~facts] or gainful)
            state = move.target, facts | move.gains
            came[state] = (move.source, facts), move
            gainful, winning = _in_reach(board, state, came, effort)
        if not winning:
            return _moves_to(state, came)


def _in_reach(
    board: StateGraph, state: State, came: Came, effort: Budget
) -> tuple[list[Transition], bool]:
    """The gainful moves that can be got to with no other gain, and whether the goal can."""
    todo, facts, gainful = [state[0]], state[1], []
    for position in todo:
        effort.spend(STATE_COST + len(board.moves[position]))
        for move in board.moves[position]:
            if move.possible(facts):
                if move.gains & ~facts:
                    gainful.append(move)
                elif (move.target, facts) not in came:
                    came[move.target, facts] = (position, facts), move
                    todo.append(move.target)
    return gainful, board.goal in todo


def _moves_to(state: State, came: Came) -> list[Transition]:
    moves = []
    while step := came[state]:
        state, move = step
        moves.append(move)
    return moves[::-1]
