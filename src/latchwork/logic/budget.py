"""The prover's budget. It counts steps of work, so that every machine gives the same answer."""

from collections.abc import Iterator
from contextlib import contextmanager


class BudgetSpent(Exception):
    """The budget ran out. The prover turns this into an undecided answer."""


class Budget:
    """The number of steps that are `left`."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise BudgetSpent

    @contextmanager
    def share(self, parts: int) -> Iterator[None]:
        """Run a block with 1/`parts` of the steps that are left. If they run out, it just ends."""
        kept = self.left - self.left // parts
        self.left -= kept
        try:
            yield
        except BudgetSpent:
            pass
        finally:
            self.left += kept
