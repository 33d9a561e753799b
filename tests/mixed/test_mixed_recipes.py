import pytest

from tests.mixed.judge import judged


@pytest.mark.parametrize("first", range(0, 400, 50))
def test_levels_of_mixed_recipes_are_sound_pass_check_and_keep_every_key(first):
    outcomes = {seed: judged(seed) for seed in range(first, first + 50)}
    assert {seed: faults for seed, (_, faults) in outcomes.items() if faults} == {}
    assert sum(outcome == "level" for outcome, _ in outcomes.values()) >= 15
