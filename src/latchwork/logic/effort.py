"""The prover's budget, counted in moves looked at, so that every machine answers alike."""


class Spent(Exception):
    """The budget ran out. The prover turns this into an undecided answer."""


class Effort:
    """What is left of a budget."""

    def __init__(self, budget: int) -> None:
        self.left = budget

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Spent
