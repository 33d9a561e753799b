"""The bundled caverns."""

import pytest

import latchwork
from tests.movement.side.worlds import wins_without

BY_TERRAIN = ("cat_form", "high_jump")


@pytest.fixture(scope="module")
def caverns():
    return latchwork.load("caverns")


def test_it_lints_clean(caverns):
    assert caverns.faults == ()


def test_every_room_turns_up_and_no_door_or_tile_names_two_of_the_abilities(caverns):
    levels = [caverns.generate(seed) for seed in range(16)]
    used = {room.template for level in levels for room in level.rooms}
    assert len(used) == len(caverns.stage(1).kit.templates) >= 30
    for level in levels:
        assert len(level.rooms) >= 30
        items = sorted(entity.name for entity in level.entities if entity.kind == "item")
        assert items == ["cat_form", "high_jump", "missiles"]
        rules = [f"{d.forward} {d.back}" for d in level.doors] + [t.needs for t in level.terrain]
        assert not any(name in str(rules) for name in BY_TERRAIN)


def test_the_terrain_alone_makes_them_needed(caverns):
    level = caverns.generate(1, overrides={"grow.core_rooms": 8})
    assert not any(wins_without(level, name) for name in BY_TERRAIN)


def test_a_saved_world_is_proven_again(caverns, tmp_path):
    latchwork.save(caverns.generate(1), tmp_path / "world.json")
    report = latchwork.check(tmp_path / "world.json")
    assert report.sound
    assert report.order == [["cat_form"], ["high_jump"], ["missiles"]]
