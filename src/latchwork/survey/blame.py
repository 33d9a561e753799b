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
from latchwork.survey.odds import FALSE_ALARMS, LEAST_RATIO, luck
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

_CODE = (1 << BITS) - 1
_PLACES_BITS = 8
_PLACES = (1 << _PLACES_BITS) - 1
_ANYWHERE = ANY_POSITION | ANY_TRANSFORM
_MERGE_AFTER = 200_000

Outcome = Callable[[Batch], tuple[Rooms, Mask]]
"""Gives the rooms of the rows that can be judged, and which of all rows were bad."""


class Suspect(NamedTuple):
    """A placement, the levels that had it and how many were bad, and its peers' rate."""

    code: int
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

    def __init__(self, placements: Placements, outcome: Outcome) -> None:
        self._outcome, self.comparisons = outcome, 0
        self._blurs = [_ANYWHERE, ANY_TRANSFORM, 0][: 2 + placements.has_cells]
        self._counts = _Counts()
        self._all = np.zeros(2, np.int64)

    def add(self, batch: Batch) -> None:
        """Count rows by placement, number of like places, and outcome; and again for any room."""
        (rows, codes), is_bad = self._outcome(batch)
        self._all += np.bincount(is_bad[_runs(np.sort(rows))[0]], minlength=2)
        for blur in self._blurs:
            present = np.sort(rows << BITS | codes | blur)
            groups, places = _runs(present | ANY_ROOM | ANY_TRANSFORM)
            distinct = np.diff(present, prepend=-1) != 0
            places = np.minimum(places, _PLACES)
            each = places[groups.searchsorted(present[distinct])]
            # The blur of transforms alone has the same groups as none.
            kinds = [(present[distinct], each), (groups, places)][: 1 + bool(blur)]
            for keys, like in kinds:
                self._counts.add(
                    ((keys & _CODE) << _PLACES_BITS | like) << 1 | is_bad[keys >> BITS]
                )

    def suspects(self) -> list[Suspect]:
        """All that are bad `LEAST_RATIO` times as often as their peers. Luck is not yet weighed."""
        cells: dict[int, list[int]] = defaultdict(lambda: [0, 0])
        for key, count in self._counts.items():
            cells[key >> 1][key & 1] = count
        tables: dict[int, list[tuple[int, int, int, int]]] = defaultdict(list)
        for key, (good, bad) in cells.items():
            if (code := key >> _PLACES_BITS) & ANY_ROOM != ANY_ROOM:
                all_good, all_bad = cells[key | (ANY_ROOM | ANY_TRANSFORM) << _PLACES_BITS]
                tables[code].append((good + bad, bad, all_good + all_bad, all_bad))
        # The only room of its role has no peers, and is compared with the levels that lack it.
        roles = Counter(code >> ROLE_SHIFT for code in tables if code & _ANYWHERE == _ANYWHERE)
        for code, strata in tables.items():
            if code & _ANYWHERE == _ANYWHERE and roles[code >> ROLE_SHIFT] == 1:
                levels, bad, _, _ = map(sum, zip(*strata, strict=True))
                strata[:] = [(levels, bad, int(self._all.sum()), int(self._all[1]))]
        self.comparisons = len(tables)
        return [found for code, strata in tables.items() if (found := _judged(code, strata))]

    def shown_by(self, batch: Batch, code: int) -> Mask:
        """The rows that have a placement and were bad."""
        (rows, codes), is_bad = self._outcome(batch)
        blur = next(blur for blur in self._blurs if code & blur == blur)
        return is_bad & (np.bincount(rows[codes | blur == code], minlength=batch.count) > 0)


def convicted(suspects: Iterable[Suspect], comparisons: int) -> list[Suspect]:
    """Those that luck does not explain, after Bonferroni's correction for so many comparisons.

    A room in a position is left out if the room is named anyway, and is not much worse there.
    """
    sure = {s.code: s for s in suspects if s.luck * comparisons < FALSE_ALARMS}

    def adds_something(suspect: Suspect) -> bool:
        wider = {suspect.code | ANY_TRANSFORM, suspect.code | _ANYWHERE} - {suspect.code}
        return all(
            suspect.bad / suspect.levels >= LEAST_RATIO * (rate := other.bad / other.levels)
            and luck(suspect.bad, [suspect.levels], [rate]) * comparisons < FALSE_ALARMS
            for other in filter(None, map(sure.get, wider))
        )

    return sorted(filter(adds_something, sure.values()), key=lambda s: (s.luck, -s.bad, s.code))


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


def _judged(code: int, strata: Sequence[tuple[int, int, int, int]]) -> Suspect | None:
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
    return Suspect(code, levels, bad, bad / levels * peers / own, luck(bad, draws, chances))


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
