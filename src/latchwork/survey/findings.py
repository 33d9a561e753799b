"""The second pass over a stage's batches, once it is known which values are the worst."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import accumulate, groupby, islice
from typing import NamedTuple

import numpy as np

from latchwork.geometry import Mask
from latchwork.phrases import listing
from latchwork.recipe.stage import Stage
from latchwork.survey.batch import Batch, PlacementRows
from latchwork.survey.figures import Distribution, Finding, StageFigures
from latchwork.survey.peer_comparison import Association, PeerComparison, SetbackRooms, significant
from latchwork.survey.placements import ANY_POSITION, ANY_ROOM, Codes, Placements
from latchwork.survey.statistics import FALSE_ALARMS, percent
from latchwork.survey.tally import EXAMPLES, rounded

WORST_SHARES = (0.1, 0.01, 0.001)
"""A very bad case may be so rare that it does not show in the worst tenth."""
MOST_FINDINGS = 20
"""For one outcome of one stage."""
_POSITIONS_OF_A_ROOM = 2


class Worst(NamedTuple):
    """The values of a measure from each of its `bounds` upward, or downward if `low` is worst."""

    measure: str
    bounds: tuple[float, ...]
    low: bool

    @staticmethod
    def of(measure: str, distribution: Distribution, low: bool) -> "Worst | None":
        """As near to each of `WORST_SHARES` as ties allow. `None` if most levels are the worst."""
        values, counts = zip(*distribution.histogram[:: 1 if low else -1], strict=True)
        totals = [total for total in accumulate(counts) if total * 2 <= distribution.count]
        if not totals:
            return None
        gaps = abs(np.log(np.outer(totals, 1 / np.array(WORST_SHARES)) / distribution.count))
        return Worst(measure, tuple(dict.fromkeys(values[n] for n in gaps.argmin(axis=0))), low)

    def outcome(self, batch: Batch) -> tuple[PlacementRows, Codes]:
        values, (rows, codes) = rounded(batch.columns[self.measure]), batch.rooms
        has_value = ~np.isnan(values)[rows]
        is_past = np.less_equal if self.low else np.greater_equal
        grades = is_past.outer(values, self.bounds).sum(axis=1)
        return PlacementRows(rows[has_value], codes[has_value]), grades

    def filter(self, grade: int) -> str:
        return f"{self.measure} {'<=' if self.low else '>='} {self.bounds[grade - 1]}"


def _retries(batch: Batch) -> tuple[PlacementRows, Codes]:
    return batch.first_rooms(), (batch.columns["setbacks"] > 0).astype(np.int64)


class RoomFindings:
    """Compares one stage's rooms. `blamed` maps measures to whether low is worst."""

    def __init__(self, stage: Stage, figures: StageFigures, blamed: Mapping[str, bool]) -> None:
        self._stage, self._placements = stage.number, Placements(stage)
        distributions = figures.measures
        worsts = (
            Worst.of(name, distributions[name], low)
            for name, low in blamed.items()
            if name in distributions
        )
        self._comparisons: dict[Worst | None, PeerComparison] = {
            worst: PeerComparison(self._placements, worst.outcome, len(worst.bounds))
            for worst in worsts
            if worst
        }
        if figures.rates.retried.count:
            self._comparisons[None] = PeerComparison(self._placements, _retries)
        self._setback_rooms = SetbackRooms(self._placements)
        self._associations: dict[Worst | None, list[Association]] = {}

    def add(self, batch: Batch) -> None:
        for comparison in self._comparisons.values():
            comparison.add(batch)
        self._setback_rooms.add(batch, EXAMPLES)

    def close(self) -> int:
        """Gives the number of comparisons that were made."""
        self._associations = {
            key: comparison.associations() for key, comparison in self._comparisons.items()
        }
        return sum(i.comparisons for i in self._comparisons.values()) + len(self._placements.names)

    def findings(self, comparisons: int, batches: Callable[[], Iterable[Batch]]) -> list[Finding]:
        """`comparisons` are those of the whole survey."""
        found = []
        for worst, associations in self._associations.items():
            strongest = _varied(significant(associations, comparisons))
            for association in islice(strongest, MOST_FINDINGS):
                shows = partial(self._comparisons[worst].shown_by, association=association)
                seeds = _examples(batches(), shows)
                found.append(self._finding(worst, association, seeds, comparisons))
        reported = {each.room for each in found if each.kind == "retries" and not each.position}
        named = self._setback_rooms
        for room, p_value in sorted(named.p_values(), key=lambda pair: pair[1])[:MOST_FINDINGS]:
            if (p := p_value * comparisons) < FALSE_ALARMS and room not in reported:
                seeds, cause = named.seeds[room], named.causes[room]
                text = f"{room} caused retries in {named.counts[room]:,} seeds: {cause}"
                found.append(Finding("retries", self._stage, text, seeds, room, p=_figure(p)))
        return found

    def _finding(
        self, worst: Worst | None, association: Association, seeds: list[int], comparisons: int
    ) -> Finding:
        room = self._placements.room(association.code)
        position = self._placements.position(association.code)
        own, peers = percent(association.bad / association.levels), percent(association.peers_rate)
        outcome = worst.filter(association.grade) if worst else "retries"
        text = (
            f"{' '.join(filter(None, [room, position]))} goes with {outcome}: "
            f"{own} of {association.levels:,} {'levels' if worst else 'first attempts'} with it, "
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
            association.ratio and _figure(association.ratio),
            _figure(association.p_value * comparisons),
        )


