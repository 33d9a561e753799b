"""The same rooms under every layout that joins them by doors, a user's own included."""

from latchwork import Recipe
from latchwork.errors import Setback
from latchwork.layouts import Arrangement, Layout, Placed, Thing, link


class Row(Layout):
    """Twenty rooms from west to east."""

    def arrange(self, attempt):
        supply, rooms, links, x = self.supply(attempt), [], [], 0
        for number in range(20):
            last = [number - 1] if number else []
            variant = next(supply.variants(joined_to=last), None)
            if variant is None:
                raise Setback("no room is allowed")
            supply.add(variant, joined_to=last)
            rooms.append(Placed(variant, x, -door(variant, "west").y))
            x += variant.width - 1
            if number:
                east = door(rooms[-2].variant, "east")
                links.append(link(number - 1, east, number, door(variant, "west")))
        ends = Thing("start", "start", 0, 1, 1), Thing("goal", "goal", 19, 1, 1)
        return Arrangement(rooms, links, *ends)


def door(variant, side):
    return next(door for door in variant.doors if door.side == side)


LAYOUTS = {
    "grow": {"grow": {"core_rooms": 20}},
    "grow with loops": {"grow": {"core_rooms": 20, "loop_chance": 0.5}},
    "grid": {"grid": {"rooms": 20}},
    "grid with loops": {"grid": {"rooms": 20, "loop_chance": 0.3}},
    "graph": {"graph": {"rooms": 20}},
    "graph with loops": {"graph": {"rooms": 20, "loops": 2}},
    "own": {"layout": Row},
}


def levels(layout, rooms, count):
    recipe = Recipe(room=rooms, **LAYOUTS[layout])
    return [recipe.generate(seed) for seed in range(count)]
