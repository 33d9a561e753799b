import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from latchwork import load
from latchwork.formats import examples


@pytest.fixture(autouse=True)
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


@pytest.mark.parametrize("name", examples())
@pytest.mark.parametrize("recipes", [1, 4])
def test_a_seed_gives_the_same_level_on_any_thread(name, recipes):
    alone, shared = load(name), [load(name) for _ in range(recipes)]

    def make(recipe, seed):
        return recipe.generate(seed % 4, overrides={"populate.clearance": 1} if seed % 2 else None)

    with ThreadPoolExecutor(4) as pool:
        levels = list(pool.map(lambda seed: make(shared[seed % recipes], seed), range(12)))
    assert levels == [make(alone, seed) for seed in range(4)] * 3
