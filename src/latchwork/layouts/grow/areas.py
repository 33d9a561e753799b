"""The areas of a growing level. A room joins its parent's area while that has space for it."""

from msgspec import Struct

from latchwork.chance import Chance
from latchwork.kit import ORDINARY, Template
from latchwork.placement.area_rule import AreaRule
from latchwork.placement.slot import Slot

_LEAST_COMMON_ROOMS = 4


class GrowingArea(Struct, eq=False):
    """It has `size` rooms. Ordinary ones stop at `target`, which leaves space for the others."""

    name: str
    least: int
    most: int
    target: int
    size: int = 0


class GrowingAreas:
    """`in_order` are one attempt's areas, with targets that come to at most `rooms` if they can.

    `roles` has the role of each room that is sure to come, besides ordinary ones.
    """

    def __init__(self, rule: AreaRule, rooms: int, roles: list[str], chance: Chance) -> None:
        self._rule = rule
        self.have_common_rooms = rule.may_lie_in(ORDINARY, (), None)
        names = [None, *(area.name for area in rule.in_order)]
        homes = [[name for name in names if rule.may_lie_in(role, (), name)] for role in roles]
        self.in_order: list[GrowingArea] = []
        for area in rule.in_order:
            (least, most), kept = area.rooms, homes.count([area.name])
            target = least + chance.below(most - least + 1) if self.have_common_rooms else least
            self.in_order.append(GrowingArea(area.name, least, most, max(target - kept, 1)))
        common = _LEAST_COMMON_ROOMS * self.have_common_rooms
        for _ in range(sum(area.target for area in self.in_order) + common - rooms):
            largest = max(self.in_order, key=lambda each: each.target - each.least)
            if largest.target <= largest.least and common:
                common -= 1
            else:
                largest.target = max(largest.target - 1, 1)

    def of_start(self, template: Template) -> GrowingArea | None:
        """The start lies outside all areas, unless its room is kept for one."""
        if not self._rule.rejects(template, Slot("start", area=None)):
            return None
        return next(area for area in self.in_order if self._rule.suits_start(template, area.name))

    def after(self, parent: GrowingArea | None, role: str) -> GrowingArea | None:
        """The area of a room whose parent lies in some area, or in none."""
        if parent is None or not self.may_lie_in(role, parent):
            return None
        is_common = role == ORDINARY and self.have_common_rooms
        return parent if parent.size < (parent.target if is_common else parent.most) else None

    def may_lie_in(self, role: str, area: GrowingArea | None) -> bool:
        return self._rule.may_lie_in(role, (), area.name if area else None)
