import random

import pytest
from msgspec import structs

import latchwork
from latchwork.checking import check
from latchwork.geometry import SOUTH
from latchwork.logic.requirements import Has
from latchwork.movement.map_input import OpenDoor
from latchwork.studio.play import Game
from latchwork.studio.workspace import LoadedLevel
from tests.studio.pilot import followed, search, winning_choices

LEGEND = """
[legend]
k = { item = "lamp" }
j = { item = "boots" }
s = { switch = "red" }
D = { terrain = "dark", needs = "lamp" }
R = { terrain = "red_gate", needs = "red" }
N = { terrain = "blue_gate", needs = "not red" }
H = { terrain = "ladder", ladder = true }
"=" = { terrain = "plank", platform = true }
x = { terrain = "spikes", deadly = true }
"""
MOVEMENTS = {
    "top": "",
    "diagonal": "[movement]\ndiagonal = true",
    "side": '[movement]\nview = "side"\nheight = 1\njump = 1\nreach = 2\nwith.boots.jump = 3',
    "tall": '[movement]\nview = "side"\nheight = 2\njump = 2\nreach = 2\nwith.boots.height = 1',
    "fragile": '[movement]\nview = "side"\nmax_fall = 3\nwith.boots.height = 1',
    "cat": '[movement]\nview = "side"\njump = 1\nwith.boots.height = 1\nwith.lamp.jump = 5',
    "growing": '[movement]\nview = "side"\nheight = 1\njump = 1\nreach = 2\nwith.boots.height = 3',
}


@pytest.fixture
def checked(tmp_path):
    def checked(text, movement="top"):
        (tmp_path / "legend.toml").write_text(LEGEND + MOVEMENTS[movement])
        report = check(text, legend=tmp_path / "legend.toml")
        return report, Game(report.subject.map_input)

    return checked


def press(game, keys):
    turn = game.turn(game.start)
    for key in keys.split():
        turn = game.turn(next(choice.after for choice in turn.choices if choice.key == key))
    return turn


def test_items_and_switches_open_the_way_and_a_refusal_says_what_is_missing(checked):
    _, game = checked("########\n#k@DsRG#\n########")
    assert press(game, "").refusals == {"right": "This needs lamp"}
    at_switch = "left right right right"
    assert press(game, at_switch).refusals == {"right": "This needs red"}
    assert press(game, f"{at_switch} flip").held == {"lamp": 1, "red": 1}
    assert press(game, f"{at_switch} flip flip").held == {"lamp": 1}
    won = press(game, f"{at_switch} flip right right")
    assert (won.state.won, won.choices) == (True, [])


def test_in_side_view_arrows_walk_fall_and_climb_and_jumps_are_aimed(checked):
    _, game = checked("#######\n#.....#\n#@.G..#\n##.H###\n#..H..#\n#######", "side")
    assert press(game, "right").state.at == (2, 4)
    assert press(game, "right right up").state.at == (3, 3)
    assert any(not choice.key and choice.after.won for choice in press(game, "").choices)


def test_in_side_view_an_arrow_hops_a_low_step_and_a_gate_says_what_it_needs(checked):
    _, game = checked("######\n#..DG#\n#@####\n######", "side")
    assert press(game, "right").state.at == (2, 1)
    assert press(game, "right").refusals == {"right": "This needs lamp"}


CAT = """
    ##########
    #...k....#
    #@j.....G#
    #####.####
    #####.####
    #####.####
    #####.####
    ##########
"""


def test_a_losing_play_passes_under_what_its_small_body_does_not_touch(checked):
    report, game = checked(CAT, "cat")
    assert "lamp" in report.cause
    assert game.held(followed(game, report, "trap")[-1].after) == {"boots": 1}


@pytest.mark.parametrize(
    ("rows", "key", "sentence", "tile"),
    [
        ("..# @..", "right", None, None),
        (
            ".#. @..",
            "right",
            "This gap is too small for a body 2 tiles tall: this needs boots",
            (2, 2),
        ),
        (".D. @..", "right", "This needs lamp", (2, 1)),
        ("... @x.", "right", "The player would die in the spikes", (2, 2)),
        ("... @.. #.# #x#", "right", "The fall would end in the spikes", (2, 4)),
        (
            "... @.. #.# #.# #.# #.#",
            "right",
            "This fall is too long: the player survives 3 tiles",
            (2, 6),
        ),
        ("... @.. =## ...", "down", "The plank is passed only from below", (1, 3)),
        ("D.. ... @..", "up", "This needs lamp", (1, 1)),
    ],
)
def test_in_side_view_a_blocked_move_says_why_and_where(checked, rows, key, sentence, tile):
    drawn = [f"#{row}##" for row in rows.split()]
    drawn[0] = drawn[0][:-2] + "G#"
    turn = press(checked("\n".join(["######", *drawn, "######"]), "fragile")[1], "")
    assert turn.refusals.get(key) == sentence
    assert turn.obstacles.get(key) == (tile and [tile])


@pytest.mark.parametrize(("start", "key"), [((1, 2), "down"), ((1, 6), "up")])
def test_a_locked_hatch_says_what_it_needs_from_above_and_from_below(checked, start, key):
    shaft = checked("####\n#..#\n#@G#\n#.##\n#.##\n#.##\n#.##\n####", "tall")[0].subject.map_input
    hatch = OpenDoor([(1, 3)], SOUTH, Has("lamp"), Has("lamp"))
    turn = press(Game(structs.replace(shaft, start=start, doors=[hatch])), "")
    assert (turn.refusals[key], turn.obstacles[key]) == ("This hatch needs lamp", [(1, 3)])


def test_a_key_is_spent_once_and_a_door_refuses_a_player_with_none():
    level = latchwork.load("crypt").generate(2, overrides={"progression.keys": 1})
    game = (loaded := LoadedLevel(level)).game
    [(paid, choice)] = [
        (game.held(choice.after), choice)
        for choice in winning_choices(loaded)
        if any(news.startswith("Opened") for news in choice.news)
    ]
    assert not paid["key"]
    beside = game.turn(choice.after).choices[0].after
    assert choice.after.at in [back.after.at for back in game.turn(beside).choices]
    keyless = game.turn(type(beside)(beside.at))
    assert "This door takes one key" in keyless.refusals.values()


@pytest.mark.parametrize("movement", ["top", "diagonal", "side", "tall", "growing"])
def test_a_player_can_win_just_the_maps_that_the_prover_can(checked, movement):
    chance, verdicts = random.Random(movement), []
    for _ in range(60):
        cells = chance.choices(
            "." * 16 + "#" * 7 + "kjsDDRRNHx" + "><" * ("side" not in movement), k=40
        )
        cells[8], cells[0], cells[chance.randrange(12, 40)] = "@", ".", "G"
        rows = ["#" + "".join(cells[y : y + 8]) + "#" for y in range(0, 40, 8)]
        text = "\n".join(["#" * 10, *rows, "#" * 10])
        report, game = checked(text, movement)
        verdicts.append(report.finishable)
        assert bool(search(game, game.start, lambda state: state.won)) == report.finishable, text
        if report.walkthrough:
            assert followed(game, report, "walkthrough")[-1].after.won, text
        if report.trap:
            end = followed(game, report, "trap")[-1].after
            assert not search(game, end, lambda state: state.won), text
    assert set(verdicts) == {True, False}
