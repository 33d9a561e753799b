"""The tables of how far a chain of rooms can carry a door."""

from itertools import combinations, product

import pytest

from latchwork.chance import Chance
from latchwork.errors import OutOfBudget
from latchwork.layouts.graph.configuration_spaces import outermost
from tests.graphs import box, recipe


def covered(slacks):
    return {
        (x + dx, y + dy)
        for across, down, x, y in slacks
        for dx, dy in product(range(across + 1), range(down + 1))
    }


def test_rooms_that_reach_nowhere_new_are_left_out_and_no_offset_is_lost():
    chance = Chance("slacks")
    slacks = {tuple(chance.below(6) for _ in range(4)) for _ in range(80)}
    kept = list(outermost(slacks))
    assert covered(kept) == covered(slacks)
    assert not any(covered([a]) < covered([b]) for a, b in product(kept, repeat=2))


def test_a_kit_too_large_to_keep_answers_for_pays_for_its_lookups():
    def attempts(**spare):
        crossing = recipe(list(combinations(range(4), 2)), {"hall": box(9, 7)} | spare)
        crossing.stage(1).layout.budget = 20_000
        with pytest.raises(OutOfBudget) as refusal:
            crossing.generate(1)
        return sum(times for _, times in refusal.value.causes)

    # No node takes these rooms, so the search is the same and only its cost differs.
    vaults = {f"vault{n}": box(60, 20 + n % 40, role="loot") for n in range(60)}
    assert attempts(**vaults) < attempts() * 0.75
