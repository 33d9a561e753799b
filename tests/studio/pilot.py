"""Finding a way through a game by its own choices, as a player at the keyboard would."""

from msgspec import structs


def search(game, start, wanted):
    """The fewest choices that lead to a state that is wanted, or `None`."""
    ways, queue = {_gist(start): []}, [start]
    for state in queue:
        for choice in game.turn(state).choices:
            if _gist(choice.after) not in ways:
                ways[_gist(choice.after)] = way = [*ways[_gist(state)], choice]
                if wanted(choice.after):
                    return way
                queue.append(choice.after)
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
