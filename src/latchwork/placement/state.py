"""The rooms that one attempt has placed so far: the one place that counts uses, and undoes them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Protocol

from latchwork.graphs import within
from latchwork.kit import Template

Position = Hashable
"""Whatever a layout knows a room's place by: a number, a cell or an object of its own."""


class _AskedWhilePlacing(Protocol):
    """The part of a `Constraint` that looks at this state."""

    def allows(self, template: Template, at: Position, state: "PlacementState") -> bool: ...

    def allows_door(self, a: Position, b: Position, state: "PlacementState") -> bool: ...


class PlacementState:
    """Only rooms that are limited are recorded, and doors only if some room has `apart`.

    `limited` are the kit's rooms that have a `min`, a `max` or `apart`.
    """

    def __init__(
        self, limited: Sequence[Template], constraints: Sequence[_AskedWhilePlacing]
    ) -> None:
        self._limited, self._constraints = limited, constraints
        self.records_doors = bool(limited) and any(template.apart > 1 for template in limited)
        self.uses = dict.fromkeys(limited, 0)
        self.room_at: dict[Position, Template] = {}
        self._joined: defaultdict[Position, list[Position]] = defaultdict(list)

    def put(self, at: Position, template: Template) -> None:
        """Place a room, in place of any that was there."""
        self.clear(at)
        if template.is_limited:
            self.room_at[at] = template
            self.uses[template] += 1

    def clear(self, at: Position) -> None:
        """Take a room away. Its position keeps its doors."""
        if self.room_at and (old := self.room_at.pop(at, None)):
            self.uses[old] -= 1

    def join(self, a: Position, b: Position) -> None:
        """Record a door. Either position may still be empty."""
        if self.records_doors:
            self._joined[a].append(b)
            self._joined[b].append(a)

    def unjoin(self, a: Position, b: Position) -> None:
        if self.records_doors:
            self._joined[a].remove(b)
            self._joined[b].remove(a)

    def remove(self, at: Position) -> None:
        """Take a position away, with its room and its doors."""
        self.clear(at)
        for other in self._joined.pop(at, ()):
            self._joined[other].remove(at)

    def allows(self, template: Template, at: Position) -> bool:
        """Whether a room may be put at a position, whose doors must have been recorded."""
        if template.is_limited:
            for constraint in self._constraints:
                if not constraint.allows(template, at, self):
                    return False
        return True

    def allows_door(self, a: Position, b: Position) -> bool:
        return not self.records_doors or all(c.allows_door(a, b, self) for c in self._constraints)

    def has_uses_left(self, template: Template) -> bool:
        return self.uses.get(template, 0) < template.max

    def is_needed(self, at: Position) -> bool:
        """Whether the room at a position must stay, for the sake of its `min`."""
        template = self.room_at.get(at)
        return template is not None and self.uses[template] <= template.min

    def missing(self) -> list[Template]:
        """The rooms that are not yet used as often as their `min` asks."""
        return [template for template in self._limited if self.uses[template] < template.min]

    def rooms_near(self, at: Position, doors: int) -> Iterator[tuple[Position, Template, int]]:
        """The limited rooms within some doors of a position, and how many doors away each is."""
        for position, distance in within(at, doors, self._joined.__getitem__):
            if template := self.room_at.get(position):
                yield position, template, distance
