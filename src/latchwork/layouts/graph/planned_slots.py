"""What every generated plan asks of the kit, whatever its shape, and whether the kit has it."""

from collections.abc import Iterator

from latchwork.errors import Failure, Impossible
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.graph.apart import check_planned_apart
from latchwork.layouts.graph.candidates import CandidateTable, Fits, do_meet
from latchwork.layouts.graph.feasibility import doors_differ, no_room
from latchwork.layouts.graph.room_matching import fittings
from latchwork.layouts.graph.room_requests import RoomRequest
from latchwork.layouts.graph.settings import CORRIDOR, MOST_CORRIDORS, PLANNED_ROOMS
from latchwork.layouts.graph.undirected_plan import OPEN
from latchwork.layouts.layout import Demand
from latchwork.placement.feasibility import Feasibility
from latchwork.placement.markers import LOOT
from latchwork.placement.slot import Slot, SlotCount
from latchwork.placement.special_rule import SpecialRule

MOST_PASSAGES = 4
"""Of one node, since plans are made in a square lattice."""


class PlannedSlots:
    """There is one slot for each role. The goal and loot rooms are dead ends."""

    def __init__(self, table: CandidateTable, demand: Demand) -> None:
        self._table, self._demand = table, demand
        self.rooms, self.loops = table.settings.rooms or PLANNED_ROOMS, table.settings.loops or 0
        self.special = special = SpecialRule(table.kit, demand.structure)
        rules = demand.structure.special
        more_loops = sum(n * ((rules[role].touches or 1) - 1) for role, n in special.least.items())
        self.passages = self.rooms - (table.settings.floors or 1) + self.loops + more_loops
        progression = demand.progression.beyond(demand.has)
        self._is_open = not (progression.lock_count or progression.one_way or progression.locks)
        """Whether every passage is unlocked, both ways."""
        self._has_items = not self._is_open or bool(progression.rewards)
        self._usable: dict[str, list[Template]] = {}
        doors = table.doors_in_a_passage
        depth = doors, doors * max(1, self.rooms - 1)
        self._slots = {
            "start": Slot("start", depth=(0, 0)),
            "goal": Slot("goal", depth=depth, exits=1),
            ORDINARY: Slot(ORDINARY, depth=depth),
            LOOT: Slot(LOOT, depth=depth, exits=1),
            CORRIDOR: Slot(CORRIDOR, depth=(1, depth[1]), exits=2),
        }
        self._special_counts = list(special.slots(depth[1]))
        self._slots |= {count.slot.role: count.slot for count in self._special_counts}
        self.counts = {count.slot.role: count for count in self._count()}
        self.feasibility = Feasibility(table.candidates, [*self.counts.values()], self._why_not)

    def usable(self, role: str) -> list[Template]:
        if role not in self._usable:
            slot = self._slots[role]
            rooms = self._table.candidates.rooms(slot)
            self._usable[role] = [room for room in rooms if not self._why_not(room, slot)]
        return self._usable[role]

    def most_doors(self, role: str) -> int:
        return max((room.most_doors for room in self.usable(role)), default=0)

    def check_rooms(self) -> None:
        """Raise `Impossible` if some role has no room, or too few uses, or too little area."""
        self.feasibility.check()
        goal = RoomRequest(self._slots["goal"], (OPEN,), self._demand.held, is_goal=True)
        if not self._table.of(goal).is_usable:
            raise no_room("the goal", goal, self._table)
        check_planned_apart(self.rooms, self.counts[ORDINARY].least, self._table)

    def check_doors(self) -> None:
        """Raise `Impossible` if the rooms have too few doors, or none that match."""
        self._check_door_count()
        if self._table.settings.carves:
            return
        ordinary, others = self.counts[ORDINARY].least, [ORDINARY]
        self._check_join("start", others if ordinary else [ORDINARY, "goal"])
        self._check_join("goal", [ORDINARY, "start"])
        if ordinary > MOST_PASSAGES:
            self._check_join(ORDINARY, others)

    def _count(self) -> Iterator[SlotCount]:
        slots, table, between = self._slots, self._table, max(0, self.rooms - 2)
        least_special, most_special = (
            sum(each.values()) for each in (self.special.least, self.special.most)
        )
        if most_special > between:
            facts = {"special": most_special, "needed": most_special + 2, "total": self.rooms}
            raise Impossible(Failure("structure.too_many_special", (), key="graph.rooms", **facts))
        loot = self.usable(LOOT) if table.kit.of_role(LOOT) else []
        # In a tree whose nodes have at most four passages, about two thirds can be dead ends.
        dead_ends = min(between, (2 * self.rooms + 2) // 3)
        least_loot = min(sum(room.min for room in loot), dead_ends)
        most_loot = min(sum(room.max for room in loot), dead_ends)
        most_loot = most_loot if self._has_items else least_loot
        yield SlotCount(slots["start"], 1, 1)
        yield SlotCount(slots["goal"], 1, 1)
        least, most = between - most_loot - most_special, between - least_loot - least_special
        yield SlotCount(slots[ORDINARY], max(least, 0), max(most, 0))
        yield from self._special_counts
        if table.kit.of_role(LOOT):
            # Unusable loot rooms keep their slot, so that their warnings give the reason.
            yield SlotCount(slots[LOOT], least_loot, most_loot if loot else 1)
        if table.settings.draws_corridors:
            least = self.passages * table.least_corridors
            yield SlotCount(slots[CORRIDOR], least, self.passages * MOST_CORRIDORS)

    def _why_not(self, room: Template, slot: Slot) -> Failure | None:
        """A reason only if it holds in every plan."""
        if room.required and room.most_doors > MOST_PASSAGES:
            return Failure("graph.too_many_for_planned", doors=room.most_doors, most=MOST_PASSAGES)
        demand = self._demand
        rule = demand.structure.special.get(slot.role)
        if rule and rule.dead_end and room.required and room.most_doors > 1:
            return Failure("room.too_many_doors", doors=room.most_doors)
        ends = (OPEN,) * (slot.exits or (room.most_doors if room.required else 1))
        sure = RoomRequest(slot, ends, demand.has, is_goal=slot.role == "goal")
        hoped = sure._replace(held=(*demand.held, *sorted(self._table.drawn_keys)))
        if any(fittings(room, sure)) or any(fittings(room, hoped)):
            return None
        # Locks and one-way passages can give a use to a room that is not open in all directions.
        if not self._is_open and any(visit.usable for visit in room.routes(demand.hoped).visits):
            return None
        return self._table.why_not(room, sure)

    def _check_door_count(self) -> None:
        roles = [role for role, count in self.counts.items() if count.most and role != CORRIDOR]
        rooms = list({room: None for role in roles for room in self.usable(role)})
        doors, left = 0, self.rooms
        for room in sorted(rooms, key=lambda room: -room.most_doors):
            places = left if room.role == ORDINARY else self.counts[room.role].most
            uses = min(left, room.max, places)
            doors += uses * min(room.most_doors, MOST_PASSAGES)
            left -= uses
        if doors < 2 * self.passages:
            facts = {"passages": self.passages, "needed": 2 * self.passages, "nodes": self.rooms}
            names = [room.name for room in rooms]
            raise Impossible(Failure("graph.too_few_doors", names, doors=doors, **facts))

    def _check_join(self, role: str, other_roles: list[str]) -> None:
        table = self._table
        own, others = (
            self.usable(role),
            [room for each in other_roles for room in self.usable(each)],
        )
        corridors = self.usable(CORRIDOR) if table.has_corridors else []
        own_fits, other_fits, corridor_fits = map(self._fits, (own, others, corridors))
        is_direct = not table.least_corridors and do_meet(own_fits, other_fits)
        if is_direct or (do_meet(own_fits, corridor_fits) and do_meet(corridor_fits, other_fits)):
            return
        who = "an ordinary room" if role == ORDINARY else f"the {role}"
        parties = {who: own, "its neighbours": others, "corridors": corridors}
        doors = {name: [(room, -1) for room in rooms] for name, rooms in parties.items() if rooms}
        raise doors_differ(f"{who} and its neighbours", doors)

    def _fits(self, rooms: list[Template]) -> Fits:
        return {fit: mate for room in rooms for fit, mate in self._table.fits(room, -1).items()}
