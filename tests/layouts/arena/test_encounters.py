"""Blocks are chosen so that the encounter fits."""

import pytest

from latchwork import Impossible, OutOfBudget, Recipe, clearing_route
from tests.blocks import (
    BLOCKS,
    FALLBACK,
    HOMES,
    arena,
    block,
    mobs,
    of_kind,
    roles,
    steps_from_start,
)

CAPACITY = {(1, 0): 30, (1, 1): 26, (2, 0): 24, (2, 1): 20}
"""The most mobs that BLOCKS can hold, by spawn and dead blocks."""


def mix(level):
    return roles(level)["spawn"], roles(level)["dead"]


@pytest.mark.parametrize("count", [20, 21, 24, 25, 26, 27, 30])
def test_shares_give_way_only_to_an_encounter_that_cannot_fit_them_and_say_so(count):
    empty, crowded = arena(BLOCKS | FALLBACK), arena(BLOCKS | FALLBACK, count)
    for seed in range(25):
        level, drawn = crowded.generate(seed), mix(empty.generate(seed))
        assert (len(of_kind(level, "mob")), roles(level)["fallback"]) == (count, 0)
        assert (mix(level) == drawn) == (count <= CAPACITY[drawn]) == (not level.warnings)
        assert all(f"needs {count} mobs" in warning for warning in level.warnings)


@pytest.mark.parametrize(("count", "blocks"), [(31, 1), (39, 1), (40, 2), (54, 6)])
def test_the_fallback_is_used_as_little_as_it_can_be_and_the_level_says_so(count, blocks):
    for level in map(arena(BLOCKS | FALLBACK, count).generate, range(8)):
        assert (len(of_kind(level, "mob")), roles(level)["fallback"]) == (count, blocks)
        assert "the fallback is used" in level.warnings[0]
        assert (
            f"needs {count} mobs, but 1 spawn and 5 normal blocks can hold at most 30"
            in level.warnings[0]
        )


def test_the_fallback_stands_in_for_an_empty_pool():
    level = arena({"few": BLOCKS["few"], **FALLBACK}).generate(1)
    assert roles(level) == {"fallback": 1, "room": 5}


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (arena(count=31), "needs 31 mobs, .* at most 30 .* no fallback"),
        (arena(BLOCKS | FALLBACK, 55), "needs 55 mobs, .* at most 54 .* fallback included"),
        (arena({"home": BLOCKS["home"], "some": BLOCKS["some"]}, 5, blocks=(2, 1)), "5 mobs, .* 3"),
    ],
)
def test_an_encounter_that_nothing_can_hold_is_an_error_with_both_numbers(recipe, message):
    with pytest.raises(Impossible, match=message):
        recipe.generate(1)


def test_a_crowd_with_a_wide_clearance_is_met_by_putting_the_start_out_of_its_way():
    for level in map(arena(BLOCKS | FALLBACK, 22, 9).generate, range(12)):
        steps = steps_from_start(level)
        assert sorted(steps[mob.x, mob.y] for mob in of_kind(level, "mob"))[-22] >= 9
        assert not roles(level)["fallback"]


def test_a_crowd_does_not_break_a_blocks_max():
    rooms = BLOCKS | {"many": block(m=mobs(6), keys={"max": 2})}
    for level in map(arena(rooms, 21).generate, range(8)):
        assert sorted(room.template for room in level.rooms) == [
            "home",
            *["many"] * 2,
            *["some"] * 3,
        ]


@pytest.mark.parametrize("limited", [{"max": 1}, {"min": 1}])
def test_a_limit_in_one_pool_does_not_keep_another_from_its_richest_blocks(limited):
    rooms = BLOCKS | {"other": block("spawn", at=HOMES, keys=limited)} | FALLBACK
    level = arena(rooms, 90, blocks=(4, 4), dead=0, second_spawn=0).generate(1)
    assert (len(of_kind(level, "mob")), level.warnings) == (90, ())


def test_mobs_that_must_be_in_a_dead_block_get_one():
    recipe = Recipe(room=BLOCKS, arena={}, populate={"mobs": {"imp": 2, "role": "dead"}})
    for level in map(recipe.generate, range(8)):
        assert [level.rooms[mob.room].template for mob in of_kind(level, "mob")] == ["alley"] * 2


@pytest.mark.parametrize("count", [4, 12])
@pytest.mark.parametrize("settings", [{}, {"dead": 3}, {"blocks": (1, 6)}])
def test_an_encounter_that_the_blocks_can_hold_moves_none_of_them(settings, count):
    empty, full = arena(**settings), arena(count=count, clearance=1, **settings)
    levels = [empty.generate(seed) for seed in range(80)]
    roomy = [level for level in levels if sum(e.name == "mob" for e in level.entities) >= count]
    assert roomy
    assert all(level.rooms == full.generate(level.seed).rooms for level in roomy)


def test_max_route_caps_the_clearing_route():
    def steps(recipe):
        return [len(clearing_route(recipe.generate(seed))) - 1 for seed in range(20)]

    assert max(steps(arena(count=6, max_route=10))) <= 10 < max(steps(arena(count=6)))


def test_a_route_that_cannot_be_had_is_out_of_budget_with_the_shortest_found():
    recipe = arena(max_route=1, second_spawn=0, blocks=(1, 1))
    recipe.stage(1).layout.budget = 500
    with pytest.raises(OutOfBudget, match=r"max_route = 1 .*\n.*shortest took 2 steps"):
        recipe.generate(1)


def test_a_clearance_that_no_attempt_met_is_out_of_budget_and_not_called_impossible():
    with pytest.raises(OutOfBudget, match=r"needs 2 mobs, .* had 0 markers .* 30 steps"):
        arena(count=2, clearance=30, blocks=(2, 1)).generate(1)
