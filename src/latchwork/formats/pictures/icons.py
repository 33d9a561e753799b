"""The small drawings: things that stand on a map, and textures that cover its tiles."""

from collections.abc import Sequence
from functools import lru_cache

from latchwork.formats.pictures.marks import Colour, Figure, Icon
from latchwork.formats.pictures.palette import GOLD, INK, START, WHITE, WOOD
from latchwork.formats.pictures.shapes import (
    SQUARE,
    Outline,
    arch,
    around,
    box,
    circle,
    moved,
    path,
)

SHADE = INK.faded(0.28)


def medal(colour: Colour, symbol: Figure) -> Icon:
    return (
        Figure(circle(0.54, 0.03, 0.06), SHADE),
        Figure(circle(0.5), INK),
        Figure(circle(0.45), WHITE),
        Figure(circle(0.39), colour),
        symbol,
    )


def outlined(outline: Outline, colour: Colour, width: float = 0.16) -> Icon:
    return (Figure(outline, INK, INK, width), Figure(outline, colour))


START_FLAG = (
    *medal(START, Figure(path(-0.13, -0.25, 0.25, -0.1, -0.13, 0.06), WHITE)),
    Figure(path(-0.13, -0.23, -0.13, 0.24), None, WHITE, 0.07),
)
GOAL_STAR = medal(INK, Figure(around(0.35, 0.15, count=10), GOLD))
CROSS = (
    Figure(path(-0.17, -0.17, 0.17, 0.17), None, WHITE, 0.12),
    Figure(path(-0.17, 0.17, 0.17, -0.17), None, WHITE, 0.12),
)
CHEST = (
    *outlined(
        path(-0.42, 0.32, -0.42, -0.18, -0.3, -0.32, 0.3, -0.32, 0.42, -0.18, 0.42, 0.32), WOOD
    ),
    Figure(
        path(-0.42, -0.04, -0.42, -0.18, -0.3, -0.32, 0.3, -0.32, 0.42, -0.18, 0.42, -0.04), GOLD
    ),
    Figure(box(-0.42, -0.06, 0.42, 0.02), INK),
    Figure(box(-0.08, -0.1, 0.08, 0.13), WHITE, INK, 0.05),
)
ONE_WAY = outlined(
    path(-0.42, -0.14, 0, -0.14, 0, -0.38, 0.46, 0, 0, 0.38, 0, 0.14, -0.42, 0.14), WHITE
)


def mob(colour: Colour, horned: bool) -> Icon:
    hem = path(0.38, 0.44, 0.19, 0.28, 0, 0.44, -0.19, 0.28, -0.38, 0.44)
    horns = path(-0.38, -0.05, -0.42, -0.56, 0, -0.25, 0.42, -0.56, 0.38, -0.05)
    return (
        *([Figure(horns, colour)] if horned else []),
        Figure(arch(0.38, y=-0.04) + hem, colour),
        Figure(circle(0.11, -0.16, -0.05), WHITE),
        Figure(circle(0.11, 0.16, -0.05), WHITE),
    )


def marker(outline: Outline) -> Icon:
    return moved((Figure(outline, WHITE.faded(0.55), INK.faded(0.7), 0.17),), scale=0.55)


def empty_place(icon: Icon) -> Icon:
    """An icon's pale outline: a place for such a thing, left empty."""
    return moved((Figure(icon[0].points, WHITE.faded(0.6), INK.faded(0.6), 0.11),), scale=0.75)


def key(emblem: Icon) -> Icon:
    """A key whose bow is an emblem."""
    lines = path(-0.2, 0, 0.66, 0, 0.66, 0.24), path(0.4, 0, 0.4, 0.2)
    blade = _lines(INK, 0.28, *lines) + _lines(emblem[-1].fill or WHITE, 0.14, *lines)
    return blade + moved(emblem, x=-0.3, scale=0.74)


def switch(emblem: Icon) -> Icon:
    """A lever on a base with an emblem."""
    lever = path(0, 0, 0.24, -0.46)
    return (
        Figure(lever, None, INK, 0.13),
        *outlined(circle(0.1, *lever[1]), WHITE, 0.12),
        Figure(circle(0.39, y=0.1), INK, WHITE, 0.06),
        *moved(emblem, y=0.1, scale=0.52),
    )


def lock(emblems: Sequence[Icon]) -> Icon:
    """A padlock, as wide as it must be to show the emblems of what opens it."""
    half = 0.07 + 0.3 * len(emblems)
    body = box(-half, -0.2, half, 0.42)
    shackle = ((-0.22, -0.2), *arch(0.22, y=-0.3), (0.22, -0.2))
    icon = [
        Figure(shackle, None, INK, 0.2),
        Figure(shackle, None, WHITE, 0.09),
        Figure(body, INK, INK, 0.24),
        Figure(body, INK, WHITE, 0.15),
        Figure(body, INK, INK, 0.05),
    ]
    for place, emblem in enumerate(emblems):
        icon += moved(emblem, x=0.6 * place - 0.3 * (len(emblems) - 1), y=0.11, scale=0.54)
    return tuple(icon)


