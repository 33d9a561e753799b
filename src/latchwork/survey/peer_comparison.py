"""Which rooms, and rooms in positions, occur with a bad outcome more often than by chance.

A room is compared with its peers: the rooms that served the same role, in the same position, in
levels with the same number of such positions. So a spawn block is not blamed because spawns lie far
apart, nor a common room because large levels hold more of everything. Each level counts once in a
comparison, and levels are independent, so the p-value holds however rooms cluster.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from latchwork.geometry import Mask
from latchwork.survey.batch import Batch, PlacementRows
from latchwork.survey.placements import (
    ANY_POSITION,
    ANY_ROOM,
    ANY_TRANSFORM,
    BITS,
    ROLE_SHIFT,
    Codes,
    Placements,
    room_numbers,
)
from latchwork.survey.statistics import FALSE_ALARMS, LEAST_RATIO, p_value

_CODE = (1 << BITS) - 1
_PLACES_BITS = 8
_PLACES = (1 << _PLACES_BITS) - 1
_ANYWHERE = ANY_POSITION | ANY_TRANSFORM
_ANYONE = ANY_ROOM | ANY_TRANSFORM
_GRADES = 4
_MERGE_AFTER = 200_000

Grading = Callable[[Batch], tuple[PlacementRows, Codes]]
"""Gives the rooms of the rows that can be judged, and how bad each row was, from 0 up to 3."""
Stratum = tuple[int, int, int, int]
"""The levels with a placement, and the bad among them; then both again, with its peers too."""


class Association(NamedTuple):
    """A placement, its levels, those that were `grade` bad or worse, and its peers' rate."""

    code: int
    grade: int
    levels: int
    bad: int
    peers_rate: float
    p_value: float

    @property
    def ratio(self) -> float | None:
        """`None` if its peers were never bad."""
        return self.bad / self.levels / self.peers_rate if self.peers_rate else None


