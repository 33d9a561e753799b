"""Gated terrain that is not firm. Every verdict here is also the simulator's."""

import pytest
from msgspec import structs

import latchwork
from latchwork.errors import BadInput
from latchwork.geometry import SOUTH
from latchwork.logic.requirements import Has
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.side.setup import start_faults
from latchwork.studio.play import Game
from tests.movement.side.maps import KINDS, agreed_verdict, input_of, verdict
from tests.movement.side.worlds import LEGEND, ROOMS, recipe

FINS = {"has": ("missiles",)}
GAS, WATER, GEYSER = "%~A"


def lake(kind, width=8, depth=1):
    banks = ["." * (width + 2)] * 6 + [f"@{'.' * width}G"]
    return "\n".join([*banks, *[f"#{kind * width}#"] * depth, "#" * (width + 2)])


@pytest.mark.parametrize("kind", [GAS, WATER, GEYSER])
def test_only_a_player_with_the_item_crosses_and_others_jump_it_like_a_pit(kind):
    assert verdict(lake(kind), **FINS) == "safe"
    assert verdict(lake(kind, 4)) == "safe"
    assert verdict(lake(kind, 5)) == "unwinnable"
    assert verdict(lake(kind, 2), jump=0, reach=2) == "safe"


def test_firm_terrain_carries_everybody_even_if_it_is_a_ladder():
    assert verdict(lake("M")) == verdict(lake("L")) == "safe"


def test_it_is_not_a_trap_if_it_kills_but_a_player_with_the_item_sinks():
    assert verdict(lake(GAS, 3, depth=5)) == "safe"
    assert verdict(lake(GAS, 3, depth=5), **FINS) == "trap"
    assert verdict(lake(WATER, 3, depth=5), **FINS) == "safe"


@pytest.mark.parametrize("kind", [GAS, WATER])
def test_a_start_above_it_falls_in(kind):
    shaft = f"#@##\n#.##\n#{kind}##\n#..G\n####"
    assert verdict(shaft, height=1) == "unwinnable"
    assert verdict(shaft, height=1, **FINS) == "safe"


def test_a_start_in_it_cannot_win():
    map_input = input_of("...\n@.G\n###")
    map_input.tiles[1, 0] = [*KINDS].index(GAS)
    assert "is in gas, which needs missiles" in str(*start_faults(map_input))
    assert agreed_verdict(structs.replace(map_input, **FINS)) == "safe"


def test_a_locked_door_above_it_can_still_be_stood_on():
    hatch = [(x, 7) for x in range(1, 9)]
    assert verdict(lake(GAS), gates=[OpenDoor(hatch, SOUTH, forward=Has("missiles"))]) == "safe"


def misty_switch(mist):
    """A corridor whose red block opens by a switch, with mist that the switch makes deadly."""
    map_input = input_of("#####\n@.rRG\n#####", height=1)
    map_input.tiles[1, mist] = [*KINDS].index(":")
    return map_input


def test_a_switch_that_would_kill_the_player_where_they_stand_is_not_flipped():
    assert agreed_verdict(misty_switch(1)) == "safe"
    assert agreed_verdict(misty_switch(2)) == "unwinnable"


def test_a_switch_that_would_take_the_ground_away_is_not_flipped():
    for ground, wanted in (("--#", "safe"), ("---", "unwinnable")):
        assert verdict(f"#######\n@r..rBG\n##{ground}##", height=1, reach=0) == wanted


def test_play_by_hand_offers_no_fatal_flip_and_no_step_onto_water():
    for mist, offered in ((1, True), (2, False)):
        game = Game(misty_switch(mist))
        turn = game.turn(structs.replace(game.start, at=(2, 1), at_hand="red"))
        assert any(choice.key == "flip" for choice in turn.choices) == offered
        assert ("flip" in turn.refusals) != offered
    for has in ((), ("missiles",)):
        game = Game(input_of(lake(WATER), has=has))
        ends = {choice.after.at for choice in game.turn(game.start).choices}
        assert ((1, 6) in ends) == bool(has)


@pytest.mark.parametrize(
    ("keys", "needs"), [({}, "fins"), ({"ladder": True}, "fins"), ({"firm": True}, "always")]
)
def test_a_rooms_table_lists_the_item(keys, needs):
    legend = LEGEND | {"~": {"terrain": "water", "needs": "fins", **keys}}
    pool = "##########\n#........#\n+........+\n+........+\n##~~~~~~##\n##########"
    made = recipe({"it": pool, "hub": ROOMS["ladder"]}, grow={}, legend=legend)
    assert latchwork.check(made).rooms[1].needs["A"]["B"] == needs


def test_firm_is_refused_without_needs_but_not_in_top_view():
    rock = {"terrain": "rock", "firm": True}
    with pytest.raises(BadInput, match="`firm` is for gated terrain; add `needs`"):
        recipe(grow={}, legend=LEGEND | {"M": rock})
    top = recipe(grow={}, movement={}, legend=LEGEND | {"M": rock | {"needs": "bombs"}})
    assert any(kind.firm for kind in top.generate(1).terrain)
