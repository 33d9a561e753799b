"""The bundled caverns."""

import pytest

import latchwork

MOVES = ["dash", "double_jump", "wall_jump"]


@pytest.fixture(scope="module")
def caverns():
    return latchwork.load("caverns")


@pytest.fixture(scope="module")
def levels(caverns):
    return [caverns.generate(seed) for seed in range(3)]


def test_it_lints_clean(caverns):
    assert caverns.faults == ()


def test_a_world_has_four_areas_loops_and_a_choice_of_ways(levels):
    for level in levels:
        assert len(level.rooms) == 40
        assert {room.area for room in level.rooms} == {"grotto", "mines", "lake", "forge"}
        assert len(level.doors) > len(level.rooms)
        assert {"bombs", "drill"} <= {str(door.forward) for door in level.doors} | {
            str(door.back) for door in level.doors
        }


def test_no_door_or_tile_names_a_move(levels):
    for level in levels:
        rules = [f"{d.forward} {d.back}" for d in level.doors] + [t.needs for t in level.terrain]
        assert not any(name in str(rules) for name in MOVES)


def test_a_saved_world_is_proven_again_with_its_moves_in_order(levels, tmp_path):
    latchwork.save(levels[1], tmp_path / "world.json")
    report = latchwork.check(tmp_path / "world.json")
    assert report.sound
    assert [name for step in report.order for name in step if name in MOVES] == MOVES
