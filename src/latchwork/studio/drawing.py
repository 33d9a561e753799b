"""A level's marks as plain values, for the page to paint at any zoom."""

from base64 import b64encode
from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from latchwork.art.image_files import png_bytes
from latchwork.formats.pictures import legend
from latchwork.formats.pictures.ground import fine_ground
from latchwork.formats.pictures.looks import Looks
from latchwork.formats.pictures.marks import Colour, Icon, Mark, Texture, TileFill
from latchwork.formats.pictures.signs import Sign
from latchwork.formats.pictures.svg import path_data
from latchwork.level import Level

JsonObject = dict[str, Any]


def css(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def figures(icon: Icon) -> list[JsonObject]:
    """An icon, as SVG path data with the paint of each path."""
    return [
        {
            "path": "M" + " ".join(f"{x:.3f} {y:.3f}" for x, y in points) + "z" * bool(fill),
            "fill": fill and css(fill),
            "stroke": stroke and css(stroke),
            "width": width,
        }
        for points, fill, stroke, width in icon
    ]


def ground(level: Level, looks: Looks) -> Iterator[JsonObject]:
    # The shadow beneath the map is made for a dark page, and this one may be light.
    for mark in dropwhile(_is_shadow, fine_ground(level, looks)):
        match mark:
            case TileFill(mask, colour, left, top, right, bottom) if mask.any():
                yield {"path": path_data(mask, left, top, right, bottom), "fill": css(colour)}
            case Texture(mask, icon) if mask.any():
                yield {"path": path_data(mask), "texture": figures(icon)}


def _is_shadow(mark: Mark) -> bool:
    return isinstance(mark, TileFill) and mark.colour.alpha < 255


def sign(shown: Sign) -> JsonObject:
    kept = {key: getattr(shown, key) for key in ("label", "spots", "size", "landmark")}
    return kept | {"icon": figures(shown.icon)}


def signs(level: Level, looks: Looks) -> list[JsonObject]:
    """Bottom first. The page takes away one that `is_item` when it is picked up."""
    items = {(entity.x, entity.y) for entity in level.entities if entity.kind == "item"}
    kinds = {"door": looks.doors, "portal": looks.portals, "lock": looks.locks}
    kinds["thing"] = looks.entities[::-1]
    return [
        sign(each) | {"kind": kind, "is_item": kind == "thing" and each.spots[0] in items}
        for kind, group in kinds.items()
        for each in group
    ]


def legend_of(level: Level, looks: Looks) -> dict[str, list[JsonObject]]:
    return {
        heading.title(): [{"label": label, "icon": figures(icon)} for label, icon in entries]
        for heading, entries in legend.sections(level, looks).items()
    }


def terrain_with_data(level: Level) -> Iterator[JsonObject]:
    """Each terrain that has the designer's `data`, with the runs of where it lies."""
    for index, kind in enumerate(level.terrain):
        if kind.data:
            where = (level.tiles == index).astype(np.int32)
            yield {"name": kind.name, "data": kind.data, "where": runs(where)}


def runs(cells: NDArray[np.int32]) -> list[int]:
    """A grid in reading order, as a value, how often it repeats, the next value, and so on."""
    flat = cells.ravel()
    starts = np.flatnonzero(np.concatenate(([True], flat[1:] != flat[:-1])))
    pairs = np.column_stack((flat[starts], np.diff(starts, append=flat.size)))
    listed: list[int] = pairs.ravel().tolist()
    return listed


def data_url(image: Image.Image) -> str:
    return f"data:image/png;base64,{b64encode(png_bytes(image)).decode()}"
