"""What used to be left to chance, and to another try, is chosen right the first time."""

from collections import Counter

import latchwork
from latchwork.recipe.pipeline import make_map_and_level
from latchwork.recipe.retries import Retries


def setbacks(example, seeds):
    stage, codes = latchwork.load(example).stage(1), Counter()
    for seed in range(seeds):
        retries = Retries(seed, stage.number, stage.layout)
        make_map_and_level(stage, seed, retries=retries)
        codes.update(setback.code for setback in retries.setbacks)
    return codes


def test_a_secret_room_gets_its_gap_and_leaves_the_dead_ends_alone():
    assert setbacks("hive", 30)["structure.no_place"] < 12


def test_pits_keep_twins_apart_and_no_chasm_lies_before_its_rope():
    codes = setbacks("belfry", 30)
    assert codes["room.not_apart"] == 0 and codes["planning.home_out_of_reach"] < 6
