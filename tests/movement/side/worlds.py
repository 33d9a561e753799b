"""Small side-view kits for each layout, and the simulator's judgement of a level."""

from latchwork import Recipe, load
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
LOCKED = {"progression": {"abilities": ["cat", "boots"], "keys": 1}}
WET = {"rooms": WET_ROOMS, "legend": WET_LEGEND}
KINDS = [
    lambda: recipe(grow={"core_rooms": 6}, progression={"abilities": ["fins", "mask"]}, **WET),
    lambda: recipe(grow={"core_rooms": 5, "loot_share": 0.2}, **LOCKED),
    lambda: recipe(grid={"size": [3, 3], "rooms": 6, "loop_chance": 0.5}, walls="separate"),
    lambda: recipe(graph={"rooms": 6, "loops": 0}, **LOCKED),
    lambda: recipe(
        grid={"size": [4, 4], "rooms": 12, "loop_chance": 0.4},
        progression={"abilities": ["boots", "cat"], "keys": 1, "switches": 1, "one_way": 1},
    ),
    lambda: recipe(graph={"rooms": 12, "loops": 1}, walls="separate", **LOCKED),
    lambda: recipe(grow={"core_rooms": 12, "loop_chance": 1}),
    lambda: load("caverns", overrides={"grid.rooms": 12, "area": []}),
    lambda: recipe(grid={"size": [3, 3], "rooms": 7, "loop_chance": 0.5}, **WET),
    lambda: recipe(graph={"rooms": 6}, progression={"abilities": ["missiles", "fins"]}, **WET),
]


def recipe(rooms=ROOMS, **keys):
    drawn = {name: {"map": room} if isinstance(room, str) else room for name, room in rooms.items()}
    usual = {"legend": LEGEND, "movement": MOVEMENT, "room_defaults": {"mirror": True}}
    return Recipe(room=drawn, **(usual | keys))


def judge(level):
    """Assert that the level is sound tile by tile, and that the product says the same of it."""
    assert agreed_verdict(level_subject(level).map_input, whole=level) == "safe"


def wins_without(level, item):
    map_input = level_subject(level).map_input
    withheld = {tile for tile, name in map_input.items.items() if name == item}
    return Simulator(map_input, withheld).play_everything().finishable
