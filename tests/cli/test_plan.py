import json
from pathlib import Path

import pytest

ROOM = "[room.cell]\nmap = '''\n##+##\n#...#\n+...+\n#...#\n##+##\n'''\n"
LOCKED = f"""
[grid]
size = [4, 4]
rooms = 9
[progression]
abilities = ["bow"]
keys = 1
{ROOM}"""


@pytest.fixture
def plan(command):
    Path("keep.toml").write_text(LOCKED)
    return lambda *arguments: command("plan", "keep.toml", *arguments)


def test_a_plan_is_shown_with_its_locks_and_measures(plan):
    status, shown, told = plan("--seed", 7)
    assert (status, told) == (0, "")
    for words in ("start ", "bow]", "(needs bow)", "(spends key)", "linearity", "backtracking"):
        assert words in shown


def test_a_drawn_seed_is_told_and_gives_the_same_plan_again(plan):
    _, shown, told = plan()
    assert plan("--seed", told.removeprefix("seed ").strip())[1] == shown


def test_the_ending_picks_the_format(plan, command):
    assert plan("--seed", 7, "-o", "{seed}.json", "p.dot", "-o", "p.SVG") == (0, "", "")
    assert json.loads(Path("7.json").read_text())["consumable"] == ["key"]
    assert Path("p.dot").read_text().startswith("digraph")
    assert "<svg" in Path("p.SVG").read_text("utf-8")
    assert command("check", "7.json")[0] == 0


def test_an_unknown_ending_is_bad_input_and_nothing_is_written(plan):
    status, _, told = plan("-o", "p.json", "p.png")
    assert status == 2
    assert "p.png" in told
    assert not Path("p.json").exists()


def test_too_many_locks_are_impossible(plan):
    status, _, told = plan("--set", "progression.keys=8")
    assert status == 1
    assert "9 locks" in told
