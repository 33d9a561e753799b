"""`[movement.expert]`, and moves as gates in generated levels."""

import json

import pytest

import latchwork
from latchwork import BadInput, Impossible, OutOfBudget
from latchwork.movement.terrain import Abilities
from tests.movement.side.maps import verdict
from tests.movement.side.worlds import ROOMS, judge, recipe, wins_without

PIT = """\
#########
#.......#
#.......#
#.......#
#....#..#
#....#..#
#....#..#
#G.@.#..#
######..#
######..#
#########"""
GATE = """\
#########
#.......#
#.......#
#.....G.#
#....####
#....####
#....####
#j.@.####
#########"""


def checked(tmp_path, drawing, expert):
    rules = tmp_path / "rules.toml"
    keys = 'view = "side"\nwith.boots.jump = 4\n' if "j" in drawing else 'view = "side"\n'
    rules.write_text(f'[movement]\n{keys}{expert}\n[legend]\nj = {{ item = "boots" }}')
    return latchwork.check(drawing, legend=rules)


def test_a_pit_that_only_the_expert_gets_into_is_a_trap_with_its_play(tmp_path):
    assert checked(tmp_path, PIT, "")
    report = checked(tmp_path, PIT, "expert.jump = 4")
    assert (report.finishable, report.softlock_free) == (True, False)
    assert report.trap[-1]["to"][0] > 5
    assert "Only the expert" in report.cause


def test_the_plain_player_must_get_out_of_a_pit_that_the_expert_could_leave():
    shallow = PIT.replace("######..#\n", "")
    assert verdict(shallow, bodies={}, expert=Abilities(jump=4)) == "trap"


def test_the_expert_wins_nothing_for_the_plain_player(tmp_path):
    assert not checked(tmp_path, GATE.replace("j", "."), "expert.jump = 4").finishable


def test_an_expert_who_skips_a_lock_makes_a_map_unsound(tmp_path):
    assert checked(tmp_path, GATE, "expert.reach = 6")
    report = checked(tmp_path, GATE, "expert.jump = 4")
    assert report.softlock_free
    assert not report
    assert "reaches the goal at (6, 3) without 'boots'" in str(report)


FLAT = """
    ##########
    #........#
    +........+
    +.$....m.+
    ##########"""
CLIFF = """
    ##########
    #........#
    #........#
    #........#
    #....#...#
    #....#...#
    +....#...+
    +....#...+
    ##########"""
CHASM = """
    ##########
    ##########
    +........+
    +........+
    ###xxx####
    ##########"""
GATES = [({"air_jumps": 1}, CLIFF), ({"wall_jump": True}, CLIFF), ({"dash": 3}, CHASM)]
LAYOUTS = [{"grow": {"core_rooms": 4}}, {"graph": {"rooms": 4, "loops": 0}}]


def gated(move, gate, layout, **movement):
    return recipe(
        {"flat": FLAT, "gate": gate},
        movement={"view": "side", "with": {"skill": move}, **movement},
        progression={"abilities": ["skill"], "by_terrain": ["skill"] * ("grow" in layout)},
        **layout,
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("move", "gate"), GATES, ids=["air jump", "wall jump", "dash"])
def test_a_move_from_an_item_is_a_gate(move, gate, layout):
    level = gated(move, gate, layout).generate(1)
    judge(level)
    assert not wins_without(level, "skill")


def test_no_level_is_made_whose_gate_the_expert_skips():
    assert gated(*GATES[0], LAYOUTS[0], expert={"reach": 5}).generate(1)
    skipped = gated(*GATES[0], LAYOUTS[0], expert={"jump": 4})
    skipped.stage(1).layout.budget = 4000
    with pytest.raises((Impossible, OutOfBudget), match=r"movement\.expert"):
        skipped.generate(1)


@pytest.mark.parametrize(
    ("keys", "version"),
    [({}, 1), ({"dash": 0, "width": 1}, 1), ({"expert": {"dash": 1}}, 1), ({"coyote": True}, 2)],
)
def test_a_level_is_version_2_only_if_the_plain_player_has_a_further_move(tmp_path, keys, version):
    level = recipe({"flat": FLAT}, movement={"view": "side", **keys}, **LAYOUTS[0]).generate(1)
    latchwork.save(level, path := tmp_path / "level.json")
    assert json.loads(path.read_text())["version"] == version
    assert latchwork.load_level(path) == level


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"wrap": True}, "wrap"),
        ({"jump": 0, "air_jumps": 1}, "air_jumps"),
        ({"view": "top", "dash": 2}, "dash"),
        ({"view": "top", "expert": {}}, "expert"),
        ({"expert": {"with": {"boots": {"jump": 6}}}}, "expert.with.boots"),
    ],
)
def test_a_key_that_cannot_hold_is_refused_by_name(keys, named):
    with pytest.raises(BadInput, match=f"movement.{named}"):
        recipe(ROOMS, movement={"view": "side", **keys}, grow={}).generate(1)


def test_new_terrain_comes_back_from_a_tiled_map(tmp_path):
    legend = {
        "W": {"terrain": "pool", "liquid": True},
        "!": {"terrain": "spring", "spring": 5},
        "T": {"terrain": "track", "lift": True},
    }
    rooms, movement = {"flat": FLAT.replace("$....m", "$W!T.m")}, {"view": "side", "dash": 2}
    level = recipe(rooms, legend=legend, movement=movement, **LAYOUTS[0]).generate(1)
    latchwork.save(level, tmp_path / "level.tmj")
    scene = latchwork.check(tmp_path / "level.tmj").subject.map_input
    assert scene.movement == level.movement
    assert {k for k in scene.terrain if k.gives_moves} == {
        k for k in level.terrain if k.gives_moves
    }
