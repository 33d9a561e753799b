"""Counting markers: those that a room has, and those that lie too near the start for a mob."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from latchwork.geometry import Bitboard
from latchwork.kit import Template
from latchwork.level import Entity

if TYPE_CHECKING:
    from latchwork.layouts.site import Site


class Need(Struct, frozen=True):
    """So many markers of one name that furnishing will need; `what` says who for.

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
        return marker_count(template, self.marker) if self.allows(template, role) else 0


def marker_count(template: Template, name: str) -> int:
    """The most markers of one name that a room can have, however its random tiles fall."""
    return sum(
        any(option.holds == ("marker", name) for option in meaning.options or [meaning])
        for _, meaning in template.features
    )


def too_near(
    site: "Site", markers: Sequence[Entity], pool: Sequence[int], clearance: int
) -> list[int]:
    """Those of a pool of markers, given by index, that are under `clearance` steps from the start.

    Locks and one-way floor stop no mob, so steps are counted as if there were none. In side view
    a step is one tile of a walk, jump or fall.
    """
    start, movement, reach = site.arrangement.start, site.kit.movement, clearance - 1
    x, y = site.rooms[start.room].x + start.x, site.rooms[start.room].y + start.y
    left, top, right, bottom = x - reach, y - reach, x + reach, y + reach
    suspects = [n for n in pool if left <= markers[n].x <= right and top <= markers[n].y <= bottom]
    if not suspects:
        return suspects
    left, top, diagonal = max(left, 0), max(top, 0), movement.diagonal or movement.view == "side"
    window = site.tiles[top : bottom + 1, left : right + 1]
    board = Bitboard(window.shape[1] + 1)
    floor = board.of(np.array([kind.walkable for kind in site.kit.legend.terrain])[window])
    near, stride = board.bit(x - left, y - top), board.stride
    for _ in range(reach):
        wide = near | near << 1 | near >> 1
        tall = wide if diagonal else near
        before, near = near, (wide | tall << stride | tall >> stride) & floor
        if near == before:
            break
    return [n for n in suspects if near & board.bit(markers[n].x - left, markers[n].y - top)]
