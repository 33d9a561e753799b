"""The product against the simulator. For a long run, set the two variables below."""

import os
from collections import Counter

import pytest

from latchwork.logic.prover import prove
from latchwork.movement import nav_graph
from tests.movement.side.maps import input_of, random_map, verdict
from tests.movement.side.worlds import KINDS, judge
from tests.simulator import Simulator

MAPS = int(os.environ.get("LATCHWORK_SIDE_MAPS", "90"))
WORLDS = int(os.environ.get("LATCHWORK_SIDE_WORLDS", "5"))


def test_random_maps_get_the_simulators_verdict_and_their_plays_replay_there():
    verdicts = Counter()
    seed = 0
    while verdicts.total() < MAPS:
        drawing, options = random_map(seed := seed + 1)
        if "G" not in drawing:
            continue
        if Simulator(input_of(drawing, **options)).first():
            verdicts[verdict(drawing, **options)] += 1
        else:
            assert prove(nav_graph(input_of(drawing, **options)).network).finishable is False
    print(verdicts)
    assert min(verdicts["safe"], verdicts["trap"], verdicts["unwinnable"]) > MAPS // 20


@pytest.mark.parametrize("seed", range(WORLDS))
def test_generated_worlds_are_sound_in_the_simulator(seed):
    judge(KINDS[seed % len(KINDS)]().generate(seed))


@pytest.mark.parametrize(
    "seed",
    [6923, 7781, 1730, 2264],
    ids=[
        "only a key door saves a fall",
        "two key doors in one jump",
        "loot over the goal",
        "a late way to an event tile",
    ],
)
def test_rare_maps_agree_too(seed):
    drawing, options = random_map(seed)
    assert verdict(drawing, **options)
