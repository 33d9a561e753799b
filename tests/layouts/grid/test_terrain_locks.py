"""A grid that grows from its start lays the locks of `by_terrain` across the way to the goal."""

import pytest

from latchwork import Recipe
from latchwork.graphs import neighbours, reached

ITEMS = {"fins": "~", "boots": "%", "axe": "V"}
HALL = """
    ##+##
    #...#
    +.$.+
    #...#
    ##+##"""
GATE = """
    #####
    #.?.#
    +.?.+
    #.?.#
    #####"""


def gated():
    """Gates are so rare here that chance would not put three in a row."""
    gates = {
        item: {"map": GATE.replace("?", tile), "weight": 0.001, "turn": True}
        for item, tile in ITEMS.items()
    }
    return Recipe(
        grid={"rooms": 24, "start": "top", "loop_chance": 1},
        room={"hall": {"map": HALL}, **gates},
        legend={tile: {"terrain": f"{item}_gate", "needs": item} for item, tile in ITEMS.items()},
        progression={"abilities": [*ITEMS], "by_terrain": [*ITEMS]},
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_locks_lie_in_order_and_no_loop_gets_round_one(seed):
    level = gated().generate(seed)
    gates = sorted((r for r in level.rooms if r.template in ITEMS), key=lambda room: room.depth)
    assert [room.template for room in gates] == [*ITEMS]
    for gate in gates:
        doors = [door.rooms for door in level.doors if gate.id not in door.rooms]
        beside = neighbours(len(level.rooms), doors)
        assert level.goal.room not in reached([level.start.room], beside.__getitem__)
