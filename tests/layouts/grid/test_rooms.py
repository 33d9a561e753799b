"""Each cell gets a room with the doors that it needs."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from latchwork import BadInput, Impossible, OutOfBudget, Recipe
from tests import brute
from tests.kits import box

EVERY_SHAPE = ["".join(sides) for n in range(1, 5) for sides in combinations("nesw", n)]


def checked(rooms, count=8, /, keys=None, **grid):
    """Levels that are sound, and keep `min`, `max`, `depth` and roles."""
    recipe = Recipe(room=rooms, grid=grid, **(keys or {}))
    made = [recipe.generate(seed) for seed in range(count)]
    for level in made:
        assert [*brute.faults(level, recipe), *broken_rules(level, recipe)] == []
    return made


def broken_rules(level, recipe):
    kit, depths = recipe.stage(1).kit, brute.depths(level)
    templates, uses = {t.name: t for t in kit.templates}, Counter(r.template for r in level.rooms)
    yield from (f"uses of {n}" for n, t in templates.items() if not t.min <= uses[n] <= t.max)
    for room in level.rooms:
        template = templates[room.template]
        if room.depth != depths[room.id] or not template.suits_depth(room.depth):
            yield f"depth of {room.id}"
        if template not in kit.serving(room.role):
            yield f"role of {room.id}"


def uses(levels):
    return Counter(room.template for level in levels for room in level.rooms)


def wide(room):
    """The same room with doors three wide."""
    rows = [list(row) for row in room["map"].split()]
    for x, y in [(x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c == "+"]:
        for by in (-1, 1):
            rows[y + by * (x in (0, 6))][x + by * (y in (0, 6))] = "+"
    return room | {"map": "\n".join(map("".join, rows))}


def test_a_weight_is_the_rooms_however_many_variants_it_has():
    lopsided = box(turn=True, mirror=True)
    lopsided["map"] = lopsided["map"].replace("#.....#", "#.m...#", 1)
    recipe = Recipe(room={"a": lopsided, "b": box(weight=3), "c": box(weight=0)}, grid={})
    used = uses(recipe.generate(seed) for seed in range(100))
    assert (used["b"] / 2000, used["c"]) == (pytest.approx(0.75, abs=0.03), 0)


@pytest.mark.parametrize("loop_chance", [0, 1])
def test_rooms_with_required_doors_go_where_they_use_them_all(loop_chance):
    rooms = {sides: box(sides) | {"doors": "required"} for sides in EVERY_SHAPE}
    made = checked(rooms, loop_chance=loop_chance)
    assert len(uses(made)) >= 12
    assert any(len(level.doors) > 19 for level in made) == bool(loop_chance)


@pytest.mark.parametrize("shapes", [["n", "ns", "ne"], ["n", "nesw"], ["n", "ns", "nesw"]])
def test_growth_keeps_to_the_shapes_that_the_kit_has(shapes):
    rooms = {sides: box(sides, turn=True) | {"doors": "required"} for sides in shapes}
    assert uses(checked(rooms, 4, loop_chance=0.5)).keys() == set(shapes)


def test_a_scarce_junction_is_used_no_more_than_it_may_be_in_a_large_level():
    rooms = {"end": box("n"), "hall": box("ns"), "bend": box("ne"), "cross": box(min=3, max=3)}
    assert uses(checked(rooms, 2, keys={"room_defaults": {"turn": True}}, rooms=60))["cross"] == 6


def test_each_of_as_many_rooms_as_cells_can_be_used_once():
    for limit in ({"min": 1}, {"max": 1}):
        made = checked({f"room_{n}": box(**limit) for n in range(12)}, 3, rooms=12, loop_chance=1)
        assert set(uses(made).values()) == {3}


def test_depth_holds_after_loops_have_shortened_the_way():
    rooms = {
        "shallow": box(depth=(0, 3)),
        "deep": box(depth=(4, 99)),
        "vault": box(role="chest", depth=(7, 99)),
        "shrine": box(min=1, max=1, depth=(5, 5)),
    }
    made = checked(rooms, rooms=25, loop_chance=1, special={"chest": 1})
    assert all(len(level.doors) > 24 for level in made)


@pytest.mark.parametrize("depth", [(4, 7), (16, 17)])
def test_the_tree_leans_to_bring_the_goal_to_its_depth(depth):
    made = checked({"hall": box(), "lair": box(role="goal", depth=depth)}, 4, rooms=24)
    assert uses(made)["lair"] == 4


def test_a_kit_whose_only_dead_ends_are_the_start_and_the_goal_gives_a_line():
    rooms = {
        "hall": box("ns"),
        "bend": box("ne"),
        "in": box("n", role="start"),
        "out": box("n", role="goal"),
    }
    for level in checked(rooms, 4, keys={"room_defaults": {"turn": True, "doors": "required"}}):
        assert level.rooms[level.goal.room].depth == 19


def test_doors_of_two_widths_meet_through_an_adapter():
    adapter = [*wide(box("n"))["map"].split()[:-1], "###+###"]
    rooms = {"narrow": box(), "wide": wide(box()), "adapter": {"map": "\n".join(adapter)}}
    made = checked(rooms, keys={"room_defaults": {"turn": True}}, loop_chance=0.5)
    assert {len(door.tiles) for level in made for door in level.doors} == {1, 3}


def test_the_goal_is_entered_by_its_own_kind_of_door_and_that_door_is_one_way():
    legend = {"I": {"door": "boss", "passage": "in"}, "O": {"door": "boss", "passage": "out"}}
    rooms = {
        "hall": box(),
        "porch": {"map": box()["map"].replace("+", "O", 1), "max": 1},
        "lair": {"map": box("s")["map"].replace("+", "I"), "role": "goal"},
    }
    for level in checked(rooms, keys={"legend": legend, "room_defaults": {"turn": True}}):
        [door] = [door for door in level.doors if door.kind == "boss"]
        assert (door.rooms.index(level.goal.room), door.back == "never") in ((1, True), (0, False))


@pytest.mark.parametrize("walls", ["shared", "separate"])
def test_doors_anywhere_slide_along_the_wall_and_meet_drawn_ones(walls):
    rooms = {"free": box("", weight=3) | {"doors": "anywhere"}, "drawn": box()}
    made = checked(rooms, keys={"walls": walls}, loop_chance=1)
    assert len({door.tiles[0][0] - made[0].rooms[door.rooms[0]].x for door in made[0].doors}) > 3
    assert uses(made)["drawn"] > 10


def test_a_room_that_requires_two_doors_in_one_wall_gets_both():
    twin = box("s", turn=True)["map"].replace("#######", "#+###+#", 1)
    rooms = {"hall": box(), "twin": {"map": twin, "doors": "required", "turn": True, "min": 2}}
    for level in checked(rooms, 4):
        assert 2 in Counter(door.rooms for door in level.doors).values()


def test_a_room_whose_doors_are_cut_off_inside_is_used_by_one_part():
    split = """
        ###+###
        #...#.#
        #..#..#
        +.#...+
        ##....#
        #.....#
        ###+###
    """
    made = checked({"hall": box(), "split": {"map": split, "weight": 9}}, loop_chance=1)
    assert uses(made)["split"] > 20


def test_a_room_with_no_way_back_is_used_only_on_the_way_to_the_goal():
    drop = {"map": box("ns")["map"].replace("#.....#", "#vvvvv#", 1), "turn": True, "weight": 20}
    assert uses(checked({"hall": box(), "drop": drop}, loop_chance=0.3))["drop"] > 3


def test_the_start_and_the_goal_may_have_one_door_that_never_turns():
    rooms = {"hall": box(), "stair": box("s", role="start"), "lair": box("w", role="goal")}
    assert uses(checked(rooms))["lair"] == 8


@pytest.mark.parametrize(
    ("rooms", "error", "message"),
    [
        ({"a": box(), "b": box(), "c": box(width=9)}, BadInput, "room.c: it is 9×7, .* a is 7×7"),
        ({"a": box(max=5)}, Impossible, "needs 20 rooms from a, .* allows only 5"),
        ({"a": box(min=21)}, Impossible, "come to 21, but the level has 20"),
        ({"a": box() | {"doors": "required"}}, Impossible, "start room is a dead end"),
        ({"a": box("n", turn=True)}, Impossible, "no room can be walked through"),
        (
            {"a": box(), "b": wide(box(role="goal"))},
            Impossible,
            r"b: .*\(3 wide\).* a has .*1 wide",
        ),
        ({"a": box(), "b": box(min=1, depth=(30, 40))}, Impossible, "b has min = 1, but its `dep"),
        ({"a": box(role="start")}, Impossible, "no room with the role 'goal'"),
    ],
)
def test_a_kit_that_can_never_serve_is_refused_before_any_search(rooms, error, message):
    with pytest.raises(error, match=message):
        Recipe(room=rooms, grid={}).generate(1)


def test_check_tells_of_a_room_whose_doors_meet_no_other():
    askew = {"map": box("")["map"].replace("#######", "#+#####", 1)}
    [fault] = Recipe(room={"a": box(), "askew": askew}, grid={}).faults
    assert (fault.room, "at 1 tiles along" in fault.message) == ("askew", True)


def random_room(random):
    clutter = "." * random.choice([10, 60, 200]) + "###^v<>m$?~@G"
    rows = [["#", *random.choices(clutter, k=5), "#"] for _ in range(5)]
    rows = [["#"] * 7, *rows, ["#"] * 7]
    for side in random.sample(range(4), random.choice([1, 2, 3, 4, 4])):
        along = random.choice([3, 3, 3, 1])
        x, y = [(along, 0), (6, along), (along, 6), (0, along)][side]
        rows[y][x] = random.choice("+" * 12 + "IO")
    return {
        "map": "\n".join(map("".join, rows)),
        "doors": random.choice(["optional"] * 3 + ["required", "anywhere"]),
        "turn": random.random() < 0.8,
        "mirror": random.random() < 0.5,
        "role": random.choice([None] * 8 + ["start", "goal", "chest"]),
        "min": random.choice([0] * 12 + [1]),
        "max": random.choice([None] * 6 + [2]),
        "depth": random.choice([None] * 8 + [[0, 2], [2, 50]]),
    }


def random_recipe(seed):
    random = Random(seed)
    return Recipe(
        room={f"room_{number}": random_room(random) for number in range(random.randint(4, 9))},
        grid={
            "rooms": random.randint(4, 14),
            "loop_chance": random.choice([0, 1]),
            "special": {"chest": random.randint(1, 2)},
        },
        legend={
            "?": {"choose": {"#": 1, ".": 2, "m": 1}},
            "~": {"terrain": "water", "needs": "boat"},
            "I": {"door": "plain", "passage": "in"},
            "O": {"door": "plain", "passage": "out"},
        },
        walls=random.choice(["shared", "separate"]),
        movement={"diagonal": random.random() < 0.3},
    )


@settings(max_examples=35)
@given(st.integers(0, 10**9))
def test_on_kits_that_nobody_designed_every_level_is_sound_and_keeps_every_rule(seed):
    recipe = random_recipe(seed)
    try:
        recipe.stage(1).layout.budget = 5000
        level = recipe.generate(seed)
    except (Impossible, OutOfBudget):
        assume(False)
    assert [*brute.faults(level, recipe), *broken_rules(level, recipe)] == []
