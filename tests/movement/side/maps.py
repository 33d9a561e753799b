"""Side-view maps for tests: drawn ones, and random ones."""

import random
import textwrap
from itertools import product

import numpy as np
from msgspec import structs

from latchwork.geometry import DIRECTIONS, EAST, NORTH, SOUTH, WEST, points
from latchwork.logic.network import KeyCost
from latchwork.logic.prover import prove, walkthrough
from latchwork.logic.requirements import parse
from latchwork.movement import nav_graph
from latchwork.movement.map_input import MapInput, OpenDoor
from latchwork.movement.terrain import BASIC_TERRAIN, FLOOR, Abilities, Body, Movement, Terrain
from tests.simulator import Simulator

KINDS = dict(zip(" #.", BASIC_TERRAIN, strict=True)) | {
    "H": Terrain("ladder", ladder=True),
    "=": Terrain("platform", platform=True),
    "x": Terrain("spikes", deadly=True),
    "X": Terrain("hot rock", solid=True, deadly=True),
    "M": Terrain("rubble", needs="missiles", firm=True),
    "2": Terrain("gem gate", needs="gem >= 2", firm=True),
    "R": Terrain("red block", needs="red", firm=True),
    "B": Terrain("blue block", needs="not red", firm=True),
    "%": Terrain("gas", needs="missiles"),
    "~": Terrain("water", needs="missiles", ladder=True),
    "-": Terrain("red beam", needs="red", platform=True),
    ":": Terrain("blue mist", needs="not red"),
    "A": Terrain("geyser", needs="missiles", way=NORTH),
    "L": Terrain("overgrown ladder", needs="missiles", ladder=True, firm=True),
    "^": Terrain("ledge", way=NORTH),
    ">": Terrain("ledge", way=EAST),
    "v": Terrain("ledge", way=SOUTH),
    "<": Terrain("ledge", way=WEST),
    "W": Terrain("pool", liquid=True),
    "Q": Terrain("oil", liquid=True, needs="missiles"),
    "!": Terrain("spring", spring=5),
    "T": Terrain("track", lift=True),
    "K": Terrain("lock", spends="key"),
    "O": Terrain("toll", spends="coin"),
}
ITEMS = {
    "c": "cat",
    "j": "boots",
    "w": "wings",
    "i": "missiles",
    "g": "gem",
    "k": "key",
    "o": "coin",
}
BODIES = {"cat": Body(height=1), "boots": Body(jump=5), "wings": Body(reach=7)}


def side(height=2, jump=3, reach=4, bodies=BODIES, **more):
    return Movement(view="side", height=height, jump=jump, reach=reach, with_items=bodies, **more)


def input_of(drawing, has=(), gates=(), portals=(), **numbers):
    rows = textwrap.dedent(drawing).strip("\n").split("\n")
    chars = {(x, y): char for y, row in enumerate(rows) for x, char in enumerate(row)}
    tiles = np.zeros((len(rows), max(map(len, rows))), np.uint8)
    for (x, y), char in chars.items():
        tiles[y, x] = list(KINDS).index(char) if char in KINDS else FLOOR
    where = {char: tile for tile, char in chars.items()}
    items = {tile: ITEMS[char] for tile, char in chars.items() if char in ITEMS}
    switches = {tile: "red" for tile, char in chars.items() if char == "r"}
    terrain = list(KINDS.values())
    return MapInput(
        tiles,
        terrain,
        side(**numbers),
        where["@"],
        where["G"],
        gates,
        items,
        switches,
        has,
        portals=portals,
    )


def verdict(drawing, **options):
    """One of "safe", "trap" and "unwinnable", once the simulator has been seen to agree."""
    return agreed_verdict(input_of(drawing, **options))


def loot(map_input):
    """The tiles of the items that no rule names."""
    rules = [f"{k.needs} {k.spends}" for k in map_input.terrain] + [*map_input.movement.with_items]
    rules += [
        f"{g.forward} {g.back} {g.key_cost and g.key_cost.spends}" for g in map_input.passages
    ]
    return {tile for tile, name in map_input.items.items() if name not in " ".join(rules)}


def agreed_verdict(map_input, whole=None):
    """Of a `whole` level, every entity, door and room must also be reached."""
    graph = nav_graph(map_input)
    proof, network = prove(graph.network), graph.network
    simulator = Simulator(map_input, loot(map_input))
    truth = simulator.play_everything()
    assert (proof.finishable, proof.softlock_free) == (truth.finishable, truth.softlock_free)
    lost = set(proof.unreachable)
    # Where an item changes the width, only the tiles that were asked about are known exactly.
    one_width = not any(body.width for body in map_input.movement.with_items.values())
    stood_on = truth.stood_on if one_width else ()
    for tile in [*map_input.items, *map_input.switches, *map_input.portal_ends, *stood_on]:
        reached = not lost.issuperset(graph.places(tile))
        assert reached == (tile in truth.touched), tile
    for (x, y), kind in simulator.kind.items() if one_width else ():
        below = simulator.kind.get((x, y + 1))
        if kind.walkable and below and below.solid and not below.deadly:
            reached = not lost.issuperset(graph.places((x, y)))
            assert reached == ((x, y) in truth.stood_on) or (x, y) == map_input.start, (x, y)
    if not whole:
        assert set(points(graph.covered(lost))) == truth.touched
    else:
        assert all((entity.x, entity.y) in truth.touched for entity in whole.entities)
        assert all(truth.touched.intersection(door.tiles) for door in whole.doors)
        for r in whole.rooms:
            inner = product(range(r.x + 1, r.x + r.width - 1), range(r.y + 1, r.y + r.height - 1))
            assert truth.touched.intersection(inner)
    if not proof.finishable:
        return "unwinnable"
    assert any(map(simulator.has_won, simulator.replay(graph.trace(walkthrough(network)))))
    if not proof.softlock_free:
        assert simulator.replay(graph.trace(proof.trap), proof.by_expert) & truth.stuck
    return "safe" if proof.softlock_free else "trap"


