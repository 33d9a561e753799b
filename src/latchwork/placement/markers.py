"""Counting markers: those that a room has, and those that lie too near the start for a mob."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct

from latchwork.geometry import Bitboard, Point
from latchwork.kit import Legend, Template
from latchwork.level import Entity

if TYPE_CHECKING:
    from latchwork.assembly.tile_map import TileMap

LOOT = "loot"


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
    """The tiles of a room that have a marker of one name, or may as its random tiles fall."""
    return [
        tile
        for tile, meaning in template.features
        if any(option.holds == ("marker", name) for option in meaning.options or [meaning])
    ]


def too_near(
    tile_map: "TileMap", markers: Sequence[Entity], pool: Sequence[int], clearance: int
) -> list[int]:
    """Those of a pool of markers, given by index, that are under `clearance` steps from the start.

    Locks and one-way floor stop no mob, so steps are counted as if there were none. In side view
    a step is one tile of a walk, jump or fall.
    """
    start, movement, reach = tile_map.arrangement.start, tile_map.kit.movement, clearance - 1
    x, y = tile_map.rooms[start.room].x + start.x, tile_map.rooms[start.room].y + start.y
    left, top, right, bottom = x - reach, y - reach, x + reach, y + reach
    suspects = [n for n in pool if left <= markers[n].x <= right and top <= markers[n].y <= bottom]
    if not suspects:
        return suspects
    left, top = max(left, 0), max(top, 0)
    window = tile_map.tiles[top : bottom + 1, left : right + 1]
    # A bitboard with no spare column: the window's sides are wall, or reached by the last step.
    floor = int(window.tobytes().translate(_floor_digits(tile_map.kit.legend))[::-1], 2)
    stride = window.shape[1]
    corner = top * stride + left
    first = 1 << y * stride + x - corner
    ripples = Bitboard(stride).ripples(first, floor, diagonal=movement.cuts_corners)
    [near] = deque(islice(ripples, clearance), maxlen=1)
    return [n for n in suspects if near >> markers[n].y * stride + markers[n].x - corner & 1]


@lru_cache(16)
def _floor_digits(legend: Legend) -> bytes:
    """A table for `bytes.translate`, from each terrain to the digit 1 if it can be walked on."""
    return bytes(b"01"[kind.walkable] for kind in legend.terrain).ljust(256, b"0")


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
