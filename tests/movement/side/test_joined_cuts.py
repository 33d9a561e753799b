"""A network that is joined from each room's own moves says what the whole map's says."""

import contextlib

import pytest

import latchwork
from latchwork.errors import LatchworkError
from latchwork.movement.side import joined_cuts as joining
from latchwork.movement.side import level_cuts, room_moves
from latchwork.movement.side.joined_cuts import joined_cuts
from tests.mixed.recipes import mixed_recipe
from tests.movement.side.room_grids import agrees_with_whole_map, room_grid
from tests.side_kits import side_kit

MOVES = {"dash": {"dash": 4}, "claws": {"wall_jump": True}}


@pytest.fixture(autouse=True)
def _always_by_room(monkeypatch):
    monkeypatch.setattr(level_cuts, "_QUICK_LEGS", 0)


@pytest.fixture
def levels(monkeypatch):
    """What `generate` asks to have joined, whether it is then proven or not."""
    asked = []
    monkeypatch.setattr(joining, "joined_cuts", lambda *a: asked.append(a) or joined_cuts(*a))
    return asked


def answers(levels):
    return {agrees_with_whole_map(*level) for level in levels}


def test_random_rooms_agree_with_the_whole_map():
    # In the last two, only a player who walks past an item gets stuck.
    assert answers(map(room_grid, [*range(20), 37, 866])) - {None} == {True}


@pytest.mark.parametrize(("example", "seeds"), [("caverns", 1), ("quarry", 4)])
def test_the_examples_are_joined_and_agree_with_the_whole_map(levels, example, seeds):
    recipe = latchwork.load(example)
    for seed in range(seeds):
        recipe.generate(seed)
    assert answers(levels) == {True}


def test_an_ordinary_kit_agrees_with_the_whole_map(levels):
    keys = side_kit(0) | {"movement": {"view": "side", "with": MOVES}}
    keys["has"] = [*MOVES]
    latchwork.Recipe(**keys).generate(0)
    assert answers(levels) - {None} == {True}


def test_mixed_recipes_agree_with_the_whole_map(levels):
    for seed in range(400):
        table = mixed_recipe(seed)
        if len(levels) < 8 and table.get("movement", {}).get("view") == "side":
            with contextlib.suppress(LatchworkError):
                recipe = latchwork.Recipe(**table)
                recipe.stage(1).layout.budget = 20_000
                recipe.generate(seed)
    assert answers(levels[:8]) - {None} == {True}


def test_a_room_is_charted_once_for_all_levels(monkeypatch):
    levels = [room_grid(seed) for seed in (2, 3, 4)]
    first = [joined_cuts(*level) for level in levels]
    monkeypatch.setattr(room_moves, "CutSheet", None)
    again = [joined_cuts(*level) for level in levels]
    assert any(first)
    assert [a and a.network for a in again] == [a and a.network for a in first]
