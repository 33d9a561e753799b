"""The model against real bodies, on random maps and generated worlds.

python -m tests.physics.trials --maps 2000 --worlds 200
"""

import argparse
import random
import sys
from collections import Counter

from msgspec import structs

from latchwork.checking.levels import level_subject
from latchwork.logic.prover import prove
from latchwork.movement import nav_graph
from tests.movement.side.maps import input_of, random_map, random_moves_map
from tests.movement.side.worlds import KINDS
from tests.physics.body import EXTRAS, FINE, Body
from tests.physics.compare import body_wins, every_move, winning_play, with_one_body
from tests.simulated_map import Numbers
from tests.simulator import Simulator

NO_ARROWS = str.maketrans("^>v<A", "....%")
TOO_GENEROUS = "too generous"


def drawn(seed):
    """A random map that has a goal, as (drawing, options)."""
    drawing, options = (random_moves_map if seed % 2 else random_map)(seed)
    return (drawing, options) if "G" in drawing else drawn(seed + 1_000_000)


def one_body(seed):
    """A random map without arrows, doors and items, and a random body for it."""
    (drawing, options), chance = drawn(seed), random.Random(f"physics/{seed}")
    numbers = Numbers(chance.choice([1, 2, 2, 3]), 1, chance.randrange(6), chance.randrange(9))
    more = {"width": [2, 2, 3], "air_jumps": [1, 1, 2], "dash": [1, 2, 3, 5]}
    more |= {"wall_jump": [True], "coyote": [True], "max_fall": [1, 2, 4]}
    for key, values in more.items():
        if chance.random() < 0.2 and (numbers.jump or key in ("width", "dash", "max_fall")):
            numbers = numbers._replace(**{key: chance.choice(values)})
    has = ["missiles"] * chance.randrange(2)
    map_input = input_of(drawing.translate(NO_ARROWS), **(options | {"gates": ()}))
    return with_one_body(map_input, numbers, has), numbers


def map_moves(seed):
    """The winning play of a random map, and then every move of one body on it."""
    drawing, options = drawn(seed)
    map_input = input_of(drawing, **(options | {"expert": None}))
    # No level begins with the body inside a door.
    simulator = Simulator(map_input)
    inside = set(simulator.touching(first)) if (first := simulator.first()) else set()
    doors = [door for door in map_input.doors if inside.isdisjoint(door.tiles)]
    return [*winning_play(structs.replace(map_input, doors=doors)), *every_move(*one_body(seed))]


def world_moves(seed):
    return [*winning_play(level_subject(KINDS[seed % len(KINDS)]().generate(seed)).map_input)]


def model_wins(map_input):
    return prove(nav_graph(map_input).network).finishable


def agreement(seed):
    """Who wins a map with `one_body`. If only the real bodies do, what the model would need."""
    map_input, numbers = one_body(seed)
    bodies = [Body(numbers, extra) for extra in EXTRAS]
    losers = [body for body in bodies if not body_wins(map_input, body)]
    if model_wins(map_input):
        return "all win" if all(body_wins(map_input, b, FINE) for b in losers) else TOO_GENEROUS
    if losers:
        return "none wins" if losers == bodies else "only some bodies win"
    changes = {
        "no max_fall": {"max_fall": None},
        "reach + 1": {"reach": numbers.reach + 1},
        "jump + 1": {"jump": numbers.jump + 1},
        "height - 1": {"height": max(numbers.height - 1, 1)},
    }
    for name, change in changes.items():
        if model_wins(with_one_body(map_input, numbers._replace(**change), map_input.has)):
            return f"too strict, but wins with {name}"
    return "too strict in another way"


def faults_in(name, count, moves):
    """Try the moves for each seed, and print those that fail."""
    tried = faults = 0
    for seed in range(count):
        for move in moves(seed):
            tried, faults = tried + 1, faults + bool(move.failed_by)
            if move.failed_by:
                print(f"seed {seed}: {move}")
        if (seed + 1) % max(count // 10, 1) == 0:
            print(f"{seed + 1} {name}: {tried} moves, {faults} {TOO_GENEROUS}", flush=True)
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=int, default=2000)
    parser.add_argument("--worlds", type=int, default=200)
    options = parser.parse_args()
    outcomes = Counter(map(agreement, range(options.maps)))
    print(*(f"{count} maps: {outcome}" for outcome, count in sorted(outcomes.items())), sep="\n")
    faults = faults_in("maps", options.maps, map_moves)
    faults += faults_in("worlds", options.worlds, world_moves)
    return bool(faults or outcomes[TOO_GENEROUS])


if __name__ == "__main__":
    sys.exit(main())