@lru_cache(maxsize=256)
def door(colour: Colour, width: int, depth: int) -> Icon:
    """A door panel between two posts, across a gap that is `width` tiles wide and faces east."""
    half, thick = width / 2, 0.17 if depth == 1 else 0.26
    posts = (
        box(-thick - 0.14, y - 0.15, thick + 0.14, y + 0.15) for y in (-half - 0.08, half + 0.08)
    )
    return (
        *outlined(box(-thick, -half, thick, half), colour, 0.14),
        Figure(box(-thick, -half, -thick / 3, half), colour.toward(WHITE, 0.3)),
        *(Figure(post, WHITE.toward(INK, 0.3), INK, 0.07) for post in posts),
    )


def swatch(colour: Colour, texture: Icon = ()) -> Icon:
    return (Figure(SQUARE, colour, colour, 0.14), *texture)


def walled(wall: Colour, floor: Colour) -> Icon:
    return swatch(wall, (Figure(box(-0.3, -0.3, 0.3, 0.3), floor),))


def _lines(colour: Colour, width: float, *lines: Outline) -> Icon:
    return tuple(Figure(line, None, colour, width) for line in lines)


_JOINT, _INLAY, _GLINT = INK.faded(0.09), INK.faded(0.13), WHITE.faded(0.45)
FLAGSTONE = (
    Figure(path(-0.5, -0.5, 0.5, -0.5, 0.5, -0.42, -0.42, -0.42, -0.42, 0.5, -0.5, 0.5), _JOINT),
)
BRICKS = tuple(
    Figure(joint, INK.faded(0.06))
    for joint in (
        box(-0.5, -0.5, 0.5, -0.44),
        box(-0.5, 0, 0.5, 0.06),
        box(-0.28, -0.44, -0.22, 0),
        box(0.22, 0.06, 0.28, 0.5),
    )
)
INLAYS: tuple[Icon, ...] = (
    (Figure(around(0.26, count=4, x=0.04, y=0.04), _INLAY),),
    _lines(_INLAY, 0.09, path(-0.25, 0.33, 0.33, -0.25)),
    (Figure(circle(0.13, 0.04, 0.04), _INLAY),),
    _lines(_INLAY, 0.09, path(-0.18, 0.04, 0.26, 0.04), path(0.04, -0.18, 0.04, 0.26)),
    _lines(_INLAY, 0.09, path(-0.2, -0.2, 0.28, 0.28)),
    _lines(_INLAY, 0.09, path(-0.2, 0.04, 0.28, 0.04)),
)
"""Floor patterns, which distinguish special rooms where their colours do not."""
RIPPLES = _lines(_GLINT, 0.07, path(-0.3, 0.04, -0.15, -0.07, 0, 0.04, 0.15, -0.07, 0.3, 0.04))
TUFTS = _lines(SHADE, 0.07, path(-0.2, -0.08, -0.08, 0.2, 0, -0.18, 0.08, 0.2, 0.22, -0.06))
SHEEN = _lines(_GLINT, 0.08, path(-0.25, 0.1, 0.1, -0.25), path(0, 0.25, 0.25, 0))
GRAINS = tuple(
    Figure(circle(0.07, x, y), SHADE) for x, y in path(-0.2, -0.2, 0.24, -0.05, -0.06, 0.24)
)
STONES = tuple(
    Figure(
        around(size, size * 0.8, count=5, x=x, y=y), WHITE.toward(INK, 0.3), INK.faded(0.5), 0.05
    )
    for size, x, y in ((0.2, -0.16, 0.14), (0.14, 0.22, -0.16), (0.09, 0.26, 0.26))
)
CHEVRON = _lines(INK.faded(0.8), 0.15, path(-0.13, -0.27, 0.16, 0, -0.13, 0.27))
LADDER = (
    *(Figure(box(-0.3, y - 0.06, 0.3, y + 0.06), WOOD) for y in (-0.25, 0.25)),
    *(Figure(box(x - 0.06, -0.5, x + 0.06, 0.5), WOOD.toward(INK, 0.4)) for x in (-0.3, 0.3)),
)
PLATFORM = (
    Figure(box(-0.5, -0.5, 0.5, -0.2), WOOD.toward(INK, 0.4)),
    Figure(box(-0.5, -0.5, 0.5, -0.34), WOOD),
    Figure(path(-0.14, -0.2, 0.14, -0.2, 0, 0.02), WOOD.toward(INK, 0.55)),
)
SPRING = (
    *(Figure(box(-0.24, y - 0.04, 0.24, y + 0.04), INK) for y in (0.1, 0.26)),
    Figure(box(-0.36, 0.38, 0.36, 0.5), INK),
    Figure(box(-0.4, -0.16, 0.4, 0.0), WOOD, INK, 0.05),
)
LIFT = (
    Figure(box(-0.4, -0.48, 0.4, -0.3), WOOD, INK, 0.05),
    *(Figure(box(-0.05, y - 0.07, 0.05, y + 0.07), INK) for y in (-0.1, 0.25)),
)


def spikes(colour: Colour) -> Icon:
    return tuple(
        Figure(path(x - 0.22, 0.46, x, -0.3, x + 0.22, 0.46), colour, INK, 0.06)
        for x in (-0.25, 0.25)
    )


def pillar(colour: Colour) -> Icon:
    return (
        Figure(circle(0.44, 0.06, 0.06), SHADE),
        Figure(circle(0.44, -0.02, -0.02), colour.toward(INK, 0.7)),
        Figure(circle(0.35, -0.03, -0.05), colour),
        Figure(circle(0.19, -0.07, -0.1), colour.toward(WHITE, 0.35)),
    )
