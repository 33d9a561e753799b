import json
import re

import numpy as np
import pytest

from latchwork import Recipe
from latchwork.survey.batch import Batch
from latchwork.survey.placements import ROOM_SHIFT
from latchwork.survey.run import run_survey
from latchwork.survey.shares import ShareCounter
from latchwork.survey.summary import show
from tests.kits import box, grown

CLOSETS = """
grow = { core_rooms = 12 }
room.hall.map = '''
##+##
#...#
+...+
#...#
##+##
'''
[room.closet]
weight = 20
map = '''
##+##
#...#
#####
'''
"""


def shares_of(levels, **keys):
    """The shares of the rooms a, b and c, given the names of the rooms in each level."""
    rooms = {name: box(**keys.get(name, {})) for name in sorted({*"".join(levels)})}
    templates = Recipe(room=rooms, grow={}).stages[0].kit.templates
    codes = {template.name: n << ROOM_SHIFT for n, template in enumerate(templates)}
    placed = np.array([(row, codes[name]) for row, used in enumerate(levels) for name in used])
    failed, placed = bytes(8 * len(levels)), placed.T.astype("<i8").tobytes()
    counter = ShareCounter(templates, stages=1)
    counter.add(Batch(1, 0, len(levels), ["failed"], failed, b"", placed, b"", []))
    return {share.room: share.reason for share in counter.shares() if share.is_off}


@pytest.mark.parametrize(("uses", "off"), [(44, {"a": None, "b": None}), (46, {}), (50, {})])
def test_a_share_is_off_if_it_misses_by_more_than_5_points(uses, off):
    assert shares_of(["a" * uses + "b" * (100 - uses)] * 200) == off


def test_a_miss_that_chance_explains_is_not_reported():
    assert shares_of(["aaabbbbbbb"] * 3) == {}
    # Each of these levels is one draw, however many rooms it has.
    assert shares_of(["a" * 50] * 8 + ["b" * 50] * 12) == {}


@pytest.mark.parametrize(
    ("level", "keys", "key"),
    [
        ("abbbbcccc", {"max": 1}, "max"),
        ("aaaaaabc", {"min": 6}, "min"),
        ("abbbbcccc", {"depth": [4, 5]}, "depth"),
        ("abbbbcccc", {"apart": 9}, "apart"),
    ],
)
def test_a_key_that_explains_a_share_is_named_for_the_other_rooms_too(level, keys, key):
    others = dict.fromkeys("bc", f"the {key} of a")
    assert shares_of([level] * 200, a=keys) == {"a": f"its {key}", **others}


def test_a_limit_explains_only_what_it_causes():
    assert shares_of(["abbbb"] * 200, a={"max": 4, "min": 1}) == {"a": None, "b": None}
    found = shares_of(["abbccccccc"] * 200, a={"max": 1})
    assert found == {"a": "its max", "b": None, "c": None}


def test_a_miss_is_in_the_summary_the_report_and_the_json(command, tmp_path):
    (tmp_path / "closets.toml").write_text(CLOSETS)
    options = "--seeds", "1..30", "--jobs", "1", "-o", "s.json", "s.html"
    _, summary, _ = command("survey", "closets.toml", *options)
    findings = json.loads((tmp_path / "s.json").read_text("utf-8"))["findings"]
    [text] = (each["text"] for each in findings if each["kind"] == "share")
    assert re.search(r"closet gets [\d.]+% \(asked 95.2%\)", text)
    assert text in summary
    assert text in (tmp_path / "s.html").read_text("utf-8")


def test_a_miss_that_a_key_explains_is_shown_with_the_key_and_is_no_finding(capsys):
    survey = run_survey(grown({"hall": box(), "rare": box(max=1)}), range(40), jobs=1)
    assert not [finding for finding in survey.findings if finding.kind == "share"]
    show(survey.figures)
    assert "off: its max" in capsys.readouterr().out
