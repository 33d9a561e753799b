from collections import Counter
from statistics import mean

import pytest

from latchwork import Impossible, OutOfBudget, load
from latchwork.assembly.tile_map import TileMap
from latchwork.recipe.retries import Retries
from tests import brute
from tests.kits import CROSS, box, grown

HALLS = {"cross": box(), "bend": box("ne", turn=True), "tee": box("nes", 9, 7, turn=True)}
ENDS = {
    "porch": box(middle="@", role="start"),
    "throne": box("s", middle="G", role="goal", turn=True),
    "hoard": box("s", 5, 5, middle="$", role="loot", turn=True),
}
KIT = HALLS | ENDS
REQUIRED = {"room_defaults": {"doors": "required"}}
EVERY_SHAPE = {doors: box(doors, turn=True) for doors in ("n", "ne", "ns", "nes", "nesw")}
DROP = """
    ###+###
    #.....#
    ###v###
    #.....#
    ###+###
"""


def levels(recipe, count=12):
    made = [recipe.generate(seed) for seed in range(count)]
    assert [brute.faults(level, recipe) for level in made] == [[]] * count
    return made


def roles(level):
    return Counter(room.role for room in level.rooms)


def doors_of(level, room):
    return [door for door in level.doors if room.id in door.rooms]


@pytest.mark.parametrize("core", [1, 2, 3, 5, 12, 60])
@pytest.mark.parametrize("walls", ["shared", "separate"])
def test_exactly_core_rooms_are_grown_and_the_goal_comes_on_top(core, walls):
    for level in levels(grown(KIT, {"walls": walls}, core_rooms=core), 4):
        count = roles(level)
        assert (count["start"], count["room"], count["goal"]) == (1, core - 1, 1)
        assert len(level.doors) == len(level.rooms) - 1


def test_the_start_has_a_grown_room_on_each_exit():
    for level in levels(grown(KIT)):
        beside = [level.rooms[door.rooms[1]].role for door in doors_of(level, level.rooms[0])]
        assert beside == ["room"] * 4


def test_a_start_with_doors_anywhere_has_one_on_each_side():
    ell = "#####\n#...#\n#...#\n#...#####\n#.......#\n#.......#\n#########"
    rooms = {"ell": {"map": ell, "role": "start"}, "hall": box("", 5, 5)}
    for level in levels(grown(rooms, {"room_defaults": {"doors": "anywhere"}})):
        sides = sorted(door.facing for door in doors_of(level, level.rooms[0]))
        assert sides == ["east", "north", "south", "west"]


def test_compactness_keeps_rooms_near_the_start():
    def depth(compactness):
        recipe = grown(KIT, core_rooms=60, compactness=compactness)
        return mean(room.depth for seed in range(20) for room in recipe.generate(seed).rooms)

    assert depth(1) < depth(0.5) < depth(0)


def test_the_goal_is_far_from_the_start():
    for level in levels(grown(KIT, core_rooms=40, loop_chance=0.5)):
        depths = brute.depths(level)
        grown_depths = [depths[room.id] for room in level.rooms if room.role == "room"]
        assert depths[level.goal.room] >= max(grown_depths) - 1


def test_a_path_begins_late_keeps_its_size_and_is_inherited():
    rooms = KIT | {"tomb": box(role="cursed"), "niche": box("ns", role="cursed", turn=True)}
    recipe = grown(rooms, core_rooms=30, paths=[{"role": "cursed", "after": 9, "size": [4, 7]}])
    for level in levels(recipe, 25):
        cursed = [room for room in level.rooms if room.role == "cursed"]
        assert 4 <= len(cursed) <= 7
        assert cursed[0].id >= 9
        assert {room.template for room in cursed} <= {"tomb", "niche"}
        ends = [[level.rooms[room].path for room in door.rooms] for door in level.doors]
        assert ends.count([None, "cursed"]) == 1
        assert ["cursed", None] not in ends
        assert level.rooms[level.goal.room].path is None


def test_a_path_is_by_default_more_than_a_stub_and_less_than_the_level():
    recipe = grown(KIT, core_rooms=30, paths=[{"role": "wing", "after": 5}])
    assert {roles(level)["wing"] for level in levels(recipe, 30)} == {3, 4, 5, 6}


def test_a_path_of_dead_ends_is_one_room_unless_more_are_asked_for():
    rooms = KIT | {"shrine": box("n", role="holy", turn=True)}
    assert {roles(lv)["holy"] for lv in levels(grown(rooms, paths=[{"role": "holy"}]))} == {1}
    with pytest.raises(Impossible, match="dead ends: shrine"):
        grown(rooms, paths=[{"role": "holy", "size": [2, 3]}]).generate(1)


