"""The prover's budget, counted in moves looked at, so that every machine answers alike."""

from collections.abc import Iterator
from contextlib import contextmanager


class BudgetSpent(Exception):
    """The budget ran out. The prover turns this into an undecided answer."""


class Budget:
    """What is left of a budget."""

    def __init__(self, budget: int) -> None:
        self.left = budget

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise BudgetSpent

    @contextmanager
    def share(self, parts: int) -> Iterator[None]:
        """Run a block on one of so many parts of what is left, and abandon it if that runs out."""
        kept = self.left - self.left // parts
        self.left -= kept
        try:
            yield
        except BudgetSpent:
            pass
        finally:
            self.left += kept
