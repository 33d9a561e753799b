"""Each promise about roles, areas and other ways, on small maps with a fault planted in them."""

import pytest
from msgspec import structs

from latchwork import Progression, Recipe
from latchwork.assembly.promises import Promises
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Setback
from latchwork.layouts import Arrangement, Demand, Placed, Thing, link
from latchwork.logic.requirements import parse
from latchwork.planning.progression import SpendingLock
from latchwork.planning.structure import Area, Special, Structure
from tests.kits import box

ROLES = {"S": "start", "G": "goal", "h": "shop", "m": "lair", "x": "secret"}
SIDE_HALL = "###+###\n#..H..#\n#..H..#\n#..H..#\n+..H..+\n+..H..+\n###+###"
POOL = "###+###\n#~~~~~#\n#~...~#\n+~...~+\n#~...~#\n#~~~~~#\n###+###"
LEGEND = {
    "H": {"terrain": "ladder", "ladder": True},
    "~": {"terrain": "water", "needs": "fins"},
    "k": {"item": "hook"},
}
TOP = Recipe(
    grid={"rooms": 4},
    legend=LEGEND,
    room={"hall": box(), "pool": {"map": POOL}, "shrine": box(middle="k")},
)
SIDE = Recipe(
    grid={"rooms": 4},
    legend={"H": LEGEND["H"]},
    movement={"view": "side"},
    room={"hall": {"map": SIDE_HALL}},
)
PROOFS = {"by rooms": (TOP, True), "whole map": (TOP, False), "side view": (SIDE, True)}


@pytest.fixture(params=PROOFS)
def proof(request):
    return PROOFS[request.param]


def built(proof, cells, doors, items, drawn=None):
    """A letter is a room. `doors` maps two letters to a lock, and `items` a letter to names.

    The rooms `c` and `d` are the area "caves". A lock that begins with `-` spends its item, and
    one with `/` differs by direction. `drawn` names the rooms that are not halls.
    """
    recipe, exact = proof
    kit = recipe.stage(1).kit
    variants = {template.name: template.drawn for template in kit.templates}
    at = {c: (x, y) for y, row in enumerate(cells.split()) for x, c in enumerate(row) if c != "."}
    number = {letter: n for n, letter in enumerate(at)}
    rooms = [
        Placed(
            variants[(drawn or {}).get(letter, "hall")],
            6 * x,
            6 * y,
            ROLES.get(letter, "room"),
            area="caves" if letter in "cd" else None,
        )
        for letter, (x, y) in at.items()
    ]
    links = []
    for (a, b), lock in doors.items():
        step = at[b][0] - at[a][0], at[b][1] - at[a][1]
        [near] = (d for d in rooms[number[a]].variant.doors if d.side.step == step)
        [far] = (d for d in rooms[number[b]].variant.doors if d.side == near.side.opposite)
        forward, back = lock.split("/") if "/" in lock else (lock, lock)
        keys = (
            {"spends": lock[1:]}
            if "-" in lock
            else {"forward": parse(forward), "back": parse(back)}
        )
        links.append(structs.replace(link(number[a], near, number[b], far), **keys))
    things = [
        Thing("switch" if name == "red" else "item", name, number[letter], 1 + n, 5)
        for letter, names in items.items()
        for n, name in enumerate(names.split())
    ]
    ends = Thing("start", "start", number["S"], 4, 5), Thing("goal", "goal", number["G"], 4, 5)
    return TileMap(kit, Arrangement(rooms, links, *ends, things), (), exact=exact).proven()


def promises(tile_map, structure=None, **progression):
    demand = Demand(progression=Progression(**progression), structure=structure or Structure())
    return Promises(tile_map.kit, demand, ())


def judge(tile_map, code, structure=None, **progression):
    """The map breaks the promise with this code, or with `None` it breaks none."""
    try:
        promises(tile_map, structure, **progression).check(tile_map)
        found = None
    except Setback as setback:
        found = setback.code.removeprefix("assembly.")
    assert found == code


