"""What a block must be like to belong to its pool.

A spawn block keeps all of these tiles clear, and a normal block those on its sides:

    ...xx...
    ........
    ...xx...
    x.xxxx.x
    x.xxxx.x
    ...xx...
    ........
    ...xx...
"""

from collections.abc import Iterator

import numpy as np

from latchwork.errors import BadInput, Fault
from latchwork.geometry import Mask, points
from latchwork.kit import ORDINARY, Kit, Template
from latchwork.layouts.arena.settings import DEAD, FALLBACK, SPAWN
from latchwork.layouts.cell_size import common_size
from latchwork.movement.terrain import walkable_in
from latchwork.movement.top import largest_region
from latchwork.placement.markers import marked

POOLS = (SPAWN, DEAD, FALLBACK, ORDINARY)


def block_faults(kit: Kit) -> Iterator[Fault]:
    blocks = [template for role in POOLS for template in kit.of_role(role)]
    try:
        if blocks:
            common_size(blocks, "the blocks of an arena")
    except BadInput as error:
        yield from error.faults
    for template in blocks:
        yield from _shape_faults(template)
        yield from _marker_faults(template)


def _shape_faults(template: Template) -> Iterator[Fault]:
    drawing, terrain, role = template.drawing, template.rules.legend.terrain, template.role
    meanings = drawing.meanings.items()
    yield from drawing.faults("blocks have no doors: open floor joins them", drawing.doors())[:1]
    yield from drawing.faults("a block is a full rectangle; fill this gap", ~drawing.mask)[:1]

    walkable = walkable_in(drawing.tiles, terrain)
    if not walkable.any():
        yield drawing.fault("a block needs some open space")
    elif apart := points(walkable & ~largest_region(walkable, template.rules.movement)):
        yield drawing.fault(
            "a block's open space must be contiguous, and this is cut off", apart[0]
        )

    blocked = drawing.mask & drawing.where(
        *(c for c, m in meanings if not all(terrain[o.terrain].walkable for o in m.outcomes))
    )
    sides, cross = _kept_clear(drawing.width, drawing.height)
    if role in (SPAWN, ORDINARY):
        pool = "spawn" if role == SPAWN else "normal"
        rule = f"a {pool} block keeps the middle two tiles of each side clear"
        advice = 'clear this, or give it role = "dead"'
        yield from drawing.faults(f"{rule}; {advice}", blocked & sides)[:1]
    if role == SPAWN:
        rule = "a spawn block has a clear cross in the middle, 4 tiles each way and 2 thick"
        yield from drawing.faults(rule, blocked & cross)[:1]


def _marker_faults(template: Template) -> Iterator[Fault]:
    drawing, role = template.drawing, template.role
    mobs, starts = marked(template, "mob"), marked(template, "start")
    if role == SPAWN and mobs:
        yield drawing.fault("a spawn block has no mobs", mobs[0])
    elif role == ORDINARY and starts:
        yield drawing.fault("a normal block has no `@`; remove it, or give it a `role`", starts[0])
    elif role == DEAD and mobs and starts:
        yield drawing.fault("a dead block has mobs or `@`, never both", starts[0])


def _kept_clear(width: int, height: int) -> tuple[Mask, Mask]:
    """The middles of the sides, and the cross. An odd side has one middle tile."""
    down, across = np.ogrid[:height, :width]
    # Twice the distance from the middle, which is whole on sides both odd and even.
    dx, dy = abs(2 * across + 1 - width), abs(2 * down + 1 - height)
    sides = (dx <= 1) & (dy == height - 1) | (dy <= 1) & (dx == width - 1)
    return sides, (dx <= 1) & (dy <= 3) | (dy <= 1) & (dx <= 3)
