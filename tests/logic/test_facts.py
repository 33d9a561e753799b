from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from latchwork.logic.facts import max_matching


def surplus(sets):
    union = 0
    for facts in sets:
        union |= facts
    return len(sets) - union.bit_count()


@given(st.lists(st.integers(0, 63), max_size=7))
def test_a_matching_leaves_out_just_the_greatest_surplus_of_sets_over_facts(sets):
    count, short = max_matching(sets)
    groups = (group for size in range(len(sets) + 1) for group in combinations(sets, size))
    greatest = max(map(surplus, groups))
    assert count == len(sets) - greatest
    assert surplus([facts for facts in sets if not facts & ~short]) == greatest
