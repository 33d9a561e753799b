"""What every benchmark shares: the clock, the table, and the targets."""

import gc
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
_CALIBRATED_SECONDS = 0.59
"""What the shared calibration loop took on the machine for which targets are stated."""
WARM = 200
"""The other seeds that are made before a warm figure is taken."""
_START = """
import sys, time
import latchwork
load, clock = latchwork.load, time.process_time
began = clock()
recipe = load(sys.argv[1])
loaded = clock()
recipe.generate(0)
first = clock()
for seed in range(1, 20):
    recipe.generate(seed)
print(first - began, clock() - loaded)
"""
_WITH_PEAKS = """
from latchwork.__main__ import run
try:
    run()
finally:
    from resource import RUSAGE_CHILDREN, getrusage
    from benchmarks.harness import peak_megabytes_of
    print(peak_megabytes_of("self"), getrusage(RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def shared(name: str) -> Path | None:
    """A path in the shared material beside the project, or `None`, with a word, if it is absent."""
    if (SHARED / name).exists():
        return SHARED / name
    print(f"  skipped: ../shared/{name} is absent")
    return None


@cache
def scale() -> float:
    """How many times slower this machine is than the one for which targets are stated."""
    script = SHARED / "bench" / "calibrate.py"
    if not script.exists():
        return 1.0
    runs = (subprocess.check_output([sys.executable, script], text=True) for _ in range(3))
    return statistics.median(map(float, runs)) / _CALIBRATED_SECONDS


def seconds_each(work: Callable[[int], object], seeds: Iterable[int]) -> list[float]:
    """The CPU seconds that `work` takes for each seed."""
    gc.collect()
    times = []
    for seed in seeds:
        began = time.process_time()
        work(seed)
        times.append(time.process_time() - began)
    return times


def median_seconds(work: Callable[[int], object], runs: int, warm: int = 1) -> float:
    """The median CPU seconds of `work` over seeds 1 to `runs`, after `warm` other seeds."""
    seconds_each(work, range(-warm, 0))
    return statistics.median(seconds_each(work, range(1, runs + 1)))


def median_wall_seconds(work: Callable[[int], object], seeds: Iterable[int]) -> float:
    """For work that another process does. The first seed is not counted."""
    times = []
    for seed in seeds:
        began = time.perf_counter()
        work(seed)
        times.append(time.perf_counter() - began)
    return statistics.median(times[1:])


def start_milliseconds(recipe: Path | str) -> tuple[float, float]:
    """What a game pays before it is warm: load with the first level; each of the first 20 seeds.

    Each run has a fresh process that has imported only `latchwork.load`.
    """
    words = [sys.executable, "-c", _START, str(recipe)]
    runs = [list(map(float, subprocess.check_output(words, cwd=ROOT).split())) for _ in range(5)]
    first, twenty = (1000 * statistics.median(times) for times in zip(*runs, strict=True))
    return first, twenty / 20


def report_start(name: str, recipe: Path | str, *, at_most: float | None = None) -> None:
    first, each = start_milliseconds(recipe)
    report(f"{name}: load and first level", first, "ms", at_most=at_most)
    report(f"{name}: the first 20 seeds, each", each, "ms")


def peak_megabytes_of(process: int | str) -> float:
    """A process's peak memory, on Linux. `getrusage` would count its parent's too."""
    status = Path(f"/proc/{process}/status").read_text("ascii")
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def command(*arguments: str) -> tuple[float, float, float]:
    """The wall seconds of `latchwork` from a cold start, its peak MB, and that of a worker."""
    began = time.perf_counter()
    words = [sys.executable, "-c", _WITH_PEAKS, *arguments]
    printed = subprocess.check_output(words, cwd=ROOT, stderr=subprocess.DEVNULL)
    own, worker = map(float, printed.split()[-2:])
    return time.perf_counter() - began, own, worker


def as_settings(overrides: dict[str, object]) -> list[str]:
    """As `--set` takes them. JSON with `=` for its colons is TOML."""
    return [f"{k}={json.dumps(value, separators=(',', '='))}" for k, value in overrides.items()]


def peak_megabytes(code: str) -> float:
    """The peak memory of a fresh Python process that runs some code."""
    peak = "from benchmarks.harness import peak_megabytes_of as of; print(of('self'))"
    printed = subprocess.check_output([sys.executable, "-c", f"{code}\n{peak}"], cwd=ROOT)
    return float(printed.split()[-1])


def report(
    what: str,
    value: float,
    unit: str,
    *,
    at_most: float | None = None,
    at_least: float | None = None,
) -> None:
    """Print one figure. Pass a stated time multiplied by `scale()`, or a rate divided by it."""
    verdict = ""
    if at_most is not None:
        verdict = f"at most {_short(at_most)}: {'met' if value <= at_most else 'MISSED'}"
    elif at_least is not None:
        verdict = f"at least {_short(at_least)}: {'met' if value >= at_least else 'MISSED'}"
    print(f"  {what:<58} {_short(value):>9} {unit:<10} {verdict}".rstrip(), flush=True)


def table_row(name: str, figures: Iterable[float | None]) -> None:
    """Print a row of Markdown."""
    cells = ("" if figure is None else _short(figure) for figure in figures)
    print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
