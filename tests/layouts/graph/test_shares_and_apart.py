"""Weights hold, joined rooms differ, and `apart` is kept, in written and in generated plans."""

from collections import Counter

import pytest

import latchwork
from latchwork.graphs import distances, neighbours
from tests.graphs import CORRIDORS, FREE, box, followed, grid, huddle, line, recipe, ring

PLANS = {"line": line(20), "loops": huddle(20, 3, 1), "tree": {}, "planned loops": {"loops": 3}}
EQUAL = {name: box(7, 7, "nesw") for name in "abcd"}


def made_for(plan, rooms, **graph):
    if isinstance(PLANS[plan], list):
        return recipe(PLANS[plan], rooms, **graph)
    return latchwork.Recipe(room=rooms, graph=PLANS[plan] | graph)


def doors_apart(level, name):
    """The fewest doors between two uses of a room."""
    beside = neighbours(len(level.rooms), (door.rooms for door in level.doors))
    uses = [room.id for room in level.rooms if room.template == name]
    found = (distances(a, beside.__getitem__)[b] for a in uses for b in uses if a < b)
    return min(found, default=len(level.rooms) + 9)


@pytest.mark.parametrize("corridors", ["never", "always"])
@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.parametrize(
    "rooms",
    [
        {"small": box(5, 5), "large": box(21, 17)},
        {"small": box(5, 5), "middle": box(9, 9), "large": box(23, 23)},
        {
            "small": box(7, 7, weight=6),
            "middle": box(9, 9, weight=1),
            "large": box(17, 17, weight=3),
        },
        {"common": box(9, 9, weight=4), "rare": box(7, 7, weight=1)},
    ],
)
def test_shares_are_within_five_points_of_the_weights(rooms, plan, corridors):
    made = made_for(plan, rooms | {"run": CORRIDORS["run"]}, corridors=corridors)
    uses = Counter(r.template for seed in range(100) for r in made.generate(seed).rooms if r.node)
    total = sum(room.get("weight", 1) for room in rooms.values())
    wanted = {name: room.get("weight", 1) / total for name, room in rooms.items()}
    assert {name: uses[name] / uses.total() for name in rooms} == pytest.approx(wanted, abs=0.05)


@pytest.mark.parametrize("rooms", [EQUAL, FREE])
@pytest.mark.parametrize("plan", PLANS)
def test_four_rooms_of_equal_weight_hardly_ever_lie_beside_their_twins(plan, rooms):
    made = made_for(plan, rooms)
    levels = [made.generate(seed) for seed in range(50)]
    pairs = [[level.rooms[n].template for n in d.rooms] for level in levels for d in level.doors]
    assert sum(a == b for a, b in pairs) <= len(pairs) / 200


@pytest.mark.parametrize("corridors", ["never", "as-needed", "always"])
@pytest.mark.parametrize("plan", PLANS)
def test_apart_holds_for_rooms_and_for_corridors(plan, corridors):
    rooms = FREE | CORRIDORS | {"shop": box(7, 7, apart=4, weight=9, min=2)}
    rooms["bridge"] = box(3, 5, "ns", role="corridor", apart=5, weight=9)
    made = made_for(plan, rooms, corridors=corridors)
    for seed in range(10):
        level = made.generate(seed)
        assert doors_apart(level, "shop") >= 4
        assert doors_apart(level, "bridge") >= 5
        assert level.generator.attempts <= 3


def test_apart_looks_ahead_round_a_loop():
    made = recipe(grid(4), {name: room | {"apart": 2} for name, room in EQUAL.items()})
    levels = [followed(made, seed) for seed in range(5)]
    assert all(doors_apart(level, name) >= 2 for level in levels for name in EQUAL)
    assert all(level.generator.attempts == 1 for level in levels)


def test_a_min_that_only_just_fits_its_apart_is_met():
    level = followed(recipe(line(21), FREE | {"shop": box(7, 7, apart=4, min=6)}), 1)
    assert doors_apart(level, "shop") == 4


def test_corridors_are_added_where_only_they_can_keep_a_room_apart():
    level = followed(recipe(line(8), {"hall": box(7, 7, apart=3), "run": CORRIDORS["run"]}), 1)
    assert doors_apart(level, "hall") == 3


@pytest.mark.parametrize(
    ("plan", "rooms", "corridors", "code"),
    [
        ("line", {"hall": box(7, 7, apart=2)}, "never", "graph.too_few_apart"),
        ("tree", {"hall": box(7, 7, apart=2)}, "never", "graph.too_few_apart"),
        ("line", {n: box(7, 7, apart=3) for n in "ab"}, "never", "graph.too_few_apart"),
        ("tree", {n: box(7, 7, apart=3) for n in "ab"}, "never", "graph.too_few_apart"),
        ("line", FREE | {"shop": box(7, 7, apart=4, min=6)}, "never", "graph.min_too_close"),
        ("tree", FREE | {"shop": box(7, 7, apart=9, min=5)}, "never", "graph.min_too_close"),
        ("line", FREE | {"run": CORRIDORS["run"] | {"apart": 3}}, "always", "graph.too_few_apart"),
        ("tree", FREE | {"run": CORRIDORS["run"] | {"apart": 3}}, "always", "graph.too_few_apart"),
    ],
)
def test_an_apart_that_counting_rules_out_is_impossible(plan, rooms, corridors, code):
    with pytest.raises(latchwork.Impossible) as caught:
        made_for(plan, rooms, corridors=corridors).generate(1)
    assert caught.value.code == code


def test_two_rooms_that_are_each_two_apart_alternate_round_an_even_loop():
    level = followed(recipe(ring(8), {name: box(7, 7, apart=2) for name in "ab"}), 1)
    assert doors_apart(level, "a") == doors_apart(level, "b") == 2
