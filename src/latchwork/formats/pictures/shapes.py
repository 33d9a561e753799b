"""Outlines to build icons from, and ways to move them."""

from math import cos, sin, tau

from latchwork.formats.pictures.marks import Icon
from latchwork.geometry import Direction, Spot

Outline = tuple[Spot, ...]


def path(*numbers: float) -> Outline:
    """Points from x, y, x, y..."""
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def box(left: float, top: float, right: float, bottom: float) -> Outline:
    return path(left, top, right, top, right, bottom, left, bottom)


def around(*radii: float, count: int, x: float = 0, y: float = 0) -> Outline:
    """Points clockwise from the top of a centre, at each of the radii in turn."""
    spokes = ((radii[n % len(radii)], tau * n / count) for n in range(count))
    # Rounding hides the last digits, in which platforms' sines differ.
    return tuple((round(x + r * sin(a), 3), round(y - r * cos(a), 3)) for r, a in spokes)


def circle(radius: float, x: float = 0, y: float = 0) -> Outline:
    return around(radius, count=32, x=x, y=y)


def arch(radius: float, y: float = 0) -> Outline:
    """The upper half of a circle, from left to right."""
    points = circle(radius, y=y)
    return points[24:] + points[:9]


def moved(icon: Icon, x: float = 0, y: float = 0, scale: float = 1) -> Icon:
    return tuple(
        figure._replace(
            points=tuple((x + a * scale, y + b * scale) for a, b in figure.points),
            width=figure.width * scale,
        )
        for figure in icon
    )


def turned(icon: Icon, direction: Direction) -> Icon:
    """An icon that was drawn facing east, facing another way."""
    dx, dy = direction.step
    return tuple(
        figure._replace(points=tuple((a * dx - b * dy, a * dy + b * dx) for a, b in figure.points))
        for figure in icon
    )


SQUARE = box(-0.5, -0.5, 0.5, 0.5)
_PLUS_ARM = path(-0.17, -0.17, -0.17, -0.5, 0.17, -0.5)
EMBLEMS = {
    "●": circle(0.43),
    "▲": path(0, -0.48, 0.5, 0.4, -0.5, 0.4),
    "■": box(-0.38, -0.38, 0.38, 0.38),
    "◆": around(0.52, count=4),
    "✚": tuple(
        (x * dx - y * dy, x * dy + y * dx)
        for dx, dy in (direction.step for direction in Direction)
        for x, y in _PLUS_ARM
    ),
    "▼": path(0, 0.48, 0.5, -0.4, -0.5, -0.4),
    "X": path(-0.42, -0.44, 0.42, -0.44, 0.1, 0, 0.42, 0.44, -0.42, 0.44, -0.1, 0),
    "✦": around(0.58, 0.22, count=8),
}
"""Shapes that stay distinct at a few pixels, by the character that a terminal shows for each."""
