"""Doors anywhere, in side view."""

from latchwork.geometry import EAST, STEP, WEST
from latchwork.kit.doors import Doorway, free_doors
from latchwork.kit.drawing import TextMap


def floor_level_doors(drawing: TextMap, height: int, first_index: int) -> list[Doorway]:
    """A doorway wherever solid floor meets a straight side wall.

    How high up a door is decides who can use it, so none may slide. One in a floor or a ceiling
    needs a ladder or a ledge to go with it, and so must be drawn.
    """
    doors: list[Doorway] = []
    for stretch in free_doors(drawing, height, 0):
        for opening in stretch.openings if stretch.side in (EAST, WEST) else ():
            x, y = opening.tiles[-1]
            below = drawing.legend.terrain[drawing.tiles[y + 1, x - STEP[stretch.side][0]]]
            if below.solid and not below.deadly:
                doors.append(Doorway(first_index + len(doors), stretch.side, opening.tiles))
    return doors
