"""Trying a recipe's seeds, for the faults that counting cannot show."""

from latchwork.errors import OutOfBudget
from latchwork.recipe.pipeline import make_level
from latchwork.recipe.stage import Stage

SEEDS = (1, 2, 3)


def failure_of(stage: Stage) -> OutOfBudget | None:
    """Why the first seed gave no level, if none of the `SEEDS` gives one."""
    failures = []
    for seed in SEEDS:
        try:
            make_level(stage, seed)
        except OutOfBudget as failure:
            failures.append(failure.with_traceback(None))
        else:
            return None
    return failures[0]
