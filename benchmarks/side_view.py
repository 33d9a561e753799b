"""Side view: whole worlds through `recipe.generate`, and large hand-made maps through `check`."""

import statistics
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import latchwork
from benchmarks.harness import WARM, median_seconds, report, report_start, scale, seconds_each
from latchwork.chance import Chance

WIDTH, HEIGHT = 500, 200
RULES = """
[movement]
view = "side"
with = { cat_form = { height = 1 }, high_jump = { jump = 5 }, glide = { reach = 7 } }

[legend]
H = { terrain = "ladder", ladder = true }
"=" = { terrain = "plank", platform = true }
c = { item = "cat_form" }
j = { item = "high_jump" }
w = { item = "glide" }
"""
Rows = list[list[str]]


def storeys(rows: Rows, chance: Chance) -> None:
    """Floors joined by ladders, with blocks and planks to jump on."""
    for y in range(7, HEIGHT - 8, 8):
        rows[y] = ["#"] * WIDTH
        for x in range(20, WIDTH - 20, 25):
            rows[y - 1][x + 3], rows[y - 3][x + 5] = "#", "="
            ladder = x - chance.below(12)
            for row in rows[y : y + 8]:
                row[ladder] = "H"


def islands(rows: Rows, chance: Chance) -> None:
    """Ledges scattered in open air, so that jumps and long falls lead everywhere."""
    for _ in range(1500):
        x, y, length = (
            1 + chance.below(WIDTH - 10),
            2 + chance.below(HEIGHT - 3),
            2 + chance.below(7),
        )
        rows[y][x : x + length] = chance.pick("###=") * length


def large_map(furnish: Callable[[Rows, Chance], None]) -> str:
    rows = [["#", *"." * (WIDTH - 2), "#"] for _ in range(HEIGHT)]
    rows[0], rows[-1] = ["#"] * WIDTH, ["#"] * WIDTH
    furnish(rows, Chance("side view"))
    floor = HEIGHT - 2
    for char, x, y in (
        ("@", 5, 3),
        ("c", 30, floor),
        ("j", 250, floor),
        ("w", 99, 102),
        ("G", 490, floor),
    ):
        rows[y - 1][x], rows[y][x], rows[y + 1][x] = ".", char, "#"
    return "\n".join(map("".join, rows))


def main() -> None:
    caverns = latchwork.load("caverns")
    rooms = statistics.mean(len(caverns.generate(seed).rooms) for seed in range(-WARM, 0))
    times = [1000 * seconds for seconds in seconds_each(caverns.generate, range(1, 202))]
    what = f"caverns, {rooms:.0f} rooms, proven"
    report(f"{what}: median", statistics.median(times), "ms", at_most=8 * scale())
    slow = statistics.quantiles(times, n=20)[-1]
    report(f"{what}: 95th percentile", slow, "ms", at_most=16 * scale())
    report_start("caverns", "caverns")
    expert = caverns.overridden({"movement.expert": {"coyote": True}})
    report("caverns with an expert", 1000 * median_seconds(expert.generate, 5), "ms")
    with TemporaryDirectory() as folder:
        rules = Path(folder, "rules.toml")
        rules.write_text(RULES)
        for furnish in (storeys, islands):
            text = large_map(furnish)
            seconds = median_seconds(
                lambda _, t=text: latchwork.check(t, legend=rules).as_json(), 3
            )
            what = f"{WIDTH}×{HEIGHT} map of {furnish.__name__}, three abilities, with plays"
            report(what, seconds, "s", at_most=1 * scale())