def random_map(seed, widths=range(6, 15), heights=range(5, 12)):
    """A small cave with a random choice of all that the model knows, as (drawing, options)."""
    chance = random.Random(seed)

    def pick(choices):
        return choices[int(chance.random() * len(choices))]

    width, height = pick(widths), pick(heights)
    rows = [["."] * width for _ in range(height - 1)] + [["#"] * width]
    paints = "####" + "".join(char for char in "#H=xXM2RB%~-:AL^>v< " if chance.random() < 0.3)
    for _ in range(pick(range(2, width * height // 6))):
        paint, x, y = pick(paints), pick(range(width)), pick(range(height))
        upright = paint == "H" or (paint != "=" and chance.random() < 0.45)
        for along in range(pick(range(1, 6))):
            rows[min(y + along * upright, height - 1)][
                min(x + along * (not upright), width - 1)
            ] = paint

    def free(grounded):
        tiles = [(x, y) for y in range(height - 1) for x in range(width) if rows[y][x] == "."]
        return pick(
            [(x, y) for x, y in tiles if grounded and rows[y + 1][x] in "#="] or tiles or [(0, 0)]
        )

    things = [char for char in "cjwio" if chance.random() < 0.4]
    things += "gg" * ("2" in paints) + "r" * any(char in paints for char in "RB-:")
    gates = []
    for door in range(pick([0, 0, 1, 2])):
        (x, y), facing = free(grounded=True), pick(DIRECTIONS)
        tiles = [(x, y), (x, y - 1) if facing in (EAST, WEST) else (x - 1, y)]
        tiles = [(x, y) for x, y in tiles if min(x, y) >= 0 and rows[y][x] == "."]
        for x, y in tiles:
            rows[y][x] = "+"
        forward, back = (parse(pick(["always", "always", "missiles", "never"])) for _ in "fb")
        gates.append(
            OpenDoor(tiles, facing, forward, back, pick([None, KeyCost(str(door), "key")]))
        )
        things += "k"
    for char in [*things, "G", "@"]:
        x, y = free(grounded=chance.random() < 0.7)
        rows[y][x] = char
    bodies = {
        "cat": Body(height=1, jump=pick([None, None, 1])),
        "boots": Body(jump=pick([2, 4, 5]), height=pick([None, None, None, 3])),
        "wings": Body(reach=pick([3, 6])),
    }
    options = {"height": pick([1, 2, 2, 3]), "jump": pick(range(5)), "reach": pick(range(6))}
    options |= {
        "bodies": bodies,
        "gates": gates,
        "has": pick([(), (), (), ("cat",), ("missiles",)]),
    }
    return "\n".join("#" + "".join(row) + "#" for row in rows), options


def random_moves_map(seed):
    """A `random_map` with some of the further moves, for everybody or from an item."""
    drawing, options = random_map(seed, range(5, 12), range(5, 10))
    chance = random.Random(f"moves/{seed}")
    moves = {"air_jumps": [1, 1, 2], "dash": [1, 2, 3], "wall_jump": [True], "coyote": [True]}
    moves |= {"max_fall": [1, 2, 4], "width": [2, 2, 3]}
    bodies = options["bodies"]
    for key, values in moves.items():
        if chance.random() < 0.3:
            given, owner = {key: chance.choice(values)}, chance.choice([*[None] * 3, *bodies])
            if owner:
                bodies[owner] = structs.replace(bodies[owner], **given)
            else:
                options |= given
    if chance.random() < 0.3:
        better = {"jump": options["jump"] + 1, "reach": options["reach"] + 2, "air_jumps": 1}
        given = {key: value for key, value in better.items() if chance.random() < 0.5}
        options["expert"] = Abilities(**given, with_items={"wings": Body(reach=7)})
    rows = [[*row] for row in drawing.split("\n")]
    for paint in (char for char in "WWQ!!TT" if chance.random() < 0.25):
        left, top = chance.randrange(len(rows[0])), chance.randrange(len(rows))
        for row in rows[top : top + chance.randint(1, 1 if paint == "!" else 4)]:
            for x in range(left, min(left + chance.randint(1, 3), len(row))):
                row[x] = paint if row[x] == "." else row[x]
    if not options["gates"] and chance.random() < 0.3:
        rows, options["wrap"] = [row[1:-1] for row in rows], True
    return "\n".join(map("".join, rows)), options
