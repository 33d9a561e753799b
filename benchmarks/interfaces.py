"""A new seed of each example and genre through each interface, at its size and at ten times that.

Each cell is a fresh process, and the median wall time of the seeds after its first. The command
starts anew for each seed. The npm package must have been built: `npm install && npm pack` in js/.
"""

import json
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.examples import recipe_files
from benchmarks.harness import ROOT, as_settings, command, median_wall_seconds, table_row
from tests.studio.serving import serving

SEEDS = range(10)
_PYTHON = """
import json, sys, latchwork
recipe = latchwork.load(sys.argv[1], overrides=json.loads(sys.argv[2]))
for line in sys.stdin:
    print(recipe.generate(json.loads(line)["seed"]).seed, flush=True)
"""
_NODE = """
import { createInterface } from "node:readline";
import { load } from "latchwork";
const recipe = await load(process.argv[1], { overrides: JSON.parse(process.argv[2]) });
for await (const line of createInterface({ input: process.stdin })) {
  console.log((await recipe.generate(JSON.parse(line).seed)).seed);
}
"""
Overrides = dict[str, object]


def ten_times(file: Path) -> Overrides | None:
    """The keys for ten times the rooms. A written plan has only one size."""
    recipe = tomllib.loads(file.read_text("utf-8"))
    if "plan" in recipe:
        return None
    [layout] = recipe.keys() & {"grow", "grid", "arena", "graph"}
    own, keys = recipe[layout], Overrides()
    for key in own.keys() & {"rooms", "core_rooms", "loops"}:
        keys[f"{layout}.{key}"] = 10 * own[key]
    for key in own.keys() & {"size", "blocks"}:
        keys[f"{layout}.{key}"] = [round(side * 10**0.5) for side in own[key]]
    if areas := recipe.get("area"):
        keys["area"] = [area | {"rooms": [10 * n for n in area["rooms"]]} for area in areas]
    return keys


def by_lines(*words: str) -> float:
    """A program that answers each line that names a seed with one line."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(words, cwd=ROOT / "js", bufsize=1, text=True, **pipes) as program:

        def ask(seed: int) -> None:
            print(json.dumps({"seed": seed}), file=program.stdin)
            answer = program.stdout.readline()
            assert answer, "the program has ended"
            assert not answer.startswith('{"error"'), answer

        return 1000 * median_wall_seconds(ask, SEEDS)


def by_command(recipe: str, options: list[str]) -> float:
    with TemporaryDirectory() as folder:
        words = ["generate", recipe, *options, "-o", f"{folder}/level.json"]
        return 1000 * median_wall_seconds(lambda seed: command(*words, f"--seed={seed}"), SEEDS[:4])


def in_studio(recipe: str, settings: list[str]) -> float:
    with serving(recipe) as studio:

        def ask(seed: int) -> None:
            answer = studio.ask("/api/level", seed=seed, set=settings)
            assert answer.status == 200, answer.content

        return 1000 * median_wall_seconds(ask, SEEDS)


def costs(file: Path, overrides: Overrides) -> list[float | None]:
    recipe, given = str(file), json.dumps(overrides)
    settings = as_settings(overrides)
    options = [f"--set={setting}" for setting in settings]
    node = "node", "--input-type=module", "-e", _NODE, recipe, given
    return [
        by_lines(sys.executable, "-c", _PYTHON, recipe, given),
        by_lines(sys.executable, "-m", "latchwork", "serve", recipe, *options),
        in_studio(recipe, settings),
        by_lines(*node) if (ROOT / "js/dist").exists() else None,
        by_command(recipe, options),
    ]


def main() -> None:
    print("| ms | Python | ×10 | serve | ×10 | studio | ×10 | JavaScript | ×10 | command | ×10 |")
    for file in recipe_files():
        usual, larger = costs(file, {}), ten_times(file)
        large = costs(file, larger) if larger else [None] * len(usual)
        table_row(file.stem, [cost for pair in zip(usual, large, strict=True) for cost in pair])
