"""The keys of "directing a level", put at random on a mixed recipe."""

from itertools import pairwise

from latchwork.recipe.included_patterns import bundled_patterns
from tests.mixed import rooms
from tests.mixed.own_layout import Sprawl

PATTERNS = {name: bundled_patterns()[name] for name in ("shortcut", "key_hub", "side_rooms")} | {
    "key_loop": {
        "start": "hall",
        "goal": "beyond",
        "nodes": [
            "hall",
            "beyond",
            {"id": "way", "count": [1, 2]},
            {"id": "store", "gives": ["key"]},
        ],
        "edges": [
            {"between": ["hall", "way"]},
            {"between": ["way", "store"]},
            {"between": ["hall", "beyond"], "spends": "key", "door": "gate"},
        ],
    },
    "ring": {
        "start": "fork",
        "goal": "join",
        "nodes": ["fork", "join", "short", {"id": "long", "count": [1, 3]}],
        "edges": [
            {"between": ["fork", "short"]},
            {"between": ["short", "join"]},
            {"from": "fork", "to": "long"},
            {"between": ["long", "join"]},
        ],
    },
    "nested": {
        "start": "porch",
        "goal": "inner",
        "nodes": ["porch", {"id": "inner", "pattern": ["key_loop", "ring"]}],
        "edges": [{"between": ["porch", "inner"], "data": {"creak": 1}}],
    },
}


def some(random, chance, /, **keys):
    """Each of the keys, by chance."""
    return {key: value for key, value in keys.items() if random.random() < chance}


def direct(random, table, layout):
    """Change a recipe. Most get more and plainer rooms, or few of them would have a level."""
    side_view = table["movement"].get("view") == "side"
    is_plain = random.random() < 0.6
    if layout != "arena":
        _add_rooms(random, table, layout, side_view, is_plain)
    _add_data(random, table)
    if layout == "arena":
        return
    if layout == "grow" and random.random() < 0.3:
        roles = _use_own_layout(table)
    elif layout == "written":
        roles = _vary_plan(random, table)
    else:
        roles = _add_special(random, table, layout, side_view)
    if random.random() < 0.8:
        _add_objectives(random, table, roles)
    if "layout" not in table and random.random() < 0.35:
        _add_areas(random, table, layout, side_view)


def _room(random, layout, side_view, **keys):
    size = ((9, 6) if side_view else (7, 7)) if layout == "grid" or side_view else None
    slides = layout in ("planned", "written") or (layout == "grow" and random.random() < 0.3)
    doors = "anywhere" if slides and not side_view else "optional"
    turns = {"mirror": True, "turn": not side_view}
    return {"map": rooms.plain_room(random, size, side_view), "doors": doors, **turns, **keys}


def _add_rooms(random, table, layout, side_view, is_plain):
    if is_plain:
        table["room"] = {}
        table.pop("require", None)
        table.pop("constraints", None)
        for key in "bounds", "size", "mask", "paths":
            table.get("grow", table.get("grid", table.get("graph"))).pop(key, None)
        table.get("progression", {}).pop("by_terrain", None)
        table.pop("stage", None)
        table.pop("populate", None)
    for number in range(3):
        table["room"][f"plain_{number}"] = _room(random, layout, side_view)
    if layout in ("planned", "written") and is_plain and not side_view and random.random() < 0.4:
        corridor = {"map": "#####\n+...+\n#####", "role": "corridor", "doors": "optional"}
        table["room"]["passage"] = corridor | {"turn": True, "mirror": False}


def _add_data(random, table):
    for room in table["room"].values():
        room |= some(
            random, 0.2, data={"music": random.choice(["drums", "lute"]), "tags": [1, 2.5]}
        )
    for char in "~obBg":
        table["legend"][char] |= some(random, 0.3, data={"of": char, "deep": {"on": True}})
    table["legend"]["b"] |= some(random, 0.7, facing=random.choice([*rooms.SIDES]))
    if random.random() < 0.2:
        bounds = random.choice([[0, 1], [1, 1], [1, 2]])
        mobs = {"weights": {"rat": 1, "bat": 1}, "per_room": bounds, "role": "room"}
        table["populate"] = table.get("populate", {}) | {"mobs": mobs}


def _use_own_layout(table):
    for keys in table, *table.get("stage", ()):
        keys.pop("grow", None)
    for room in table["room"].values():
        room["doors"] = "optional"
    table["layout"] = Sprawl
    return ["shop", "hoard"]


