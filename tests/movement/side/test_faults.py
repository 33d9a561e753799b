"""Inputs on which a wrong verdict was once given."""

import json
from pathlib import Path

import pytest

import latchwork

FAULTS = Path(__file__).parents[2] / "faults"


@pytest.mark.parametrize(
    ("name", "is_sound"), [("walk-on-water", False), ("long-drop", False), ("false-trap", True)]
)
def test_a_map_gets_the_right_verdict(command, name, is_sound):
    files = FAULTS / name / "map.txt", "--legend", FAULTS / name / "rules.toml"
    report = json.loads(command("check", *files, "--json")[1])
    assert (report["finishable"], report["softlock_free"]) == (is_sound, is_sound)


def test_a_jump_from_the_lip_of_a_ledge_needs_coyote_and_check_says_so(tmp_path):
    drawing, rules = FAULTS / "lip-jump" / "map.txt", FAULTS / "lip-jump" / "rules.toml"
    assert "`coyote = true` allows that" in latchwork.check(drawing, legend=rules).cause
    (tmp_path / "rules.toml").write_text(rules.read_text() + "\ncoyote = true")
    assert latchwork.check(drawing, legend=tmp_path / "rules.toml").finishable


def test_rooms_that_cannot_be_crossed_without_flippers_make_no_level():
    with pytest.raises((latchwork.Impossible, latchwork.OutOfBudget)):
        latchwork.load(FAULTS / "walk-on-water" / "r.toml").generate(1)
