"""Random recipes that cross every feature with every other. A new key belongs here."""

from random import Random

from tests.mixed import rooms
from tests.mixed.carving import carve
from tests.mixed.chunks import add_chunks
from tests.mixed.directing import direct, some
from tests.mixed.floors import add_floors
from tests.mixed.grids import shape_grid
from tests.mixed.locks import add_locks_and_width
from tests.mixed.moves import add_moves
from tests.mixed.rules import CONSTRAINTS, REQUIRED
from tests.mixed.short_passages import add_short_passage

LAYOUTS = ("grow", "grow", "grid", "grid", "planned", "planned", "written", "arena")


def mixed_recipe(seed):
    """A recipe's plain keys, and its constraints. It may be refused, or be impossible.

    Those of odd seeds are directed.
    """
    random = Random(f"mixed/{seed}")
    layout, side_view = random.choice(LAYOUTS), random.random() < 0.15
    size = random.randint(2, 4) if side_view else random.randint(3, 12)
    table = {
        "legend": rooms.legend(random, side_view),
        "movement": _movement(random, side_view),
        "walls": random.choice(["shared", "separate"]),
        "has": random.choice([[], [], [], [], ["fins"], ["bombs", "boots"], ["key"]]),
        "room": _rooms(random, layout, side_view),
        **_layout(random, layout, size),
    }
    if layout not in ("written", "arena") and random.random() < 0.7:
        table["progression"] = _progression(random, size, layout, table["movement"])
    if random.random() < 0.5:
        table["populate"] = _populate(random)
    if random.random() < 0.15:
        later = _layout(random, layout, size + 1) | {"populate": _populate(random)}
        table["stage"] = [{}, {key: later[key] for key in later if key != "plan"}]
    # Drawn last, so that a seed's other keys stay as they were.
    for room in table["room"].values():
        room |= some(random, 0.08, apart=random.choice([2, 2, 3]))
    for keys in table, *table.get("stage", ()):
        keys |= some(random, 0.12, require=random.choice(list(REQUIRED)))
    table |= some(random, 0.1, constraints=[random.choice(CONSTRAINTS)])
    if seed % 2:
        direct(random, table, layout)
    add_floors(seed, table)
    if "grid" in table and seed % 3:
        shape_grid(Random(f"grids/{seed}"), table)
    add_chunks(seed, table)
    carve(seed, table)
    add_locks_and_width(seed, table)
    add_moves(seed, table)
    add_short_passage(seed, table)
    return table


def _movement(random, side_view):
    if not side_view:
        return {"diagonal": random.random() < 0.3}
    moves = some(random, 0.35, boots={"jump": 5}, cat={"height": 1})
    return {"view": "side", "jump": random.choice([2, 3]), "reach": random.choice([2, 4])} | {
        "with": moves
    }


def _rooms(random, layout, side_view):
    hazards = "".join(random.sample("~~%%&>>??!!fgxB", random.randint(0, 3)))
    hazards += random.choice(["", "", "", "", "Rs", "rRs"])
    if layout == "arena":
        roles = ["spawn", None, None, *random.sample(["spawn", "dead", "fallback", "boss"], 2)]
        made = [({"map": rooms.block(random, role, hazards)}, role) for role in roles]
    else:
        size = ((9, 6) if side_view else (7, 7)) if layout == "grid" else None
        draw = rooms.side_room if side_view else rooms.top_room
        others = ["start", "goal", "loot", "shop", "corridor", "boss"]
        roles = [None] * random.randint(2, 4) + random.sample(others, random.randint(0, 3))
        roles += ["corridor"] * (layout in ("planned", "written") and random.random() < 0.6)
        made = [({"map": draw(random, size, hazards)}, role) for role in roles]
    for room, role in made:
        room |= {"role": role} if role else {}
        room |= {"mirror": random.random() < 0.6, "turn": not side_view and random.random() < 0.8}
        room |= some(random, 0.15, tags=["dark"], weight=random.choice([0.2, 3, 3, 0]))
        room |= some(random, 0.015 if role else 0.1, min=1) if room.get("weight") != 0 else {}
        room |= some(random, 0.06, max=2, depth=random.choice([[0, 3], [2, 50]]))
        if layout != "arena":
            room["doors"] = random.choice(["optional"] * 6 + ["anywhere"] * 3 + ["required"])
            room |= some(random, 0.1 if room["doors"] == "anywhere" else 0.005, door_width=2)
    return {f"room_{number}": room for number, (room, _) in enumerate(made)}


