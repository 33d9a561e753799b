"""Small rooms for tests, and random kits of awkward ones."""

from latchwork import Recipe

CROSS = """
    ###+###
    #.....#
    #.....#
    +.....+
    #.....#
    #.....#
    ###+###
"""


def box(doors="nesw", width=7, height=7, middle=".", **keys):
    """A plain room with a door in the middle of each side that is named."""
    rows = [["#"] * width for _ in range(height)]
    for row in rows[1:-1]:
        row[1:-1] = "." * (width - 2)
    x, y = width // 2, height // 2
    rows[y][x] = middle
    for side, (column, row) in {"n": (x, 0), "e": (-1, y), "s": (x, -1), "w": (0, y)}.items():
        if side in doors:
            rows[row][column] = "+"
    return {"map": "\n".join(map("".join, rows)), **keys}


def grown(rooms, keys=None, **grow):
    """A `grow` recipe of 12 rooms, unless it is told otherwise."""
    return Recipe(room=rooms, grow={"core_rooms": 12, **grow}, **(keys or {}))


def random_room(random, thickness, door_width):
    """A box, an L or a U with random clutter and doors, some of which may be blocked or cut off."""
    width, height = (random.randint(5, 9) + 2 * thickness for _ in range(2))
    shape = {(x, y) for x in range(width) for y in range(height)}
    if thickness == 1 and random.random() < 0.4:
        left = random.choice([0, 3])
        right = width - 3 if left else width // 2
        shape -= {(x, y) for x in range(left, right) for y in range(random.randint(1, 3))}
        shape -= {(x, y) for x, y in shape if (x, y + 1) not in shape and y < height - 1}
    reach = range(-thickness, thickness + 1)
    clutter = "." * random.choice([12, 40, 200]) + "###^v<>m$?~bs%@G"
    cells = {
        (x, y): random.choice(clutter)
        if all((x + dx, y + dy) in shape for dx in reach for dy in reach)
        else "#"
        for x, y in sorted(shape)
    }
    for dx, dy in random.sample([(0, -1), (1, 0), (0, 1), (-1, 0)], random.randint(1, 4)):
        x = {-1: 0, 1: width - 1}.get(dx, random.randint(thickness, width - thickness - door_width))
        y = {-1: 0, 1: height - 1}.get(
            dy, random.randint(thickness, height - thickness - door_width)
        )
        lane = [(x + n * abs(dy), y + n * abs(dx)) for n in range(-1, door_width + 1)]
        if all((x - n * dx, y - n * dy) in shape for x, y in lane for n in range(thickness + 1)):
            cells |= {
                (x - n * dx, y - n * dy): "+" for x, y in lane[1:-1] for n in range(thickness)
            }
    return "\n".join("".join(cells.get((x, y), " ") for x in range(width)) for y in range(height))


def random_keys(random):
    """The keys of a recipe with random rooms and rules, less its layout."""
    thickness, door_width = random.choice([1, 1, 2]), random.choice([1, 1, 2])
    modes = ["optional"] * 3 + ["required"] + ["anywhere"] * (thickness == 1)
    rooms = {
        f"room_{number}": {
            "map": random_room(random, thickness, door_width),
            "doors": random.choice(modes),
            "door_width": door_width,
            "turn": random.random() < 0.8,
            "mirror": random.random() < 0.5,
            "role": random.choice([None] * 6 + ["loot", "goal", "side"]),
            "weight": random.choice([1, 1, 3]),
            "min": random.choice([0] * 12 + [1]),
            "max": random.choice([None] * 6 + [2]),
            "depth": random.choice([None] * 8 + [[0, 2], [2, 50]]),
        }
        for number in range(random.randint(5, 10))
    }
    legend = {
        "?": {"choose": {"#": 1, ".": 2, "m": 1, ">": random.choice([0, 1])}},
        "~": {"terrain": "water", "needs": "boat"},
        "%": {"terrain": "bars", "needs": "not red"},
        "b": {"item": "boat"} if random.random() < 0.2 else {"marker": "barrel"},
        "s": {"switch": "red"},
    }
    if random.random() < 0.8:
        legend |= {"%": {"terrain": "spikes", "deadly": True}, "s": {"marker": "statue"}}
    return {
        "room": rooms,
        "legend": legend,
        "walls": random.choice(["shared", "separate"]),
        "movement": {"diagonal": random.random() < 0.3},
        "has": random.choice([[], [], ["boat"]]),
    }


def on_cells(shape, size=(5, 5), walls="shared", *, side_view=False):
    """An open room with a door in each outer side of each cell. `shape` is such as "oo/o."."""
    (width, height), shared = size, walls == "shared"
    corners = [
        (column * (width - shared), row * (height - shared))
        for row, line in enumerate(shape.split("/"))
        for column, char in enumerate(line)
        if char == "o"
    ]
    whole = {(x + i, y + j) for x, y in corners for i in range(width) for j in range(height)}
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    tiles = {(x, y): ".#"[any((x + i, y + j) not in whole for i, j in around)] for x, y in whole}
    for x, y in corners:
        rows = (height - 3, height - 2) if side_view else (height // 2,)
        doors = [(x + i, y + j) for i in (0, width - 1) for j in rows]
        doors += [(x + width // 2, y + j) for j in (0, height - 1)]
        tiles |= {tile: "+" for tile in doors if tiles[tile] == "#"}
        if side_view:
            shaft = ((x + width // 2, y + j) for j in range(height))
            tiles |= {tile: "H" for tile in shaft if tiles[tile] == "."}
            ledge = ((x + i, y + height - 1) for i in range(width))
            tiles |= {tile: "=" for tile in ledge if tiles[tile] == "."}
        tiles[x + 1, y + height - 2], tiles[x + width - 2, y + height - 2] = "m$"
    right, bottom = (max(tile[axis] for tile in whole) for axis in (0, 1))
    lines = ("".join(tiles.get((x, y), " ") for x in range(right + 1)) for y in range(bottom + 1))
    return "\n".join(lines)
