"""What chunks cost, beside the same rooms without them."""

import latchwork
from benchmarks.grow import microseconds_a_room
from benchmarks.harness import median_seconds, report

HALL = "####+####\n#111.111#\n#111.111#\n+.......+\n#111.111#\n#111.111#\n####+####"
NECK = "#########\n#...1...#\n+...1...+\n#...1...#\n#########"
CORNERS = "#..\n...", ".m.\n...", "...\n.#.", "##.\n#$.", "...\n...", ".#.\n.#."
WALLS = "#\n#\n#", "#\n.\n#", ".\n#\n#"


def recipe(room: str, maps: tuple[str, ...], rooms: int) -> latchwork.Recipe:
    return latchwork.Recipe(
        room={"hall": {"map": room, "turn": True}},
        legend={"1": {"chunk": "part"}},
        chunk={"part": [{"map": text, "mirror": True} for text in maps]},
        grow={"core_rooms": rooms, "loot_share": 0},
    )


def main() -> None:
    for name, room, maps in (
        ("30 rooms with no patch", HALL.replace("1", "."), CORNERS),
        ("  with four patches each", HALL, CORNERS),
        ("  with a patch that may block the way", NECK, WALLS),
    ):
        report(name, microseconds_a_room(recipe(room, maps, 30), 30), "µs a room")
    large, small = (median_seconds(recipe(NECK, WALLS, n).generate, 3) for n in (1000, 100))
    report("  1,000 such rooms over 100", large / small, "times", at_most=15)
