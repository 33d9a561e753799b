"""Closing the exits that growth left open: with loot, with wall, or with another room."""

from itertools import chain

from latchwork.errors import Setback
from latchwork.layouts.grow.stock import Use
from latchwork.layouts.grow.tree import Shoot, Tree


def cap_with_loot(tree: Tree, share: float) -> None:
    may_be_owed = any(template.role == "loot" for template in tree.stock.wanted)
    for room, door in tree.open_exits():
        plug = room.plugs.get(door) if room.plugs else None
        if room.dead & door.bit and not plug:
            continue
        wanted = share == 1 or tree.chance.happens(share)
        wanted = wanted or (may_be_owed and any(t.role == "loot" for t in tree.owed()))
        if plug and room.plugs and (wanted or plug.role != "loot"):
            tree.join(room.plugs.pop(door))
        elif wanted:
            tree.grow(room, door, "loot", _CAP, "patient", room.branch)


def close_required_exits(tree: Tree) -> None:
    """Replace each room that has a required exit to spare, or else use the plugs held for it."""
    for room in tree.rooms[:]:
        if room.offer.must_use & ~room.used:
            plugs = list(room.plugs.values()) if room.plugs else []
            if _replace(tree, room):
                for plug in plugs:
                    tree.release(plug)
                continue
            for plug in plugs:
                tree.join(plug)
            if room.offer.must_use & ~room.used and not _replace(tree, room):
                name = room.offer.template.name
                raise Setback(f"no room could replace {name}", room=name)


def _replace(tree: Tree, room: Shoot) -> bool:
    old, floor = room.offer, tree.floor
    if room.role in ("start", "goal") or old.lead:
        return False
    if old.limited and tree.uses[old.template] <= old.template.min:
        return False
    menu = tree.stand_ins.menu(old, room.role, room.used)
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
