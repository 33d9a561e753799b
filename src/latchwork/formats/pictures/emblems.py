"""The colour and shape that link each lock to what opens it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from latchwork.formats.pictures import icons, palette
from latchwork.formats.pictures.marks import Colour, Figure, Icon
from latchwork.formats.pictures.shapes import EMBLEMS
from latchwork.level.model import Level
from latchwork.logic.requirements import named_in


class Emblem(NamedTuple):
    colour: Colour
    character: str

    def icon(self, hollow: bool = False) -> Icon:
        """The shape in its colour. A hollow one stands for a switch that must be off."""
        outline = EMBLEMS[self.character]
        if hollow:
            return (Figure(outline, palette.INK, self.colour, 0.17),)
        return icons.outlined(outline, self.colour, 0.18)


def emblems(level: Level) -> dict[str, Emblem]:
    """An emblem for each switch, and for each item that some door, terrain or move asks for.

    There are seven colours and eight shapes, so the first seven differ in both.
    """
    rules = {rule for way in level.passages for rule in (way.forward, way.back)}
    rules |= {terrain.needs for terrain in level.terrain if terrain.needs}
    names = {name for rule in rules for name in named_in(rule)}
    names |= {way.spends for way in level.passages if way.spends}
    names |= {terrain.spends for terrain in level.terrain if terrain.spends}
    names |= {entity.name for entity in level.entities if entity.kind == "switch"}
    found = emblems_for(names | level.movement.with_items.keys())
    for entity in level.entities:
        if entity.colour and entity.kind in ("item", "switch") and entity.name in found:
            found[entity.name] = found[entity.name]._replace(colour=Colour.of(entity.colour))
    return found


def emblems_for(names: Iterable[str]) -> dict[str, Emblem]:
    """An emblem for each name, so that a plan's picture agrees with its level's."""
    # A switch called "red" should be red; the others share what is left.
    asked = {name: word_in(name, palette.KEYS) for name in sorted(names)}
    spare = sorted(palette.KEYS, key=lambda colour: colour in asked.values())
    characters = list(EMBLEMS)
    return {
        name: Emblem(
            palette.KEYS[asked[name] or spare[place % len(spare)]],
            characters[place % len(characters)],
        )
        for place, name in enumerate(sorted(asked, key=lambda name: bool(asked[name])))
    }


def word_in(name: str, known: Iterable[str]) -> str | None:
    """The first of the known words that is a word of a name such as `deep_water`."""
    words = re.findall(r"[a-z]+", name.lower())
    return next((word for word in known if word in words or word + "s" in words), None)