@pytest.mark.parametrize(
    ("changed", "code"),
    [
        ({}, None),
        ({"bm": "never/always"}, None),
        ({"bm": "crown and rope"}, None),
        ({"bm": "rope"}, "role_open"),
        ({"bm": "crown or rope"}, "role_open"),
        ({"bm": ""}, "role_open"),
        ({"Sb": "crown"}, "locks_more"),
    ],
)
def test_every_door_into_a_role_has_its_lock_and_no_other_door_has(proof, changed, code):
    doors = {"Sa": "", "Sb": "", "am": "crown", "bm": "crown", "mG": "crown"} | changed
    tile_map = built(proof, "Sa. bmG", doors, {"a": "crown rope"})
    judge(tile_map, code, abilities=("crown",), locks={"lair": "crown"})


def test_a_gap_in_a_wall_is_a_way_in():
    tile_map = built(
        (TOP, False), "Sa. bmG", {"Sa": "", "Sb": "", "am": "x", "mG": "x"}, {"a": "x"}
    )
    judge(tile_map, None, locks={"lair": "x"})
    tile_map.graph = built(
        (TOP, False), "Sa. bmG", {"Sa": "", "Sb": "", "am": "x", "bm": "", "mG": "x"}, {"a": "x"}
    ).graph
    judge(tile_map, "role_open", locks={"lair": "x"})


def test_terrain_may_not_give_an_ability_of_locks_a_second_use():
    doors, wanted = {"Sa": "", "ab": "", "SG": "fins"}, {"locks": {"goal": "fins"}}
    for items, code in ({"S": "fins"}, None), ({"S": "fins", "b": "heart"}, "locks_more"):
        tile_map = built((TOP, True), "GSab", doors, items, {"a": "pool"})
        judge(tile_map, code, abilities=("fins",), **wanted)


@pytest.mark.parametrize(
    ("doors", "items", "code"),
    [
        ({}, "key key", None),
        ({"Sh": ""}, "key key", "role_open"),
        ({"Sh": "-coin"}, "key coin", "role_open"),
        ({"aG": ""}, "key", "too_few_to_spend"),
        ({"aG": ""}, "key key", "key_door_bypassed"),
    ],
)
def test_a_shop_spends_a_key_on_top_of_keys_and_need_guard_nothing(proof, doors, items, code):
    tile_map = built(proof, "hSaG", {"Sh": "-key", "Sa": "", "aG": "-key"} | doors, {"a": items})
    judge(tile_map, code, keys=1, locks={"shop": SpendingLock("key")})


@pytest.mark.parametrize(
    ("items", "code"),
    [
        ({"m": "hook"}, None),
        ({"S": "hook"}, "found_elsewhere"),
        ({"m": "hook", "a": "hook"}, "found_elsewhere"),
        ({"m": "hook hook"}, "found_twice"),
    ],
)
def test_an_item_lies_only_in_its_role(proof, items, code):
    tile_map = built(proof, "mSaG", {"Sm": "", "Sa": "hook", "aG": ""}, items)
    judge(tile_map, code, abilities=("hook",), found_in={"hook": "lair"})
    judge(tile_map, "not_found", found_in={"map": "lair"})


def test_a_drawn_copy_is_the_one():
    for items, code in ({}, None), ({"m": "hook"}, "found_twice"):
        tile_map = built((TOP, True), "mSG", {"Sm": "", "SG": "hook"}, items, {"m": "shrine"})
        judge(tile_map, code, abilities=("hook",), found_in={"hook": "lair"})


def test_loot_and_random_tiles_are_told_where_an_item_may_not_lie(proof):
    tile_map = built(
        proof, "mSahG", {"Sm": "", "Sa": "bow", "ah": "hook", "hG": ""}, {"m": "bow hook"}
    )
    wanted = {"found_in": {"hook": "lair", "heart": "lair"}, "never_in": ("shop",)}
    rules = promises(tile_map, abilities=("bow", "hook"), order="shuffled", **wanted)
    banned = [{*rules.too_early(tile_map)(room, 2, 5)} for room in range(4)]
    every = {"bow", "hook", "heart"}
    assert banned == [{"bow", "hook"}, every, {"hook", "heart"}, every]
    assert {*rules.ordered} == every


