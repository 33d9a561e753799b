"""`[populate]`, on every layout."""

from collections import Counter

import pytest

from latchwork import BadInput, Impossible, OutOfBudget, Recipe
from latchwork.errors import Setback
from tests import brute
from tests.blocks import of_kind, steps_from_start
from tests.kits import box

DEN = """
    ####+####
    #m.....$#
    #.#####.#
    +.#m#m..+
    #.#####.#
    #$.....m#
    ####+####
"""
"""Three mob markers in reach, one walled in, and two for loot."""
LAYOUTS = {
    "grid": {"rooms": 8},
    "grow": {"core_rooms": 7, "loot_share": 0},
    "graph": {"rooms": 8, "corridors": "never"},
}


def furnished(layout="grid", rooms=None, keys=None, **populate):
    keys = {layout: LAYOUTS[layout]} | (keys or {})
    return Recipe(room=rooms or {"den": {"map": DEN}}, populate=populate, **keys)


def names(level, kind):
    return Counter(entity.name for entity in of_kind(level, kind))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_exact_counts_go_on_markers_in_reach_and_the_rest_stay_markers(layout):
    level = furnished(layout, mobs={"rat": 20, "bat": 1}, loot={"herb": 3}).generate(1)
    assert (names(level, "mob"), names(level, "item")) == ({"rat": 20, "bat": 1}, {"herb": 3})
    assert names(level, "marker") == {"mob": 3, "item": 13}
    assert brute.faults(level) == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_changing_it_moves_no_room(layout):
    bare = furnished(layout)
    full = furnished(layout, mobs={"rat": 9}, loot={"weights": {"herb": 1}}, clearance=8)
    for seed in range(5):
        before, after = bare.generate(seed), full.generate(seed)
        assert (before.rooms, before.doors, before.start) == (after.rooms, after.doors, after.start)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nor_does_it_when_the_layout_has_to_try_again_for_reasons_of_its_own(layout):
    rooms = {"den": {"map": DEN}, "nook": {"map": DEN.replace("m", ".", 3)}}

    def on_the_fifth_attempt(recipe):
        arrange = recipe.stage(1).layout.arrange

        def reluctant(attempt):
            if attempt.number < 4:
                raise Setback("not yet")
            return arrange(attempt)

        recipe.stage(1).layout.arrange = reluctant
        return [recipe.generate(seed).rooms for seed in range(3)]

    bare, full = furnished(layout, rooms), furnished(layout, rooms, mobs={"rat": 2}, clearance=3)
    assert on_the_fifth_attempt(bare) == on_the_fifth_attempt(full)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_encounter_that_cannot_fit_is_an_error_with_both_numbers(layout):
    rooms = {"bare": box(), "den": box(middle="m", max=3)}
    with pytest.raises(Impossible, match="needs 5 mobs, but the rooms have at most 3 mob markers"):
        furnished(layout, rooms, mobs={"rat": 5}).generate(1)


def test_one_that_only_the_search_finds_too_large_has_both_numbers_too():
    recipe = furnished(mobs={"rat": 25}, loot={"herb": 1})
    recipe.stage(1).layout.budget = 500
    with pytest.raises(OutOfBudget, match="25 mobs, but the best rooms had 24 markers") as caught:
        recipe.generate(1)
    [(_, times)] = caught.value.causes
    assert f"in {times} attempts" in str(caught.value)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rooms_that_must_be_there_leave_fewer_places_for_richer_ones(layout):
    rooms = {"bare": box(min=3), "den": box(middle="m")}
    with pytest.raises(Impossible, match="needs 6 mobs, but the rooms have at most 5 mob"):
        furnished(layout, rooms, mobs={"rat": 6}).generate(1)


def test_loot_rooms_that_come_on_top_of_a_core_add_only_their_own_markers():
    rooms = {"den": box(middle="m"), "hoard": box(middle="$", role="loot")}
    keys = {"grow": {"core_rooms": 7, "paths": [{"role": "cave"}]}}
    assert names(furnished("grow", rooms, keys, mobs={"rat": 6}).generate(1), "mob") == {"rat": 6}
    with pytest.raises(Impossible, match="needs 9 mobs, but the rooms have at most 8 mob"):
        furnished("grow", rooms, keys, mobs={"rat": 9}).generate(1)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("depth", "most"), [([0, 0], 1), ([7, 99], 1), ([8, 99], 0)])
