"""Whatever is done to an input, users meet only our own errors. `benchmarks.fuzzing` tries more."""

import pytest

from tests.fuzzing.readers import TRIALS, is_taken

each_reader = pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.__name__)


def outcomes(trial, seeds, folders, **options):
    return {is_taken(trial, seed, folders.mktemp("input"), **options) for seed in seeds}


@each_reader
def test_sound_input_is_taken(trial, tmp_path_factory):
    assert outcomes(trial, range(8), tmp_path_factory, damages=False) == {True}


@each_reader
def test_damaged_input_is_taken_or_refused_with_our_own_error(trial, tmp_path_factory):
    assert outcomes(trial, range(60), tmp_path_factory) == {True, False}
