"""Makes a mixed recipe's level, and judges it three ways: by brute force, `check` and an audit.

`python -m tests.mixed.judge FIRST COUNT` judges many recipes on all cores.
"""

import sys
import traceback
from collections import Counter
from multiprocessing import Pool
from pathlib import Path
from tempfile import TemporaryDirectory

import latchwork
from latchwork import LatchworkError, Recipe
from latchwork.geometry import points
from tests import brute
from tests.mixed.audit import broken_keys
from tests.mixed.packs import pack_faults
from tests.mixed.plays import play_all
from tests.mixed.recipes import mixed_recipe

BUDGET = 4000
"""Far less than a user's, so that recipes with no level cost little."""


def judged(seed):
    """What became of a recipe ("level", or the kind of error), and the faults that were found."""
    table = mixed_recipe(seed)
    stages = table.get("stage", [{}])
    try:
        recipe = Recipe(**table)
        assert all(fault.warning for fault in recipe.faults)
        recipe.stage(len(stages)).layout.budget = BUDGET
        level = recipe.generate(seed, stage=len(stages))
    except LatchworkError as error:
        return type(error).__name__, []
    for key, value in stages[-1].items():
        table[key] = table.get(key, {}) | value if isinstance(value, dict) else value
    try:
        return "level", level_faults(level, recipe, table)
    except brute.TooManyStates:
        return "level too large for brute force", []


def level_faults(level, recipe, table):
    """The level is saved, and what is read back is judged."""
    with TemporaryDirectory() as folder:
        latchwork.save(level, path := Path(folder, "level.json"))
        report, saved = latchwork.check(path), latchwork.load_level(path)
    if not report:
        return [f"check: {report.summary} {report.cause} {[str(f) for f in report.faults]}"]
    if saved != level:
        return ["the saved level differs"]
    return [*broken_keys(saved, table), *pack_faults(level, recipe), *_unsound(saved, recipe)]


def _unsound(level, recipe):
    reached, _, softlock_free = play_all(level)
    if level.movement.view == "top":
        yield from brute.faults(level, recipe)
    else:
        yield from ["stuck or unwinnable"] * (not softlock_free)
        yield from (f"{e} is not reached" for e in level.entities if (e.x, e.y) not in reached)
    if (claimed := set(points(level.reachable))) != reached:
        yield f"`reachable` is wrong at {sorted(claimed ^ reached)[:4]}"


def _caught(seed):
    try:
        return seed, *judged(seed)
    except Exception:
        return seed, "crash", [traceback.format_exc(-3)]


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    outcomes = Counter()
    with Pool() as pool:
        for seed, outcome, faults in pool.imap_unordered(_caught, range(first, first + count), 10):
            outcomes.update([outcome, *["with faults"] * bool(faults)])
            if faults:
                print(seed, *faults[:3], sep="; ", flush=True)
    print(dict(outcomes))
    sys.exit(bool(outcomes["with faults"]))
