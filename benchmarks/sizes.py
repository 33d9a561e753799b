"""Each feature through Python, the command and the studio, at the usual size and ten times that.

Each cell is a fresh process: its wall time for the feature, and its peak memory.
"""

import json
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.harness import ROOT, as_settings, command, median_wall_seconds, peak_megabytes_of
from latchwork.formats import EXAMPLES
from tests.studio.serving import serving

SEEDS = (101, 102, 103)
_PYTHON = """
import json, statistics, sys, time, latchwork
from benchmarks.harness import peak_megabytes_of
recipe, times = latchwork.load(sys.argv[1], overrides=json.loads(sys.argv[2])), []
for seed in (100, *{seeds}):
    {before}
    began = time.perf_counter()
    {code}
    times.append(time.perf_counter() - began)
print(statistics.median(times[1:]), peak_megabytes_of("self"))
"""
Cost = tuple[float, float]


class Feature(NamedTuple):
    """In `words` and `code`, OUT is an empty folder. The command's LEVEL is a saved level."""

    name: str
    recipe: str
    code: str
    words: str
    request: str | None = None


def features() -> Iterator[Feature]:
    making = "recipe.generate(seed)", "generate RECIPE --seed SEED -o OUT/a.json", "level"
    for layout in ("grow", "grid", "arena", "graph", "side view"):
        yield Feature(f"generate: {layout}", layout, *making)
    yield Feature("plan", "grow", "recipe.plan(seed)", "plan RECIPE --seed SEED", "plan")
    for recipe in ("grow", "side view"):
        yield Feature(f"check: {recipe}", recipe, "latchwork.check(level)", "check LEVEL", "check")
    for ending in ("png", "svg", "tmx", "ldtk", "tscn", "gif"):
        code = f"latchwork.save(level, 'OUT/a.{ending}')" * (ending != "gif")
        words = f"generate RECIPE --seed SEED -o OUT/a.{ending}"
        yield Feature(f"write .{ending}", "grow", code, words, f"download?format={ending}")
    for recipe in ("grow", "side view"):
        code = "latchwork.run_survey(recipe, range(seed, seed + 20), jobs=1).close()"
        yield Feature(f"survey 20: {recipe}", recipe, code, "survey RECIPE --seeds 1..20 --jobs 1")
    code = "latchwork.make_pack(recipe, range(20), f'OUT/{seed}', jobs=1)"
    yield Feature("pack 20", "grow", code, "generate RECIPE --seeds 1..20 --pack OUT --jobs 1")


def recipes(times: int, folder: Path) -> dict[str, tuple[str, dict[str, object]]]:
    """Each kind's recipe and overrides. Locks, loops and area grow with the rooms."""
    locks = {"abilities": ["bow", "boat", "bomb"], "keys": 2 * times, "one_way": 2 * times}
    locks = {f"progression.{key}": value for key, value in locks.items()}
    locks["progression.switches"] = 1 if times == 1 else 4
    side = round(9 * times**0.5)
    sizes = [8 * times, 12 * times]
    areas = [{"name": name, "rooms": sizes} for name in ("grotto", "mines", "lake", "forge")]
    caves = {"grid.rooms": 40 * times, "grid.size": [4 * side // 3, side + 1], "area": areas}
    return {
        "grow": ("crypt", {"grow.core_rooms": 26 * times} | locks),
        "grid": ("kitchen", {"grid.rooms": 22 * times, "grid.size": [side, side]} | locks),
        "arena": ("arena", {"arena.blocks": [round(side / 3), round(side / 4.5)]}),
        "graph": (
            planned_temple(folder),
            {"graph.rooms": 20 * times, "graph.loops": 3 * times} | locks,
        ),
        "side view": ("caverns", caves),
    }


def planned_temple(folder: Path) -> str:
    """The temple without its written plan, which has but one size."""
    file = Path(shutil.copytree(EXAMPLES / "temple", folder, dirs_exist_ok=True), "temple.toml")
    text = file.read_text("utf-8")
    file.write_text(text[: text.index("[plan]")] + text[text.index("[populate]") :], "utf-8")
    return str(file)


def in_python(feature: Feature, recipe: str, overrides: dict[str, object]) -> Cost | None:
    """A warm call. The level that it is given is made beforehand."""
    if not feature.code:
        return None
    before = "level = recipe.generate(seed)" * ("level" in feature.code)
    with TemporaryDirectory() as folder:
        code = _PYTHON.format(seeds=SEEDS, before=before, code=feature.code.replace("OUT", folder))
        arguments = [sys.executable, "-c", code, recipe, json.dumps(overrides)]
        seconds, megabytes = map(float, subprocess.check_output(arguments, cwd=ROOT).split())
    return seconds, megabytes


def by_command(feature: Feature, recipe: str, settings: list[str]) -> Cost:
    costs, given = [], [recipe, *(f"--set={setting}" for setting in settings)]
    for seed in map(str, SEEDS):
        with TemporaryDirectory() as folder:
            if "LEVEL" in feature.words:
                command("generate", *given, "--seed", seed, "-o", f"{folder}/level.json")
            words = feature.words.replace("LEVEL", "OUT/level.json").replace("SEED", seed)
            verb, *rest = (word.replace("OUT", folder) for word in words.split())
            costs.append(command(verb, *(given + rest[1:] if rest[0] == "RECIPE" else rest))[:2])
    return statistics.median(cost[0] for cost in costs), max(cost[1] for cost in costs)


def in_studio(feature: Feature, recipe: str, settings: list[str]) -> Cost | None:
    """A request for a seed that was not yet made. The memory is of the server and its workers."""
    if not feature.request:
        return None
    path, _, query = feature.request.partition("?")
    own = dict([query.split("=")]) if query else {}
    with serving(recipe) as studio:

        def ask(seed: int) -> None:
            answer = studio.ask(f"/api/{path}", seed=seed, set=settings, **own)
            assert answer.status == 200, answer.content

        seconds = median_wall_seconds(ask, (100, *SEEDS))
        server = studio.server.pid
        tasks = Path(f"/proc/{server}/task").glob("*/children")
        workers = [pid for file in tasks for pid in file.read_text("ascii").split()]
        return seconds, sum(map(peak_megabytes_of, [server, *workers]))


def _cell(cost: Cost | None) -> str:
    if not cost:
        return ""
    milliseconds = 1000 * cost[0]
    return f"{milliseconds:,.{int(milliseconds < 10)}f} ({cost[1]:.0f})"


def main() -> None:
    print("| ms (MB) | Python | ×10 | command | ×10 | studio | ×10 |")
    print("| --- " * 7 + "|")
    with TemporaryDirectory() as folder:
        sizes = [recipes(times, Path(folder)) for times in (1, 10)]
        for feature in features():
            costs = []
            for recipe, overrides in (size[feature.recipe] for size in sizes):
                settings = as_settings(overrides)
                python = in_python(feature, recipe, overrides)
                costs.append(
                    [python, *(f(feature, recipe, settings) for f in (by_command, in_studio))]
                )
            cells = (_cell(cost) for pair in zip(*costs, strict=True) for cost in pair)
            print(f"| {feature.name} | {' | '.join(cells)} |", flush=True)
