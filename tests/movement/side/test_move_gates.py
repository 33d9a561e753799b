"""A move that an item gives is a lock wherever the terrain asks for it, on every layout."""

import pytest

from tests.movement.side.worlds import recipe, wins_without

HALL = """
    ##########
    ##########
    ##########
    ##########
    ##########
    ##########
    +........+
    +...$....+
    ##########
    ##########"""
LOW_ROOF = """
    ##########
    ##########
    ##########
    ##########
    ##########
    ##########
    +........+
    +........+
    ####xx####
    ##########"""
HIGH_WALL = """
    ##########
    ##......##
    ##......##
    ##..##..##
    ##..##..##
    ##..##..##
    +...##...+
    +...##...+
    ##########
    ##########"""
GATES = {
    "dash": ({"dash": 3}, LOW_ROOF),
    "double_jump": ({"air_jumps": 1}, HIGH_WALL),
    "wall_jump": ({"wall_jump": True}, HIGH_WALL),
}
LAYOUTS = {
    "grow": {"core_rooms": 5},
    "grid": {"rooms": 6, "size": [9, 1]},
    "graph": {"rooms": 5, "loops": 0},
}


def gated(move, **keys):
    numbers, gate = GATES[move]
    rooms = {"hall": {"map": HALL, "weight": 3}, "gate": gate}
    return recipe(rooms, movement={"view": "side", "with": {move: numbers}}, **keys)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("move", GATES)
def test_the_terrain_is_the_lock_and_no_door_is(move, layout):
    progression = {"abilities": [move]} | ({} if layout == "graph" else {"by_terrain": [move]})
    level = gated(move, progression=progression, **{layout: LAYOUTS[layout]}).generate(1)
    assert not any(move in f"{door.forward} {door.back}" for door in level.doors)
    assert not wins_without(level, move)
