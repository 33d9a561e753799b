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


def gated(floors):
    """Gates are so rare here that chance would not put three in a row."""
    gates = {
        item: {"map": GATE.replace("?", tile), "weight": 0.001, "turn": True}
        for item, tile in ITEMS.items()
    }
    return Recipe(
        grid={"rooms": 24, "start": "top", "loop_chance": 1, "floors": floors},
        room={"hall": {"map": HALL}, **gates},
        legend={tile: {"terrain": f"{item}_gate", "needs": item} for item, tile in ITEMS.items()},
        progression={"abilities": [*ITEMS], "by_terrain": [*ITEMS]},
    )


@pytest.mark.parametrize("floors", [1, 2])
@pytest.mark.parametrize("seed", range(4))
def test_the_locks_lie_in_order_and_no_loop_gets_round_one(seed, floors):
    level = gated(floors).generate(seed)
    gates = sorted((r for r in level.rooms if r.template in ITEMS), key=lambda room: room.depth)
    assert [room.template for room in gates] == [*ITEMS]
    for gate in gates:
        doors = [way.rooms for way in level.passages if gate.id not in way.rooms]
        beside = neighbours(len(level.rooms), doors)
        assert level.goal.room not in reached([level.start.room], beside.__getitem__)
