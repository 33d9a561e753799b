"""Drawn locks, switches that work once and a wide body for mixed recipes, and their audit."""

from random import Random

from tests.mixed.data_audit import drawn_characters
from tests.mixed.plays import DOOR_KEY


def add_locks_and_width(seed, table):
    random, is_top = Random(f"locks/{seed}"), table["movement"].get("view") != "side"
    if random.random() < 0.15 and "lever" not in str(table.get("progression")):
        table["legend"]["s"] |= {"once": True}
    if random.random() < 0.15:
        table["legend"]["L"] = {"spends": random.choice(["key", "key", DOOR_KEY])}
        table["legend"]["D"] = {"door": "plain", "spends": DOOR_KEY}
        # A few locks, since each doubles the states that the judge lists.
        name = random.choice([*table["room"]])
        room = table["room"][name]
        locked = {"map": _locked(random, room["map"]), "max": 2 if is_top else 1, "weight": 5}
        table["room"][f"{name}_locked"] = room | locked
    has_sizes = "chunk" in table or "cell" in table.get("grid", ())
    if random.random() < 0.12 and is_top and not has_sizes:
        table["movement"]["width"] = 2
        for room in table["room"].values():
            room["map"] = _doubled(room["map"], "arena" not in table)


def _locked(random, drawn):
    """A room with a lock in one column, or on one tile, or in one of its doors."""
    rows, kind = [list(row) for row in drawn.split("\n")], random.choice("ccctd")
    floor = [(x, y) for y, row in enumerate(rows) for x, char in enumerate(row) if char == "."]
    if kind == "d" and "+" in rows[0]:
        rows[0] = ["D" if char == "+" else char for char in rows[0]]
    elif floor:
        column, row = random.choice(floor)
        for x, y in floor:
            if x == column and (kind == "c" or y == row):
                rows[y][x] = "L"
    return "\n".join(map("".join, rows))


def _doubled(drawn, has_walls):
    """Each row and column inside the walls twice. Things are not copied."""

    def twice(lines):
        last = len(lines) - 1
        for number, line in enumerate(lines):
            yield line
            if not (has_walls and number in (0, last)):
                yield ["." if char in "@G$mbfgs!" else char for char in line]

    rows = drawn.split("\n")
    rows = [row.ljust(max(map(len, rows))) for row in rows]
    columns = twice([*zip(*twice(rows), strict=True)])
    return "\n".join(map("".join, zip(*columns, strict=True)))


def broken_locks(level, table):
    if level.once != ("lever",) * table["legend"].get("s", {}).get("once", False):
        yield "once"
    for chars in drawn_characters(level, table) if "L" in table["legend"] else ():
        for (x, y), char in chars.items():
            if char == "L" and level.terrain[level.tiles[y, x]].spends not in level.consumable:
                yield f"the lock at {x, y}"
        for door in level.doors:
            if door.spends != DOOR_KEY and "D" in map(chars.get, door.tiles):
                yield f"the lock of door {door.id}"