def stage_findings(figures: StageFigures, fallback_seeds: list[int]) -> Iterator[Finding]:
    """The findings that need no second pass. One failure or fallback is already too many."""
    failed, fallback = figures.rates.failed, figures.rates.fallback
    if failed.count:
        cause = figures.causes[0]
        share = "always fails" if failed.rate == 1 else f"fails in {failed} of seeds"
        yield Finding("failure", figures.stage, f"{share}: {cause.cause}", cause.seeds)
    if fallback.count:
        is_always = fallback.count == figures.seeds - failed.count
        share = "always falls back" if is_always else f"falls back in {fallback} of seeds"
        warnings = (cause for cause in figures.causes if cause.kind == "warning")
        reasons = [cause.cause for cause in warnings if fallback_seeds[0] in cause.seeds]
        text = ": ".join([share, *reasons[:1]])
        yield Finding("fallback", figures.stage, text, fallback_seeds)
    yield from _missed_shares(figures)


def _missed_shares(figures: StageFigures) -> Iterator[Finding]:
    """One finding for each role, since what one room loses the others gain."""
    missed = [share for share in figures.rooms if share.is_off and not share.reason]
    missed.sort(key=lambda share: (share.role, -abs((share.actual or 0) - share.asked)))
    for role, group in groupby(missed, key=lambda share: share.role):
        shares = list(group)
        rooms = (
            f"{s.room} gets {percent(s.actual or 0)} (asked {percent(s.asked)})" for s in shares
        )
        text = f"shares of the role {role!r} miss their weights: {listing(rooms, 4)}"
        yield Finding("share", figures.stage, text, room=shares[0].room)


def _varied(associations: Iterable[Association]) -> Iterator[Association]:
    """One room's many bad positions must not hide the other rooms."""
    positions: Counter[int] = Counter()
    for association in associations:
        room = association.code & ANY_ROOM
        is_anywhere = (association.code & ANY_POSITION) == ANY_POSITION
        positions[room] += not is_anywhere
        if is_anywhere or positions[room] <= _POSITIONS_OF_A_ROOM:
            yield association


def _examples(batches: Iterable[Batch], shows: Callable[[Batch], Mask]) -> list[int]:
    seeds: list[int] = []
    for batch in batches:
        seeds += batch.seeds(shows(batch), EXAMPLES - len(seeds))
        if len(seeds) == EXAMPLES:
            break
    return seeds


def _figure(value: float) -> float:
    return float(f"{value:.3g}")
