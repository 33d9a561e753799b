"""How each part of one level looks. Its picture, its legend and its terminal map all read this."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from latchwork.formats.pictures.emblems import emblems
from latchwork.formats.pictures.icons import swatch
from latchwork.formats.pictures.portals import portal_signs
from latchwork.formats.pictures.room_groups import (
    AreaLook,
    RoomGroup,
    area_looks,
    owners,
    room_groups,
)
from latchwork.formats.pictures.signs import Sign, door_signs, entity_signs, lock_signs
from latchwork.formats.pictures.surfaces import Surface, surfaces
from latchwork.level.model import Level
from latchwork.phrases import one_line

MAX_LABEL = 44


class Looks(NamedTuple):
    owners: NDArray[np.int32]
    room_groups: list[RoomGroup]
    areas: list[AreaLook]
    surfaces: dict[int, Surface]
    doors: list[Sign]
    locks: list[Sign]
    entities: list[Sign]
    portals: list[Sign]

    @classmethod
    def of(cls, level: Level) -> "Looks":
        keys = emblems(level)
        signs = door_signs(level), lock_signs(level, keys), entity_signs(level, keys)
        return cls(
            owners(level),
            room_groups(level),
            area_looks(level),
            surfaces(level, keys),
            *signs,
            portal_signs(level),
        )

    def coarse(self) -> "Looks":
        """Without what small tiles cannot show: floor patterns, and all but the landmarks."""
        return self._replace(
            room_groups=[group._replace(inlay=()) for group in self.room_groups],
            surfaces={
                index: look._replace(texture=(), relief="flat")
                for index, look in self.surfaces.items()
            },
            doors=[sign._replace(sample=swatch(sign.colour)) for sign in self.doors],
            entities=[sign for sign in self.entities if sign.landmark],
        )


def printable(text: str) -> str:
    """A designer's text as one short line, with nothing that XML or a terminal would act on."""
    return one_line(text, MAX_LABEL)