def test_loot_share_sets_how_many_exits_are_capped():
    loot = {
        share: sum(roles(level)["loot"] for level in levels(grown(KIT, loot_share=share)))
        for share in (0, 0.5, 1)
    }
    assert loot[0] == 0
    assert 0.35 < loot[0.5] / loot[1] < 0.7


def test_every_exit_with_space_gets_loot():
    for level in levels(grown({"cross": box(), "hoard": box("s", role="loot", turn=True)})):
        cells = {(room.x, room.y) for room in level.rooms}
        for room in level.rooms:
            if room.role == "room":
                around = {(room.x + 6 * dx, room.y + 6 * dy) for dx, dy in brute.STEP.values()}
                assert around <= cells


def test_a_room_with_required_exits_to_spare_is_replaced():
    for level in levels(grown(EVERY_SHAPE | ENDS, REQUIRED, core_rooms=25, loot_share=0)):
        assert roles(level)["loot"] == 0
        for room in level.rooms:
            if room.role == "room":
                assert len(doors_of(level, room)) == len(room.template)


def test_required_exits_are_capped_when_no_room_could_replace_theirs():
    for level in levels(grown({"tee": box("nes", 11, 9, turn=True)} | ENDS, REQUIRED)):
        assert all(len(doors_of(level, r)) == 3 for r in level.rooms if r.template == "tee")


def test_a_kit_that_can_only_make_a_line_makes_one():
    rooms = {"porch": box("e", role="start"), "hall": box("ew"), "end": box("w", role="goal")}
    for level in levels(grown(rooms, REQUIRED, core_rooms=9), 2):
        assert (level.width, level.height) == (6 * 10 + 1, 7)


def test_loops_join_doors_that_meet_and_no_others():
    tree, looped = (grown({"cross": box()}, loop_chance=chance) for chance in (0, 1))
    assert all(len(level.doors) == len(level.rooms) - 1 for level in levels(tree))
    assert all(len(level.doors) > len(level.rooms) for level in levels(looped))


def test_a_loop_whose_doors_miss_by_one_tile_is_not_made():
    skewed = "##+####\n#.....#\n+.....#\n#.....+\n#.....#\n#.....#\n###+###"
    for level in levels(grown({"skewed": {"map": skewed}}, {"walls": "separate"}, loop_chance=1)):
        assert all(len(door.tiles) == 2 for door in level.doors)
        assert all(
            len({x for x, _ in d.tiles}) + len({y for _, y in d.tiles}) == 3 for d in level.doors
        )


def test_doors_anywhere_make_loops_too():
    recipe = grown({"hall": box("") | {"doors": "anywhere"}}, core_rooms=30, loop_chance=1)
    assert sum(len(level.doors) - len(level.rooms) + 1 for level in levels(recipe)) > 5


def test_bounds_hold():
    for level in levels(grown(KIT, bounds=[45, 25])):
        assert (level.width <= 45, level.height <= 25) == (True, True)


def test_every_seed_ends_when_doors_face_the_bounds():
    recipe = grown({"cross": box()}, core_rooms=5, bounds=[43, 7])
    assert {recipe.generate(seed).height for seed in range(300)} == {7}


def test_a_large_room_with_a_min_is_placed_in_tight_bounds_or_named():
    rooms = KIT | {"nave": box("ns", 21, 21, min=1, weight=0.01)}
    for level in levels(grown(rooms, core_rooms=8, bounds=[36, 40])):
        assert "nave" in {room.template for room in level.rooms}
    with pytest.raises(OutOfBudget, match=r"nave .*`min`.*bounds"):
        grown(rooms, core_rooms=3, bounds=[24, 24]).generate(1)
    with pytest.raises(Impossible, match=r"nave.*21×21.*bounds"):
        grown(rooms, core_rooms=3, bounds=[60, 20]).generate(1)


def test_min_max_and_depth_hold():
    rooms = KIT | {
        "rare": box(min=2, max=3, weight=0.001),
        "once": box(max=1, weight=100),
        "deep": box(depth=[7, 99], min=1),
        "off": box(weight=0),
    }
    for level in levels(grown(rooms, core_rooms=25, loop_chance=1)):
        uses, depths = Counter(room.template for room in level.rooms), brute.depths(level)
        assert (2 <= uses["rare"] <= 3, uses["once"], uses["off"]) == (True, 1, 0)
        assert min(depths[room.id] for room in level.rooms if room.template == "deep") >= 7


