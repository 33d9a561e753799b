"""`grid.cell`: rooms of several cells."""

from collections import Counter

import pytest

from latchwork import BadInput, Impossible, Recipe
from tests.kits import box, on_cells
from tests.mixed.judge import level_faults

SHAPES = {"small": "o", "wide": "oo", "ell": "oo/o.", "great": "oo/oo"}


def room(shape, walls="shared", **keys):
    plain = {"doors": "optional", "turn": True, "mirror": True}
    return {"map": on_cells(shape, walls=walls), **plain, **keys}


def judged_levels(rooms, grid, count=6, **keys):
    """Levels that pass `check`, brute force and the audit of every key."""
    table = {"legend": {}, "walls": "shared", "has": [], "room": rooms, **keys}
    table["grid"] = {"cell": [5, 5], "rooms": 12, **grid}
    recipe = Recipe(**table)
    levels = [recipe.generate(seed) for seed in range(count)]
    assert [fault for level in levels for fault in level_faults(level, recipe, table)] == []
    return levels


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("doors", ["optional", "anywhere"])
def test_rooms_of_any_shape_turn_and_meet_with_one_door_for_each_pair(walls, doors):
    rooms = {name: room(shape, walls, doors=doors) for name, shape in SHAPES.items()}
    levels = judged_levels(rooms, {"loop_chance": 1}, 4, walls=walls)
    for level in levels:
        assert len({frozenset(door.rooms) for door in level.doors}) == len(level.doors) > 11
        assert all(len(r.cells) == SHAPES[r.template].count("o") for r in level.rooms)
    assert len({r.turn for level in levels for r in level.rooms if r.template == "ell"}) > 1


def test_large_rooms_get_the_share_that_their_weights_ask():
    rooms = {"a": room("o", weight=3), "b": room("o", weight=3)}
    rooms |= {"wide": room("oo", weight=3), "great": room("oo/oo")}
    recipe = Recipe(room=rooms, grid={"cell": [5, 5], "rooms": 25})
    uses = Counter(r.template for seed in range(40) for r in recipe.generate(seed).rooms)
    shares = {name: count / 1000 for name, count in uses.items()}
    assert shares == pytest.approx({"a": 0.3, "b": 0.3, "wide": 0.3, "great": 0.1}, abs=0.04)


@pytest.mark.parametrize(
    "keys",
    [
        {"min": 3, "weight": 0.01},
        {"max": 1, "weight": 9},
        {"depth": [2, 3]},
        {"apart": 3, "min": 2},
    ],
)
def test_a_large_room_keeps_its_limits(keys):
    levels = judged_levels(
        {"small": room("o"), "great": room("oo/oo", **keys)}, {"loop_chance": 0.3}
    )
    assert any(r.template == "great" for level in levels for r in level.rooms)


def test_roles_may_have_only_large_rooms():
    rooms = {"small": room("o"), "throne": room("oo/oo", role="goal")}
    rooms |= {role: room("oo", role=role) for role in ("start", "guard", "shop", "foyer", "secret")}
    special = {"guard": {"before": "goal"}, "shop": {"count": 2}, "foyer": {"before": "shop"}}
    special["secret"] = {"touches": 3}
    judged_levels(rooms, {"rooms": 22, "special": special, "loop_chance": 0.3})


def test_each_area_may_have_shapes_of_its_own():
    rooms = {"small": room("o"), "cave": room("oo/o.", tags=["caves"])}
    rooms["hall"] = room("oo", tags=["keep"])
    areas = [
        {"name": "caves", "rooms": [3, 4]},
        {"name": "keep", "rooms": [3, 5], "entry": "crest"},
    ]
    judged_levels(rooms, {"rooms": 14}, area=areas, progression={"abilities": ["crest"]})


def test_an_area_of_large_rooms_that_an_optional_item_opens_lies_off_the_way():
    rooms = {"small": room("o"), "vault": room("oo", tags=["vaults"])}
    areas = [{"name": "vaults", "rooms": [2, 3], "entry": "torch"}]
    judged_levels(rooms, {}, 3, area=areas, progression={"optional": ["torch"]})


def test_a_kit_needs_no_room_of_one_cell():
    judged_levels({"wide": room("oo"), "ell": room("oo/o.")}, {"goal": "bottom"}, 3)


def test_large_rooms_leave_a_cell_for_every_other_room():
    rooms = {"small": room("o"), "great": room("oo/oo")}
    judged_levels(rooms, {"mask": "....\n....\n..#.\n....", "rooms": 12}, 4)


def test_every_required_door_of_a_large_room_gets_a_neighbour():
    rooms = {"small": room("o", weight=5), "hub": room("oo", doors="required", min=1, max=1)}
    judged_levels(rooms, {"rooms": 16}, 4)


def test_a_door_in_a_notch_or_across_two_cells_stays_shut():
    askew = "####+####\n#.......#\n+.......+\n#...#+###\n#####"
    rooms = {"small": room("o"), "askew": room("o") | {"map": askew}}
    for level in judged_levels(rooms, {}, 3):
        assert all(d.facing.step[0] for d in level.doors for n in d.rooms if _is_upright(level, n))


def _is_upright(level, number):
    return level.rooms[number].template == "askew" and level.rooms[number].turn in (0, 180)


@pytest.mark.parametrize(
    ("rooms", "grid", "error", "message"),
    [
        ({"odd": box(width=7, height=5)}, {"cell": [5, 5]}, BadInput, "odd.*7×5.* 5, 9, 13… tiles"),
        ({"a": room("o"), "b": room("o"), "c": room("oo")}, {}, BadInput, "without grid.cell"),
        ({"vast": room("/".join(["o" * 11] * 10))}, {"cell": [5, 5]}, BadInput, "limit of 100"),
        ({"wide": room("oo")}, {"cell": [5, 5], "size": [5, 5]}, Impossible, "each room takes 2"),
    ],
)
def test_rooms_that_do_not_suit_the_cells_are_refused(rooms, grid, error, message):
    with pytest.raises(error, match=message):
        Recipe(room=rooms, grid=grid).generate(1)