@pytest.mark.parametrize(
    ("lock", "items", "wanted", "code"),
    [
        ("-key", {"a": "key", "h": "heart"}, {"keys": 1}, None),
        ("-key", {"a": "key", "h": "key"}, {"keys": 1}, None),
        ("-key", {"h": "key"}, {"keys": 1}, "needed_in"),
        ("hook", {"h": "hook"}, {"abilities": ("hook",)}, "needed_in"),
        ("hook", {"a": "hook", "h": "hook"}, {"abilities": ("hook",)}, "needed_in"),
        ("red", {"h": "red"}, {"switches": ("red",)}, "needed_in"),
        ("red", {"h": "red"}, {}, "needed_in"),
        ("gem >= 2", {"a": "gem", "h": "gem"}, {}, "needed_in"),
    ],
)
def test_some_roles_hold_nothing_that_is_needed(proof, lock, items, wanted, code):
    tile_map = built(proof, "hSaG", {"Sh": "", "Sa": "", "aG": lock}, items)
    judge(tile_map, code, never_in=("start", "shop"), **wanted)


@pytest.mark.parametrize(
    ("doors", "items", "code"),
    [
        ({}, {}, None),
        ({"Sa": ""}, {}, "neither_needed"),
        ({"eG": "hook"}, {}, "not_enough"),
        ({}, {"S": "hook", "a": "wings"}, "not_enough"),
        ({"Sa": "hook or wings", "Sb": "hook or wings"}, {}, "no_own_way"),
    ],
)
def test_either_item_is_enough_by_a_way_of_its_own(proof, doors, items, code):
    doors = {"Sa": "hook", "Sb": "wings", "ae": "", "be": "", "eG": ""} | doors
    tile_map = built(proof, "Sa. beG", doors, {"S": "hook wings"} | items)
    judge(tile_map, code, either=(("hook", "wings"),))


@pytest.mark.parametrize(
    ("doors", "items", "code"),
    [
        ({}, {"a": "bow", "b": "hook"}, None),
        ({"Sb": "bow"}, {"a": "bow", "b": "hook"}, "one_order"),
        ({"Sb": "-key", "ae": "bow"}, {"a": "bow", "e": "key", "b": "hook"}, "one_order"),
    ],
)
def test_an_open_order_is_more_than_one(proof, doors, items, code):
    doors = {"Sa": "", "Sb": "", "ae": "", "SG": "bow and hook"} | doors
    tile_map = built(proof, "eaSb ..G.", doors, items)
    judge(tile_map, code, abilities=("bow", "hook"), order="open")


@pytest.mark.parametrize(
    ("doors", "items", "code"),
    [
        ({}, {}, None),
        ({"ad": "never/always"}, {}, None),
        ({"ad": ""}, {}, "area_open"),
        ({"ad": "rope"}, {}, "area_open"),
        ({}, {"d": "", "G": "map"}, "not_held"),
        ({}, {"a": "map"}, "not_held"),
    ],
)
def test_an_area_needs_its_entry_and_holds_its_items(proof, doors, items, code):
    doors = {"Sa": "", "Sc": "lamp", "ad": "lamp", "cd": "", "aG": "", "de": "map and lamp"} | doors
    tile_map = built(proof, "SaG cde", doors, {"S": "lamp rope", "d": "map", "e": "gem"} | items)
    area = Area(name="caves", rooms=(2, 2), entry="lamp", holds=("map",))
    judge(tile_map, code, Structure((area,)), optional=("map",))


def test_terrain_may_be_the_entry_of_an_area():
    caves = Structure((Area(name="caves", rooms=(1, 1), entry="fins"),))
    for drawn, code in ({"a": "pool"}, None), ({"b": "pool"}, "area_open"):
        doors = {"SG": "", "Sa": "", "ac": "", "cb": ""}
        judge(built((TOP, True), "GSacb", doors, {"S": "fins"}, drawn), code, caves)


@pytest.mark.parametrize(
    ("doors", "code"),
    [
        ({}, None),
        ({"ab": "hook"}, None),
        ({"Sa": "hook"}, "touching_bypasses"),
        ({"Sa": "-key"}, "touching_bypasses"),
        ({"Sa": "never/always"}, "touching_needed"),
    ],
)
def test_a_touching_room_is_on_no_needed_way_and_gets_round_no_lock(proof, doors, code):
    doors = {"Sa": "", "Se": "", "ex": "", "ax": "", "ab": "", "bG": ""} | doors
    tile_map = built(proof, "SabG ex..", doors, {"S": "hook key"})
    judge(tile_map, code, Structure(special={"secret": Special(touches=2)}))