def test_weight_is_the_rooms_however_many_variants_it_has():
    lopsided = box()["map"].replace("#.....#", "#.#...#", 1)
    rooms = {"one": box(weight=3), "eight": {"map": lopsided, "turn": True, "mirror": True}}
    recipe = grown(rooms, core_rooms=50)
    uses = Counter(room.template for seed in range(30) for room in recipe.generate(seed).rooms)
    assert uses["one"] / uses["eight"] == pytest.approx(3, rel=0.15)


def test_rooms_with_cut_off_doors_never_fail_the_proof():
    split = "####+##\n#..#..#\n+..#..+\n#..#..#\n##+####"
    recipe = grown(KIT | {"split": {"map": split, "weight": 5, "turn": True}}, core_rooms=80)
    stage = recipe.stage(1)
    for seed in range(6):
        first = next(Retries(seed, 1, stage.layout).arrangements(None))
        proven = TileMap(stage.kit, first, (), exact=False).proven()
        assert sum(room.template == "split" for room in proven.rooms) > 10


def test_a_drop_is_used_only_on_the_way_to_the_goal():
    recipe = grown(KIT | {"drop": {"map": DROP, "turn": True, "min": 2}}, core_rooms=20)
    for level in levels(recipe):
        assert sum(room.template == "drop" for room in level.rooms) >= 2


def test_one_way_doors_pair_in_with_out():
    legend = {"i": {"door": "boss", "passage": "in"}, "o": {"door": "boss", "passage": "out"}}
    rooms = HALLS | {
        "lair": {"map": "#####\n#.G.#\n##i##", "role": "goal", "turn": True},
        "lobby": {"map": "##o##\n#...#\n##+##", "max": 1, "turn": True},
    }
    for level in levels(grown(rooms, {"legend": legend})):
        [door] = [door for door in level.doors if door.kind == "boss"]
        assert [level.rooms[room].template for room in door.rooms] == ["lobby", "lair"]
        assert (door.forward, door.back) == ("always", "never")


def test_a_small_room_may_sit_in_a_u():
    u = """
        #####     #####
        #...#     #...#
        #...#     #...#
        #...#     #...#
        #...###+###...#
        #.......@.....#
        ###############
    """
    rooms = {"u": {"map": u, "role": "start"}, "end": box("s", 7, 4, role="goal")}
    recipe = grown(rooms, {"room_defaults": {"turn": True, "mirror": True}}, core_rooms=1)
    made = levels(recipe, 60)
    assert {(level.width, level.height) for level in made} == {(15, 7), (7, 15)}
    assert len({(level.rooms[0].mirror, level.rooms[0].turn) for level in made}) == 8


@pytest.mark.parametrize(("walls", "tiles"), [("shared", 6), ("separate", 8)])
def test_doors_in_thick_walls_open_from_end_to_end(walls, tiles):
    thick = """
        ###++###
        ###++###
        ##....##
        ++....++
        ++....++
        ##....##
        ###++###
        ###++###
    """
    for level in levels(grown({"thick": {"map": thick}}, {"walls": walls}), 3):
        assert {len(door.tiles) for door in level.doors} == {tiles}


def test_random_tiles_vary_and_never_block_a_used_door():
    rubble = "###+###\n#.?.?.#\n+??#??+\n#.???.#\n###+###"
    legend = {"?": {"choose": {"#": 1, ".": 1}}}
    recipe = grown({"rubble": {"map": rubble}}, {"legend": legend}, core_rooms=40)
    for level in levels(recipe, 4):
        insides = {level.tiles[r.y + 1 : r.y + 4, r.x + 1 : r.x + 6].tobytes() for r in level.rooms}
        assert len(insides) > 20
        assert level.generator.attempts == 1


def test_diagonal_steps_pass_between_corners():
    squeeze = "##+##\n##.##\n#.###\n#+###"
    rooms = {"squeeze": {"map": squeeze}, "a": box("s", role="start"), "b": box("n", role="goal")}
    levels(grown(rooms, {"movement": {"diagonal": True}}, core_rooms=4), 2)
    with pytest.raises(Impossible, match="squeeze"):
        grown(rooms, core_rooms=4).generate(1)


def test_gated_terrain_is_crossed_with_what_the_player_has_or_finds():
    legend = {"~": {"terrain": "water", "needs": "boat"}, "b": {"item": "boat"}}
    rooms = HALLS | {"isle": {"map": "#####\n#.G.#\n#~~~#\n##+##", "role": "goal"}}
    with pytest.raises(Impossible, match="isle"):
        grown(rooms, {"legend": legend}).generate(1)
    levels(grown(rooms, {"legend": legend, "has": ["boat"]}), 3)
    levels(grown(rooms | {"dock": box(middle="b", max=1)}, {"legend": legend}), 3)


