"""The planner, with and without rooms."""

import latchwork
from benchmarks.harness import median_seconds, report, scale, shared
from latchwork.chance import Chance
from latchwork.logic.prover import prove
from latchwork.planning.planner import make_plan
from latchwork.planning.progression import Progression

FOUR_ABILITIES = Progression(abilities=("bow", "bombs", "hook", "boots"))
EVERYTHING = Progression(abilities=FOUR_ABILITIES.abilities, keys=4, switches=2, one_way=8)


def plan_and_prove(rooms: int, loops: int, progression: Progression, seed: int) -> None:
    _, plan = make_plan(rooms, loops, progression, (), Chance(str(seed)))
    if not prove(plan.network).softlock_free:
        raise AssertionError(f"seed {seed} gave a plan that was not proven")


def main() -> None:
    def milliseconds(rooms: int, loops: int, progression: Progression, runs: int) -> float:
        return 1000 * median_seconds(lambda s: plan_and_prove(rooms, loops, progression, s), runs)

    for loops in (0, 10):
        what = f"plan and prove 100 nodes, {loops} loops, 4 abilities"
        report(what, milliseconds(100, loops, FOUR_ABILITIES, 300), "ms", at_most=1.7 * scale())
    for rooms in (100, 1000, 10_000):
        what = f"the same with keys, switches and drops, {rooms:,} nodes"
        report(what, milliseconds(rooms, rooms // 10, EVERYTHING, 30_000 // rooms), "ms")
    if path := shared("recipes/locked_grid.toml"):
        report("locked_grid.toml", 1000 * median_seconds(latchwork.load(path).generate, 200), "ms")
