"""The further moves of side view for mixed recipes, and their audit."""

from random import Random

import msgspec

MOVES = [{"air_jumps": 1}, {"dash": 2}, {"wall_jump": True}, {"coyote": True}, {"max_fall": 5}]
LADDERS = [{"terrain": "water", "liquid": True}, {"terrain": "track", "lift": True}]


def add_moves(seed, table):
    """One move at a time, since the simulator must play every state."""
    random, movement = Random(f"moves/{seed}"), table["movement"]
    if movement.get("view") != "side" or random.random() < 0.4:
        return
    if "boots" in movement["with"] and random.random() < 0.5:
        movement["with"]["boots"] = random.choice([{"air_jumps": 1}, {"wall_jump": True}])
    else:
        expert = {"expert": {"jump": movement["jump"] + 1}}
        movement |= random.choice([*MOVES, {"width": 2}, expert])
    if random.random() < 0.3:
        table["legend"]["H"] = random.choice([*LADDERS, {"terrain": "spring", "spring": 4}])


def broken_moves(level, table):
    """The simulator judges the level by its `movement`, so that must be the recipe's."""
    if level.movement != msgspec.convert(table.get("movement", {}), type(level.movement)):
        yield "movement"
