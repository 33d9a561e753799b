"""Weights, twins, counts, depth and `apart` hold in the same way on every layout."""

from collections import Counter
from itertools import combinations

import pytest

from latchwork import Impossible, Recipe, load
from latchwork.graphs import distances, neighbours
from tests import brute
from tests.blocks import BLOCKS, arena, block, mobs
from tests.kits import box
from tests.placement.layouts import LAYOUTS, levels

EQUAL = {name: box() for name in "abcd"}
every_layout = pytest.mark.parametrize("layout", LAYOUTS)


def shares(made):
    uses = Counter(room.template for level in made for room in level.rooms)
    return {name: count / uses.total() for name, count in uses.items()}


def twin_share(made):
    pairs = [[level.rooms[n].template for n in d.rooms] for level in made for d in level.doors]
    return sum(a == b for a, b in pairs) / len(pairs)


@every_layout
@pytest.mark.parametrize("weights", [(1, 1), (3, 1), (9, 1), (4, 2, 1, 1), (2, 2, *[1] * 14)])
def test_shares_are_within_five_points_of_the_weights(layout, weights):
    rooms = {f"r{number}": box(weight=weight) for number, weight in enumerate(weights)}
    wanted = {name: room["weight"] / sum(weights) for name, room in rooms.items()}
    assert shares(levels(layout, rooms, 50)) == pytest.approx(wanted, abs=0.05)


def test_a_large_room_gets_its_share(faults):
    recipe = load(faults / "weights.toml")
    assert shares(map(recipe.generate, range(100)))["big"] == pytest.approx(0.5, abs=0.05)


def test_heavy_rooms_do_not_take_the_turns_of_many_light_ones_where_space_is_short():
    rooms = {f"r{n}": box("nesw", 7 + 2 * (n % 4), 7 + 2 * (n // 4)) for n in range(16)}
    rooms["r5"]["weight"] = rooms["r10"]["weight"] = 2
    found = shares(levels("grow", rooms, 100))
    assert (found["r5"], found["r10"]) == pytest.approx((2 / 18, 2 / 18), abs=0.03)


@every_layout
@pytest.mark.parametrize("count", [2, 3, 4])
def test_equal_rooms_are_hardly_ever_joined_to_their_twins(layout, count):
    assert twin_share(levels(layout, dict(list(EQUAL.items())[:count]), 40)) < 0.005


@every_layout
def test_apart_counts_and_depth_hold_together(layout):
    rooms = EQUAL | {
        "shop": box(weight=9, apart=4, min=2),
        "shrine": box(weight=9, max=1),
        "deep": box(weight=3, depth=[2, 3]),
    }
    for level in levels(layout, rooms, 15):
        beside = neighbours(len(level.rooms), (door.rooms for door in level.doors))
        at = {name: [r.id for r in level.rooms if r.template == name] for name in rooms}
        assert len(at["shop"]) >= 2 and len(at["shrine"]) <= 1
        assert all(distances(a, beside.__getitem__)[b] >= 4 for a, b in combinations(at["shop"], 2))
        depths = brute.depths(level)
        assert all(2 <= depths[room] <= 3 for room in at["deep"])


def test_apart_holds_among_the_blocks_of_an_arena():
    rooms = BLOCKS | {"many": block(m=mobs(6), keys={"apart": 3, "weight": 9})}
    recipe = arena(rooms, 20, blocks=(4, 4))
    for level in map(recipe.generate, range(30)):
        cells = [room.cell for room in level.rooms if room.template == "many"]
        assert cells
        assert all(abs(a - c) + abs(b - d) >= 3 for (a, b), (c, d) in combinations(cells, 2))


@pytest.mark.parametrize("layout", ["grow", "grid", "graph"])
@pytest.mark.parametrize(
    ("rooms", "code"),
    [
        ({"a": box(max=5)}, "room.maxes_too_low"),
        (EQUAL | {"a": box(min=400)}, "room.mins_too_high"),
        (EQUAL | {"a": box(min=1, depth=[50, 60])}, "room.min_never_used"),
        (EQUAL | {"a": box(min=1, role="boss")}, "room.role_not_asked"),
    ],
)
def test_what_counting_rules_out_has_one_code_on_every_layout(layout, rooms, code):
    with pytest.raises(Impossible, match=r"\ba\b") as error:
        Recipe(room=rooms, **LAYOUTS[layout]).generate(1)
    assert error.value.code == code


def test_more_rooms_never_make_a_recipe_fail():
    """The doors of one start all face a yard that is too small for any room."""
    wall = "#" + "+#" * 12
    ring = ["#" * 29, f"#{'.' * 27}#", f"#.{wall}.#"]
    yard = "\n".join([*ring, f"#.#{' ' * 23}#.#", *reversed(ring)])
    anywhere = {"doors": "anywhere", "turn": True}
    rooms = {f"b{n}": box("", 6 + n % 20, 6 + n // 20) | anywhere for n in range(300)}
    rooms |= {"yard": {"map": yard, "role": "start"}, "plain": box("", role="start") | anywhere}
    recipe = Recipe(room=rooms, grow={"core_rooms": 20})
    assert {recipe.generate(seed).rooms[0].template for seed in range(12)} == {"plain"}


def test_a_room_that_lint_calls_never_used_is_never_used(faults):
    recipe = load(faults / "never-used.toml")
    unused = {fault.key.split(".")[1] for fault in recipe.faults if "never used" in fault.message}
    used = {room.template for seed in range(40) for room in recipe.generate(seed).rooms}
    assert unused == {template.name for template in recipe.stage(1).kit.templates} - used
