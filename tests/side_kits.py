"""Ordinary side-view kits, drawn at random, each with a plan that has loops."""

from random import Random

from tests.graphs import plan, ring

LEGEND = {"H": {"terrain": "ladder", "ladder": True}, "=": {"terrain": "plank", "platform": True}}
PLANS = (ring(4), ring(5), ring(6), [*ring(6), (1, 4), (2, 6)], [*ring(3), (2, 3), (3, 4), (2, 4)])


def side_kit(seed):
    """A recipe's keys. Some kits have doors only in their side walls, and no ladders."""
    random = Random(f"side/{seed}")
    is_flat, door = random.random() < 0.2, random.choice([2, 2, 3])
    rooms = {f"room_{n}": _room(random, door, is_flat, n == 0) for n in range(random.randint(3, 6))}
    keys = {"room": rooms, "movement": {"view": "side"}, "legend": {} if is_flat else LEGEND}
    keys["walls"] = random.choice(["shared", "separate"])
    if is_flat or random.random() < 0.5:
        return keys | {"graph": {}, "plan": plan(random.choice(PLANS[:3] if is_flat else PLANS))}
    return keys | {"graph": {"rooms": random.randint(10, 20), "loops": random.randint(1, 3)}}


def _room(random, door, is_flat, is_hub):
    """Doors at floor level; and perhaps a ladder to the ceiling, a gallery and a trapdoor."""
    width, height = random.randint(12, 24), random.randint(2 * door + 4, 14)
    rows = [["#"] * width, *(["#", *"." * (width - 2), "#"] for _ in range(height - 2))]
    rows.append(["#"] * width)
    for y in range(height - 1 - door, height - 1):
        rows[y][0] = rows[y][-1] = "+"
    ladder, trapdoor = random.randint(2, 4), random.randint(7, width - 4)
    if not is_flat and (is_hub or random.random() < 0.6):
        for y in range(1, height - 1):
            rows[y][ladder] = "H"
        rows[0][ladder] = rows[0][ladder + 1] = "+"
        if random.random() < 0.5:
            rows[door + 1][ladder + 1 : -1] = "=" * (width - ladder - 2)
            for y in range(1, door + 1):
                rows[y][-1] = "+"
    if not is_flat and (is_hub or random.random() < 0.5):
        rows[-1][trapdoor] = rows[-1][trapdoor + 1] = "+"
    return {"map": "\n".join(map("".join, rows)), "mirror": True}
