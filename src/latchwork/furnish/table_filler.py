"""One table of `[populate]`: which rooms it suits, and what it puts on each marker."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.furnish.capacity import casefolded
from latchwork.furnish.settings import PopulateTable

KindOfRoom = tuple[str, str | None, tuple[str, ...], int | None, str | None]
"""A room's role, path, tags, depth and area."""


class TableFiller:
    """One table of `[populate]`, with all that is known before a seed is given."""

    def __init__(self, table: PopulateTable) -> None:
        where = table.where
        self.table = table
        self._roles, self._paths, self._tags = map(casefolded, (where.role, where.path, where.tags))
        self._areas = casefolded(where.area)
        self._names, self._totals = list(table.amounts), list(accumulate(table.amounts.values()))
        if not table.weighted:
            self._names = [name for name, n in table.amounts.items() for _ in range(int(n))]

    def suits(self, room: KindOfRoom) -> bool:
        (role, path, tags, depth, area), depths = room, self.table.where.depth
        return (
            (not self._roles or role.casefold() in self._roles)
            and (not self._paths or (path or "").casefold() in self._paths)
            and (not self._areas or (area or "").casefold() in self._areas)
            and (not self._tags or not self._tags.isdisjoint(casefolded(tags)))
            and (not depths or (depth is not None and depths[0] <= depth <= depths[1]))
        )

    def names(
        self, markers: Sequence[int], banned: Mapping[int, Collection[str]], chance: Chance
    ) -> list[str]:
        """What goes on each of these markers. Some markers have names that are `banned` there."""
        if not self.table.weighted:
            has_bans = banned and self.table.per_room and self.table.kind == "item"
            return self._names_in_time(markers, banned) if has_bans else self._names
        if len(self._names) == 1:
            return self._names * len(markers)
        if not (banned and self.table.kind == "item"):
            return [self._names[chance.weighted(self._totals)] for _ in markers]
        amounts = self.table.amounts.items()
        weights = ((0 if name in banned[n] else w for name, w in amounts) for n in markers)
        return [self._names[chance.weighted(list(accumulate(own)))] for own in weights]

    def _names_in_time(
        self, markers: Sequence[int], banned: Mapping[int, Collection[str]]
    ) -> list[str]:
        """The name with the fewest markers chooses first."""
        amounts, names = self.table.amounts, dict.fromkeys(markers, "")
        allowed = {name: [n for n in markers if name not in banned[n]] for name in amounts}
        for name in sorted(amounts, key=lambda name: len(allowed[name])):
            free = [number for number in allowed[name] if not names[number]]
            if len(free) < amounts[name]:
                raise Setback(Failure("furnish.too_early", key=self.table.key, item=name))
            names.update(dict.fromkeys(free[: int(amounts[name])], name))
        return list(names.values())
