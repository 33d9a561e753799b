"""Both sides of each limit, and keys that side view refuses."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

import latchwork
from latchwork.checking import room_sheet
from latchwork.errors import BadInput
from latchwork.movement import nav_graph
from latchwork.movement.side.bodies import MAX_BODIES, MAX_BODY_ITEMS, body_sizes
from latchwork.movement.side.sweep import MAX_MASKS
from latchwork.movement.terrain import Body, Terrain
from tests.movement.side.maps import input_of, side
from tests.movement.side.worlds import ROOMS, recipe

FLAT = "\n".join(["." * 3] * 8 + ["@.G", "###"])


def checked(command, movement):

    Path("rules.toml").write_text(f"[movement]\n{movement}\n")
    Path("map.txt").write_text(FLAT)
    status, _, messages = command("check", "map.txt", "--legend", "rules.toml")
    return status, messages


@pytest.mark.parametrize(
    ("key", "least", "most"), [("height", 1, 8), ("jump", 0, 32), ("reach", 0, 32)]
)
def test_the_bodys_numbers(command, key, least, most):
    for table, value in product(("", "with.cat."), (least, most)):
        assert checked(command, f'view = "side"\n{table}{key} = {value}') == (0, "")
    for value in (least - 1, most + 1):
        status, messages = checked(command, f'view = "side"\n{key} = {value}')
        assert status == 2
        assert f"movement.{key}" in messages
    assert "limit" in messages


@pytest.mark.parametrize(
    ("movement", "key"),
    [
        ("jump = 3", "movement.jump"),
        ("with.cat.height = 1", "movement.with"),
        ('view = "side"\ndiagonal = true', "movement.diagonal"),
        ('view = "side"\nwith."cat form".height = 1', "movement.with.cat form"),
    ],
)
def test_a_key_that_would_do_nothing_is_refused(command, movement, key):
    status, messages = checked(command, movement)
    assert status == 2
    assert f"rules.toml: {key}: " in messages


def test_the_items_that_change_the_body():
    def items(count):
        return side(bodies={f"boots_{n}": Body(jump=4) for n in range(count)})

    assert len(body_sizes(items(MAX_BODY_ITEMS))) == 2
    with pytest.raises(BadInput, match=f"movement.with: past the limit of {MAX_BODY_ITEMS}"):
        body_sizes(items(MAX_BODY_ITEMS + 1))


def test_the_bodies_that_items_combine_into():
    def items(jumps, reaches):
        bodies = {f"j{n}": Body(jump=10 + n) for n in range(jumps - 1)}
        return side(bodies=bodies | {f"r{n}": Body(reach=10 + n) for n in range(reaches - 1)})

    assert len(body_sizes(items(8, 8))) == MAX_BODIES
    with pytest.raises(BadInput, match=f"limit of {MAX_BODIES}"):
        body_sizes(items(5, 13))


def test_the_combinations_of_gated_terrain_in_one_fall():
    def shaft(kinds):
        """A fall down one column, past N kinds of terrain in the column beside it."""
        map_input = input_of("@.\n" + "..\n" * 4 * kinds + "G.\n##", height=1, reach=32, bodies={})
        terrain = [*map_input.terrain, *(Terrain(f"t{n}", needs=f"item_{n}") for n in range(kinds))]
        tiles = np.array(map_input.tiles)
        tiles[2 : 4 * kinds : 4, 1] = range(len(map_input.terrain), len(terrain))
        return structs.replace(map_input, tiles=tiles, terrain=terrain)

    assert MAX_MASKS == 2**8
    assert nav_graph(shaft(8)).network.arcs
    with pytest.raises(BadInput, match=f"limit of {MAX_MASKS}"):
        nav_graph(shaft(9))


def test_the_picture_of_a_kit(monkeypatch):
    report = latchwork.check(recipe(grow={}))
    pixels = 4 * 16**2 * 80 * len(ROOMS)
    monkeypatch.setattr(room_sheet, "MAX_PIXELS", pixels)
    assert report.picture().width > 0
    monkeypatch.setattr(room_sheet, "MAX_PIXELS", pixels - 4)
    with pytest.raises(BadInput, match="limit"):
        report.picture()


def test_rooms_mirror_but_never_turn():
    with pytest.raises(BadInput, match=r"room_defaults\.turn: side-view rooms cannot turn"):
        recipe(grow={}, room_defaults={"turn": True})
    with pytest.raises(BadInput, match=r"room\.wall\.turn: "):
        recipe(ROOMS | {"wall": {"map": ROOMS["wall"], "turn": True}}, grow={})
    rooms = recipe(grow={}, room_defaults={"turn": False, "mirror": True}).generate(1).rooms
    assert {(room.mirror, room.turn) for room in rooms} == {(False, 0), (True, 0)}
