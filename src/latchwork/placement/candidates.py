"""The one place that finds the rooms for a slot, and knows why each other room fails."""

from bisect import bisect_right
from collections.abc import Collection, Sequence

from latchwork.errors import Failure
from latchwork.kit import Kit, Template, Variant
from latchwork.kit.template import depth_bands
from latchwork.placement.constraints import Constraint
from latchwork.placement.slot import Slot
from latchwork.placement.state import PlacementState
from latchwork.placement.weighted_choice import WeightedChoice


class Candidates:
    """A kit's rooms under some `constraints`. Answers are kept, and shared by all seeds.

    A role that no room has is served by ordinary rooms, unless it is one of the `strict_roles`.
    """

    def __init__(
        self, kit: Kit, constraints: Sequence[Constraint], strict_roles: Collection[str] = ()
    ) -> None:
        self.kit, self.constraints, self._strict_roles = kit, constraints, strict_roles
        self.limited = [template for template in kit.templates if template.is_limited]
        self.depth_bands = depth_bands(kit.templates)
        """The depths at which the candidates change, from 0 up."""
        self._asked_while_placing = [
            constraint
            for constraint in constraints
            if type(constraint).allows is not Constraint.allows
        ]
        self._rooms: dict[Slot, tuple[Template, ...]] = {}
        self._variants: dict[Slot, WeightedChoice[Variant]] = {}

    def of_role(self, role: str) -> tuple[Template, ...]:
        return self.kit.of_role(role) if role in self._strict_roles else self.kit.serving(role)

    def rooms(self, slot: Slot) -> tuple[Template, ...]:
        if (found := self._rooms.get(slot)) is None:
            pool = self.of_role(slot.role)
            found = self._rooms[slot] = tuple(t for t in pool if not self.rejection(t, slot))
        return found

    def variants(self, slot: Slot) -> WeightedChoice[Variant]:
        if (found := self._variants.get(slot)) is None:
            variants = [variant for room in self.rooms(slot) for variant in room.variants]
            found = self._variants[slot] = WeightedChoice(variants)
        return found

    def rejection(self, template: Template, slot: Slot) -> Failure | None:
        """Why a room of the right role cannot fill a slot."""
        for constraint in self.constraints:
            if failure := constraint.rejects(template, slot):
                return failure
        return None

    def band(self, depth: int) -> int:
        """The least depth that has the same candidates, so that few slots need to be kept."""
        return self.depth_bands[bisect_right(self.depth_bands, depth) - 1]

    def new_state(self) -> PlacementState:
        return PlacementState(self.limited, self._asked_while_placing)
