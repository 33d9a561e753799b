"""The rules that a room's own keys make, as constraints."""

from collections import Counter
from collections.abc import Sequence

from latchwork.errors import Failure, Setback
from latchwork.graphs import neighbours, within
from latchwork.kit import Kit, Template, Variant
from latchwork.kit.lint import why_doorless
from latchwork.level import Level
from latchwork.phrases import quantity
from latchwork.placement.constraints import Constraint
from latchwork.placement.slot import Slot
from latchwork.placement.spatial_index import Bounds
from latchwork.placement.state import PlacementState, Position


def room_rules(kit: Kit) -> list[Constraint]:
    """The rules that some room of a kit needs. A kit pays nothing for the others."""
    templates = kit.templates
    rules: list[Constraint] = [Tags()] if kit.rules.blocks else [Tags(), DoorCount()]
    for rule, rooms in (
        (Depth, [template for template in templates if template.has_depth]),
        (UseCounts, [template for template in templates if template.is_limited]),
        (Apart, [template for template in templates if template.apart > 1]),
    ):
        rules += [rule(rooms)] if rooms else []
    return rules


class Tags(Constraint):
    def rejects(self, template: Template, slot: Slot) -> Failure | None:
        missing = [tag for tag in slot.tags if tag not in template.tags]
        return Failure("room.no_tag", tag=missing[0]) if missing else None


class DoorCount(Constraint):
    def rejects(self, template: Template, slot: Slot) -> Failure | None:
        most = template.most_doors
        if not most:
            return Failure("room.no_door", why=why_doorless(template))
        if template.required and template.blocked_doors:
            return Failure("room.required_door_blocked")
        if slot.exits is not None and most < slot.exits:
            return Failure("room.too_few_doors", doors=quantity(most, "door"))
        if slot.exits is not None and template.required and most > slot.exits:
            return Failure("room.too_many_doors", doors=most)
        return None


class WithinBounds(Constraint):
    """`key` is the dotted key of the bounds. `Floor` keeps the rooms together within them."""

    def __init__(self, key: str, bounds: Bounds) -> None:
        self.key, self.bounds = key, bounds

    def holds(self, variant: Variant) -> bool:
        return bool(variant.width <= self.bounds[0] and variant.height <= self.bounds[1])

    def rejects(self, template: Template, slot: Slot) -> Failure | None:
        if self.holds(template.drawn) or any(map(self.holds, template.variants)):
            return None
        size = f"{template.drawn.width}×{template.drawn.height}"
        return Failure("room.too_large", size=size, key=self.key, bounds=list(self.bounds))


class _RoomRule(Constraint):
    """A rule that only some rooms have."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self._named = {template.name: template for template in templates}


class Depth(_RoomRule):
    def rejects(self, template: Template, slot: Slot) -> Failure | None:
        if slot.depth is None:
            return None
        least, most = slot.depth
        if template.max_depth < least or template.min_depth > most:
            return Failure("room.wrong_depth", least=least, most=most)
        return None

    def check(self, level: Level) -> Setback | None:
        for room in level.rooms:
            template = self._named.get(room.template)
            if template and not template.suits_depth(room.depth or 0):
                return Setback(Failure("room.outside_depth", [room.template]))
        return None


class UseCounts(_RoomRule):
    def allows(self, template: Template, at: Position, state: PlacementState) -> bool:
        return state.uses[template] < template.max or state.room_at.get(at) is template

    def check(self, level: Level) -> Setback | None:
        uses = Counter([room.template for room in level.rooms])
        for name, template in self._named.items():
            if uses[name] < template.min:
                return Setback(Failure("room.below_min", [name], min=template.min))
            if uses[name] > template.max:
                return Setback(Failure("room.above_max", [name], max=template.max))
        return None


class Apart(_RoomRule):
    def allows(self, template: Template, at: Position, state: PlacementState) -> bool:
        near = state.rooms_near(at, template.apart - 1)
        return not any(other is template and doors for _, other, doors in near)

    def allows_door(self, a: Position, b: Position, state: PlacementState) -> bool:
        reach = max(template.apart for template in self._named.values()) - 2
        # A room that both ends are near is one room, and no pair.
        return not any(
            first is second and here != there and doors + 1 + more < first.apart
            for here, first, doors in state.rooms_near(a, reach)
            for there, second, more in state.rooms_near(b, reach)
        )

    def check(self, level: Level) -> Setback | None:
        beside = neighbours(len(level.rooms), _joined_rooms(level))
        for room in level.rooms:
            if template := self._named.get(room.template):
                near = within(room.id, template.apart - 1, beside.__getitem__)
                if any(doors and level.rooms[n].template == room.template for n, doors in near):
                    return Setback(Failure("room.not_apart", [room.template], apart=template.apart))
        return None


def _joined_rooms(level: Level) -> list[tuple[int, int]]:
    """An arena has no doors. Its blocks are joined where they lie side by side."""
    if level.passages:
        return [passage.rooms for passage in level.passages]
    at = {room.cell: room.id for room in level.rooms if room.cell}
    pairs = (((x, y), other) for x, y in at for other in ((x + 1, y), (x, y + 1)))
    return [(at[cell], at[other]) for cell, other in pairs if other in at]
