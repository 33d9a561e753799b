from statistics import mean, median_low

import numpy as np
import pytest

from latchwork import Recipe
from latchwork.survey import run
from latchwork.survey.duplicates import DuplicateCounter
from latchwork.survey.run import run_survey
from tests.blocks import HOMES, block, mobs
from tests.survey.gardens import garden


def test_the_figures_are_those_of_the_rows():
    survey = run_survey(garden(second_spawn=1), range(700), measures="size", jobs=1)
    stage, routes = survey.figures.stages[0], [row["route"] for row in survey.rows()]
    distribution = stage.measures["route"]
    assert (distribution.least, distribution.median, distribution.most) == (
        min(routes),
        median_low(routes),
        max(routes),
    )
    assert distribution.mean == pytest.approx(mean(routes))
    assert distribution.most_seed == routes.index(max(routes))
    assert dict(distribution.histogram) == {route: routes.count(route) for route in routes}
    heat = stage.heat_map
    assert (heat.x, heat.y) == ("route", "size")
    assert [n for n in np.sum(heat.counts, axis=0) if n] == [n for _, n in distribution.histogram]


def test_duplicates_are_counted_exactly():
    rooms = {"home": block("spawn", at=HOMES), "lawn": block(m=mobs(2), wall=[(6, 6)])}
    recipe = Recipe(room=rooms, arena={"second_spawn": 0}, populate={"mobs": {"imp": 1}})
    levels = [recipe.generate(seed) for seed in range(300)]
    stage = run_survey(recipe, range(300), jobs=1).figures.stages[0]
    distinct = {(level.tiles.tobytes(), frozenset(level.entities)) for level in levels}
    assert (stage.duplicate_maps.count, stage.duplicate_levels.count) == (294, 300 - len(distinct))
    for a, b in stage.duplicate_levels.pairs:
        assert a < b
        assert set(levels[a].entities) == set(levels[b].entities)


def test_past_their_limit_duplicates_are_estimated():
    random = np.random.default_rng(1)
    digests = random.choice(random.integers(0, 2**64, 50_000, np.uint64), 100_000)
    counter = DuplicateCounter(most=4000)
    for seeds in np.arange(100_000).reshape(100, -1):
        counter.add(digests[seeds], seeds)
    found = counter.duplicates()
    assert not found.is_exact
    assert found.count == pytest.approx(100_000 - len(set(digests)), rel=0.1)


def test_later_stages_get_a_sample_unless_all_are_asked_for(monkeypatch):
    monkeypatch.setattr(run, "LEAST_SAMPLE", 10)
    recipe = garden(stages=[3, 4])

    def stages(stage):
        survey = run_survey(recipe, range(30), stage=stage, jobs=1)
        return [s.seeds for s in survey.figures.stages], [row["mobs"] for row in survey.rows()]

    assert stages(None) == ([30, 10], [3] * 30)
    assert stages(2) == ([30], [4] * 30)
    assert stages("all") == ([30, 30], [3] * 30 + [4] * 30)
