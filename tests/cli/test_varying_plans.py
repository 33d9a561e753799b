"""The commands, on plans that vary."""

import json
from pathlib import Path

import pytest

from latchwork.studio import answers
from latchwork.studio.workspace import LevelSpec, OpenedFile

PLANS = """
include = ["latchwork:patterns"]

[[plan]]
name = "wings"
start = "s"
goal = "g"
nodes = ["s", "g", { id = "west", pattern = ["lock_and_key", "far_switch"] }]
edges = [{ between = ["s", "west"] }, { between = ["west", "g"] }]

[[plan]]
name = "armoury"
start = "s"
goal = "g"
nodes = ["s", "g", { id = "rack", gives = ["bow"], chance = 1.0, off = "s" }]
edges = [{ between = ["s", "g"], needs = "bow" }]
"""
ROOMS = """
[graph]

[room.hall]
doors = "anywhere"
map = '''
#######
#.....#
#.....#
#..$..#
#.....#
#######
'''
"""


def written(text):
    Path("game.toml").write_text(text, "utf-8")
    return "game.toml"


@pytest.mark.parametrize("rest", ["", ROOMS], ids=["plan file", "recipe"])
def test_check_tries_every_plan(command, rest):
    status, output, _ = command("check", written(PLANS + rest))
    assert status == 0 and "tried all its 7 plans" in output


@pytest.mark.parametrize("rest", ["", ROOMS], ids=["plan file", "recipe"])
def test_check_shows_an_unsound_plan_however_rare(command, rest):
    status, output, _ = command("check", written(PLANS.replace("1.0", "0.9999") + rest))
    assert status == 1
    assert "the plan 'armoury' with no rack: cannot be won" in output and "g (needs bow)" in output


def test_check_tries_the_extremes_of_a_template_too_large_to_list(command):
    many = ", ".join(
        f'{{ id = "n{n}", chance = 0.5, off = "s", gives = ["gem"] }}' for n in range(30)
    )
    text = f'start = "s"\ngoal = "g"\nnodes = ["s", "g", {many}]\n'
    edges = 'edges = [{ between = ["s", "g"], needs = "gem" }]'
    assert command("check", written(text + edges))[0] == 1


@pytest.mark.parametrize("rest", ["", "[graph]", ROOMS], ids=["plan file", "no rooms", "recipe"])
def test_plan_draws_by_the_seed_and_reads_back(command, rest):
    name = written(PLANS + rest)
    outputs = {command("plan", name, "--seed", seed)[1] for seed in range(10)}
    assert any("west.way.1" in text for text in outputs) and any("rack" in text for text in outputs)
    assert command("plan", name, "--seed", 1, "-o", "one.json")[0] == 0
    assert command("check", "one.json")[0] == 0


def test_a_plan_is_set_by_its_name(command):
    name = written(PLANS + ROOMS)
    command(
        "generate", name, "--seeds", "1..6", "--set", "plan.wings.weight=0", "-o", "{seed}.json"
    )
    levels = [json.loads(Path(f"{seed}.json").read_text("utf-8")) for seed in range(1, 7)]
    assert {level["generator"]["plan"] for level in levels} == {"armoury"}


def test_surveys_and_packs_take_them(command):
    name, seeds = written(PLANS + ROOMS), ("--seeds", "1..12", "--jobs", 1)
    assert command("survey", name, *seeds, "-o", "survey.json")[0] == 0
    rooms = json.loads(Path("survey.json").read_text("utf-8"))["stages"][0]["measures"]["rooms"]
    assert rooms["least"] == 3 and rooms["most"] > 6
    assert command("generate", name, *seeds, "--pack", "pack")[0] == 0
    assert command("check", *Path("pack").glob("*.json"))[0] == 0


@pytest.mark.usefixtures("command")
def test_the_studio_shows_each_seeds_own_plan():
    source = OpenedFile(Path(written(PLANS + ROOMS)).resolve())
    sizes = {len(answers.plan_diagram(LevelSpec(source, seed=n))["nodes"]) for n in range(8)}
    assert len(sizes) > 1
