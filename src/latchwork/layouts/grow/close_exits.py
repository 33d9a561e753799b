"""Closing the exits that growth left open: with loot, with wall, or with another room."""

from itertools import chain

from latchwork.errors import Setback
from latchwork.layouts.grow.entries import Use
from latchwork.layouts.grow.tree import GrownRoom, GrownTree


def cap_with_loot(tree: GrownTree, share: float) -> None:
    may_be_owed = any(template.role == "loot" for template in tree.index.wanted)
    for room, door in tree.open_exits():
        cap = room.reserved_caps.get(door) if room.reserved_caps else None
        if room.dead & door.bit and not cap:
            continue
        wanted = share == 1 or tree.chance.happens(share)
        wanted = wanted or (may_be_owed and any(t.role == "loot" for t in tree.owed()))
        if cap and room.reserved_caps and (wanted or cap.role != "loot"):
            tree.join(room.reserved_caps.pop(door))
        elif wanted:
            tree.grow(room, door, "loot", _CAP, "patient", room.branch)


def close_required_exits(tree: GrownTree) -> None:
    """Replace each room that has a required exit to spare, or else use the reserved_caps held for it."""
    for room in tree.rooms[:]:
        if room.offer.must_use & ~room.used:
            reserved_caps = list(room.reserved_caps.values()) if room.reserved_caps else []
            if _replace(tree, room):
                for cap in reserved_caps:
                    tree.release(cap)
                continue
            for cap in reserved_caps:
                tree.join(cap)
            if room.offer.must_use & ~room.used and not _replace(tree, room):
                name = room.offer.template.name
                raise Setback(f"no room could replace {name}", room=name)


def _replace(tree: GrownTree, room: GrownRoom) -> bool:
    old, floor = room.offer, tree.floor
    if room.role in ("start", "goal") or old.lead:
        return False
    if old.limited and tree.uses[old.template] <= old.template.min:
        return False
    menu = tree.replacements.menu(old, room.role, room.used)
    if not menu.choices:
        return False
    for _, new, dx, dy, doors, snug in chain([menu.draw(tree.chance)], menu.choices):
        if new.limited and not tree.allows(new, room.depth):
            continue
        x, y = room.x + dx, room.y + dy
        if not snug:
            floor.remove(room.plot)
            fits = floor.fits(new.variant, x, y)
            ground = (new.variant, x, y) if fits else (old.variant, room.x, room.y)
            room.plot = floor.add(*ground)
            if not fits:
                continue
        tree.tell("undo", room, None)
        room.offer, room.x, room.y, room.entrance, room.renamed = new, x, y, new.entrance, doors
        for offer, change in ((old, -1), (new, 1)):
            if offer.limited:
                tree.uses[offer.template] += change
        tree.tell("replace", room, room.entrance)
        return True
    return False


_CAP = Use.CAP
