"""In side view, a door in a wall must be as tall as some body."""

import pytest

from latchwork.errors import Impossible
from tests.movement.side.worlds import recipe

LOW = {"hall": "#######\n#.....#\n+.....+\n#######"}
CUT = {"hall": {"map": "#######\n#.....#\n#.....#\n#######", "doors": "anywhere", "door_width": 1}}
LAYOUTS = [
    {"grow": {"core_rooms": 3}},
    {"grid": {"size": [4, 1], "rooms": 3}},
    {"graph": {"rooms": 4, "loops": 0}},
]


@pytest.mark.parametrize("rooms", [LOW, CUT])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_doors_lower_than_the_body_are_named_as_the_cause(rooms, layout):
    with pytest.raises(Impossible, match="the body needs one 2 tiles tall"):
        recipe(rooms, movement={"view": "side"}, **layout).generate(1)
    assert recipe(rooms, movement={"view": "side", "height": 1}, **layout).generate(1)


def test_a_low_door_is_warned_of_unless_an_item_makes_the_body_fit():
    def warned(**movement):
        faults = recipe(LOW, movement={"view": "side", **movement}, **LAYOUTS[0]).faults
        return any("too low for a body 2 tiles tall" in fault.message for fault in faults)

    assert warned()
    assert not warned(**{"with": {"cat": {"height": 1}}})
