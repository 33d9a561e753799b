"""A level of three floors, beside one of the same rooms on one floor."""

from typing import Any

from benchmarks.directing import recipe_of
from benchmarks.harness import WARM, median_seconds, report
from benchmarks.pacing import LAYOUTS

LOCKS = {"abilities": ["hook", "boss_key"], "keys": 2}
CASES: dict[str, dict[str, Any]] = {
    "three floors": {"floors": 3},
    "three floors, a pit and a teleporter": {"floors": 3, "portals": {"pit": 1, "teleporter": 1}},
}


def main() -> None:
    for layout in LAYOUTS:
        flat = median_seconds(recipe_of(layout, {}, progression=LOCKS).generate, 100, WARM)
        for name, keys in CASES.items():
            own = median_seconds(recipe_of(layout, {}, keys, progression=LOCKS).generate, 100, WARM)
            report(f"{layout}, {name}", 1000 * own, "ms")
            report(f"{layout}, {name}, against one floor", own / flat, "times", at_most=1.5)
