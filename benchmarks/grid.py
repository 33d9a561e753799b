"""`grid`, through `recipe.generate`: proof, tiles, mobs and loot included."""

import latchwork
from benchmarks.grow import microseconds_a_room
from benchmarks.harness import median_seconds, peak_megabytes, report, report_start, scale, shared
from benchmarks.peers import compare


def main() -> None:
    report("kitchen, as written", microseconds_a_room(latchwork.load("kitchen"), 300), "µs a room")
    report_start("  kitchen", "kitchen")
    if cellar := shared("recipes/genres/cellar.toml"):
        large_rooms = latchwork.load(cellar)
        report("cellar.toml, as written", microseconds_a_room(large_rooms, 200), "µs a room")
        plain = large_rooms.overridden({"grid.size": [200, 200], "grid.special.secret.touches": 1})
        many, few = (
            median_seconds(plain.overridden({"grid.rooms": n}).generate, 9) for n in (2000, 200)
        )
        report("  2,000 rooms over 200", many / few, "times", at_most=15)
    path = shared("recipes/grid.toml")
    if not path:
        return
    recipe = latchwork.load(path)

    def sized(rooms: int, side: int) -> latchwork.Recipe:
        return recipe.overridden({"grid.rooms": rooms, "grid.size": [side, side]})

    compare("grid.toml, as written", microseconds_a_room(recipe, 1000))
    report_start("  grid.toml", path)
    compare("  a full array of 9×9", microseconds_a_room(sized(81, 9), 300))
    for side in (200, 100):
        seconds = median_seconds(sized(10_000, side).generate, 5)
        report(f"  10,000 rooms in {side}×{side}", seconds, "s", at_most=0.5 * scale())
    large, small = (
        median_seconds(sized(n, 100).generate, runs) for n, runs in ((3000, 9), (300, 41))
    )
    report("  3,000 rooms over 300", large / small, "times", at_most=15)
    keys = {"grid.rooms": 10_000, "grid.size": [100, 100]}
    code = f"import latchwork; latchwork.load({str(path)!r}).generate(1, overrides={keys!r})"
    report("  memory at 10,000", peak_megabytes(code), "MB", at_most=150)
