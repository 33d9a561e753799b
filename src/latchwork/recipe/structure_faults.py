"""What is wrong with a recipe's areas and special rooms."""

from collections.abc import Iterator

from latchwork.errors import Fault
from latchwork.kit import Kit
from latchwork.recipe.settings import Settings


def structure_faults(settings: Settings, kit: Kit) -> Iterator[Fault]:
    if settings.arena and settings.area:
        yield Fault("an arena has no doors between areas", key="area")
