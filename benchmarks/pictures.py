"""Drawing levels: an ordinary one, a thumbnail, and one of 10,000 rooms."""

import latchwork
from benchmarks.harness import median_seconds, report
from latchwork.formats.pictures import render_image, render_png, render_svg


def main() -> None:
    recipe = latchwork.load("crypt")
    usual = recipe.generate(1)
    huge = recipe.generate(1, overrides={"grow.core_rooms": 10_000})
    report("crypt, thumbnail", 1000 * median_seconds(lambda _: render_image(usual, 3), 20), "ms")
    for name, render in ("PNG", render_png), ("SVG", render_svg):
        for what, level, runs in ("crypt", usual, 5), ("10,000 rooms", huge, 1):
            seconds = median_seconds(lambda _, draw=render, level=level: draw(level), runs, warm=0)
            report(f"{what}, {name}", 1000 * seconds, "ms")
            report(f"{what}, {name} file", len(render(level)) / 1000, "kB")
