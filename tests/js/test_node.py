"""The npm package in Node gives the same levels and errors as CPython."""

import json
import subprocess
from pathlib import Path

import pytest

import latchwork
from latchwork.formats import examples
from latchwork.formats.level_json import level_json
from tests import tiled_files
from tests.formats.ldtk import levels as ldtk
from tests.js.conftest import PACKAGE
from tests.mixed.judge import BUDGET
from tests.mixed.recipes import mixed_recipe

MIXED_RECIPES = 40


def in_python(path, seed, stage=1, files=None):
    try:
        return json.loads(level_json(latchwork.load(path).generate(seed, stage=stage)))
    except latchwork.LatchworkError as error:
        return {"error": type(error).__name__, "message": str(error)}


def same_levels(in_node, jobs):
    """How many of the jobs gave a level."""
    results = in_node(jobs)
    for job, result in zip(jobs, results, strict=True):
        assert result == in_python(**job), job
    return sum("tiles" in result for result in results)


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(key)} = {toml(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def mixed_jobs(seeds):
    """Writes mixed recipes, except those that need Python's own classes or a long search."""
    for seed in seeds:
        table = {key: part for key, part in mixed_recipe(seed).items() if key != "constraints"}
        if "layout" in table:
            continue
        path, stage = Path(f"{seed}.toml"), len(table.get("stage", [{}]))
        path.write_text("\n".join(f"{key} = {toml(part)}" for key, part in table.items()), "utf-8")
        try:
            recipe = latchwork.load(path)
            recipe.stage(stage).layout.budget = BUDGET
            recipe.generate(seed, stage=stage)
        except latchwork.OutOfBudget:
            continue
        except latchwork.LatchworkError:
            pass
        yield {"path": str(path), "seed": seed, "stage": stage}


def test_every_example(in_node):
    jobs = [{"path": name, "seed": 1} for name in examples()]
    assert same_levels(in_node, jobs) == len(jobs)


def test_mixed_recipes(in_node):
    assert same_levels(in_node, list(mixed_jobs(range(MIXED_RECIPES)))) > MIXED_RECIPES // 3


def test_tiled_and_ldtk_rooms_from_given_files_and_from_the_disk(in_node, tmp_path):
    jobs = []
    for kind in "tmx", "tmj", "ldtk":
        (folder := tmp_path / kind).mkdir()
        if kind == "ldtk":
            ldtk.recipe(folder)
        else:
            tiled_files.rich_room(folder, kind)
            tiled_files.recipe(folder, include=f"*.{kind}")
        files = [str(path.relative_to(tmp_path)) for path in folder.rglob("*") if path.is_file()]
        job = {"path": f"{kind}/recipe.toml", "seed": 1}
        jobs += job, job | {"files": files}, job | {"path": str(folder)}
    assert same_levels(in_node, jobs) == len(jobs)


@pytest.mark.parametrize("name", ["api", "rules"])
def test_the_package_keeps_its_own_tests(project, name):
    command = ["node", f"tests/{name}.test.js"]
    done = subprocess.run(command, cwd=project, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_installed_types_are_strict_and_need_no_others(project):
    options = ["--strict", "--noEmit", "--module", "nodenext", "tests/types.ts"]
    command = ["node", PACKAGE / "node_modules/typescript/bin/tsc", *options]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_package_has_the_number_of_this_release():
    assert json.loads((PACKAGE / "package.json").read_text())["version"] == latchwork.__version__
