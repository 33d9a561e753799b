"""The model against real bodies, on random maps and generated worlds.

python -m tests.physics.trials --maps 2000 --worlds 200
"""

import argparse
import random
import sys
from collections import Counter

from latchwork.checking.levels import level_subject
from latchwork.logic.prover import prove
from latchwork.movement import nav_graph
from tests.movement.side.maps import input_of, random_map, random_moves_map
from tests.movement.side.worlds import KINDS
from tests.physics.body import EXTRAS, Body
from tests.physics.compare import body_wins, every_move, winning_play, with_one_body
from tests.simulator import Numbers

NO_ARROWS = str.maketrans("^>v<A", "....%")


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
    has = [name for name in ("missiles", "red") if chance.random() < 0.5]
    map_input = input_of(drawing.translate(NO_ARROWS), **(options | {"gates": ()}))
    return with_one_body(map_input, numbers, has), numbers


def map_moves(seed):
    """The winning play of a random map, and then every move of one body on it."""
    drawing, options = drawn(seed)
    return [*winning_play(input_of(drawing, **options)), *every_move(*one_body(seed))]


def world_moves(seed):
    return [*winning_play(level_subject(KINDS[seed % len(KINDS)]().generate(seed)).scene)]


def winners(seed):
    """Whether the model wins a map with `one_body`, and how many of the three real bodies do."""
    map_input, numbers = one_body(seed)
    bodies = sum(body_wins(map_input, Body(numbers, extra)) for extra in EXTRAS)
    return prove(nav_graph(map_input).network).finishable, bodies


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=int, default=2000)
    parser.add_argument("--worlds", type=int, default=200)
    options, faults = parser.parse_args(), 0
    for name, moves in (("maps", map_moves), ("worlds", world_moves)):
        tried = [(seed, move) for seed in range(getattr(options, name)) for move in moves(seed)]
        failed = [f"  seed {seed}: {move}" for seed, move in tried if move.failed_by]
        print(f"{name}: {len(tried)} moves, {len(failed)} too generous", *failed, sep="\n")
        faults += len(failed)
    for (wins, bodies), maps in sorted(Counter(map(winners, range(options.maps))).items()):
        print(f"the model {'wins' if wins else 'says no'}, and {bodies} of 3 bodies win: {maps}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
