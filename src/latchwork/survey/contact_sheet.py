"""Thumbnails, and the contact sheet."""

from collections.abc import Sequence
from math import ceil, sqrt

from PIL import Image

from latchwork.art.image_files import png_bytes
from latchwork.formats.pictures import legend, palette, png, render_image
from latchwork.formats.pictures.marks import Label, Mark, Picture
from latchwork.geometry import Point
from latchwork.level import Level
from latchwork.survey.result import Survey
from latchwork.survey.wording import figure, heading

LEVELS_ON_A_SHEET = 48
_SIDE, _GAP, _CAPTION, _HEAD = 234, 22, 24, 62
_LEAST_WIDTH = 640


def thumbnail(level: Level, side: int, play: Sequence[Point] = ()) -> Image.Image:
    """A level within a square. It is drawn large and reduced, so that thin walls survive."""
    tile = side / max(level.tiles.shape)
    image = render_image(level, tile if tile >= 8 else min(8, 4 * tile), play=play)
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    return image


def render_sheet(survey: Survey) -> bytes:
    """The first levels that the survey lists, each with its seed and its chosen measures."""
    cards, entries = [], set()
    for level, row in survey.levels(LEVELS_ON_A_SHEET):
        cards.append((thumbnail(level, _SIDE), row))
        entries |= legend.directed_entries(level)
    columns = min(ceil(sqrt(len(cards) * 4 / 3)), len(cards), 8) or 1
    tall = max((image.height for image, _ in cards), default=0)
    across, down = _SIDE + _GAP, tall + _CAPTION + _GAP
    shown = f"the first {len(cards)} levels" if cards else "no levels to show"
    marks: list[Mark] = [
        Label(survey.figures.recipe, _GAP, 32, 20, palette.TEXT),
        Label(f"{heading(survey.figures)}; {shown}", _GAP, 52, 13, palette.QUIET_TEXT),
    ]
    corners = [
        (_GAP + n % columns * across, _HEAD + _GAP // 2 + n // columns * down)
        for n in range(len(cards))
    ]
    for (_, row), (x, y) in zip(cards, corners, strict=True):
        values = ", ".join(f"{name} {figure(row[name])}" for name in survey.blamed[:2])
        seed, base = str(row["seed"]), y + tall + 17
        marks.append(Label(seed, x, base, 13, palette.GOLD))
        marks.append(Label(values, x + 8 * len(seed) + 8, base, 12, palette.QUIET_TEXT))
    width = max(_GAP + columns * across, _LEAST_WIDTH)
    height = _HEAD + _GAP // 2 + ceil(len(cards) / columns) * down
    key = legend.strip(entries, _GAP, height - _GAP // 2, width - 2 * _GAP)
    marks, height = [*marks, *key.marks], height + key.height
    sheet = png.paint(Picture("", width, height, palette.NIGHT, (0, 0), 1, marks))
    for (image, _), (x, y) in zip(cards, corners, strict=True):
        sheet.paste(image, (x, y + tall - image.height))
    return png_bytes(sheet)
