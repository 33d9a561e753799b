"""The bundled temple, and the shared recipes and cases for the `graph` layout."""

import json
import sys

import pytest

import latchwork
from latchwork.formats.level_json import level_json
from tests import brute


def test_the_temple_lints_clean_and_every_room_turns_up():
    recipe = latchwork.load("temple")
    levels = [recipe.generate(seed) for seed in range(150)]
    assert recipe.faults == ()
    assert {room.template for level in levels for room in level.rooms} == {
        template.name for template in recipe.stage(1).kit.templates
    }
    assert brute.faults(levels[0], recipe) == []


@pytest.mark.parametrize(
    "name",
    ["recipes/written", "recipes/planned", "bench/e09", "bench/e17_corr", "bench/loops30_6_fixed4"],
)
def test_shared_recipes_pass_the_referee(shared, monkeypatch, name):
    monkeypatch.syspath_prepend(shared / "referee")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    import referee

    recipe, drawn = latchwork.load(path := shared / f"{name}.toml"), referee.read_recipe(path)
    for seed in range(2):
        assert referee.faults(json.loads(level_json(recipe.generate(seed))), drawn) == []
