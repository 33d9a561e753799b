"""A directed level of 40 rooms, beside an undirected one with the same locks."""

from typing import Any

from benchmarks.harness import WARM, median_seconds, report
from benchmarks.pacing import HALL, LAYOUTS
from latchwork import Recipe

SPECIAL = {
    "shop": {"dead_end": True},
    "hoard": {"dead_end": True, "count": [1, 2]},
    "miniboss": {"depth": [3, 99]},
    "foyer": {"before": "goal"},
}
DUNGEON = {
    "abilities": ["hook", "boss_key"],
    "keys": 2,
    "found_in": {"hook": "miniboss"},
    "locks": {"goal": "boss_key", "shop": {"spends": "key"}},
    "never_in": ["start", "shop"],
}
WILDS = {"abilities": ["lamp", "fins"], "either": [["hook", "wings"]]}
AREAS = [
    {"name": "caves", "rooms": [6, 9], "tags": [], "entry": "lamp", "holds": ["fins"]},
    {"name": "lake", "rooms": [6, 9], "tags": [], "entry": "fins"},
]


def recipe_of(
    layout: str, special: dict[str, Any], more: dict[str, Any] | None = None, **keys: Any
) -> Recipe:
    table = {LAYOUTS[layout]: 40, "special": special, **(more or {})}
    table |= {"loops": 3} if layout == "graph" else {"loop_chance": 0.3}
    hall = (
        {"map": HALL} if layout == "grid" else {"map": HALL.replace("+", "#"), "doors": "anywhere"}
    )
    return Recipe(room={"hall": hall}, **{layout: table}, **keys)


def main() -> None:
    for layout in LAYOUTS:
        cases = {
            "special rooms and their locks": (
                recipe_of(layout, SPECIAL, progression=DUNGEON),
                {"abilities": ["hook", "boss_key"], "keys": 3},
            ),
            "areas and either": (
                recipe_of(layout, {}, progression=WILDS, area=AREAS),
                {"abilities": ["lamp", "fins", "hook", "wings"]},
            ),
        }
        for name, (directed, locks) in cases.items():
            plain = recipe_of(layout, {}, progression=locks)
            own, other = (median_seconds(r.generate, 100, WARM) for r in (directed, plain))
            report(f"{layout}, {name}", 1000 * own, "ms")
            report(f"{layout}, {name}, against undirected", own / other, "times", at_most=2)