def _layout(random, layout, size):
    loops = some(random, 0.6, loop_chance=random.choice([0.4, 1]))
    if layout == "grow":
        path = {"role": "shop", "after": 2, **some(random, 0.5, size=[1, 2], name="bazaar")}
        keys = some(random, 0.25, compactness=random.random(), paths=[path], bounds=[45, 40])
        share = random.choice([0, 0.3, 1] if size > 4 else [0, 0.3])
        return {"grow": {"core_rooms": size, "loot_share": share, **loops, **keys}}
    if layout == "grid":
        keys = some(random, 0.2, size=[4, 4], star=0.7, dead_ends=True, min_distance=3)
        keys |= some(random, 0.4, special={"shop": 1})
        keys |= {} if "size" in keys else some(random, 0.1, mask="....\n.#..\n....\n..#.")
        return {"grid": {"rooms": size + 1, **loops, **keys}}
    if layout == "arena":
        keys = some(random, 0.3, second_spawn=random.choice([0, 1]), dead=1, max_route=40)
        return {"arena": {"blocks": random.choice([[2, 1], [2, 2], [3, 2]]), **keys}}
    keys = some(random, 0.15, corridors=random.choice(["never", "always"]), spacing=1)
    keys |= some(random, 0.15, bounds=[50, 45])
    if layout == "written":
        return {"graph": keys, "plan": _plan(random, size + 1)}
    return {"graph": {"rooms": size + 1, "loops": random.randint(0, size // 6), **keys}}


def _plan(random, size):
    """A tree in which what opens each lock lies in an earlier node."""
    nodes, edges = [{"id": f"n{number}", "gives": []} for number in range(size)], []
    unused = ["fins", "bombs", "boots", "key"]
    for number in range(1, size):
        edge = {"between": [f"n{random.randrange(max(number - 3, 0), number)}", f"n{number}"]}
        if unused and random.random() < 0.35:
            item = unused.pop(random.randrange(len(unused)))
            random.choice(nodes[:number])["gives"].append(item)
            edge |= {"spends": "key", "door": "vault"} if item == "key" else {"needs": item}
        nodes[number] |= some(random, 0.06, role=random.choice(["loot", "shop"]))
        nodes[number] |= some(random, 0.02, tags=["dark"])
        edges.append(edge)
    ends = {"start": "n0", "goal": f"n{size - 1}"}
    return ends | {"nodes": nodes, "edges": edges, "consumable": ["key"]}


def _progression(random, size, layout, movement):
    names = ["fins", "bombs", "hook", *movement.get("with", ())]
    abilities = random.sample(names, random.randint(0, min(3, size // 2)))
    keys = {"abilities": abilities, **some(random, 0.3, order="shuffled", rewards={"heart": 2})}
    keys |= some(random, 0.3, linearity=random.random(), backtracking=random.random())
    keys |= some(
        random,
        min(size / 25, 0.35),
        optional=["lamp"],
        keys=random.randint(1, 2),
        switches=random.choice([1, ["lever"]]),
        one_way=random.randint(1, 2),
    )
    return keys | some(random, 0.01 if layout == "planned" else 0.08, by_terrain=abilities[:1])


def _populate(random):
    def where():
        keys = some(random, 0.06, role=random.choice(["room", "loot"]), tags="dark", depth=[1, 3])
        return keys | some(random, 0.02, marker="barrel", path="shop")

    prize = random.choice(["herb", "herb", "fins", "bombs", "lamp", "key", "gem"])
    loot = random.choice(
        [
            {prize: 1, "coin": 1},
            {"weights": {prize: 1, "coin": 3}, "fill": 0.5},
            {"weights": {prize: 1, "coin": 1}, "count": 2},
        ]
    )
    mobs = random.choice([{"rat": 2}, {"weights": {"rat": 1, "bat": 2}, "fill": 0.7}])
    return {"mobs": mobs | where(), "loot": loot | where(), "clearance": random.choice([0, 0, 5])}
