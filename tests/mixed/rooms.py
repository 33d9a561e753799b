"""Random rooms for mixed recipes: plain enough to fit together, with a hazard or two each."""

from tests.kits import random_room

SIDES = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


def legend(random, side_view):
    """Every kind of entry. `?` and `!` are random tiles, and `!` may give an item or a switch."""
    firm = {"firm": True} if side_view and random.random() < 0.5 else {}
    return {
        "~": {"terrain": "water", "needs": "fins", "ladder": side_view and random.random() < 0.7},
        "%": {"terrain": "rubble", "needs": "bombs", **firm},
        "&": {"terrain": "reef", "needs": random.choice(["fins or bombs", "lamp", "gem >= 2"])},
        "R": {"terrain": "gate", "needs": "lever", **firm},
        "r": {"terrain": "bars", "needs": "not lever", **firm},
        "o": {"terrain": "pillar", "solid": True},
        "x": {"terrain": "spikes", "deadly": True},
        "H": {"terrain": "ladder", "ladder": True},
        "=": {"terrain": "plank", "platform": True},
        "f": {"item": random.choice(["fins", "fins", "bombs", "lamp", "key", "boots"])},
        "g": {"item": "gem"},
        "s": {"switch": "lever"},
        "b": {"marker": "barrel"},
        "B": {"door": "boss"},
        "I": {"door": "chute", "passage": "in"},
        "O": {"door": "chute", "passage": "out"},
        "?": {"choose": {"#": 1, ".": 2, random.choice("m$>~x"): 1}},
        "!": {"choose": {random.choice("ffsg"): 1, ".": random.choice([1, 4])}},
    }


def _box(width, height):
    return [
        ["." if 0 < x < width - 1 and 0 < y < height - 1 else "#" for x in range(width)]
        for y in range(height)
    ]


def _text(rows):
    return "\n".join(map("".join, rows))


def _scatter(random, rows, chars, spots):
    for char, (x, y) in zip(chars, random.sample(spots, len(spots)), strict=False):
        rows[y][x] = char


def top_room(random, size, hazards):
    """A box with doors in the middle of its sides, or now and then one of any shape."""
    if size is None and random.random() < 0.15:
        return random_room(random, 1, 1)
    width, height = size or (random.choice([5, 7, 9]), random.choice([5, 7]))
    rows = _box(width, height)
    for dx, dy in random.sample([*SIDES.values()], random.choice([1, 2, 3, 4, 4, 4, 4])):
        x, y = (width - 1) * (dx + 1) // 2, (height - 1) * (dy + 1) // 2
        rows[y][x] = random.choice("+" * 12 + "BIO") if "B" in hazards else "+"
    if (lines := [char for char in hazards if char in "~%&Rr>"]) and random.random() < 0.5:
        char, x = random.choice(lines), random.choice([2, width - 3])
        for row in rows[1:-1]:
            row[x] = char
    spots = [(x, y) for y, row in enumerate(rows) for x, char in enumerate(row) if char == "."]
    things = random.choices("$$$mmmb@G#o" + hazards.replace("B", ""), k=random.randint(1, 4))
    _scatter(random, rows, things + random.choice([[], ["$", "m"]]), spots)
    return _text(rows)


def side_room(random, size, hazards):
    """Doors at floor level, and sometimes a ladder between doors in the floor and the ceiling."""
    width, height = size or (random.choice([7, 9]), random.choice([5, 6, 8]))
    rows, floor, middle = _box(width, height), height - 2, width // 2
    for x in random.choice([[0, -1]] * 5 + [[0], [-1]]):
        rows[floor][x] = rows[floor - 1][x] = "+"
    shape = random.choice(["plain", "plain", "shaft", "shaft", "wall", "crawlway", "pit", "plank"])
    gates = [char for char in hazards if char in "~%&Rr"]
    for y in range(height):
        if shape == "shaft":
            rows[y][middle] = "H" if 0 < y <= floor else "+"
        elif shape == "wall" and 0 < y <= floor and gates:
            rows[y][middle] = gates[0]
        elif (shape == "wall" and max(floor - 4, 2) < y <= floor) or (
            shape == "crawlway" and y < floor
        ):
            rows[y][middle] = "#"
    if shape == "plank":
        rows[floor - 1][2:-2] = "=" * (width - 4)
    if shape == "pit" and not size:
        pit = ["#", "#", *random.choice([*gates, "x", "."]) * (width - 4), "#", "#"]
        rows[-1:] = [*[pit] * random.choice([1, 2, 4]), rows[-1]]
    spots = [(x, floor) for x in range(1, width - 1) if rows[floor][x] == "."]
    spots += [(2, 1)] * (random.random() < 0.2)
    small = [char for char in hazards if char in "fgs?!x"]
    _scatter(random, rows, random.choices([*"$$$mmb@G", *small], k=random.randint(1, 2)), spots)
    return _text(rows)


def plain_room(random, size, side_view):
    """A room with four doors and no hazard."""
    width, height = size or (random.choice([7, 7, 7, 9]), 7)
    rows, middle = _box(width, height), width // 2
    for y in (height - 3, height - 2) if side_view else (height // 2,):
        rows[y][0] = rows[y][-1] = "+"
    for y in range(height):
        rows[y][middle] = "+" if y in (0, height - 1) else "H" if side_view else "."
    spots = [(x, height - 2) for x in range(1, width - 1) if x != middle]
    _scatter(random, rows, "$mmb", spots)
    return _text(rows)


def block(random, role, hazards):
    """An arena's block of 6×6, which keeps the rules of its pool."""
    rows = [["."] * 6 for _ in range(6)]
    corners = [(x, y) for x in (0, 1, 4, 5) for y in (0, 1, 4, 5)]
    marks = {"spawn": "@@$", "fallback": "@@mmm"}.get(role, "mm$")
    clutter = random.choices("#b" + hazards.replace("B", ""), k=random.randint(0, 1))
    if role == "dead":
        rows[0] = ["#"] * 6
        corners = [(x, y) for x, y in corners if y > 1]
    _scatter(random, rows, [*marks, *clutter], corners)
    return _text(rows)
