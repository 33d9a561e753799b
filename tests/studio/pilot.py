"""Finding a way through a game by its own choices, as a player at the keyboard would."""

from heapq import heappop, heappush
from itertools import count

from msgspec import structs

PRESSES_TO_AIM = 10


def search(game, start, wanted, estimate=lambda state: 0):
    """The choices that lead to a state that is wanted with few keys, or `None`."""
    seen, ties = set(), count()
    heap = [(0, next(ties), 0, start, [])]
    while heap:
        *_, presses, state, way = heappop(heap)
        if wanted(state):
            return way
        if _gist(state) not in seen:
            seen.add(_gist(state))
            for choice in game.turn(state).choices:
                cost, after = presses + (1 if choice.key else PRESSES_TO_AIM), choice.after
                heappush(heap, (cost + estimate(after), next(ties), cost, after, [*way, choice]))
    return None


def followed(game, report, name):
    """The prover's "walkthrough" or "trap", as a choice for each step."""
    return [*game.follow(report.subject.poses(report.steps[name]))]


def winning_choices(loaded):
    """Do what the walkthrough does, in its order, and keep near its route."""
    game, choices, route = loaded.game, [], []
    for step in followed(game, loaded.report, "walkthrough"):
        route.append(step.after.at)
        if step.news and not step.is_trip:
            state = choices[-1].after if choices else game.start
            choices += search(game, state, _has_done(step.after), _along(route))
            route = []
    return choices


def _has_done(model):
    return lambda state: (
        {*state.taken} >= {*model.taken}
        and {*state.opened} >= {*model.opened}
        and (state.on, state.won) == (model.on, model.won)
    )


def _along(route):
    """The steps to a route and along it, overrated so that the search seldom leaves it."""

    def estimate(state):
        x, y = state.at
        ahead = enumerate(reversed(route))
        return 3 * min(left + 3 * (abs(a - x) + abs(b - y)) for left, (a, b) in ahead)

    return estimate


def _gist(state):
    return structs.replace(state, taken=frozenset(state.taken), opened=frozenset(state.opened))
