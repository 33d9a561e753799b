"""What a user waits for before anything is made: imports, and the command from a cold start."""

import statistics
import subprocess
import sys
import time

from benchmarks.harness import report, scale
from latchwork.formats import examples

_IMPORT = "import time; began = time.perf_counter(); {}; print(time.perf_counter() - began)"


def wall_seconds(*arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def main() -> None:
    for code in ("import latchwork", "from latchwork import load"):
        runs = (
            subprocess.check_output([sys.executable, "-c", _IMPORT.format(code)]) for _ in range(7)
        )
        report(code, statistics.median(map(float, runs)), "s", at_most=0.15 * scale())
    for name in examples():
        times = (wall_seconds("-m", "latchwork", "generate", name, f"--seed={s}") for s in range(7))
        report(f"latchwork generate {name}", statistics.median(times), "s", at_most=0.5 * scale())
