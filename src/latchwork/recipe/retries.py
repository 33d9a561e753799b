"""Trying steps again within one seed's budget, and reporting what failed when it is spent."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from typing import TypeVar

from latchwork.chance import Chance, Seed
from latchwork.errors import OutOfBudget, Setback
from latchwork.layouts import Arrangement, Attempt, Layout
from latchwork.layouts.further_portals import with_portals
from latchwork.layouts.layout import Watcher
from latchwork.layouts.validation import inspected
from latchwork.recipe.work import ATTEMPT_WORK, inspection_work, least_attempts

T = TypeVar("T")
WorkCount = Callable[[], int]
"""Counts the work of a step. It is called only after a failure, so a success pays nothing."""

_SHORTAGE_OF_MARKERS = "furnish.too_few_markers"
_UNDECIDED = "assembly.undecided"
_CAUSES_SHOWN = 4


class Retries:
    """Each step of each attempt draws from a stream of its own, so no step disturbs another."""

    def __init__(self, seed: Seed, stage: int, layout: Layout) -> None:
        self._seed, self._layout, self._budget = seed, layout, layout.budget
        # The seed's length keeps a seed with "/" in it from naming another seed's stream.
        self._stream = f"{len(str(seed))}:{seed}/{stage}"
        self.attempts = 0
        self.setbacks: list[Setback] = []
        self._rejections: list[tuple[int, Setback]] = []
        # The rest is about the steps that follow the current arrangement.
        self._tries: dict[str, int] = {}
        self._uncounted: list[WorkCount] = []
        self._arrangement: Arrangement | None = None
        self._work = 0

    def arrangements(self, watch: Watcher | None) -> Iterator[Arrangement]:
        """One arrangement after another, until the budget is spent."""
        seeded, unfurnished = Chance(self._stream), 0
        for number in count():
            self.attempts += 1
            chance = seeded.fork(f"arrange/{number}")
            failed = number - len(self._rejections)
            attempt = Attempt(number, chance, seeded, self._budget, watch, unfurnished, failed)
            self._tries.clear()
            self._work, earlier = 0, len(self.setbacks)
            if arrangement := self._arranged(attempt):
                self._arrangement = arrangement
                yield arrangement
            codes = [setback.code for setback in self.setbacks[earlier:]]
            unfurnished += _SHORTAGE_OF_MARKERS in codes
            self._budget = attempt.budget - ATTEMPT_WORK - min(self._counted(), self._allowance())
            if self._budget <= 0:
                return

    def until_done(self, step: Callable[[Attempt], T]) -> T:
        """Try a part of `arrange` by itself, with the same streams, until it has no setback."""
        seeded = Chance(self._stream)
        while self._budget > 0:
            number, self.attempts = self.attempts, self.attempts + 1
            chance = seeded.fork(f"arrange/{number}")
            attempt = Attempt(number, chance, seeded, self._budget, failed=number)
            try:
                return step(attempt)
            except Setback as setback:
                self.note(setback)
            self._budget = attempt.budget - ATTEMPT_WORK
        raise self.out_of_budget()

    def retry(
        self, name: str, times: int, step: Callable[[Chance], T | None], work: WorkCount
    ) -> T | None:
        """Run a step after `arrange` up to N times, until it and the steps after it give a result.

        The steps of one arrangement share an allowance. Past it, none is tried again, and no more
        is taken from the budget. So even the largest level gets its `least_attempts`.
        """
        for done in range(times):
            if done and self._counted() >= self._allowance():
                break
            number = self._tries[name] = self._tries.get(name, -1) + 1
            self._uncounted.append(work)
            try:
                if result := step(Chance(f"{self._stream}/{name}/{self.attempts}.{number}")):
                    return result
            except Setback as setback:
                self.note(setback)
                if setback.code == _UNDECIDED:  # The prover spent its own, far larger budget.
                    self._work += self._allowance()
                if setback.is_final:
                    break
        return None

    def charge(self, work: WorkCount) -> None:
        """Add work whose size is known only in the middle of a step."""
        self._uncounted.append(work)

    def reject(self, setback: Setback, passed: int, work: int) -> None:
        """Note that a finished level broke a constraint, after it had `passed` some others."""
        self.note(setback)
        self._rejections.append((passed, setback))
        self._work += work

    def note(self, setback: Setback) -> None:
        # Its traceback would keep the whole failed attempt in memory.
        self.setbacks.append(setback.with_traceback(None))

    def out_of_budget(self) -> OutOfBudget:
        counts = Counter((setback.cause, setback.code) for setback in self.setbacks).most_common()
        causes = [(cause, times) for (cause, _), times in counts]
        nearest = self._nearest_miss()
        shown = dict(causes[:_CAUSES_SHOWN]) | {nearest.cause: dict(causes)[nearest.cause]}
        if others := len(self.setbacks) - sum(shown.values()):
            shown["other causes"] = others
        lines = [f"seed {self._seed!r} gave no level in {self.attempts:,} attempts"]
        if (failures := len(self.setbacks)) > self.attempts:
            lines[0] += f" ({failures:,} tries, since an attempt repeats a step that fails)"
        lines += (f"  {times:,} × {cause}" for cause, times in shown.items())
        message = "\n".join(filter(None, [*lines, nearest.detail]))
        return OutOfBudget(message, causes, [code for (_, code), _ in counts])

    def _arranged(self, attempt: Attempt) -> Arrangement | None:
        layout = self._layout
        try:
            arrangement = layout.arrange(attempt)
            if not layout.exact:
                arrangement = inspected(layout, arrangement)
                self._work += inspection_work(arrangement)
            if layout.further_portals or any(link.via for link in arrangement.links):
                arrangement = with_portals(arrangement, layout, attempt)
        except Setback as setback:
            self.note(setback)
            return None
        return arrangement

    def _allowance(self) -> int:
        """The most that the steps after the current arrangement may take from the budget."""
        return self._layout.budget // least_attempts(self._arrangement) if self._arrangement else 0

    def _counted(self) -> int:
        """The work that has been done on the current arrangement."""
        self._work += sum(work() for work in self._uncounted)
        self._uncounted.clear()
        return self._work

    def _nearest_miss(self) -> Setback:
        """The later the step that failed, the nearer: constraints, then markers, then the rest."""
        if self._rejections:
            return max(self._rejections, key=lambda each: (each[0], each[1].progress))[1]
        sound = [setback for setback in self.setbacks if setback.code == _SHORTAGE_OF_MARKERS]
        return max(sound or self.setbacks, key=lambda each: (bool(each.detail), each.progress))
