"""A layout of the user's own, for mixed recipes: a random tree with a shop and a hoard."""

from latchwork.errors import Setback
from latchwork.layouts import Arrangement, Floor, Layout, Placed, Thing, link
from latchwork.movement.terrain import FLOOR

ROLES = ["start", "room", "room", "shop", "room", "room", "hoard", "room", "room", "goal"]


class Sprawl(Layout):
    """Doors that happen to meet are joined, so it has loops. Shop, hoard and goal are dead ends."""

    name = "sprawl"
    roles = ("start", "goal", "shop", "hoard")

    def arrange(self, attempt):
        supply, floor, chance = self.supply(attempt), Floor(self.kit), attempt.chance
        rooms, links, exits = [], [], []
        for number, role in enumerate(ROLES):
            attempt.budget -= 20
            for parent, out, room, into in self._tries(supply, floor, rooms, exits, role, chance):
                supply.add(room.variant, joined_to=[parent] if out else [])
                floor.add(room.variant, room.x, room.y)
                rooms.append(room)
                if out:
                    links.append(link(parent, out, number, into))
                    exits.remove((parent, out))
                if role in ("start", "room"):
                    own = [door for door in _drawn_doors(room.variant) if door != into]
                    links += self._loops(floor, rooms, exits, own)
                    exits += ((number, door) for door in own)
                break
            else:
                raise Setback(f"no {role} fits")
        ends = _end("start", 0, rooms), _end("goal", len(rooms) - 1, rooms)
        return Arrangement(rooms, links, *ends)

    def _tries(self, supply, floor, rooms, exits, role, chance):
        if not rooms:
            yield from ((0, None, Placed(v, 0, 0, role), None) for v in supply.variants(role))
        for parent, out in chance.shuffled(exits)[:4]:
            x, y = _beyond(floor, rooms[parent], out)
            for variant in supply.variants(role, joined_to=[parent]):
                for into in _drawn_doors(variant):
                    if out.mate == into.fit and floor.fits(variant, x - into.x, y - into.y):
                        yield parent, out, Placed(variant, x - into.x, y - into.y, role), into

    def _loops(self, floor, rooms, exits, own):
        room = rooms[-1]
        for other, out in [*exits]:
            for into in [*own]:
                meets = _beyond(floor, rooms[other], out) == (room.x + into.x, room.y + into.y)
                if meets and out.mate == into.fit:
                    exits.remove((other, out))
                    own.remove(into)
                    yield link(other, out, len(rooms) - 1, into)


def _drawn_doors(variant):
    return [] if variant.template.anywhere else variant.doors


def _beyond(floor, room, door):
    dx, dy = floor.gaps[door.side]
    return room.x + door.x + dx, room.y + door.y + dy


def _end(kind, number, rooms):
    variant = rooms[number].variant
    taken = {(spot.x, spot.y) for spot in variant.fixtures} | {t for t, _ in variant.random_tiles}
    free = ((x, y) for y in range(variant.height) for x in range(variant.width))
    free = [(x, y) for x, y in free if variant.tiles[y, x] == FLOOR and (x, y) not in taken]
    if not free:
        raise Setback(f"the {kind} has no free floor")
    return Thing(kind, kind, number, *free[-1])
