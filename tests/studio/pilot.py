"""Finding a way through a game by its own choices, as a player at the keyboard would."""

from heapq import heappop, heappush
from itertools import count

from msgspec import structs

PRESSES_TO_AIM = 15


def search(game, start, wanted):
    """The choices that lead to a state that is wanted with about the fewest keys, or `None`."""
    seen, ties = set(), count()
    heap = [(0, next(ties), start, [])]
    while heap:
        presses, _, state, way = heappop(heap)
        if wanted(state):
            return way
        if _gist(state) not in seen:
            seen.add(_gist(state))
            for choice in game.turn(state).choices:
                cost = presses + (1 if choice.key else PRESSES_TO_AIM)
                heappush(heap, (cost, next(ties), choice.after, [*way, choice]))
    return None


def winning_choices(game):
    """Go to the nearest news until the goal. In a proven level no such detour can lose."""
    state, choices = game.start, []
    while not state.won:
        done = len(state.taken) + len(state.opened)
        choices += search(game, state, lambda s, n=done: s.won or len(s.taken + s.opened) > n)
        state = choices[-1].after
    return choices


def _gist(state):
    return structs.replace(state, taken=frozenset(state.taken), opened=frozenset(state.opened))