class PeerComparison:
    """One outcome of one stage. `comparisons` is the number made, once `associations` has run."""

    def __init__(self, placements: Placements, outcome: Grading, grades: int = 1) -> None:
        self._outcome, self._grades, self.comparisons = outcome, grades, 0
        # Each sets some fields of a code to "any". Only an arena's blocks are compared by turn.
        self._wildcards = [_ANYWHERE, ANY_TRANSFORM]
        if placements.has_cells:
            self._wildcards.append(0)
        self._counts = _Counts()
        self._all = np.zeros(_GRADES, np.int64)

    def add(self, batch: Batch) -> None:
        """Count rows by placement, number of positions and grade; and again for any room."""
        (rows, codes), grades = self._outcome(batch)
        self._all += np.bincount(grades[_runs(np.sort(rows))[0]], minlength=_GRADES)
        for wildcard in self._wildcards:
            present = np.sort((rows << BITS) | codes | wildcard)
            groups, sizes = _runs(present | _ANYONE)
            places = np.minimum(sizes, _PLACES)
            distinct = np.diff(present, prepend=-1) != 0
            self._count(present[distinct], places.repeat(sizes)[distinct], grades)
            # With no wildcard the groups are the same as with the last one, so they are counted.
            if wildcard:
                self._count(groups, places, grades)

    def _count(self, keys: Codes, places: Codes, grades: Codes) -> None:
        rows, codes = keys >> BITS, keys & _CODE
        cells = (codes << _PLACES_BITS) | places
        self._counts.add(cells * _GRADES + grades[rows])

    def associations(self) -> list[Association]:
        """The placements that are bad `LEAST_RATIO` times as often as their peers, at any p."""
        cells: dict[int, list[int]] = defaultdict(lambda: [0] * _GRADES)
        for key, count in self._counts.items():
            cells[key // _GRADES][key % _GRADES] = count
        self._counts = _Counts()  # A recipe may have a thousand stages.
        tables: dict[int, list[tuple[list[int], list[int]]]] = defaultdict(list)
        for key, own in cells.items():
            code = key >> _PLACES_BITS
            if (code & ANY_ROOM) != ANY_ROOM:
                tables[code].append((own, cells[key | (_ANYONE << _PLACES_BITS)]))
        # The only room of its role has no peers, and is compared with the levels that lack it.
        rooms = [code for code in tables if (code & _ANYWHERE) == _ANYWHERE]
        roles = Counter(code >> ROLE_SHIFT for code in rooms)
        for code in rooms:
            if roles[code >> ROLE_SHIFT] == 1:
                own = np.sum([own for own, _ in tables[code]], axis=0).tolist()
                tables[code] = [(own, self._all.tolist())]
        self.comparisons = len(tables) * self._grades
        judged = (
            _compared(code, g, [(sum(a), sum(a[g:]), sum(b), sum(b[g:])) for a, b in strata])
            for code, strata in tables.items()
            for g in range(1, self._grades + 1)
        )
        return list(filter(None, judged))

    def shown_by(self, batch: Batch, association: Association) -> Mask:
        """The rows that have a placement and were bad."""
        (rows, codes), grades = self._outcome(batch)
        wildcard = next(
            wildcard for wildcard in self._wildcards if (association.code & wildcard) == wildcard
        )
        uses = np.bincount(rows[(codes | wildcard) == association.code], minlength=batch.count)
        return (grades >= association.grade) & (uses > 0)


def significant(associations: Iterable[Association], comparisons: int) -> list[Association]:
    """Those that chance does not explain, after Bonferroni's correction for all `comparisons`.

    Each placement is reported once, at the grade with the lowest p. A room in a position is left
    out if the room is named anyway, and is not much worse there.
    """
    kept = {(s.code, s.grade): s for s in associations if s.p_value * comparisons < FALSE_ALARMS}
    best: dict[int, Association] = {}
    for association in sorted(kept.values(), key=lambda s: (s.p_value, -s.bad, s.code, s.grade)):
        best.setdefault(association.code, association)

    def is_worse_than(association: Association, wider: int) -> bool:
        if (other := kept.get((wider, association.grade))) is None:
            return wider not in best
        rate = other.bad / other.levels
        is_significant = (
            p_value(association.bad, [association.levels], [rate]) * comparisons < FALSE_ALARMS
        )
        return is_significant and association.bad / association.levels >= LEAST_RATIO * rate

    return [
        association
        for code, association in best.items()
        if all(
            is_worse_than(association, w) for w in {code | ANY_TRANSFORM, code | _ANYWHERE} - {code}
        )
    ]


class SetbackRooms:
    """The rooms that setbacks themselves name, in attempts that may never have been finished."""

    def __init__(self, placements: Placements) -> None:
        self._names = placements.names
        self._uses = np.zeros(len(self._names), np.int64)
        self.counts: Counter[str] = Counter()
        self.seeds: dict[str, list[int]] = defaultdict(list)
        self.causes: dict[str, str] = {}

    def add(self, batch: Batch, examples: int) -> None:
        self._uses += np.bincount(room_numbers(batch.rooms.codes), minlength=len(self._names))
        # Only a seed's first counts, since its later attempts are not independent of it.
        firsts = {note.row: note for note in reversed(batch.notes) if note.room}
        for row, note in sorted(firsts.items()):
            room = note.room or ""
            self.counts[room] += 1
            self.causes.setdefault(room, note.cause)
            if len(self.seeds[room]) < examples:
                self.seeds[room].append(batch.first + row)

    def p_values(self) -> Iterator[tuple[str, float]]:
        """The rooms that are named far more often than they are used, each with its p-value."""
        named, used = self.counts.total(), int(self._uses.sum())
        for room, uses in zip(self._names, self._uses.tolist(), strict=True):
            if count := self.counts[room]:
                share = (uses + count) / (used + named)
                if count >= LEAST_RATIO * named * share:
                    yield room, p_value(count, [named], [share])


def _compared(code: int, grade: int, strata: Sequence[Stratum]) -> Association | None:
    """Mantel and Haenszel's ratio of risks, over the strata in which there are peers."""
    strata = [stratum for stratum in strata if stratum[0] < stratum[2]]
    own = sum(bad * (total - levels) / total for levels, bad, total, _ in strata)
    peers = sum((all_bad - bad) * levels / total for levels, bad, total, all_bad in strata)
    if not own or own < LEAST_RATIO * peers:
        return None
    levels, bad, _, _ = map(sum, zip(*strata, strict=True))
    # Either margin may be taken for the draws. The smaller gives the tighter bound.
    draws = [min(count, all_bad) for count, _, _, all_bad in strata]
    chances = [max(count, all_bad) / total for count, _, total, all_bad in strata]
    return Association(
        code, grade, levels, bad, bad / levels * peers / own, p_value(bad, draws, chances)
    )


def _runs(ordered: Codes) -> tuple[Codes, Codes]:
    """The different values of a sorted array, and how many there are of each."""
    starts = np.flatnonzero(np.diff(ordered, prepend=-1))
    return ordered[starts], np.diff(starts, append=len(ordered))


class _Counts:
    """A `Counter` of integers that takes them by the array."""

    def __init__(self) -> None:
        self._counter: Counter[int] = Counter()
        self._waiting: list[Codes] = []
        self._size = 0

    def add(self, keys: Codes) -> None:
        self._waiting.append(keys)
        self._size += len(keys)
        if self._size > _MERGE_AFTER:
            self.items()

    def items(self) -> Iterable[tuple[int, int]]:
        if self._waiting:
            keys, counts = _runs(np.sort(np.concatenate(self._waiting)))
            self._counter.update(dict(zip(keys.tolist(), counts.tolist(), strict=True)))
            self._waiting, self._size = [], 0
        return self._counter.items()
