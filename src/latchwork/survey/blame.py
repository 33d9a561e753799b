"""Which rooms, and rooms in positions, go with a bad outcome more often than chance explains.

A room is judged against its peers: the rooms that served the same role, in the same position, in
levels with as many such places. So a spawn block is not blamed because spawns lie far apart, nor
a common room because large levels hold more of everything. Each level counts once in a
comparison, and levels are independent, so the bound on luck holds however rooms cluster.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from latchwork.geometry import Mask
from latchwork.survey.batch import Batch, Rooms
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
from latchwork.survey.statistics import FALSE_ALARMS, LEAST_RATIO, luck

_CODE = (1 << BITS) - 1
_PLACES_BITS = 8
_PLACES = (1 << _PLACES_BITS) - 1
_ANYWHERE = ANY_POSITION | ANY_TRANSFORM
_ANYONE = ANY_ROOM | ANY_TRANSFORM
_GRADES = 4
_MERGE_AFTER = 200_000

Outcome = Callable[[Batch], tuple[Rooms, Codes]]
"""Gives the rooms of the rows that can be judged, and how bad each row was, from 0 up to 3."""
Stratum = tuple[int, int, int, int]
"""The levels with a placement, and the bad among them; then the same with any of its peers too."""


class Suspect(NamedTuple):
    """A placement, its levels, those that were `grade` bad or worse, and its peers' rate."""

    code: int
    grade: int
    levels: int
    bad: int
    peers_rate: float
    luck: float

    @property
    def ratio(self) -> float | None:
        """`None` if its peers were never bad."""
        return self.bad / self.levels / self.peers_rate if self.peers_rate else None


class Inquiry:
    """One outcome of one stage. `comparisons` is the number made, once `suspects` has run."""

    def __init__(self, placements: Placements, outcome: Outcome, grades: int = 1) -> None:
        self._outcome, self._grades, self.comparisons = outcome, grades, 0
        self._blurs = [_ANYWHERE, ANY_TRANSFORM, 0][: 2 + placements.has_cells]
        self._counts = _Counts()
        self._all = np.zeros(_GRADES, np.int64)

    def add(self, batch: Batch) -> None:
        """Count rows by placement, number of like places, and grade; and again for any room."""
        (rows, codes), grades = self._outcome(batch)
        self._all += np.bincount(grades[_runs(np.sort(rows))[0]], minlength=_GRADES)
        for blur in self._blurs:
            present = np.sort(rows << BITS | codes | blur)
            groups, sizes = _runs(present | _ANYONE)
            places = np.minimum(sizes, _PLACES)
            distinct = np.diff(present, prepend=-1) != 0
            kinds = [(present[distinct], places.repeat(sizes)[distinct]), (groups, places)]
            # With no blur the groups are those of the blur before, and are counted already.
            for keys, like in kinds if blur else kinds[:1]:
                cells = (keys & _CODE) << _PLACES_BITS | like
                self._counts.add(cells * _GRADES + grades[keys >> BITS])

    def suspects(self) -> list[Suspect]:
        """All that are bad `LEAST_RATIO` times as often as their peers. Luck is not yet weighed."""
        cells: dict[int, list[int]] = defaultdict(lambda: [0] * _GRADES)
        for key, count in self._counts.items():
            cells[key // _GRADES][key % _GRADES] = count
        self._counts = _Counts()  # A recipe may have a thousand stages.
        tables: dict[int, list[tuple[list[int], list[int]]]] = defaultdict(list)
        for key, own in cells.items():
            if (code := key >> _PLACES_BITS) & ANY_ROOM != ANY_ROOM:
                tables[code].append((own, cells[key | _ANYONE << _PLACES_BITS]))
        # The only room of its role has no peers, and is compared with the levels that lack it.
        rooms = [code for code in tables if code & _ANYWHERE == _ANYWHERE]
        roles = Counter(code >> ROLE_SHIFT for code in rooms)
        for code in rooms:
            if roles[code >> ROLE_SHIFT] == 1:
                own = np.sum([own for own, _ in tables[code]], axis=0).tolist()
                tables[code] = [(own, self._all.tolist())]
        self.comparisons = len(tables) * self._grades
        judged = (
            _judged(code, g, [(sum(a), sum(a[g:]), sum(b), sum(b[g:])) for a, b in strata])
            for code, strata in tables.items()
            for g in range(1, self._grades + 1)
        )
        return list(filter(None, judged))

    def shown_by(self, batch: Batch, suspect: Suspect) -> Mask:
        """The rows that have a placement and were bad."""
        (rows, codes), grades = self._outcome(batch)
        blur = next(blur for blur in self._blurs if suspect.code & blur == blur)
        uses = np.bincount(rows[codes | blur == suspect.code], minlength=batch.count)
        return (grades >= suspect.grade) & (uses > 0)


def convicted(suspects: Iterable[Suspect], comparisons: int) -> list[Suspect]:
    """Those that luck does not explain, after Bonferroni's correction for so many comparisons.

    Each placement is told of once, at its surest grade. A room in a position is left out if the
    room is named anyway, and is not much worse there.
    """
    sure = {(s.code, s.grade): s for s in suspects if s.luck * comparisons < FALSE_ALARMS}
    surest: dict[int, Suspect] = {}
    for suspect in sorted(sure.values(), key=lambda s: (s.luck, -s.bad, s.code, s.grade)):
        surest.setdefault(suspect.code, suspect)

    def outdoes(suspect: Suspect, wider: int) -> bool:
        if (other := sure.get((wider, suspect.grade))) is None:
            return wider not in surest
        rate = other.bad / other.levels
        is_sure = luck(suspect.bad, [suspect.levels], [rate]) * comparisons < FALSE_ALARMS
        return is_sure and suspect.bad / suspect.levels >= LEAST_RATIO * rate

    return [
        suspect
        for code, suspect in surest.items()
        if all(outdoes(suspect, w) for w in {code | ANY_TRANSFORM, code | _ANYWHERE} - {code})
    ]


class Accusations:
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

    def lucks(self) -> Iterator[tuple[str, float]]:
        """The rooms that are named far more often than they are used, and the luck of that."""
        named, used = self.counts.total(), int(self._uses.sum())
        for room, uses in zip(self._names, self._uses.tolist(), strict=True):
            count = self.counts[room]
            if count and count >= LEAST_RATIO * named * (share := (uses + count) / (used + named)):
                yield room, luck(count, [named], [share])


def _judged(code: int, grade: int, strata: Sequence[Stratum]) -> Suspect | None:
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
    return Suspect(code, grade, levels, bad, bad / levels * peers / own, luck(bad, draws, chances))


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
