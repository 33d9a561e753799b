"""Beginning the next floor, with a room that lies below one of the lowest floor's."""

from itertools import islice

from latchwork.kit import ORDINARY
from latchwork.layouts.arrangement import ANY_TILE
from latchwork.layouts.grow.areas import GrowingArea
from latchwork.layouts.grow.entries import Use
from latchwork.layouts.grow.grown_room import GrownRoom
from latchwork.layouts.grow.tree import GrownTree
from latchwork.layouts.portal_ends import stacked_offset
from latchwork.placement.spatial_index import FLOOR_STRIDE

_HOSTS_TRIED, _ROOMS_TRIED = 12, 4
_WORK_TO_TRY = 3


def descend(tree: GrownTree, area: GrowingArea | None) -> GrownRoom | None:
    """Stairs from a deep room, which is in the `area` if one is being grown."""
    hosts = [
        room
        for room in tree.rooms
        if room.role in (ORDINARY, "start") and not room.path and tree.is_lowest(room)
        if area in (None, room.area)
    ]
    tree.attempt.budget -= len(tree.rooms) // 4
    hosts.sort(key=lambda room: -room.depth - 2 * tree.chance.fraction())
    hosts.sort(key=lambda room: not room.entry.variant.portal_tiles.lie_behind(room.entrance))
    return next(filter(None, (_below(tree, host) for host in hosts[:_HOSTS_TRIED])), None)


def _below(tree: GrownTree, host: GrownRoom) -> GrownRoom | None:
    area = tree.area_after(host, ORDINARY)
    depth, at, keep = host.depth + 1, (host.number, ANY_TILE.index), len(tree.rooms)
    options = tree.options(ANY_TILE, ORDINARY, Use.LANDING, depth, area)
    for entry in islice(tree.picker.in_turn(options, at, [host.entry.template]), _ROOMS_TRIED):
        tree.attempt.budget -= _WORK_TO_TRY
        if not (offset := stacked_offset("stairs", host.entry.variant, entry.variant, tree.chance)):
            continue
        x, y, door = host.x + offset[0] + FLOOR_STRIDE, host.y + offset[1], entry.entrance
        if not tree.floor.fits(entry.variant, x, y):
            continue
        space = tree.floor.add(entry.variant, x, y)
        room = GrownRoom(
            entry, x, y, ORDINARY, depth, host.number, ANY_TILE, door, space, at, None, area
        )
        if tree.put(room):
            # Every other room is entered by a door, so this one is not yet counted as required.
            if not entry.template.required or tree.grow(room, door, ORDINARY, Use.TREE, "patient"):
                return room
            tree.undo(keep)
    return None
