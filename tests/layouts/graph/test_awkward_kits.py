"""With rooms and rules drawn at random, a level is sound and as planned, or is refused."""

from random import Random

import latchwork
from tests import brute
from tests.graphs import huddle, plan
from tests.kits import random_keys


def outcome(number):
    random = Random(number)
    keys = random_keys(random)
    for room in keys["room"].values():
        room["role"] = "corridor" if room["role"] == "side" else room["role"]
    graph = {"corridors": random.choice(["as-needed"] * 4 + ["never", "always"])}
    graph["spacing"] = random.choice([0, 0, 0, 2])
    if number % 2:
        graph |= {"rooms": 7, "loops": random.randint(0, 1)}
        keys["progression"] = {"abilities": ["rope"], "keys": 1, "one_way": 1}
    else:
        keys["plan"] = plan(huddle(7, random.randint(0, 1), number), n2={"gives": ["gem"]})
    try:
        recipe = latchwork.Recipe(keys, graph=graph)
        recipe.stage(1).layout.budget = 8_000
        level = recipe.generate(number)
    except latchwork.LatchworkError as error:
        return type(error).__name__
    assert brute.faults(level, recipe) == [], number
    assert sum(room.node is not None for room in level.rooms) == 7
    unused = {f.room for f in recipe.faults if "can never be used" in f.message}
    assert unused.isdisjoint(room.template for room in level.rooms), number
    return "made"


def test_no_random_kit_gives_a_wrong_level_or_an_error_that_is_not_ours():
    assert [outcome(number) for number in range(40)].count("made") >= 8
