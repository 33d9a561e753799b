"""The first pass over a stage's batches: rates, causes, distributions, shares and duplicates."""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate
from math import ceil

import numpy as np

from latchwork.filters.language import Column
from latchwork.layouts.arena.settings import FALLBACK
from latchwork.recipe.stage import Stage
from latchwork.survey.batch import Batch, plain
from latchwork.survey.duplicates import DuplicateCounter
from latchwork.survey.figures import Cause, Distribution, Rates, StageFigures
from latchwork.survey.shares import ShareCounter
from latchwork.survey.statistics import Rate

EXAMPLES = 5
MAX_CAUSES = 1000
_OTHER_CAUSES = "other causes, past the limit of those told apart"
_KINDS = ("failure", "warning", "setback")
_RATES = ("failed", "fallback", "setbacks")


def rounded(values: Column) -> Column:
    """To four figures, which bounds the number of different values."""
    figures = np.floor(np.log10(np.clip(np.abs(np.nan_to_num(values)), 1e-200, None)))
    up, down = 10 ** np.maximum(3 - figures, 0), 10 ** np.maximum(figures - 3, 0)
    result: Column = np.rint(values * up / down) * down / up
    return result


def rates(counts: list[int], seeds: int) -> Rates:
    return Rates(*(Rate.of(count, seeds) for count in counts))


class MeasureValues:
    """One measure's values so far."""

    def __init__(self) -> None:
        self._counts: Counter[float] = Counter()
        self._first_seeds: dict[float, int] = {}
        self._sum = 0.0
        self._ends: list[tuple[float, int]] = []

    def add(self, column: Column, first_seed: int) -> None:
        rows = np.flatnonzero(~np.isnan(column))
        if not rows.size:
            return
        values = column[rows]
        self._sum += float(values.sum())
        ends = [(values[n], first_seed + rows[n]) for n in (values.argmin(), values.argmax())]
        ends = [*self._ends, *((float(value), int(seed)) for value, seed in ends)]
        self._ends = [min(ends), min(ends, key=lambda end: (-end[0], end[1]))]
        distinct, firsts, counts = np.unique(values, return_index=True, return_counts=True)
        seeds = (first_seed + rows[firsts]).tolist()
        for value, seed, n in zip(rounded(distinct).tolist(), seeds, counts.tolist(), strict=True):
            self._counts[value] += n
            self._first_seeds[value] = min(seed, self._first_seeds.get(value, seed))

    def distribution(self) -> Distribution | None:
        if not self._ends:
            return None
        histogram = [(plain(value) or 0, count) for value, count in sorted(self._counts.items())]
        totals = list(accumulate(count for _, count in histogram))
        count = totals[-1]
        (least, least_seed), (most, most_seed) = self._ends
        marks = [histogram[bisect_left(totals, ceil(count * n / 100))][0] for n in (5, 50, 95)]
        low, p5, median, p95, high = (
            plain(min(max(value, least), most)) or 0 for value in (least, *marks, most)
        )
        seeds = least_seed, self._first_seeds[marks[1]], most_seed
        return Distribution(count, self._sum / count, low, p5, median, p95, high, *seeds, histogram)


class Tally:
    """`common` counts the rates over the first `shared` seeds, which every stage is given."""

    def __init__(self, stage: Stage, names: tuple[str, ...], shared: int, stages: int) -> None:
        self._stage, self._shared = stage, shared
        self.seeds = 0
        self.common = np.zeros(len(_RATES), np.int64)
        self.fallback_seeds: list[int] = []
        self._counts = self.common.copy()
        self._values = {
            name: MeasureValues() for name in names if name not in ("failed", "fallback")
        }
        self._causes: dict[tuple[str, str], Cause] = {}
        self._shares = ShareCounter(stage.kit.templates, stages)
        self._duplicates = DuplicateCounter(), DuplicateCounter()

    def add(self, batch: Batch) -> None:
        happened = np.array([batch.columns[name] > 0 for name in _RATES])
        self._counts += happened.sum(axis=1)
        self.common += happened[:, : max(self._shared - self.seeds, 0)].sum(axis=1)
        self.seeds += batch.count
        self.fallback_seeds += batch.seeds(happened[1], EXAMPLES - len(self.fallback_seeds))
        for name, values in self._values.items():
            values.add(batch.columns[name], batch.first)
        for note in batch.notes:
            key = note.kind, note.cause
            if key not in self._causes and len(self._causes) >= MAX_CAUSES:
                key = note.kind, _OTHER_CAUSES
            cause = self._causes.get(key) or self._causes.setdefault(key, Cause(*key, 0, []))
            cause.count += 1
            if len(cause.seeds) < EXAMPLES:
                cause.seeds.append(batch.first + note.row)
        self._shares.add(batch)
        rows = np.flatnonzero(batch.made)
        for counter, digests in zip(self._duplicates, batch.digest_pairs()[rows].T, strict=True):
            counter.add(digests, batch.first + rows)

    def figures(self) -> StageFigures:
        distributions = {name: values.distribution() for name, values in self._values.items()}
        shares = self._shares.shares()
        return StageFigures(
            self._stage.number,
            self.seeds,
            rates(self._counts.tolist(), self.seeds),
            sorted(self._causes.values(), key=lambda c: (_KINDS.index(c.kind), -c.count)),
            {name: distribution for name, distribution in distributions.items() if distribution},
            shares,
            [s.room for s in shares if s.asked and not s.uses and s.role != FALLBACK],
            self._duplicates[0].duplicates(),
            self._duplicates[1].duplicates(),
        )
