"""`arena`, through `recipe.generate`: proof, tiles and mobs included."""

import time

import latchwork
from benchmarks.harness import WARM, median_seconds, report, report_start, scale, shared


def arenas_a_second(recipe: latchwork.Recipe, stage: int = 1, runs: int = 20_000) -> float:
    """The mean, so that retries count."""
    for seed in range(-WARM, 0):
        recipe.generate(seed, stage=stage)
    began = time.process_time()
    for seed in range(runs):
        recipe.generate(seed, stage=stage)
    return runs / (time.process_time() - began)


def route_milliseconds(recipe: latchwork.Recipe, stage: int = 1) -> float:
    levels = [recipe.generate(seed, stage=stage) for seed in range(201)]
    return 1000 * median_seconds(lambda seed: latchwork.clearing_route(levels[seed]), 200)


def main() -> None:
    garden = latchwork.load("arena")
    if path := shared("recipes/arena.toml"):
        recipe = latchwork.load(path)
        report("arena.toml", arenas_a_second(recipe), "a second", at_least=15_000 / scale())
        report("  its clearing route", route_milliseconds(recipe), "ms", at_most=2 * scale())
        counting = 1000 * median_seconds(lambda _: recipe.arrangements(), 50)
        report("  its count of arrangements", counting, "ms", at_most=2 * scale())
    report_start("the example", "arena")
    for stage in (1, 20, 40):
        report(f"the example, stage {stage}", arenas_a_second(garden, stage, 5000), "a second")
        report("  its clearing route", route_milliseconds(garden, stage), "ms")
    vast = garden.overridden({"arena.blocks": [40, 40], "arena.dead": 400})
    report("40×40 blocks, 400 of them dead", 1000 * median_seconds(vast.generate, 5), "ms")