@pytest.mark.parametrize(
    ("rooms", "keys", "named"),
    [
        (
            {"wide": {"map": "#++#\n#..#\n####", "role": "start"}, "slim": box()},
            {},
            ["slim", "1 wide", "wide", "2 wide"],
        ),
        ({"hall": box(depth=[0, 1])}, {}, ["at most 5", "`depth` allows 2"]),
        ({"hall": box(max=12)}, {}, ["13 rooms", "hall", "only 12"]),
        ({"hall": box() | {"doors": "required"}}, {}, ["hall", "required", "one door"]),
        ({"hall": box(max=4)}, {}, ["13 rooms", "hall", "only 4"]),
        (KIT | {"many": box(min=20)}, {}, ["20", "many", "11 places"]),
        (KIT, {"bounds": [12, 12]}, ["bounds", "144"]),
        (KIT, {"paths": [{"role": "x", "after": 10, "size": [5, 6]}]}, ["'x'", "15", "12"]),
        ({"porch": box(role="start"), "end": box("n", turn=True)}, {}, ["dead ends", "end"]),
    ],
)
def test_what_no_seed_can_meet_is_impossible_and_says_why(rooms, keys, named):
    with pytest.raises(Impossible) as error:
        grown(rooms, **keys).generate(1)
    assert [word for word in named if word not in str(error.value)] == []


@pytest.mark.parametrize("name", ["grow", "zelda"])
def test_the_shared_recipes_make_sound_levels(shared, name):

    levels(load(shared / "recipes" / f"{name}.toml"), 3)


def goal_depth_over_deepest(level):
    return level.rooms[level.goal.room].depth / max(
        r.depth for r in level.rooms if r.role == "room"
    )


NO_DEAD_END = {doors: box(doors, turn=True) for doors in ("ne", "ns", "nes", "nesw")}


@pytest.mark.parametrize("hoard", [box("s", 9, 9), box("s", 5, 5, max=3)], ids=["large", "few"])
def test_the_goal_is_far_when_required_exits_are_hard_to_cap(hoard):
    rooms = NO_DEAD_END | ENDS | {"hoard": hoard | {"role": "loot", "turn": True}}
    for level in levels(grown(rooms, REQUIRED, core_rooms=20), 5):
        assert goal_depth_over_deepest(level) > 0.66


def test_required_doors_make_loops_though_the_kit_has_no_dead_end():
    made = levels(grown(NO_DEAD_END | ENDS, REQUIRED, core_rooms=20, loop_chance=1), 30)
    assert sum(len(level.doors) - len(level.rooms) + 1 for level in made) >= 10


def test_the_only_room_that_fits_the_goal_is_kept_for_it():
    rooms = {
        "porch": ENDS["porch"],
        "cross": box(),
        "lobby": {"map": "##B##\n#...#\n##+##", "max": 1, "turn": True},
        "lair": {"map": "#####\n#.G.#\n##B##", "role": "goal", "turn": True},
    }
    for level in levels(grown(rooms, {"legend": {"B": {"door": "boss"}}}, core_rooms=25), 5):
        assert (goal_depth_over_deepest(level) > 1, level.generator.attempts) == (True, 1)


def test_a_drop_is_crossed_and_never_wasted_as_a_dead_end():
    for level in levels(grown(KIT | {"drop": {"map": DROP, "turn": True, "weight": 3}}), 8):
        assert all(len(doors_of(level, r)) == 2 for r in level.rooms if r.template == "drop")
    rooms = {"a": box("s", role="start"), "drop": {"map": DROP}, "b": box("n", role="goal")}
    assert levels(grown(rooms, core_rooms=3), 1)[0].height == 7 + 4 + 4 + 6


@pytest.mark.parametrize("floor", [{"terrain": "grass"}, {"choose": {",": 1, "m": 3}}])
def test_any_clear_floor_takes_doors_the_start_and_the_goal(floor):
    legend = {".": floor, ",": {"terrain": "dirt"}}
    levels(grown({"yard": box("") | {"doors": "anywhere"}}, {"legend": legend}), 2)


def test_the_start_and_the_goal_may_stand_where_a_wall_might_have_been():
    legend = {"?": {"choose": {"#": 1, ".": 3}}}
    levels(grown({"ruin": {"map": CROSS.replace(".", "?")}}, {"legend": legend}), 3)
