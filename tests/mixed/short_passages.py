"""A room that is two tiles long, for mixed recipes."""

from random import Random


def add_short_passage(seed, table):
    random = Random(f"short passages/{seed}")
    if "grid" in table or "arena" in table or random.random() > 0.1:
        return
    side_view = table["movement"].get("view") == "side"
    lanes = 2 if side_view else table["movement"].get("width", 1)
    table["room"]["short"] = {
        "map": "##\n" + "++\n" * lanes + "##",
        "doors": "required",
        "mirror": False,
        "turn": not side_view,
    }
