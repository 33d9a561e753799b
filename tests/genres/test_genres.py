import pytest

from tests.genres.judge import NAMES, Genre


@pytest.mark.parametrize("name", NAMES)
def test_the_shared_genres_pass_the_referee_and_keep_every_key(shared, name):
    genre = Genre(shared, name)
    assert {seed: faults for seed in range(4) if (faults := genre.faults(seed))} == {}
