"""The colours of a level, in pictures and in the terminal."""

from latchwork.formats.pictures.marks import Colour

NIGHT = Colour.of("#151824")
INK = Colour.of("#0b0c14")
WHITE = Colour.of("#fffdf6")
TEXT = Colour.of("#e4e2dc")
QUIET_TEXT = Colour.of("#8f96ad")

WALL = Colour.of("#3c435c")
WALL_RIM = Colour.of("#636d8f")
WALL_FACE = Colour.of("#262a3d")
FOOTHOLD = Colour.of("#8fb56b")
STONE = Colour.of("#9aa3bd")
FLOOR = Colour.of("#dfd3b8")
WOOD = Colour.of("#b9733a")
GOLD = Colour.of("#ffc933")
START = Colour.of("#12805a")
PLAY = Colour.of("#1f6fff")
TRAP = Colour.of("#e8431f")


def _colours(digits: str) -> tuple[Colour, ...]:
    return tuple(map(Colour.of, digits.split()))


ROLES = {
    "room": FLOOR,
    "start": Colour.of("#9dd6a4"),
    "goal": Colour.of("#f7d070"),
    "loot": Colour.of("#c9b5e8"),
    "corridor": Colour.of("#b5ab99"),
    "spawn": Colour.of("#b7dbb0"),
    "dead": Colour.of("#c4b3a8"),
    "sealed": Colour.of("#6b6f80"),
}
SPARE = _colours("#dd6a55 #3aa8a0 #5f84e0 #ea8a2e #e070b0 #9aab2a #8b93a3 #8a62d0 #a06c3f")
"""For the areas, roles and paths whose names suggest no colour. Floors are paler."""
OTHER_ROLES = tuple(colour.toward(WHITE, 0.4) for colour in SPARE)
OTHER_TERRAIN = _colours("#b8a078 #93ad8f #b195a8 #8fa3b5 #c49a82")
DOOR_KINDS = _colours("#4a5fd0 #e8e4da #b3324b #2f8f9d #7a54c2")
MOBS = _colours("#b5283c #5b3596 #23663a #1f5694 #a8500f #33363f")

KEYS = {
    "orange": Colour.of("#f0a202"),
    "blue": Colour.of("#56b4e9"),
    "pink": Colour.of("#e58bbd"),
    "green": Colour.of("#12b886"),
    "yellow": Colour.of("#f0e442"),
    "red": Colour.of("#ee5a24"),
    "white": Colour.of("#f2f2f2"),
}
"""After Okabe and Ito's colours for colour-blind readers, lightened to show on a dark lock."""
