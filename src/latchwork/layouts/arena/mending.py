"""Opening up an arena whose dead blocks have sealed parts of it off.

With one dead block it is quicker to draw again. With dozens, no draw would ever come out whole.
"""

from latchwork.layouts.arena.field import Field
from latchwork.layouts.arena.pools import Block
from latchwork.layouts.arena.settings import DEAD
from latchwork.layouts.rims import neighbours, rims
from latchwork.logic.network import Network
from latchwork.logic.regions import join_up

_ROUNDS = 60


def mend(field: Field, columns: int, rows: int) -> int:
    """Change or move one dead block at the edge of each sealed part, until there are none.

    Gives the number of rounds. Whether they sufficed is for the proof to say.
    """
    blocks, pools, chance = field.blocks, field.pools, field.chance
    for done in range(_ROUNDS):
        walls = _walls_by_part(blocks, columns, rows)
        if not walls:
            return done + 1
        for cells in walls:
            old = blocks[cell := chance.pick(cells)]

            def is_no_poorer(new: Block, old: Block = old) -> bool:
                return new is not old and all(map(int.__le__, old.worth, new.worth))

            if chance.below(3) == 0 or not field.redraw(cell, pools[cell].menu, is_no_poorer):
                other = chance.below(len(blocks))
                blocks[cell], blocks[other] = blocks[other], blocks[cell]
                pools[cell], pools[other] = pools[other], pools[cell]
    return _ROUNDS


def _walls_by_part(blocks: list[Block], columns: int, rows: int) -> list[list[int]]:
    """For each part but the largest, the dead blocks that stand between it and another."""
    edges = [rims(block.variant.chart, block.template.rules.movement.diagonal) for block in blocks]
    joined: list[tuple[int, int]] = []
    shut: list[tuple[int, int]] = []
    for a, rim, b, other_rim in neighbours(columns, rows, False):
        contact = edges[a][rim].meets(edges[b][other_rim])
        is_open = contact.joins or (contact.forward and contact.back)
        (joined if is_open else shut).append((a, b))
    part = join_up(Network(len(blocks), 0, 0, joined), ())[0]
    for cell, above in enumerate(part):
        part[cell] = part[above]
    walls: dict[int, list[int]] = {}
    for pair in shut:
        if part[pair[0]] != part[pair[1]]:
            for cell in pair:
                walls.setdefault(part[cell], []).extend(c for c in pair if blocks[c].role == DEAD)
    return [cells for cells in sorted(walls.values(), key=len)[:-1] if cells]
