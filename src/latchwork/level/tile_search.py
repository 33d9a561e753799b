"""A breadth-first search over tiles and states, for the winning route and the clearing route.

A state is a number whose meaning is up to the caller, such as the keys held or the mobs seen. All
the tiles that share a state move at once, as one set on a `Bitboard`.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from latchwork.bitsets import slid

TileFrontier = dict[int, int]
"""For each state, the tiles that the player has just reached in that state."""


class StepRules(NamedTuple):
    """How the player moves in one state."""

    moves: Mapping[int, int]
    """For each step's shift on the bitboard, the tiles from which that step can be taken."""
    triggers: int
    """The tiles on which the state may change."""
    goal: int
    """The tiles that end the search, or 0 if none does in this state."""


StateChange = Callable[[int, int], Iterable[tuple[int, int]]]
"""Takes a state and the triggers stepped on. Gives each next state with the tiles that cause it."""


def shortest_route(
    first: TileFrontier,
    rules_in: Callable[[int], StepRules],
    change: StateChange,
    prune: Callable[[TileFrontier], TileFrontier],
) -> list[int] | None:
    """The tiles of a route from `first` to a goal, a bit for each; `None` if none was found.

    `rules_in` is called once for each state that is reached. `prune` sees each new frontier, and
    returns the part to go on with. If it drops nothing, the route is the shortest.
    """
    frontiers, visited = [first], dict(first)
    rules: dict[int, StepRules] = {}
    while frontiers[-1]:
        ahead: TileFrontier = {}
        for state, tiles in frontiers[-1].items():
            if state not in rules:
                rules[state] = rules_in(state)
            moves, triggers, goal = rules[state]
            moved = 0
            for shift, able in moves.items():
                moved |= (tiles & able) << shift if shift > 0 else (tiles & able) >> -shift
            if won := moved & goal:
                return _trace_back(frontiers, state, won & -won, rules, change)
            parts: Iterable[tuple[int, int]] = ((state, moved),)
            if triggered := moved & triggers:
                parts = (state, moved ^ triggered), *change(state, triggered)
            for after, part in parts:
                known = visited.get(after, 0)
                if new := (part | known) ^ known:  # Faster than `& ~known` on large integers.
                    visited[after] = known | new
                    ahead[after] = ahead.get(after, 0) | new
        frontiers.append(prune(ahead))
    return None


def _trace_back(
    frontiers: list[TileFrontier],
    state: int,
    goal: int,
    rules: Mapping[int, StepRules],
    change: StateChange,
) -> list[int]:
    """The route to the goal, which is one step from the last frontier's tiles in `state`."""
    tile = _step_back(goal, rules[state].moves, frontiers[-1][state])
    route = [goal, tile]
    for frontier in reversed(frontiers[:-1]):
        for before, tiles in frontier.items():
            moves, triggers, _ = rules[before]
            is_trigger = tile & triggers
            if not is_trigger and before != state:
                continue
            source = _step_back(tile, moves, tiles)
            if source and (not is_trigger or (state, tile) in change(before, tile)):
                tile, state = source, before
                break
        route.append(tile)
    return route[::-1]


def _step_back(tile: int, moves: Mapping[int, int], among: int) -> int:
    """One of the tiles `among` from which a step leads to `tile`; 0 if there is none."""
    for shift, able in moves.items():
        if source := slid(tile, -shift) & able & among:
            return source
    return 0
