"""What a game asks of a level: which room a tile is in, and whether a door lets it through."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from msgspec import structs

import latchwork
from latchwork import Entity, PlacedRoom
from latchwork.kit.outline import outline_of
from latchwork.level.room_grid import tiles_of
from latchwork.recipe.pipeline import make_map_and_level
from tests.formats.drawn_levels import door


def is_inside(corners, x, y):
    """The textbook's test: a ray from the tile's middle crosses an odd number of sides."""
    sides = zip(corners, [*corners[1:], corners[0]], strict=True)
    return sum(a > x + 0.5 and (b > y + 0.5) != (d > y + 0.5) for (a, b), (_, d) in sides) % 2 == 1


def test_an_outline_runs_clockwise_from_the_top_left():
    corners = outline_of(np.array([[1, 0], [1, 1]], bool))
    assert corners == ((0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (0, 2))


@pytest.mark.parametrize("seed", range(40))
def test_an_outline_holds_exactly_its_tiles_even_with_holes_and_pieces(seed):
    random = Random(seed)
    mask = np.array([[random.random() < 0.7 for _ in range(7)] for _ in range(6)])
    corners = outline_of(mask)
    assert [[is_inside(corners, x, y) for x in range(7)] for y in range(6)] == mask.tolist()
    room = PlacedRoom(0, "", 0, 0, 7, 6, False, 0, "room", outline=corners)
    assert (tiles_of(room) == mask).all()


@pytest.mark.parametrize("name", ["crypt", "temple", "kitchen", "arena"])
def test_a_tile_is_in_the_first_room_that_was_drawn_with_it(name, tmp_path):
    tile_map, level = make_map_and_level(latchwork.load(name).stage(1), 3)
    expected = {}
    for room, placed in zip(level.rooms, tile_map.arrangement.rooms, strict=True):
        assert (room.outline is None) == bool(placed.variant.tiles.all())
        for y, x in np.argwhere(placed.variant.tiles).tolist():
            expected.setdefault((room.x + x, room.y + y), room)
    latchwork.save(level, tmp_path / "level.json")
    tiles = [(x, y) for x in range(-1, level.width + 1) for y in range(-1, level.height + 1)]
    for each in level, latchwork.load(tmp_path / "level.json"):
        assert [each.room_at(*tile) for tile in tiles] == list(map(expected.get, tiles))


@pytest.mark.parametrize("seed", range(4))
def test_a_level_that_was_stored_without_outlines_knows_its_rooms_floors(seed):
    level = latchwork.load("crypt").generate(seed)
    old = structs.replace(level, rooms=tuple(structs.replace(r, outline=None) for r in level.rooms))
    floor = level.walkable.copy()
    for x, y in (tile for each in level.doors for tile in each.tiles):
        floor[y, x] = False
        assert old.room_at(x, y) is not None
    assert (old.room_ids[floor] == level.room_ids[floor]).all()


def test_a_position_between_tiles_is_rounded_down():
    level = latchwork.load("crypt").generate(1)
    assert level.room_at(level.start.x + 0.9, level.start.y + 0.5).id == level.start.room
    assert level.room_at(-0.5, 3) is level.room_at(float("nan"), 3) is None


@pytest.mark.parametrize(
    ("held", "expected"),
    [
        (["gem", "gem"], True),
        ({"gem"}, False),
        (Counter(gem=2), True),
        ({"gem": 2, "red": True}, False),
        ({"gem": 3, "red": False}, True),
        ({"hook": 0}, False),
        ("hook", True),
        (frozenset(["hook", "red"]), True),
        ({"hook": 1}.keys(), True),
        ([Entity("item", "hook", 0, 0, 0)], True),
        ((), False),
    ],
)
def test_a_door_takes_any_collection_of_what_is_held(held, expected):
    gate = door((0, 0), forward="hook or (gem >= 2 and not red)", back="never")
    assert gate.passable(held) is expected
    assert gate.passable(held, forward=False) is False


def test_a_door_that_spends_needs_the_item_until_it_is_opened():
    gate, held = door((0, 0), forward="lamp", back="always", spends="key"), ["key"]
    assert (gate.passable(held), gate.passable(held, forward=False)) == (False, True)
    assert (gate.passable(["lamp"]), gate.passable(["lamp"], opened=True)) == (False, True)
    assert held == ["key"]
