"""The bundled arena and kitchen, and the shared recipes for their layouts."""

import json
import sys
from itertools import pairwise

import pytest

import latchwork
from latchwork.formats.level_json import level_json
from tests import brute
from tests.blocks import of_kind


@pytest.fixture(scope="module")
def garden():
    return latchwork.load("arena")


def test_the_arena_has_sixty_blocks_that_lint_clean_and_all_turn_up(garden):
    used = {room.template for seed in range(300) for room in garden.generate(seed, stage=9).rooms}
    assert garden.faults == ()
    assert {template.name for template in garden.stage(1).kit.templates} - used == {"bare_gravel"}
    assert len(used) == 59


def test_its_forty_encounters_rise_and_fit_without_a_warning(garden):
    levels = [garden.generate(1, stage=number) for number in range(1, 41)]
    crowds = [len(of_kind(level, "mob")) for level in levels]
    assert all(a < b for a, b in pairwise(sum(crowds[n : n + 5]) for n in range(0, 40, 5)))
    assert all(brute.faults(level) == [] and not level.warnings for level in levels[3::4])


def test_the_kitchen_lints_clean_and_every_room_turns_up():
    recipe = latchwork.load("kitchen")
    levels = [recipe.generate(seed, stage=stage) for seed in range(20) for stage in (1, 2, 3)]
    assert recipe.faults == ()
    assert len({r.template for level in levels for r in level.rooms}) == len(
        recipe.stage(1).kit.templates
    )
    assert all(brute.faults(level, recipe) == [] for level in levels[:3])


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("arena", {}),
        ("arena", {"populate": {"mobs": {"slime": 40}}}),
        ("grid", {}),
        ("zelda", {"stage": [{"grid": {"rooms": 20, "loop_chance": 0.5}}]}),
    ],
)
def test_the_shared_recipes_pass_the_referee(shared, monkeypatch, name, changes):
    monkeypatch.setattr(sys, "path", [str(shared / "referee"), *sys.path])
    import referee

    table = referee.read_recipe(shared / "recipes" / f"{name}.toml") | changes
    recipe = latchwork.Recipe(table)
    for seed in range(5):
        assert referee.faults(json.loads(level_json(recipe.generate(seed))), table) == []
