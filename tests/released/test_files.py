"""One file of each kind that 0.1.0 stored opens whole. Its packs are in tests/survey."""

import json
import re
import shutil
from pathlib import Path

import pytest

import latchwork

FILES = Path(__file__).parent / "files"


def read(path):
    return json.loads(Path(path).read_text("utf-8"))


@pytest.mark.parametrize("name", ["level.json", "large_level.json"])
def test_a_level_keeps_every_key_and_is_still_proven(name, tmp_path):
    latchwork.save(level := latchwork.load_level(FILES / name), tmp_path / name)
    before, after = read(FILES / name), read(tmp_path / name)
    assert {key: after[key] for key in before} == before
    assert latchwork.check(level).softlock_free


@pytest.mark.parametrize("name", ["level.tmx", "level.tmj"])
def test_an_exported_map_has_the_locks_of_its_level(name):
    exported, level = (latchwork.check(FILES / each) for each in (name, "level.json"))
    assert exported.softlock_free
    steps = [re.findall(r"^ +\d+\. .*", str(report), re.M) for report in (exported, level)]
    assert steps[0] == steps[1] and any("key" in step for step in steps[0])


def test_a_plan_keeps_every_node_and_edge(command):
    shutil.copy(FILES / "plan.json", "plan.json")
    assert command("plan", "plan.json", "-o", "again.json")[0] == 0
    assert read("again.json") == read("plan.json")
    assert latchwork.check("plan.json").softlock_free


@pytest.mark.parametrize(("stage", "core_rooms"), [(1, 5), (2, 7)])
def test_a_recipe_keeps_every_key(stage, core_rooms):
    level = latchwork.load(FILES / "recipe.toml").generate(1, stage=stage)
    things = [(entity.kind, entity.name) for entity in level.entities]
    assert {("item", "lamp"), ("item", "key"), ("switch", "red")} <= set(things)
    assert things.count(("mob", "rat")) == 2
    assert sum(room.role in ("start", "room") for room in level.rooms) == core_rooms
