"""The moves of a cut in which no body can do more than the base body, as in most rooms.

A *chamber* is the whole cut, or a part of it between locked doors. Suppose that in each, one region
leads freely to everything and back, and that the base body crosses each lock with only what that
needs. Then those moves replace any other.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from latchwork.geometry import DIRECTIONS, Point, blocks
from latchwork.logic.requirements import NEVER
from latchwork.movement.side.collision_rows import Feature
from latchwork.movement.side.cut_sheet import CutSheet, SheetCut
from latchwork.movement.side.move_parts import SureMoves, Target
from latchwork.movement.side.requirement_masks import RequirementMask, cheapest

_IN_A_LOCK = -1
_Wanted = tuple[int, Target, RequirementMask]
"""A move from one place, and the most that it may need."""


def chamber_moves(sheet: CutSheet, on: SheetCut) -> SureMoves | None:
    """None if another body may add something."""
    nodes, chamber_at = sheet.graph.nodes.all, _chambers(sheet, on)
    elsewhere = _IN_A_LOCK if on.locks else 0
    chambers = {
        place: chamber_at.get((nodes[n].row.bit_length() - 1, nodes[n].y), elsewhere)
        for n, place in on.places.items()
    }
    region_in = {chambers[place]: place for place in on.regions}
    if _IN_A_LOCK in region_in or len(region_in) < len(on.regions) or len(chambers) < on.size:
        return None
    queries = ((tile, chamber_at.get(tile, elsewhere)) for tile in on.query_tiles)
    spots: list[tuple[Target, int]] = [*chambers.items(), *(q for q in queries if q[1] >= 0)]
    if not region_in.keys() >= {*chamber_at.values(), *(chamber for _, chamber in spots)}:
        return None
    wanted = [*_across_locks(sheet, on, {t: region_in[c] for t, c in chamber_at.items()})]
    for spot, chamber in spots:
        wanted.append((region_in[chamber], spot, 0))
        if isinstance(spot, int) and spot not in on.at_goal:
            wanted.append((spot, region_in[chamber], 0))
    sure: SureMoves = [{} for _ in range(on.size)]
    for source, target, mask in wanted:
        if source != target:
            if mask not in on.base_moves.get((source, target), ()):
                return None
            sure[source][target] = cheapest(sure[source].get(target, ()), [mask])
    return sure


def _chambers(sheet: CutSheet, on: SheetCut) -> dict[Point, int]:
    """The chamber of each open tile, if the cut has locks."""
    if not on.locks:
        return {}
    is_open = np.zeros_like(sheet.is_open)
    is_open[:, on.columns] = sheet.is_open[:, on.columns]
    for x, y in (tile for lock in on.locks for tile in lock.tiles):
        is_open[y, x] = False
    return {tile: number for number, tiles in enumerate(blocks(is_open)) for tile in tiles}


def _across_locks(
    sheet: CutSheet, on: SheetCut, region_at: Mapping[Point, int]
) -> Iterator[_Wanted]:
    """From each region beside a lock: to the others, and to the query tiles in the lock."""
    for lock in on.locks:
        sides = {
            (region_at[x - step.step[0], y - step.step[1]], step): None
            for x, y in lock.tiles
            for step in DIRECTIONS
            if (x - step.step[0], y - step.step[1]) in region_at
        }
        beyond: list[Target] = [region for region, _ in sides]
        beyond += (tile for tile in on.query_tiles if tile in lock.tiles)
        for region, step in sides:
            if (needs := Feature(door=lock).needs_for(step)) != NEVER:
                mask = sheet.graph.nodes.collision.requirement_bits.mask(needs)
                yield from ((region, target, mask) for target in beyond)
