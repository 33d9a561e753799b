"""Closing the exits that growth left open: with loot, with wall, or with another room."""

from collections.abc import Iterator
from itertools import chain

from latchwork.errors import Failure, Setback
from latchwork.kit import Template
from latchwork.layouts.grow.entries import Use
from latchwork.layouts.grow.grown_room import GrownRoom
from latchwork.layouts.grow.out_of_turn import Effort
from latchwork.layouts.grow.replacements import Replacement
from latchwork.layouts.grow.tree import GrownTree
from latchwork.placement.slot import Slot


def cap_with_loot(tree: GrownTree, share: float) -> None:
    """Ordinary rooms that serve as loot keep their turns, or the smallest would take most exits."""
    effort: Effort = "patient" if tree.index.candidates.kit.of_role("loot") else "quick"
    dead_end = Use.DEAD_END
    for room, door in tree.open_exits():
        reserved = room.reserved.get(door) if room.reserved else None
        if room.blocked & door.bit and not reserved:
            continue
        if room.area and room.area.size >= room.area.most and not reserved:
            continue
        wanted = share == 1 or tree.chance.happens(share)
        wanted = wanted or any(template.role == "loot" for template in tree.state.missing())
        if reserved and room.reserved and (wanted or reserved.role != "loot"):
            tree.join(room.reserved.pop(door))
        elif wanted:
            tree.grow(room, door, "loot", dead_end, effort, room.path)


def close_required_exits(tree: GrownTree) -> None:
    """Replace each room that has a required exit to spare, or else use its reserved dead ends."""
    unclosed = [room for room in tree.rooms if room.entry.must_use & ~room.used]
    children: dict[int, list[GrownRoom]] = {room.number: [] for room in unclosed}
    for room in tree.rooms if unclosed else ():
        if room.parent in children:
            children[room.parent].append(room)
    for room in unclosed:
        beside = [
            other.entry.template for other in (tree.rooms[room.parent], *children[room.number])
        ]
        dead_ends = list(room.reserved.values()) if room.reserved else []
        if _replace(tree, room, beside):
            for dead_end in dead_ends:
                tree.release(dead_end)
            continue
        for dead_end in dead_ends:
            tree.join(dead_end)
        if room.entry.must_use & ~room.used and not _replace(tree, room, beside):
            raise Setback(Failure("grow.no_replacement", [room.entry.template.name]))


def _replace(tree: GrownTree, room: GrownRoom, beside: list[Template]) -> bool:
    old, floor = room.entry, tree.floor
    if room.role in ("start", "goal") or old.to_goal or tree.state.is_needed(room.position):
        return False
    for template, new, dx, dy, doors, is_within in _replacements(tree, room, beside):
        if template.has_depth and not template.suits_depth(room.depth):
            continue
        if tree.areas and template not in tree.index.candidates.rooms(_slot_of(room)):
            continue
        x, y = room.x + dx, room.y + dy
        if not is_within:
            floor.remove(room.space)
            fits = floor.fits(new.variant, x, y)
            room.space = (
                floor.add(new.variant, x, y) if fits else floor.add(old.variant, room.x, room.y)
            )
            if not fits:
                continue
        tree.report("undo", room, None)
        room.entry, room.x, room.y, room.entrance, room.new_doors = new, x, y, new.entrance, doors
        tree.state.put(room.position, template)
        tree.report("replace", room, room.entrance)
        return True
    return False


def _replacements(
    tree: GrownTree, room: GrownRoom, beside: list[Template]
) -> Iterator[Replacement]:
    """The doors decide which rooms will do, so there are no turns to keep."""
    options = tree.replacements.of(room.entry, room.role, room.used)
    if first := tree.picker.substitute(options, room.position, beside):
        others = (o for o in options.choices if tree.state.allows(o.template, room.position))
        return chain([first], others)
    return iter(())


def _slot_of(room: GrownRoom) -> Slot:
    return Slot(room.role, area=room.area.name if room.area else None)