def test_a_depth_that_few_rooms_can_have_holds_no_more_than_they_do(layout, depth, most):
    recipe = furnished(layout, {"den": box(middle="m")}, mobs={"rat": 2, "depth": depth})
    with pytest.raises(Impossible, match=f"needs 2 mobs, .* at most {most} mob"):
        recipe.generate(1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_richer_rooms_are_taken_when_they_must_be(layout):
    rooms = {"bare": box(weight=50), "den": box(middle="m")}
    assert names(furnished(layout, rooms, mobs={"rat": 6}).generate(1), "mob") == {"rat": 6}


def test_a_grid_takes_richer_rooms_to_make_up_for_markers_near_the_start():
    rooms = {"nest": {"map": DEN.replace("m", ".", 3)}, "den": {"map": DEN, "weight": 1e-6}}
    level = furnished("grid", rooms, mobs={"rat": 8}, clearance=14).generate(1)
    assert names(level, "mob") == {"rat": 8}


def test_a_weighted_table_fills_its_share_in_its_proportions():
    recipe = furnished(loot={"weights": {"herb": 3, "truffle": 1, "none": 0}, "fill": 0.3})
    total = sum((names(recipe.generate(seed), "item") for seed in range(200)), Counter())
    assert total == pytest.approx({"herb": 720, "truffle": 240}, abs=45)
    assert names(furnished(mobs={"weights": {"a": 1}, "count": 5}).generate(1), "mob") == {"a": 5}


def test_tables_keep_to_their_role_path_tags_depth_and_marker():
    rooms = {"den": {"map": DEN}, "tagged": {"map": DEN, "tags": ["wet"], "min": 1}}
    grow = {"core_rooms": 9, "paths": [{"role": "cave", "after": 2}]}
    mobs = [
        {"boss": 1, "Role": "GOAL"},
        {"bat": 2, "path": "cave"},
        {"eel": 1, "tags": ["wet", "deep"]},
        {"weights": {"rat": 1}, "depth": [1, 1]},
        {"mimic": 2, "marker": "item"},
    ]
    for level in map(furnished("grow", rooms, {"grow": grow}, mobs=mobs).generate, range(5)):
        for mob in of_kind(level, "mob"):
            room = level.rooms[mob.room]
            assert {
                "boss": room.role == "goal",
                "bat": room.path == "cave",
                "eel": room.tags == ("wet",),
                "rat": room.depth == 1,
                "mimic": (mob.x - room.x, mob.y - room.y) in ((7, 1), (1, 5)),
            }[mob.name]
        assert names(level, "mob").keys() >= {"boss", "bat", "eel", "mimic"}


def test_exact_counts_that_want_the_same_markers_share_them_out_without_a_retry():
    mobs = [{"rat": 18}, {"guard": 3, "role": ["start", "goal"]}, {"boss": 3, "role": "goal"}]
    for level in map(furnished(mobs=mobs).generate, range(5)):
        assert level.generator.attempts == 1
        assert {mob.room for mob in of_kind(level, "mob") if mob.name == "guard"} == {
            level.start.room
        }


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("clearance", [1, 5, 9, 14])
def test_clearance_is_counted_in_steps_and_not_through_walls(clearance, diagonal):
    keys = {"movement": {"diagonal": diagonal}}
    level = furnished(keys=keys, mobs={"weights": {"rat": 1}}, clearance=clearance).generate(2)
    steps = steps_from_start(level)
    spots = [entity for entity in level.entities if entity.name in ("rat", "mob")]
    assert [e.kind == "mob" for e in spots] == [steps[e.x, e.y] >= clearance for e in spots]


def test_loot_that_opens_a_trap_is_never_left_in_a_level():
    pit = """
        ####+####
        #$......#
        #.###.#.#
        +.#.<~#.+
        #.#####.#
        #.......#
        ####+####
    """
    rooms = {"pit": {"map": pit, "weight": 0.2}, "den": {"map": DEN}}
    keys = {"legend": {"~": {"terrain": "water", "needs": "boat"}}}
    bare, boat = furnished(rooms=rooms, keys=keys), furnished("grid", rooms, keys, loot={"boat": 1})
    assert any(room.template == "pit" for seed in range(6) for room in bare.generate(seed).rooms)
    assert all(brute.faults(boat.generate(seed)) == [] for seed in range(6))


def test_markers_that_loot_brings_within_reach_are_in_the_level():
    keys = {"legend": {"~": {"terrain": "water", "needs": "boat"}}}
    rooms = {"den": {"map": DEN.replace("+.#m#", "+.~m#")}}
    for loot, markers in (({"boat": 1}, 32), ({"herb": 1}, 24)):
        level = furnished("grid", rooms, keys, loot=loot).generate(1)
        assert (names(level, "marker")["mob"], brute.faults(level)) == (markers, [])


def test_each_stage_has_its_own_keys_and_its_own_map():
    stages = [{}, {}, {"populate": {"mobs": {"bat": 2}}, "grid": {"rooms": 5}}]
    recipe = furnished(keys={"stage": stages}, mobs={"rat": 1}, loot={"herb": 1})
    first, second, third = (recipe.generate(7, stage=number) for number in (1, 2, 3))
    assert first.rooms != second.rooms
    assert (len(third.rooms), names(third, "mob"), names(third, "item")) == (
        5,
        {"bat": 2},
        {"herb": 1},
    )


@pytest.mark.parametrize(
    ("mobs", "message"),
    [
        ({"rat": 1.5}, "populate.mobs.rat: expected a whole number"),
        ({"rat": -1}, "populate.mobs.rat: expected"),
        ({"rat": 10**9}, "limit"),
        ({"weight": {"rat": 1}}, "did you mean 'weights'"),
        ({"rat": 1, "fill": 0.5}, "populate.mobs.rat: beside `fill`, names go in weights"),
        ({"fill": 0.5}, "populate.mobs.weights: some name needs a weight"),
        ([{}, {"weights": {"rat": 1}, "fill": 1, "count": 1}], r"mobs\[1\].fill: .* not both"),
        ({"rat": 1, "depth": [3, 1]}, "populate.mobs.depth: it is"),
    ],
)
def test_a_faulty_table_is_refused_by_its_key(mobs, message):
    with pytest.raises(BadInput, match=message):
        furnished(mobs=mobs)


def test_a_misspelt_role_is_pointed_out():
    [warning] = furnished(
        rooms={"den": box(middle="m")}, mobs={"weights": {"rat": 1}, "role": "gaol"}
    ).faults
    assert (warning.key, "did you mean 'goal'" in warning.message) == ("populate.mobs.role", True)
    with pytest.raises(Impossible, match="did you mean 'goal'"):
        furnished(mobs={"rat": 1, "role": "gaol"}).generate(1)


def locked_shop(layout, **progression):
    rooms = {"hall": box(), "stall": box(middle="$", role="shop")}
    keys = {
        layout: LAYOUTS[layout] | {"special": {"shop": {"dead_end": True}}},
        "progression": {"locks": {"shop": {"spends": "coin"}}} | progression,
    }
    return furnished(layout, rooms, keys, loot={"sword": 1, "role": "shop"})


@pytest.mark.parametrize("layout", LAYOUTS)
def test_loot_takes_the_place_of_the_treasure_behind_a_lock(layout):
    level = locked_shop(layout).generate(1)
    assert names(level, "item") == {"coin": 1, "sword": 1} and not names(level, "marker")
    assert brute.faults(level) == []


def test_a_reward_keeps_its_marker_and_only_the_rooms_of_the_table_are_blamed():
    recipe = locked_shop("grid", rewards={"treasure": 1})
    recipe.stage(1).layout.budget = 500
    with pytest.raises(OutOfBudget, match=r"The fewest were in stall\. Draw more markers"):
        recipe.generate(1)
