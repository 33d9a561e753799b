"""What a level of each example and genre costs in Python: from the first one to a warm one."""

import statistics
from collections.abc import Iterator
from pathlib import Path

import latchwork
from benchmarks.harness import WARM, scale, seconds_each, shared, start_milliseconds, table_row
from latchwork.formats import examples

SEEDS = range(1, 202)
LOCKS = {"abilities": ["bow", "boat", "bomb"], "keys": 2, "switches": 1, "one_way": 2}


def recipe_files() -> Iterator[Path]:
    yield from examples().values()
    if genres := shared("recipes/genres"):
        yield from sorted(genres.glob("*.toml"))


def warm_figures(recipe: latchwork.Recipe) -> list[float]:
    """The median and the 95th percentile in ms, and `measure` over that median."""
    for seed in range(-WARM, 0):
        latchwork.measure(recipe.generate(seed))
    levels = {}
    times = seconds_each(lambda seed: levels.setdefault(seed, recipe.generate(seed)), SEEDS)
    measuring = seconds_each(lambda seed: latchwork.measure(levels[seed]), SEEDS)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return [1000 * median, 1000 * slow, statistics.median(measuring) / median]


def main() -> None:
    print(f"Targets: a 95th percentile of {16 * scale():.1f} ms, and 0.5 for `measure`.")
    print("| ms | load and first level | first 20 seeds, each | warm | 95th percentile | measure |")
    for file in recipe_files():
        table_row(file.stem, [*start_milliseconds(file), *warm_figures(latchwork.load(file))])
    locked = latchwork.load("crypt", overrides={"progression": LOCKS})
    table_row("crypt with locks", [None, None, *warm_figures(locked)])