def _add_special(random, table, layout, side_view):
    special = some(
        random,
        0.2 if side_view else 0.35,
        shop=random.choice([1, {"dead_end": True}, {"dead_end": True, "door": "curtain"}]),
        hoard={"count": [1, 2], **some(random, 0.4, dead_end=True, chance=0.6)},
        lair={"depth": random.choice([[2, 99], [1, 3]]), **some(random, 0.2, door="boss")},
        foyer={"before": "goal"},
        secret={"touches": random.choice([2, 2, 3])},
    )
    special |= some(random, 0.15 * ("lair" in special), porch={"before": "lair"})
    name = "graph" if layout == "planned" else layout
    more = random.randint(2, 4) if side_view else random.randint(6, 12)
    for keys in table, *table.get("stage", ())[1:]:
        keys[name]["core_rooms" if layout == "grow" else "rooms"] += more + len(special)
        keys[name].pop("special", None)
        if "shop" in special:
            keys[name].pop("paths", None)
    if "foyer" in special or "porch" in special or "secret" in special:
        for keys in table, *table.get("stage", ())[1:]:
            keys[name].pop("dead_ends", None)
    table[name]["special"] = special
    return [role for role in special if role not in ("foyer", "porch")]


def _vary_plan(random, table):
    plans = [table["plan"], *(_template(random) for _ in range(random.randint(1, 2)))]
    plans = plans[random.random() < 0.7 :]
    named = [plan | {"name": f"plan_{n}", "weight": 1 + n} for n, plan in enumerate(plans)]
    table["plan"] = named if len(plans) > 1 or random.random() < 0.5 else plans[0]
    if "pattern" in repr(plans):
        table["pattern"] = PATTERNS
    return ["shop", "lair"] if all("'lair'" in repr(plan) for plan in plans) else []


def _template(random):
    """A row of nodes that vary, with a shop and a lair beside it."""
    kinds = [{"count": [2, 4]}, {"count": [0, 2]}, {"chance": 0.5}, {"count": 2}, {}]
    kinds += [{"pattern": random.sample([*PATTERNS], random.randint(1, 2))}] * 2
    row = [{"id": f"part_{n}", **random.choice(kinds)} for n in range(random.randint(1, 3))]
    row = [{"id": "gate"}, {"id": "yard", "count": [2, 4]}, *row, {"id": "end"}]
    edges = [{"between": [a["id"], b["id"]]} for a, b in pairwise(row)]
    edges[-1] |= some(random, 0.3, kind="boss", data={"heavy": True})
    random.choice(row).update(some(random, 0.4, data={"fog": 0.5}))
    beside = [
        {"id": "shop", "role": "shop", "off": "yard"},
        {"id": "lair", "role": "lair", "off": ["gate", "yard"]},
        {"id": "nook", "chance": 0.5, "off": ["yard", "part_0"]},
    ]
    ends = {"start": "gate", "goal": "end", "consumable": ["key"]}
    return ends | {"nodes": row + beside, "edges": edges}


def _add_objectives(random, table, roles):
    keys = table.setdefault("progression", {"abilities": random.sample(["hook", "fins"], 1)})
    abilities = keys["abilities"]
    if random.random() < 0.15:
        abilities += ["bow", "rope"][: max(2 - len(abilities), 0)]
        keys["order"] = "open"
    keys |= some(random, 0.25, either=[["wings", random.choice(["spade", "spade", "boots"])]])
    prices = [{"spends": "key"}, {"spends": "coupon"}, {"spends": "coupon"}, *abilities[:1]]
    locks = {role: random.choice(prices) for role in roles if role != "lair"}
    if locks := some(random, 0.45, goal="crown", **locks):
        keys["locks"] = locks
        abilities += ["crown"] * ("goal" in locks)
    holders = [role for role in roles if role == "lair" or (role == "hoard" and "layout" in table)]
    if items := [*abilities[:2], *keys.get("optional", ()), *keys.get("rewards", ())]:
        for role in (role for role in holders if role not in locks):
            keys |= some(random, 0.7, found_in={random.choice(items): role})
    shunned = [role for role in ("start", *roles) if role not in holders]
    keys |= some(random, 0.35, never_in=random.sample(shunned, random.randint(1, len(shunned))))


def _add_areas(random, table, layout, side_view):
    progression = table.get("progression", {})
    taken = {
        *progression.get("found_in", ()),
        "crown",
        *map(str, progression.get("locks", {}).values()),
    }
    items = [name for name in progression.get("abilities", ()) if name not in taken]
    table["area"] = []
    for name in ["caves", "lake"][: 1 if side_view else random.randint(1, 2)]:
        area = {"name": name, "rooms": random.choice([[1, 2], [2, 3], [2, 5]])}
        area |= some(random, 0.2, tags=[f"of_{name}"])
        if items and random.random() < 0.7:
            area["entry"] = items.pop(0)
        area |= some(random, 0.4, holds=items[:1]) if name == "caves" else {}
        table["area"].append(area)
        for number in range(2):
            room = _room(random, layout, side_view, tags=area.get("tags", [name]))
            table["room"][f"{name}_{number}"] = room
