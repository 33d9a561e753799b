"""`grow`, through `recipe.generate`: proof and tiles included."""

import statistics

import latchwork
from benchmarks.harness import (
    WARM,
    median_seconds,
    peak_megabytes,
    report,
    report_start,
    scale,
    seconds_each,
    shared,
)
from benchmarks.peers import compare


def microseconds_a_room(recipe: latchwork.Recipe, runs: int) -> float:
    seconds_each(recipe.generate, range(-WARM, 0))
    rooms: list[int] = []
    times = seconds_each(lambda seed: rooms.append(len(recipe.generate(seed).rooms)), range(runs))
    return statistics.median(time / count for time, count in zip(times, rooms, strict=True)) * 1e6


def main() -> None:
    files = {name: shared(f"recipes/{name}.toml") for name in ("grow", "zelda")}
    for name, file in (files | {"crypt": "crypt"}).items():
        if not file:
            continue
        recipe = latchwork.load(file)
        compare(f"{name}, as written", microseconds_a_room(recipe, 500))
        report_start(f"  {name}", file)
        seconds = {
            core: median_seconds(recipe.overridden({"grow.core_rooms": core}).generate, runs)
            for core, runs in ((300, 41), (3000, 9), (10_000, 5))
        }
        report("  10,000 core rooms", seconds[10_000], "s", at_most=0.5 * scale())
        report("  3,000 rooms over 300", seconds[3000] / seconds[300], "times", at_most=15)
        large = f"latchwork.load({str(file)!r}).generate(1, overrides={{'grow.core_rooms': 10000}})"
        report(
            "  memory at 10,000", peak_megabytes(f"import latchwork; {large}"), "MB", at_most=150
        )
