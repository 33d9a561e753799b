"""The bundled crypt."""

import latchwork


def test_it_lints_clean():
    assert latchwork.load("crypt").faults == ()


def test_every_room_turns_up_and_every_level_has_both_paths():
    recipe = latchwork.load("crypt")
    levels = [recipe.generate(seed) for seed in range(25)]
    used = {room.template for level in levels for room in level.rooms}
    assert len(used) == len(recipe.stage(1).kit.templates) >= 25
    for level in levels:
        assert {room.path for room in level.rooms} == {None, "flooded", "cursed"}
