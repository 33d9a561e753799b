"""The size of a compact pack of 10,000 levels, opening one of them, and a served level."""

from pathlib import Path
from tempfile import TemporaryDirectory

import latchwork
from benchmarks.harness import WARM, median_seconds, report
from latchwork.serving import LevelServer

LEVELS = 10_000


def main() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "crypt.lwpack")
        latchwork.make_pack(latchwork.load("crypt"), range(LEVELS), path)
        megabytes = path.stat().st_size / 1e6
        report(f"{LEVELS:,} crypt levels as a compact pack", megabytes, "MB", at_most=15)
        seconds = median_seconds(lambda n: latchwork.load_level(path, seed=n * 97 % LEVELS), 100)
        report("opening the pack, and one level of it", seconds * 1000, "ms")
    server = LevelServer("crypt")
    seconds = median_seconds(lambda seed: server.answer(f'{{"seed": {seed}}}'), 200, WARM)
    report("crypt: a request, answered", seconds * 1000, "ms")
