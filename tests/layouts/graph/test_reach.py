"""The tables of how far a chain of rooms can carry a door."""

from itertools import product

from latchwork.chance import Chance
from latchwork.layouts.graph.reach import outermost


def covered(spreads):
    return {
        (x + dx, y + dy)
        for across, down, x, y in spreads
        for dx, dy in product(range(across + 1), range(down + 1))
    }


def test_rooms_that_reach_nowhere_new_are_left_out_and_no_offset_is_lost():
    chance = Chance("spreads")
    spreads = {tuple(chance.below(6) for _ in range(4)) for _ in range(80)}
    kept = list(outermost(spreads))
    assert covered(kept) == covered(spreads)
    assert not any(covered([a]) < covered([b]) for a, b in product(kept, repeat=2))
