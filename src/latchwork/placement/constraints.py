"""The one protocol for a rule about which room goes where."""

from latchwork.errors import Failure, Setback
from latchwork.kit import Template
from latchwork.level import Level
from latchwork.placement.slot import Slot
from latchwork.placement.state import PlacementState, Position


class Constraint:
    """A rule overrides the methods that it needs. The earlier it can answer, the less it costs."""

    def rejects(self, template: Template, slot: Slot) -> Failure | None:
        """Why a room can never fill a slot. It is asked once, for all seeds."""
        return None

    def allows(self, template: Template, at: Position, state: PlacementState) -> bool:
        """Whether a room that `is_limited` may go to a position, given the rooms placed so far."""
        return True

    def allows_door(self, a: Position, b: Position, state: PlacementState) -> bool:
        """Whether a door may close a loop between two positions."""
        return True

    def check(self, level: Level) -> Setback | None:
        """Why a finished level breaks the rule. Every level is checked, on every layout."""
        return None
