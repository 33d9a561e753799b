"""A saved level, judged from its tiles. Its stored proof is never read."""

from itertools import islice

from latchwork.checking.tiles import MOST_FAULTS, TileSubject
from latchwork.errors import Fault
from latchwork.formats.text_map import characters
from latchwork.level import Level
from latchwork.level.model import map_input_of
from latchwork.level.soundness import portal_targets, shape_faults, targets


def level_subject(level: Level) -> TileSubject | None:
    """The level for the prover, unless its start or goal is on a tile where no player can be."""
    if not (map_input := map_input_of(level)):
        return None

    def rows() -> list[str]:
        return [row.tobytes().decode() for row in characters(level)]

    wanted = list(targets(level.walkable, level.rooms, level.doors, level.entities))
    wanted += portal_targets(level.portals)
    return TileSubject(map_input, wanted, rows, strict=True, floors=level.floors)


def level_faults(level: Level) -> list[Fault]:
    """The first few faults of a level's shape."""
    return [Fault(message) for message in islice(shape_faults(level), MOST_FAULTS)]
