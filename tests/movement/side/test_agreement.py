import os
from collections import Counter

import pytest

from latchwork.errors import BadInput
from tests.movement.side.maps import random_map, scene_of, verdict
from tests.simulator import Simulator

MAPS = int(os.environ.get("LATCHWORK_SIDE_MAPS", "150"))


def test_random_maps_get_the_simulators_verdict_and_their_plays_replay_there():
    verdicts = Counter()
    seed = 0
    while verdicts.total() < MAPS:
        drawing, options = random_map(seed := seed + 1)
        if "G" not in drawing:
            continue
        if Simulator(scene_of(drawing, **options)).first():
            verdicts[verdict(drawing, **options)] += 1
        else:
            with pytest.raises(BadInput, match="no room"):
                verdict(drawing, **options)
    print(verdicts)
    assert min(verdicts["safe"], verdicts["trap"], verdicts["unwinnable"]) > MAPS // 20
