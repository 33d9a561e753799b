"""Trying steps again, within one seed's budget, and telling what failed when it is spent."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, repeat
from typing import TypeVar

from latchwork.chance import Chance, Seed
from latchwork.errors import OutOfBudget, Setback
from latchwork.layouts import Arrangement, Attempt, Layout
from latchwork.layouts.layout import Watcher
from latchwork.layouts.validation import inspected

T = TypeVar("T")

_LEAST_WORK = 40
_WORK_FOR_A_ROOM = 4
_CAUSES_TOLD = 4


class Retries:
    """Each step of each attempt draws from a stream of its own, so no step disturbs another."""

    def __init__(self, seed: Seed, stage: int, layout: Layout) -> None:
        self._seed, self._layout, self._budget = seed, layout, layout.budget
        # The seed's length keeps a seed with "/" in it from naming another seed's stream.
        self._stream = f"{len(str(seed))}:{seed}/{stage}"
        self._rooms = 0
        self._tries: dict[str, int] = {}
        self.attempts = 0
        self.setbacks: list[Setback] = []

    def arrangements(self, watch: Watcher | None) -> Iterator[Arrangement]:
        """One arrangement after another, until the budget is spent."""
        seeded, unfurnished = Chance(self._stream), 0
        for number in count():
            self.attempts += 1
            self._tries.clear()
            chance = seeded.fork(f"arrange/{number}")
            attempt = Attempt(number, chance, seeded, self._budget, watch, unfurnished)
            try:
                arrangement = self._layout.arrange(attempt)
                if not self._layout.exact:
                    arrangement = inspected(self._layout, arrangement)
            except Setback as setback:
                self.note(setback)
                self._budget = attempt.budget - _LEAST_WORK
            else:
                self._budget, self._rooms = attempt.budget - _LEAST_WORK, len(arrangement.rooms)
                yield arrangement
                unfurnished += "furnish" in self._tries
            if self._budget <= 0:
                return

    def of(self, name: str, times: int, step: Callable[[Chance], T]) -> Iterator[T]:
        """The results of a later step, which is tried up to so many times."""
        # No generator: to close one that is left half read costs a fiftieth of an arena.
        return filter(None, map(self._try, repeat(name, times), repeat(step)))

    def out_of_budget(self) -> OutOfBudget:
        causes = Counter(setback.cause for setback in self.setbacks).most_common()
        lines = [f"seed {self._seed!r} gave no level in {self.attempts:,} attempts"]
        lines += (f"  {times:,} × {cause}" for cause, times in causes[:_CAUSES_TOLD])
        furthest = max(self.setbacks, key=lambda setback: (bool(setback.detail), setback.progress))
        return OutOfBudget("\n".join(filter(None, [*lines, furthest.detail])), causes)

    def note(self, setback: Setback) -> None:
        # Its traceback would keep the whole failed attempt in memory.
        self.setbacks.append(setback.with_traceback(None))

    def _try(self, name: str, step: Callable[[Chance], T]) -> T | None:
        number = self._tries[name] = self._tries.get(name, -1) + 1
        self._budget -= _WORK_FOR_A_ROOM * self._rooms
        try:
            return step(Chance(f"{self._stream}/{name}/{self.attempts}.{number}"))
        except Setback as setback:
            self.note(setback)
            return None
