"""The number of arrangements, against a listing of them."""

from collections import Counter
from itertools import product

import pytest

from latchwork import BadInput, Recipe
from tests.blocks import BLOCKS, arena, block, mobs
from tests.kits import box


def listed(recipe, mixes, count):
    templates = recipe.stage(1).kit.templates
    blocks = [(t, t.drawing.where("m").sum()) for t in templates for _ in t.variants]
    total = 0
    for choice in product(blocks, repeat=4):
        uses, roles = Counter(t for t, _ in choice), Counter(t.role for t, _ in choice)
        total += (
            (roles["spawn"], roles["dead"]) in mixes
            and sum(markers for _, markers in choice) >= count
            and choice[0][0].name != "nook"  # It is open only to the north and the west.
            and all(t.min <= uses[t] <= t.max for t in templates)
        )
    return total


@pytest.mark.parametrize("count", [0, 3, 6])
@pytest.mark.parametrize("limits", [{}, {"max": 1}, {"min": 1, "max": 2, "mirror": True}])
def test_the_count_is_that_of_a_listing(count, limits):
    recipe = arena(BLOCKS | {"many": block(m=mobs(6), keys=limits)}, count, blocks=(2, 2))
    assert recipe.arrangements() == listed(recipe, set(product((1, 2), (0, 1))), count)


def test_the_count_is_of_what_the_seeds_give():
    rooms = {name: BLOCKS[name] for name in ("home", "few", "some")}
    recipe = arena(rooms, 3, blocks=(3, 1))
    made = {tuple(room.template for room in recipe.generate(seed).rooms) for seed in range(300)}
    assert recipe.arrangements() == len(made) == 12


@pytest.mark.parametrize(("blocks", "count"), [((2, 2), 25), ((3, 1), 11), ((1, 3), 5)])
def test_a_dead_block_is_counted_only_where_the_seeds_can_put_it(blocks, count):
    rooms = {name: BLOCKS[name] for name in ("home", "few", "alley", "nook")}
    recipe = arena(rooms, blocks=blocks, second_spawn=0)
    made = {tuple(room.template for room in recipe.generate(seed).rooms) for seed in range(400)}
    assert recipe.arrangements() == len(made) == count


def test_a_share_of_0_or_1_leaves_mixes_out():
    recipe = arena(blocks=(2, 2), second_spawn=1, dead=0)
    assert recipe.arrangements() == listed(recipe, {(2, 0)}, 0) == 54


def test_only_an_arena_of_a_countable_size_is_counted():
    with pytest.raises(BadInput, match="limit"):
        arena(blocks=(13, 12)).arrangements()
    with pytest.raises(BadInput, match="only an arena"):
        Recipe(room={"a": box()}, grid={}).arrangements()
