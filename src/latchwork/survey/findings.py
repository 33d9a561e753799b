"""The second reading of a stage's batches, once it is known which values are the worst."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from latchwork.geometry import Mask
from latchwork.recipe.stage import Stage
from latchwork.survey.batch import Batch, Rooms
from latchwork.survey.blame import Accusations, Inquiry, Suspect, convicted
from latchwork.survey.figures import Finding, Spread, StageFigures
from latchwork.survey.placements import ANY_POSITION, ANY_ROOM, Codes, Placements
from latchwork.survey.statistics import FALSE_ALARMS, percent
from latchwork.survey.tally import EXAMPLES, rounded

WORST_SHARES = (0.1, 0.01, 0.001)
"""A death corner may be so rare that it is lost in the worst tenth."""
MOST_FINDINGS = 20
"""For one outcome of one stage."""
_POSITIONS_OF_A_ROOM = 2


class Worst(NamedTuple):
    """The values of a measure from each of its `bounds` upward, or downward if `low` is worst."""

    measure: str
    bounds: tuple[float, ...]
    low: bool

    @staticmethod
    def of(measure: str, spread: Spread, low: bool) -> "Worst | None":
        """As near to each of `WORST_SHARES` as ties allow. `None` if most levels are the worst."""
        values, counts = zip(*spread.histogram[:: 1 if low else -1], strict=True)
        totals = [total for total in accumulate(counts) if total * 2 <= spread.count]
        if not totals:
            return None
        gaps = abs(np.log(np.outer(totals, 1 / np.array(WORST_SHARES)) / spread.count))
        return Worst(measure, tuple(dict.fromkeys(values[n] for n in gaps.argmin(axis=0))), low)

    def outcome(self, batch: Batch) -> tuple[Rooms, Codes]:
        values, (rows, codes) = rounded(batch.columns[self.measure]), batch.rooms
        has_value = ~np.isnan(values)[rows]
        is_past = np.less_equal if self.low else np.greater_equal
        grades = is_past.outer(values, self.bounds).sum(axis=1)
        return Rooms(rows[has_value], codes[has_value]), grades

    def filter(self, grade: int) -> str:
        return f"{self.measure} {'<=' if self.low else '>='} {self.bounds[grade - 1]}"


def _retries(batch: Batch) -> tuple[Rooms, Codes]:
    return batch.first_rooms(), (batch.columns["setbacks"] > 0).astype(np.int64)


class Case:
    """The evidence against one stage's rooms. `blamed` maps measures to whether low is worst."""

    def __init__(self, stage: Stage, figures: StageFigures, blamed: Mapping[str, bool]) -> None:
        self._stage, self._placements = stage.number, Placements(stage)
        spreads = figures.measures
        worsts = (
            Worst.of(name, spreads[name], low) for name, low in blamed.items() if name in spreads
        )
        self._inquiries: dict[Worst | None, Inquiry] = {
            worst: Inquiry(self._placements, worst.outcome, len(worst.bounds))
            for worst in worsts
            if worst
        }
        if figures.rates.retried.count:
            self._inquiries[None] = Inquiry(self._placements, _retries)
        self._accusations = Accusations(self._placements)
        self._suspects: dict[Worst | None, list[Suspect]] = {}

    def add(self, batch: Batch) -> None:
        for inquiry in self._inquiries.values():
            inquiry.add(batch)
        self._accusations.add(batch, EXAMPLES)

    def close(self) -> int:
        """Gives the number of comparisons that were made."""
        self._suspects = {key: inquiry.suspects() for key, inquiry in self._inquiries.items()}
        return sum(i.comparisons for i in self._inquiries.values()) + len(self._placements.names)

    def findings(self, comparisons: int, batches: Callable[[], Iterable[Batch]]) -> list[Finding]:
        """`comparisons` are those of the whole survey."""
        found = []
        for worst, suspects in self._suspects.items():
            for suspect in islice(_varied(convicted(suspects, comparisons)), MOST_FINDINGS):
                shows = partial(self._inquiries[worst].shown_by, suspect=suspect)
                seeds = _examples(batches(), shows)
                found.append(self._finding(worst, suspect, seeds, comparisons))
        told = {each.room for each in found if each.kind == "retries" and not each.position}
        accused = self._accusations
        for room, luck in sorted(accused.lucks(), key=lambda pair: pair[1])[:MOST_FINDINGS]:
            if (p := luck * comparisons) < FALSE_ALARMS and room not in told:
                seeds, cause = accused.seeds[room], accused.causes[room]
                text = f"{room} caused retries in {accused.counts[room]:,} seeds: {cause}"
                found.append(Finding("retries", self._stage, text, seeds, room, p=_figure(p)))
        return found

    def _finding(
        self, worst: Worst | None, suspect: Suspect, seeds: list[int], comparisons: int
    ) -> Finding:
        room = self._placements.room(suspect.code)
        position = self._placements.position(suspect.code)
        own, peers = percent(suspect.bad / suspect.levels), percent(suspect.peers_rate)
        outcome = worst.filter(suspect.grade) if worst else "retries"
        text = (
            f"{' '.join(filter(None, [room, position]))} goes with {outcome}: "
            f"{own} of {suspect.levels:,} {'levels' if worst else 'first attempts'} with it, "
            f"against {peers} without"
        )
        return Finding(
            "measure" if worst else "retries",
            self._stage,
            text,
            seeds,
            room,
            position,
            worst.measure if worst else None,
            suspect.ratio and _figure(suspect.ratio),
            _figure(suspect.luck * comparisons),
        )


def plain_findings(figures: StageFigures, fallback_seeds: list[int]) -> Iterator[Finding]:
    """Failures and fallbacks need no test: one is already too many."""
    failed, fallback = figures.rates.failed, figures.rates.fallback
    if failed.count:
        cause = figures.causes[0]
        share = "always fails" if failed.rate == 1 else f"fails in {failed} of seeds"
        yield Finding("failure", figures.stage, f"{share}: {cause.cause}", cause.seeds)
    if fallback.count:
        is_always = fallback.count == figures.seeds - failed.count
        share = "always falls back" if is_always else f"falls back in {fallback} of seeds"
        whys = (c.cause for c in figures.causes if c.kind == "warning" and "fallback" in c.cause)
        text = ": ".join([share, *list(whys)[:1]])
        yield Finding("fallback", figures.stage, text, fallback_seeds)


def _varied(suspects: Iterable[Suspect]) -> Iterator[Suspect]:
    """One room's many bad positions must not crowd out the other rooms."""
    positions: Counter[int] = Counter()
    for suspect in suspects:
        room, is_anywhere = suspect.code & ANY_ROOM, suspect.code & ANY_POSITION == ANY_POSITION
        positions[room] += not is_anywhere
        if is_anywhere or positions[room] <= _POSITIONS_OF_A_ROOM:
            yield suspect


def _examples(batches: Iterable[Batch], shows: Callable[[Batch], Mask]) -> list[int]:
    seeds: list[int] = []
    for batch in batches:
        seeds += batch.seeds(shows(batch), EXAMPLES - len(seeds))
        if len(seeds) == EXAMPLES:
            break
    return seeds


def _figure(value: float) -> float:
    return float(f"{value:.3g}")
