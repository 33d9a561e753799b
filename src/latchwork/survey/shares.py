"""Each room's share of its role, and whether that share misses the room's weight."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from latchwork.kit import Template
from latchwork.layouts.arena.settings import FALLBACK
from latchwork.phrases import listing
from latchwork.survey.batch import Batch
from latchwork.survey.figures import RoomShare
from latchwork.survey.placements import room_numbers
from latchwork.survey.statistics import FALSE_ALARMS, p_value

TOLERANCE = 0.05
"""A share within 5 points of its weight is as asked."""
_BINDING = 0.1
"""A `min` or `max` explains a share only if this part of the levels are exactly at it."""


class ShareCounter:
    """Counts the uses of one stage's rooms. `stages` is the number that the survey covers."""

    def __init__(self, templates: Sequence[Template], stages: int) -> None:
        self._templates, self._levels = templates, 0
        self._most_p = FALSE_ALARMS / (2 * len(templates) * stages)
        self._members: dict[str, list[int]] = defaultdict(list)
        for room, template in enumerate(templates):
            self._members[template.role].append(room)
        numbers = {role: number for number, role in enumerate(self._members)}
        self._roles = np.array([numbers[template.role] for template in templates])
        self._limits = np.array([(each.min, each.max) for each in templates], float)
        self._uses = np.zeros(len(templates), np.int64)
        self._levels_at_limits = np.zeros((len(templates), 2), np.int64)
        # Sums over the levels, with u for a room's uses in a level and t for its role's.
        self._uu, self._ut = np.zeros_like(self._uses), np.zeros_like(self._uses)
        self._tt = np.zeros(len(numbers), np.int64)

    def add(self, batch: Batch) -> None:
        self._levels += int(batch.made.sum())
        pairs = batch.rooms.rows * len(self._templates) + room_numbers(batch.rooms.codes)
        pairs, uses = np.unique(pairs, return_counts=True)
        rows, rooms = np.divmod(pairs, len(self._templates))
        totals = np.zeros((batch.count, len(self._tt)), np.int64)
        np.add.at(totals, (rows, self._roles[rooms]), uses)
        np.add.at(self._uses, rooms, uses)
        np.add.at(self._levels_at_limits, rooms, uses[:, None] == self._limits[rooms])
        np.add.at(self._uu, rooms, uses**2)
        np.add.at(self._ut, rooms, uses * totals[rows, self._roles[rooms]])
        self._tt += (totals**2).sum(axis=0)

    def shares(self) -> list[RoomShare]:
        return [share for role in sorted(self._members) for share in self._of_role(role)]

    def _of_role(self, role: str) -> list[RoomShare]:
        rooms = self._members[role]
        asked, total = self._asked(rooms), int(self._uses[rooms].sum())
        # Fallback blocks are used where nothing else fits, whatever their weights.
        off = self._off(rooms, total) if role != FALLBACK else set()
        reasons = self._reasons(rooms, off, total) if off else {}
        shares = []
        for room, uses in zip(rooms, self._uses[rooms].tolist(), strict=True):
            name, actual = self._templates[room].name, uses / total if total else None
            reason = reasons.get(room)
            shares.append(RoomShare(name, role, uses, asked[room], actual, room in off, reason))
        return shares

    def _asked(self, rooms: Sequence[int]) -> dict[int, float]:
        weights = {room: self._templates[room].weight for room in rooms}
        total = sum(weights.values())
        return {room: weight and weight / total for room, weight in weights.items()}

    def _off(self, rooms: Sequence[int], role_uses: int) -> set[int]:
        """The rooms whose shares among `rooms` miss by more than the tolerance and than chance."""
        total, off = int(self._uses[rooms].sum()), set()
        for room, asked in self._asked(rooms).items():
            uses = int(self._uses[room])
            if abs(uses - asked * total) <= TOLERANCE * total:
                continue
            hits, chance = (uses, asked) if uses > asked * total else (total - uses, 1 - asked)
            effect = self._design_effect(room, role_uses)
            if p_value(hits / effect, [total / effect], [chance]) < self._most_p:
                off.add(room)
        return off

    def _design_effect(self, room: int, role_uses: int) -> float:
        """How many uses count as one independent draw: more than 1 if they cluster in levels."""
        share = self._uses[room] / role_uses
        observed = (
            self._uu[room] - 2 * share * self._ut[room] + share**2 * self._tt[self._roles[room]]
        )
        independent = role_uses * share * (1 - share)
        return float(max(observed / independent, 1)) if independent else 1.0

    def _reasons(self, rooms: Sequence[int], off: set[int], total: int) -> dict[int, str]:
        """The keys that explain shares which are off: a room's own, or those of other rooms."""
        keys = {
            room: key
            for room, asked in self._asked(rooms).items()
            if (key := self._limiting_key(room, is_over=self._uses[room] > asked * total))
        }
        reasons = {room: f"its {key}" for room, key in keys.items() if room in off}
        # What limited rooms lose or gain is shared among the others by weight.
        free = [room for room in rooms if room not in keys]
        if keys and free:
            limits = listing(f"the {key} of {self._templates[r].name}" for r, key in keys.items())
            reasons |= dict.fromkeys(off.intersection(free) - self._off(free, total), limits)
        return reasons

    def _limiting_key(self, room: int, *, is_over: bool) -> str | None:
        """The key of a room that moves its share in the direction in which it is off."""
        template = self._templates[room]
        at_min, at_max = self._levels_at_limits[room] >= _BINDING * self._levels
        if is_over:
            return "min" if at_min else None
        if at_max or template.max == 0:
            return "max"
        if template.has_depth:
            return "depth"
        return "apart" if template.apart > 1 else None
