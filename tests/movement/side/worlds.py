"""Small side-view kits for each layout, and the simulator's judgement of a level."""

from latchwork import Recipe
from latchwork.checking.levels import level_subject
from tests.movement.side.maps import agreed_verdict
from tests.simulator import Simulator

LEGEND = {
    "H": {"terrain": "ladder", "ladder": True},
    "=": {"terrain": "plank", "platform": True},
    "x": {"terrain": "spikes", "deadly": True},
}
MOVEMENT = {"view": "side", "with": {"cat": {"height": 1}, "boots": {"jump": 5}}}
ROOMS = {
    "ladder": """
        ####++####
        #...H....#
        #...H....#
        #...H....#
        #...H....#
        +........+
        +.$....m.+
        ####++####""",
    "planks": """
        ####++####
        #........#
        #........#
        #...==...#
        #........#
        +==......+
        +......$.+
        ####++####""",
    "skylight": """
        ####++####
        #........#
        #........#
        #........#
        #........#
        +...=....+
        +.$......+
        ####++####""",
    "crawlway": """
        ##########
        #...##...#
        #...##...#
        #...##...#
        #...##...#
        +...##...+
        +.$......+
        ##########""",
    "wall": """
        ##########
        #........#
        #........#
        #....#...#
        #....#...#
        +....#...+
        +.$..#...+
        ##########""",
    "spikes": """
        ##########
        #........#
        #........#
        #........#
        #........#
        +........+
        +...xx...+
        ##########""",
}
WET_LEGEND = LEGEND | {
    "~": {"terrain": "water", "needs": "fins", "ladder": True},
    "%": {"terrain": "gas", "needs": "mask"},
    "M": {"terrain": "rubble", "needs": "missiles", "firm": True},
}
WET_ROOMS = ROOMS | {
    "pool": ROOMS["spikes"].replace("+...xx...+", "+.~~~~~~.+"),
    "fumes": ROOMS["planks"].replace("#...==...#", "#%%.==.%%#").replace("$.+", "$%+"),
    "rubble": ROOMS["ladder"].replace("+.$....m.+", "+.$MMMMm.+"),
}


def recipe(rooms=ROOMS, **keys):
    drawn = {name: {"map": room} if isinstance(room, str) else room for name, room in rooms.items()}
    usual = {"legend": LEGEND, "movement": MOVEMENT, "room_defaults": {"mirror": True}}
    return Recipe(room=drawn, **(usual | keys))


def judge(level):
    """Assert that the level is sound tile by tile, and that the product says the same of it."""
    assert agreed_verdict(level_subject(level).scene, whole=level) == "safe"


def wins_without(level, item):
    map_input = level_subject(level).scene
    withheld = {tile for tile, name in map_input.items.items() if name == item}
    return Simulator(map_input, withheld).play_everything().finishable
