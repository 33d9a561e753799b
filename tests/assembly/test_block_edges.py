"""Blocks that are joined at their edges prove what the whole map proves."""

from collections import Counter
from random import Random

from latchwork.assembly.tile_map import TileMap
from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.furnish.random_tiles import settle_patches
from latchwork.kit import Kit, Legend, Room, Rules, Symbol
from latchwork.layouts import Arrangement, Demand, Placed, Thing
from latchwork.movement.terrain import Movement

LEGEND = Legend(
    {
        "?": Symbol(choose={"#": 1, ".": 1, ">": 1}),
        "%": Symbol(choose={"#": 1, "m": 1}),
        "~": Symbol(terrain="water", needs="boat"),
        "b": Symbol(item="boat"),
    }
)


def random_arena(random):
    """Six blocks of clutter that keep no rule of any pool."""
    clutter = random.choice(["", "%", "^v<>?~b"]) + "mm" + "#" * random.choice([3, 12]) + "." * 20

    def drawing():
        tiles = "".join(random.choices(clutter, k=20))
        return "\n".join(
            f"{tiles[:4]}@{tiles[5:15]}@{tiles[16:]}"[n : n + 5] for n in (0, 5, 10, 15)
        )

    rules = Rules(LEGEND, Movement(diagonal=random.random() < 0.5), shared=False, blocks=True)
    kit = Kit({f"block_{n}": Room(map=drawing()) for n in range(6)}, rules, {})
    cells = [(x, y) for y in range(2) for x in range(3)]
    rooms = [
        Placed(template.drawn, 5 * x, 4 * y, cell=(x, y))
        for template, (x, y) in zip(kit.templates, cells, strict=True)
    ]
    start = Thing("start", "start", random.randrange(6), 4, 0)
    arranged = Arrangement(rooms, (), start, Thing("goal", "goal", random.randrange(6), 0, 3))
    return kit, settle_patches(arranged, Demand(), Chance(str(random.random())))


def outcome(kit, arrangement, exact):
    try:
        return TileMap(kit, arrangement, (), exact=exact).proven().markers()
    except Setback as setback:
        return setback.code


def test_with_diagonal_steps_one_way_floor_gates_and_random_tiles():
    seen = Counter()
    for seed in range(150):
        kit, arrangement = random_arena(Random(seed))
        joined = outcome(kit, arrangement, True)
        assert joined == outcome(kit, arrangement, False), seed
        seen[joined if isinstance(joined, str) else "sound"] += 1
    assert seen["sound"] > 30
    assert len(seen) >= 4
