"""A fault in stamping must never come out as a proven level."""

import numpy as np
import pytest
from msgspec import structs

from latchwork import OutOfBudget, check, load
from latchwork.assembly import tile_map
from latchwork.assembly.stamp import stamp
from latchwork.movement.terrain import FLOOR, WALL


def shut_a_door(tiles, stamped):
    for x, y in stamped.doors[-1].tiles:
        tiles[y, x] = WALL


def wall_up_floor(tiles, stamped):
    tiles.flat[np.flatnonzero(tiles == FLOOR)[-1]] = WALL


def open_a_wall(tiles, stamped):
    tiles.flat[np.flatnonzero(tiles == WALL)[0]] = FLOOR


def mirror_the_rooms(tiles, stamped):
    for room in stamped.rooms:
        inside = tiles[room.y + 1 : room.y + room.height - 1, room.x + 1 : room.x + room.width - 1]
        inside[:] = inside[:, ::-1].copy()


@pytest.mark.parametrize(
    ("example", "damage"),
    [
        (example, damage)
        for example in ("crypt", "kitchen", "temple", "arena")
        for damage in (shut_a_door, wall_up_floor, open_a_wall, mirror_the_rooms)
        if (example, damage) != ("arena", shut_a_door)
    ],
)
def test_tiles_that_differ_from_the_rooms_give_no_level(monkeypatch, example, damage):
    def faulty(arrangement, rules):
        stamped = stamp(arrangement, rules)
        damage(tiles := stamped.tiles.copy(), stamped)
        return structs.replace(stamped, tiles=tiles)

    recipe = load(example)
    recipe.stage(1).layout.budget = 3000
    recipe.generate(1)
    monkeypatch.setattr(tile_map, "stamp", faulty)
    with pytest.raises(OutOfBudget, match="tiles differed"):
        recipe.generate(1)


def test_no_random_tile_leaves_a_door_that_only_a_diagonal_step_passes(faults):
    recipe = load(faults / "diagonal-door.toml")
    for seed in range(30):
        level = recipe.generate(seed)
        assert check(level) and level.generator.attempts == 1
