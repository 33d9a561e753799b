import numpy as np
import pytest

from latchwork import BadInput
from latchwork.filters.language import Filter

NAN = float("nan")
COLUMNS = {
    "failed": np.array([0.0, 0, 0, 1]),
    "route": np.array([10.0, 130, 121, NAN]),
    "loops": np.array([2.0, 1, 3, NAN]),
    "mob": np.array([NAN, 4, 9, NAN]),
}


def rows(text):
    matched = Filter(text, COLUMNS, ["old hall"])(COLUMNS, lambda room: np.array([0, 2, 1, NAN]))
    return np.flatnonzero(matched).tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("route > 120 and loops >= 2", [2]),
        ("  ROUTE>120 AND Loops>=2 ", [2]),
        ("loops == 1 or loops = 2 and route != 10", [1]),
        ("(loops == 1 or loops == 2) and route != 130", [0]),
        ("10 <= route < 130", [0, 2]),
        ("route - loops * 2 - 1 == 5", [0]),
        ("route / (loops - 2) > -.5", [0, 2]),
        ("not route > 120", [0]),
        ("not mob > 5", [1]),
        ("mob != 4", [2]),
        ("mob > 5 or loops == 2", [0, 2]),
        ("1 < 2", [0, 1, 2]),
        ("failed", [3]),
        ("failed or route < 11", [0, 3]),
        ("uses('Old Hall') >= 2", [1]),
        ('not uses("old hall")', [0]),
    ],
)
def test_a_filter_reads_as_it_would_be_spoken(text, expected):
    assert rows(text) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rout > 1", "did you mean 'route'"),
        ("uses(hall)", "there is no room 'hall'"),
        ("", "expected a measure or a number, and found the end"),
        ("route >", "found the end"),
        ("(route > 1", r"expected '\)'"),
        ("route > 1 && loops > 1", "found '&'"),
        ("route.real", "found '.'"),
        ("route ** 2", r"found '\*'"),
        ("print(1)", "there is no measure 'print'"),
        ("(" * 500 + "1" + ")" * 500, "limit"),
        ("not " * 400 + "1", "limit"),
        ("1" + "+1" * 900, "limit"),
        ("1 or " * 1000 + "1", "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_anything_else_is_refused_and_never_run(text, words):
    with pytest.raises(BadInput, match=words):
        rows(text)
