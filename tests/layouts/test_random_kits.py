"""`grow` on kits that nobody designed, judged by brute force."""

from collections import Counter
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from latchwork import Impossible, OutOfBudget, Recipe
from latchwork.assembly.tile_map import TileMap
from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.furnish.random_tiles import settle_patches
from latchwork.layouts import Attempt
from tests import brute
from tests.kits import random_keys


def random_recipe(seed):
    random = Random(seed)
    grow = {
        "core_rooms": random.randint(1, 10),
        "compactness": random.random(),
        "loop_chance": random.choice([0, 1]),
        "loot_share": random.choice([0, 0.5, 1]),
        "paths": random.choice([[], [], [{"role": "side", "after": 2}]]),
        "bounds": random.choice([None, None, [60, 45]]),
    }
    return Recipe(grow=grow, **random_keys(random))


def broken_rules(level, recipe):
    stage, depths = recipe.stage(1), brute.depths(level)
    grow, uses = stage.settings.grow, Counter(room.template for room in level.rooms)
    templates = {template.name: template for template in stage.kit.templates}
    if sum(room.role not in ("goal", "loot") for room in level.rooms) != grow.core_rooms:
        yield "core_rooms"
    if grow.bounds and (level.width > grow.bounds[0] or level.height > grow.bounds[1]):
        yield "bounds"
    if level.rooms[level.goal.room].path:
        yield "the goal is on a path"
    yield from (f"uses of {n}" for n, t in templates.items() if not t.min <= uses[n] <= t.max)
    for room in level.rooms:
        template = templates[room.template]
        if room.depth != depths[room.id] or not template.suits_depth(room.depth):
            yield f"depth of {room.id}"
        if template not in stage.kit.serving(room.role):
            yield f"role of {room.id}"


@settings(max_examples=50)
@given(st.integers(0, 10**9))
def test_every_level_is_sound_and_keeps_every_rule(seed):
    recipe = random_recipe(seed)
    try:
        recipe.stage(1).layout.budget = 5000
        level = recipe.generate(seed)
    except (Impossible, OutOfBudget):
        assume(False)
    assert brute.faults(level, recipe) == []
    assert list(broken_rules(level, recipe)) == []


def outcome(stage, arrangement, exact):
    try:
        return TileMap(stage.kit, arrangement, stage.settings.has, exact=exact).proven().markers()
    except Setback as setback:
        return setback.cause.split(" in ")[0]


@pytest.mark.parametrize("first", range(0, 120, 40))
def test_stitched_rooms_prove_what_the_whole_map_proves(first):
    compared = 0
    for seed in range(first, first + 40):
        stage, chance = random_recipe(seed).stage(1), Chance(str(seed))
        try:
            arrangement = stage.layout.arrange(Attempt(0, chance, chance, 5000))
        except (Impossible, Setback):
            continue
        arrangement = settle_patches(arrangement, stage.demand, chance)
        assert outcome(stage, arrangement, True) == outcome(stage, arrangement, False)
        compared += 1
    assert compared >= 8
