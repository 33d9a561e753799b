import json
import tomllib
from pathlib import Path

import pytest

from latchwork import OutOfBudget, Recipe
from latchwork.errors import Setback
from latchwork.formats.plan_file import read_plan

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


def test_a_plan_after_several_outputs_is_not_taken_for_one_of_them(plan, command):
    plan("--seed", 1, "-o", "mine.json")
    plan("--seed", 2, "-o", "copy.json")
    mine = Path("mine.json").read_bytes()
    status, _, message = command("plan", "-o", "a.svg", "copy.json", "mine.json")
    assert (status, Path("mine.json").read_bytes()) == (2, mine)
    assert "before -o" in message
    assert command("plan", "mine.json", "-o", "a.svg", "copy.json")[0] == 0
    assert Path("copy.json").read_bytes() == mine


def test_a_plan_is_shown_with_its_locks_and_measures(plan):
    status, shown, messages = plan("--seed", 7)
    assert (status, messages) == (0, "")
    for words in ("start ", "bow]", "(needs bow)", "(spends key)", "linearity", "backtracking"):
        assert words in shown


def test_a_drawn_seed_is_reported_and_gives_the_same_plan_again(plan):
    _, shown, messages = plan()
    assert plan("--seed", messages.removeprefix("seed ").strip())[1] == shown


def test_the_ending_picks_the_format(plan, command):
    assert plan("--seed", 7, "-o", "{seed}.json", "p.dot", "-o", "p.SVG") == (0, "", "")
    assert json.loads(Path("7.json").read_text())["consumable"] == ["key"]
    assert Path("p.dot").read_text().startswith("digraph")
    assert "<svg" in Path("p.SVG").read_text("utf-8")
    assert command("check", "7.json")[0] == 0


def test_an_unknown_ending_is_bad_input_and_nothing_is_written(plan):
    status, _, messages = plan("-o", "p.json", "p.png")
    assert status == 2
    assert "p.png" in messages
    assert not Path("p.json").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.json", '{"start": "s", "goal": "g", "nodes": ["s", "g"], "edges": []}'),
        ("p.toml", 'start = "s"\ngoal = "g"\nnodes = ["s", "g"]\nedges = []'),
        ("p.toml", '[plan]\nstart = "s"\ngoal = "g"\nnodes = ["s", "g"]\nedges = []'),
    ],
)
def test_a_plans_own_file_can_be_drawn(command, name, text):
    Path(name).write_text(text)
    assert command("plan", name, "-o", "p.svg") == (0, "", "")
    assert 'data-node="g"' in Path("p.svg").read_text("utf-8")
    assert command("plan", name, "--set", "has=[]")[0] == 2
    assert command("plan", name, "-o", name)[0] == 2
    assert Path(name).read_text() == text


def test_too_many_locks_are_impossible(plan):
    status, _, messages = plan("--set", "progression.keys=8")
    assert status == 1
    assert "9 locks" in messages


def test_a_graph_is_planned_before_any_room_is_drawn(command):
    Path("idea.toml").write_text(
        '[graph]\nrooms = 15\nloops = 2\n[progression]\nabilities = ["bow"]'
    )
    assert command("plan", "idea.toml", "--seed", 1, "-o", "p.json")[0] == 0
    plan = read_plan(Path("p.json"))
    assert len(plan.nodes) == 15
    assert len({frozenset((edge.source, edge.target)) for edge in plan.edges}) == 15 - 1 + 2


def test_a_graphs_plan_is_that_of_its_level_or_stands_alone_if_there_is_none(monkeypatch):
    table = tomllib.loads(f'[graph]\nrooms = 9\n[progression]\nabilities = ["bow"]\n{ROOM}')
    recipe = Recipe(table)
    level, plan = recipe.generate(3), recipe.plan(3)
    [bow] = (entity for entity in level.entities if entity.name == "bow")
    assert plan.node(level.rooms[bow.room].node).gives == ("bow",)

    def never_fits(attempt):
        attempt.budget = 0
        raise Setback("no place was found")

    monkeypatch.setattr(recipe.stage(1).layout, "arrange", never_fits)
    with pytest.raises(OutOfBudget):
        recipe.generate(3)
    assert len(recipe.plan(3).nodes) == 9
