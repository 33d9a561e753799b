"""A chart that is made from each room's own moves says what the whole map's chart says."""

import contextlib

import pytest

import latchwork
from latchwork.assembly import whole_map
from latchwork.errors import LatchworkError
from latchwork.movement import nav_graph
from latchwork.movement.side import nav_graph as side_graph
from latchwork.movement.side.room_moves import room_moves
from tests.mixed.recipes import mixed_recipe
from tests.movement.side.room_grids import agrees_with_whole_map, room_grid
from tests.side_kits import side_kit

MOVES = {"dash": {"dash": 4}, "claws": {"wall_jump": True}}


@pytest.fixture
def by_room(monkeypatch):
    """For each chart that is given its rooms: whether their moves were enough."""
    answers, add = [], side_graph.add_item_moves

    def noted(map_input, graph):
        answer = add(map_input, graph)
        answers.extend([answer] * bool(map_input.rooms))
        return answer

    monkeypatch.setattr(side_graph, "add_item_moves", noted)
    return answers


@pytest.fixture
def charted(monkeypatch):
    """The maps that `generate` charts with their rooms, whether they are then proven or not."""
    inputs = []

    def noted(map_input):
        inputs.extend([map_input] * bool(map_input.rooms))
        return nav_graph(map_input)

    monkeypatch.setattr(whole_map, "nav_graph", noted)
    monkeypatch.setattr(whole_map, "_QUICK_LEGS", 0)
    return inputs


def test_random_rooms_agree_with_the_whole_map(by_room):
    assert [seed for seed in range(8) if not agrees_with_whole_map(room_grid(seed))] == []
    assert sum(by_room) > 3


def test_the_caverns_agree_with_the_whole_map(charted, by_room):
    caverns = latchwork.load("caverns")
    caverns.generate(0)
    assert any(by_room)
    assert all(map(agrees_with_whole_map, charted))


def test_an_ordinary_kit_agrees_with_the_whole_map(charted, by_room):
    keys = side_kit(0) | {"movement": {"view": "side", "with": MOVES}}
    keys["has"] = [*MOVES]
    latchwork.Recipe(**keys).generate(0)
    assert any(by_room)
    assert all(map(agrees_with_whole_map, charted))


def test_mixed_recipes_agree_with_the_whole_map(charted, by_room):
    for seed in range(400):
        table = mixed_recipe(seed)
        if len(charted) < 3 and "with" in table.get("movement", {}):
            with contextlib.suppress(LatchworkError):
                recipe = latchwork.Recipe(**table)
                recipe.stage(1).layout.budget = 20_000
                recipe.generate(seed)
    assert any(by_room)
    assert all(map(agrees_with_whole_map, charted))


def test_a_room_is_charted_once_for_all_levels():
    levels = [room_grid(seed) for seed in (2, 3, 4)]
    room_moves.cache_clear()
    charted = [(nav_graph(level), room_moves.cache_info().misses)[1] for level in levels * 2]
    assert charted[-1] == charted[len(levels) - 1] > 0
