"""Plain recipes with special rooms and areas, on each layout that can have them."""

from latchwork import Recipe
from tests.mixed.judge import level_faults

HALL = "####+####\n#m......#\n#.......#\n+.......+\n#.......#\n#......$#\n####+####"
LAYOUTS = {
    "grid": ("grid", {"rooms": 22, "loop_chance": 0.3}, "optional"),
    "grow": ("grow", {"core_rooms": 22, "loop_chance": 0.3}, "optional"),
    "grow, doors anywhere": ("grow", {"core_rooms": 22, "loop_chance": 0.3}, "anywhere"),
    "graph": ("graph", {"rooms": 22, "loops": 2}, "anywhere"),
}


def table_of(layout, special=None, rooms=None, **keys):
    """`rooms` has the keys of further rooms, which are halls unless they have a `map`."""
    name, own, doors = LAYOUTS[layout]
    drawing = HALL.replace("+", "#") if doors == "anywhere" else HALL
    hall = {"map": drawing, "doors": doors, "turn": False, "mirror": False}
    room = {name: hall | more for name, more in ({"hall": {}} | (rooms or {})).items()}
    layout_keys = own | {"special": special or {}}
    return {"legend": {}, "walls": "shared", "has": [], "room": room, name: layout_keys, **keys}


def levels(layout, *args, count=4, **keys):
    """Each is judged by brute force, and by the audit of every key."""
    table = table_of(layout, *args, **keys)
    recipe = Recipe(**table)
    for seed in range(count):
        level = recipe.generate(seed)
        assert level_faults(level, recipe, table) == []
        yield level


def with_role(level, role):
    return [room for room in level.rooms if room.role == role]


def doors_of(level, room):
    return [door for door in level.doors if room.id in door.rooms]


def beside(level, room):
    return [level.rooms[sum(door.rooms) - room.id] for door in doors_of(level, room)]


def holders(level, name):
    return [level.rooms[e.room] for e in level.entities if e.name == name]
