"""The markers that `[populate]` needs, and how many of them a room has."""

from collections.abc import Callable, Sequence
from functools import cache

from msgspec import Struct

from latchwork.geometry import Point
from latchwork.kit import Template

LOOT = "loot"


class Need(Struct, frozen=True):
    """Furnishing will need `count` markers of one name. `what` says what they are for.

    With `roles` or `tags`, which are casefolded, only the rooms that have one of each count.
    """

    what: str
    marker: str
    count: int
    is_for_mobs: bool
    roles: frozenset[str] = frozenset()
    tags: frozenset[str] = frozenset()

    def allows(self, template: Template, role: str) -> bool:
        return (not self.roles or role.casefold() in self.roles) and (
            not self.tags or any(tag.casefold() in self.tags for tag in template.tags)
        )

    def worth(self, template: Template, role: str) -> int:
        if not self.allows(template, role):
            return 0
        return max(len(marked(template, self.marker)), gets_marker(role, self.marker))


def marker_merit(needs: Sequence[Need]) -> Callable[[Template], float]:
    """How much a room adds to the markers that `[populate]` needs. It is never 0."""

    @cache
    def merit(template: Template) -> float:
        roles = {need: [template.role, *sorted(need.roles)] for need in needs}
        return 1 + sum(
            need.count * max(need.worth(template, role) for role in roles[need]) for need in needs
        )

    return merit


def gets_marker(role: str, name: str) -> bool:
    """Whether a room may be given a marker that it lacks, as a loot room is."""
    return role == LOOT and name == "item"


def has_own_loot_marker(template: Template, name: str) -> bool:
    """In a room that was drawn for loot, a marker of the legend's own, such as a chest, will do."""
    return template.role == LOOT and name not in ("start", "goal", "mob")


def marked(template: Template, name: str) -> list[Point]:
    """The tiles of a room that have a marker of one name, in the roll that has the most."""
    return template.most_marked.get(name, [])


def enrich(lacking: int, positions: list[int], upgrade: Callable[[int], int]) -> None:
    """Change rooms for ones with more markers, until N more are found or no change helps.

    `upgrade` tries to change the room at a position, and gives the markers that it gained.
    """
    for position in positions:
        if lacking <= 0:
            return
        if gain := upgrade(position):
            lacking -= gain
            positions.append(position)
