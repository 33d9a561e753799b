"""The bundled belfry, hive, manor and quarry are what the cookbook says."""

from functools import cache
from pathlib import Path

import pytest

import latchwork
from latchwork.formats import examples
from tests import brute
from tests.mixed.plays import play_all, without

COOKBOOK = Path(__file__).parents[2] / "docs" / "cookbook"


@cache
def levels(name):
    recipe = latchwork.load(name)
    return [recipe.generate(seed) for seed in range(20)]


def role_holding(level, item):
    [entity] = (entity for entity in level.entities if entity.name == item)
    return level.rooms[entity.room].role


@pytest.mark.parametrize("name", ["belfry", "hive", "manor", "quarry"])
def test_it_lints_clean_and_every_room_turns_up(name):
    recipe = latchwork.load(name)
    assert recipe.faults == ()
    assert not any(level.warnings for level in levels(name))
    used = {room.template for level in levels(name) for room in level.rooms if not room.carved}
    assert used == {template.name for template in recipe.stage(1).kit.templates}
    assert play_all(levels(name)[0])[1:] == (True, True)


def test_the_belfry_is_won_only_with_the_ringers_rope_and_the_boss_key():
    for level in levels("belfry"):
        assert sorted(portal.kind for portal in level.portals) == ["pit", "pit", "stairs", "stairs"]
        assert role_holding(level, "rope") == "ringer"
        assert role_holding(level, "boss_key") == "vestry"
    for item in ("rope", "boss_key"):
        assert not brute.Game(without(level, item)).play_all()[1]


def test_the_hive_has_large_rooms_and_a_secret_that_a_bomb_opens_from_three_sides():
    for level in levels("hive"):
        assert sum(len(room.cells) > 1 for room in level.rooms) >= 2
        [secret] = (room.id for room in level.rooms if room.role == "secret")
        doors = [(door.kind, door.spends) for door in level.doors if secret in door.rooms]
        assert len(doors) >= 3 and set(doors) == {("cracked", "bomb")}


def test_the_manor_draws_each_of_its_plans():
    drawn = {level.generator.plan for level in levels("manor")}
    assert drawn == {"dinner", "inheritance", "burglary"}


def test_the_quarry_is_filled_and_won_downward():
    for level in levels("quarry"):
        assert sorted(room.sealed for room in level.rooms) == [False] * 13 + [True] * 3
        rows = {room.role: room.cell[1] for room in level.rooms}
        assert (rows["start"], rows["goal"]) == (0, 3)
        assert len(level.chunks) > 16


def test_the_cookbook_lists_every_example():
    index = (COOKBOOK / "README.md").read_text("utf-8")
    assert [name for name in examples() if f"`{name}`" not in index] == []
