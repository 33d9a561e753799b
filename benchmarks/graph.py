"""`graph`, through `recipe.generate`: doors, tiles and proof included."""

import csv
import statistics
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import latchwork
from benchmarks.graph_cases import cases
from benchmarks.harness import (
    WARM,
    median_seconds,
    report,
    report_start,
    scale,
    seconds_each,
    shared,
)
from latchwork.chance import Chance
from tests.graphs import FIXED, FREE, box, huddle, line, plan
from tests.graphs import recipe as graph_recipe

SEEDS = 100
KITS = {"free": FREE, "fixed": FIXED}


def main() -> None:
    temple = latchwork.load("temple")
    report("temple, as written", 1000 * median_seconds(temple.generate, SEEDS, warm=WARM), "ms")
    report_start("temple", "temple")
    if folder := shared("bench"):
        report_start("e41", folder / "e41.toml", at_most=60 * scale())
        report_start("e41_corr", folder / "e41_corr.toml")
        against_the_baseline(folder)
    like_the_baseline()
    for doors, rooms in KITS.items():
        beyond_the_baseline(doors, rooms)
        carved(doors, rooms)
    large_kit()


def against_the_baseline(folder: Path) -> None:
    """The baseline is a stated one: Edgar's times for the same graphs, rooms and door rules."""
    gains, tails, shares, solved, varied = [], [], [], [], 0
    for row in csv.DictReader((folder / "baseline.csv").read_text("utf-8").splitlines()):
        recipe, levels = latchwork.load(folder / f"{row['case']}.toml"), []

        def generate(seed: int, recipe: latchwork.Recipe = recipe, levels: list = levels) -> None:
            with suppress(latchwork.OutOfBudget):
                levels.append(recipe.generate(seed))

        for seed in range(-WARM, 0):
            recipe.generate(seed)
        times, baseline = seconds_each(generate, range(SEEDS)), float(row["baseline_ms"]) * scale()
        median = 1000 * statistics.median(times)
        report(row["case"], median, "ms", at_most=baseline / 3)
        gains.append(baseline / median)
        tails.append(1000 * statistics.quantiles(times, n=20)[-1] / baseline)
        solved.append(len(levels))
        varied += len({level.tiles.tobytes() for level in levels}) == SEEDS
        uses = Counter(r.template for level in levels for r in level.rooms if r.node)
        shares.append(min(uses.values()) * len(uses) / uses.total())
    report("gain, geometric mean", statistics.geometric_mean(gains), "times", at_least=55)
    report("95th percentile over the baseline, worst case", max(tails), "times", at_most=1)
    report("seeds solved, worst case", min(solved), "of 100", at_least=SEEDS)
    report("cases whose levels all differ", varied, f"of {len(solved)}")
    report("the rarest room's share over its weight's, worst case", min(shares), "times")


def like_the_baseline() -> None:
    """These have no baseline, so they are measured for each node."""
    each = []
    for name, recipe in cases():
        seconds = median_seconds(recipe.generate, SEEDS, warm=WARM)
        report(name, 1000 * seconds, "ms")
        each.append(1e6 * seconds / len(recipe.plan(0).nodes))
    report("  their geometric mean", statistics.geometric_mean(each), "µs a node")


def beyond_the_baseline(doors: str, rooms: dict) -> None:
    def planned(size: int, loops: int) -> float:
        recipe = latchwork.Recipe(room=rooms, graph={"rooms": size, "loops": loops})
        return median_seconds(recipe.generate, 5)

    def written(graph: int) -> float:
        recipe = latchwork.Recipe(room=rooms, graph={}, plan=plan(huddle(200, 20, graph)))
        return median_seconds(recipe.generate, 5, warm=0)

    second = scale()
    report(f"200 rooms, 20 loops, {doors} doors, planned", planned(200, 20), "s", at_most=second)
    report("  written, the worst of 10 graphs", max(map(written, range(10))), "s", at_most=second)
    report("  1,000 planned rooms, 100 loops", planned(1000, 100), "s", at_most=5 * second)


def carved(doors: str, rooms: dict) -> None:
    def planned(size: int) -> float:
        keys = {"rooms": size, "loops": size // 10, "corridors": "carved"}
        return median_seconds(latchwork.Recipe(room=rooms, graph=keys).generate, 5, warm=2)

    def written(size: int) -> float:
        triangles = [(node, node + 2) for node in range(0, size - 2, 10)]
        made = graph_recipe(line(size) + triangles, rooms, corridors="carved")
        return median_seconds(made.generate, 5, warm=2)

    for name, seconds in ("planned", planned), ("written with triangles", written):
        what, small = f"200 rooms, 20 carved loops, {doors} doors, {name}", seconds(200)
        report(what, small, "s", at_most=0.2 * scale())
        report("  ten times the rooms", seconds(2000) / small, "times", at_most=15)


def large_kit() -> None:
    chance, lines = Chance("large kit"), ["[graph]", "rooms = 40", "loops = 4"]
    for number in range(200):
        drawing = box(7 + chance.below(54), 7 + chance.below(34))["map"]
        lines += [
            f"[room.r{number}]",
            'doors = "anywhere"',
            "turn = true",
            f"map = '''\n{drawing}'''",
        ]
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "large.toml").write_text("\n".join(lines), "utf-8")
        began = time.process_time()
        recipe = latchwork.load(path)
    report("loading 200 rooms of up to 60×40", time.process_time() - began, "s", at_most=scale())
    recipe.generate(1)
    report("  with its first level of 40 rooms", time.process_time() - began, "s", at_most=scale())
