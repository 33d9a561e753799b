"""What a level of each bundled example costs, once its caches are warm."""

import latchwork
from benchmarks.harness import WARM, median_seconds, report
from latchwork.formats import examples


def main() -> None:
    for name in examples():
        report(name, 1000 * median_seconds(latchwork.load(name).generate, 101, warm=WARM), "ms")
