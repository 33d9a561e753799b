"""`per_room` as a rule of placement: a room with too few markers is not put where it would fail."""

from collections.abc import Sequence

from latchwork.errors import Failure
from latchwork.furnish.capacity import casefolded, enough_in_room
from latchwork.furnish.settings import PopulateTable
from latchwork.kit import Kit, Template
from latchwork.kit.template import UNLIMITED
from latchwork.placement.constraints import Constraint
from latchwork.placement.slot import Slot


def marker_rules(tables: Sequence[PopulateTable], kit: Kit) -> list[Constraint]:
    """A slot does not say which path it is on, so a table with a `path` is left to retries."""
    return [
        EnoughMarkers(table, kit)
        for table in tables
        if table.least_per_room and not table.where.path
    ]


class EnoughMarkers(Constraint):
    def __init__(self, table: PopulateTable, kit: Kit) -> None:
        self._kit = kit
        self._need, self._areas = enough_in_room(table), casefolded(table.where.area)
        self._depth = table.where.depth or (0, UNLIMITED)

    def rejects(self, template: Template, slot: Slot) -> Failure | None:
        need, (least, most) = self._need, slot.depth or (0, UNLIMITED)
        is_sure_to_apply = (
            need.allows(template, slot.role)
            and (not self._areas or (slot.area or "").casefold() in self._areas)
            and self._depth[0] <= least <= most <= self._depth[1]
        )
        if not is_sure_to_apply or need.worth(template, slot.role):
            return None
        # An arena would call such a pool empty. The count of markers gives the real reason.
        pool = self._kit.of_role(slot.role)
        if self._kit.rules.blocks and not any(need.worth(block, slot.role) for block in pool):
            return None
        return Failure("furnish.lacks_markers", marker=need.marker, need=need.what)
