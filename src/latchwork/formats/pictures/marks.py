"""The few kinds of mark that a picture is made of. A painter needs to know nothing else."""

from collections.abc import Iterable
from typing import NamedTuple

from latchwork.art.drawing import Drawing
from latchwork.geometry import Mask, Spot


class Colour(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int = 255

    @classmethod
    def of(cls, digits: str) -> "Colour":
        return cls(*bytes.fromhex(digits.removeprefix("#")))

    @classmethod
    def named(cls, digits: str | None, otherwise: "Colour") -> "Colour":
        """The colour that a designer named, if any."""
        return cls.of(digits) if digits else otherwise

    @property
    def hex(self) -> str:
        return f"#{bytes(self[:3]).hex()}"

    def faded(self, opacity: float) -> "Colour":
        return self._replace(alpha=round(255 * opacity))

    def toward(self, other: "Colour", share: float) -> "Colour":
        return Colour(*(round(a + (b - a) * share) for a, b in zip(self, other, strict=True)))


class Figure(NamedTuple):
    """A line through points, with round ends and corners. With a `fill` it is closed."""

    points: tuple[Spot, ...]
    fill: Colour | None = None
    stroke: Colour | None = None
    width: float = 0


Icon = tuple[Figure, ...]
"""Figures, bottom first, about (0, 0). Most keep within the square from -0.5 to 0.5."""


class TileFill(NamedTuple):
    """Tiles of the map in one colour.

    The edges of their outline move right or down by the given parts of a tile. So `top=0.75`
    leaves the lowest quarter of a row, and `left=-0.1, right=0.1` makes it a little wider.
    """

    mask: Mask
    colour: Colour
    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0

    @classmethod
    def grown(cls, mask: Mask, colour: Colour, by: float) -> "TileFill":
        return cls(mask, colour, -by, -by, by, by)


class Texture(NamedTuple):
    """An icon repeated on tiles of the map, and cut off at each tile's edge."""

    mask: Mask
    icon: Icon


class Stamp(NamedTuple):
    """An icon centred on a spot of the picture, at `size` pixels to its unit."""

    icon: Icon
    x: float
    y: float
    size: float


class Label(NamedTuple):
    """A line of text, from the left end of its baseline, or its middle if it is `centred`."""

    text: str
    x: int
    y: int
    size: int
    colour: Colour
    centred: bool = False


class Artwork(NamedTuple):
    """The designer's own art, over the whole map. Only PNG shows it."""

    drawing: Drawing


Mark = TileFill | Texture | Stamp | Label | Artwork


class Picture(NamedTuple):
    """Marks, bottom first, to be read once. The map's top left is at `origin`; all in pixels."""

    title: str
    width: int
    height: int
    background: Colour
    origin: tuple[int, int]
    tile: float
    marks: Iterable[Mark]
