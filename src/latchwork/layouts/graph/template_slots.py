"""What every plan of a template may ask of the kit, whatever is drawn."""

from collections import Counter

from latchwork.kit import ORDINARY
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.feasibility import no_room
from latchwork.layouts.graph.room_requests import RoomRequest
from latchwork.layouts.graph.settings import CORRIDOR, MOST_CORRIDORS
from latchwork.logic.plan_template import PlanTemplate
from latchwork.placement.feasibility import Feasibility
from latchwork.placement.slot import Slot, SlotCount

_UNNAMED_ROLES = (ORDINARY, "start", "goal")
"""Those that a node with no role of its own can have."""


class TemplateSlots:
    """`nodes`, `passages` and `most_by_role` are the most that a plan has."""

    def __init__(self, template: PlanTemplate, table: CandidateTable) -> None:
        extents, self._table = template.extents.values(), table
        self.nodes = max(extent.nodes for extent in extents)
        self.passages = max(extent.edges for extent in extents)
        self._wishes = {wish: who for extent in extents for wish, who in extent.wishes.items()}
        self.most_by_role = Counter[str]()
        for extent in extents:
            own = Counter({"start": 1, "goal": 1})
            for role, count in extent.roles.items():
                own[role or ORDINARY] += count
            self.most_by_role |= own
        counts = [SlotCount(Slot(role), 0, most) for role, most in self.most_by_role.items()]
        if table.settings.draws_corridors:
            counts.append(SlotCount(Slot(CORRIDOR, exits=2), 0, self.passages * MOST_CORRIDORS))
        self.feasibility = Feasibility(table.candidates, counts)

    def check(self) -> None:
        """Raise `Impossible` if no room has some node's role and tags, or a `min` is too high."""
        for (role, tags), who in self._wishes.items():
            slots = [Slot(each, tags) for each in ([role] if role else _UNNAMED_ROLES)]
            if not any(map(self._table.candidates.rooms, slots)):
                raise no_room(who, RoomRequest(slots[0], ()), self._table)
        self.feasibility.check()
