"""How a recipe's own terrain looks: by what it does, and by what its name suggests."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from latchwork.formats.pictures import icons, palette
from latchwork.formats.pictures.emblems import Emblem, word_in
from latchwork.formats.pictures.marks import Colour, Icon
from latchwork.formats.pictures.shapes import moved, turned
from latchwork.level.model import Level
from latchwork.logic.requirements import Off, parse, terms
from latchwork.movement.terrain import FLOOR, Terrain


class Surface(NamedTuple):
    """A terrain's look. It lies `flat` or `sunk` in the floor, is a `raised` block, or is a
    `prop`: just its texture, with the floor showing round it. `characters` are for a terminal.
    """

    colour: Colour
    texture: Icon
    relief: Literal["flat", "sunk", "raised", "prop"]
    characters: str


_DANGER = Colour.of("#c8352e")
_MATERIALS = {
    "water pool river lake sea moat": Surface(Colour.of("#4a94c9"), icons.RIPPLES, "sunk", "~ "),
    "lava magma fire": Surface(Colour.of("#e8622a"), icons.RIPPLES, "sunk", "~ "),
    "acid poison swamp slime": Surface(Colour.of("#7aa83a"), icons.RIPPLES, "sunk", "~ "),
    "pit chasm hole void abyss": Surface(Colour.of("#1b1e2c"), (), "sunk", "  "),
    "grass moss bush tree hedge": Surface(Colour.of("#86ad68"), icons.TUFTS, "flat", '" '),
    "ice snow glass": Surface(Colour.of("#b4dcec"), icons.SHEEN, "flat", "/ "),
    "carpet rug": Surface(Colour.of("#b04a52"), icons.INLAYS[0], "flat", "  "),
    "sand dirt gravel": Surface(Colour.of("#c2b08c"), icons.GRAINS, "flat", ". "),
    "rubble bones debris": Surface(Colour.of("#b9ad98"), icons.STONES, "prop", ". "),
}
_BY_NAME = {word: surface for words, surface in _MATERIALS.items() for word in words.split()}
_ROUND = ("pillar", "column", "statue", "barrel", "urn", "boulder")
_WOODEN = ("table", "crate", "shelf", "bench", "pew", "barrel", "counter")
_ARROWS = {"north": "^^", "east": ">>", "south": "vv", "west": "<<"}


def surfaces(level: Level, emblems: Mapping[str, Emblem]) -> dict[int, Surface]:
    """The look of each terrain that is on the map, by its index, except the basic three."""
    present = np.zeros(len(level.terrain), np.bool_)
    present[level.tiles] = True
    return {
        index: _gated(_coloured(_plain(terrain, index), terrain), terrain, emblems)
        for index, terrain in enumerate(level.terrain)
        if index > FLOOR and present[index]
    }


def describe(terrain: Terrain) -> str:
    """A terrain's name, and the rules that its look might not show."""
    rules = [terrain.way and "one way", terrain.deadly and "deadly"]
    rules.append(terrain.needs and f"needs {terrain.needs}")
    rules.append(terrain.spends and f"spends {terrain.spends}")
    notes = ", ".join(rule for rule in rules if rule and rule != terrain.name)
    return f"{terrain.name} ({notes})" if notes else terrain.name


def _plain(terrain: Terrain, index: int) -> Surface:
    named = _BY_NAME.get(word_in(terrain.name, _BY_NAME) or "")
    if terrain.way:
        colour = named.colour if named else palette.FLOOR.toward(palette.WOOD, 0.4)
        return Surface(colour, turned(icons.CHEVRON, terrain.way), "flat", _ARROWS[terrain.way])
    if terrain.ladder:
        return Surface(palette.WOOD, icons.LADDER, "prop", "|-")
    if terrain.platform:
        return Surface(palette.WOOD, icons.PLATFORM, "prop", "==")
    if named and named.relief == "sunk":
        return named
    if terrain.deadly:
        return Surface(_DANGER, icons.spikes(_DANGER), "prop", "xx")
    if terrain.solid:
        colour = palette.WOOD if word_in(terrain.name, _WOODEN) else palette.STONE
        if word_in(terrain.name, _ROUND):
            return Surface(colour, icons.pillar(colour), "prop", "()")
        colour = named.colour if named else colour.toward(_other(index), 0.2)
        return Surface(colour, (), "raised", "  ")
    return named or Surface(_other(index), icons.GRAINS, "flat", ". ")


def _coloured(surface: Surface, terrain: Terrain) -> Surface:
    """In the colour that its legend entry names. A prop that has no colour gets it beneath."""
    if not terrain.colour:
        return surface
    colour = Colour.of(terrain.colour)
    texture = tuple(
        figure._replace(
            fill=colour if figure.fill == surface.colour else figure.fill,
            stroke=colour if figure.stroke == surface.colour else figure.stroke,
        )
        for figure in surface.texture
    )
    is_colourless = surface.relief == "prop" and not any(colour in figure for figure in texture)
    return Surface(colour, texture, "flat" if is_colourless else surface.relief, surface.characters)


def _other(index: int) -> Colour:
    return palette.OTHER_TERRAIN[index % len(palette.OTHER_TERRAIN)]


def _gated(surface: Surface, terrain: Terrain, emblems: Mapping[str, Emblem]) -> Surface:
    """Terrain that needs something shows its emblem on every tile."""
    term = next(terms(parse(terrain.needs or terrain.spends or "")), None)
    if term is None:
        return surface
    emblem = emblems[term.name]
    badge = moved(emblem.icon(hollow=isinstance(term, Off)), scale=0.45)
    kept = surface.texture if terrain.way or surface.relief == "prop" else ()
    if not (terrain.colour or word_in(terrain.name, _BY_NAME)):
        surface = surface._replace(colour=emblem.colour.toward(palette.WALL, 0.45))
    return surface._replace(texture=kept + badge, characters=emblem.character + " ")
