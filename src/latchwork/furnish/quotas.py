"""Sharing out the markers when some table has `per_room`.

It is a flow with lower bounds, from tables through their rooms to markers. So it fails only if no
way of sharing the markers would serve every table.
"""

from collections import deque
from collections.abc import Iterator, Sequence

from latchwork.chance import Chance
from latchwork.furnish.settings import PopulateTable


class RoomQuota:
    """The markers that one table may fill in one room, and how many of them it has `filled`."""

    def __init__(self, table: int, room: int, pool: list[int], asked: PopulateTable) -> None:
        self.table, self.room, self.pool = table, room, pool
        self.least, self.most = asked.least_per_room, asked.most_per_room
        self.filled = 0


class Quotas:
    """Tables and markers are given by their index. `rooms` has each table's markers, by room."""

    def __init__(
        self, tables: Sequence[PopulateTable], rooms: Sequence[dict[int, list[int]]], chance: Chance
    ) -> None:
        self._tables, self._chance = tables, chance
        self._quotas = [
            [
                RoomQuota(number, room, chance.shuffled(pool), table)
                for room, pool in rooms[number].items()
            ]
            for number, table in enumerate(tables)
        ]
        self._holders: dict[int, RoomQuota] = {}

    def fill_least(self) -> list[RoomQuota]:
        """Give each room its least. Returns the quotas for which there are too few markers."""
        return [
            quota
            for quotas in self._quotas
            for quota in quotas
            if not all(self._augment([quota]) for _ in range(quota.least))
        ]

    def fill_count(self, table: int, count: int) -> int:
        """Fill markers until a table has `count`, and return how many it has."""
        filled = self._fill_free(table, count)
        while filled < count and self._augment(list(self._with_space(table))):
            filled += 1
        return filled

    def fill_share(self, table: int) -> None:
        """Fill what the exact counts have left, for a table that has no count."""
        quotas, fill, chance = self._quotas[table], self._tables[table].fill, self._chance
        if fill is None and self._tables[table].per_room:
            for quota in quotas:
                free = self._free(quota)
                space = min(len(free), quota.most - quota.filled)
                for marker in free[: chance.below(space + 1)]:
                    self._give(marker, quota)
        else:
            usable = sum(quota.filled + len(self._free(quota)) for quota in quotas)
            self._fill_free(table, int(usable * (1 if fill is None else fill) + chance.fraction()))

    def chosen(self) -> list[list[int]]:
        """Each table's markers, in random order."""
        markers: list[list[int]] = [[] for _ in self._tables]
        for marker, quota in self._holders.items():
            markers[quota.table].append(marker)
        return list(map(self._chance.shuffled, markers))

    def _free(self, quota: RoomQuota) -> list[int]:
        return [marker for marker in quota.pool if marker not in self._holders]

    def _with_space(self, table: int) -> Iterator[RoomQuota]:
        return (quota for quota in self._quotas[table] if quota.filled < quota.most)

    def _give(self, marker: int, quota: RoomQuota) -> None:
        if holder := self._holders.get(marker):
            holder.filled -= 1
        self._holders[marker] = quota
        quota.filled += 1

    def _fill_free(self, table: int, count: int) -> int:
        filled = sum(quota.filled for quota in self._quotas[table])
        free = [(marker, quota) for quota in self._quotas[table] for marker in self._free(quota)]
        for marker, quota in self._chance.shuffled(free):
            if filled < count and quota.filled < quota.most:
                self._give(marker, quota)
                filled += 1
        return filled

    def _augment(self, starts: Sequence[RoomQuota]) -> bool:
        """Find one more marker for one of some quotas, by a breadth-first search.

        A quota that loses a marker takes another. If it is above its least, its table may take
        one in another room instead.
        """
        # For each quota that is asked to find a marker: who takes which marker if it does.
        causes: dict[RoomQuota, tuple[RoomQuota, int] | None] = dict.fromkeys(starts)
        asked_tables = {quota.table for quota in starts}
        queue = deque(starts)
        while queue:
            quota = queue.popleft()
            for marker in quota.pool:
                holder = self._holders.get(marker)
                if holder is None:
                    move: tuple[RoomQuota, int] | None = quota, marker
                    while move:
                        self._give(move[1], move[0])
                        move = causes[move[0]]
                    return True
                asked = [holder]
                if holder.filled > holder.least and holder.table not in asked_tables:
                    asked_tables.add(holder.table)
                    asked += self._with_space(holder.table)
                for other in asked:
                    if other not in causes:
                        causes[other] = quota, marker
                        queue.append(other)
        return False
