"""A failed proof names the room at fault, whether it is made from rooms or from tiles."""

import pytest

from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Setback
from latchwork.kit import Kit, Legend, Room, Rules, Symbol
from latchwork.layouts import Arrangement, Placed, Thing, link
from latchwork.movement.terrain import Movement

OPEN = "#######\n#.....#\n+.....+\n#.....#\n#######"
WALLED = "#######\n#..#..#\n+..#..+\n#..#..#\n#######"
PIT = "#######\n#.....#\n+.....+\n###v###\n###.###\n#######"
CAGE = "#######\n#.....#\n+.....+\n#######\n###c###\n#######"


def row_of_rooms(middle, goal_room):
    """The rooms `first`, `middle` and `last`, from west to east."""
    drawings = {"first": OPEN, "middle": middle, "last": OPEN}
    rules = Rules(Legend({"c": Symbol(item="coin")}), Movement())
    kit = Kit({name: Room(map=drawing) for name, drawing in drawings.items()}, rules, {})
    named = {template.name: template.drawn for template in kit.templates}
    rooms = [Placed(named[name], 6 * number, 0) for number, name in enumerate(drawings)]
    links = [
        link(n, rooms[n].variant.doors[1], n + 1, rooms[n + 1].variant.doors[0]) for n in (0, 1)
    ]
    start, goal = Thing("start", "start", 0, 2, 2), Thing("goal", "goal", goal_room, 1, 1)
    return kit, Arrangement(rooms, links, start, goal)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    ("middle", "goal_room", "code", "room"),
    [
        (WALLED, 2, "assembly.goal_unreachable", "middle"),
        (WALLED, 0, "assembly.room_unreachable", "last"),
        (PIT, 2, "assembly.trap_in_room", "middle"),
        (CAGE, 2, "assembly.thing_unreachable", "middle"),
    ],
)
def test_the_room_at_fault_is_named(middle, goal_room, code, room, exact):
    with pytest.raises(Setback) as error:
        TileMap(*row_of_rooms(middle, goal_room), (), exact=exact).proven()
    assert (error.value.code, error.value.room) == (code, room)
    assert room in error.value.cause
